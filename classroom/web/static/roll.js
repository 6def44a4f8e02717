// The teacher's list of who is in the room.
"use strict";

const STUCK_AFTER = 45; // seconds

function statusOf(one, round) {
  const waited = one.since && !round.over && !round.paused && round.deals_cards ? serverTime() - one.since : null;
  const worries = [one.device === "phone" && !one.online && "offline", one.stuck, waited > STUCK_AFTER && `no move for ${count(Math.round(waited / 60), "minute")}`].filter(Boolean);
  if (one.away) return "away";
  return one.found ? h("b.yes", "✓ has the rule") : worries.length ? h("b.no", `! ${worries.join(", ")}`) : waited === null ? "" : "to move";
}

// Whether, without this pupil, nobody would be left to wait for at their table or in the round.
function isLast(one, { round, pupils, table }) {
  if (!round || round.over || round.real_cards || one.away || one.table === undefined || one.device === "rival") return false;
  const others = pupils.filter((other) => other !== one && !other.away && other.device !== "rival");
  if (round.own_pace || (round.simultaneous && !table?.view.card)) return !others.some((other) => other.since);
  return !others.some((other) => other.table === one.table);
}

function rollPanel() {
  const title = h("h2"), list = rowList(["Name", "State", "Total", ""]);
  let screen, ideasShown;

  function drawActions({ pupil, name, away, since, device }) {
    const now = () => screen.pupils.find((one) => one.pupil === pupil);
    const order = (action, more) => act({ do: action, pupil, turn: now().turn, ...more });
    const ending = () => (isLast(now(), screen) ? " Nobody else is left to play, so their game is played out and scored, for good." : "");
    return dropDown("", [
      ["Rename", () => { const text = prompt("The new name", name); if (text) order("rename", { text }); }],
      since && screen.round.has_stand_ins && ["Skip this turn", () => order("skip")],
      [away ? "Is back" : "Is away: play on without them", () => (!ending() || confirm(`Mark ${name} as away?${ending()}`)) && order("away", { on: !away })],
      device === "phone" && ["Move to another device", () => order("release").then(() => trouble(`${name} can now join again under that name.`))],
      ["Remove", () => confirm(`Remove ${name}?${ending()}`) && order("remove")],
    ], `Actions for ${name}`);
  }

  function rowOf(one) {
    const status = h("span", statusOf(one, screen.round)), table = screen.round?.in_groups && one.table >= 0 && ` table ${one.table + 1}`;
    const ideas = ideasShown ? [one.note && one.note + (one.typed && ` (Typed as “${one.typed}”)`), one.guess && `Guessed: ${one.guess}`].filter(Boolean) : [];
    return [one.pupil, [one.name, one.away, !one.since, one.total, screen.number, table, ideas, status.textContent], () => [
      h("th.text", { scope: "row" }, one.name, table && h("small", table), ideas.map((idea) => h("small.idea", idea))),
      h("td.text", status), h("td", `${one.total}`), h("td", drawActions(one))]];
  }

  function draw(latest, shown) {
    [screen, ideasShown] = [latest, shown];
    title.textContent = screen.pupils.length ? `${screen.pupils.length} in the room` : "Nobody has joined yet";
    list.draw(screen.pupils.map(rowOf));
  }
  const again = () => screen && draw(screen, ideasShown);
  setInterval(again, 5000);
  list.element.addEventListener("toggle", again, true);
  return { element: h("div", title, list.element), draw };
}
