"""What a piece of the function may use: its variables, and the cards that are there."""

import builtins
import keyword
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from ..cards import DECK, SUITS
from ..language.kinds import NAMES, Kind
from .code import CHOICE, FALSE, TRUE, Code, choose, compare, listed, literal
from .unknowns import OF_A_CARD, Maybe, constant, maybe, seen_as, truth, unknown

LONG = 300  # characters, from which a part of a rule gets a variable

# Python's own names, the function's arguments, and the variables of its loops.
_TAKEN = {*keyword.kwlist, *dir(builtins), "card", "mainline", "c", "d", "n", "v", "fits"}
_NAMES_OF_CARDS = {-1: "last", -2: "second_last", -3: "third_last", 1: "starter"}
_VARIABLE = re.compile(r'(?<![\w."])[a-z]\w*', re.ASCII)


class Variables:
    """Each is set by statements that can always be run."""

    def __init__(self) -> None:
        self._statements: dict[str, str] = {}  # by the name
        self._names: dict[str, str] = {}  # by the statements, with a $ for the name

    def define(self, wish: str, statements: str) -> Code:
        """The variable that these statements set, where they call it `$`."""
        if statements not in self._names:
            wish = wish if re.fullmatch(r"[a-z](_?[a-z0-9])*", wish) else "value"
            names = (f"{wish}_{n}" if n > 1 else wish for n in count(1))
            name = next(n for n in names if n not in _TAKEN and n not in self._statements)
            self._names[statements] = name
            self._statements[name] = statements.replace("$", name)
        return Code(self._names[statements])

    def assign(self, wish: str, code: Code) -> Code:
        is_short = code.value is not None or code.text.isidentifier()
        return code if is_short else self.define(wish, f"$ = {code}")

    def needed_by(self, lines: Iterable[str]) -> list[str]:
        """The statements that must come before these lines."""
        wanted, needed = set(_VARIABLE.findall("\n".join(lines))), []
        for name, statements in reversed(self._statements.items()):
            if name in wanted:
                needed.append(statements)
                wanted.update(_VARIABLE.findall(statements))
        return needed[::-1]


class Scope:
    """For a line of exactly that length or, with None, for one that has every card asked for."""

    def __init__(self, variables: Variables, length: int | None, aces_high: bool) -> None:
        self.variables, self.length, self.aces_high = variables, length, aces_high
        self.shortest = 0  # the most cards that have been asked for
        self.ranks = (2, 14) if aces_high else (1, 13)
        self.suits = variables.define("suits", f"$ = [{listed(map(literal, SUITS))}]")
        self.in_play = self.card(Code("card"), "suit")
        self.each = self.card(Code("c"))  # in a loop over the line

    def has(self, cards: int) -> bool:
        self.shortest = max(self.shortest, cards)
        return self.length is None or self.length >= cards

    def position(self) -> Code:
        if self.length is not None:
            return literal(self.length + 1)
        return self.variables.define("position", "$ = len(mainline) + 1")

    def card_at(self, place: int) -> Maybe:
        """`line[place]`."""
        if not self.has(abs(place)):
            return unknown(Kind.CARD)
        name = _NAMES_OF_CARDS.get(place, f"card_{place}" if place > 0 else f"back_{-place}")
        card = Code(f"mainline[{place - 1 if place > 0 else place}]")
        return self.card(self.variables.assign(name, card), f"{name}_suit")

    def card(self, card: Code, variable_for_suit: str = "") -> Maybe:
        rank, own = Code(f"{card}.rank"), Code(f"{card}.suit")
        if self.aces_high:
            rank = choose(compare(rank, "==", literal(1)), literal(14), rank)
        # One benchmark's suit is its name, and the other's is an object that has the name.
        suit = Code(f"{own} if {own} in {self.suits} else {own}.suit_name", CHOICE)
        if variable_for_suit:
            suit = self.variables.assign(variable_for_suit, suit)
        features = (
            Maybe(Kind.NUMBER, rank, bounds=self.ranks),
            Maybe(Kind.SUIT, replace(suit, plain=own)),
            Maybe(Kind.COLOR, Code(f"{card}.color")),
        )
        return Maybe(Kind.CARD, features=features)

    def constant(self, kind: Kind, reading: int | None) -> Maybe:
        if reading is None:
            return unknown(kind)
        if kind is not Kind.CARD:
            return constant(kind, reading)
        card = DECK[reading]
        features = (
            constant(Kind.NUMBER, 14 if self.aces_high and card.rank == 1 else card.rank),
            constant(Kind.SUIT, SUITS.index(card.suit)),
            constant(Kind.COLOR, NAMES[Kind.COLOR].index(card.color)),
        )
        return Maybe(kind, features=features)

    def named(self, wish: str, value: Maybe) -> Maybe:
        """The same value, held in variables. It must not speak of the card of a loop."""
        if value.known == FALSE or value.code.plain:
            return value
        assign = self.variables.assign
        if value.kind is Kind.TRUTH and value.known != TRUE:
            return truth(assign(wish, value.surely), assign(f"{wish}_may_hold", value.possibly))
        known = value.known
        if value.kind is Kind.CARD:
            if all(len(feature.code.text) < LONG for feature in value.features):
                return replace(value, known=assign(f"{wish}_is_known", known))
            features = (self.named(wish, seen_as(value, kind)) for kind in OF_A_CARD)
            features = tuple(replace(feature, known=TRUE) for feature in features)
            return replace(value, known=assign(f"{wish}_is_known", known), features=features)
        known = assign(f"{wish}_is_known", known)
        code = value.code
        if code.value is None:
            code = assign(wish, choose(known, code, Code("None")))
        return replace(maybe(value.kind, code, known), bounds=value.bounds)
