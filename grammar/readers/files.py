"""The way in: a layout from the bytes of a file, whose kind is told from its content."""

from collections.abc import Callable

from ...support.errors import EleusisError
from ...support.files import decode
from ..errors import LayoutError
from ..layout import Layout
from .blocks import Game
from .texts import SAVE_TO_CHOOSE, is_record, read_games, several
from .workbooks import is_workbook, read_workbook

STANDARD_INPUT = "the input"


def read_layout(
    data: bytes, name: str, round: int | None, replayed: Callable[[str, str], list[Layout]]
) -> Layout:
    """From any text that `Layout.parse` reads, a workbook or a game record. `round` counts from 1.

    A record is believed only once it has been played again, which takes the games. So the caller
    supplies `replayed`, which gives the layouts of a record's text.
    """
    if is_workbook(data):
        return _game_of(read_workbook(data, name), name, round)
    text = decode(data, name)
    if not text.strip():
        raise EleusisError(f"{name} is empty")
    if not is_record(text):
        return _game_of(read_games(text), name, round)
    layouts = replayed(text, name)
    if not (layout := layouts[_chosen(len(layouts), f"holds {len(layouts)} rounds", name, round)]):
        raise EleusisError(f"{name} is a game of dominoes, which has no layout of cards")
    return layout


def _game_of(games: list[Game], name: str, round: int | None) -> Layout:
    return Layout.of(games[_chosen(len(games), several(games), name, round)].events)


def _chosen(count: int, holds: str, name: str, round: int | None) -> int:
    if round is None and count > 1:
        choice = f"choose one, as in {name}#1 (in Python, round=1)"
        raise LayoutError(f"{name} {holds}; {SAVE_TO_CHOOSE if name == STANDARD_INPUT else choice}")
    if round is not None and not 1 <= round <= count:
        raise LayoutError(f"{name} has no round {round}: it holds {count}")
    return (round or 1) - 1
