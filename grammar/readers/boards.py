"""A board as it lies on the table: refused cards under, or beside, the card that they followed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..cards import Card
from ..errors import LayoutError
from ..events import Accepted, Event
from .blocks import Game, blocks_of
from .cells import bare, cards_mentioned, is_verdict, plain
from .doubts import TWO_LISTS, in_doubt
from .headings import Role, labels_main_line, names_verdicts
from .notation import read_notation, side_words
from .rows import Rows, transposed
from .tables import Column, Table


def read_stacks(stacks: Rows) -> list[Event]:
    """Each stack is a card of the main line, or a gap, and then the cells of its side line.

    >>> print(Layout.of(read_stacks([["5H", ""], ["6C", "KS 2C"], ["", "(3H", "4H)"], ["9D"]])))
    5H 6C [KS 2C (3H 4H)] 9D
    """
    words = [word for stack in stacks for word in _stack_words(stack)]
    try:
        return read_notation(" ".join(["[", *words, "]"]))
    except LayoutError:
        raise LayoutError("a bracket in a side line of the board lacks its partner") from None


def _stack_words(stack: Sequence[str]) -> list[str]:
    top, *under = stack
    main = [f"] {Card.parse(bare(top))} ["] if plain(top) else []
    return main + [word for cell in under if plain(cell) for word in side_words(bare(cell))]


def main_line_of(table: Table) -> Column | None:
    """None if the table is a log."""
    for column in table.columns:
        labelled = labels_main_line(column.title) is not None
        plays = column.role is Role.CARD and column.has_cards
        judges = names_verdicts(column.name) and any(map(_is_worded_verdict, column.cells))
        if (judges and not column.has_cards) or (plays and not labelled):
            return None
    return next((c for c in table.columns if c.has_cards and labels_main_line(c.title)), None)


def _is_worded_verdict(cell: str) -> bool:
    return is_verdict(cell) and not plain(cell).isdigit()


def read_labelled(table: Table, main: Column) -> Iterator[Game]:
    lines = [main]
    for before, column in pairwise([main, *table.columns]):
        numbers = any(plain(cell).isdigit() for cell in column.cells) and not column.has_cards
        goes_on = not column.title and before in lines and column is not table.columns[0]
        if not numbers and (goes_on or labels_main_line(column.title) is False):
            lines.append(column)
    for name, rows in blocks_of(table, lines, None):
        stacks = [[line.cells[row] for line in lines] for row in rows]
        for row, stack in zip(rows, stacks, strict=True):
            with table.at(row):
                _stack_words(stack)
        table.check_no_plays((column for column in table.columns if column not in lines), rows)
        are_lists = len(lines) == 2 and len(rows) > 1 and all(map(_is_packed, transposed(stacks)))
        if are_lists and "main" not in main.name:
            raise LayoutError(TWO_LISTS)
        yield Game(name, read_stacks(stacks))


def read_unlabelled(rows: Rows) -> list[Event] | None:
    """A board of cards alone, whose shape must say which way it runs. None if it is no board."""
    lines = _trimmed(rows)
    down = [line for line in lines if any(line)]
    across = [stack for stack in transposed(down) if any(stack)]
    if len(across) > 1 and all(plain(cell).isdigit() for cell in across[0] if cell):
        across = across[1:]
    down = transposed(across)
    if len(down) < 2 or len(across) < 2 or not all(map(_is_of_cards, (down[0], across[0]))):
        return None
    if any("(" in cell for row in down for cell in row):  # a string, or an aside?
        return None
    fitting = [stacks for stacks in (across, down) if all(map(_is_packed, stacks))]
    # After an empty row, a card in the first column may begin more of the main line.
    left = next(n for n, stack in enumerate(transposed(lines)) if any(map(cards_mentioned, stack)))
    parted = any(not any(above) and line[left] for above, line in pairwise(lines))
    if len(fitting) == 1 and not parted:
        return read_stacks(fitting[0])
    cards = [card for row in down for cell in row for card in cards_mentioned(cell)]
    raise in_doubt(list(map(Accepted, cards)), list(map(read_stacks, fitting)))


def _trimmed(rows: Rows) -> Rows:
    """Without the titles, and the numbers of the places, above the first card."""
    for number, row in enumerate(rows):
        words = [cell for cell in row if plain(cell) and not plain(cell).isdigit()]
        if len(words) > 1 or any(map(cards_mentioned, row)):
            return [[cell if plain(cell) else "" for cell in row] for row in rows[number:]]
    return []


def _is_of_cards(cells: Sequence[str]) -> bool:
    return all(cards_mentioned(cell) for cell in cells if cell)


def _is_packed(cells: Sequence[str]) -> bool:
    """Whether its cards begin in the first cell, and leave no gap."""
    filled = [bool(plain(cell)) for cell in cells]
    return filled[0] and filled == sorted(filled, reverse=True)
