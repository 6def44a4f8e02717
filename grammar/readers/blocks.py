"""Which rows of a table are plays, and where one game ends and the next begins."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from ...support.errors import quoted
from ..errors import LayoutError
from ..events import Event
from .cells import cards_mentioned, is_card, is_verdict, plain
from .headings import Role, names_verdicts
from .tables import Column, Table

NEW_GAME = re.compile(
    r"\W*(?:(?:new|next|another|second|third) (?:game|round)|(?:game|round|match|table|rule)\W*\d+)"
)
_CLOCK = re.compile(r"(?P<day>.*?)[ t]?(?P<time>\d?\d:\d\d(:\d\d)?)(?P<rest>.*)")


class Game(NamedTuple):
    name: str  # what tells it from the others in its file
    events: list[Event]


class Block(NamedTuple):
    name: str
    rows: list[int]


def blocks_of(table: Table, played: list[Column], verdicts: Column | None) -> list[Block]:
    """The rows of each game. `played` are the columns that hold the plays."""
    plays, titles = _plays_and_titles(table, played, verdicts)
    others = [column for column in table.columns if column not in (*played, verdicts)]
    counters = [column for column in others if _is_counter(column, table, plays)]
    starters = _marked_as_starters(plays, verdicts, others)

    # First part the rows by each column that names games.
    named = [Block("", plays)]
    for column in sorted(others, key=lambda column: column.role is not Role.GAME):
        if values := _games_named(column, plays):
            named = [part for block in named for part in _by_value(block, column, values)]

    # Then cut those at each title, each starter and each count that begins again.
    games = []
    for name, rows in named:
        after_titles = {row for before, row in pairwise(rows) if titles[before] != titles[row]}
        restarts = (_restarts(column, rows) for column in counters)
        parts = _cut_before(starters.union(after_titles, *restarts), rows)
        for part in parts:
            for column in others:
                _check_order(column, part, column in counters)
            place = f"from {table.unit} {table.first + part[0]}"
            games.append(Block(name if len(parts) == 1 else f"{name} {place}".strip(), part))
    return games


def _marked_as_starters(
    plays: list[int], verdicts: Column | None, others: list[Column]
) -> set[int]:
    """By the verdict "starter", or by a note such as "new game"."""
    notes = [column for column in others if column.role is Role.NOTE]
    noted = {row for row in plays for note in notes if NEW_GAME.fullmatch(plain(note.cells[row]))}
    return noted | {r for r in plays if verdicts and plain(verdicts.cells[r]).startswith("start")}


def _plays_and_titles(
    table: Table, played: list[Column], verdicts: Column | None
) -> tuple[list[int], list[int]]:
    """The rows that must read as plays, and for every row how many titles of games precede it."""
    header = [plain(column.title) for column in table.columns]
    evidence = [column for column in table.columns if column.role is not Role.NAME]
    last = max((row for c in played for row in table.rows if is_card(c.cells[row])), default=-1)
    plays, titles = [], [False] * len(table.rows)
    for row in table.rows:
        cells, cards = table.cells(row), " ".join(plain(c.cells[row]) for c in played).strip()
        if is_card(cards) or any(cards_mentioned(column.cells[row]) for column in evidence):
            plays.append(row)
        elif any(header) and list(map(plain, cells)) == header:
            titles[row] = not any(table.cells(row - 1))  # if not, it only heads a new page
        elif _is_title(table, row, played):
            titles[row] = True
        elif row > last >= 0 and _is_footer(cells, cards):
            continue
        elif cards or (verdicts and is_verdict(verdicts.cells[row])):
            plays.append(row)
    if not plays:
        raise LayoutError("the log has a header but no plays")
    return plays, list(accumulate(titles))


def _is_title(table: Table, row: int, played: list[Column]) -> bool:
    """Words alone in a row, where they are neither a note, a name nor a slip in a card."""
    filled = [column for column in table.columns if plain(column.cells[row])]
    if any(is_verdict(column.cells[row]) for column in filled[1:]) or not filled:
        return False
    column, text = filled[0], plain(filled[0].cells[row])
    astray = column not in played and column.role not in (Role.NOTE, Role.NAME)
    worded = len(filled) == 1 and not text.isdigit() and not is_verdict(text)
    return bool(NEW_GAME.match(text)) or (astray and worded)


def _is_footer(cells: list[str], cards: str) -> bool:
    total = any(re.match(r"total|sum\b", plain(cell)) for cell in cells)
    return total or not cards or (" " in cards and not any(map(is_verdict, cells)))


def _games_named(column: Column, plays: list[int]) -> dict[int, str]:
    """For each play, its game's value in this column. Nothing, if the column names no games."""
    written = [_without_time(column, plain(column.cells[row])) for row in plays]
    # A value may be written once for its block, as in merged cells, or be left out by a starter.
    step = 1 if written[0] else -1
    values = list(accumulate(written[::step], lambda above, value: value or above))[::step]
    if len({*values}) < 2 or (names_verdicts(column.name) and any(map(is_verdict, values))):
        return {}
    match column.role:
        case Role.GAME:
            names_games = True
        case Role.STARTER if column.has_cards:
            names_games = True
        case Role.ROUND | Role.TIME:  # unless every play has its own
            names_games = len({*values} - {""}) < len(plays) - (not written[0])
        case Role.NOTE | Role.TURN | Role.LAST | Role.PREVIOUS | Role.EARLIER:
            names_games = False
        case Role.HAND if not column.name.startswith("hand"):  # "hand 2" is a deal
            names_games = False
        case _:
            are_remarks = 2 * written.count("") > len(plays) and not re.search(r"\d", written[0])
            are_answers = all(is_verdict(value) and not value.isdigit() for value in values)
            names_games = _come_in_blocks(values) and not (are_remarks or are_answers)
    return dict(zip(plays, values, strict=True)) if names_games else {}


