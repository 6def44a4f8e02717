// The link to the server, and redrawing without disturbing what someone is doing.
"use strict";

const part = (id) => document.getElementById(id);
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
const randomText = () => [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36).padStart(7, "0")).join("");
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const link = { code: "", token: "", skew: 0 };

// Some browsers refuse all storage. The page then works until it is closed.
const memory = {
  get(name) { try { return JSON.parse(localStorage.getItem(name)); } catch { return null; } },
  set(name, value) { try { localStorage.setItem(name, JSON.stringify(value)); } catch { /* see above */ } },
};

function trouble(text, lasting = false) {
  clearTimeout(trouble.timer);
  part("trouble").hidden = !text;
  part("trouble").textContent = capitalised(text);
  if (!lasting) trouble.timer = setTimeout(() => { part("trouble").hidden = true; }, 6000);
}

function announce(text) {
  if (part("said").textContent !== text) part("said").textContent = text;
}

// A request that may not have arrived is sent again. The server counts it once.
async function request(path, body, method = body ? "POST" : "GET") {
  const headers = { Authorization: `Bearer ${link.token}`, "Content-Type": "application/json" };
  for (let tries = 0; ; tries++) {
    const answer = await fetch(`api/${path}`, { method, headers, body: body && JSON.stringify(body) }).catch(() => null);
    if (answer?.ok) return answer;
    const told = await answer?.json().catch(() => null);
    if (told?.error) throw Object.assign(new Error(told.error), { status: answer.status });
    if (tries === 30) throw new Error("the teacher's computer does not answer");
    await sleep(1000);
  }
}
const call = async (...what) => (await request(...what)).json();

// Actions go one at a time, in order. But a preview may be slow, so only what holds a rule waits for it.
const queues = { actions: null, previews: null };
function ask(action) {
  const holdsRule = action.text || action.plan || action.move?.rule || action.move?.guess;
  const answer = Promise.all([queues.actions, holdsRule && queues.previews]).then(() => call(`rooms/${link.code}/act`, { id: randomText(), ...action }));
  queues[["check", "review"].includes(action.do) ? "previews" : "actions"] = answer.catch(() => {});
  return answer;
}

// The second tap of a double tap may land after the next card has come up, so it is dropped here.
const DOUBLE_TAP = 400;
async function act(action) {
  const key = action.do === "move" && !action.tap ? `move ${action.pupil}` : JSON.stringify({ ...action, turn: 0, step: action.do === "show" && action.step });
  if (key === act.key && Date.now() - act.at < DOUBLE_TAP) return false;
  Object.assign(act, { key, at: Date.now() });
  try {
    await ask(action);
    trouble("");
    return true;
  } catch (error) {
    if (error.status !== 409) trouble(error.message);
    return false;
  }
}

// Follows the room until the seat or the room is gone. A silent stream is taken for a dead one.
async function follow(draw) {
  let stopper, lost = false;
  document.onvisibilitychange = () => document.hidden || stopper.abort();
  for (;;) {
    stopper = new AbortController();
    let watch = setTimeout(() => stopper.abort(), 25000);
    try {
      const answer = await fetch(`api/rooms/${link.code}/events`, { headers: { Authorization: `Bearer ${link.token}` }, signal: stopper.signal });
      if (answer.status === 401 || answer.status === 404) return (await answer.json()).error;
      const reader = answer.body.getReader();
      for (let text = "", decoder = new TextDecoder(); answer.ok;) {
        const { value, done } = await reader.read();
        if (done) break;
        clearTimeout(watch);
        watch = setTimeout(() => stopper.abort(), 25000);
        const events = (text + decoder.decode(value, { stream: true })).split("\n\n");
        text = events.pop();
        const latest = events.filter((event) => event.startsWith("data:")).pop();
        if (!latest) continue;
        const { now, screen } = JSON.parse(latest.slice(5));
        link.skew = now - Date.now() / 1000;
        if (lost) trouble("");
        lost = false;
        queueMicrotask(() => draw(screen));
      }
    } catch { /* and so try again */ } finally { clearTimeout(watch); }
    if (lost) trouble("The connection is lost. Trying again…", true);
    await sleep(lost ? 1000 : 100);
    lost = true;
  }
}

// A button that is replaced under a finger would lose the tap, so that waits until it lifts.
const finger = { on: null, waiting: new Map() };
onpointerdown = ({ target }) => { clearTimeout(finger.timer); finger.on = target.closest("button"); };
onpointerup = onpointercancel = () => {
  finger.timer = setTimeout(() => {
    finger.on = null;
    for (const [place, later] of finger.waiting) fill(place, ...later);
  }, 50);
};

// Fills an element only when its facts have changed, and puts the focus back.
function fill(place, facts, make) {
  const key = JSON.stringify(facts);
  finger.waiting.delete(place);
  if (place.facts === key) return false;
  if (place.contains(finger.on)) {
    finger.waiting.set(place, [facts, make]);
    return false;
  }
  const focused = place.contains(document.activeElement) && document.activeElement;
  const name = (one) => one.getAttribute("aria-label") || one.textContent;
  place.facts = key;
  place.replaceChildren(...h("div", make()).childNodes);
  if (focused && !focused.isConnected) {
    const twin = [...place.querySelectorAll(focused.tagName)].find((one) => name(one) === name(focused) && !one.disabled);
    if (!twin) place.tabIndex = -1;
    (twin || place).focus({ preventScroll: true });
  }
  return true;
}

const button = (text, onclick, kind = "", more = {}) => h(`button${kind && "." + kind}`, { type: "button", onclick }, more, text);
const field = (text, control) => h("label.field", h("span", text), control);
const menu = (choices, more = {}) => h("select", more, choices.map(([value, text]) => h("option", { value }, text)));
const serverTime = () => Date.now() / 1000 + link.skew;

function drawClock(round) {
  if (!round || round.over || round.bell === null) return null;
  const clock = h("span.clock", { role: "timer" });
  const tick = () => {
    const left = Math.max(0, Math.ceil(round.paused ? round.bell : round.bell - serverTime()));
    clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    setTimeout(() => clock.isConnected && tick(), 250);
  };
  tick();
  return clock;
}
