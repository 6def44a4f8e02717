// What every page uses: its memory, its messages, and redrawing without disturbing what someone is doing.
"use strict";

const part = (id) => document.getElementById(id);
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
const randomText = () => [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36).padStart(7, "0")).join("");
const count = (n, noun, plural = `${noun}s`) => `${n} ${n === 1 ? noun : plural}`;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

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

const sorry = (error) => part("main").replaceChildren(h("p.warning", `Sorry: ${error.message}.`));

// A handler for a button or a form. It runs once at a time, and says what went wrong.
function attempt(work) {
  let busy = false;
  return async (event) => {
    event?.preventDefault();
    if (busy) return;
    busy = true;
    await work().catch((error) => trouble(error.message));
    busy = false;
  };
}

function announce(text) {
  if (part("said").textContent !== text) part("said").textContent = text;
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

// Lines above buttons. They keep their height, whatever they say.
const FIXED_HEIGHT = ".news, .prompt";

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
  if (place.matches(FIXED_HEIGHT)) shrinkToFit(place);
  place.querySelectorAll(FIXED_HEIGHT).forEach(shrinkToFit);
  if (focused && !focused.isConnected) {
    const twin = [...place.querySelectorAll(focused.tagName)].find((one) => name(one) === name(focused) && !one.disabled);
    if (!twin) place.tabIndex = -1;
    (twin || place).focus({ preventScroll: true });
  }
  return true;
}

// For a box that must not grow, or a wall where nobody can scroll: the text shrinks until it fits.
function shrinkToFit(place) {
  for (let size = 1; size > 0.25; size *= 0.94) {
    place.style.setProperty("--shrink", size);
    if (place.scrollHeight <= place.clientHeight && place.scrollWidth <= place.clientWidth) break;
  }
}

const button = (text, onclick, kind = "", more = {}) => h(`button${kind && "." + kind}`, { type: "button", onclick }, more, text);
const field = (text, control) => h("label.field", h("span", text), control);
const menu = (choices, more = {}) => h("select", more, choices.map(([value, text]) => h("option", { value }, text)));
