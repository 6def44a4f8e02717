// The page for the wall. It is sent no secret until the round is over.
"use strict";

const given = new URLSearchParams(location.hash.slice(1));
const teacherKey = memory.get("key");
Object.assign(link, { code: given.get("room") || "-", token: given.get("pass") || "" });

// On the teacher's own computer, the teams' calls can be entered here.
if (teacherKey) {
  ask = (action) => fetch(`api/rooms/${link.code}/act`, { method: "POST", headers: { Authorization: `Bearer ${teacherKey}` }, body: JSON.stringify({ id: randomText(), ...action }) });
}

const [lobby, banner, felt, foot, side] = [".lobby", ".top", ".felt.whole", ".foot", "aside"].map((tag) => h(tag));
const debrief = debriefPanel(null, true), stage = h(".stage", h(".middle", banner, felt, foot), side);
part("main").replaceChildren(lobby, stage, debrief.element);
const plainly = (address) => address.replace(/^http:\/\/([^/]*)\/$/, "$1");

function drawLobby(screen) {
  return [
    h("img", { src: screen.qr, alt: `A QR code that joins room ${screen.code}` }),
    h("div", h("p", "Scan the code, or go to"), h("p.address", plainly(screen.address)), h("p", "and enter"), h("p.code", screen.code)),
    h("ul.names", { "aria-label": "Who has joined" }, screen.names.map((name) => h("li", name))),
  ];
}

function drawSide(screen) {
  const { round, table } = screen, view = table?.view;
  return [
    view?.card && !round.over && h(".calling", drawCard(view.card), h("div", h("p.big", "Will it fit?"), h("p", `${screen.waiting} to call`), h("p", `${count(view.cards_left, "card")} to go`))),
    round.simultaneous && view && !view.card && !round.over && h("p.big", "Name the rule!"),
    drawScores(round.scores_title, screen.scores), drawScores("Match", screen.match),
    !screen.scores.length && table && drawSeats(table),
    round.own_pace && !round.over && h("p.big", `${screen.waiting} still searching`),
  ];
}

function draw(screen) {
  const { round, table } = screen, view = table?.view, step = round?.over && table ? round.shown[1] : null;
  fill(part("bar"), [round, screen.address, table?.number], () => [
    h("h1", round ? round.title + (round.tables > 1 && table ? `, ${round.table_each ? table.names[0] : `table ${table.number + 1}`}` : "") : "Eleusis"),
    round?.paused && h("b.clock", "Paused"), drawClock(round), round && h("span.who", `${plainly(screen.address)} · `, h("b", screen.code)),
  ]);
  lobby.hidden = !!round;
  stage.hidden = !round || step !== null;
  debrief.element.hidden = step === null;
  if (!round) return fill(lobby, screen, () => drawLobby(screen));
  if (step !== null) return debrief.draw(screen.number, table.number, step);
  fill(banner, [table?.hint, table?.secret, screen.secret, round.over, !view, round.how], () => (round.over ? drawSecret(table?.secret || screen.secret) : [drawHint(table), !view && [h("p.big", round.how), h("img", { src: screen.qr, alt: "The QR code of the room", style: "width:22vw" })]]));
  fill(foot, [table, screen.teams, round.paused, round.over], () => !round.over && [
    h(".outcome", h("p.big", { "aria-live": "polite" }, newsOf(table)), table?.votes && drawVotes(table.votes)), teacherKey && drawTeams(screen),
  ]);
  fill(side, screen, () => drawSide(screen));
  felt.hidden = !view;
  felt.facts = null;
  drawFelt(felt, view?.layout || "");
}

onresize = () => document.querySelectorAll(".whole .layout").forEach(fitLayout);
follow(draw).then(() => part("main").replaceChildren(h("p.big", "This room is closed. Open the projector from the teacher's page.")));
