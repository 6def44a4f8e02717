"""Decision trees from scikit-learn. Their features are the grammar's simple tests."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..grammar.analysis.negation import negation
from ..grammar.analysis.simplify import simplify
from ..grammar.cards import Card
from ..grammar.constraints import Trial, constraints
from ..grammar.language.syntax import FALSE, TRUE, Binary, If, Node
from ..grammar.layout import Layout
from ..grammar.rule import Rule
from .atoms import Atom
from .features import Features, features, single_plays
from .learner import Hypothesis, Learner, other_rule_bits

DEEPEST_TREE = 12
_BRANCH_BITS = 3
_SIMPLIFYING_BUDGET = 600_000


class _Fitted(NamedTuple):
    model: Any
    columns: list[int]


class Forest(Learner):
    """A random forest. It predicts, but names no rule. Refused strings are left out."""

    @staticmethod
    def grow(rows: np.ndarray, verdicts: list[bool], columns: list[int], seed: int) -> _Fitted:
        from sklearn.ensemble import RandomForestClassifier

        forest = RandomForestClassifier(random_state=seed).set_params(max_features=0.5)
        return _Fitted(forest.fit(rows[:, columns], verdicts), columns)

    def predict(self, layout: Layout, cards: Sequence[Card]) -> list[float]:
        fitted = _fit(type(self), self.seed, layout)
        if fitted is None or not cards:
            return super().predict(layout, cards)
        rows = _features().rows([Trial(layout, card) for card in cards])[:, fitted.columns]
        return fitted.model.predict_proba(rows)[:, 1].tolist()


class Tree(Forest):
    """One decision tree, which is turned back into a rule."""

    @staticmethod
    def grow(rows: np.ndarray, verdicts: list[bool], columns: list[int], seed: int) -> _Fitted:
        """Among many features a greedy tree follows chance, so try the simplest few as well."""
        from sklearn.tree import DecisionTreeClassifier

        def grown(some: list[int]) -> _Fitted:
            tree = DecisionTreeClassifier(max_depth=DEEPEST_TREE, random_state=seed)
            return _Fitted(tree.fit(rows[:, some], verdicts), some)

        def cost(fitted: _Fitted) -> tuple[float, float]:
            return -fitted.model.score(rows[:, fitted.columns], verdicts), _bits(fitted)

        return min((grown(columns[:width]) for width in (8, 16, 32, 64, None)), key=cost)

    def hypotheses(self, layout: Layout, count: int = 5) -> list[Hypothesis]:
        evidence, fitted = constraints(layout), _fit(type(self), self.seed, layout)
        if fitted is None or count < 1:
            return []
        nodes = fitted.model.tree_
        tests = _tests(fitted)

        def branch(node: int) -> Node:
            feature = tests[node]
            if feature is None:
                return TRUE if nodes.value[node, 0].argmax() else FALSE
            yes, no = branch(nodes.children_right[node]), branch(nodes.children_left[node])
            return _case(feature.tree, yes, no)

        rule = simplify(Rule(branch(0)), budget=_SIMPLIFYING_BUDGET)
        if rule.contradictions(layout):
            return [Hypothesis(rule, 0.0)]
        odds_against = 2 ** min(_bits(fitted) - other_rule_bits(evidence), 1000)
        return [Hypothesis(rule, 1 / (1 + odds_against))]


def _tests(tree: _Fitted) -> list[Atom | None]:
    """The test at each node of the tree; none at a leaf."""
    return [
        _features().atoms[tree.columns[f]] if f >= 0 else None for f in tree.model.tree_.feature
    ]


def _bits(tree: _Fitted) -> float:
    return sum(test.bits + _BRANCH_BITS for test in _tests(tree) if test)


def _case(test: Node, yes: Node, no: Node) -> Node:
    if yes == no:
        return yes
    if {yes, no} == {TRUE, FALSE}:
        return test if yes == TRUE else negation(test)
    if no in (TRUE, FALSE):
        return Binary("and", test, yes) if no == FALSE else If(test, yes)
    if yes in (TRUE, FALSE):
        return Binary("or", test, no) if yes == TRUE else Binary("and", negation(test), no)
    return If(test, yes, no)


def _features() -> Features:
    return features("a_plain_test", "a_basic_condition", "a_moment", "a_past_test")


@lru_cache(maxsize=8)
def _fit(learner: type[Forest], seed: int, layout: Layout) -> _Fitted | None:
    """Nothing, until the layout shows both verdicts."""
    trials, verdicts = single_plays(layout)
    if len(set(verdicts)) < 2:
        return None
    rows = _features().rows(trials)
    # Of features that split the plays alike, keep the simplest.
    splits: dict[bytes, int] = {}
    for number, column in enumerate((rows ^ rows[0]).T):
        splits.setdefault(column.tobytes(), number)
    return learner.grow(rows, verdicts, list(splits.values()), seed % 2**32)
