// The referee's pad: tap each real card as it is played.
"use strict";

function refereePad() {
  const moves = h("fieldset"), guessing = h("div"), box = ideaBox(() => { judge.disabled = !box.ready(); });
  const judge = button("Judge this guess", () => send({ do: "move", ...guessOf(box.stated()) }), "main.wide");
  let screen, sent, picked = [], showing = false;
  const send = async (action) => {
    sent = screen.me.turn;
    moves.disabled = true;
    if (await act({ turn: sent, ...action })) [picked, showing] = [[], false];
    else sent = null;
    draw(screen);
  };
  const move = (made) => send({ do: "move", move: made, tap: true });
  guessing.append(box.element, judge);

  function tap(card) {
    const { view, decision } = screen.table;
    if (!view) return send({ do: "deal", text: card });
    if (!showing && !["play string", "prophesy"].includes(decision?.kind)) return move({ move: "play", card });
    if (showing || picked.length < 4) picked.push(card);
    draw(screen);
  }

  function controls({ table, round, me }) {
    const { view, decision } = table, who = view && table.names[view.to_move[0]];
    const undo = view && button("↶ Undo", () => send({ do: "undo" }));
    if (round.paused || me.appealed) return h("p.big", round.paused ? "The round is paused." : "The teacher judges that guess.");
    if (view && !decision) return [h("p.big", "The cards are played out."), undo];
    if (decision?.kind === "call") {
      return [h("p.big", `What does ${who}, the Prophet, call it?`),
        h(".pair", button("✓ Right", () => move({ move: "call", accepted: true }), "yes"), button("✗ Wrong", () => move({ move: "call", accepted: false }), "no")), undo];
    }
    const prophesying = decision?.kind === "prophesy", picking = decision?.source === "shown hand";
    const optional = prophesying ? "become Prophet" : decision?.kind === "guess" && !decision.closing && "guess";
    const prompt = !view ? "Turn up a card, and tap it as the starter." : showing ? "Tap every card of the shown hand."
      : optional ? `${who} may ${optional}. Or tap the next player's card.` : picking ? `Tap the card that ${who} picks.`
        : table.names.length === 1 ? "Tap each card as it is played." : `${who} plays${decision.source ? ` from the ${decision.source}` : ""}.`;
    const allowed = (card) => !decision?.cards || decision.cards.includes(card);
    const lay = () => move(showing ? { move: "show hand", cards: picked } : picked[1] ? { move: "play string", cards: picked } : { move: "play", card: picked[0] });
    return [
      h("p.big", prompt), drawPad(tap, allowed),
      h(".row",
        picked.length > 0 && [chips(picked), button(showing ? `Show these ${picked.length}` : "Play", lay, "main"), button("Drop the last", () => { picked.pop(); draw(screen); })],
        prophesying && button(`${who} becomes Prophet`, () => move({ move: "prophesy" })),
        (optional || decision?.may_show_hand) && button("No play", () => { [picked, showing] = [[], !showing]; draw(screen); }, "", { "aria-pressed": `${showing}` }),
        optional && button(prophesying ? "No Prophet" : "No guess", () => move({ move: "pass" })), undo),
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
