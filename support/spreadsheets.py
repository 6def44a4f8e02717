"""The one CSV writer."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO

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


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = encodable(value).replace("\r", " ").replace("\0", " ")
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
