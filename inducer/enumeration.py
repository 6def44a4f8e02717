"""Occam's razor: the shortest rule of the weighted grammar that fits the layout."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from ..grammar.analysis.compare import compare
from ..grammar.cards import Card
from ..grammar.constraints import constraints
from ..grammar.language.syntax import Node
from ..grammar.layout import Layout
from ..grammar.rule import Rule
from .learner import Hypothesis, Learner, other_rule_bits, vote
from .shapes import CONTRADICTION, Candidate, search

KEPT = 40
MOST_TRIED = 1500  # on refused strings, which the search cannot take in
_MERGING_BUDGET = 20_000
_ROUNDING = 1 + 1e-6  # keeps the probabilities from adding up to a hair over 1


class Enumerate(Learner):
    """If no rule fits, its hypotheses are the nearest, each with probability 0."""

    def hypotheses(self, layout: Layout, count: int = 5) -> list[Hypothesis]:
        return _merged(layout)[: max(count, 0)]

    def predict(self, layout: Layout, cards: Sequence[Card]) -> list[float]:
        shortest, known = _shortest(layout)
        if known:
            total = sum(hypothesis.probability for hypothesis in shortest)
            voters = [Hypothesis(h.rule, h.probability * known / total) for h in shortest]
        else:
            nearest = shortest[0].rule
            missed = len(nearest.contradictions(layout)) / max(len(constraints(layout)), 1)
            voters = [Hypothesis(nearest, 1 - missed)]
        return vote(voters, layout, cards)


@lru_cache(maxsize=4096)
def _rule(tree: Node) -> Rule:
    return Rule(tree)


@lru_cache(maxsize=8)
def _shortest(layout: Layout) -> tuple[list[Hypothesis], float]:
    """The best wordings, and the probability that the rule is one of the grammar's."""
    evidence = constraints(layout)
    candidates, mass = search(evidence)
    strings = [constraint.trials for constraint in evidence if len(constraint.trials) > 1]
    tried: list[Candidate] = []
    kept = 0
    for cost, tree in islice(candidates, MOST_TRIED):
        allowed = sum(all(_rule(tree).accepts(c, at) for at, c in string) for string in strings)
        tried.append(Candidate(cost + allowed * CONTRADICTION, tree))
        kept += not allowed
        if kept == KEPT:
            break
    best = sorted(tried, key=lambda candidate: candidate.cost)[:KEPT]
    if best[0].contradictions:
        return [Hypothesis(_rule(candidate.tree), 0.0) for candidate in best], 0.0
    fitting = [candidate for candidate in best if not candidate.contradictions]
    weights = [2**-candidate.bits for candidate in fitting]
    # The strings are taken to rule out as much of the rest as of what was tried.
    mass *= sum(weights) / sum(2**-c.bits for c in tried if strings or not c.contradictions)
    total = mass * _ROUNDING + 2 ** -other_rule_bits(evidence)
    pairs = zip(fitting, weights, strict=True)
    return [Hypothesis(_rule(c.tree), weight / total) for c, weight in pairs], mass / total


@lru_cache(maxsize=8)
def _merged(layout: Layout) -> list[Hypothesis]:
    """Wordings that behave alike from this starter on are one hypothesis."""
    shortest, _ = _shortest(layout)
    opening = Layout().play(layout.line[0], True) if layout.line else Layout()
    pooled: dict[Rule, float] = {}
    for hypothesis in shortest:
        alike = (
            rule
            for rule in pooled
            if all(rule.mask(at) == hypothesis.rule.mask(at) for at in (opening, layout))
            and compare(rule, hypothesis.rule, opening, budget=_MERGING_BUDGET).verdict == "equal"
        )
        first = next(alike, hypothesis.rule)
        pooled[first] = pooled.get(first, 0.0) + hypothesis.probability
    return [Hypothesis(*pair) for pair in sorted(pooled.items(), key=lambda pair: -pair[1])]
