"""The games in an .xlsx file."""

import warnings
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

from ...support.errors import quoted
from ..errors import LayoutError
from .blocks import Game
from .cells import is_card, is_verdict
from .rows import MOST_ROWS, Rows, rectangle, transposed
from .sheets import read_sheet
from .tables import after_header

LARGEST_UNPACKED = 5_000_000  # bytes of XML; pictures do not count


def is_workbook(data: bytes) -> bool:
    """A zip file, or the older container of .xls."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(data: bytes, name: str) -> list[Game]:
    try:
        sheets = _sheets(data)
    except LayoutError:
        raise
    except Exception:  # openpyxl lets through whatever its XML and zip readers raise
        raise LayoutError(f"{name} is damaged, or no .xlsx file; save it as .xlsx or CSV") from None
    games = []
    for title, rows in sheets.items():
        sheet = f"sheet {quoted(title)}"
        try:
            found = read_sheet(rows) if len(sheets) == 1 or _may_hold_a_game(rows) else []
        except LayoutError as error:
            raise LayoutError(f"{name}, {sheet}: {error}") from None
        games += [Game(f"{sheet} {game.name}".strip(), game.events) for game in found]
    if not games:
        raise LayoutError(
            f"no sheet of {name} has a column of cards and one of verdicts, "
            "or a board with lines labelled 'main' and 'side'"
        )
    return games


def _may_hold_a_game(rows: Rows) -> bool:
    """A sheet of notes may happen to hold `7C` beside a 1, and a blank form holds only headings."""
    if start := after_header(rows):
        return any(is_card(c) or (is_verdict(c) and c != "1") for row in rows[start:] for c in row)
    return sum(is_card(cell) for row in rows for cell in row) > 1 or bool(
        after_header(transposed(rows))
    )


def _sheets(data: bytes) -> dict[str, Rows]:
    from openpyxl import load_workbook

    parts = ZipFile(BytesIO(data)).infolist()
    if sum(part.file_size for part in parts if "/media/" not in part.filename) > LARGEST_UNPACKED:
        megabytes = LARGEST_UNPACKED // 10**6
        raise LayoutError(f"a workbook unpacks to at most {megabytes} MB; save it as CSV")
    sheets: dict[str, Rows] = {}
    with warnings.catch_warnings(action="ignore"):
        workbook: Any = load_workbook(BytesIO(data), read_only=True, data_only=True)
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # some programs write wrong ones
            rows = islice(sheet.iter_rows(values_only=True), MOST_ROWS + 1)
            sheets[sheet.title] = rectangle(["" if c is None else str(c) for c in r] for r in rows)
    return sheets
