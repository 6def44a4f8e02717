// A self-paced lesson, as its participant sees it: the way in, and what lies between the rounds.
"use strict";

// This browser's seats in a lesson are kept by name or id. The link alone never leads to one that
// belongs to a name, since the next person at this computer must not see its rules.
async function lessonFrontPage(code) {
  const lesson = await call(`lessons/${encodeURIComponent(code)}/welcome`), kept = `lesson ${lesson.code}`;
  const seats = new Map(memory.get(kept) || []), byId = !!lesson.id_parameter;
  // A browser reads a + in a link as a space, and an id has no spaces.
  const id = byId && new URLSearchParams(location.search).get(lesson.id_parameter)?.trim().replaceAll(" ", "+");
  const brought = new URLSearchParams(location.hash.slice(1)).get("seat") || history.state?.seat;
  const keep = (name, seat) => memory.set(kept, [...seats.set(name, seat)]);
  function forget(token) {
    for (const [name, seat] of seats) if (seat.token === token) seats.delete(name);
    memory.set(kept, [...seats]);
  }

  async function join(text, token, consents) {
    link.token = token;
    link.code = (await waitFor(call(`lessons/${lesson.code}/join`, { text, consents }))).code;
    history.replaceState({ seat: token }, "", location.pathname + location.search);
    const leave = () => { history.replaceState(null, ""); location.reload(); };
    const page = seatPage(leave, () => { forget(token); leave(); });
    follow((screen) => {
      forget(token); // it may be kept under the name as that was typed
      keep(screen.name, { token, joined: true });
      page(screen);
    }).then(() => { history.replaceState(null, ""); lessonFrontPage(code).catch(sorry); });
  }
  // With no name, a token that has no seat is refused. It is then forgotten.
  const resume = (token) => join("", token, false).then(() => true, (error) => {
    if (error.status !== 400) throw error;
    forget(token);
    return false;
  });
  const known = brought || (byId && seats.get(id)?.token);
  if (known && await resume(known)) return;

  const name = h("input", { required: true, maxlength: 24, autocomplete: "off" }), consent = h("input", { type: "checkbox", required: true });
  const refusal = h("div", { role: "alert" }); // it stays, as it says what to do
  const begin = attempt(async () => {
    // The token is stored before it is sent, so a join that is cut off still finds its seat again.
    const text = byId ? id : name.value.trim(), earlier = seats.get(text);
    const token = earlier && !earlier.joined ? earlier.token : randomText();
    if (!earlier?.joined) keep(text, { token });
    await join(text, token, consent.checked).catch((error) => refusal.replaceChildren(drawFault(error.message)));
  });
  const goOn = ([who, { token }]) => button(`Go on as ${who}`, attempt(async () => { if (!await resume(token)) location.reload(); }), "main.wide");
  const earlier = byId ? [] : [...seats].filter(([, seat]) => seat.joined);
  fill(part("bar"), "front", () => h("h1", "Eleusis"));
  // No example is shown, as any would suggest a rule.
  part("main").replaceChildren(h("div", h("h2", lesson.title), h("p", "In each round, a secret rule says which card may come next. Your task is to find it."),
    earlier.length > 0 && h("section.panel", h("p", "This browser has begun the lesson."), earlier.map(goOn)),
    byId && !id ? h("p.warning", "This link lacks your participant's id. Please use the link that you were given.")
      : h("form.panel", { onsubmit: begin }, earlier.length > 0 && h("h3", "Or begin as someone else"), lesson.closed && h("p.warning", "This lesson has been closed."),
        byId ? h("p", "Your id: ", h("b", id)) : field("Your name", name),
        lesson.consent && [h("p.written", lesson.consent), h("label.check", consent, "I have read this, and I agree to take part"), h("p.note", "If you do not agree, close this page. Nothing has been recorded.")],
        h("button.main.wide", "Begin"), refusal)));
}

