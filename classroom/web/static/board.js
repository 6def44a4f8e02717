// What lies on a table, as every screen shows it.
"use strict";

const verdictOf = (fits) => h(fits ? "b.yes" : "b.no", fits ? "✓ accepted" : "✗ refused");

function drawFelt(place, layout, marked = []) {
  if (!fill(place, [layout, marked], () => layout && drawLayout(readLayout(layout), { marked }))) return;
  const line = place.firstChild;
  if (!line) return;
  if (place.classList.contains("whole")) fitLayout(line);
  else {
    const sought = line.querySelector(".marked")?.closest("li");
    line.scrollLeft = sought ? sought.offsetLeft - line.clientWidth / 2 : line.scrollWidth;
  }
}

function drawVotes([yes, no]) {
  const bar = (votes, kind, text) => h(".vote", h("span", text), h(`span.share.${kind}`, { style: `width:${(55 * votes) / (yes + no || 1)}%` }), h("b", `${votes}`));
  return h(".votes", bar(yes, "yes", "✓ said fits"), bar(no, "no", "✗ said does not"));
}

function latestPlay(view) {
  const events = readLayout(view.layout), { cards, kind } = events.at(-1);
  return events.length > 1 && { card: cards[0], fits: kind === "accepted" };
}

// After a vote, the game's own news would name those who were right, so it is not sent.
function newsOf(table) {
  const view = table?.view, latest = table?.votes && latestPlay(view);
  return latest ? `${cardLabel(latest.card)} was ${latest.fits ? "accepted" : "refused"}.` : view?.news || "";
}

const spoken = (text) => text.replace(/\b(10|[2-9AJQK])([♣♦♥♠])\ufe0e?/g, (_, rank, suit) => cardWords(rank + "CDHS"["♣♦♥♠".indexOf(suit)]));
const chips = (cards) => cards.map((card) => h(/[DH]$/.test(card) ? "span.chip.red" : "span.chip", { role: "img", "aria-label": cardWords(card) }, cardLabel(card)));

function drawSeats(table) {
  const view = table.view;
  if (!view?.hand_sizes) return null;
  const role = (seat) => (view.prophet === seat ? " (Prophet)" : view.expelled?.includes(seat) ? " (expelled)" : "");
  const sudden = view.until_sudden_death;
  return [
    h("ul.seats", table.names.map((name, seat) => h(view.to_move.includes(seat) ? "li.moving" : "li",
      h("b", view.to_move.includes(seat) && "▶\ufe0e ", name, role(seat)), h("span", ` ${view.hand_sizes[seat]} in hand`),
      view.piles?.[seat].length > 0 && h("div", `${count(view.piles[seat].length, "mistake")} `, chips(view.piles[seat]))))),
    view.offered?.length > 0 && h("p", view.no_play ? "No play, with " : "Offered: ", chips(view.offered)),
    sudden !== undefined && !!view.to_move.length && h("p", sudden ? `Sudden death in ${count(sudden, "card")}.` : h("b", "Sudden death: a wrong play expels.")),
  ];
}

function drawScores(title, rows, working = false) {
  if (!rows?.length) return null;
  return h("section.scores", h("h2", title), h("ol", rows.map((row) => h("li",
    h("span", row.name, row.role === "dealer" && " (dealer)", working && row.working && h("small", row.working)), h("b", `${row.points}`)))));
}

const drawHint = (table) => table?.hint && h("p.warning", h("b", "Hint: "), table.hint);
const drawSecret = (secret, title = "The rule was") => secret && h("section.secret", h("h2", title), h("p", secret.english),
  secret.in_short && h("p", h("b", "In short: "), secret.in_short), h("code", secret.text));

// The teacher enters the calls of teams that have no device.
function drawTeams(screen) {
  if (!screen.teams?.length || screen.round.paused) return null;
  return h("ul.teams", screen.teams.map(({ pupil, name, turn, to_move }) => {
    const move = (text, kind, made, label) => button(text, () => act({ do: "move", pupil, turn, move: made }), kind, { "aria-label": `${name}: ${label}` });
    const calls = () => [move("✓", "yes", { move: "call", accepted: true }, "fits"), move("✗", "no", { move: "call", accepted: false }, "does not fit")];
    const guess = (text, kind, right, label) => button(text, async () => {
      await act({ do: "move", pupil, turn, words: true, move: { move: "guess", rule: "said aloud" } }) && act({ do: "judge", pupil, turn, on: right });
    }, kind, { "aria-label": `${name}: ${label}` });
    const guesses = () => [guess("✓ has the rule", "yes", true, "has the rule"), guess("✗", "no", false, "does not have the rule")];
    return h("li", h("b", name), !to_move ? h("span", "done") : screen.table.decision.kind === "call" ? calls() : guesses());
  }));
}
