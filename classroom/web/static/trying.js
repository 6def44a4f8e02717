// Three ways for an author to try a rule out. Each panel's `draw` is given the rule on show, or else what to do first.
"use strict";

const MOST_TRIED = 60;

// The cards stay when the rule changes, and are judged anew.
function padPanel(cards, onchange) {
  const [felt, said, parts] = [h(".felt"), h("p", { "aria-live": "polite" }), h("div")];
  const change = (list) => { cards = list; onchange(); };
  const pad = drawPad((card) => (cards.length < MOST_TRIED ? change([...cards, card]) : trouble(`the pad holds ${MOST_TRIED} cards`)));
  const [undo, clear] = [button("↶ Undo", () => change(cards.slice(0, -1))), button("Clear the cards", () => change([]))];
  let asked;

  function show(found, step) {
    const latest = found?.latest;
    felt.hidden = !found?.layout;
    drawFelt(felt, found?.layout || "");
    for (const key of pad.querySelectorAll("button")) {
      const fits = found?.playable.includes(key.dataset.card);
      key.disabled = !found;
      key.classList.toggle("unfit", fits === false);
      key.ariaDescription = !found ? "" : fits ? "fits next" : "does not fit next";
    }
    fill(said, [!found && step, latest, found?.playable], () => (!found ? step : [
      latest ? [chips([latest.card]), latest.after ? [" after ", chips([latest.after]), " is "] : " as the starter is ", verdictOf(latest.fits), ". "] : "Tap a starter. ",
      `${found.playable.length} of the 52 cards fit next.`]));
    fill(parts, [latest], () => latest && drawParts(latest));
  }

  async function draw(rule, step) {
    undo.disabled = clear.disabled = !cards.length;
    const key = JSON.stringify([rule || step, cards]);
    if (key === asked) return;
    asked = key;
    try {
      const found = rule && await call("author/try", { text: rule, cards });
      if (key === asked) show(found || null, step);
    } catch (error) {
      asked = null;
      trouble(error.message);
    }
  }
  draw("", "");
  // The keys come first, so that they stay under the finger while the layout grows.
  const element = h("section.panel.trying", h("h2", "Try cards"), pad, h("p.note", "A crossed-out card would be refused next."), h(".row", undo, clear), said, felt, parts);
  return { element, draw, cards: () => cards };
}

const drawParts = ({ parts, fits }) => parts.length > 0 && [
  h("h3", "Why"),
  h("table.parts", h("tbody", parts.map(({ depth, text, value }) => h("tr", h("td.text", { style: `padding-left:${Math.min(depth, 6)}em` }, h("code", text)), h("td.text", value))))),
  fits && parts.some(({ depth, value }) => !depth && value === "unknown") && h("p.note", "What comes out unknown, as when it asks about a missing card, refuses nothing."),
];

// In the order of the digits that the server sends.
const SHADES = [["never", "#ffffff"], ["sometimes", "#8fc7a6"], ["always", "#14532d"], ["never the last card", "#dcdcdc"]];

