"""The games in rows of cells, whether they are a log or a board and run down or across."""

from collections.abc import Sequence
from itertools import pairwise

from .blocks import Game
from .boards import main_line_of, read_labelled, read_unlabelled
from .cells import is_card
from .headings import labels_main_line
from .logs import read_log
from .rows import Rows, transposed
from .tables import Table, after_header, first_play


def read_sheet(rows: Rows) -> list[Game]:
    """No games, if the rows are neither a log nor a board."""
    if (start := _start(rows)) is not None:
        return _read_table(Table.of(rows, start, "row"))
    mains = [number for number, row in enumerate(rows) if _is_main_line(row)]
    if len(mains) > 1:
        spans = pairwise([0, *mains[1:], len(rows)])
        boards = zip(mains, (_read_across(rows[begin:end]) for begin, end in spans), strict=True)
        return [Game(f"from row {n + 1}", game.events) for n, games in boards for game in games]
    if games := _read_across(rows):
        return games
    return [Game("", events)] if (events := read_unlabelled(rows)) else []


def _start(rows: Rows) -> int | None:
    return after_header(rows) or first_play(rows)


def _read_across(rows: Rows) -> list[Game]:
    turned = transposed(rows)
    start = _start(turned)
    return [] if start is None else _read_table(Table.of(turned, start, "column"))


def _is_main_line(row: Sequence[str]) -> bool:
    return bool(labels_main_line(next(filter(None, row), ""))) and any(map(is_card, row))


def _read_table(table: Table) -> list[Game]:
    main = main_line_of(table)
    return list(read_labelled(table, main) if main else read_log(table))
