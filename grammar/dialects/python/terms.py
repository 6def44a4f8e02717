"""Terms: the numbers, tests and cards that depend on the play.

A term has Python's value wherever the program reaches it. Elsewhere it may be anything, unknown
included, and the tests that lead to it keep that from mattering. Equal terms are one object.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from ...core.operators import Bounds
from ...errors import RuleError
from ...language.kinds import Kind
from ...layout import LONGEST_LAYOUT
from .limits import DEEPEST, LARGEST_NUMBER, MOST_PARTS, MOST_VALUES, TOO_LARGE, spend

TALLIES = ("any", "count", "sum", "highest", "lowest", "run", "latest")
# What is read from the play, as opposed to worked out from other terms.
_INPUTS = ("rank", "suit", "position", "place", "same card", *TALLIES)


@dataclass(frozen=True, eq=False, repr=False)
class Term:
    operator: str
    parts: tuple["Term", ...]
    detail: Any  # what the operator needs beside its parts, such as a constant's value
    kind: Kind
    low: int
    high: int
    size: int
    depth: int
    read: tuple["Term", ...]  # the inputs among its parts
    its: frozenset[Hashable]  # the loops whose card it speaks of
    has_cases: bool  # if so, it may be known though one of its inputs is not

    @property
    def inputs(self) -> tuple["Term", ...]:
        return (self,) if self.operator in _INPUTS else self.read

    @property
    def is_constant(self) -> bool:
        return self.operator == "constant"

    @property
    def has_few_values(self) -> bool:
        return self.kind is not Kind.TRUTH and self.high - self.low < MOST_VALUES


_shared: WeakValueDictionary[Hashable, Term] = WeakValueDictionary()


def term(
    operator: str, kind: Kind, *parts: Term, detail: Hashable = None, bounds: Bounds = (0, 1)
) -> Term:
    spend(1 + len(parts) // 2)
    key = operator, kind, parts, detail
    if known := _shared.get(key):
        return known
    size = 1 + sum(part.size for part in parts)
    depth = 1 + max((part.depth for part in parts), default=0)
    if size > MOST_PARTS or depth > DEEPEST:
        raise RuleError(TOO_LARGE)
    if max(map(abs, bounds)) > LARGEST_NUMBER:
        raise RuleError("the numbers here could grow too large to be exact")
    read = tuple(dict.fromkeys(found for part in parts for found in part.inputs))
    its = frozenset[Hashable]().union(*(part.its for part in parts if operator not in TALLIES))
    its = frozenset([detail]) if operator == "it" else its
    has_cases = operator in ("if", "and", "or") or any(part.has_cases for part in parts)
    made = Term(operator, parts, detail, kind, *bounds, size, depth, read, its, has_cases)
    return _shared.setdefault(key, made)


def number(value: int) -> Term:
    return term("constant", Kind.NUMBER, detail=int(value), bounds=(int(value), int(value)))


FALSE, TRUE = (term("constant", Kind.TRUTH, detail=truth) for truth in (False, True))
ZERO, ONE = number(0), number(1)
CARD = term("card", Kind.CARD)
IT = term("it", Kind.CARD)  # inside a tally
POSITION = term("position", Kind.NUMBER, bounds=(1, LONGEST_LAYOUT + 1))
LATE = 128  # in a set of positions, this one stands for all the later ones too


def new_it() -> Term:
    """Each card of the line in turn, for one loop."""
    return term("it", Kind.CARD, detail=object())


def line_card(place: int) -> Term:
    """Our `line[place]`, which counts from 1, or back from -1."""
    return term("line", Kind.CARD, detail=place)


def rank_of(card: Term) -> Term:
    return term("rank", Kind.NUMBER, card, bounds=(1, 13))


def suit_of(card: Term) -> Term:
    """The suit's place in `SUITS`."""
    return term("suit", Kind.SUIT, card, bounds=(0, 3))


def values_of(key: Term) -> range:
    return range(key.low, (LATE if key is POSITION else key.high) + 1)
