"""How the suite `lab-1` was made: python -m eleusis.benchmarks.make_suite NAME FILE

This is the record of a method. The file that ships is the suite, and a later grammar gives other
rules here, so a new set needs a new name. It takes about a quarter of an hour.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from eleusis.grammar.analysis.generate import fingerprint, worth_dealing
from eleusis.grammar.analysis.reads import hint_for
from eleusis.grammar.analysis.simplify import simplify
from eleusis.grammar.analysis.split import split_of
from eleusis.grammar.analysis.wording import worded
from eleusis.grammar.errors import RuleError
from eleusis.grammar.language.header import LEVELS
from eleusis.grammar.language.syntax import Node
from eleusis.grammar.library import list_rules, load_rule
from eleusis.grammar.library.families import FAMILIES, family_of
from eleusis.grammar.library.suites import SuiteRow, suite_text
from eleusis.grammar.space import rule_space

SIZES = {"train": 2000, "test": 500}
DRAWS = 120_000  # the rarest family, `card`, needs this many
# Only so many wordings of a family are looked at, to save time. Few of `history` are easy and fair.
MOST_WORDINGS = dict.fromkeys(FAMILIES, 6000) | {"history": 24_000}
# Four bits above the generator's limits, within which too few rules are easy to fill the cells.
MOST_EASY_BITS, MOST_MEDIUM_BITS = 18, 26


class Cell(NamedTuple):
    level: str
    family: str


class Candidate(NamedTuple):
    tree: Node
    bits: float
    cell: Cell


def level_of(bits: float) -> str:
    if bits <= MOST_EASY_BITS:
        return "easy"
    return "medium" if bits <= MOST_MEDIUM_BITS else "hard"


def candidates(rng: Random) -> list[Candidate]:
    """The shortest wording drawn of each meaning, but for the meanings of the library's rules."""
    space, drawn = rule_space(), Counter[str]()
    shortest: dict[bytes, Candidate] = {}
    for tree in dict.fromkeys(space.sample(rng) for _ in range(DRAWS)):
        try:
            rule = worded(tree)
        except RuleError:  # too many parts
            continue
        family = family_of(rule)
        drawn[family] += 1
        if drawn[family] > MOST_WORDINGS[family]:
            continue
        meaning, bits = fingerprint(rule), space.bits(tree)
        if meaning not in shortest or bits < shortest[meaning].bits:
            shortest[meaning] = Candidate(tree, bits, Cell(level_of(bits), family))
    known = {fingerprint(load_rule(name)) for name in list_rules()}
    return [candidate for meaning, candidate in shortest.items() if meaning not in known]


def fit_for(split: str, cell: Cell, pool: list[Candidate]) -> Iterator[Candidate]:
    """Those of the cell that lie in the split, and pass the generator's tests."""
    for candidate in pool:
        if candidate.cell != cell:
            continue
        rule = worded(candidate.tree)
        if split_of(rule) != split or not worth_dealing(rule):
            continue
        least_bits = min(candidate.bits, rule_space().bits(simplify(rule).tree))
        if level_of(least_bits) == cell.level:  # or else it is an easier rule in disguise
            yield candidate


def balanced_order(size: int, rng: Random) -> list[Cell]:
    """Blocks that hold each cell once. Each is shuffled, so a rule's number tells little of it."""
    families = list(FAMILIES)
    # Stepping through both lists at once meets every cell, as 3 and 5 have no common factor.
    # It also keeps the last, short block balanced.
    block = [
        Cell(LEVELS[n % len(LEVELS)], families[n % len(families)])
        for n in range(len(LEVELS) * len(families))
    ]
    order: list[Cell] = []
    while cells := block[: size - len(order)]:
        order += rng.sample(cells, len(cells))
    return order


def suite_rows(suite: str, pool: list[Candidate]) -> Iterator[SuiteRow]:
    rng = Random(f"{suite} order")
    # Short rules are drawn first. Unshuffled, the smaller split would get more than its share.
    pool = rng.sample(pool, len(pool))
    for split, size in SIZES.items():
        order = balanced_order(size, rng)
        supplies = {cell: fit_for(split, cell, pool) for cell in set(order)}
        for number, cell in enumerate(order, 1):
            found = next(supplies[cell], None)
            if found is None:
                sys.exit(f"Too few {cell.level} rules of the family {cell.family} were drawn.")
            name = f"{suite}/{split}/{number:04}_{cell.level}_{cell.family}"
            rule, bits = worded(found.tree), round(found.bits, 2)
            yield SuiteRow(name, split, cell.level, cell.family, bits, hint_for(rule), str(rule))


def main(suite: str, file: Path) -> None:
    text = suite_text(suite_rows(suite, candidates(Random(suite))))
    file.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))
