// What the teacher does at Delfy, on their page or the projector: enter teams' calls, and turn the card.
"use strict";

// Every button keeps its place, and an entry can be changed until the teacher goes on. A second press clears it.
function drawTeams(screen) {
  if (!screen.teams?.length) return null;
  const { round, number } = screen, step = stepOf(screen), calling = !!screen.table.view.card;
  const answers = calling ? ["fits", "does not fit"] : ["has the rule", "does not have the rule"];
  return h("ul.teams", screen.teams.map(({ pupil, name, to_move, mark, away }) => h("li", h("b", name, away && h("small", " away")),
    [true, false].map((on) => button(on ? "✓" : "✗", () => act({ do: mark === on ? "unmark" : "mark", pupil, number, step, on }), on ? "yes" : "no",
      { "aria-label": `${name}: ${answers[on ? 0 : 1]}`, "aria-pressed": `${mark === on}`, disabled: !to_move || round.paused })))));
}

// A press that was meant for the card before must not burn this one, so the teacher is asked.
const JUST_NOW = 2000;
function cardTurner() {
  let screen, card, since;
  function doubt() {
    if (!screen.waiting) return "";
    if (!screen.called) return "Nobody has called this card yet.";
    const missing = screen.teams.filter(({ to_move, mark }) => to_move && mark === null).length;
    if (missing) return `${count(missing, "team has", "teams have")} no call yet.`;
    return Date.now() - since < JUST_NOW ? "This card has only just come up." : "";
  }
  return {
    see(latest) {
      screen = latest;
      const now = `${screen.number} ${screen.table?.view?.layout}`;
      if (now !== card) [card, since] = [now, Date.now()];
    },
    turn(isSure = (reason) => confirm(`${reason} Turn it anyway?`)) {
      const action = { do: "move_on", number: screen.number, step: stepOf(screen) }, reason = doubt();
      if (!reason || isSure(reason)) act(action);
    },
  };
}
