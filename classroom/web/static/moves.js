// A pupil's moves, for each kind of decision. `own` holds what they have picked but not yet played.
"use strict";

function drawMoves(screen, own, redraw) {
  const { round, table, me } = screen, { view, decision } = table;
  const send = async (move, more) => {
    if (await act({ do: "move", turn: me.turn, move, ...more })) Object.assign(own, { card: null, guess: null });
    redraw();
  };
  if (round.paused) return h("p.big", "The teacher has paused the round.");
  if (me.appealed) return h("p.big", "The teacher is reading your guess.");
  if (me.guesses.includes(true)) return h("p.big.yes", "✓ You found the rule! Keep it to yourself until the round ends.");
  if (table.finished) return [drawWhyEnded(table), h("p.big", "Your table has finished. The rule stays secret until all have.")];
  if (!view) return h("p.big", `${table.dealer} is writing the rule.`);
  if (me.deals) return drawSecret(table.secret, "You deal. Your secret");
  if (round.fixed_layout) return h("p", round.how);
  if (decision.kind === "call") return drawCalls(screen);
  const ending = [drawWhyEnded(table), round.simultaneous && [drawLastCall(table), h("p.note", `You have ${count(table.tokens, "token")}.`)]];
  if (decision.kind === "guess" && me.to_move) {
    const pass = () => (!decision.closing || confirm("Make no guess? It is your last chance.")) && send({ move: "pass" });
    return [ending, h("p.big", "You may guess the rule: state it below."), button("No guess", pass)];
  }
  if (decision.closing) return [ending, h("p.big", "Waiting for the others to guess.")];
  return drawHand(table, me, own, send, redraw);
}

function drawLastCall(table) {
  const latest = latestPlay(table.view);
  const outcome = table.last_call === null ? "You made no call." : table.last_call === latest.fits ? "You were right." : "You were wrong.";
  return latest && [h("p", chips([latest.card]), " was ", verdictOf(latest.fits), `. ${outcome}`), drawVotes(table.votes)];
}

function drawCalls({ table, number }) {
  const view = table.view, step = stepOf({ table });
  return [
    h(".calling", drawCard(view.card), h("div",
      h("p.big", table.call === null ? "Will it fit?" : `You said it ${table.call ? "fits" : "does not fit"}.`),
      h("p.note", table.call === null ? "No call is a pass, and costs nothing." : "You may change that until the card turns."),
      h("p.note", `${count(view.cards_left, "card")} to go · ${count(table.tokens, "token")}`))),
    h(".pair", [["✓ It fits", "yes", true], ["✗ It does not", "no", false]].map(([text, kind, on]) =>
      button(text, () => act({ do: "call", number, step, on }), kind, { "aria-pressed": `${table.call === on}` }))),
    drawLastCall(table),
  ];
}

function drawHand(table, me, own, send, redraw) {
  const { view, decision } = table, fromPile = decision.source === "mistake pile", cards = fromPile ? view.piles[view.seat] : view.hand;
  const picked = cards[own.card], showHand = table.legal.find((move) => move.move === "show hand");
  const play = (expects) => () => send({ move: "play", card: picked, guess: own.guess?.text }, { expects, words: !!own.guess?.words, typed: own.guess?.typed });
  const [expected, fitted] = me.last_test || [null];
  return [
    h("p.big.prompt", !me.to_move ? `${table.names[view.to_move[0]]} is playing.` : picked ? `To play the ${cardLabel(picked)}, say what you expect.`
      : `Your turn: pick a card${fromPile ? " from your mistakes" : ""}.`),
    h(".hand", { role: "group", "aria-label": fromPile ? "Your mistake pile" : "Your hand" }, cards.map((card, place) => drawCard(card, {
      tag: "button", "aria-pressed": `${place === own.card}`, onclick() { own.card = place; redraw(); },
    }))),
    h(".pair", [["✓ I expect it fits", "yes", true], ["✗ I expect a refusal", "no", false]].map(([text, kind, expects]) =>
      button(text, play(expects), kind, { disabled: !me.to_move || !picked }))),
    showHand && button("No play: none of my cards fits", () => confirm("Show your hand, and say that none of it fits?") && send(showHand), "wide"),
    own.guess && h("p.warning", "With this card you guess: ", h("b", own.guess.english), " ", button("Take it back", () => { own.guess = null; redraw(); })),
    expected !== null && h("p.note", expected === fitted ? "Your last card went as you expected." : "Your last card surprised you. What does that rule out?"),
    decision.kind === "test" && h("p.note", `Turn ${view.turn} of ${view.turns}. A right guess now scores ${view.worth}; a wrong one costs ${view.penalty}.`),
  ];
}
