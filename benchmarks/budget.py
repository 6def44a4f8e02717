"""Whether any work escapes the budget: the costliest of many rules, beside one whole budget."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import suppress
from functools import cache
from heapq import nlargest
from itertools import islice
from random import Random
from statistics import median
from textwrap import shorten
from time import process_time

import psutil

from eleusis.classroom.paper.sheets import make_sheets
from eleusis.grammar.analysis.check import check
from eleusis.grammar.analysis.compare import compare
from eleusis.grammar.analysis.survey import survey
from eleusis.grammar.layout import Layout
from eleusis.grammar.rule import parse_rule
from eleusis.support.errors import EleusisError
from eleusis.support.processes import process_tree
from eleusis.support.workers import Workers

from .random_texts import WHOLE_LANGUAGE, Language, random_text
from .timing import report

RULES, RETIMED = 300, 12
# Each has more states than the budget allows, and takes nothing but a plain search.
PLAIN = ["card != line[-4]", "count(card.rank) < 9", "card.rank != line[-2].rank + line[-5].rank"]
# Rules whose work lies elsewhere: in dead ends, in wide states, and in a long chain of states.
AWKWARD = [
    "previous is refused or position is prime",
    "card.rank != majority(rank in last 60)",
    "if position < 2900 then card is red",
]
_WIDER = {
    "window": [" in last 7", " in last 20 or fewer", " in last 60", " of first 40"],
    "card": ["line[-6]", "line[-100]", "line[900]"],
    "number": ["2900", "position", "majority(rank<window>)", "sum(rank<window>)"],
    "small": ["13", "97", "1009"],
}
COSTLY: Language = {
    symbol: ([*ending, *_WIDER.get(symbol, [])], deeper)
    for symbol, (ending, deeper) in WHOLE_LANGUAGE.items()
}


def texts(seed: int) -> Iterator[str]:
    """Rules that can be dealt."""
    rng = Random(seed)
    while True:
        with suppress(EleusisError):
            if parse_rule(text := random_text(rng, COSTLY)).mask(Layout()):
                yield text


def near_twin(text: str) -> str:
    """It differs only on long lines, so a comparison must use all its budget."""
    return (
        f"{text.replace('last 60', 'last 59')}; position * position != 999999999999 or card is red"
    )


COMMANDS: dict[str, Callable[[str], object]] = {
    "check": lambda text: check(parse_rule(text)),
    "compare": lambda text: compare(parse_rule(text), parse_rule(near_twin(text))),
    "sheets": lambda text: make_sheets([parse_rule(text)]),
}


@cache
def load_libraries() -> None:
    rule = parse_rule("card is red or card.rank + 1 > 2")
    check(rule)
    make_sheets([rule])


def processor_seconds(command: str, text: str) -> float:
    """Other programs disturb this less than they do the time on the clock."""
    load_libraries()
    survey.cache_clear()
    began = process_time()
    if text in PLAIN:
        survey(parse_rule(text))
    else:
        COMMANDS[command](text)
    return process_time() - began


def costs(command: str, rules: list[str]) -> tuple[list[float], float]:
    """The seconds of each rule, and the sampled peak MB of any one process."""
    with Workers() as workers:
        running = [workers.submit(processor_seconds, command, text) for text in rules]
        peak = 0
        while wait(running, timeout=0.05).not_done:
            with suppress(psutil.Error):
                peak = max(peak, *(one.memory_info().rss for one in process_tree(os.getpid())))
        return [future.result() for future in running], peak / 2**20


def budget(seed: int = 10) -> None:
    """The charges were tuned on the seeds below 10."""
    print(f"The costliest of {RULES} random rules and {len(AWKWARD)} awkward ones")
    rules = [*AWKWARD, *islice(texts(seed), RULES)]
    for command in COMMANDS:
        times, peak = costs(command, rules)
        # The longest of so many times is mostly noise. So the costliest rules are timed again,
        # in turn with the baseline, and each counts with its best time.
        again = [*PLAIN, *(text for _, text in nlargest(RETIMED, zip(times, rules, strict=True)))]
        rounds = [[processor_seconds(command, text) for text in again] for _ in range(3)]
        best = [min(of_one) for of_one in zip(*rounds, strict=True)]
        usual = median(best[: len(PLAIN)])
        most, costliest = max(zip(best[len(PLAIN) :], again[len(PLAIN) :], strict=True))
        report(f"{command}: seconds, median and most", f"{median(times):.2f}, {most:.1f}")
        report("  baseline: a plain search of one whole budget, seconds", f"{usual:.1f}")
        report("  the most, in whole budgets", f"{most / usual:.2f}")
        report("  peak MB", f"{peak:.0f}")
        print(f"    the costliest: {shorten(costliest, 90)}")
