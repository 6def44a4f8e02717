"""Layouts as text: `5H 6C [KD (3H 4H) {2C 9D}] 9S`, or a board of the UMBC course."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from ..cards import SPACED_CARD, Card, card_named
from ..errors import LayoutError
from ..events import Accepted, Event, NoPlay, Refused
from .logs import read_log, text_rows

_WORD = r"[^\s,;\[\](){}#]+"
_TOKEN = re.compile(
    rf"#.*|[\[\](){{}}]|{SPACED_CARD}|{_WORD}(?:[^\S\n]+of[^\S\n]+{_WORD})?", re.IGNORECASE
)
LONGEST_LAYOUT = 100_000  # plays
TOO_LONG = f"a layout holds at most {LONGEST_LAYOUT:,} plays"
_LONGEST_TEXT, _MOST_TOKENS = 100 * LONGEST_LAYOUT, 5 * LONGEST_LAYOUT
_QUOTES = "'\"‘’“”"


def write_events(events: Iterable[Event]) -> str:
    runs = groupby(events, lambda event: isinstance(event, Accepted))
    written = [(on_main_line, " ".join(map(str, run))) for on_main_line, run in runs]
    return " ".join(text if on_main_line else f"[{text}]" for on_main_line, text in written)


def is_record(text: str) -> bool:
    return bool(re.match(r'\s*\{\s*"', text))


def read_events(text: str) -> list[Event]:
    """From the notation, a board or a log."""
    if not isinstance(text, str):
        raise TypeError(f"expected the text of a layout, not {type(text).__name__}")
    if len(text) > _LONGEST_TEXT:
        raise LayoutError(f"{TOO_LONG}, in at most {_LONGEST_TEXT // 10**6} MB")
    text = text.replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    if is_record(text):
        raise LayoutError("this is JSON; for a game record, give its file to load_layout")
    if re.fullmatch(rf"\s*\[\s*[{_QUOTES}][^\[\]]*\]\s*", text):
        raise LayoutError("square brackets mean refused cards; write a main line without them")
    try:
        reader = _Reader(text)
        events = reader.board() if reader.is_board() else reader.line()
        return list(islice(events, LONGEST_LAYOUT + 1))  # one too many, for Layout to refuse
    except LayoutError:
        if not (rows := text_rows(text)):
            raise
    return list(islice(read_log(rows), LONGEST_LAYOUT + 1))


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
        while self.peek():
            if self.peek() == "[":
                yield from self.side_line()
            else:
                yield Accepted(self.card())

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
            return card_named(word.strip(_QUOTES)) or Card.parse(word)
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
