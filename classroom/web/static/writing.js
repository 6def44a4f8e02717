// Stating a rule: tapped together from menus, typed, or in plain words that only a person reads.
"use strict";

const WAYS = { menus: "Menus", typed: "Type it", words: "In words" };
let menus;

function sentenceMenus(onchange) {
  const element = h(".sentence"), made = { element, text: () => "" };
  const selects = () => [...element.querySelectorAll("select")];
  const loading = (menus ||= call("menus")).then(({ tests, conditions, joints }) => {
    const options = (phrases) => phrases.map(([words, text]) => h("option", { value: text }, words));
    const test = (label) => h("select", { "aria-label": label }, h("option", { value: "" }, "choose…"),
      Object.entries(tests).map(([group, phrases]) => h("optgroup", { label: group }, options(phrases))));
    const first = test("The card must be"), second = test("The second part");
    const joint = h("select", { "aria-label": "Add a part" }, options([["(that is all)", ""], ...joints, ["if", "if"]]));
    const condition = h("select", { "aria-label": "The condition" }, options(conditions)), otherwise = h("span", "otherwise");
    element.append(h("span", "The card must be"), first, joint, condition, otherwise, second);
    const arrange = () => {
      condition.hidden = otherwise.hidden = joint.value !== "if";
      second.hidden = !joint.value;
    };
    arrange();
    element.onchange = () => { arrange(); onchange(); };
    made.text = () => (!first.value || (joint.value && !second.value) ? ""
      : joint.value === "if" ? `if ${condition.value} then ${first.value} else ${second.value}`
        : joint.value ? `(${first.value}) ${joint.value} (${second.value})` : first.value);
    return arrange;
  });
  made.picks = () => selects().map((select) => select.selectedIndex);
  made.set = async (picks) => {
    const arrange = await loading;
    selects().forEach((select, n) => { select.selectedIndex = picks[n] || 0; });
    arrange();
  };
  return made;
}

