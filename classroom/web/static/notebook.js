// What a pupil thought: their notebook, their guesses, and the cards that answered them.
"use strict";

function drawSample(layout, marked = []) {
  return h(".felt.sample.wrapped", drawLayout(readLayout(layout), { latest: false, marked }));
}

// The guess gives the wrong verdict on the last card. In a puzzle, that card is on the table already.
function drawCounterexample(layout, onTheTable) {
  const events = readLayout(layout), { cards, kind } = events.at(-1), fits = kind === "accepted";
  const [guessSays, verdict] = fits ? ["refuses", "accepts"] : ["accepts", "refuses"];
  const last = events.slice(0, -1).findLast((event) => event.kind === "accepted");
  return [
    h("p", onTheTable ? "After " : "If the line went on as below: after ", chips(last.cards), `, it ${guessSays} `, chips(cards), `, but the secret rule ${verdict} that card.`),
    !onTheTable && drawSample(layout, [events.length - 1]),
  ];
}

// The answer to the latest guess, if that was wrong.
function drawAnswer({ round, me }) {
  const guess = me.judged.at(-1);
  if (!guess || guess.right) return null;
  return h("section.warning.answer", h("p", h("b", `✗ ${guess.by ? `${guess.by}'s` : "Your"} guess was wrong: `), guess.english),
    guess.counterexample ? [drawCounterexample(guess.counterexample, round.fixed_layout), round.fixed_layout && h("p", "That card is now on your table.")]
      : round.counterexamples && guess.wrong_rule && h("p", "No short line of cards shows where it goes wrong."));
}

function drawGuesses(guesses, onTheTable) {
  return h("ul.notes", guesses.map(({ english, right, counterexample }) => h("li",
    h("span", h(right ? "b.yes" : "b.no", right ? "✓ Right: " : "✗ Wrong: "), english),
    counterexample && h("details", h("summary", "Its counterexample"), drawCounterexample(counterexample, onTheTable)))).reverse());
}

// With `use`, a rule that still fits can be put back in the rule box.
function drawNotebook({ round, table, me }, use) {
  const page = (note) => h(note.objection ? "li.refuted" : "li", h("span", note.words), note.typed && h("small.idea", `You typed “${note.typed}”`),
    note.objection ? h("small.no", `✗ ${note.objection}`) : note.rule && [h("small.yes", "✓ No card contradicts it. "), use && button("Use", () => use(note.rule), "small")]);
  const own = round.real_cards ? [] : me.judged, others = table.wrong_guesses.filter((text) => !own.some(({ english }) => english === text));
  return [
    me.notes.length > 0 && [h("h3", "Your notebook"), h("ul.notes", me.notes.map(page).reverse())],
    own.length > 0 && [h("h3", "Your guesses"), drawGuesses(own, round.fixed_layout)],
    others.length > 0 && [h("h3", "Wrong guesses at your table"), h("ul.notes", others.map((text) => h("li", text)))],
  ].filter(Boolean);
}
