"""The way in: a layout from the bytes of a file, whose kind is told from its content."""

from ...support.errors import EleusisError
from ...support.files import decode
from ..layout import Layout
from .logs import read_log
from .workbooks import is_workbook, workbook_rows


def read_layout(data: bytes, name: str) -> Layout:
    """From our notation, a UMBC board, or a log in CSV, TSV or .xlsx.

    >>> print(read_layout(b"card,verdict\\n5H,yes\\nKD,no", "log.csv"))
    5H [KD]
    """
    if is_workbook(data):
        return Layout.of(read_log(workbook_rows(data, name)))
    text = decode(data, name)
    if not text.strip():
        raise EleusisError(f"{name} is empty")
    return Layout.parse(text)
