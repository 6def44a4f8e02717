// The teacher's page for self-paced lessons: line one up, and see who is where.
"use strict";

const openLesson = (code) => location.assign(`lessons?lesson=${code}`);
const LEVELS = [["easy", "Draw an easy one"], ["medium", "Draw a medium one"], ["hard", "Draw a hard one"]];

function roundRow(library, remove) {
  const kind = menu(Object.entries(KIND_NAMES)), typed = h("textarea", { rows: 2, required: true, placeholder: "a different colour from the last card", spellcheck: "false" });
  const secret = menu([...LEVELS, ["own", "Write one"]], { onchange: arrange }), writing = field("The rule, in English, Python or the rule language", typed);
  function arrange() {
    writing.hidden = typed.disabled = secret.value !== "own";
  }
  arrange();
  library.then((rules) => secret.append(h("optgroup", { label: "From the library" }, rules.map(({ title, text }) => h("option", { value: text }, title)))));
  const row = h("li", h(".fields", field("Exercise", kind), field("Secret rule", secret)), writing, button("Remove this round", () => remove(row), "small"));
  const isDrawn = () => LEVELS.some(([level]) => level === secret.value);
  row.plan = () => ({ kind: kind.value, ...(isDrawn() ? { level: secret.value } : { rule: secret.value === "own" ? typed.value : secret.value }) });
  return row;
}

function newLessonPanel() {
  const library = call("library").catch(() => []), rounds = h("ol.rounds"), answer = h("div", { "aria-live": "polite" });
  const title = h("input", { required: true, maxlength: 100, value: "Homework" });
  const hint = menu([["", "are not offered"], ["1", "may be asked for"]]);
  const counterexamples = menu([["puzzle", "in puzzles"], ["all", "in every round"], ["none", "never"]]);
  const debrief = menu([["after each round", "after each round"], ["at the end", "after their last round"], ["when closed", "when I close the lesson"]]);
  const add = () => rounds.append(roundRow(library, (row) => rounds.children.length > 1 && confirm("Remove this round?") && row.remove()));
  add();

  // A rule in English, or one that is unfair, is put to the teacher before the lesson opens.
  async function send(lesson) {
    answer.replaceChildren();
    const { code, notes, error } = await waitFor(call("lessons", lesson)).catch((failure) => ({ error: failure.message }));
    if (code) return openLesson(code);
    answer.replaceChildren(error ? drawFault(error) : h("div", notes.map((note) => h("p.warning.written", note)),
      button("Yes, open the lesson", attempt(() => send({ ...lesson, confirmed: true })), "main.wide")));
    answer.scrollIntoView({ block: "nearest" });
  }
  function planned() {
    const withOptions = (round) => ({ ...round, hint: !!hint.value, counterexamples: ["all", round.kind].includes(counterexamples.value) });
    return { plan: { title: title.value, debrief: debrief.value, rounds: [...rounds.children].map((row) => withOptions(row.plan())) } };
  }
  const picker = h("input", { type: "file", accept: ".toml,.txt", hidden: true });
  picker.onchange = () => {
    const [file] = picker.files, reader = new FileReader();
    reader.onload = () => send({ name: file.name, file: reader.result.split("base64,")[1] || "" });
    reader.readAsDataURL(file);
    picker.value = "";
  };
  return h("section.panel", h("h2", "Line up a lesson"),
    h("form", { onsubmit: attempt(() => send(planned())), oninput: () => answer.replaceChildren() },
      field("Title", title), rounds, button("Add a round", add),
      h(".fields", field("Hints", hint), field("Counterexamples to guesses", counterexamples), field("Pupils see the rules", debrief)),
      h("button.main.wide", "Open the lesson")),
    h(".row", picker, button("Open a lesson file", () => picker.click()), h("span.note", "A file can also hold a study's consent text, ids, conditions and completion code.")), answer);
}

function listPage(desk) {
  const entry = ({ code, title, opened }) => h("li", h("a", { href: `lessons?lesson=${code}` }, title), h("small", ` ${code}, ${new Date(opened * 1000).toLocaleDateString()}`));
  part("main").replaceChildren(h("div", newLessonPanel()), h("div", h("section.panel", h("h2", "Your lessons"),
    h("p", "Pupils take a lesson alone, when they like, from one link. Everyone meets the same deals."), h("ul.notes", desk.lessons.map(entry).reverse()))));
}

