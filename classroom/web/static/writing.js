// Stating a rule: tapped together from menus, typed, or in plain words.
"use strict";

const WAYS = { menus: "Menus", typed: "Type it", words: "In words" };
let menus;

// `probe` checks the rule as it is written; `show` draws what it found.
function ruleBox({ ways, probe, show, onchange = () => {}, longest = 500 }) {
  const box = { way: ways[0], found: null, checks: 0 };
  const tabs = h(".tabs", { role: "group", "aria-label": "How to state the rule" });
  const verdict = h(".verdict", { "aria-live": "polite" });
  const areas = {
    menus: h(".sentence"),
    typed: h("textarea", { rows: 3, maxlength: longest, "aria-label": "The rule", placeholder: "card.color != last.color", autocapitalize: "off", autocorrect: "off", spellcheck: "false" }),
    words: h("textarea", { rows: 2, maxlength: longest, "aria-label": "The rule in your own words", placeholder: "I think that…" }),
  };
  let sentence = () => "", timer;
  box.text = () => (box.way === "menus" ? sentence() : areas[box.way].value.trim());
  box.stated = () => ({ text: box.text(), words: box.way === "words" });

  box.check = async () => {
    const number = ++box.checks, text = box.text();
    const found = text && box.way !== "words" && await ask({ do: probe, text }).catch((error) => ({ error: error.message }));
    if (number !== box.checks) return;
    box.found = found || null;
    verdict.ariaBusy = "false";
    fill(verdict, [found], () => found && (found.error ? h("pre.error", found.error) : show(found)));
    onchange();
  };
  const changed = () => {
    clearTimeout(timer);
    box.checks++;
    verdict.ariaBusy = "true";
    timer = setTimeout(box.check, box.way === "menus" ? 0 : 350);
    onchange();
  };
  box.write = (text) => { areas.typed.value = text; choose("typed"); };
  box.clear = () => {
    for (const select of areas.menus.querySelectorAll("select")) select.selectedIndex = 0;
    areas.menus.onchange?.();
    box.write("");
  };
  function choose(way) {
    if (way === "typed" && !areas.typed.value) areas.typed.value = sentence();
    box.way = way;
    for (const name in areas) areas[name].hidden = name !== way;
    fill(tabs, way, () => ways.map((name) => button(WAYS[name], () => choose(name), "", { "aria-pressed": `${name === way}` })));
    changed();
  }

  (menus ||= call("menus")).then(({ tests, conditions }) => {
    const options = (phrases) => phrases.map(([words, text]) => h("option", { value: text }, words));
    const test = (label) => h("select", { "aria-label": label }, h("option", { value: "" }, "choose…"),
      Object.entries(tests).map(([group, phrases]) => h("optgroup", { label: group }, options(phrases))));
    const first = test("The card must be"), second = test("The second part");
    const joint = menu([["", "(that is all)"], ["and", "and also"], ["or", "or else"], ["if", "if"]], { "aria-label": "Add a part" });
    const condition = h("select", { "aria-label": "The condition" }, options(conditions)), otherwise = h("span", "otherwise");
    areas.menus.append(h("span", "The card must be"), first, joint, condition, otherwise, second);
    const arrange = () => {
      condition.hidden = otherwise.hidden = joint.value !== "if";
      second.hidden = !joint.value;
    };
    arrange();
    areas.menus.onchange = () => { arrange(); changed(); };
    sentence = () => (!first.value || (joint.value && !second.value) ? ""
      : joint.value === "if" ? `if ${condition.value} then ${first.value} else ${second.value}`
        : joint.value ? `(${first.value}) ${joint.value} (${second.value})` : first.value);
  });
  areas.typed.oninput = areas.words.oninput = changed;
  box.element = h(".rulebox", tabs, Object.values(areas), verdict);
  setTimeout(() => choose(box.way));
  return box;
}

const drawReading = (found) => [h("p", found.english), found.cautions.map((caution) => h("p.warning", h("b", "Caution: "), caution))];

const ideaBox = (onchange) => ruleBox({
  ways: Object.keys(WAYS), probe: "check", onchange,
  show: (found) => [drawReading(found), found.objection ? h("p.no", `✗ ${found.objection}`) : h("p.yes", "✓ No card on the table contradicts this.")],
});

const secretBox = (ways, onchange) => ruleBox({
  ways, probe: "review", onchange, longest: 2000,
  show: (found) => [
    drawReading(found),
    found.warning ? h("p.no", `✗ ${found.warning}`) : h("p.yes", `✓ Fair: at least ${found.fewest} of the 52 cards always fit.`),
    h(".felt.sample", drawLayout(readLayout(found.sample), { latest: false })),
  ],
});

const guessOf = ({ text, words }) => ({ move: { move: "guess", rule: text }, words });
