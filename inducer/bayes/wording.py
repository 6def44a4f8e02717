"""Tidies a rule as the grammar derives it into one as a dealer would write it."""

from functools import lru_cache

from ...grammar.analysis.card_sets import card_test
from ...grammar.analysis.explore import Budget
from ...grammar.analysis.negation import negation
from ...grammar.analysis.prune import cuts, rewrite
from ...grammar.cards import ALL
from ...grammar.language import syntax as s
from ...grammar.language.syntax import Binary, Node, Word
from ...grammar.layout import Layout
from ...grammar.rule import Rule

_CARD = Word("card")
_PRUNING_BUDGET = 40_000
_LONGEST_LIST = 18  # past this, a list of cards hides the pattern in them


@lru_cache(maxsize=1024)
def pruned(rule: Rule) -> Rule:
    """Without the parts that never matter."""
    return rewrite(rule, cuts, Budget(_PRUNING_BUDGET)).rule


@lru_cache(maxsize=1024)
def worded(tree: Node) -> Rule:
    rule = Rule(_tidy(tree))
    cards = rule.mask(Layout())
    if not rule.machine.registers and 0 < cards < ALL:  # a test of the card alone
        named = card_test(_CARD, cards)
        return Rule(named) if s.size(named) < min(s.size(rule.tree), _LONGEST_LIST) else rule
    return rule


def _quality(test: Node | None) -> Node | None:
    is_quality = isinstance(test, Binary) and (test.operator, test.left) == ("is", _CARD)
    return test.right if is_quality and isinstance(test, Binary) else None


def _tidy(tree: Node) -> Node:
    match node := s.rebuild(tree, _tidy):
        case s.Unary("not", s.Word("true" | "false") as constant):
            return s.FALSE if constant == s.TRUE else s.TRUE
        case s.Unary("not", operand):
            return negation(operand)
        case s.If(condition, then, s.Word("true")):
            return s.If(condition, then)
        case s.If(condition, s.Word("true"), Node() as otherwise):
            return s.If(negation(condition), otherwise)
        case s.Repeats(s.List(steps), True) if len(set(steps)) == 1:
            return steps[0]
        case s.Repeats(s.List(steps), from_starter):
            return s.Repeats(s.List(tuple(_quality(step) or step for step in steps)), from_starter)
        case s.Index(s.Table(keys, values, otherwise), key):
            qualities = tuple(filter(None, map(_quality, values)))
            if len(qualities) == len(values) and bool(otherwise) == bool(_quality(otherwise)):
                return Binary(
                    "is", _CARD, s.Index(s.Table(keys, qualities, _quality(otherwise)), key)
                )
    return node
