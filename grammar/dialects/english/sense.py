"""Whether a reading is one that a person could have meant.

Loose English has many parses, and a wrong one mostly gives an absurd rule. To refuse it is safer.
"""

from collections.abc import Sequence

from ...language import syntax as s
from ...language.english.clauses import NO_CARD_IS_ACCEPTED
from ...language.syntax import FALSE, TRUE, Binary, Call, If, Node, Number, Unary, Word
from .holes import (
    BEFORE,
    CARD,
    COMING,
    OTHER,
    THAT,
    THEY,
    UNSPOKEN,
    mentions,
)
from .meaning import Judge
from .phrases import is_call
from .statements import PERMISSIONS
from .words import Token

# Each sentence of our own English has one of these.
_CAREFUL_WORDS = {"must", "may", "accepted", "either", "given", "holds", "some", "every"}


def is_literal(said: Sequence[Node], words: Sequence[Token]) -> bool:
    """Whole sentences that name every card, as our own English does, mean just what they say."""
    texts = [word.text for word in words]
    is_careful = texts[-1] == "." and not _CAREFUL_WORDS.isdisjoint(texts)
    permits = any(
        is_call(each, *PERMISSIONS, "may_if") and TRUE not in each.arguments for each in said
    )
    is_loose = mentions(s.List(tuple(said)), OTHER, BEFORE, COMING, UNSPOKEN, THEY, THAT)
    # "All other cards are rejected" may be the "otherwise" of the last "if" or of the whole rule.
    # In our own wording it always belongs to the last "if".
    rejects_rest = Call("rest", (FALSE,)) in said
    is_rest_unclear = rejects_rest and NO_CARD_IS_ACCEPTED not in " ".join(texts)
    return is_careful and not (permits or is_loose or is_rest_unclear)


def makes_sense(test: Node, judge: Judge) -> bool:
    if test in (TRUE, FALSE):
        return True
    has_pattern = any(isinstance(part, s.Repeats) for part in s.walk(test))
    if not (has_pattern or mentions(test, CARD, Word("position"))) or compares_with_itself(test):
        return False
    if judge.equal(test, TRUE) or judge.is_impossible(test):
        return False
    return not any(_is_absurd(part, judge) for part in s.walk(test))


def compares_with_itself(test: Node) -> bool:
    pairs = (part for part in s.walk(test) if isinstance(part, Binary))
    return any(pair.operator in (*s.COMPARISONS, "-") and pair.left == pair.right for pair in pairs)


def _is_absurd(part: Node, judge: Judge) -> bool:
    """A sum of plain numbers, or a case that never arises, always does or cannot be met."""
    match part:
        case Binary("+" | "-", Number(), Number()):
            return True
        case If(condition, then):
            if judge.is_impossible(condition) or judge.is_impossible(Unary("not", condition)):
                return True
            is_demand = then != FALSE and not isinstance(then, Unary)
            return is_demand and mentions(condition, CARD) and judge.excludes(condition, then)
        case _:
            return False
