// Referees from state tables. A state has a letter for each card, and one for any refusal.
"use strict";

const part = (id) => document.getElementById(id);
const rules = JSON.parse(part("rules").textContent), REFUSED = -1;
let plays = [], shown = null; // each play has the state that it led to

const rule = () => rules[part("rule").value];
const next = (column) => rule().states[plays.at(-1)?.state ?? 0].charCodeAt(column) - 49;
const fits = (card) => next(DECK.indexOf(card)) !== REFUSED;

function play(card) {
  const accepted = fits(card);
  if (!accepted && !plays.length) return draw(`The ${cardLabel(card)} cannot be the starter. Try another.`);
  plays.push({ cards: [card], kind: accepted ? "accepted" : "refused", state: next(accepted ? DECK.indexOf(card) : DECK.length) });
  draw(`${cardLabel(card)} ${plays.length === 1 ? "is the starter" : accepted ? "✓ accepted" : "✗ refused"}`);
}

// For Delfy with no pack at hand: one press shows a card, and the next gives its verdict.
function turnUp() {
  if (shown) return play(shown);
  const unused = DECK.filter((card) => !plays.some(({ cards }) => cards[0] === card) && (plays.length || fits(card)));
  const card = unused[Math.floor(Math.random() * unused.length)];
  if (!card) draw("The pack is used up.");
  else if (plays.length) draw(`Will the ${cardLabel(card)} fit?`, card);
  else play(card);
}

function draw(text, card = null) {
  shown = card;
  part("said").textContent = text;
  part("said").className = text.length > 120 ? "long" : "";
  part("turn").textContent = card ? "Give the verdict" : "Turn up a card";
  part("felt").replaceChildren(drawLayout(plays));
  fitLayout(part("felt").firstChild);
}

function restart() {
  plays = [];
  draw("Choose a rule above, and tap the starter.");
}

part("rule").append(...rules.map(({ label }, value) => h("option", { value }, label)));
part("pad").append(drawPad(play));
part("rule").onchange = part("clear").onclick = restart;
part("turn").onclick = turnUp;
part("undo").onclick = () => draw(plays.pop() ? "Taken back." : "");
part("hint").onclick = () => draw(rule().hint || "This rule has no hint.");
part("reveal").onclick = () => draw(rule().in_short ? `${rule().english} In short: ${rule().in_short}` : rule().english);
restart();
