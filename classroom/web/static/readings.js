// How a rule was read: our English for it, and cards that show what it means.
"use strict";

function drawAfter(layout) {
  const drawn = readLayout(layout).map(({ cards, kind }) => (kind === "accepted" ? chips(cards) : [" (", chips(cards), " refused) "]));
  return drawn.length ? ["after ", drawn] : "as the starter";
}

const drawFit = ({ card, fits }) => h("span.fit", chips([card]), h(fits ? "span.yes" : "span.no", fits ? " fits" : " does not fit"));

// "By this rule", or a pupil might take the example for a verdict of the secret.
const drawReading = ({ english, example, cautions, text }) => [
  h(".reading", h("small", "Read as"), h("p", english),
    h("p.trial", "By this rule, ", drawAfter(example[0].layout), ": ", drawFit(example[0]), example[1] ? [" and ", drawFit(example[1])] : ", like every card", "."),
    text && h("code", text)),
  cautions.map((caution) => h("p.warning", h("b", "Caution: "), caution)),
];

// The server points with a caret under the text, which would slip where a phone wraps the line.
function drawFault(message) {
  const [, reason, excerpt, indent, advice] = message.match(/^(.*)\n {4}(.*)\n {4}( *)\^\n?([^]*)$/) || [];
  if (!reason) return h(".error", h("p", capitalised(message)));
  const letters = [...excerpt], [, word, rest] = letters.slice(indent.length).join("").match(/^(\S*)(.*)$/);
  return h(".error", h("p", capitalised(reason.replace(/^line 1, column \d+: /, ""))),
    h("pre", letters.slice(0, indent.length).join(""), h("mark", word || " "), rest), advice && h("p.advice", advice));
}

const drawProposer = (model) => h("p.warning", `The language model ${model} proposes this, which may be wrong.`);

const drawChoices = (readings, pick) => [
  h("p", h("b", `This can be read in ${readings.length} ways. Which do you mean?`)),
  readings.map(({ rule, english, trials }, n) => h(".reading", h("small", `Reading ${n + 1}`), h("p", english),
    trials.map((trial) => h("p.trial", "By this one, ", drawAfter(trial.layout), ": ", drawFit(trial), ".")),
    button(`I mean reading ${n + 1}`, () => pick(rule)))),
];

function drawConfirmation(readings, chosen, pick) {
  if (readings.length > 1) return h(".row", button("Choose another reading", () => pick(null)));
  return h(".row", button("Yes, that is what I mean", () => pick(chosen ? null : readings[0].rule), chosen ? "" : "yes", { "aria-pressed": `${!!chosen}` }),
    h("span.note", chosen ? "✓ Confirmed" : "Confirm it to go on, or reword it."));
}
