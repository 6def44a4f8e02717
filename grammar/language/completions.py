"""What an author may mean by a quality that stands where a test is needed.

People leave out what they have just said: `card.suit != hearts or spades`. Putting `card is`
before the bare `spades` would give a valid rule with another meaning, so advice is made from the
comparison that it follows.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice, product
from typing import TypeAlias

from . import syntax as s
from .kinds import Kind, Value
from .printer import COMPARISON, level
from .syntax import Binary, Node, Number, Unary, Word
from .words import is_noun, is_rank

MOST_READINGS = 4
_CARD, _LAST = Word("card"), Word("last")
_VARYING = (_CARD, _LAST, Word("starter"), Word("line"), Word("position"))
_NEGATIVE = ("!=", "is not", "not in")

# Tests in reading order, each after the `and` or `or` that joins it to the one before.
_Phrase: TypeAlias = list[tuple[str, Node]]


class Completer:
    """`values` is what the compiler made of each node, by its id."""

    def __init__(self, values: Mapping[int, Value]) -> None:
        self.values = values

    def readings(self, node: Node, cards: tuple[Node, ...] = (_CARD,)) -> list[Node]:
        """The test in full, in each way that it may be meant, the likeliest first.

        A quality that follows no comparison is taken to be about one of the `cards`.
        """
        if self._is_bare(node):
            if _CARD in s.walk(node):
                return []
            return [_has(card, quality) for card in cards for quality in _as_spoken(node)]
        match node:
            case Binary("and" | "or"):
                return [_joined(phrase) for phrase in self._phrases(_flattened(node), cards)]
            case s.If(_, Binary() as then, Node() as rest) if self._may_go_on(then, rest):
                return []
            case s.If(condition, then, otherwise):
                others = self.readings(otherwise, cards) if otherwise else [None]
                ways = self.readings(condition, (_LAST, _CARD)), self.readings(then, cards), others
                return [s.If(*way) for way in islice(product(*ways), MOST_READINGS)]
            case Unary("not", operand):
                return [Unary("not", way) for way in self.readings(operand, cards)]
            case Binary("xor" | "unless", left, right):
                ways = product(self.readings(left, cards), self.readings(right, cards))
                return [replace(node, left=a, right=b) for a, b in islice(ways, MOST_READINGS)]
            case _:
                return [node]

    def left_behind(self, node: Node) -> Iterator[tuple[Node, Node]]:
        """Each bare quality in a chain that is meant to go with the comparison before it, and that
        comparison in full. Where a bare quality is valid, as in a tally, it is about `it`."""
        for (_, test), *rest in self._runs(_flattened(node)):
            if rest and isinstance(test, Binary) and self._is_alike(test, rest[0][1]):
                joint, quality = rest[0]
                of_it = self.values[id(test.left)].about_it and isinstance(test.left, Word)
                harmless = of_it and joint == "or" and test.operator not in _NEGATIVE
                if not harmless or _offset(test.right, quality):
                    yield quality, _among(test, [part for _, part in rest], offsets=True)

    def _may_go_on(self, then: Binary, otherwise: Node) -> bool:
        """As in `then card.rank > 5 else 2`, where `card is 2` may not be meant."""
        plain = then.operator in ("is", "==") and then.left == _CARD and not _varies(then.right)
        return _comparison_in(then) and not plain and self._is_bare(otherwise)

    def _is_bare(self, node: Node) -> bool:
        if isinstance(node, Binary | Unary) and node.operator in (*s.LOGIC, "not"):
            return all(map(self._is_bare, s.children(node)))
        value = self.values.get(id(node))
        if value is None or isinstance(node, s.If):
            return False
        return value.kind is not Kind.TRUTH or (isinstance(node, Word) and bool(value.about_it))

    def _runs(self, phrase: _Phrase) -> list[_Phrase]:
        """The phrase in pieces: a comparison with the bare qualities after it, or any one test."""
        runs: list[_Phrase] = []
        for joint, part in phrase:
            if runs and self._is_bare(part) and _comparison_in(runs[-1][0][1]):
                runs[-1].append((joint, part))
            else:
                runs.append([(joint, part)])
        return runs

    def _phrases(self, phrase: _Phrase, cards: tuple[Node, ...]) -> list[_Phrase]:
        choices: list[list[_Phrase]] = []
        for (joint, first), *rest in self._runs(phrase):
            if rest:
                ways = self._continued(first, rest)
                choices.append([[(joint, test), *others] for test, others in ways])
            elif self._is_bare(first) and (_varies(first) or isinstance(first, Number)):
                return []  # as in `2 or 3 == card.rank - last.rank`
            else:
                choices.append([[(joint, way)] for way in self.readings(first, cards)])
        combined = islice(product(*choices), MOST_READINGS)
        return [[part for piece in pieces for part in piece] for pieces in combined]

    def _continued(
        self, test: Node, rest: _Phrase, negated: bool = False
    ) -> list[tuple[Node, _Phrase]]:
        """The ways to take a comparison and the qualities after it: as one test, or as several."""
        if isinstance(test, Unary):
            ways = self._continued(test.operand, rest, negated=True)
            return [(Unary("not", first), others) for first, others in ways]
        assert isinstance(test, Binary)
        qualities = [quality for _, quality in rest]
        if len({joint for joint, _ in rest}) > 1 or any(_CARD in s.walk(q) for q in qualities):
            return []
        if isinstance(test.right, Number) and any(map(_starts_a_sum, qualities)):
            return []  # as in `card.rank is 1 or 2 + last.rank`
        apart: list[tuple[Node, _Phrase]] = [
            (test, [(joint, _has(subject, quality)) for joint, quality in rest])
            for subject in self._subjects(test.left, qualities[0])
        ]
        if test.operator in s.ORDERINGS:
            if _offset(test.right, qualities[0]):
                return []
            again: _Phrase = [(joint, replace(test, right=quality)) for joint, quality in rest]
            if all(map(_varies, qualities)):
                return [(test, again)]
            could_be_bounds = all(isinstance(quality, Number) for quality in qualities)
            return [(test, again), *apart] if could_be_bounds and _varies(test.right) else apart
        together = dict.fromkeys(_among(test, qualities, offsets) for offsets in (True, False))
        shared: list[tuple[Node, _Phrase]] = [(way, []) for way in together]
        if all(self._is_alike(test, quality) for quality in qualities):
            return shared
        return shared + apart if negated or test.operator in _NEGATIVE else apart

    def _subjects(self, compared: Node, quality: Node) -> list[Node]:
        """What a quality of its own may be about, after a comparison of `compared`."""
        if isinstance(compared, s.Attribute):
            return [compared.subject]
        if isinstance(quality, Number) or self.values[id(compared)].kind is Kind.CARD:
            return [compared]
        return [_CARD, compared]

    def _is_alike(self, test: Binary, quality: Node) -> bool:
        """Whether the quality could stand where the comparison's right side does, or its end."""
        if test.operator in s.ORDERINGS:
            return False
        if _offset(test.right, quality):
            return True
        # Of `{2, 3}` or `(2 or 3)`, the quality follows the last item; of a range, its end.
        before = test.right
        while isinstance(before, s.Set | s.Range) or level(before) < COMPARISON:
            before = s.children(before)[-1]
        if _varies(before) != _varies(quality):
            return False
        if _varies(quality) and test.operator in _NEGATIVE:  # is not last.suit or last.rank
            return True
        # A king is no likely value of a sum: in `card.rank + last.rank == 9 or king`, it is a card.
        is_worked_out = isinstance(test.left, Binary | s.Call)
        if is_worked_out and isinstance(quality, Word) and is_rank(quality):
            return False
        return self.values[id(before)].kind is self.values[id(quality)].kind


