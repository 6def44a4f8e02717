"""Metropolis sampling over the weighted grammar, after Rational Rules (Goodman et al., 2008)."""

from bisect import bisect
from collections.abc import Iterator
from functools import cache
from math import log2, prod
from random import Random
from typing import NamedTuple

import numpy as np

from ...grammar.language.syntax import Node
from ...grammar.layout import Layout
from ..bayes.catalogue import load_catalogue
from ..bayes.claims import WORD
from ..bayes.evidence import evidence_of
from ..bayes.forms import CHOICE, SINGLE, TEST, Choice
from ..bayes.plays import Plays
from ..bayes.search import QUICK
from .shortlist import KEPT, SLIP_BITS, ShortlistLearner

CHAINS, STEPS = 4, 2000
NEW_FORM = 0.3  # otherwise a step redraws one test
FIRST_TEMPERATURE = 8


class _Rule(NamedTuple):
    form: int  # its place among the choices
    tests: tuple[int, ...]  # the condition and the branches

    @property
    def choice(self) -> Choice:
        return _choices()[self.form]

    @property
    def pools(self) -> tuple[str, ...]:
        return _pools(self.choice)

    @property
    def parts(self) -> tuple[int, ...]:
        """With the second branch, also where it is only the opposite of the first."""
        return (*self.tests, self.tests[1] ^ 1)[:3]


class Mcmc(ShortlistLearner):
    """Each step redraws part of the rule from the prior, and keeps it by the likelihood's odds."""

    @staticmethod
    def candidates(layout: Layout, seed: int) -> Iterator[tuple[Node, float]]:
        catalogue, rng = load_catalogue(), Random(f"{seed} {len(layout)}")
        choices = _choices()
        chances = [choice.form.probability for choice in choices]

        # Turn the evidence into whole numbers with a bit for each play, so that a step is cheap.
        evidence = evidence_of(layout)
        singles = np.flatnonzero(np.diff(evidence.starts) == 1).tolist()
        parts = (singles[first : first + WORD] for first in range(0, len(singles), WORD))
        words = [Plays(evidence, part, QUICK.claims, 0).holds for part in parts]
        holds = cache(lambda test: sum(int(w[test]) << WORD * n for n, w in enumerate(words)))
        refused = sum(1 << n for n, play in enumerate(singles) if not evidence.accepted[play])

        def slips(rule: _Rule) -> int:
            condition, then, otherwise = rule.parts
            refuses = holds(then ^ 1) if rule.choice.is_and else holds(condition) & holds(then ^ 1)
            return ((refuses | holds(condition ^ 1) & holds(otherwise ^ 1)) ^ refused).bit_count()

        def pick(pool: str) -> int:
            ends = _running_totals(pool)
            return bisect(ends, rng.random() * ends[-1])

        def proposal(rule: _Rule | None) -> _Rule:
            if rule is None or rng.random() < NEW_FORM:
                (form,) = rng.choices(range(len(choices)), chances)
                return _Rule(form, tuple(map(pick, _pools(choices[form]))))
            place = rng.randrange(len(rule.tests))
            tests = (*rule.tests[:place], pick(rule.pools[place]), *rule.tests[place + 1 :])
            return _Rule(rule.form, tests)

        # Run the chains, which cool in their first half. Note the slips of each rule on the way.
        visited: dict[_Rule, int] = {}
        for _ in range(CHAINS):
            rule, wrong = None, len(singles) + 1
            for step in range(STEPS):
                new_wrong = slips(new := proposal(rule))
                temperature = max(1, FIRST_TEMPERATURE * (1 - 2 * step / STEPS))
                if rng.random() < 2 ** min(0, (wrong - new_wrong) * SLIP_BITS / temperature):
                    rule, wrong = new, new_wrong
                    visited[new] = wrong

        # Rank the rules with the fewest slips, or one more.
        fewest = min(visited.values())
        lengths = {rule: _bits(rule) for rule, wrong in visited.items() if wrong <= fewest + 1}
        for rule in sorted(lengths, key=lambda r: lengths[r] + SLIP_BITS * visited[r])[:KEPT]:
            yield rule.choice.filled(*map(catalogue.tree, rule.parts)), lengths[rule]


def _pools(choice: Choice) -> tuple[str, ...]:
    return tuple(filter(None, (choice.condition, choice.then, choice.otherwise)))


def _bits(rule: _Rule) -> float:
    pools = map(load_catalogue().pool, rule.pools)
    chances = (float(pool[test]) for pool, test in zip(pools, rule.tests, strict=True))
    return -log2(rule.choice.form.probability * prod(chances))


@cache
def _choices() -> list[Choice]:
    """With their probabilities as whole rules. One test alone is `if true then it`."""
    catalogue = load_catalogue()
    choices = [Choice(catalogue.forms[SINGLE], "true", TEST, "true")]
    for choice in catalogue.choices:
        chance = catalogue.forms[CHOICE].probability * choice.form.probability
        choices.append(choice._replace(form=choice.form._replace(probability=chance)))
    return choices


@cache
def _running_totals(pool: str) -> list[float]:
    return np.cumsum(load_catalogue().pool(pool)[: 2 * QUICK.claims], dtype=float).tolist()
