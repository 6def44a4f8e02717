"""The three rule models of SPARC/E (Dietterich and Michalski, 1985), on our simple tests.

Each model parts the plays into cases and describes each case's accepted cards by a conjunction.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...grammar.constraints import single_plays
from ...grammar.core.plays import BatchEvaluator
from ...grammar.language.compiler import compile_tree
from ...grammar.language.parser import parse
from ...grammar.language.syntax import FALSE, TRUE, If, Node, joined
from ...grammar.layout import Layout
from ..bayes.forms import TEST
from .features import Feature, features
from .shortlist import ShortlistLearner

Plays = NDArray[np.bool_]

TESTS, MOST_DISJUNCTS = 120, 4
_CASE_BITS = 2
# The conditions of all the cases but the last.
DECOMPOSITIONS = [[f"last is {quality}"] for quality in ("red", "even", "face", "prime", "{A..7}")]
DECOMPOSITIONS += [[f"last is {suit}" for suit in ("clubs", "diamonds", "hearts")]]
PERIODS = [[f"position mod {n} == {phase}" for phase in range(n - 1)] for n in (2, 3, 4)]


class Sparc(ShortlistLearner):
    """Decomposition on the last card, periodic rules, and disjunctive normal form."""

    @staticmethod
    def candidates(layout: Layout, seed: int) -> Iterator[tuple[Node, float]]:
        trials, verdicts = single_plays(layout)
        tests = features(TESTS, TEST)
        rows, accepted = tests.rows(trials), np.array(verdicts, bool)
        # Decompositions and periods. A play is in the first case that holds, or else the last.
        for conditions, evaluator in _cases():
            left, branches = np.ones(len(trials), bool), []
            for holds in [*(evaluator.values(trials) == 1), left]:
                case, left = holds & left, left & ~holds
                branches.append(_conjunction(rows, case & accepted, case & ~accepted))
            tree, bits = _described(tests.tests, branches[-1])
            for condition, branch in reversed(list(zip(conditions, branches, strict=False))):
                then, more = _described(tests.tests, branch)
                tree, bits = If(condition, then, tree), bits + more
            yield tree, bits
        # Disjunctive normal form.
        disjuncts = [_described(tests.tests, found) for found in _cover(rows, accepted)]
        if disjuncts:
            either = joined("or", (tree for tree, _ in disjuncts))
            yield either, sum(bits for _, bits in disjuncts)


@cache
def _cases() -> list[tuple[list[Node], BatchEvaluator]]:
    trees = [[*map(parse, texts)] for texts in ([], *DECOMPOSITIONS, *PERIODS)]
    return [(some, BatchEvaluator([compile_tree(tree).verdict for tree in some])) for some in trees]


def _conjunction(rows: Plays, accepted: Plays, refused: Plays) -> list[int] | None:
    """A few tests that all accepted plays pass and the refused ones fail. None means false."""
    if refused.any() and not accepted.any():
        return None
    shared = rows[accepted].all(axis=0)
    chosen = []
    # Of the tests that all accepted plays pass, take the one that excludes most refusals.
    while (excluded := (~rows[refused]).sum(axis=0) * shared).any():
        chosen.append(int(excluded.argmax()))
        refused = refused & rows[:, chosen[-1]]
    return chosen


def _cover(rows: Plays, accepted: Plays) -> Iterator[list[int]]:
    """As in the Aq algorithm: generalise one accepted play as far as the refusals let it go."""
    left = accepted.copy()
    for _ in range(MOST_DISJUNCTS):
        if not left.any():
            return
        passed = rows[left.argmax()]  # the tests that the first play still to be covered passes
        covered = np.ones(len(rows), bool)
        chosen = []
        while (wrong := covered & ~accepted).any():
            # Among those: the refusals that each excludes, times the acceptances that it keeps.
            gain = passed * (~rows[wrong]).sum(axis=0) * rows[covered & left].sum(axis=0)
            if not gain.any():
                break
            chosen.append(int(gain.argmax()))
            covered &= rows[:, chosen[-1]]
        left &= ~covered
        yield chosen


def _described(tests: Sequence[Feature], chosen: list[int] | None) -> tuple[Node, float]:
    if not chosen:
        return FALSE if chosen is None else TRUE, _CASE_BITS
    tree = joined("and", (tests[number].tree for number in chosen))
    return tree, _CASE_BITS + sum(tests[number].bits for number in chosen)
