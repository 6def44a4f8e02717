// The front page, and a pupil's seat.
"use strict";

// The token is stored before it is sent, so a join that is cut off still finds its seat again.
link.token = memory.get("token") || randomText();
memory.set("token", link.token);

function enter(code) {
  memory.set("room", link.code = code);
  history.replaceState(null, "", location.pathname);
  const seat = seatPage();
  follow(seat).then((reason) => { memory.set("room", null); frontPage(); trouble(reason); });
}

function leave() {
  memory.set("room", null);
  location.reload();
}

function frontPage(wanted = "") {
  const code = h("input.code", { required: true, value: wanted, maxlength: 8, autocapitalize: "characters", autocomplete: "off" });
  const name = h("input", { required: true, maxlength: 24, autocomplete: "off" });
  const level = levelMenu();
  const trying = (work) => async (event) => {
    event.preventDefault();
    if (trying.busy) return;
    trying.busy = true;
    await work().catch((error) => trouble(error.message));
    trying.busy = false;
  };
  const join = async () => enter((await call(`rooms/${encodeURIComponent(code.value.replace(/\W/g, "") || "-")}/join`, { text: name.value })).code);
  const practise = (kind) => trying(async () => {
    link.code = (await call("practice", {})).code;
    await ask({ do: "start", plan: { kind, level: level.value } });
    enter(link.code);
  });
  part("bar").facts = null;
  part("bar").replaceChildren(h("h1", "Eleusis"));
  part("main").replaceChildren(
    h(".felt.welcome", drawLayout(readLayout("5H 6C [KS] 9D [4H 2D] QS 2H"), { latest: false })),
    h("p.big", "A secret rule says which card may come next. Find it by experiment."),
    h("form.panel", { onsubmit: trying(join) }, h("h2", "Join your class"), field("Room code", code), field("Your name, or your team's", name), h("button.main.wide", "Join")),
    h("section.panel", h("h2", "Play alone"), field("Level", level), h(".pair", button("Solo practice", practise("solo"), "main"), button("A puzzle", practise("puzzle")))),
    h("section.panel", h("h2", "Make up a rule"), h("p", "Write a secret rule of your own, try it out and save it."), h(".pair", h("a.button", { href: "author" }, "Write a rule"))));
  if (wanted) name.focus();
}

function levelMenu() {
  const level = menu([["easy", "Easy"], ["medium", "Medium"], ["hard", "Hard"]], { onchange: () => memory.set("level", level.value) });
  level.value = memory.get("level") || "easy";
  return level;
}

function seatPage() {
  let number, draw;
  return (screen) => {
    fill(part("bar"), [screen.name, screen.round], () => [
      h("h1", screen.round?.title || "Eleusis"), drawClock(screen.round),
      h("span.who", screen.practice ? "Practice" : `${screen.name} · ${screen.code}`), button("Leave", leave),
    ]);
    if (number !== `${screen.number} ${!screen.table}`) {
      number = `${screen.number} ${!screen.table}`;
      draw = screen.table ? roundPage(screen) : lobby();
    }
    draw(screen);
  };
}

const backButton = (screen) => screen.away && h("p.warning", "The teacher has marked you as away. ", button("I am back", () => act({ do: "back" }), "main"));

function lobby() {
  const place = h("section.panel");
  part("main").replaceChildren(place);
  return (screen) => fill(place, screen, () => (screen.practice ? practiceButtons(screen)
    : [h("h2", `You are in, ${screen.name}`), h("p", screen.round ? "You will have a seat in the next round." : "Wait for your teacher to start."), backButton(screen)]));
}

function practiceButtons({ number, round, table }) {
  if (round && !round.over) return h(".row", !table.hint && button("Give me a hint", () => act({ do: "hint" })), button("Give up", () => act({ do: "end", number })));
  const level = levelMenu(), start = (kind) => () => act({ do: "start", number, plan: { kind, level: level.value } });
  return [field("Level", level), h(".pair", button("Play again", start("solo"), "main"), button("A puzzle", start("puzzle")))];
}

