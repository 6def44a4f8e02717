// A round on a pupil's phone, from its first card to its debrief.
"use strict";

function drawEnd({ round, table, me }) {
  const points = round.scores_title.toLowerCase().replace("scores", "score");
  return [drawSecret(table.secret), drawWhyEnded(table),
    me.score && h("p.big", me.guesses.includes(true) && "You found it. ", `Your ${points}: ${me.score.points}`, h("small", ` ${me.score.working}`))];
}

// `after` is an element that follows the score: what comes next in practice or in a lesson.
function roundPage(first, after) {
  const own = { card: null, guess: null, step: 0 };
  const [top, felt, news, moves, answer, seats, buttons, notes, thoughts, scores, foot, hint] =
    [".top", ".felt", "p.news", "section.panel", "div", "div", ".pair", "div", "section.panel", "div", ".pair", ".hint"].map((tag) => h(tag));
  const dealing = first.me.deals, pad = first.round.real_cards && refereePad(), puzzle = first.round.fixed_layout;
  let screen = first, wasOver = first.round.over;
  const redraw = () => draw(screen);
  const box = dealing ? secretBox(["menus", "typed"], redraw) : ideaBox(redraw, !first.practice);
  const writing = h("section.panel", h("h2", dealing ? "You deal: write a secret rule" : "What is the rule?"), box.element, buttons, notes);
  const debrief = debriefPanel((step) => { own.step = step; redraw(); }), bayes = bayesPanel();
  const how = h("details.panel", h("summary", "How to play"), h("p", first.round.how), h("p", "Accepted cards run along the top. Refused cards lie crossed out below the card that they tried to follow."));
  part("main").replaceChildren(top, after, felt, ...(puzzle ? [answer, moves] : [news, moves, answer]), seats, thoughts, bayes.element, debrief.element, writing, scores, foot, how, hint);
  felt.classList.add(puzzle ? "wrapped" : "steady");
  felt.classList.toggle("refereed", !!pad);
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
    const repeats = box.found?.rule && me.judged.some(({ wrong_rule }) => wrong_rule === box.found.rule);
    const may = table.view?.may_guess && me.to_move && !pad && !me.appealed && !round.paused && !repeats && !(first.practice && box.way === "words");
    return [button("Add to notebook", () => act({ do: "note", ...box.stated() }), "", { disabled: idle }),
      button(repeats ? "Guessed already" : withCard ? "Guess with my next card" : "Guess", guess, "main", { disabled: idle || !may })];
  }

  function drawOwnControls({ table, number, lesson }) {
    const giveUp = () => confirm("Give up? The round ends, and you score 0.") && act({ do: "end", number });
    return [(!lesson || lesson.offers_hint) && button("Give me a hint", () => act({ do: "hint" }), "", { disabled: !!table.hint }), button("Give up", giveUp)];
  }

  function drawPlay({ round, table, me }) {
    const view = table.view;
    drawFelt(felt, view?.layout || "", box.found?.objection ? [box.found.event] : []);
    fill(news, [view?.news], () => view?.news);
    if (pad) me.to_move && pad.draw(screen);
    else fill(moves, [round, table, { ...me, notes: 0 }, own.card, own.guess], () => drawMoves(screen, own, redraw));
    fill(buttons, [me, round.paused, view?.may_guess, box.way, box.ready(), box.found], () => drawButtons(screen));
    fill(notes, [me.notes, me.judged, table.wrong_guesses], () => drawNotebook(screen, box.write));
    // This comes last, as the box may draw the page again at once.
    if (!dealing) box.checkAgainst(`${view?.layout} ${me.judged.length}`);
  }

  function draw(latest) {
    screen = latest;
    const { round, table, me } = screen, view = table.view, over = round.over, playing = !over && !screen.lesson?.closed;
    const told = over && screen.lesson?.reveals !== false, thought = over ? drawNotebook(screen) : [];
    fill(top, [over, table.secret, screen.away, me.score, me.guesses], () => [backButton(screen), over && drawEnd(screen)]);
    felt.hidden = !playing || !(view || pad);
    news.hidden = !playing || round.simultaneous;
    moves.hidden = !playing || (dealing && !view) || (pad && !me.to_move);
    writing.hidden = !playing || (dealing ? !!view : !view || me.guesses.includes(true) || (pad && me.to_move));
    thoughts.hidden = !thought.length;
    foot.hidden = !playing || !screen.practice;
    how.hidden = !playing;
    debrief.element.hidden = !told;
    bayes.element.hidden = !(told && screen.lesson);
    fill(answer, [playing, me.judged], () => playing && drawAnswer(screen));
    fill(seats, [playing, view], () => playing && drawSeats(table));
    fill(thoughts, [over, me], () => [h("h2", "What you thought"), thought]);
    fill(scores, [screen.scores, screen.tied, screen.match], () => !screen.practice && drawBoard(screen, true));
    fill(foot, [table.hint, playing], () => drawOwnControls(screen));
    fill(hint, [playing, table.hint], () => playing && drawHint(table));
    if (told) debrief.draw(screen.number, table.number, own.step);
    if (!bayes.element.hidden) bayes.draw(screen);
    if (over && !wasOver) scrollTo(0, 0);
    wasOver = over;
    const wrong = me.judged.at(-1)?.right === false ? `Guess number ${me.judged.length} was wrong.` : "";
    const next = !me.to_move ? "" : view?.card ? `Will the ${cardLabel(view.card)} fit?` : "Your turn.";
    announce(spoken(over ? `The round is over. ${table.secret?.english || ""}` : `${newsOf(table) || wrong} ${table.why_ended} ${next}`));
    if (playing) drawPlay(screen);
  }
  return draw;
}
