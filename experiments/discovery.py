"""Measures learners on known rules. `make figures` runs this for the manual's table and plot."""

import sys
from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from random import Random
from statistics import fmean
from time import perf_counter
from typing import NamedTuple

from ..grammar.analysis.compare import compare
from ..grammar.analysis.generate import generate_rules
from ..grammar.analysis.survey import QUICK_BUDGET, survey
from ..grammar.cards import DECK
from ..grammar.language.header import LEVELS
from ..grammar.layout import Layout
from ..grammar.rule import Rule
from ..inducer.learners import LEARNERS, make_learner
from .benchmark import play_deal, suite_deals, suite_rules
from .calibration import calibration_plot, calibration_rows
from .rounds import play_round
from .set_aside import SET_ASIDE
from .workers import cores, in_parallel

PLAYS, HAND = 60, 12
LOOKS = (4, 8, 12, 18, 26, 40)  # the plays after which calibration is tested
GENERATED = 100  # at each level


class Run(NamedTuple):
    found: bool
    called: float
    seconds: float  # for each choice


def experiment(name: str, secret: Rule, plays: int) -> list[Layout]:
    """The layout after each play of the learner's own choice."""
    learner, rng = make_learner(name), Random(str(secret))
    layouts = [Layout().play(rng.choice(secret.playable(Layout())), True)]
    hand = rng.choices(DECK, k=HAND)
    for _ in range(plays):
        card = learner.choose(layouts[-1], hand)
        hand[hand.index(card)] = rng.choice(DECK)
        layouts.append(layouts[-1].play(card, secret.accepts(card, layouts[-1])))
    return layouts


def is_right(guess: Rule, secret: Rule, layout: Layout) -> bool:
    since = secret.judged_from(layout)
    return compare(secret, guess, since, budget=QUICK_BUDGET).verdict != "different"


def run(name: str, secret: Rule) -> Run:
    began = perf_counter()
    opening, *_, layout = experiment(name, secret, PLAYS)
    seconds = (perf_counter() - began) / PLAYS
    found = any(is_right(h.rule, secret, opening) for h in make_learner(name).hypotheses(layout, 1))
    seed = int.from_bytes(sha256(str(secret).encode()).digest()[:4])
    record = play_round("delfy", secret, [name], seed=seed, options={"ledger": True})
    *_, played = record.replay()
    (lead,) = played.view(None).to_json()["tokens"]  # right calls less wrong ones
    return Run(found, (1 + lead / len(record.moves)) / 2, seconds)


def claims(secret: Rule) -> list[tuple[float, bool]]:
    """The probability that bayes gives its best hypothesis as it plays, and whether it is right."""
    layouts, learner = experiment("bayes", secret, max(LOOKS)), make_learner("bayes")
    return [
        (best.probability, is_right(best.rule, secret, layouts[plays]))
        for plays in LOOKS
        for best in learner.hypotheses(layouts[plays], 1)
    ]


def learner_table(names: Sequence[str]) -> None:
    published = suite_rules("published", 0)
    titles = [name for name, rule in published.items() if not survey(rule, QUICK_BUDGET).dead_end]
    rules, notes = [published[title] for title in titles], []
    print(
        f"| Learner | Found, of {len(rules)} | Delfy calls | ms a choice | Solo | Solved, of 78 |"
    )
    for name in names:
        runs = list(in_parallel(partial(run, name), rules, cores()))
        deals = suite_deals("benchmark", 3, 0)
        scores = [o.score for o in in_parallel(partial(play_deal, name, 0, {}), deals, cores())]
        cells = [
            f"`{name}`",
            sum(one.found for one in runs),
            f"{fmean(one.called for one in runs):.1%}",
            f"{fmean(one.seconds for one in runs) * 1000:.0f}",
            f"{fmean(scores):.1f}",
            sum(score > 0 for score in scores),
        ]
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
        aside = [one for title, one in zip(titles, runs, strict=True) if title in SET_ASIDE]
        notes.append(
            f"{name} found {sum(one.found for one in aside)} of the {len(aside)} set aside"
        )
    print(*notes, sep="\n")


def calibration(picture: Path) -> None:
    rules = [rule for level in LEVELS for rule in generate_rules(GENERATED, level, split="test")]
    rows = calibration_rows([c for some in in_parallel(claims, rules, cores()) for c in some])
    for row in rows:
        print(
            f"{row.hypotheses} hypotheses given {row.claimed:.1%}: {row.right:.1%} right",
            flush=True,
        )
    picture.write_bytes(calibration_plot(rows))


if __name__ == "__main__":
    if sys.argv[1:2] == ["calibration"]:
        calibration(Path(sys.argv[2]))
    else:
        learner_table(sys.argv[1:] or list(LEARNERS))
