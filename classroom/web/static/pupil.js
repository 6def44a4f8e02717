// The front page, and a pupil's seat.
"use strict";

// A token belongs to one name in one room. So a new name gets a new seat, and an old one its own.
// It is stored before it is sent, so a join that is cut off still finds its seat again.
const seatKey = (code, name) => `${code.toUpperCase()} ${name.trim().toLowerCase()}`;
function keepToken(key, token) {
  const others = Object.entries(memory.get("seats") || {}).filter(([other]) => other !== key);
  memory.set("seats", Object.fromEntries([...others.slice(-50), [key, token]]));
  return token;
}
const tokenFor = (key) => keepToken(key, memory.get("seats")?.[key] || randomText());

function enter(code) {
  memory.set("room", link.code = code);
  memory.set("token", link.token);
  history.replaceState(null, "", location.pathname);
  follow(seatPage(leave)).then((reason) => { memory.set("room", null); frontPage(); trouble(reason); });
}

function leave({ practice, round, code, name }) {
  if (practice && round && !round.over && !confirm("Leave this round? You cannot come back to it.")) return;
  if (!practice) keepToken(seatKey(code, name), link.token); // the room may know them by another name
  memory.set("room", null);
  location.reload();
}

function frontPage(wanted = "") {
  const code = h("input.code", { required: true, value: wanted, maxlength: 8, autocapitalize: "characters", autocomplete: "off" });
  const name = h("input", { required: true, maxlength: 24, autocomplete: "off" });
  const level = levelMenu();
  const join = attempt(async () => {
    const room = code.value.replace(/\W/g, "") || "-";
    if (room.length === 8) return location.assign(`?lesson=${room}`);
    link.token = tokenFor(seatKey(room, name.value));
    enter((await waitFor(call(`rooms/${room}/join`, { text: name.value }))).code);
  });
  const practise = (kind) => attempt(async () => {
    link.token = randomText();
    link.code = (await waitFor(call("practice", {}))).code;
    await waitFor(ask({ do: "start", plan: { kind, level: level.value } }));
    enter(link.code);
  });
  fill(part("bar"), "front", () => h("h1", "Eleusis"));
  part("main").replaceChildren(
    h(".felt.welcome", drawLayout(readLayout("5H 6C [KS] 9D [4H 2D] QS 2H"), { latest: false })),
    h("p.big", "A secret rule says which card may come next. Find it by experiment."),
    h("form.panel", { onsubmit: join }, h("h2", "Join your class"), field("Room code", code), field("Your name, or your team's", name), h("button.main.wide", "Join")),
    h("section.panel", h("h2", "Play alone"), field("Level", level), h(".pair", button("Solo practice", practise("solo"), "main"), button("A puzzle", practise("puzzle")))),
    h("section.panel", h("h2", "Make up a rule"), h("p", "Write a secret rule of your own, try it out and save it."), h(".pair", h("a.button", { href: "author" }, "Write a rule"))));
  if (wanted) name.focus();
}

function levelMenu() {
  const level = menu([["easy", "Easy"], ["medium", "Medium"], ["hard", "Hard"]], { onchange: () => memory.set("level", level.value) });
  level.value = memory.get("level") || "easy";
  return level;
}

function drawPlayAgain({ number, round }) {
  if (round && !round.over) return null;
  const level = levelMenu(), start = (kind) => () => act({ do: "start", number, plan: { kind, level: level.value } });
  const [same, other, otherName] = round?.fixed_layout ? ["puzzle", "solo", "Solo practice"] : ["solo", "puzzle", "A puzzle"];
  return h("section.panel", field("Level", level), h(".pair", button("Play again", start(same), "main"), button(otherName, start(other))));
}

const backButton = (screen) => screen.away && h("p.warning", "The teacher has marked you as away. ", button("I am back", () => act({ do: "back" }), "main"));

function lobby(next) {
  const place = h("div");
  part("main").replaceChildren(next, place);
  return (screen) => fill(place, screen, () => !screen.practice && h("section.panel",
    h("h2", `You are in, ${screen.name}`), h("p", screen.round ? "You will have a seat in the next round." : "Wait for your teacher to start."), backButton(screen)));
}

function whoIs({ lesson, practice, round, number, name, code }) {
  if (lesson) return round ? `${number} of ${lesson.rounds.length} · ${name}` : name;
  return practice ? "Practice" : `${name} · ${code}`;
}

// In a lesson, an earlier round may be on show instead of the latest.
function seatPage(leave, leaveForGood) {
  const next = h("div");
  let page, draw, latest;
  const lookBack = (number) => call(`rooms/${link.code}/rounds/${number}`).then(show, (error) => trouble(error.message));
  function show(screen) {
    const { round, lesson } = screen;
    fill(part("bar"), [whoIs(screen), round], () => [h("h1", round?.title || "Eleusis"), drawClock(round), h("span.who", whoIs(screen)), button("Leave", () => leave(latest))]);
    fill(next, [lesson, screen.number, round?.over, !screen.table], () => (lesson ? drawLesson(screen, lookBack, leaveForGood) : screen.practice && drawPlayAgain(screen)));
    if (page !== `${screen.number} ${!screen.table}`) {
      page = `${screen.number} ${!screen.table}`;
      draw = screen.table ? roundPage(screen, next) : lobby(next);
    }
    draw(screen);
  }
  return (screen) => {
    if (JSON.stringify(screen) === JSON.stringify(latest)) return;
    // Whoever opens a lesson's page may not be the one who played, so a rule has to be asked for.
    const endedBefore = screen.lesson && screen.round?.over && !latest;
    latest = screen;
    show(endedBefore ? { ...screen, table: null } : screen);
  };
}

(async () => {
  const asked = new URLSearchParams(location.search), wanted = asked.get("room")?.toUpperCase(), before = memory.get("room");
  if (asked.get("lesson")) await lessonFrontPage(asked.get("lesson")).catch(sorry);
  else if (before && (!wanted || wanted === before)) {
    link.token = memory.get("token");
    enter(before);
  } else frontPage(wanted);
})();