function roundPage(first) {
  const own = { card: null, guess: null, step: 0 };
  const [top, felt, news, moves, seats, buttons, notes, scores, foot] = [".top", ".felt", "p.news", "section.panel", "div", ".pair", "div", "div", "div"].map((tag) => h(tag));
  const dealing = first.me.deals, pad = first.round.real_cards && refereePad();
  let screen = first, layout;
  const redraw = () => draw(screen);
  const box = dealing ? secretBox(["menus", "typed"], redraw) : ideaBox(redraw);
  const writing = h("section.panel", h("h2", dealing ? "You deal: write a secret rule" : "What is the rule?"), box.element, buttons, notes);
  const debrief = debriefPanel((step) => { own.step = step; redraw(); });
  const how = h("details.panel", h("summary", "How to play"), h("p", first.round.how), h("p", "Accepted cards run along the top. Refused cards lie crossed out below the card that they tried to follow."));
  part("main").replaceChildren(top, felt, news, moves, seats, debrief.element, writing, scores, foot, how);
  felt.classList.toggle("wrapped", first.round.fixed_layout);
  if (pad) moves.append(pad.element);
  scrollTo(0, 0);

  function drawButtons({ round, table, me }) {
    const idle = !box.ready();
    if (dealing) return button("Deal this rule", () => act({ do: "deal", turn: me.turn, text: box.rule() }), "main", { disabled: idle || !!box.found?.warning });
    // A table that has finished has no decision, and its button keeps its label.
    const withCard = table.decision ? table.decision.kind === "test" : !!table.view?.turns;
    const guess = async () => {
      if (withCard) own.guess = { ...box.stated(), english: box.english() };
      else await act({ do: "move", turn: me.turn, ...guessOf(box.stated()) });
      redraw();
      top.scrollIntoView({ block: "start" });
    };
    const may = table.view?.may_guess && me.to_move && !pad && !me.appealed && !round.paused && !(first.practice && box.way === "words");
    return [button("Add to notebook", () => act({ do: "note", ...box.stated() }), "", { disabled: idle }),
      button(withCard ? "Guess with my next card" : "Guess", guess, "main", { disabled: idle || !may })];
  }

  function drawNotes({ table, me }) {
    const page = (note) => h(note.objection ? "li.refuted" : "li", h("span", note.words), note.typed && h("small.idea", `You typed “${note.typed}”`),
      note.objection ? h("small.no", `✗ ${note.objection}`) : note.rule && [h("small.yes", "✓ Still fits. "), button("Use", () => box.write(note.rule), "small")]);
    const wrong = table.wrong_guesses;
    return [me.notes.length > 0 && [h("h3", "Your notebook"), h("ul.notes", me.notes.map(page).reverse())],
      wrong.length > 0 && [h("h3", "Wrong guesses"), h("ul.notes", wrong.map((text) => h("li", text)))]];
  }

  function draw(latest) {
    screen = latest;
    const { round, table, me } = screen, view = table.view, over = round.over;
    const said = me.guesses.length && !me.guesses.at(-1) && !view.news ? `Your guess${me.guesses.length > 1 ? ` number ${me.guesses.length}` : ""} was wrong.` : view?.news || "";
    fill(top, [over, table.hint, screen.away, me.score, me.guesses], () => [backButton(screen), !over ? drawHint(table) : [
      drawSecret(table.secret), me.score && h("p.big", me.guesses.includes(true) && "You found it. ", `Your ${round.scores_title.toLowerCase().replace("scores", "score")}: ${me.score.points}`, h("small", ` ${me.score.working}`)),
    ]]);
    felt.hidden = over || !view;
    drawFelt(felt, view?.layout || "", box.found?.objection ? [box.found.event] : []);
    fill(news, [over, said], () => !over && said);
    moves.hidden = over || (dealing && !view) || (pad && !me.to_move);
    if (pad) me.to_move && pad.draw(screen);
    else fill(moves, [round, table, { ...me, notes: 0 }, own.card, own.guess], () => !over && drawMoves(screen, own, redraw));
    fill(seats, [over, view], () => !over && drawSeats(table));
    writing.hidden = over || (dealing ? !!view : !view || me.guesses.includes(true) || (pad && me.to_move));
    fill(buttons, [me.turn, me.to_move, me.appealed, round.paused, view?.may_guess, box.way, box.ready(), box.found], () => drawButtons(screen));
    fill(notes, [me.notes, view?.wrong_guesses], () => drawNotes(screen));
    fill(scores, [screen.scores, screen.match], () => !screen.practice && [drawScores(round.scores_title, screen.scores, true), drawScores("Match", screen.match)]);
    fill(foot, [over, table.hint], () => screen.practice && practiceButtons(screen));
    debrief.element.hidden = !over;
    if (over) debrief.draw(screen.number, table.number, own.step);
    else if (layout !== view?.layout && !dealing && box.text()) box.check();
    layout = view?.layout;
    announce(spoken(over ? `The round is over. ${table.secret?.english || ""}` : `${said || newsOf(table)} ${!me.to_move ? "" : view?.card ? `Will the ${cardLabel(view.card)} fit?` : "Your turn."}`));
  }
  return draw;
}

(async () => {
  const wanted = new URLSearchParams(location.search).get("room")?.toUpperCase(), before = memory.get("room");
  if (before && (!wanted || wanted === before)) enter(before);
  else frontPage(wanted);
})();
