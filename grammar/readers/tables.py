"""Columns under their headings: what a log and a labelled board have in common."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from ...support.errors import quoted
from ..errors import LayoutError
from .cells import ANSWERS, VERDICTS, cards_mentioned, is_card, is_verdict, plain
from .headings import Role, heading, labels_main_line, names_verdicts, role_of
from .rows import HEAD, Rows, transposed

# Under these headings, a card is no play and needs no checking.
_NO_PLAYS = (Role.NOTE, Role.NAME, Role.ROUND, Role.TIME, Role.HAND)


@dataclass(eq=False)
class Column:
    title: str
    cells: Sequence[str]

    @cached_property
    def name(self) -> str:
        return heading(self.title)

    @cached_property
    def role(self) -> Role:
        return role_of(self.name)

    @cached_property
    def has_cards(self) -> bool:
        return any(map(is_card, self.cells))

    @cached_property
    def has_codes(self) -> bool:
        """S1, S2, S3 with no known heading are likelier to be pupils than spades."""
        words = " ".join(filter(None, map(plain, self.cells)))
        return self.role is Role.UNKNOWN and bool(re.fullmatch(r"([a-z])\d+(?: \1\d+){2,}", words))

    def __str__(self) -> str:
        return quoted(self.name) if self.name else "a column with no heading"


@dataclass
class Table:
    columns: list[Column]
    first: int  # the number of the row after the header, counted from 1 as in a spreadsheet
    unit: str  # "row", or "column" if the plays run across

    @staticmethod
    def of(rows: Rows, start: int, unit: str) -> "Table":
        """`start` is the first row after the header and the titles."""
        for number, row in enumerate(rows[:start], 1):
            for title in row if number == start and _is_header(row) else [" ".join(row)]:
                if (cards := cards_mentioned(title)) and not _explains(title):
                    raise LayoutError(
                        f"{unit} {number}: {cards[0]} stands before the plays. If it is the "
                        f"starter, make it the first {unit}; if not, write 'note' in front of it"
                    )
        header = next(filter(_is_header, reversed(rows[:start])), [""] * len(rows[0]))
        columns = [Column(title, cells) for title, *cells in transposed([header, *rows[start:]])]
        return Table([c for c in columns if c.title or any(c.cells)], start + 1, unit)

    @property
    def rows(self) -> range:
        return range(len(self.columns[0].cells))

    def cells(self, row: int) -> list[str]:
        return [column.cells[row] for column in self.columns]

    @contextmanager
    def at(self, row: int) -> Iterator[None]:
        try:
            yield
        except LayoutError as error:
            raise LayoutError(f"{self.unit} {self.first + row}: {error}") from None

    def check_no_plays(self, columns: Iterable[Column], rows: list[int]) -> None:
        """These columns will not be read, so each card in them needs a heading that explains it."""
        for column in (c for c in columns if c.role not in _NO_PLAYS and not c.has_codes):
            for row in rows:
                if cards := cards_mentioned(column.cells[row]):
                    raise LayoutError(
                        f"{self.unit} {self.first + row}: is {cards[0]} under {column} a play? "
                        f"If so, give it a {self.unit} of its own; "
                        "if not, head it 'last card', 'hand' or 'note'"
                    )


def _is_header(row: Sequence[str]) -> bool:
    return sum(map(bool, row)) > 1 or any(map(labels_main_line, row))


def _explains(title: str) -> bool:
    """Whether a word such as "class" or "hand" comes just before each card, or "note" opens it."""
    name = heading(title)
    words = name.split()
    if title.startswith("#") or role_of(" ".join(words[:1])) in (Role.NOTE, Role.HAND):
        return not re.search(r"\b(start\w*|first)\b", name)
    before = [words[n - 1] for n, word in enumerate(words) if n and is_card(word)]
    return len(before) == len(cards_mentioned(title)) and {*map(role_of, before)} == {Role.NAME}


def after_header(rows: Rows) -> int | None:
    """The row after a header that we know, if there is one."""
    known: dict[int, int] = {}  # for each row that could be the header, how many headings we know
    for number, row in enumerate(rows[:HEAD]):
        if not any(map(is_card, row)) and _heads(row, rows[number + 1 :][:HEAD]):
            names = map(heading, row)
            known[number + 1] = sum(role_of(n) != Role.UNKNOWN or names_verdicts(n) for n in names)
        elif known and any(map(is_verdict, row)):
            break
    return max(known, key=known.__getitem__, default=None)


def _heads(row: Sequence[str], below: Rows) -> bool:
    names = list(map(heading, row))
    over_cards = [n for n in range(len(row)) if any(is_card(other[n]) for other in below)]
    if sum(labels_main_line(row[n]) is True for n in over_cards) == 1:
        return True
    if sum(map(bool, row)) < 2:
        return False
    if any(role_of(names[n]) is Role.CARD for n in over_cards):
        return True
    known = any(role_of(names[n]) is not Role.UNKNOWN for n in over_cards)
    named = any(role_of(name) is Role.CARD or "suit" in name for name in names)
    return (
        "card" in names or "suit" in names or ((known or named) and any(map(names_verdicts, names)))
    )


def _is_play(row: Sequence[str]) -> bool:
    return any(map(is_card, row)) and any(map(is_verdict, row))


def first_play(rows: Rows) -> int | None:
    """Where a log begins whose headings we do not know, if these rows are one."""
    carded = [n for n, row in enumerate(rows[:HEAD]) if any(map(is_card, row))]
    plays = [n for n in carded if _is_play(rows[n])]
    if not plays or 2 * len(plays) < len(carded) - 1:
        return None
    # A label and then several cards is a line of a board.
    crowded = [rows[n] for n in carded if sum(map(is_card, rows[n])) > 1]
    if any(len(plays) == 1 or _is_labelled(row) for row in crowded):
        return None
    start, sample = carded[0], rows[plays[-1]]
    # A play with a slip in its card must not pass for a header.
    while start and any(map(_are_alike, rows[start - 1], sample)):
        start -= 1
    return start


def _is_labelled(row: Sequence[str]) -> bool:
    return labels_main_line(next(filter(None, row))) is not None


def _are_alike(cell: str, of_play: str) -> bool:
    if is_card(of_play):
        return bool(re.fullmatch(r"\d+\w", plain(cell)))
    return any({plain(cell), plain(of_play)} <= words.keys() for words in (ANSWERS, VERDICTS))
