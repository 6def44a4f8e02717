// The referee's pad, for one round: tap each real card as it is played.
"use strict";

function refereePad() {
  const moves = h("fieldset"), guessing = h("div"), box = ideaBox(() => { judge.disabled = !box.ready(); });
  const judge = button("Judge this guess", async () => await send({ do: "move", ...guessOf(box.stated()) }) && box.clear(), "main.wide");
  let screen, sent, picked = [], showing = false;
  async function send(action) {
    sent = screen.me.turn;
    moves.disabled = true;
    const done = await act({ turn: sent, ...action });
    if (done) [picked, showing] = [[], false];
    else sent = null;
    draw(screen);
    return done;
  }
  const move = (made) => send({ do: "move", move: made, tap: true });
  guessing.append(box.element, judge);

  function tap(card) {
    const { view, decision } = screen.table;
    if (!view) return send({ do: "deal", text: card });
    if (!showing && !["play string", "prophesy"].includes(decision?.kind)) return move({ move: "play", card });
    if (!isSecondTap(card) && (showing || picked.length < 4)) picked.push(card);
    draw(screen);
  }

  // It takes back the latest tap, which may be one that has not been played yet.
  function undo() {
    if (!picked.length && !showing) return send({ do: "undo" });
    if (isSecondTap(tapOf({ turn: 0, do: "undo" }))) return;
    if (!picked.pop()) showing = false;
    draw(screen);
  }

  // What to ask for, and the four cells beside Undo. `allowed` says which keys of the pad are live.
  function due({ table, round, me }) {
    const { view, decision } = table, who = view && table.names[view.to_move[0]];
    if (round.paused || me.appealed) return { prompt: round.paused ? "The round is paused." : "The teacher judges that guess." };
    if (!view) return { prompt: "Turn up a card, and tap it as the starter.", allowed: DECK };
    if (!decision) return { prompt: table.why_ended || "The cards are played out." };
    if (decision.kind === "call") {
      const calls = [button("✓ Right", () => move({ move: "call", accepted: true }), "yes"), button("✗ Wrong", () => move({ move: "call", accepted: false }), "no")];
      return { prompt: `What does ${who}, the Prophet, call it?`, buttons: [null, null, ...calls] };
    }
    const prophesying = decision.kind === "prophesy";
    const optional = prophesying ? "become Prophet" : decision.kind === "guess" && !decision.closing && "guess";
    const prompt = showing ? "Tap every card of the shown hand." : optional ? `${who} may ${optional}. Or tap the next player's card.`
      : decision.source === "shown hand" ? `Tap the card that ${who} picks.` : table.names.length === 1 ? "Tap each card as it is played."
        : `${who} plays${decision.source ? ` from the ${decision.source}` : ""}.`;
    const lay = () => move(showing ? { move: "show hand", cards: picked } : picked[1] ? { move: "play string", cards: picked } : { move: "play", card: picked[0] });
    return {
      prompt, allowed: decision.cards || DECK,
      buttons: [
        (optional || decision.may_show_hand) && button("No play", () => { [picked, showing] = [[], !showing]; draw(screen); }, "", { "aria-pressed": `${showing}` }),
        picked.length > 0 && button(showing ? `Show these ${picked.length}` : "Play", lay, "main"),
        prophesying && button("Becomes Prophet", () => move({ move: "prophesy" })),
        optional && button(prophesying ? "No Prophet" : "No guess", () => move({ move: "pass" })),
      ],
    };
  }

  // The prompt has room for two lines, and each button has a cell of its own, so the pad never moves.
  function controls() {
    const { prompt, allowed = [], buttons = [] } = due(screen), idle = !screen.table.view || screen.round.paused || screen.me.appealed;
    const soFar = picked.length > 0 && ["Picked: ", picked.length > 4 && "… ", chips(picked.slice(-4))];
    return [h("p.big.prompt", soFar || prompt), h(".taps", button("↶ Undo", undo, "", { disabled: idle }), buttons.map((one) => one || h("span"))),
      drawPad(tap, (card) => allowed.includes(card)), picked.length > 4 && h("p", chips(picked))];
  }

  function draw(latest) {
    screen = latest;
    fill(moves, [screen.table, screen.me, screen.round.paused, picked, showing], controls);
    moves.disabled = sent === screen.me.turn; // until the verdict is here, a tap would be stale
    guessing.hidden = !screen.table.view?.may_guess || screen.me.appealed;
    box.checkAgainst(screen.table.view?.layout);
  }
  return { element: h("div", moves, guessing), draw };
}
