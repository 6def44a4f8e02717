// A round, move by move, in words. It knows the kinds of move, and nothing of any one game.
"use strict";

const PLAIN_MOVES = { pass: "passed", prophesy: "became Prophet", draw: "drew a tile", tuck: "tucked a tile away" };
const cardsOf = (step) => step.cards ?? (step.card ? [step.card] : []);
const named = (cards) => cards.map(cardLabel).join(" ");

// The deal and each move: the `events` or `tiles` after it, the cards `onShow`, and what is `said`.
function momentsOf({ layout, steps, seats }) {
  const events = readLayout(layout), name = (step) => seats[step.seat].name;
  const moments = [{ events: events.slice(0, 1), tiles: [], onShow: [], said: "The deal." }];
  for (const trial of trialsOf(steps, moments[0].events.length)) {
    const added = events.slice(moments.at(-1).events.length, trial.at(-1).length);
    // The first move that shows cards makes the offer. If none does, the dealer has turned one up.
    const offer = trial.find((step) => cardsOf(step).length);
    const turnedUp = offer ? [] : added.flatMap((event) => event.cards);
    moments.at(-1).onShow = turnedUp;
    for (const step of trial) {
      const before = moments.at(-1), settles = added.length > 0 && step === trial.at(-1);
      const said = [`${name(step)} ${deed(step, offer, before)}${step.by_default ? " (a default move, made for it)" : ""}.`];
      if (settles) said.push(verdict(step, offer, added), ...callsOn(trial, wasRight(offer, added), name));
      if (step.judged) said.push(`The guess is ${step.judged}: ${step.guess}`);
      moments.push({
        events: settles ? events.slice(0, step.length) : before.events,
        tiles: step.tile ? [...before.tiles, step] : before.tiles,
        onShow: settles ? [] : step === offer ? cardsOf(offer) : before.onShow,
        said: said.join(" "),
      });
    }
  }
  return moments;
}

// The moves in groups, each up to one that adds to the layout. The last group may add nothing.
function trialsOf(steps, length) {
  const trials = [[]];
  for (const step of steps) {
    trials.at(-1).push(step);
    if (step.length > length) trials.push([]);
    length = step.length;
  }
  return trials.filter((trial) => trial.length);
}

function deed(step, offer, { onShow, tiles }) {
  switch (step.move) {
    case "play":
    case "play string":
      return `${step === offer ? "played" : "picked"} ${named(cardsOf(step))}`;
    case "show hand":
      return `declared no play, showing ${named(step.cards)}`;
    case "call":
      if (offer?.move === "show hand") return `called the no-play ${step.accepted ? "true" : "false"}`;
      return `called that ${named(onShow)} would be ${step.accepted ? "accepted" : "refused"}`;
    case "guess":
      return "guessed the rule";
    case "place":
      return `played ${step.tile.join("-")}${tiles.length ? ` on the ${step.end}` : ""}`;
    default:
      return step.move === "pass" && onShow.length ? `made no call on ${named(onShow)}` : PLAIN_MOVES[step.move] ?? step.move;
  }
}

// A false no-play also adds an accepted card: the one that the dealer puts down.
const wasRight = (offer, added) => added[0].kind === (offer?.move === "show hand" ? "no play" : "accepted");

function verdict(step, offer, added) {
  const cards = added.flatMap((event) => event.cards), right = wasRight(offer, added);
  if (offer?.move !== "show hand") {
    return `${cards.length > 1 ? "The string " : ""}${named(cards)} is ${right ? "accepted" : "refused"}.`;
  }
  if (right) return "The no-play is true: no card fits.";
  const badPick = step.card && step.card !== cards[0] ? `${cardLabel(step.card)} does not fit. ` : "";
  return `${badPick}The no-play is false: ${named(cards)} fits, and goes on the main line.`;
}

function callsOn(trial, right, name) {
  const callers = (title, call) => {
    const names = trial.filter((step) => step.move === "call" && step.accepted === call).map(name);
    return names.length ? [`${title}: ${names.join(", ")}.`] : [];
  };
  return [...callers("Called it right", right), ...callers("Called it wrong", !right)];
}
