// The referee's pad: tap each real card as it is played.
"use strict";

function refereePad() {
  const moves = h("fieldset"), guessing = h("div"), box = ideaBox(() => {});
  let screen, sent, picked = [], showing = false;
  const send = async (action) => {
    sent = screen.me.turn;
    moves.disabled = true;
    if (await act({ turn: sent, ...action })) [picked, showing] = [[], false];
    else sent = null;
    draw(screen);
  };
  const move = (made) => send({ do: "move", move: made, tap: true });
  guessing.append(box.element, button("Judge this guess", () => send({ do: "move", ...guessOf(box.stated()) }), "main.wide"));

  function tap(card) {
    const view = screen.table.view;
    if (!view) return send({ do: "deal", text: card });
    if (!showing && (view.game !== "new-eleusis" || view.stage === "pick")) return move({ move: "play", card });
    if (showing || picked.length < 4) picked.push(card);
    draw(screen);
  }

  function controls({ table, round, me }) {
    const view = table.view, who = view && table.names[view.to_move[0]];
    const undo = view && button("↶ Undo", () => send({ do: "undo" }));
    if (round.paused || me.appealed) return h("p.big", round.paused ? "The round is paused." : "The teacher judges that guess.");
    if (view && !view.to_move.length) return [h("p.big", "The cards are played out."), undo];
    if (view?.stage === "call") {
      return [h("p.big", `What does ${who}, the Prophet, call it?`),
        h(".pair", button("✓ Right", () => move({ move: "call", accepted: true }), "yes"), button("✗ Wrong", () => move({ move: "call", accepted: false }), "no")), undo];
    }
    const optional = view?.stage === "prophesy" ? "become Prophet" : view?.game === "express" && view.may_guess && "guess";
    const prompt = !view ? "Turn up a card, and tap it as the starter." : showing ? "Tap every card of the shown hand."
      : optional ? `${who} may ${optional}. Or tap the next player's card.` : view.stage === "pick" ? `Tap the card that ${who} picks.`
        : view.game === "solo" ? "Tap each card as it is played." : `${who} plays${view.stage === "piles" ? " from the mistake pile" : ""}.`;
    const allowed = (card) => (view?.stage === "pick" ? view.offered.includes(card) : view?.stage !== "piles" || view.piles[view.to_move[0]].includes(card));
    const lay = () => move(showing ? { move: "show hand", cards: picked } : picked[1] ? { move: "play string", cards: picked } : { move: "play", card: picked[0] });
    return [
      h("p.big", prompt), drawPad(tap, allowed),
      h(".row",
        picked.length > 0 && [chips(picked), button(showing ? `Show these ${picked.length}` : "Play", lay, "main"), button("Drop the last", () => { picked.pop(); draw(screen); })],
        view?.stage === "prophesy" && button(`${who} becomes Prophet`, () => move({ move: "prophesy" })),
        ["express", "new-eleusis"].includes(view?.game) && view.stage !== "pick"
          && button("No play", () => { [picked, showing] = [[], !showing]; draw(screen); }, "", { "aria-pressed": `${showing}` }),
        optional && button(view.may_guess ? "No guess" : "No Prophet", () => move({ move: "pass" })), undo),
    ];
  }

  function draw(latest) {
    screen = latest;
    fill(moves, [screen.table, screen.me, screen.round.paused, picked, showing], () => controls(screen));
    moves.disabled = sent === screen.me.turn; // until the verdict is here, a tap would be stale
    guessing.hidden = !screen.table.view?.may_guess || screen.me.appealed;
  }
  return { element: h("div", moves, guessing), draw };
}
