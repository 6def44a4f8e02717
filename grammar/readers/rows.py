"""Rows of cells from text that has commas, semicolons, tabs or bars, or is set out in columns."""

import csv
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest
from typing import TypeAlias

from ..cards import INVISIBLE, SUIT_SPELLINGS, WRITTEN_CARD
from ..errors import LayoutError
from .cells import CARD, cards_mentioned, is_card, is_verdict, plain
from .headings import heading
from .notation import ARROW

Rows: TypeAlias = Sequence[Sequence[str]]

MOST_ROWS, MOST_CELLS = 100_000, 3_000_000
HEAD = 50  # rows, among which a table must begin
_TOO_LARGE = f"a log has at most {MOST_ROWS:,} rows and {MOST_CELLS:,} cells"

_RULED = re.compile(r"[-:=+|_\s\u2500-\u257f]*")
# Two spaces end a cell. On a board one is enough, and the brackets of a string cling to a card.
_PHRASE = re.compile(r"(?P<body>\S+(?: \S+)*)")
_PIECE = re.compile(
    rf"(?:[\[({{] ?)?(?P<body>{WRITTEN_CARD}(?!\w)|\S+(?: (?![\[({{]|{WRITTEN_CARD}(?!\w))\S+)*)"
    r"[\])}]*,?"
)


def rectangle(rows: Iterable[Sequence[str]]) -> Rows:
    """Rows of one length. A line that is only ruled across is empty."""
    found: list[list[str]] = []
    width = 0
    for row in rows:
        cells = [] if _RULED.fullmatch("".join(row)) else [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        found.append(cells)
        width = max(width, len(cells))
        if len(found) > MOST_ROWS or width * len(found) > MOST_CELLS:
            raise LayoutError(_TOO_LARGE)
    return [cells + [""] * (width - len(cells)) for cells in found]


def transposed(rows: Rows) -> Rows:
    return list(zip_longest(*rows, fillvalue=""))


def text_rows(text: str) -> Rows:
    """Split in the way that gives the most cells that mean something."""
    lines = re.sub("[│┃║]", "|", text).split("\n", MOST_ROWS)
    if len(lines) > MOST_ROWS:
        raise LayoutError(_TOO_LARGE)
    head = lines[:HEAD]
    delimiter = max("\t;,|", key=lambda one: _sense(_delimited(head, one)))
    if _sense(_delimited(head, delimiter)) > 1:
        return _without_stray_quote(rectangle(_delimited(lines, delimiter)))
    # Single spaces keep no place for an empty cell, so a board must line up but a log need not.
    if _is_board(head):
        return rectangle(max(_aligned(lines, _PHRASE), _aligned(lines, _PIECE), key=_sense))
    rows = max(_aligned(lines, _PHRASE), _delimited(lines, " "), key=_plays)
    return _without_stray_quote(rectangle(rows))


def _is_board(lines: list[str]) -> bool:
    """Some line has several cards, and no line has words after its first."""
    after = [CARD.split(INVISIBLE.sub("", line))[1:] for line in lines if cards_mentioned(line)]
    words = any(re.search(r"\w", text) for texts in after for text in texts)
    return any(len(texts) > 1 for texts in after) and not words


def _sense(rows: Rows) -> int:
    cells = (cell for row in rows[:HEAD] if len(row) > 1 for cell in row[:HEAD])
    return sum(is_card(c) or is_verdict(c) or heading(c) in ("card", "verdict") for c in cells)


def _plays(rows: Rows) -> int:
    """How many rows have a card or its suit, and how many a verdict."""
    cards = (any(is_card(c) or plain(c) in SUIT_SPELLINGS for c in row) for row in rows[:HEAD])
    return sum(cards) + sum(any(map(is_verdict, row)) for row in rows[:HEAD])


def _delimited(lines: list[str], delimiter: str) -> Rows:
    ended = (f"{line}\n" for line in lines)
    rows = csv.reader(ended, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    try:
        return list(rows)
    except csv.Error:
        return []


def _aligned(lines: list[str], cell: re.Pattern[str]) -> Rows:
    """A suit drawn as an emoji takes one place or two. The wrong width adds columns."""
    texts = {tuple(INVISIBLE.sub(width, line) for line in lines) for width in ("", " ")}
    ways = [rows for text in texts if (rows := _by_overlap(text, cell))]
    best = [rows for rows in ways if len(rows[0]) == min(len(other[0]) for other in ways)]
    return best[0] if best and best[0] == best[-1] else []


def _by_overlap(lines: Sequence[str], cell: re.Pattern[str]) -> Rows:
    """Cells that lie above one another share a column. No rows, if some cell lies under two."""
    rows = [list(islice(cell.finditer(re.sub(ARROW, _spaces, line)), MOST_ROWS)) for line in lines]
    body = [row for line, row in zip(lines, rows, strict=True) if not _is_title(line, row)]
    if any(
        "\t" in found.string for row in body for found in row[:1]
    ):  # its width is anyone's guess
        return []
    starts, reach = [0], -1
    for start, end in sorted({found.span("body") for row in body for found in row}):
        if start > reach >= 0:
            starts.append(start)
        reach = max(reach, end)
    if len(starts) * len(rows) > MOST_CELLS:
        return []
    table = []
    for line, row in zip(lines, rows, strict=True):
        cells = {bisect_right(starts, found.start("body")) - 1: found[0] for found in row}
        if _is_title(line, row):
            cells = {0: " ".join(line.split())}
        elif len(cells) < len(row):
            return []
        table.append([cells.get(column, "") for column in range(len(starts))])
    return table


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _is_title(line: str, cells: list[re.Match[str]]) -> bool:
    """Or an empty line. Neither keeps to the columns."""
    alone = len(cells) == 1 and not line.startswith(" ")
    words = alone and not is_card(line) and len(cards_mentioned(line)) < 2
    return words or bool(_RULED.fullmatch(line))


def _without_stray_quote(rows: Rows) -> Rows:
    for number, row in enumerate(rows, 1):
        for line in (line for cell in row for line in cell.split("\n")[1:]):
            if cards_mentioned(line) and any(map(is_verdict, re.split(r"[\s,;|]+", line))):
                raise LayoutError(f'row {number}: a stray " swallows the plays after it')
    return rows
