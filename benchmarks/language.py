"""The speed of verdicts, proofs and `check`."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from random import Random
from statistics import median
from time import perf_counter

from eleusis.grammar.analysis.check import check
from eleusis.grammar.analysis.compare import compare
from eleusis.grammar.analysis.walks import random_line, random_turns
from eleusis.grammar.cards import DECK, Card
from eleusis.grammar.layout import Layout
from eleusis.grammar.library import load_rule
from eleusis.grammar.library.sets import library_names
from eleusis.grammar.rule import Rule, parse_rule
from eleusis.oracle.oracle import Oracle

from .timing import report, seconds
from .twins import TWINS

SAMPLED = 208_000  # the cases that the public LLM benchmark draws to test one guess
ROUNDS = 200


def play_out(
    accepts: Callable[[Card, Layout], bool], start: Layout, cards: Sequence[Card], rounds: int
) -> None:
    for _ in range(rounds):
        layout = start
        for card in cards:
            layout = layout.play(card, accepts(card, layout))


def verdicts(rules: dict[str, Rule]) -> None:
    print("Verdicts a second, each on a new layout, with the card then played")
    cards = Random(0).sample(DECK, 51)

    def rate(accepts: Callable[[Card, Layout], bool], start: Layout) -> float:
        return ROUNDS * len(cards) / seconds(partial(play_out, accepts, start, cards, ROUNDS))

    rates = [
        rate(Oracle(rule).accepts, Layout().play(rule.playable(Layout())[0], True))
        for rule in rules.values()
    ]
    report(f"the oracle, median of the {len(rules)} benchmark rules", f"{median(rates):,.0f}")
    report("the oracle, slowest rule", f"{min(rates):,.0f}")
    by_hand = rate(lambda card, _: card.color == "red", Layout())
    report("baseline: 'card is red' written in Python", f"{by_hand:,.0f}")


def long_lines(rules: dict[str, Rule]) -> None:
    print("Microseconds for each of 100 further cards, median of the benchmark rules")
    cards = Random(0).choices(DECK, k=100)
    costs: dict[int, list[float]] = {100: [], 10_000: []}
    for rule in rules.values():
        lines = list(random_line(rule, Random(0), max(costs)))
        for length, found in costs.items():
            work = partial(play_out, rule.accepts, lines[length - 1], cards, 1)
            found.append(seconds(work, 20) / len(cards))
    for length, found in costs.items():
        label = f"after a line of {length:,} cards{' (baseline)' if length == 100 else ''}"
        report(label, f"{median(found) * 1e6:.2f}")


def sample(a: Rule, b: Rule, layouts: Sequence[Layout]) -> bool:
    return all(a.accepts(card, at) == b.accepts(card, at) for at in layouts for card in DECK)


def proofs(rules: dict[str, Rule]) -> None:
    print("Proofs")
    pairs = [compare(a, b).verdict for a, b in combinations(rules.values(), 2)]
    report("pairs of benchmark rules decided", f"{len(pairs) - pairs.count('undecided')} of 325")
    timed = []
    for name, rule in rules.items():
        twin, rng = parse_rule(TWINS[name]), Random(0)
        games = SAMPLED // (2 * len(DECK) * 40)
        layouts = [at for _ in range(games) for at in random_turns(rule, rng, 39)]
        result = compare(rule, twin)
        if result.verdict == "equal":
            proving = seconds(partial(compare, rule, twin))
            timed.append((proving, seconds(partial(sample, rule, twin, layouts), 1), result.states))
    report("rules proved equal to a reworded twin", f"{len(timed)} of {len(rules)}")
    explored = [row for row in timed if row[2]]
    for rows, which in (
        (timed, "all twins"),
        (explored, f"the {len(explored)} that need a search"),
    ):
        report(f"{which}: median proof, ms", f"{median(row[0] for row in rows) * 1e3:.3f}")
        sampling = median(row[1] for row in rows)
        report(f"  baseline: {SAMPLED:,} sampled verdicts, ms", f"{sampling * 1e3:.0f}")
        report("  median speed-up", f"{median(row[1] / row[0] for row in rows):,.0f} times")


def checks() -> None:
    print("check, on the published rules")
    names = library_names("published")
    times, inexact = [], []
    for name in names:
        began = perf_counter()
        if not check(load_rule(name)).exact:
            inexact.append(name)
        times.append(perf_counter() - began)
    report("exact", f"{len(names) - len(inexact)} of {len(names)}")
    report("seconds: median, longest", f"{median(times):.3f}, {max(times):.1f}")
    print(f"  not exact: {', '.join(inexact)}")


def language() -> None:
    rules = {name: load_rule(f"benchmark/{name}") for name in TWINS}
    verdicts(rules)
    long_lines(rules)
    proofs(rules)
    checks()
