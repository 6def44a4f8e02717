// The teacher's page. It may be mirrored to the wall, so secrets wait until they are asked for.
"use strict";

const keyInLink = new URLSearchParams(location.hash.slice(1)).get("key");
if (keyInLink) memory.set("key", keyInLink);
link.token = keyInLink || memory.get("key") || "";
history.replaceState(null, "", location.pathname + location.search);
onhashchange = () => location.reload();

const STUCK_AFTER = 45; // seconds
const openRoom = (code) => location.assign(`teacher?room=${code}`);
const newRoom = async () => openRoom((await call("rooms", {})).code);
const attempt = (work) => () => work().catch((error) => trouble(error.message));

// Buttons that drop down. A select would act on the first arrow key.
function dropDown(text, choices, label = text) {
  const made = h("details.drop", h("summary.button", { "aria-label": label }, `${text} ▾`),
    h("div", choices.filter(Boolean).map(([name, work]) => button(name, () => { made.open = false; made.firstChild.focus(); work(); }))));
  return made;
}
function closeDropDowns({ target, key }) {
  for (const open of document.querySelectorAll(".drop[open]")) if (key ? key === "Escape" : !open.contains(target)) open.open = false;
}
onclick = onkeydown = closeDropDowns;

async function download(name) {
  const file = await (await request(`rooms/${link.code}/${name}`)).blob();
  h("a", { href: URL.createObjectURL(file), download: `${link.code}-${name}` }).click();
}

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
      !desk.reachable ? h("p.warning", "Only this computer can get in. For phones, start again with ", h("code", "eleusis serve --lan"), ".")
        : screen.visitors ? h("p.yes", "✓ A phone has got through.") : h("p.note", "No phone has got through yet. If none does, try another address, or a phone's hotspot."),
      h(".row", h("a.button.main", { href: `projector#room=${screen.code}&pass=${screen.pass}`, target: "_blank" }, "Open the projector"),
        button(screen.locked ? "Unlock" : "Lock the room", () => act({ do: "lock", on: !screen.locked })))),
  ];
}

function drawControls(screen, latest) {
  const { round, number, table } = screen, order = (name, more) => () => act({ do: name, number, ...more });
  const timer = dropDown("Timer", [1, 2, 3, 5, 10, 15, 20, 0].map((n) => [n ? count(n, "minute") : "No timer", order("timer", { seconds: n * 60 })]));
  const end = () => (!latest().appeals.length || confirm("A guess in words has not been judged. End without it?")) && order("end")();
  const moveOn = () => act({ do: "move_on", number, step: readLayout(latest().table.view.layout).length });
  const calling = round.simultaneous && table.decision?.kind === "call";
  return h(".row",
    calling && button("Turn the card now", moveOn, "main"),
    button(round.paused ? "Go on" : "Pause", order("pause", { on: !round.paused })), timer,
    button(screen.hinted ? "Hint given" : "Give the hint", order("hint"), "", { disabled: screen.hinted }),
    round.closing_guesses && (calling || !round.simultaneous) && button("Go to the last guesses", order("stop")),
    button("End and score", end, "no"));
}

function statusOf(one, round) {
  const waited = one.since && !round.over && !round.paused && round.deals_cards ? serverTime() - one.since : null;
  const worries = [one.device === "phone" && !one.online && "offline", one.stuck, waited > STUCK_AFTER && `no move for ${count(Math.round(waited / 60), "minute")}`].filter(Boolean);
  if (one.away) return "away";
  return one.found ? h("b.yes", "✓ has the rule") : worries.length ? h("b.no", `! ${worries.join(", ")}`) : waited === null ? "" : "to move";
}

