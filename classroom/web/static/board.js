// What lies on a table, as every screen shows it.
"use strict";

const KIND_NAMES = { solo: "Solo", puzzle: "Puzzle" };
const verdictOf = (fits) => h(fits ? "b.yes" : "b.no", fits ? "✓ accepted" : "✗ refused");

// It scrolls to the end of the line when a card is played, and to a marked card when that is new.
function drawFelt(place, layout, marked = []) {
  if (!fill(place, [layout, marked], () => layout && drawLayout(readLayout(layout), { marked }))) return;
  const line = place.firstChild, isNewLayout = place.layout !== layout;
  place.layout = layout;
  if (!line) return;
  if (place.classList.contains("whole")) return fitLayout(line);
  const sought = !isNewLayout && line.querySelector(".marked")?.closest("li");
  line.scrollLeft = sought ? sought.offsetLeft - line.clientWidth / 2 : line.scrollWidth;
}

function drawClock(round) {
  if (!round || round.over || round.bell === null) return null;
  const clock = h("span.clock", { role: "timer" });
  const tick = () => {
    const left = Math.max(0, Math.ceil(round.paused ? round.bell : round.bell - serverTime()));
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    setTimeout(() => clock.isConnected && tick(), 250);
  };
  tick();
  return clock;
}

function drawVotes([yes, no]) {
  const bar = (votes, kind, text) => h(".vote", h("span", text), h(`span.share.${kind}`, { style: `width:${(55 * votes) / (yes + no || 1)}%` }), h("b", `${votes}`));
  return h(".votes", bar(yes, "yes", "✓ said fits"), bar(no, "no", "✗ said does not"));
}

// How many plays lie on the table, with the starter. An action names this, so that it cannot land on a later card.
const stepOf = ({ table }) => readLayout(table.view.layout).length;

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

function drawScores(title, rows, working, tied) {
  if (!rows?.length && !tied) return null;
  const score = (row) => h("li", h("span", row.name, row.role === "dealer" && " (dealer)", working && row.working && h("small", row.working)), h("b", `${row.points}`));
  return h("section.scores", h("h2", title), h("ol", rows.map(score), tied && h("li", h("i", `${tied.count} tied`), h("b", `${tied.points}`))));
}

const drawBoard = ({ round, scores, tied, match }, working = false) => [drawScores(round.scores_title, scores, working, tied), drawScores("Match", match)];

// With real cards, someone may have named the rule without the referee's typing it in.
function drawFinders({ round, found }) {
  if (!found.length) return round.over && !round.real_cards && h("p.finders", "Nobody named the rule.");
  const most = round.over ? 30 : 6;
  return h("p.finders", h("b.yes", "✓ Found the rule: "), found.slice(0, most).join(", "), found.length > most && ` and ${found.length - most} more`);
}

const drawWhyEnded = (table) => table?.why_ended && h("p", table.why_ended);
const drawHint = (table) => table?.hint && h("p.warning", h("b", "Hint: "), table.hint);
const drawSecret = (secret, title = "The rule was") => secret && h("section.secret", h("h2", title), h("p", secret.english),
  secret.in_short && h("p", h("b", "In short: "), secret.in_short), h("code", secret.text));
