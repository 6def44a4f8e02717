"""The one writer of tables: as CSV, or as a workbook."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO, StringIO

from .wording import encodable

BYTE_ORDER_MARK = "\ufeff"  # at the start of a file, it tells Excel that the text is UTF-8


def as_csv(rows: Iterable[Mapping[str, object]], columns: Sequence[str]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it.

    >>> print(as_csv([{"name": "=1+1", "score": -3}], ["name", "score"]), end="")
    name,score
    '=1+1,-3
    """
    sheet = StringIO()
    writer = csv.writer(sheet, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row[name]) for name in columns] for row in rows)
    return sheet.getvalue()


def as_xlsx(rows: Iterable[Mapping[str, object]], columns: Sequence[str]) -> bytes:
    """It opens in columns whatever the computer's list separator, and text is never a formula."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"

    def cell(value: object) -> object:
        if not (value and isinstance(value, str)):
            return None if value == "" else value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", encodable(value)))
        text.data_type = "s"
        return text

    sheet.append(list(map(cell, columns)))
    for row in rows:
        sheet.append([cell(row[name]) for name in columns])
    book.save(file := BytesIO())
    return file.getvalue()


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = encodable(value).replace("\r", " ").replace("\0", " ")
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
