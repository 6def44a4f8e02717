"""Layouts as text: `5H 6C [KD (3H 4H) {2C 9D}] 9S`, or a board of the UMBC course."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from ..cards import WRITTEN_CARD, Card, card_named
from ..errors import LayoutError
from ..events import Accepted, Event, NoPlay, Refused

LONGEST_LAYOUT = 100_000  # plays
TOO_LONG = f"a layout holds at most {LONGEST_LAYOUT:,} plays"
_MOST_TOKENS = 5 * LONGEST_LAYOUT

QUOTES = "'\"‘’“”"
_TIPS = ">→⇒⟶⟹⇨⇾↦➔➙➜➝➞➡➤⭢⮕▶►»›"
ARROW = rf"[-–—=]{{0,3}}[{_TIPS}]+"
# A dash that clings to one card only, as in -KS, may well mark it as refused.
_LINK = rf"{ARROW}|\||(?<=\S )[-–—](?= )|(?<=\S)[-–—](?=\S)"
_LETTER = rf"[^\s,;\[\](){{}}#|{_TIPS}]"
_TOKEN = re.compile(
    rf"(?=[^\s,;])(?:#.*|[\[\](){{}}]|(?P<link>{_LINK})"
    rf"|[{QUOTES}]*{WRITTEN_CARD}[{QUOTES}]*(?:(?!{_LETTER})|(?={_LINK}))"
    rf"|{_LETTER}+(?: +(?i:of) +{_LETTER}+)?)"
)


def write_events(events: Iterable[Event]) -> str:
    runs = groupby(events, lambda event: isinstance(event, Accepted))
    written = [(on_main_line, " ".join(map(str, run))) for on_main_line, run in runs]
    return " ".join(text if on_main_line else f"[{text}]" for on_main_line, text in written)


def read_notation(text: str) -> list[Event]:
    reader = _Reader(text)
    events = reader.board() if reader.is_board() else reader.line()
    return list(islice(events, LONGEST_LAYOUT + 1))  # one too many, for Layout to refuse


def side_words(text: str) -> list[str]:
    """The cards of part of a side line, and the brackets of its strings and no-plays."""
    words = [token[0] for token in _TOKEN.finditer(text) if token[0] not in "[]"]
    return [word if word in "(){}" else str(_card(word)) for word in words]


def _card(word: str) -> Card:
    return card_named(word) or Card.parse(word.strip(QUOTES) or word)


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.unread = (token for token in _TOKEN.finditer(text) if token[0][0] != "#")
        self.tokens = list(islice(self.unread, 4))
        self.taken = 0

    def is_board(self) -> bool:
        """A board opens with a pair, `[(card, [`, which our notation never does."""
        opening = [token[0] for token in self.tokens[:4]]
        return opening[:2] in (["[", "("], ["[", "["]) and opening[3:] == ["["]

    def line(self) -> Iterator[Event]:
        linked: set[bool] = set()  # of each card after the starter: whether an arrow led to it
        started = arrow = False
        while word := self.peek():
            if word == "[":
                yield from self.side_line()
            elif self.tokens[self.taken]["link"]:
                arrow = True
                self.taken += 1
            else:
                yield Accepted(self.card())
                if started:
                    linked.add(arrow)
                # "5H → 6C, 6C → 9D" is no line of four cards.
                if len(linked) > 1:
                    reason = "put an arrow or a dash between all the accepted cards, or none"
                    raise self.error(reason, self.taken - 1)
                started, arrow = True, False

    def side_line(self) -> Iterator[Event]:
        for _ in self.between("[", "]"):
            if self.peek() == "(":
                yield Refused(self.cards("(", ")", 52))
            elif self.peek() == "{":
                yield NoPlay(self.cards("{", "}", 1000))
            else:
                yield Refused((self.card(),))

    def board(self) -> Iterator[Event]:
        for _ in self.between("[", "]"):
            opener, closer = ("[", "]") if self.peek() == "[" else ("(", ")")
            for _ in self.between(opener, closer):
                yield Accepted(self.card())
                yield from self.side_line()
        if self.peek():
            raise self.error("the board has ended, but more follows", self.taken)

    def cards(self, opener: str, closer: str, most: int) -> tuple[Card, ...]:
        cards = tuple(self.card() for _ in self.between(opener, closer))
        if not 0 < len(cards) <= most:
            count = f"at most {most:,}" if cards else "no"
            raise self.error(f"{opener}{closer} holds {count} cards", self.taken - 1)
        return cards

    def between(self, opener: str, closer: str) -> Iterator[None]:
        """Take a pair of brackets, yielding whenever there is more to read inside."""
        opened = self.taken
        if self.peek() != opener:
            raise self.error(f"expected {opener}", opened)
        self.taken += 1
        while self.peek() != closer:
            if not self.peek():
                raise self.error(f"this {opener} is never closed with {closer}", opened)
            yield
        self.taken += 1

    def card(self) -> Card:
        word = self.peek()
        self.taken += 1
        if word in "[](){}":
            raise self.error(
                f"expected a card, not {word}; refusals are written [KD JH], "
                "a refused string [(3H 4H)] and a no-play [{3H 4H}]",
                self.taken - 1,
            )
        try:
            return _card(word)
        except LayoutError as error:
            raise self.error(str(error), self.taken - 1) from None

    def peek(self) -> str:
        if self.taken == len(self.tokens):
            if self.taken > _MOST_TOKENS:
                raise LayoutError(TOO_LONG)
            self.tokens += islice(self.unread, 1000)
        return self.tokens[self.taken][0] if self.taken < len(self.tokens) else ""

    def error(self, reason: str, token: int) -> LayoutError:
        at = self.tokens[token].start() if token < len(self.tokens) else len(self.text)
        line, column = self.text.count("\n", 0, at) + 1, at - self.text.rfind("\n", 0, at)
        return LayoutError(f"layout, line {line}, column {column}: {reason}")