// `probe` reviews a text as it is written, and `show` draws what it found beyond the reading.
// English comes back with its `readings`, and counts only once the writer has chosen one.
function ruleBox({ ways, probe, show, onchange = () => {}, longest = 500, wordsNote = "", placeholder = "The card must be…" }) {
  const box = { way: ways[0], found: null };
  const tabs = h(".tabs", { role: "group", "aria-label": "How to state the rule" });
  const verdict = h(".verdict", { "aria-live": "polite" });
  const sentence = sentenceMenus(() => changed());
  const typed = h("textarea", { rows: 3, "aria-label": "The rule", placeholder, autocapitalize: "off", autocorrect: "off", spellcheck: "false" });
  const words = h("textarea", { rows: 2, maxlength: longest, "aria-label": "The rule in your own words", placeholder: "I think that…" });
  const areas = {
    menus: sentence.element,
    typed: h("div", typed, h("p.note", "English, Python or the rule language.")),
    words: h("div", words, h("p.note", `The computer does not read these words. ${wordsNote}`)),
  };
  let readings = null, chosen = null;
  let edits = 0, unread = false, busy = false, wanted = false, checking = false, timer;

  // Python's first line may be indented, so only the end is trimmed.
  box.text = () => (box.way === "menus" ? sentence.text() : { typed, words }[box.way].value.trimEnd());
  const meant = () => (!readings ? box.text() : chosen || (readings.length === 1 ? readings[0].rule : ""));
  // The rule whose reading is on show, confirmed or not.
  box.rule = () => (!busy && box.found?.english ? meant() : "");
  box.busy = () => busy;
  box.undecided = () => readings?.length > 1 && !chosen;
  box.ready = () => (box.way === "words" ? !!box.text() : !!box.rule() && (!readings || !!chosen));
  box.stated = () => (box.way === "words" ? { text: box.text(), words: true } : { text: box.rule(), words: false, typed: readings ? box.text() : "" });
  box.english = () => box.found?.english || box.text();

  // With a `maxlength`, the browser would cut a pasted rule short, and so might change its meaning.
  const review = (text) => (text.length > longest ? { error: `This rule is too long: it has ${text.length} letters, and the most is ${longest}.` }
    : probe(text).catch(({ message, status }) => ({ error: message, status })));

  // One request at a time, and none for a text that has been typed over meanwhile.
  box.check = async () => {
    wanted = busy || (box.way !== "words" && !box.found?.error);
    if (checking) return;
    for (checking = true; wanted;) {
      wanted = false;
      const edit = edits, text = unread ? box.text() : meant();
      const found = text && box.way !== "words" && await review(text);
      if (found?.status === 429) wanted = await sleep(1000).then(() => true);
      else if (edit === edits) settle(found || null);
    }
    checking = false;
  };
  // Checks the text again if the cards that it was checked against have changed.
  let checkedAgainst;
  box.checkAgainst = (evidence) => {
    if (evidence === checkedAgainst) return;
    checkedAgainst = evidence;
    if (box.text()) box.check();
  };
  function settle(found) {
    if (unread) readings = found?.readings || null;
    if (!readings?.some(({ rule }) => rule === chosen)) chosen = null;
    box.found = found;
    unread = busy = false;
    draw();
  }
  function draw() {
    const found = box.found, inWords = () => { words.value = typed.value; choose("words"); };
    verdict.ariaBusy = `${busy}`;
    if (!busy) {
      fill(verdict, [found, readings, chosen], () => (
        found?.error ? [drawFault(found.error), readings?.length > 1 && drawConfirmation(readings, chosen, pick), ways.includes("words") && box.way === "typed" && button("Keep it in my own words", inWords),
          box.proposer && !readings && button(`Ask the language model ${box.proposer.model}`, propose)]
          : found?.english ? [readings?.[0].model && drawProposer(readings[0].model), drawReading(found), readings && drawConfirmation(readings, chosen, pick), show(found)]
            : readings && drawChoices(readings, pick)));
    }
    onchange();
  }
  // Only a press sends the text to a model. Its proposal then stands as the text's one reading.
  async function propose({ target }) {
    const edit = edits;
    target.disabled = true;
    trouble("");
    const found = await box.proposer.ask(box.text()).catch((error) => trouble(error.message));
    target.disabled = false;
    if (!found || edit !== edits) return;
    unread = true;
    settle(found);
  }
  function pick(rule) {
    if (unread) return; // these are the readings of an earlier text
    chosen = rule;
    if (readings.length > 1) {
      edits++;
      busy = true;
      box.check();
    }
    draw();
  }
  function changed() {
    clearTimeout(timer);
    edits++;
    unread = busy = true;
    timer = setTimeout(box.check, box.way === "menus" ? 0 : 350);
    typed.rows = Math.min(12, Math.max(3, typed.value.split("\n").length + 1));
    draw();
  }
  function choose(way) {
    if (way === "typed" && !typed.value) typed.value = sentence.text();
    box.way = way;
    for (const name in areas) areas[name].hidden = name !== way;
    fill(tabs, way, () => ways.map((name) => button(WAYS[name], () => choose(name), "", { "aria-pressed": `${name === way}` })));
    changed();
  }

  box.write = (text) => { typed.value = text; choose("typed"); };
  box.focus = () => typed.focus();
  box.state = () => ({ way: box.way, typed: typed.value, picks: sentence.picks(), chosen });
  box.restore = async (state) => {
    await sentence.set(state.picks || []);
    words.value = "";
    typed.value = state.typed || "";
    chosen = state.chosen || null;
    choose(ways.includes(state.way) ? state.way : "typed");
  };
  box.clear = () => box.restore({ way: box.way });

  typed.oninput = words.oninput = changed;
  box.element = h(".rulebox", tabs, Object.values(areas), verdict);
  setTimeout(() => choose(box.way));
  return box;
}

const ideaBox = (onchange, hasTeacher = true) => ruleBox({
  ways: Object.keys(WAYS), wordsNote: hasTeacher ? "Only a teacher can judge them." : "They are for your notebook.",
  probe: (text) => ask({ do: "check", text }), onchange,
  show: (found) => (found.objection ? h("p.no.checked", `✗ ${found.objection}`) : h("p.yes.checked", "✓ No card on the table contradicts this. It may still be wrong.")),
});

const secretBox = (ways, onchange, probe = (text) => ask({ do: "review", text })) => ruleBox({
  ways, probe, onchange, longest: 2000, placeholder: "a different colour from the last card",
  show: (found) => [
    found.warning ? h("p.no", `✗ ${found.warning}`) : h("p.yes", `✓ Fair: at least ${found.fewest} of the 52 cards always fit.`),
    h(".felt.sample", drawLayout(readLayout(found.sample), { latest: false })),
  ],
});

function fileOpener(write) {
  const input = h("input", { type: "file", accept: ".rule,.txt,.py", hidden: true });
  input.onchange = async () => {
    const text = await input.files[0]?.slice(0, 10000).text();
    if (text) write(text);
    input.value = "";
  };
  return [input, button("Open a rule file", () => input.click())];
}

const guessOf = ({ text, words, typed }) => ({ move: { move: "guess", rule: text }, words, typed });
