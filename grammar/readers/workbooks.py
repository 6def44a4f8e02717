"""The log in an .xlsx file."""

import warnings
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

from ..errors import LayoutError
from .logs import MOST_COLUMNS, MOST_ROWS, Rows, count_plays, first_play

LARGEST_UNPACKED = 5_000_000  # bytes of XML; pictures do not count


def is_workbook(data: bytes) -> bool:
    """A zip file, or the older container of .xls."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def workbook_rows(data: bytes, name: str) -> Rows:
    try:
        sheets = _sheets(data)
    except LayoutError:
        raise
    except Exception:  # openpyxl lets through whatever its XML and zip readers raise
        raise LayoutError(f"{name} is damaged, or no .xlsx file; save it as .xlsx or CSV") from None
    logs = {title: rows for title, rows in sheets.items() if count_plays(rows) > 0}
    logs = {title: rows for title, rows in logs.items() if _is_headed(rows)} or logs
    if len(logs) > 1:
        raise LayoutError(f"{name} has a log on several sheets ({', '.join(logs)}); keep one")
    if not logs:
        raise LayoutError(f"no sheet of {name} has a column of cards and one of verdicts")
    return next(iter(logs.values()))


def _is_headed(rows: Rows) -> bool:
    """A sheet of notes may happen to hold `7C` beside a 1."""
    return bool(first_play(rows)) and count_plays(rows) > 1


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
            cells = [["" if c is None else str(c) for c in row[:MOST_COLUMNS]] for row in rows]
            if len(cells) > MOST_ROWS and any(cells[-1]):
                raise LayoutError(f"a log has at most {MOST_ROWS:,} rows")
            sheets[sheet.title] = cells
    return sheets