function picturePanel() {
  const CELL = 12, canvas = h("canvas", { width: 52 * CELL, height: 52 * CELL, tabindex: 0, role: "img", "aria-label": "Which card may follow which. The arrow keys read it." });
  const [caption, keys] = [h("p.cell", { "aria-live": "polite" }), h("p.keys")];
  const suits = (side) => h(`.suits.${side}`, { "aria-hidden": "true" }, Object.keys(SUITS).map((suit) => h(/[DH]/.test(suit) ? "span.no" : "span", `A${symbolOf(suit)}–K${symbolOf(suit)}`)));
  const figure = h("div", { hidden: true }, h(".follows", h("small.across", "next card"), suits("across"), h("small.down", "last card"), suits("down"), canvas), keys, caption);
  const empty = h("p");
  let found, at = null;

  function paint() {
    const pen = canvas.getContext("2d");
    found.follows.forEach((row, y) => [...row].forEach((shade, x) => {
      pen.fillStyle = SHADES[shade][1];
      pen.fillRect(x * CELL, y * CELL, CELL, CELL);
    }));
    for (let n = 1; n < 52; n++) {
      const width = n % 13 ? 1 : 2;
      pen.fillStyle = n % 13 ? "#a9b3ac88" : "#000";
      pen.fillRect(n * CELL - 1, 0, width, canvas.height);
      pen.fillRect(0, n * CELL - 1, canvas.width, width);
    }
    Object.assign(pen, { strokeStyle: "#e08600", lineWidth: 4 });
    if (at) pen.strokeRect(at.x * CELL - 2, at.y * CELL - 2, CELL + 3, CELL + 3);
    const shade = at && Number(found.follows[at.y][at.x]);
    fill(caption, [at, shade], () => (!at ? "Point at a square to read it."
      : shade === 3 ? [chips([DECK[at.y]]), " is never the last card."] : ["After ", chips([DECK[at.y]]), ", ", chips([DECK[at.x]]), ` ${SHADES[shade][0]} fits.`]));
  }
  function point(x, y) {
    const within = (n) => Math.max(0, Math.min(51, Math.floor(n)));
    at = { x: within(x), y: within(y) };
    paint();
  }
  canvas.onpointermove = canvas.onpointerdown = ({ offsetX, offsetY }) => point((52 * offsetX) / canvas.clientWidth, (52 * offsetY) / canvas.clientHeight);
  canvas.onkeydown = (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    point(at ? at.x + step[0] : 0, at ? at.y + step[1] : 0);
  };

  function draw(review, step) {
    found = review;
    empty.textContent = step;
    [figure.hidden, empty.hidden] = [!found, !!found];
    if (!found) return;
    const used = SHADES.filter((_, n) => found.follows.some((row) => row.includes(n)));
    fill(keys, [used, found.exact], () => [used.map(([name, colour]) => h("span", h("i", { style: `background:${colour}` }), name)),
      !found.exact && h("span.note", "From the layouts explored, which are not all.")]);
    paint();
  }
  return { element: h("section.panel", h("h2", "What may follow what"), empty, figure), draw };
}

async function* jsonLines(answer, signal) {
  const reader = answer.body.pipeThrough(new TextDecoderStream(), { signal }).getReader();
  for (let rest = "", piece; !(piece = await reader.read()).done;) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function outcomeOf(turns) {
  const { right, proved, over, idea, error } = turns.at(-1) || {};
  if (error) return h("span.no", `Sorry: ${error}.`);
  if (right && proved) return h("b.yes", `✓ It found the rule on turn ${turns.length}.`);
  if (right) return [h("b", `Its guess on turn ${turns.length} counts as right.`), " A short search found no difference from your rule, but a long line may show one."];
  if (over) return [h("b", `It did not find the rule in ${turns.length} turns.`), idea && ` Its best idea: ${idea}`];
  return turns.length ? `It has played ${count(turns.length, "card")}…` : "It is getting ready. The first game takes longest…";
}

function challengePanel() {
  const [said, felt, guesses] = [h("p", { "aria-live": "polite" }), h(".felt.wrapped", { hidden: true }), h("ul.notes")];
  const start = button("Let the computer try to find it", play, "main", { disabled: true });
  let rule = "", stopper;

  function show(turns) {
    const layout = turns?.findLast((turn) => turn.layout)?.layout || "";
    felt.hidden = !layout;
    drawFelt(felt, layout);
    fill(said, [turns], () => turns && outcomeOf(turns));
    fill(guesses, [turns], () => turns?.map(({ guess, right }, n) => guess && h("li", h(right ? "small.yes" : "small.no", `Turn ${n + 1}: ${right ? "✓ a right" : "✗ a wrong"} guess`), h("span", guess))));
  }

  async function play() {
    stopper?.abort();
    const { signal } = (stopper = new AbortController()), turns = [];
    show(turns);
    try {
      const answer = await request("author/find", { text: rule, seed: crypto.getRandomValues(new Uint32Array(1))[0] });
      for await (const turn of jsonLines(answer, signal)) {
        turns.push(turn);
        if (!signal.aborted) show(turns);
      }
      if (!turns.at(-1)?.over && !turns.at(-1)?.error) throw new Error("the game was cut off");
    } catch (error) {
      if (!signal.aborted) show([...turns, { error: error.message }]);
    }
  }

  // A game stands only for the rule that it was played against.
  function draw(latest) {
    start.disabled = !latest;
    if (latest === rule) return;
    rule = latest;
    stopper?.abort();
    show(null);
  }
  const about = h("p.note", "The computer plays Solo without seeing your rule, on a new deal each time. People may find a rule easier or harder than it does.");
  return { element: h("section.panel.closing", h("h2", "How hard is it?"), about, h(".row", start), said, felt, guesses), draw };
}
