// The teacher's page. It may be mirrored to the wall, so secrets wait until they are asked for.
"use strict";

const openRoom = (code) => location.assign(`teacher?room=${code}`);
const newRoom = async () => openRoom((await call("rooms", {})).code);

async function deleteRoom() {
  if (!confirm(`Delete room ${link.code}, with every name, note and result?`)) return;
  await call(`rooms/${link.code}`, null, "DELETE"); // its stream then ends, and the page moves on
}

function drawDoor(screen, desk) {
  const addresses = Object.entries(desk.addresses).map(([address, name]) => [address, `${address} (${name})`]);
  const choice = menu(addresses, { "aria-label": "The address for phones", onchange: () => call("address", { text: choice.value }) });
  choice.value = screen.address;
  return [
    h("img", { src: screen.qr, alt: `A QR code that joins room ${screen.code}` }),
    h("div", h("p.code", screen.code), addresses.length > 1 ? choice : h("p", screen.address),
      drawReach(desk) || (screen.visitors ? h("p.yes", "✓ A phone has got through.") : h("p.note", "No phone has got through yet. If none does, try another address, or a phone's hotspot.")),
      h(".row", h("a.button.main", { href: `projector#room=${screen.code}&pass=${screen.pass}`, target: "_blank" }, "Open the projector"),
        button(screen.locked ? "Unlock" : "Lock the room", () => act({ do: "lock", on: !screen.locked })))),
  ];
}

// Each has a cell of its own for the whole round. One that no longer applies is only disabled.
function drawControls(screen, latest, turner) {
  const { round, number, table } = screen, order = (name, more) => () => act({ do: name, number, ...more });
  const timer = dropDown("Timer", [1, 2, 3, 5, 10, 15, 20, 0].map((n) => [n ? count(n, "minute") : "No timer", order("timer", { seconds: n * 60 })]));
  const end = () => confirm(`${latest().appeals.length ? "A guess in words has not been judged. " : ""}End the round, and show the rule?`) && order("end")();
  const stop = () => confirm("Stop the cards, and go to the last guesses?") && order("stop")();
  const calledOut = round.simultaneous && !table?.view.card;
  return h(".controls",
    round.simultaneous && button("Turn the card now", () => turner.turn(), "main", { disabled: calledOut }),
    button(round.paused ? "Go on" : "Pause", order("pause", { on: !round.paused })), timer,
    button(screen.hinted ? "Hint given" : "Give the hint", order("hint"), "", { disabled: screen.hinted }),
    round.closing_guesses && button("Go to the last guesses", stop, "", { disabled: calledOut }),
    button("End and score", end, "no"));
}

// The card that is being called and, apart from it, how the class called the one before.
function drawCalling({ table, waiting, teams }) {
  const { view, votes } = table, toDo = view.card ? "Enter the teams' calls, then turn the card." : "Mark the teams that have it, then end the round.";
  return h(".calls",
    h(".calling", view.card && drawCard(view.card), h("div", h("p.big", view.card ? "Will it fit?" : "Name the rule!"),
      h("p", `${waiting} to ${view.card ? "call" : "guess"}`), teams.length > 0 && h("p.note", toDo))),
    h(".earlier", votes && [h("p", h("b", "The card before: "), newsOf(table)), drawVotes(votes)]));
}

// A guess in words keeps its place when it has been judged, or the next would slide under the finger.
function drawAppeal({ pupil, name, turn, move }, waits) {
  const judge = (on) => () => act({ do: "judge", pupil, turn, on });
  return h(".warning", h("p", h("b", `${name}: `), (move.rule || move.guess).replace(/^.*?: /, "")),
    h(".row", button("✓ Accept", judge(true), "yes", { disabled: !waits }), button("✗ Not the rule", judge(false), "no", { disabled: !waits })));
}

// `listed` holds the guesses in words that have been on show since the rule was.
function drawSecrets(screen, shown, toggle, listed) {
  const keyOf = ({ pupil, turn }) => `${pupil} ${turn}`;
  if (!shown) listed.clear();
  else for (const appeal of screen.appeals) listed.set(keyOf(appeal), appeal);
  const waiting = screen.appeals.length, what = screen.round.over ? "the pupils' ideas" : "the rule";
  const toggler = button(`${shown ? "Hide" : "Show"} ${what}`, toggle, waiting && !shown ? "main" : "", { "aria-expanded": `${shown}` });
  if (screen.round.over) return h(".row", toggler);
  return [
    h(".row", toggler), h("p.prompt", waiting > 0 ? h("b.no", `! ${waiting === 1 ? "A guess in words waits" : `${waiting} guesses in words wait`} for you.`) : h("span.note", "It also shows the pupils' notes and guesses.")),
    shown && screen.secrets.map((secret) => [drawSecret(secret, screen.secrets.length > 1 ? `Table ${secret.tables.join(", ")}` : "The secret"), h("p.note", `Hint: ${secret.hint}`)]),
    [...listed].map(([key, appeal]) => drawAppeal(appeal, screen.appeals.some((other) => keyOf(other) === key))),
  ];
}

