"""The way in: a layout from the bytes of a file, whose kind is told from its content."""

from collections.abc import Callable

from ...support.errors import EleusisError
from ...support.files import decode
from ..layout import Layout
from .logs import read_log
from .notation import is_record
from .workbooks import is_workbook, workbook_rows


def read_layout(
    data: bytes, name: str, round: int | None, replayed: Callable[[str, str], list[Layout]]
) -> Layout:
    """From our notation, a UMBC board, a log in CSV, TSV or .xlsx, or a round of a game record.

    A record is believed only once it has been played again, which takes the games. So the caller
    supplies `replayed`, which gives the layouts of a record's text.
    """
    text = None if is_workbook(data) else decode(data, name)
    if text and is_record(text):
        return _one_of(replayed(text, name), name, round)
    if text is not None and not text.strip():
        raise EleusisError(f"{name} is empty")
    if round is not None:
        raise EleusisError(f"{name} is no game record, so it has no rounds to choose from")
    return Layout.parse(text) if text else Layout.of(read_log(workbook_rows(data, name)))


def _one_of(layouts: list[Layout], name: str, round: int | None) -> Layout:
    if round is None and len(layouts) > 1:
        raise EleusisError(f"{name} holds {len(layouts)} rounds; choose one, as in {name}#1")
    if round is not None and not 1 <= round <= len(layouts):
        raise EleusisError(f"{name} has no round {round}: it holds {len(layouts)}")
    if not (layout := layouts[(round or 1) - 1]):
        raise EleusisError(f"{name} is a game of dominoes, which has no layout of cards")
    return layout
