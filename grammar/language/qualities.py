"""What `is` means: a card, or one of its features, put against a quality."""

from collections.abc import Sequence
from dataclasses import replace

from ..cards import DECK, SUITS
from ..core.registers import WHOLE_CARD, It
from ..core.terms import UNKNOWN, Const, Term, apply, branch, const, fill, fold, look_up, read
from .kinds import SINGLE, Kind, Value, expect, made, mismatch
from .syntax import Node, Word
from .words import COLORS

IT = Value(Kind.CARD, Word("it"), read(It(WHOLE_CARD)), about_it=Word("it"))

_SUITS = tuple(SUITS.index(card.suit) for card in DECK)
_COLORS = tuple(COLORS.index(card.color) for card in DECK)


class Qualities:
    """Ranks depend on where the ace stands, so all of this does."""

    def __init__(self, aces_high: bool) -> None:
        self.ace = 14 if aces_high else 1
        self.lowest = 2 if aces_high else 1
        ranks = tuple(self.ace if card.rank == 1 else card.rank for card in DECK)
        self._tables = {Kind.NUMBER: ranks, Kind.SUIT: _SUITS, Kind.COLOR: _COLORS}

    def feature(self, subject: Value, kind: Kind) -> Term | None:
        """The subject seen as that kind, if it can be: a card's colour, a number's parity."""
        term = subject.term
        match subject.kind, kind:
            case own, wanted if own is wanted and own in SINGLE:
                return term
            case Kind.CARD, _ if kind in self._tables:
                return look_up(self._tables[kind], term)
            case Kind.CARD, Kind.PARITY:
                return apply("mod", look_up(self._tables[Kind.NUMBER], term), const(2))
            case Kind.NUMBER, Kind.PARITY:
                return apply("mod", term, const(2))
            case Kind.SUIT, Kind.COLOR:
                return apply("pick", term, *map(const, _COLORS[::13]))  # a card of each suit
            case _:
                return None

    def matches(self, subject: Value, quality: Value, node: Node) -> Value:
        """`subject is quality`."""

        def seen_as(kind: Kind) -> Term:
            term = self.feature(subject, kind)
            if term is None:
                raise mismatch(subject, quality, node)
            return term

        is_property = quality.about_it or isinstance(quality.term, Const)
        match quality.kind:
            case Kind.SET | Kind.LIST:
                tests = [self.matches(subject, item, node) for item in quality.parts]
                return made(Kind.TRUTH, node, fold("or", (t.term for t in tests)), *tests)
            case Kind.TABLE:
                return self.matches(subject, self.single(quality), node)
            case Kind.RANGE:
                low, high = quality.parts
                seen = seen_as(low.kind)
                term = apply("and", apply(">=", seen, low.term), apply("<=", seen, high.term))
                return made(Kind.TRUTH, node, term, subject, low, high)
            case Kind.PRIME:
                term = apply("prime", seen_as(Kind.NUMBER))
            case Kind.TRUTH if subject.kind is Kind.CARD and is_property:
                return made(Kind.TRUTH, node, fill(quality.term, subject.term), subject)
            case _:
                term = apply("==", seen_as(quality.kind), quality.term)
        return made(Kind.TRUTH, node, term, subject, quality)

    def test(self, value: Value) -> Value:
        """Where a test is needed, a bare quality asks about `it`."""
        value = self.single(value) if value.kind is Kind.TABLE else value
        if value.kind is Kind.TRUTH:
            return value
        if value.about_it or value.kind in (Kind.VERDICT, Kind.LINE):
            expect(value, Kind.TRUTH)
        return replace(self.matches(IT, value, value.node), about_it=value.node)

    def single(self, value: Value) -> Value:
        """One value. A table with no key looks up `it`."""
        if value.kind is Kind.TABLE:
            return replace(self.entry(value, IT, value.node), about_it=value.node)
        return expect(value, *SINGLE) if value.kind is Kind.LINE else value

    def unified(self, values: Sequence[Value]) -> list[Value]:
        """Alternatives, brought to one kind. Qualities of different kinds become tests of `it`."""
        values = [self.single(value) for value in values]
        if values[0].kind in SINGLE and all(value.kind is values[0].kind for value in values):
            return values
        return [self.test(value) for value in values]

    def entry(self, table: Value, key: Value, node: Node) -> Value:
        """The value of the first row whose quality the key has."""
        keys, values = table.parts
        tests = [self.matches(key, quality, node) for quality in keys.parts]
        options = self.unified(values.parts)
        term = options[-1].term if len(options) > len(tests) else UNKNOWN  # the table's else
        for test, option in reversed(list(zip(tests, options, strict=False))):
            term = branch(test.term, option.term, term)
        return made(options[0].kind, node, term, *tests, *options)