def _varies(node: Node) -> bool:
    return any(part in _VARYING or isinstance(part, s.Call) for part in s.walk(node))


def _comparison_in(test: Node) -> bool:
    if isinstance(test, Unary):
        return _comparison_in(test.operand)
    return isinstance(test, Binary) and test.operator in (*s.COMPARISONS, *s.MEMBERSHIP)


def _starts_a_sum(quality: Node) -> bool:
    return isinstance(quality, Binary) and isinstance(quality.left, Number) and _varies(quality)


def _is_negated(node: Node) -> bool:
    return isinstance(node, Unary) and node.operator == "not"


def _as_spoken(quality: Node) -> list[Node]:
    """The ways to mean it. `not hearts or spades` is neither, and `not hearts and kings` may be."""
    if not isinstance(quality, Binary) or quality.operator not in ("and", "or"):
        return [quality]
    first, *rest = s.chain(quality, quality.operator)
    if not _is_negated(first) or any(map(_is_negated, rest)):
        return [quality]
    neither = Unary("not", s.joined("or", [*s.children(first), *rest]))
    if quality.operator == "or":
        return [neither]
    words = [part for part in s.walk(quality) if not isinstance(part, Binary | Unary)]
    return [neither, quality] if all(map(is_noun, words)) else [quality]


def _has(subject: Node, quality: Node) -> Node:
    if isinstance(quality, Unary) and quality.operator == "not":
        return Binary("is not", subject, quality.operand)
    return Binary("is", subject, quality)


def _offset(value: Node, quality: Node) -> Node | None:
    """After `last.rank + 1`, a bare `2` may be `last.rank + 2`, and `-1` may be `last.rank - 1`."""
    match value, quality:
        case Binary("+" | "-" | "*" as sign, start, Number()), Number():
            return Binary(sign, start, quality)
        case Binary("+" | "-", start, Number()), Unary("-", Number() as step):
            return Binary("-", start, step)
        case _:
            return None


def _among(test: Binary, qualities: list[Node], offsets: bool) -> Node:
    """The comparison, widened to the qualities. With `offsets`, `+ 1 or 2` is `+ 1 or + 2`."""
    right = test.right
    if offsets:
        qualities = [_offset(right, quality) or quality for quality in qualities]
    items = right.items if isinstance(right, s.Set) else s.chain(right, "or")
    operator = "not in" if test.operator in _NEGATIVE else "in"
    return Binary(operator, test.left, s.Set((*items, *qualities)))


def _flattened(node: Node, joint: str = "", inside: str = "or") -> _Phrase:
    """A chain of `and` and `or` as it was written. A part in brackets stays whole."""
    if isinstance(node, Binary) and node.operator in ("and", inside):
        own = node.operator
        return _flattened(node.left, joint, own) + _flattened(node.right, own, own)
    return [(joint, node)]


def _joined(phrase: _Phrase) -> Node:
    alternatives: list[list[Node]] = []
    for joint, test in phrase:
        if joint != "and":
            alternatives.append([])
        alternatives[-1].append(test)
    return s.joined("or", (s.joined("and", tests) for tests in alternatives))
