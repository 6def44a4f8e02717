"""The games in a text, whose kind is told from its content."""

import re
from contextlib import suppress
from unicodedata import normalize

from ...support.errors import quoted
from ..cards import INVISIBLE
from ..errors import LayoutError
from ..events import Event
from .blocks import NEW_GAME, Game
from .cells import cards_mentioned
from .doubts import (
    OUT_OF_LINE,
    brackets_say_all,
    check_not_a_list,
    check_not_stacks,
    check_not_two_lists,
    has_columns,
    has_label,
    in_doubt,
)
from .notation import LONGEST_LAYOUT, TOO_LONG, read_notation, write_events
from .pictures import read_pictures
from .rows import text_rows
from .sheets import read_sheet

SAVE_TO_CHOOSE = "save it as a file and choose one, as in log.csv#1"
_LONGEST_TEXT, _LONGEST_ROW = 100 * LONGEST_LAYOUT, 100_000
_COLOURS_AND_FENCES = re.compile(r"\x1b\[[\d;]*m|^ *```\w* *$", re.MULTILINE)
_COMMENT = re.compile("#.*")


def is_record(text: str) -> bool:
    return bool(re.match(r'\s*\{\s*"', text))


def read_events(text: str) -> list[Event]:
    """Of a text that holds one game. Any layout reads back as it is written, even `[5H 6C]`."""
    with suppress(LayoutError, TypeError):
        if write_events(events := read_notation(text)) == text:
            return events
    return only_game(text)


def only_game(text: str) -> list[Event]:
    games = read_games(text)
    if len(games) > 1:
        raise LayoutError(f"this text {several(games)}; {SAVE_TO_CHOOSE}")
    return games[0].events


def several(games: list[Game]) -> str:
    named = [f"#{number} {game.name}" for number, game in enumerate(games, 1)]
    shown = named if len(named) <= 6 else [*named[:4], "...", named[-1]]
    return f"holds more than one game ({', '.join(shown)})"


def read_games(text: str) -> list[Game]:
    if not isinstance(text, str):
        raise TypeError(f"expected the text of a layout, not {type(text).__name__}")
    if len(text) > _LONGEST_TEXT:
        raise LayoutError(f"{TOO_LONG}, in at most {_LONGEST_TEXT // 10**6} MB")
    text = normalize("NFKC", re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    drawn = _COLOURS_AND_FENCES.sub("", text)  # columns need the invisible letters too
    text = INVISIBLE.sub("", drawn)
    if is_record(text):
        raise LayoutError("this is JSON; for a game record, give its file to load_layout")
    try:
        events = read_notation(text)
    except LayoutError as slip:
        return _read_drawn(text, drawn, slip)
    if len(games := _titled(text)) > 1:
        return games
    check_not_a_list(_COMMENT.sub("", text), events)
    return _read_lines(_COMMENT.sub("", drawn), events)


def _read_drawn(text: str, drawn: str, slip: LayoutError) -> list[Game]:
    """A picture, a log or a board. `slip` says why the text is not the notation."""
    lines = text.strip().split("\n")
    if max(map(len, lines)) > _LONGEST_ROW:
        raise slip
    if games := read_pictures(text):
        return games
    check_not_two_lists(text)
    if games := read_sheet(text_rows(drawn)):
        return games
    if has_label(text):
        raise LayoutError(OUT_OF_LINE)
    if len(lines) > 1 and re.search("[,;\t]", lines[0]) and not cards_mentioned(lines[0]):
        raise LayoutError(f"{slip}. A log needs a column headed 'card' and one headed 'accepted'")
    raise slip


def _titled(text: str) -> list[Game]:
    """The parts of the notation that comments such as `# game 2` divide it into."""
    # Such a comment at the end of a line is the title of that line.
    text = re.sub(rf"(?im)^([^#\n]*[^#\s]) *(#(?={NEW_GAME.pattern}).*)", r"\2\n\1", text)
    parts = re.split(rf"(?im)^ *#(?={NEW_GAME.pattern})(.*)", text) if "#" in text else []
    titled = zip(["", *parts[1::2]], parts[::2], strict=False)
    return [
        Game(quoted(t.strip()), events) for t, part in titled if (events := read_notation(part))
    ]


def _read_lines(text: str, as_line: list[Event]) -> list[Game]:
    """The notation may run over several lines, but so does a board with no labels."""
    lines = [line for line in INVISIBLE.sub("", text).split("\n") if re.search(r"[^\s,;|]", line)]
    if len(lines) < 2 or brackets_say_all(lines):
        return [Game("", as_line)]
    if not has_columns(lines):
        check_not_stacks(lines, as_line)
        return [Game("", as_line)]
    if not (games := read_sheet(text_rows(text))):
        raise LayoutError(OUT_OF_LINE)
    # Spaces before a bracket may be there only for the look of it.
    if "[" in text and games[0].events != as_line and not re.search(r"[,;\t]", text):
        raise in_doubt(as_line, [games[0].events])
    return games
