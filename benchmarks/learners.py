"""The time and memory of the learners."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

from eleusis.grammar.analysis.generate import generate_rules
from eleusis.grammar.analysis.walks import random_turns
from eleusis.grammar.cards import DECK
from eleusis.grammar.layout import Layout
from eleusis.grammar.library import load_rule
from eleusis.grammar.library.sets import library_names
from eleusis.grammar.rule import Rule, parse_rule
from eleusis.inducer.learner import Learner
from eleusis.inducer.registry import make_learner

from .timing import measure, measure_python, report, seconds

LONG = 10_000  # plays
_COMMON = "card.color != last.color"
_RARE = "if abs(last.rank - line[-2].rank) in {2..5} then card.suit != last.suit else card is odd"


def choices(kind: str, rules: Iterable[Rule]) -> None:
    print(f"Learners, in games of 60 plays on {kind}")
    bayes, forest = make_learner("bayes"), make_learner("forest")
    times: dict[Learner, list[float]] = {bayes: [], forest: []}
    for rule in rules:
        rng = Random(str(rule))
        layout = Layout().play(rng.choice(rule.playable(Layout())), True)
        hand = rng.choices(DECK, k=12)
        for turn in range(60):
            times[bayes].append(seconds(partial(bayes.choose, layout, hand), 1))
            if turn % 6 == 5:
                times[forest].append(seconds(partial(forest.choose, layout, hand), 1))
            card = bayes.choose(layout, hand)
            hand[hand.index(card)] = rng.choice(DECK)
            layout = layout.play(card, rule.accepts(card, layout))
    ours, refit = (fmean(some[1:]) for some in times.values())  # the first includes loading
    report("bayes chooses a card: mean, ms", f"{ours * 1e3:.1f}")
    report("baseline: forest refits and chooses: mean, ms", f"{refit * 1e3:.1f}")
    report("ratio", f"1 / {refit / ours:.1f}")


def starts() -> None:
    print("A new process, from its start to its answer")
    choose = "import eleusis as e; e.make_learner('bayes').hypotheses(e.Layout.parse('{}'), 1)"
    with TemporaryDirectory() as folder:
        for label, code in [
            ("bayes, first use", choose.format("5H 6C [KS]")),
            ("bayes, later", choose.format("5H 6C [KS]")),
            ("bayes, later, on 60 random verdicts", choose.format(_lawless(60))),
            ("baseline: from eleusis import *", "from eleusis import *"),
        ]:
            taken, peak = measure_python("-c", code, environment={"ELEUSIS_CACHE": folder})
            report(label, f"{taken:.2f} s, {peak:.0f} MB")


def long_layouts() -> None:
    print(f"The commands on {LONG:,} plays; the baseline is judge, on the same file")
    layouts = {
        rule: list(random_turns(parse_rule(rule), Random(0), LONG))[-1] for rule in (_COMMON, _RARE)
    }
    for label, rule, layout in [
        ("a common rule", _COMMON, layouts[_COMMON]),
        ("a rare rule", _RARE, layouts[_RARE]),
        ("random verdicts", _COMMON, _lawless(LONG)),
    ]:
        with TemporaryDirectory() as folder:
            file = Path(folder, "layout.txt")
            file.write_text(str(layout), encoding="utf-8")
            code = int(bool(parse_rule(rule).contradictions(layout)))
            judged = min(measure("judge", rule, file, code=code)[0] for _ in range(3))
            induced, peak = min(measure("induce", file) for _ in range(3))
        times = f"{induced:.2f} s against {judged:.2f} s, {peak:.0f} MB"
        report(f"induce, {label}: {times}", f"{induced / judged:.1f} times")


def _lawless(plays: int) -> Layout:
    rng, layout = Random(0), Layout()
    for _ in range(plays):
        layout = layout.play(rng.choice(DECK), rng.random() < 0.5)
    return layout


def learners() -> None:
    choices("the classic rules", map(load_rule, library_names("classic")))
    choices("12 generated hard rules", generate_rules(12, "hard"))
    starts()
    long_layouts()
