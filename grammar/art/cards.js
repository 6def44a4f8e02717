// Draws cards and layouts. Text always goes in as text, never as markup.
"use strict";

const SUITS = { C: ["♣", "clubs"], D: ["♦", "diamonds"], H: ["♥", "hearts"], S: ["♠", "spades"] };
const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const DECK = Object.keys(SUITS).flatMap((suit) => RANKS.map((rank) => rank + suit));
const RANK_WORDS = { A: "ace", J: "jack", Q: "queen", K: "king" };
const TALLEST_SIDE = 5;
const COURT = { J: "♞", Q: "♛", K: "♚" };
// For each number: the heights of the pips down both sides, and of those down the middle.
const PIPS = {
  A: [[], [45]], 2: [[], [10, 90]], 3: [[], [0, 50, 100]], 4: [[10, 90], []], 5: [[5, 95], [50]],
  6: [[0, 50, 100], []], 7: [[0, 50, 100], [25]], 8: [[0, 50, 100], [25, 75]],
  9: [[0, 33, 67, 100], [50]], 10: [[0, 33, 67, 100], [17, 83]],
};

// h("p.note", {id: "x", onclick: f}, "text", child)
function h(tag, ...parts) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(name || "div");
  if (classes.length) made.className = classes.join(" ");
  for (const part of parts.flat(Infinity)) {
    if (part === null || part === undefined || part === false || part === "") continue;
    if (part.constructor !== Object) made.append(part);
    else for (const [key, value] of Object.entries(part)) {
      if (key.startsWith("on")) made[key] = value;
      else if (key === "style") made.style.cssText = value;
      else if (value !== false && value !== null && value !== undefined) {
        made.setAttribute(key, value === true ? "" : value);
      }
    }
  }
  return made;
}

const rankOf = (card) => card.slice(0, -1);
const symbolOf = (card) => SUITS[card.slice(-1)][0] + "\ufe0e";
const cardLabel = (card) => rankOf(card) + symbolOf(card);
const cardWords = (card) => `${RANK_WORDS[rankOf(card)] || rankOf(card)} of ${SUITS[card.slice(-1)][1]}`;
// For voice control, a button's name must hold what is written on it.
const keyName = (card) => `${cardLabel(card)} ${cardWords(card)}`;

function drawCard(card, { kind = "", tag = "span", label = "", ...attributes } = {}) {
  const rank = rankOf(card);
  const pip = (x) => (y) => h(y > 50 ? "i.low" : "i", { style: `left:${x}%;top:${y}%` }, symbolOf(card));
  const face = COURT[rank]
    ? h("span.court", h("i", COURT[rank] + "\ufe0e"))
    : h("span.pips", PIPS[rank][0].map(pip(0)), PIPS[rank][0].map(pip(100)), PIPS[rank][1].map(pip(50)));
  const named = { role: tag === "span" && "img", "aria-label": (tag === "span" ? cardWords(card) : keyName(card)) + label, "data-card": card };
  const made = h(`${tag}.card`, named, attributes, h("span.index", cardLabel(card)), face);
  made.classList.add(/[DH]$/.test(card) ? "red" : "black", ...kind.split(" ").filter(Boolean));
  return made;
}

// "5H [KD (3H 4H) {2C}] 9S" as a list of {cards, kind}.
function readLayout(text) {
  const events = [];
  let side = false;
  for (const token of text.match(/\([^)]*\)|\{[^}]*\}|[[\]]|\w+/g) || []) {
    if (token === "[" || token === "]") side = token === "[";
    else {
      const kind = { "(": "string", "{": "no play" }[token[0]] || (side ? "refused" : "accepted");
      events.push({ cards: token.match(/\w+/g), kind });
    }
  }
  return events;
}

// The main line runs across. Under each card lie those that were refused after it.
function drawLayout(events, { latest = true, marked = [] } = {}) {
  const table = h("ol.layout", { "aria-label": "The layout", tabindex: 0 });
  let side = null;
  events.forEach(({ cards, kind }, number) => {
    const marks = (latest && number && number === events.length - 1 ? " latest" : "") +
      (marked.includes(number) ? " marked" : "");
    if (kind === "accepted" || !side) table.append(h("li", side = h(".side")));
    if (kind === "accepted") {
      side.before(drawCard(cards[0], { kind: marks, label: number ? ", accepted" : ", the starter" }));
      return;
    }
    const drawn = cards.map((card) => drawCard(card, { kind: "refused" + marks, label: ", refused" }));
    // A long side line goes on in another stack, or it would push all else out of sight.
    if (!side.lastChild || side.lastChild.querySelectorAll(".card").length + cards.length > TALLEST_SIDE) side.append(h(".stack"));
    const rows = `grid-template-rows: repeat(${Math.min(cards.length + 1, TALLEST_SIDE)}, auto)`;
    side.lastChild.append(kind === "refused" ? drawn[0] : h(".group", { style: rows }, h("span", kind), drawn));
  });
  return table;
}

const writeLayout = (events) => events.map(({ cards, kind }) => {
  const [open, close] = { accepted: ["", ""], refused: ["[", "]"], string: ["[(", ")]"], "no play": ["[{", "}]"] }[kind];
  return open + cards.join(" ") + close;
}).join(" ");

// On a wall nobody can scroll: the cards shrink until all fit, and only then do the oldest go.
function fitLayout(line) {
  for (let size = 1.5; size > 0.6; size *= 0.93) {
    line.style.fontSize = `${size}vw`;
    if (line.scrollHeight <= line.clientHeight) break;
  }
  line.scrollTop = line.lastChild ? line.lastChild.offsetTop - line.firstChild.offsetTop : 0;
}

// A key for each of the 52 cards.
const drawPad = (tap, allowed = () => true) => h(".pad", { role: "group", "aria-label": "The cards" },
  Object.keys(SUITS).map((suit) => h("div", RANKS.map((rank) => h(/[DH]/.test(suit) ? "button.red" : "button", {
    type: "button", "aria-label": keyName(rank + suit), "data-card": rank + suit, disabled: !allowed(rank + suit), onclick: () => tap(rank + suit),
  }, cardLabel(rank + suit))))));
