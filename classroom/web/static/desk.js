// What the teacher's pages share: the key, menus that drop down, and downloads.
"use strict";

const keyInLink = new URLSearchParams(location.hash.slice(1)).get("key");
if (keyInLink) memory.set("key", keyInLink);
link.token = keyInLink || memory.get("key") || "";
history.replaceState(null, "", location.pathname + location.search);
onhashchange = () => location.reload();

// Buttons that drop down. A select would act on the first arrow key.
function dropDown(text, choices, label = text) {
  const made = h("details.drop", h("summary.button", { "aria-label": label }, `${text} ▾`),
    h("div", choices.filter(Boolean).map(([name, work]) => button(name, () => { made.open = false; made.firstChild.focus(); work(); }))));
  return made;
}
function closeDropDowns({ target, key }) {
  for (const open of document.querySelectorAll(".drop[open]")) if (key ? key === "Escape" : !open.contains(target)) open.open = false;
}
onclick = onkeydown = closeDropDowns;

// `owner` is "rooms" or "lessons".
function drawDownloads(owner, code, sheets) {
  const download = (name) => attempt(async () => {
    const file = await (await waitFor(request(`${owner}/${code}/${name}`))).blob();
    h("a", { href: URL.createObjectURL(file), download: `${code}-${name}` }).click();
  });
  return [
    sheets.map((name) => h(".row", button(`${capitalised(name)} (Excel)`, download(`${name}.xlsx`)), button(`${capitalised(name)} (CSV)`, download(`${name}.csv`)))),
    h(".row", button("Game records", download("records.json"))),
  ];
}

const drawReach = (desk) => !desk.reachable && h("p.warning", "Only this computer can get in. For phones, start again with ", h("code", "eleusis serve --lan"), ".");

// A table whose rows are drawn one by one: there may be hundreds, and an open menu must stay open.
function rowList(titles) {
  const body = h("tbody"), rows = new Map(), element = h("table.roll", h("thead", h("tr", titles.map((title) => (title ? h("th.text", title) : h("td"))))), body);
  // Each item is a key, the facts of its row, and what makes the cells.
  function draw(items) {
    const keys = new Set(items.map(([key]) => key));
    for (const [key, row] of rows) {
      if (keys.has(key)) continue;
      rows.delete(key);
      row.remove();
    }
    for (const [key, facts, make] of items) {
      if (!rows.has(key)) rows.set(key, body.appendChild(h("tr")));
      if (!rows.get(key).querySelector(".drop[open]")) fill(rows.get(key), facts, make);
    }
    element.hidden = !items.length;
  }
  return { element, draw };
}
