"""Questions about what a candidate reading means, all answered by `compare`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from random import Random

from ...analysis.compare import compare_within
from ...analysis.explore import Budget
from ...cards import ALL, DECK
from ...errors import RuleError
from ...events import Accepted
from ...language import syntax as s
from ...language.parser import parse
from ...language.printer import show
from ...language.syntax import FALSE, TRUE, Binary, Node, Unary
from ...layout import Layout
from ...rule import Rule
from .errors import TooIntricate

_LONGEST_PROOF = 100_000  # in the work of `compare`; what is not proved by then counts as different
_PROOF_WORK_IN_OURS = 15
_WORK_OF_A_RULE, _WORK_OF_A_LETTER, _WORK_OF_A_VERDICT = 100, 2, 8
_WORK_OF_A_STEP = 2  # of compiling


class Judge:
    """Compiles tests under a rule's preamble: its own names, and whether aces are high."""

    def __init__(self, preamble: list[Node], budget: Budget, literal: bool = False) -> None:
        self.preamble, self.budget = preamble, budget
        self.literal = literal  # the text is taken at its word, even where that is absurd
        self._rules: dict[Node, Rule | None] = {}

    def rule(self, test: Node) -> Rule | None:
        """None if the test makes no sense, as "the suit is 7" does not, or is beyond a limit."""
        if test not in self._rules:
            text = show(s.sentences(*self.preamble, test))
            self._spend(_WORK_OF_A_RULE + _WORK_OF_A_LETTER * len(text))
            try:
                rule = Rule(parse(text))
            except RuleError:
                rule = None
            self._spend(_WORK_OF_A_STEP * (rule.compiled.steps if rule else 0))
            self._rules[test] = rule
        return self._rules[test]

    def _spend(self, work: int) -> None:
        if not self.budget.spend(work):
            raise TooIntricate

    def equal(self, one: Node, other: Node) -> bool:
        rules = self.rule(one), self.rule(other)
        return bool(rules[0] and rules[1] and proved_equal(rules[0], rules[1], self.budget))

    def implies(self, one: Node, other: Node) -> bool:
        return self.equal(one, Binary("and", one, other))

    def is_impossible(self, test: Node) -> bool:
        """Whether it holds for no card, whatever the last card, on lines of a few lengths."""
        return not any(self._masks(test, _short_lines()))

    def excludes(self, one: Node, other: Node) -> bool:
        """Whether the first can hold, but never with the second."""
        return not self.is_impossible(one) and self.is_impossible(Binary("and", one, other))

    def has_dead_end(self, test: Node) -> bool:
        return not all(self._masks(test, _short_lines()[: len(DECK)]))

    def _masks(self, test: Node, layouts: Sequence[Layout]) -> Iterator[int]:
        """Of a test that makes no sense by itself nothing is known, so every card may fit."""
        rule = self.rule(test)
        for layout in layouts:
            self._spend(_WORK_OF_A_VERDICT)
            yield rule.mask(layout) if rule else ALL

    def idle_parts(self, test: Node) -> int:
        """How many of its parts do nothing. People seldom say such parts."""
        return sum(self.equal(test, other) for other in (TRUE, *_with_a_part_less(test)))


@cache
def _short_lines() -> list[Layout]:
    """Each card as the last of one, two, three and four."""
    lines = (
        [*Random(card.index).sample(DECK, before), card] for before in range(4) for card in DECK
    )
    return [Layout.of(map(Accepted, line)) for line in lines]


def proved_equal(one: Rule, other: Rule, budget: Budget) -> bool:
    own = Budget(_LONGEST_PROOF)
    verdict = compare_within(one, other, own).verdict
    if not budget.spend(_WORK_OF_A_RULE + (_LONGEST_PROOF - own.left) // _PROOF_WORK_IN_OURS):
        raise TooIntricate
    return verdict == "equal"


def _with_a_part_less(test: Node) -> Iterator[Node]:
    match test:
        case Binary("and" | "or", left, right):
            yield from (left, right)
            yield from (replace(test, left=less) for less in _with_a_part_less(left))
            yield from (replace(test, right=less) for less in _with_a_part_less(right))
        case Unary("not", operand):
            yield from (Unary("not", less) for less in _with_a_part_less(operand))
        case s.If(_, then, otherwise):
            if then not in (TRUE, FALSE):
                yield from (replace(test, then=less) for less in (FALSE, *_with_a_part_less(then)))
            if isinstance(otherwise, s.If):  # leave out the next case
                yield replace(test, otherwise=otherwise.otherwise)
        case _:
            return