function roomPage(desk) {
  const [door, heading, controls, felt, news, teams, refereeing, answer, seats, secrets, scores] =
    ["section.panel.door", ".row", "div", ".felt.steady", "div", "div", "div", "div", "div", "div", "div"].map((tag) => h(tag));
  const next = planner(), roll = rollPanel(), turner = cardTurner(), listed = new Map();
  let screen, pad, shown = false;
  const show = (table, step) => act({ do: "show", number: screen.number, table, step });
  const debrief = debriefPanel((step) => show(screen.round.shown[0], step));
  const now = h("section.panel", heading, controls, felt, news, teams, refereeing, answer, seats, debrief.element, secrets, scores);
  const team = h("input", { maxlength: 24, required: true, placeholder: "Team name", "aria-label": "Team name" });
  const rival = dropDown("Seat a rival", desk.learners.map((name) => [name, () => act({ do: "add_rival", text: name })]));
  const addTeam = async (event) => { event.preventDefault(); const text = team.value; team.value = ""; await act({ do: "add_team", text }); };
  part("main").replaceChildren(h("div", now, next.element), h("div", door,
    h("section.panel", h("form.row", { onsubmit: addTeam }, team, h("button", "Add a team with no phone"), rival), roll.element),
    h("section.panel", h("h2", "This class's data"), drawDownloads("rooms", link.code, ["results", "moves"]), button("Delete this class", attempt(deleteRoom), "no"))));

  function drawHeading({ round, number, pupils }) {
    const owner = (n) => (round.table_each ? pupils.find((one) => one.table === n)?.name || "removed" : `Table ${n + 1}`);
    const tables = [...(round.table_each ? [["", "Project the scores only"]] : []), ...Array.from({ length: round.tables }, (_, n) => [n, `Project: ${owner(n)}`])];
    const choice = menu(tables, { "aria-label": "The table on the projector", onchange: () => show(choice.value ? Number(choice.value) : null, null) });
    choice.value = round.shown[0] ?? "";
    const telling = round.shown[1] !== null;
    return [h("h2", `Round ${number}: ${round.title}`, round.over && ", ended"), tables.length > 1 && choice,
      round.over && button(telling ? "Back to the scores" : "Start the debrief", () => show(round.shown[0] ?? 0, telling ? null : 0), telling ? "" : "main")];
  }

  function drawNews({ round, table, secret }) {
    if (round.over) return [drawSecret(table?.secret || secret), drawFinders(screen), drawWhyEnded(table)];
    return round.simultaneous && table ? drawCalling(screen) : table && !round.fixed_layout && h("p.news", table.why_ended || newsOf(table));
  }

  function drawRound() {
    const { round, table, me } = screen, view = table?.view, telling = round.over && round.shown[1] !== null;
    fill(heading, [round, screen.number, screen.names], () => drawHeading(screen));
    fill(controls, [round, screen.number, screen.hinted, !view?.card], () => !round.over && drawControls(screen, () => screen, turner));
    felt.hidden = !(view || round.real_cards) || telling;
    felt.classList.toggle("refereed", round.real_cards);
    drawFelt(felt, view?.layout || "");
    fill(news, [table, round.over, telling, screen.secret, screen.found, screen.waiting, !screen.teams.length], () => !telling && drawNews(screen));
    fill(teams, [screen.teams, view, round.paused], () => [drawTeams(screen),
      screen.teams.length > 0 && button("All entered: turn it", () => turner.turn(), "main", { disabled: !view.card })]);
    refereeing.hidden = !me?.to_move;
    if (me?.to_move) {
      if (!pad) refereeing.replaceChildren((pad = refereePad()).element);
      pad.draw(screen);
    }
    fill(answer, [me?.judged, round.over], () => me && !round.over && drawAnswer(screen));
    fill(seats, [view, round.over], () => table && !round.over && drawSeats(table));
    fill(scores, [screen.scores, screen.tied, screen.match, telling], () => !telling && drawBoard(screen, true));
    fill(secrets, [screen.secrets, screen.appeals, shown, round.over], () => drawSecrets(screen, shown, () => { shown = !shown; draw(screen); }, listed));
    debrief.element.hidden = !telling;
    if (telling) debrief.draw(screen.number, ...round.shown);
  }

  function draw(latest) {
    const isNewRound = latest.number !== screen?.number, round = latest.round;
    if (isNewRound) [shown, pad] = [false, null];
    turner.see(screen = latest);
    fill(part("bar"), round, () => [h("h1", "Eleusis: teacher"), drawClock(round), h("span.who", h("a.button", { href: "lessons" }, "Self-paced lessons"), " ",
      dropDown(`Room ${screen.code}`, [["Open a new room", attempt(newRoom)],
        ...Object.entries(desk.rooms).reverse().map(([code, opened]) => [`${code}, ${new Date(opened * 1000).toLocaleDateString()}`, () => openRoom(code)])]))]);
    fill(door, [screen.address, screen.visitors > 0, screen.locked], () => drawDoor(screen, desk));
    now.hidden = !round;
    next.element.hidden = !!round && !round.over;
    if (round) drawRound();
    next.draw(screen);
    roll.draw(screen, shown);
    if (isNewRound) scrollTo(0, 0);
  }
  return draw;
}

(async () => {
  const desk = await call("desk"), wanted = new URLSearchParams(location.search).get("room"), codes = Object.keys(desk.rooms);
  if (!codes.includes(wanted)) return codes.length ? openRoom(codes.at(-1)) : await newRoom();
  link.code = wanted;
  await follow(roomPage(desk));
  location.assign("teacher");
})().catch(sorry);