function drawPupil(one, { round }, secrets) {
  const { pupil, name, turn } = one, order = (action, more) => act({ do: action, pupil, turn, ...more });
  const more = dropDown("", [
    ["Rename", () => { const text = prompt("The new name", name); if (text) order("rename", { text }); }],
    one.since && round.has_stand_ins && ["Skip this turn", () => order("skip")],
    [one.away ? "Is back" : "Is away: play on without them", () => order("away", { on: !one.away })],
    one.device === "phone" && ["Move to another device", () => order("release").then(() => trouble(`${name} can now join again under that name.`))],
    ["Remove", () => confirm(`Remove ${name}?`) && order("remove")],
  ], `Actions for ${name}`);
  return h("tr", h("th.text", { scope: "row" }, name, round?.in_groups && one.table >= 0 && h("small", ` table ${one.table + 1}`), secrets && one.note && h("small.idea", one.note, one.typed && ` (Typed as “${one.typed}”)`)),
    h("td.text", h("span", { "data-pupil": pupil })), h("td", `${one.total}`), h("td", more));
}

function drawSecrets(screen, shown, toggle) {
  const judge = ({ pupil, turn }, on) => () => act({ do: "judge", pupil, turn, on });
  const waiting = screen.appeals.length;
  return [
    h(".row", button(shown ? "Hide the rule" : "Show the rule", toggle, waiting && !shown ? "main" : "", { "aria-expanded": `${shown}` }),
      waiting > 0 ? h("b.no", `! ${waiting === 1 ? "A guess in words waits" : `${waiting} guesses in words wait`} for you.`) : h("span.note", "It also shows the pupils' notes.")),
    shown && screen.secrets.map((secret) => [drawSecret(secret, screen.secrets.length > 1 ? `Table ${secret.tables.join(", ")}` : "The secret"), h("p.note", `Hint: ${secret.hint}`)]),
    shown && screen.appeals.map((one) => h(".warning", h("p", h("b", `${one.name}: `), (one.move.rule || one.move.guess).replace(/^.*?: /, "")),
      h(".row", button("✓ Accept", judge(one, true), "yes"), button("✗ Not the rule", judge(one, false), "no")))),
  ];
}

