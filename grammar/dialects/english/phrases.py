"""Questions about the meaning of a phrase, and its parts."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeGuard

from ...cards import SUITS
from ...language import syntax as s
from ...language.syntax import Binary, Call, Node, Number, Unary, Word
from ...language.words import COLORS, PARITIES, RANK_NAMES, is_rank
from .holes import (
    HIGH,
    LOW,
    NUMBER_CARD,
    mentions,
)

_FEATURE_OF = dict.fromkeys((*SUITS, *COLORS, "suit", "color"), "suit")
_FEATURE_OF |= dict.fromkeys((*PARITIES, "face", "prime", "rank", "parity"), "rank")

# Calls that say how a phrase was worded, for whoever takes it in. They mean just what they hold.
MARKS = ("spoken_and", "after_a_comma", "in_brackets", "only_this", "in_doubt")
MARKS += ("open_list", "recent", "signed")


def missing(what: str) -> Node:
    return Call("missing", (Word(what),))


def is_call(node: Node, *names: str) -> TypeGuard[Call]:
    return isinstance(node, Call) and node.name in names


def items(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, s.List) else (node,)


def unmarked(test: Node) -> Node:
    return test.arguments[0] if isinstance(test, Call) and test.name in MARKS else test


def each(listed: Node, change: Callable[[Node], Node]) -> Node:
    """The change made to each item of "suit or rank", with the joints kept."""
    is_joint = isinstance(listed, Binary) and listed.operator in s.LOGIC
    if is_joint or isinstance(listed, Unary) or unmarked(listed) is not listed:
        return s.rebuild(listed, lambda item: each(item, change))
    return change(listed)


@lru_cache(4096)
def features(test: Node) -> frozenset[str]:
    """Whether a test looks at ranks, at suits or at both."""
    found = {"rank"} if mentions(test, LOW, HIGH, NUMBER_CARD) else set()
    for node in s.walk(test):
        if isinstance(node, s.CardName):
            found |= {"rank", "suit"}
        elif is_rank(node):
            found.add("rank")
        elif isinstance(node, Word | s.Attribute):
            name = node.text if isinstance(node, Word) else node.name
            found |= {_FEATURE_OF[name]} if name in _FEATURE_OF else set()
    return frozenset(found)


def quality_in(test: Node) -> Node:
    return test.right if isinstance(test, Binary) and test.operator == "is" else test


def is_membership(test: Node) -> bool:
    return isinstance(test, Binary) and test.operator == "is"


def rank_of(card: Node) -> Node:
    return s.Attribute(card, "rank")


def value_of(rank: Node) -> int | None:
    if isinstance(rank, Word):
        return RANK_NAMES.get(rank.text)
    return rank.value if isinstance(rank, Number) else None
