// The page for the wall. It shows no secret until the round is over.
"use strict";

// On the teacher's own computer it can act too: for teams, and for a clicker.
const given = new URLSearchParams(location.hash.slice(1));
const teacherKey = memory.get("key");
Object.assign(link, { code: given.get("room") || "-", token: given.get("pass") || "", actingToken: teacherKey });

const [lobby, banner, felt, outcome, teams, side] = [".lobby", ".top.fitted", ".felt.whole", ".outcome", ".foot.fitted", "aside.fitted"].map((tag) => h(tag));
const debrief = debriefPanel(null, true), stage = h(".stage", h(".middle", banner, felt, outcome, teams), side);
const turner = cardTurner();
part("main").replaceChildren(lobby, stage, debrief.element);
const plainly = (address) => address.replace(/^http:\/\/([^/]*)\/$/, "$1");
let screen;

function drawLobby() {
  return [
    h("img", { src: screen.qr, alt: `A QR code that joins room ${screen.code}` }),
    h("div", h("p", "Scan the code, or go to"), h("p.address", plainly(screen.address)), h("p", "and enter"), h("p.code", screen.code)),
    h("ul.names.fitted", { "aria-label": "Who has joined" }, screen.names.map((name) => h("li", name))),
  ];
}

function drawBanner() {
  const { round, table } = screen;
  if (round.over) return [drawSecret(table?.secret || screen.secret), drawFinders(screen), drawWhyEnded(table)];
  return [drawHint(table), !table?.view && [h("p.big", round.how), h("img", { src: screen.qr, alt: "The QR code of the room" })]];
}

function drawSide() {
  const { round, table } = screen, view = table?.view, playing = !round.over;
  return [
    playing && view?.card && h(".calling", drawCard(view.card), h("div", h("p.big", "Will it fit?"), h("p", `${screen.waiting} to call`), h("p", `${count(view.cards_left, "card")} to go`))),
    playing && round.simultaneous && !view.card && h("p.big", "Name the rule!"),
    playing && round.own_pace && h("p.big", `${screen.waiting} still searching`),
    playing && drawFinders(screen),
    drawBoard(screen), !screen.scores.length && table && drawSeats(table),
  ];
}

function fit() {
  document.querySelectorAll(".fitted").forEach(shrinkToFit);
  document.querySelectorAll(".whole .layout").forEach(fitLayout);
}

function drawRound() {
  const { round, table } = screen, view = table?.view, mayTurn = teacherKey && !round.over && screen.teams.length > 0;
  fill(banner, [table, screen.secret, screen.found, round], drawBanner);
  outcome.hidden = round.over || !view;
  fill(outcome, [table], () => [h("p.big", { "aria-live": "polite" }, table?.why_ended || newsOf(table)), table?.votes && drawVotes(table.votes)]);
  teams.hidden = !mayTurn;
  fill(teams, [screen.teams, view, round.paused, mayTurn], () => mayTurn && [drawTeams(screen),
    view.card ? button("Turn the card now", () => turner.turn(), "main") : button("End and score", () => confirm("End the round, and show the rule?") && act({ do: "end", number: screen.number }), "main")]);
  stage.classList.toggle("crowded", screen.scores.length + screen.match.length > 16);
  fill(side, screen, drawSide);
  felt.hidden = !view;
  drawFelt(felt, view?.layout || "");
}

async function draw(latest) {
  turner.see(screen = latest);
  const { round, table } = screen, step = round?.over && table ? round.shown[1] : null;
  fill(part("bar"), [round, screen.address, table?.number], () => [
    h("h1", round ? round.title + (round.tables > 1 && table ? `, ${round.table_each ? table.names[0] : `table ${table.number + 1}`}` : "") : "Eleusis"),
    round?.paused && h("b.clock", "Paused"), drawClock(round), round && h("span.who", `${plainly(screen.address)} · `, h("b", screen.code)),
  ]);
  lobby.hidden = !!round;
  stage.hidden = !round || step !== null;
  debrief.element.hidden = step === null;
  if (!round) fill(lobby, screen, drawLobby);
  else if (step === null) drawRound();
  else await debrief.draw(screen.number, table.number, step);
  fit();
}

// A clicker cannot answer a dialog, so a second press is its yes.
function pressedAgain(reason) {
  const again = Date.now() - pressedAgain.at < 6000 && pressedAgain.step === stepOf(screen);
  Object.assign(pressedAgain, { at: Date.now(), step: stepOf(screen) });
  if (!again) trouble(`${reason} Press again to turn it anyway.`);
  return again;
}

// Forward turns Delfy's card. After a round, the keys step between the scores and through the debrief.
function click(by) {
  const { round, table, number } = screen;
  if (!teacherKey) return trouble("A clicker works once the teacher's page has been opened in this browser.");
  if (!round.over) return by > 0 && table?.view?.card && turner.turn(pressedAgain);
  const last = table?.view ? stepOf(screen) - 1 : 0, step = Math.min(last, (round.shown[1] ?? -1) + by);
  if (step >= -1) act({ do: "show", number, table: round.shown[0] ?? 0, step: step < 0 ? null : step });
}

const CLICKS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };
onkeydown = (event) => {
  const { key, target } = event, pressesButton = key === " " && target.closest("button");
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || pressesButton) return;
  if (key === "b" || key === ".") document.body.classList.toggle("blank");
  if (!(key in CLICKS) || !screen?.round) return;
  event.preventDefault();
  if (document.body.classList.contains("blank")) document.body.classList.remove("blank");
  else click(CLICKS[key]);
};

onresize = fit;
follow(draw).then(() => part("main").replaceChildren(h("p.big", "This room is closed. Open the projector from the teacher's page.")));