const DEBRIEF_COMES = { "at the end": "You will see the rules after your last round.", "when closed": "You will see the rules here when your teacher has closed the lesson." };

// `lookBack` is given the number of a round to show.
function drawLesson({ lesson, round, number, table }, lookBack, leaveForGood) {
  const { rounds, scores, completion } = lesson, done = scores.length;
  if (round && !round.over && !lesson.closed) return null;
  const start = button(`Start round ${done + 1} of ${rounds.length}: ${KIND_NAMES[rounds[done]]}`, () => act({ do: "start", number: done }), "main.wide");
  const ownLink = `${location.origin}${location.pathname}${location.search}#seat=${link.token}`;
  return h("section.panel",
    !round && [h("h2", lesson.title), lesson.instructions && h("p.written", lesson.instructions),
      h("p", `There ${rounds.length === 1 ? "is" : "are"} ${count(rounds.length, "round")}. You may stop at any time, and go on later from the same link.`)],
    completion ? [h("h2", "You have finished the lesson"),
      completion.code && h("p.big", "Your completion code: ", h("code", completion.code)),
      completion.address && h("a.button.main", { href: completion.address }, "Go back to the study")]
      : lesson.closed ? h("p.warning", "This lesson has been closed.") : start,
    done > 0 && !lesson.reveals && h("p", DEBRIEF_COMES[lesson.debrief]),
    done > (table && round.over ? 1 : 0) && [h("h3", "Look back at a round"), h(".row", scores.map((score, place) =>
      button(`${place + 1}. ${KIND_NAMES[rounds[place]]}: ${count(score, "point")}`, () => lookBack(place + 1), "", { "aria-pressed": `${!!table && number === place + 1}` })))],
    h("details", h("summary", "Another device, or a shared one?"), h("p", "This address leads to your own rounds, from anywhere. Keep it to yourself."), h("p", h("code.address", ownLink)),
      button("Forget me in this browser", () => confirm("Forget you here? To go on later you will need that address, or your teacher's help.") && leaveForGood())));
}

// The computer's learner on the same deal, beside the participant.
function bayesPanel() {
  const element = h("section.panel");
  let loading;

  function compare({ round, table, me }, bayes) {
    const wrong = (guesses) => guesses.filter(({ right }) => !right).length;
    const row = (title, ...cells) => h("tr", h("th.text", { scope: "row" }, title), cells.map((cell) => h("td", `${cell}`)));
    return [
      h("table.roll", h("thead", h("tr", h("td"), h("th", "You"), h("th", "bayes"))), h("tbody",
        row("Found the rule", ...[me.guesses.includes(true), bayes.found].map((found) => (found ? "yes" : "no"))),
        !round.fixed_layout && row("Cards played", readLayout(table.view.layout).length - 1, bayes.plays),
        row("Wrong guesses", wrong(me.judged), wrong(bayes.guesses)), row("Score", me.score.points, bayes.score))),
      !round.fixed_layout && [h("h3", "Your cards"), drawSample(table.view.layout), h("h3", "Its cards"), drawSample(bayes.layout)],
      bayes.guesses.length > 0 && [h("h3", "Its guesses"), drawGuesses(bayes.guesses, round.fixed_layout)],
      h("p.note", `bayes is a program that weighs many possible rules. It had the same ${round.fixed_layout ? "puzzle" : "deal"}, and no hint.`),
    ];
  }

  async function draw(screen) {
    const title = h("h2", "Beside the computer");
    if (!loading) fill(element, "loading", () => [title, h("p", "The computer is playing the same deal…")]);
    loading ||= call(`rooms/${link.code}/bayes?round=${screen.number}`).catch((error) => ({ error: error.message }));
    const bayes = await loading;
    fill(element, "loaded", () => [title, bayes.error ? h("p.no", `Sorry: ${bayes.error}.`) : compare(screen, bayes)]);
  }
  return { element, draw };
}