def _come_in_blocks(values: list[str]) -> bool:
    """Players may take two turns running, but then their names come round again.

    >>> _come_in_blocks([*"AABB"]), _come_in_blocks([*"AABBAA"]), _come_in_blocks([*"ABCD"])
    (True, False, False)
    """
    runs = [len(list(run)) for _, run in groupby(values)]
    none_returns = len(runs) == len({*values})
    mostly_long = 2 * len(runs) <= len(values)
    only_the_starter_differs = runs[0] == 1 and sum(run > 1 for run in runs) < 2
    return min(runs) > 2 or (none_returns and mostly_long and not only_the_starter_differs)


def _without_time(column: Column, value: str) -> str:
    """Of a date with a time, the date."""
    clock = _CLOCK.fullmatch(value)
    day = clock["day"] if clock else ""
    only_time = column.role is Role.TIME or (clock and column.role is Role.UNKNOWN)
    return day or ("" if only_time else value)


def _by_value(block: Block, column: Column, values: dict[int, str]) -> Iterator[Block]:
    rows = block.rows
    runs = [list(run) for _, run in groupby(rows, values.get)]
    # Games at several tables go on at once, but a dealer who deals again deals a new game.
    if column.role is Role.GAME or 2 * len(runs) > len(rows):
        gathered: dict[str, list[int]] = {}
        for row in rows:
            gathered.setdefault(values[row], []).append(row)
        runs = list(gathered.values())
    for run in runs:
        name = f"{column.name or 'marked'} {quoted(values[run[0]])}"
        yield Block(block.name if len(runs) == 1 else f"{block.name} {name}".strip(), run)


def _cut_before(starts: set[int], rows: list[int]) -> list[list[int]]:
    cuts = [place for place, row in enumerate(rows) if row in starts or not place]
    return [rows[begin:end] for begin, end in pairwise([*cuts, len(rows)])]


def _counts(column: Column, rows: list[int]) -> dict[int, int]:
    words = {row: plain(column.cells[row]) for row in rows}
    return {row: int(word) for row, word in words.items() if re.fullmatch(r"[0-9]{1,9}", word)}


def _is_counter(column: Column, table: Table, plays: list[int]) -> bool:
    counts = list(_counts(column, plays).values())
    if column.role is Role.TURN or (column is table.columns[0] and not column.name):
        return not names_verdicts(column.name)
    if column.role not in (Role.UNKNOWN, Role.ROUND, Role.CARD) or len({*counts}) < 3:
        return False
    shuffled = sorted(counts) == list(range(min(counts), min(counts) + len(plays)))
    return shuffled or all(count in (before + 1, counts[0]) for before, count in pairwise(counts))


def _restarts(column: Column, rows: list[int]) -> set[int]:
    counts = _counts(column, rows)
    first = min(counts.values(), default=0)
    if next(iter(counts.values()), None) != first:
        return set()
    return {row for before, row in pairwise(counts) if counts[before] > counts[row] == first}


def _check_order(column: Column, rows: list[int], counts: bool) -> None:
    """A sheet that has been sorted would read as some other game."""
    keys = list(_counts(column, rows).values()) if counts else []
    if column.role in (Role.TIME, Role.ROUND) and not counts:
        clocks = filter(None, (_CLOCK.fullmatch(plain(column.cells[row])) for row in rows))
        # Only a clock of 24 hours is sure to go up.
        times = [c["time"] for c in clocks if c["time"][2] == ":" and "m" not in c["rest"]]
        keys = [int(time.replace(":", "").ljust(6, "0")) for time in times]
    if keys != sorted(keys):
        raise LayoutError(
            f"the plays are not in the order of {column}; sort them, or keep one game in a file"
        )
