// Referees from state tables. A state has a letter for each card, and one for any refusal.
"use strict";

const part = (id) => document.getElementById(id);
const rules = JSON.parse(part("rules").textContent), REFUSED = -1;
const STORED_AS = `eleusis referee ${location.pathname}`, EDITION = part("rules").dataset.edition;
const DOUBLE_CLICK = { milliseconds: 400, pixels: 16 };

// All else follows from this. A step is {card, turned, played}: a card turned up, laid down or both.
// `putBack` has the cards that were turned up and taken back, which come up again first.
let game = restored() ?? newGame(0);
let lastClick = null;

function newGame(rule) {
  return { edition: EDITION, rule, steps: [], putBack: [] };
}

// The tab's history outlives a reload even where storage is refused, and storage outlives the tab.
function restored() {
  try {
    const saved = history.state ?? JSON.parse(localStorage.getItem(STORED_AS));
    return saved?.edition === EDITION ? saved : null;
  } catch {
    return null;
  }
}

function save() {
  for (const keep of [() => history.replaceState(game, ""), () => localStorage.setItem(STORED_AS, JSON.stringify(game))]) {
    try { keep(); } catch { /* the game goes on without it */ }
  }
}

const rule = () => rules[game.rule];

// The plays so far, the card on show if there is one, and whether a card would fit next.
function table() {
  const plays = [];
  let state = 0, shown = null;
  const next = (column) => rule().states[state].charCodeAt(column) - 49;
  const fits = (card) => next(DECK.indexOf(card)) !== REFUSED;
  for (const { card, played } of game.steps) {
    if (!played) shown = card;
    else {
      if (card === shown) shown = null;
      plays.push({ cards: [card], kind: fits(card) ? "accepted" : "refused" });
      state = next(fits(card) ? DECK.indexOf(card) : DECK.length);
    }
  }
  return { plays, shown, fits };
}

function play(card) {
  const { plays, fits } = table();
  if (!plays.length && !fits(card)) return say(`The ${cardLabel(card)} cannot be the starter. Try another.`);
  game.steps.push({ card, played: true });
  draw();
}

// For Delfy with no pack at hand: one press shows a card, and the next gives its verdict.
function turnUp() {
  const { plays, shown, fits } = table();
  if (shown) return play(shown);
  const unused = DECK.filter((card) => !plays.some(({ cards }) => cards[0] === card) && (plays.length || fits(card)));
  if (!unused.length) return say("The pack is used up.");
  const card = game.putBack.findLast((card) => unused.includes(card)) ?? unused[Math.floor(Math.random() * unused.length)];
  game.putBack = game.putBack.filter((other) => other !== card);
  game.steps.push({ card, turned: true, played: !plays.length });
  draw();
}

// One step: a verdict puts its card back on show, and a card on show goes back on top of the pack.
function undo() {
  const step = game.steps.pop();
  if (!step) return draw();
  if (step.turned) game.putBack.push(step.card);
  draw(step.turned ? `The ${cardLabel(step.card)} is back on top of the pack.` : `The ${cardLabel(step.card)} is taken back.`);
}

function restart(number) {
  game = newGame(number);
  draw();
}

function say(text) {
  part("said").textContent = text;
  fitWords(part("said"));
}

// Their place keeps its size, so a long rule is set smaller, and only then has to be scrolled.
function fitWords(place) {
  for (let share = 1; share > 0.35; share *= 0.92) {
    place.style.setProperty("--share", share);
    if (place.scrollHeight <= place.clientHeight) break;
  }
  place.scrollTop = 0;
}

function latestNews({ plays, shown }) {
  if (!plays.length) return "Choose a rule above, and tap the starter.";
  if (shown && !game.steps.at(-1).played) return `Will the ${cardLabel(shown)} fit?`;
  const { cards: [card], kind } = plays.at(-1);
  return `${cardLabel(card)} ${plays.length === 1 ? "is the starter" : kind === "accepted" ? "✓ accepted" : "✗ refused"}`;
}

function draw(text) {
  save();
  const now = table();
  say(text ?? latestNews(now));
  part("rule").value = game.rule;
  part("turn").textContent = now.shown ? "Give the verdict" : "Turn up a card";
  part("shown").replaceChildren(now.shown ? drawCard(now.shown, { label: ", on show" }) : "");
  part("felt").replaceChildren(drawLayout(now.plays));
  fitLayout(part("felt").firstChild);
}

function ask(question, answer, then) {
  part("question").textContent = question;
  part("confirm").textContent = answer;
  part("confirm").onclick = () => {
    part("ask").close();
    then();
  };
  part("ask").showModal();
}

function askToRestart(number, answer) {
  if (!game.steps.length) return restart(number);
  part("rule").value = game.rule; // until it is confirmed
  ask("This clears the table, and cannot be undone.", answer, () => restart(number));
}

// It goes by the place, since a second click may land on whatever the first one opened or closed.
function dropSecondClick(click) {
  if (!click.target.closest("button")) return;
  const isSoon = lastClick && click.timeStamp - lastClick.timeStamp < DOUBLE_CLICK.milliseconds;
  const isNear = lastClick && Math.hypot(click.x - lastClick.x, click.y - lastClick.y) < DOUBLE_CLICK.pixels;
  if (click.detail === 2 || (isSoon && isNear)) click.stopPropagation();
  else lastClick = click;
}

// A clicker sends these keys. They must not also change the rule, if its menu has the focus.
function onKey(press) {
  const action = { PageDown: turnUp, ArrowRight: turnUp, PageUp: undo, ArrowLeft: undo }[press.key];
  if (!action || part("ask").open || press.altKey || press.ctrlKey || press.metaKey) return;
  press.preventDefault();
  if (!press.repeat) action();
}

part("rule").append(...rules.map(({ label }, value) => h("option", { value }, label)));
part("pad").append(drawPad(play));
part("rule").onchange = ({ target }) => askToRestart(Number(target.value), `Change to ${rules[target.value].label}`);
part("clear").onclick = () => askToRestart(game.rule, "Clear the table");
part("turn").onclick = turnUp;
part("undo").onclick = undo;
part("hint").onclick = () => say(rule().hint || "This rule has no hint.");
part("reveal").onclick = () => ask("Everyone who sees this screen will know the rule.", "Show it",
  () => say(rule().in_short ? `${rule().english} In short: ${rule().in_short}` : rule().english));
part("cancel").onclick = () => part("ask").close();
addEventListener("click", dropSecondClick, { capture: true });
addEventListener("keydown", onKey);
addEventListener("resize", () => {
  fitLayout(part("felt").firstChild);
  fitWords(part("said"));
});
draw();
