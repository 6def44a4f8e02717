// The replay of any round. Rounds are packed in bundles, and unpacked when asked for.
"use strict";

const packed = JSON.parse(document.getElementById("rounds").textContent);
const [KEYS, REPEAT, SEAT, SCORE, ID, PLACE] = [["game", "rule", "learner"], 3, 4, 5, 6, 7];
const part = (id) => document.getElementById(id);
let index = [];
let round = null, moments = [];

function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function offer(select, choices, wanted) {
  select.replaceChildren(...choices.map(([value, text]) => h("option", { value }, text)));
  if (choices.some(([value]) => value === wanted)) select.value = wanted;
}

async function choose(wanted = {}) {
  let rows = index;
  if (wanted.round) {
    const seats = index.filter((one) => one[ID] === wanted.round);
    const row = seats.find((one) => one[2] === wanted.learner) ?? seats[0]; // an opponent has none
    wanted = { game: row[0], rule: row[1], learner: row[2], round: String(row[PLACE]) };
  }
  KEYS.forEach((key, column) => {
    const names = [...new Set(rows.map((row) => row[column]))];
    offer(part(key), names.map((name) => [name, name]), wanted[key] ?? part(key).value);
    rows = rows.filter((row) => row[column] === part(key).value);
  });
  const label = (row) => `repeat ${row[REPEAT]}, seat ${row[SEAT]}: score ${row[SCORE]}`;
  offer(part("round"), rows.map((row) => [String(row[PLACE]), label(row)]), wanted.round ?? part("round").value);
  const place = Number(part("round").value);
  const bundle = await unpack(packed.bundles[Math.floor(place / packed.size)]);
  if (place !== Number(part("round").value)) return; // another was chosen meanwhile
  round = bundle[place % packed.size];
  moments = momentsOf(round);
  part("step").max = round.steps.length;
  part("step").value = 0;
  part("about").replaceChildren(
    h("p", round.secret && ["The secret: ", h("code", round.secret)], ` (round ${round.round})`), ...round.seats.map(drawSeat));
  draw();
}

function messageText(message) {
  const ending = message.finish_reason ? ` (finish_reason: ${message.finish_reason})` : "";
  const reasoning = message.reasoning_content && `[reasoning] ${message.reasoning_content}`;
  const calls = [message.tool_calls ?? []].flat().map((call) => `${call?.function?.name}(${call?.function?.arguments})`);
  return [`${message.role}${ending}:`, reasoning, message.content, ...calls].filter(Boolean).join("\n");
}

function drawSeat(seat) {
  const shown = (title, text) => text && h("details", h("summary", title), h("pre", text));
  const said = seat.transcript.flat().map((m) => (m?.role ? messageText(m) : JSON.stringify(m)));
  return h("div",
    h("p", h("b", seat.name), ` scored ${seat.score}. `,
      seat.forfeit && `Forfeited (${seat.forfeit}): ${seat.cause}`,
      seat.hypothesis && [`Its last hypothesis is ${seat.found ? "right" : "wrong"}: `, h("code", seat.hypothesis)]),
    shown("What it printed", seat.log), shown("Transcript", said.join("\n\n")));
}

function draw() {
  const step = Number(part("step").value);
  const { events, tiles, onShow, said } = moments[step];
  const table = round.layout ? drawLayout(events) : drawTiles(tiles);
  part("table").replaceChildren(table);
  table.scrollLeft = table.scrollWidth;
  part("on-show").hidden = !moments.some((moment) => moment.onShow.length);
  part("on-show").replaceChildren(...(onShow.length ? [h("b", "To be called"), h("div", onShow.map((card) => drawCard(card)))] : []));
  part("move").textContent = step ? `Move ${step} of ${round.steps.length}. ${said}` : said;
}

// Each tile goes on its end of the line, turned so that the halves match.
function drawTiles(tiles) {
  const line = [];
  for (const { tile: [a, b], end } of tiles) {
    if (end === "left") line.unshift(b === line[0][0] ? [a, b] : [b, a]);
    else line.push(!line.length || a === line.at(-1)[1] ? [a, b] : [b, a]);
  }
  return h("ol.layout", { "aria-label": "The line", tabindex: 0 }, line.map((tile) => h("li.tile", tile.join(" | "))));
}

function nudge(by) {
  part("step").value = Number(part("step").value) + by;
  draw();
}

unpack(packed.index).then((rows) => {
  index = rows;
  for (const id of [...KEYS, "round"]) part(id).onchange = () => choose();
  part("step").oninput = draw;
  part("first").onclick = () => nudge(-round.steps.length);
  part("last").onclick = () => nudge(round.steps.length);
  part("back").onclick = () => nudge(-1);
  part("next").onclick = () => nudge(1);
  for (const link of document.querySelectorAll("a[data-learner]")) link.onclick = () => void choose({ ...link.dataset });
  choose();
});
