// The round again, card by card. `go` is asked for another step; without it, there are no controls.
"use strict";

function debriefPanel(go, whole = false) {
  const [felt, story, chart, habits] = [h(whole ? ".felt.whole" : ".felt.steady"), h(".story", { "aria-live": "polite" }), h(".chart", { "aria-hidden": "true" }), h(".habits")];
  const slider = h("input", { type: "range", min: 0, value: 0, "aria-label": "The play", oninput: () => go(Number(slider.value)) });
  const nudge = (by) => () => go(Math.max(0, Math.min(Number(slider.max), Number(slider.value) + by)));
  const controls = go && h(".row.steps", button("← Back", nudge(-1)), slider, button("Next →", nudge(1), "main"));
  let key, loading;

  async function draw(round, table, wanted) {
    if (key !== `${round}.${table}`) {
      key = `${round}.${table}`;
      fill(story, "loading", () => h("p", "Working through the round…"));
      loading = call(`rooms/${link.code}/debrief/${table}?round=${round}`).catch((error) => { key = ""; trouble(error.message); });
    }
    const asked = loading, found = await asked;
    if (asked !== loading || !found) return;
    if (!found.steps.length) return fill(story, "empty", () => h("p", "No card was played at this table."));
    const events = readLayout(found.layout), step = Math.min(wanted, events.length - 1), most = Math.log(found.steps[0].alive + 1) || 1;
    slider.max = events.length - 1;
    slider.value = step;
    fill(story, [key, step], () => tell(found.steps, step, events[step]));
    fill(chart, [key, step], () => found.steps.map(({ alive }, n) => h(n === step ? "i.now" : n < step ? "i" : "i.later", { style: `height:${n > step ? 3 : 3 + (97 * Math.log(alive + 1)) / most}%` })));
    fill(habits, [key], () => tellHabits(found.habits));
    drawFelt(felt, writeLayout(events.slice(0, step + 1)));
  }
  return { element: h("section.debrief", felt, controls, h(".lessons.fitted", story, h("div", chart, habits))), draw };
}

function tell(steps, number, { cards, kind }) {
  const step = steps[number], before = steps[number - 1];
  const list = (rules, all) => h("ul", rules.map(({ words, ours }) => h("li", words, ours && h("b", " (from a notebook)"))), all > rules.length && h("li.note", `and ${all - rules.length} more`));
  if (!before) {
    return [h("h2", "The starter: ", chips(cards)), h("p", h("b.figure", `${step.alive}`), " rival rules are alive: the simple ones, and those from the notebooks."), list(step.living, step.alive)];
  }
  const { split, best } = step, votes = ({ accept, refuse }) => `${accept} said yes and ${refuse} said no`;
  return [
    h("h2", step.by && `${step.by}: `, chips(cards), " ", kind === "no play" ? "no play" : verdictOf(kind === "accepted"),
      step.expected !== null && h("small", step.expected === (kind === "accepted") ? " as expected" : " a surprise")),
    step.votes && drawVotes(step.votes),
    h("p", h("b.figure", `${before.alive} → ${step.alive}`), " rival rules alive. ", step.killed ? "This play killed:" : step.alive ? "It killed none. Still alive:" : ""),
    step.killed ? list(step.dead, step.killed) : list(step.living, step.alive),
    split && h("p", `To this card, ${votes(split)}. `, best && (best.card === split.card ? "No card was more telling."
      : ["The ", chips([best.card]), ` would have told more: ${votes(best)}, and it would have been ${best.fits ? "accepted" : "refused"}.`])),
  ];
}

function tellHabits({ tests, hopeful, surprises, testers, only_hopeful }) {
  return tests > 0 && [
    h("p", h("b.figure", `${Math.round((100 * hopeful) / tests)}%`), ` of the ${count(tests, "play")} were of a card that was expected to fit.`),
    h("p", testers > 1 && `${only_hopeful} of ${testers} never tried a card that they expected to fail. `, `${surprises} of the verdicts came as a surprise.`),
  ];
}
