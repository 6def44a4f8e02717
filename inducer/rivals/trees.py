"""Decision trees from scikit-learn."""

from functools import partial

import numpy as np

from ...grammar.analysis.negation import negation
from ...grammar.analysis.simplify import simplify
from ...grammar.analysis.wording import worded
from ...grammar.constraints import constraints
from ...grammar.language.syntax import FALSE, TRUE, Binary, If, Node
from ...grammar.layout import Layout
from ..learner import Hypothesis, other_rule_bits
from .classifier import Classifier, Fitted, card_features, fit
from .features import Feature

DEEPEST_TREE = 12
_BRANCH_BITS = 3
_SIMPLIFYING_BUDGET = 600_000


class Forest(Classifier):
    """A random forest. It predicts, but names no rule."""

    def __init__(self, seed: int = 0) -> None:
        from sklearn.ensemble import RandomForestClassifier

        super().__init__(RandomForestClassifier().set_params(max_features=0.5), seed)


class Tree(Classifier):
    """One decision tree, which is turned back into a rule."""

    def __init__(self, seed: int = 0) -> None:
        from sklearn.tree import DecisionTreeClassifier

        super().__init__(DecisionTreeClassifier(max_depth=DEEPEST_TREE), seed)

    def grow(self, rows: np.ndarray, verdicts: list[bool], columns: list[int]) -> Fitted:
        """Among many features a greedy tree follows chance, so try the simplest few as well."""
        grown = partial(super().grow, rows, verdicts)

        def cost(fitted: Fitted) -> tuple[float, float]:
            return -fitted.model.score(rows[:, fitted.columns], verdicts), _bits(fitted)

        return min((grown(columns[:width]) for width in (8, 16, 32, 64, None)), key=cost)

    def hypotheses(self, layout: Layout, count: int = 5) -> list[Hypothesis]:
        evidence, fitted = constraints(layout), fit(self, layout)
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

        rule = simplify(worded(branch(0)), budget=_SIMPLIFYING_BUDGET)
        if rule.contradictions(layout):
            return [Hypothesis(rule, 0.0)]
        odds_against = 2 ** min(_bits(fitted) - other_rule_bits(evidence), 1000)
        return [Hypothesis(rule, 1 / (1 + odds_against))]


def _tests(tree: Fitted) -> list[Feature | None]:
    """The test at each node of the tree; none at a leaf."""
    tests = card_features().tests
    return [tests[tree.columns[f]] if f >= 0 else None for f in tree.model.tree_.feature]


def _bits(tree: Fitted) -> float:
    return sum(test.bits + _BRANCH_BITS for test in _tests(tree) if test)


def _case(test: Node, yes: Node, no: Node) -> Node:
    """`if test then yes else no`, without a branch that is only true or false."""
    if yes == no:
        return yes
    if {yes, no} == {TRUE, FALSE}:
        return test if yes == TRUE else negation(test)
    if no in (TRUE, FALSE):
        return Binary("and", test, yes) if no == FALSE else If(test, yes)
    if yes in (TRUE, FALSE):
        return Binary("or", test, no) if yes == TRUE else Binary("and", negation(test), no)
    return If(test, yes, no)
