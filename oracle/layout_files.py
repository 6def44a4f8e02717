"""A layout from any file that holds one. Its kind is told from its content."""

import os

from ..grammar.errors import EleusisError
from ..grammar.files import decode, read_bytes
from ..grammar.layout import Layout
from ..grammar.logs import read_log
from ..grammar.notation import is_record
from ..grammar.workbooks import is_workbook, workbook_rows
from .records import read_records


def load_layout(path: str | os.PathLike[str], round: int | None = None) -> Layout:
    """From our notation, a UMBC board, a CSV, TSV or .xlsx log, or a round of a game record."""
    return layout_in(read_bytes(path), str(path), round)


def layout_in(data: bytes, name: str, round: int | None = None) -> Layout:
    text = "" if is_workbook(data) else decode(data, name)
    if not text.strip() and not is_workbook(data):
        raise EleusisError(f"{name} is empty")
    if not is_record(text):
        if round is not None:
            raise EleusisError(f"{name} is no game record, so it has no rounds to choose from")
        return (
            Layout.of(read_log(workbook_rows(data, name)))
            if is_workbook(data)
            else Layout.parse(text)
        )
    records = read_records(text, name)
    if round is None and len(records) > 1:
        raise EleusisError(f"{name} holds {len(records)} rounds; choose one, as in {name}#1")
    if round is not None and not 1 <= round <= len(records):
        raise EleusisError(f"{name} has no round {round}: it holds {len(records)}")
    record = records[(round or 1) - 1]
    if not record.rule:
        raise EleusisError(f"{name} is a game of {record.game}, which has no layout of cards")
    return record.layout
