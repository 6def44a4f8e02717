// The link to the server: requests, actions, and following a room.
"use strict";

// Actions are sent with `actingToken`, if there is one.
const link = { code: "", token: "", actingToken: "", skew: 0 };
const serverTime = () => Date.now() / 1000 + link.skew;

// A request that may not have arrived is sent again. The server counts it once.
async function request(path, body, method = body ? "POST" : "GET") {
  const headers = { Authorization: `Bearer ${(body && link.actingToken) || link.token}`, "Content-Type": "application/json" };
  for (let tries = 0; ; tries++) {
    const answer = await fetch(`api/${path}`, { method, headers, body: body && JSON.stringify(body) }).catch(() => null);
    if (answer?.ok) return answer;
    const told = await answer?.json().catch(() => null);
    if (told?.error) throw Object.assign(new Error(told.error), { status: answer.status });
    if (tries === 30) throw new Error("the teacher's computer does not answer, so that was not sent");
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

// While an answer is overdue, a sign says so.
const OVERDUE = 600;
const overdue = { count: 0, sign: document.body.appendChild(h("p", { id: "waiting", role: "status" })) };
async function waitFor(answer) {
  const countUp = (by) => { overdue.sign.textContent = (overdue.count += by) ? "Waiting for an answer…" : ""; };
  let late = false;
  const timer = setTimeout(() => { late = true; countUp(1); }, OVERDUE);
  try {
    return await answer;
  } finally {
    clearTimeout(timer);
    if (late) countUp(-1);
  }
}

// The second tap of a double tap may land on the next card, so it is dropped here.
const DOUBLE_TAP = 400;
function tapOf(action) {
  if (action.do === "move" && !action.tap) return "move";
  if (action.do === "mark" || action.do === "unmark") return `mark ${action.pupil} ${action.on}`;
  return JSON.stringify({ ...action, turn: 0, step: action.do === "show" && action.step });
}

function isSecondTap(key) {
  if (key === act.key && Date.now() - act.at < DOUBLE_TAP) return true;
  Object.assign(act, { key, at: Date.now() });
  return false;
}

async function act(action) {
  if (isSecondTap(tapOf(action))) return false;
  try {
    await waitFor(ask(action));
    trouble("");
    return true;
  } catch (error) {
    if (error.status !== 409) trouble(error.message);
    return false;
  }
}

// A browser keeps six connections to a server, for all its tabs, and a stream takes one up for good.
// So only the tabs that were used last have streams. The others ask every second.
const MOST_STREAMS = 3;
function shareStreams(giveUp) {
  const id = randomText(), usedSince = new Set(), tabs = window.BroadcastChannel && new BroadcastChannel("streams");
  const mayStream = () => usedSince.size < MOST_STREAMS;
  const claim = () => { usedSince.clear(); tabs?.postMessage({ id, streams: true }); };
  tabs?.addEventListener("message", ({ data }) => {
    if (data.streams) usedSince.add(data.id);
    else usedSince.delete(data.id);
    if (!mayStream()) giveUp();
  });
  onfocus = claim;
  onpagehide = () => tabs?.postMessage({ id, streams: false });
  claim();
  return mayStream;
}

async function readStream(answer, heard) {
  const reader = answer.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", piece; !(piece = await reader.read()).done;) {
    const events = (rest + piece.value).split("\n\n");
    rest = events.pop();
    const latest = events.findLast((event) => event.startsWith("data:"));
    heard(latest && JSON.parse(latest.slice(5)));
  }
}

// Follows the room until the seat or the room is gone. A silent stream is taken for a dead one.
async function follow(draw) {
  let stopper, watch, failures = 0;
  const stop = () => stopper?.abort(), mayStream = shareStreams(stop);
  function heard(update) {
    clearTimeout(watch);
    watch = setTimeout(stop, 25000);
    if (!update) return;
    link.skew = update.now - Date.now() / 1000;
    if (failures > 1) trouble("");
    failures = 0;
    queueMicrotask(() => draw(update.screen));
  }
  document.onvisibilitychange = () => document.hidden || stop();
  for (;;) {
    const streaming = mayStream();
    stopper = new AbortController();
    heard(null);
    try {
      const answer = await fetch(`api/rooms/${link.code}/${streaming ? "events" : "screen"}`, { headers: { Authorization: `Bearer ${link.token}` }, signal: stopper.signal });
      if (answer.status === 401 || answer.status === 404) return (await answer.json()).error;
      if (answer.ok && streaming) await readStream(answer, heard);
      else if (answer.ok) heard(await answer.json());
    } catch { /* and so try again */ } finally { clearTimeout(watch); }
    if (++failures > 1) trouble("The connection is lost. Trying again…", true);
    await sleep(failures > 1 || !streaming ? 1000 : 100);
  }
}
