// The teacher's choice of the next round.
"use strict";

const KINDS = {
  delfy: ["Delfy", "The whole class calls each card. It also works with no phones."],
  tables: ["Tables", "Groups of 3 to 6 play cards from their hands."],
  solo: ["Solo", "Each pupil experiments alone."],
  puzzle: ["Puzzle", "One fixed layout to explain."],
  referee: ["Referee", "For real cards: tap each one for its verdict."],
};

function planner() {
  const GAMES = [["express", "Eleusis Express"], ["eleusis", "Eleusis"]];
  const numbers = (list) => list.map((n) => [n, `${n}`]);
  const inputs = {
    cards: menu(numbers([10, 15, 20, 30, 51])), ledger: menu([["1", "costs one token"], ["", "loses all tokens"]]),
    top: menu([[5, "the top five"], [0, "everyone, up to 100"]]), game: menu(GAMES), size: menu(numbers([3, 4, 5, 6])),
    pupils_deal: menu([["", "the computer"], ["1", "a pupil at each table"]]),
    explain: menu([["", "gets only its verdict"], ["1", "gets a counterexample"]]),
    real: menu([["solo", "Verdicts only"], ...GAMES, ["new-eleusis", "New Eleusis"]]), referee: h("select"),
    players: h("input", { placeholder: "Ana, Ben, Cleo" }), dealer: h("input", { maxlength: 24 }),
    level: menu([["easy", "Draw an easy one"], ["medium", "Draw a medium one"], ["hard", "Draw a hard one"], ["own", "Choose or write one"]]),
  };
  inputs.cards.value = 15;
  inputs.size.value = 4;
  const match = h("p.note"), passing = h(".passing", button("Move the deal on", moveDealOn), match);
  const people = [field("Players, in order", inputs.players), field("Dealer (optional)", inputs.dealer), passing];
  const top = field("Project the scores of", inputs.top), explain = field("A wrong guess", inputs.explain);
  const fields = {
    delfy: [field("Cards", inputs.cards), field("A wrong call", inputs.ledger), explain, top], solo: [explain, top], puzzle: [top],
    tables: [field("Game", inputs.game), field("Pupils at a table", inputs.size), field("Dealer", inputs.pupils_deal), explain, top],
    referee: [field("Game", inputs.real), field("Who taps the cards", inputs.referee), explain, ...people],
  };
  let kind = "delfy", screen, listed, refereed;
  const box = secretBox(["typed", "menus"], allowStart), shelf = menu([["", "Loading the library…"]], { onchange: () => shelf.value && box.write(shelf.value) });
  const tools = h(".row", fileOpener(box.write), h("a", { href: "author", target: "_blank" }, "Try a rule out on the authors' page"));
  const [kinds, options, editor] = [h(".kinds"), h(".fields"), h("div", field("Start from a fair rule of the library", shelf), box.element, tools)];
  const starter = button("Start the round", start, "main.wide");

  function allowStart() {
    starter.disabled = !editor.hidden && !box.ready();
  }

  const players = () => inputs.players.value.split(/[,;]/).map((name) => name.trim()).filter(Boolean);

  // The first player deals, and the dealer sits down last. With no dealer, another player begins.
  function moveDealOn() {
    const [first, ...rest] = players(), dealer = inputs.dealer.value.trim();
    if (!first) return;
    inputs.players.value = [...rest, dealer || first].join(", ");
    if (dealer) inputs.dealer.value = first;
    tellMatch();
  }

  function tellMatch() {
    const set = (names) => `${names.map((name) => name.trim().replace(/\s+/g, " ").toLowerCase()).sort()}`;
    const same = refereed?.game === inputs.real.value && set([refereed.dealer, ...refereed.names]) === set([inputs.dealer.value, ...players()]);
    match.textContent = !refereed ? "" : same ? "The match goes on." : "Another game or other names: this starts a new match.";
  }

  // After a refereed game, the next round is planned with its people, even if the page was reloaded.
  function keepPeople({ round, table }) {
    refereed = round?.real_cards && round.game !== "solo" && table && { game: round.game, dealer: table.dealer, names: table.names };
    if (refereed) {
      [kind, inputs.real.value, inputs.dealer.value, inputs.players.value] = ["referee", refereed.game, refereed.dealer, refereed.names.join(", ")];
    }
    arrange();
  }

  function arrange() {
    tellMatch();
    fill(kinds, kind, () => Object.entries(KINDS).map(([name, [title, about]]) =>
      button([h("b", title), h("small", about)], () => { kind = name; arrange(); }, "", { "aria-pressed": `${name === kind}` })));
    fill(options, kind, () => [field("Secret rule", inputs.level), fields[kind]]);
    for (const one of people) one.hidden = inputs.real.value === "solo";
    explain.hidden = kind === "referee" && inputs.real.value !== "express";
    editor.hidden = inputs.level.value !== "own";
    allowStart();
    if (editor.hidden || listed) return;
    listed = call("library").then((rules) => shelf.replaceChildren(h("option", { value: "" }, "choose…"), ...rules.map(({ title, text }) => h("option", { value: text }, title))));
  }
  options.onchange = arrange;
  options.oninput = tellMatch;
  arrange();

  async function start() {
    const own = inputs.level.value === "own", value = (name) => inputs[name].value;
    const plan = {
      kind, game: value(kind === "referee" ? "real" : "game"), level: own ? "easy" : value("level"), rule: own ? box.rule() : "",
      ledger: !!value("ledger"), pupils_deal: !!value("pupils_deal"), dealer: value("dealer"), players: players(),
      counterexamples: kind === "puzzle" || !!value("explain"),
      ...Object.fromEntries(["cards", "top", "size", "referee"].map((name) => [name, Number(value(name))])),
    };
    // Otherwise this round's secret would be on show when the planner comes back.
    if (await act({ do: "start", number: screen.number, plan })) {
      shelf.value = "";
      box.clear();
    }
  }

  function draw(latest) {
    if (latest.number !== screen?.number) keepPeople(latest);
    screen = latest;
    const phones = screen.pupils.filter((one) => one.device === "phone").map(({ pupil, name }) => [pupil, name]), chosen = inputs.referee.value;
    fill(inputs.referee, phones, () => [[0, "I do"], ...phones].map(([value, name]) => h("option", { value, selected: `${value}` === chosen }, name)));
  }
  return { element: h("section.panel", h("h2", "Next round"), kinds, options, editor, starter), draw };
}