function whereIs({ finished, playing, scores, order }) {
  if (finished) return h("b.yes", "✓ finished");
  if (!playing) return scores.length ? `before round ${scores.length + 1} of ${order.length}` : "not started";
  const done = [playing.plays > 0 && count(playing.plays, "card"), playing.wrong > 0 && count(playing.wrong, "wrong guess", "wrong guesses")].filter(Boolean);
  return [`in round ${scores.length + 1} of ${order.length}`, h("small.idea", done.join(", ")), playing.stuck && h("b.no", `! ${playing.stuck}`)];
}

function lessonPage(code, desk) {
  const [door, secrets, heading] = [h("section.panel.door"), h("div"), h("h2")], list = rowList(["Name", "Where", ""]);
  let lesson, shown = false;
  const refresh = async () => draw(await call(`lessons/${code}`));
  const order = (question, work) => attempt(async () => { if (!question || confirm(question)) await waitFor(work()).then(refresh); });
  const remove = attempt(async () => {
    if (!confirm("Delete this lesson, with every name, move and result?")) return;
    await call(`lessons/${code}`, null, "DELETE");
    location.assign("lessons");
  });
  part("main").replaceChildren(h("div", door, h("section.panel", heading, secrets, list.element)),
    h("div", h("section.panel", h("h2", "This lesson's data"), drawDownloads("lessons", code, ["moves", "results", "participants"]), button("Delete this lesson", remove, "no"))));

  function drawDoor({ title, link: address, qr, closed, id_parameter, debrief }) {
    const shows = debrief === "after each round" ? "" : " Each will see the rules of the rounds that they have ended.";
    const question = !closed && `Close the lesson? Nobody can then join or move, and a round that is under way stays unscored.${shows}`;
    return [!id_parameter && h("img", { src: qr, alt: "A QR code that leads to the lesson" }),
      h("div", h("h2", title, closed && ", closed"), h("p", "Hand out this link:"), h("p", h("code.address", address)),
        id_parameter && h("p.note", "Add each participant's id at its end."), drawReach(desk),
        h(".row", button(closed ? "Open it again" : "Close the lesson", order(question, () => call(`lessons/${code}/closed`, { closed: !closed })))))];
  }

  function rowOf(one) {
    const { room, name, playing } = one, varies = lesson.participants.some((other) => `${other.order}` !== `${one.order}`);
    const group = [one.condition, varies && `rounds ${one.order.join(", ")}`].filter(Boolean).join(": ");
    const ideas = shown && playing ? [playing.note, playing.guess && `Guessed: ${playing.guess}`].filter(Boolean) : [];
    const active = new Date(one.active * 1000).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    return [room, [one, group, shown], () => [
      h("th.text", { scope: "row" }, name, [group, ...ideas].map((text) => h("small.idea", text))),
      h("td.text", whereIs(one), h("small.idea", one.scores.length > 0 && `scores: ${one.scores.join(", ")}`), h("small.idea", active)),
      h("td", dropDown("", [
        ["Move to another device", order(`Let the next one to join as ${name} go on from here?`, () => call(`rooms/${room}/act`, { do: "release", pupil: 1 }))],
        ["Delete", order(`Delete ${name}, with every move and result?`, () => call(`rooms/${room}`, null, "DELETE"))],
      ], `Actions for ${name}`))]];
  }

  function draw(latest) {
    lesson = latest;
    const { participants, rounds } = lesson;
    fill(door, [lesson.link, lesson.closed], () => drawDoor(lesson));
    heading.textContent = participants.length ? `${participants.length} joined, ${participants.filter((one) => one.finished).length} finished` : "Nobody has joined yet";
    fill(secrets, shown, () => [h(".row", button(shown ? "Hide the rules" : "Show the rules", () => { shown = !shown; draw(lesson); }, "", { "aria-expanded": `${shown}` }),
      h("span.note", `${rounds.map(({ kind }) => KIND_NAMES[kind]).join(", ")}.`)),
    shown && rounds.map(({ kind, secret }, place) => drawSecret(secret, `Round ${place + 1}: ${KIND_NAMES[kind]}`))]);
    list.draw(participants.map(rowOf));
  }
  return refresh;
}

(async () => {
  const desk = await call("desk"), code = new URLSearchParams(location.search).get("lesson");
  if (!code) return listPage(desk);
  const refresh = lessonPage(encodeURIComponent(code), desk);
  for (await refresh(); ; await sleep(2000)) {
    await refresh().catch((error) => {
      if (error.status) throw error;
      trouble("The connection is lost. Trying again…");
    });
  }
})().catch(sorry);