function roomPage(desk) {
  const [door, heading, controls, felt, news, teams, seats, secrets, scores, roll] = ["section.panel.door", ".row", "div", ".felt", "div", "div", "div", "div", "div", "div"].map((tag) => h(tag));
  const next = planner(), pad = refereePad();
  let screen, shown = false;
  const show = (table, step) => act({ do: "show", number: screen.number, table, step });
  const debrief = debriefPanel((step) => show(screen.round.shown[0], step));
  const now = h("section.panel", heading, controls, felt, news, teams, pad.element, seats, debrief.element, scores, secrets);
  const team = h("input", { maxlength: 24, required: true, placeholder: "Team name", "aria-label": "Team name" });
  const rival = dropDown("Seat a rival", desk.learners.map((name) => [name, () => act({ do: "add_rival", text: name })]));
  const addTeam = async (event) => { event.preventDefault(); const text = team.value; team.value = ""; await act({ do: "add_team", text }); };
  part("main").replaceChildren(h("div", now, next.element), h("div", door,
    h("section.panel", roll, h("form.row", { onsubmit: addTeam }, team, h("button", "Add a team with no phone"), rival)),
    h("section.panel", h("h2", "This class's data"), h(".row",
      button("Results (CSV)", attempt(() => download("results.csv"))), button("Game records", attempt(() => download("records.json"))), button("Delete this class", attempt(deleteRoom), "no")))));

  function drawHeading({ round, number, pupils }) {
    const owner = (n) => (round.table_each ? pupils.find((one) => one.table === n)?.name || "removed" : `Table ${n + 1}`);
    const tables = [...(round.table_each ? [["", "Project the scores only"]] : []), ...Array.from({ length: round.tables }, (_, n) => [n, `Project: ${owner(n)}`])];
    const choice = menu(tables, { "aria-label": "The table on the projector", onchange: () => show(choice.value ? Number(choice.value) : null, null) });
    choice.value = round.shown[0] ?? "";
    const telling = round.shown[1] !== null;
    return [h("h2", `Round ${number}: ${round.title}`, round.over && ", ended"), tables.length > 1 && choice,
      round.over && button(telling ? "Back to the scores" : "Start the debrief", () => show(round.shown[0] ?? 0, telling ? null : 0), telling ? "" : "main")];
  }

  function drawStatuses() {
    for (const one of screen?.pupils || []) {
      const status = h("span", statusOf(one, screen.round));
      const place = roll.querySelector(`[data-pupil="${one.pupil}"]`);
      if (place) fill(place, status.textContent, () => status);
    }
  }
  setInterval(drawStatuses, 5000);

  function drawRound() {
    const { round, table } = screen, view = table?.view, telling = round.over && round.shown[1] !== null;
    fill(heading, [round, screen.number, screen.names], () => drawHeading(screen));
    fill(controls, [round, screen.number, screen.hinted, !view?.card], () => !round.over && drawControls(screen, () => screen));
    felt.hidden = !view || telling;
    drawFelt(felt, view?.layout || "");
    fill(news, [table, round.over, telling, screen.secret], () => (round.over ? !telling && drawSecret(table?.secret || screen.secret)
      : [h("p.news", newsOf(table)), view?.card && h(".calling", drawCard(view.card), h("div", h("p.big", "Will it fit?"), table.votes && drawVotes(table.votes)))]));
    fill(teams, [screen.teams, round.paused], () => drawTeams(screen));
    pad.element.hidden = !screen.me?.to_move;
    if (screen.me?.to_move) pad.draw(screen);
    fill(seats, [view, round.over], () => table && !round.over && drawSeats(table));
    fill(scores, [screen.scores, screen.match, telling], () => !telling && [drawScores(round.scores_title, screen.scores, true), drawScores("Match", screen.match)]);
    fill(secrets, [screen.secrets, screen.appeals, shown, round.over], () => !round.over && drawSecrets(screen, shown, () => { shown = !shown; draw(screen); }));
    debrief.element.hidden = !telling;
    if (telling) debrief.draw(screen.number, ...round.shown);
  }

  function draw(latest) {
    if (latest.number !== screen?.number) shown = false;
    screen = latest;
    const { round, pupils } = screen;
    const rooms = dropDown(`Room ${screen.code}`, [["Open a new room", attempt(newRoom)],
      ...Object.entries(desk.rooms).reverse().map(([code, opened]) => [`${code}, ${new Date(opened * 1000).toLocaleDateString()}`, () => openRoom(code)])]);
    fill(part("bar"), round, () => [h("h1", "Eleusis: teacher"), drawClock(round), h("span.who", rooms)]);
    fill(door, [screen.address, screen.visitors > 0, screen.locked], () => drawDoor(screen, desk));
    now.hidden = !round;
    if (round) drawRound();
    next.element.hidden = !!round && !round.over;
    next.draw(screen);
    // An open menu would close if its row were drawn again, so that waits until it is left.
    if (!roll.querySelector(".drop[open]") || roll.size !== pupils.length) {
      fill(roll, [pupils.map(({ online, stuck, found, ...rest }) => rest), shown], () => [h("h2", pupils.length ? `${pupils.length} in the room` : "Nobody has joined yet"),
        pupils.length > 0 && h("table.roll", h("thead", h("tr", h("th.text", "Name"), h("th.text", "State"), h("th", "Total"), h("td"))), h("tbody", pupils.map((one) => drawPupil(one, screen, shown))))]);
    }
    roll.size = pupils.length;
    drawStatuses();
  }
  roll.addEventListener("toggle", ({ target }) => target.open || draw(screen), true);
  return draw;
}

(async () => {
  try {
    const desk = await call("desk"), wanted = new URLSearchParams(location.search).get("room"), codes = Object.keys(desk.rooms);
    if (!codes.includes(wanted)) return codes.length ? openRoom(codes.at(-1)) : await newRoom();
    link.code = wanted;
    await follow(roomPage(desk));
    location.assign("teacher");
  } catch (error) {
    part("main").replaceChildren(h("p.warning", `Sorry: ${error.message}.`));
  }
})();
