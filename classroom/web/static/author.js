// The authors' page: write a rule, try it out and save it. The draft is kept in this browser.
"use strict";

const teachersKey = memory.get("key"); // only the teacher may ask a language model
link.token = teachersKey || randomText();

// What is wanted before there is a rule to try.
const nextStep = (box) => (box.undecided() ? "Choose a reading first." : box.text() ? "Reword the rule first." : "Write a rule first.");

function headerForm(header, save, onchange) {
  const line = () => h("input", { maxlength: 300, autocomplete: "off" });
  const inputs = { title: line(), description: line(), hint: line(), level: menu([["", "not said"], ["easy", "easy"], ["medium", "medium"], ["hard", "hard"]]), source: line() };
  const LABELS = { title: "Title", description: "Description", hint: "Hint for players", level: "Level", source: "Author or source" };
  const [submit, why] = [h("button.main", "Save as a .rule file"), h("span.note")];
  const element = h("form.panel.closing", { oninput: onchange, onsubmit(event) { event.preventDefault(); save().catch((error) => trouble(error.message)); } },
    h("h2", "Save it"), h(".fields", Object.keys(inputs).map((name) => field(LABELS[name], inputs[name]))), h(".row", submit, why));
  const form = {
    element,
    values: () => Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, input.value])),
    set(values) { for (const name in inputs) inputs[name].value = values[name] || ""; },
    draw(box) {
      submit.disabled = !box.ready();
      if (!box.busy()) why.textContent = box.ready() ? "" : box.rule() ? "First confirm how it was read." : nextStep(box);
    },
  };
  form.set(header);
  return form;
}

function examplesPanel(use) {
  const element = h("section.panel", h("h2", "Words to use"), h("p.note", "Pick an example to put it in the editor."));
  const entry = ([words, text]) => h("li", button([h("small", words), h("code", text)], () => use(text)));
  call("author/examples").then((groups) => element.append(...Object.entries(groups).map(([name, examples]) =>
    h("details", h("summary", name), h("ul.examples", examples.map(entry))))), (error) => trouble(error.message));
  return element;
}

(async () => {
  const kept = memory.get("draft") || {};
  let before = kept.before || null; // the author's own draft, while something else has its place
  let given = kept.given, restored = false;
  const box = secretBox(["typed", "menus"], draw, (text) => call("author/review", { text }));
  const pad = padPanel(kept.cards || [], draw), picture = picturePanel(), challenge = challengePanel();
  const form = headerForm(kept.header || {}, save, draw);
  const draft = () => ({ box: box.state(), header: form.values() });

  function replace(text, header = form.values()) {
    if (box.text() && box.text() !== given) before = draft();
    given = text.trimEnd();
    form.set(header);
    box.restore({ typed: text }).then(box.focus);
  }
  const bringBack = button("↶ Bring back my rule", () => {
    form.set(before.header);
    box.restore(before.box).then(box.focus);
    before = null;
  });

  // It leaves nothing behind, since the next person at this browser may have to guess the rule.
  function startAgain() {
    if (!confirm("Forget this rule, its header and the cards?")) return;
    memory.set("draft", null);
    restored = false;
    location.reload();
  }

  async function save() {
    const header = form.values(), typed = box.way === "typed" ? box.text() : "";
    const { file } = await call("author/file", { text: box.rule(), typed, header });
    const name = header.title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("_").slice(0, 60) || "my_rule";
    h("a", { href: URL.createObjectURL(new Blob([file])), download: `${name}.rule` }).click();
  }

  function draw() {
    if (!restored) return;
    memory.set("draft", { ...draft(), cards: pad.cards(), before, given });
    bringBack.hidden = !before;
    form.draw(box);
    if (box.busy()) return; // the panels keep the last rule, or they would flicker at each key
    pad.draw(box.rule(), nextStep(box));
    picture.draw(box.rule() && box.found, nextStep(box));
    challenge.draw(box.rule());
  }

  const { model } = teachersKey ? await call("author/model").catch(() => ({})) : {};
  if (model) box.proposer = { model, ask: (text) => call("author/propose", { text }) };
  await box.restore(kept.box || {});
  restored = true;
  draw();
  const tools = h(".row", fileOpener((text) => replace(text, {})), button("Start again", startAgain), bringBack);
  part("main").replaceChildren(
    h("div", h("section.panel", h("h2", "Your rule"), box.element, tools), examplesPanel(replace), challenge.element, form.element),
    h("div", picture.element, pad.element));
})();
