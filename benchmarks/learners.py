"""The time and memory of the learners."""

from functools import partial
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

from eleusis.grammar.cards import DECK
from eleusis.grammar.layout import Layout
from eleusis.grammar.library import load_rule
from eleusis.grammar.library.sets import library_names
from eleusis.inducer.learner import Learner
from eleusis.inducer.registry import make_learner

from .timing import measure_python, report, seconds


def choices() -> None:
    print("Learners, in games of 60 plays on the classic rules")
    bayes, forest = make_learner("bayes"), make_learner("forest")
    times: dict[Learner, list[float]] = {bayes: [], forest: []}
    for name in library_names("classic"):
        rule, rng = load_rule(name), Random(name)
        layout = Layout().play(rng.choice(rule.playable(Layout())), True)
        for turn in range(60):
            hand = rng.choices(DECK, k=12)
            times[bayes].append(seconds(partial(bayes.choose, layout, hand), 1))
            if turn % 6 == 5:
                times[forest].append(seconds(partial(forest.choose, layout, hand), 1))
            card = bayes.choose(layout, hand)
            layout = layout.play(card, rule.accepts(card, layout))
    ours, refit = (fmean(some[1:]) for some in times.values())  # the first includes loading
    report("bayes chooses a card: mean, ms", f"{ours * 1e3:.1f}")
    report("baseline: forest refits and chooses: mean, ms", f"{refit * 1e3:.1f}")
    report("ratio", f"1 / {refit / ours:.1f}")


def starts() -> None:
    print("A new process, from its start to its answer")
    choose = "import eleusis as e; e.make_learner('bayes').hypotheses(e.Layout.parse('{}'), 1)"
    rng, lawless = Random(0), Layout()
    for _ in range(60):
        lawless = lawless.play(rng.choice(DECK), rng.random() < 0.5)
    with TemporaryDirectory() as folder:
        for label, code in [
            ("bayes, first use", choose.format("5H 6C [KS]")),
            ("bayes, later", choose.format("5H 6C [KS]")),
            ("bayes, first widening, on 60 random verdicts", choose.format(lawless)),
            ("bayes, later widening", choose.format(lawless)),
            ("baseline: from eleusis import *", "from eleusis import *"),
        ]:
            taken, peak = measure_python("-c", code, environment={"ELEUSIS_CACHE": folder})
            report(label, f"{taken:.2f} s, {peak:.0f} MB")


def learners() -> None:
    choices()
    starts()
