// eleusis arena run --learners 'program:node program.js'
const red = (card) => /[DH]$/.test(card);

const answers = {
  hello: () => ({ protocol: 1 }),
  // Names one rule, until a play contradicts it. The arena makes the moves from that.
  hypotheses({ events }) {
    let last = events[0].cards[0];
    for (const { verdict, cards } of events.slice(1)) {
      const fits = red(cards[0]) !== red(last);
      if (cards.length === 1 && fits !== (verdict === "accepted")) return { hypotheses: [] };
      if (verdict === "accepted") last = cards[0];
    }
    const probability = 1 - 1 / (1 + 2 ** (events.length - 5));
    return { hypotheses: [{ rule: "card.color != last.color", probability }] };
  },
};

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...answers[request.type]?.(request) }));
});
