"""A layout from a table with a row for each play. One that reads two ways is refused."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from ...support.errors import quoted
from ..cards import RANKS, Card
from ..errors import LayoutError
from ..events import Accepted, Event, Refused
from .cells import (
    ANSWERS,
    heading,
    holds_card,
    is_aside,
    is_card,
    is_vague,
    is_verdict,
    names_cards,
    names_verdicts,
    plain,
    read_verdict,
)

Rows = Sequence[Sequence[str]]

MOST_ROWS, MOST_COLUMNS = 100_000, 100
_HEAD = 50  # rows, among which the table must begin
_ORDER = re.compile(r"^(no|nr|n|#|the first column)$|\b(turn|play|move|step|order|trial|time\w*)\b")


class _Column(NamedTuple):
    name: str
    cells: Sequence[str]

    def filled(self) -> list[str]:
        return list(filter(None, map(plain, self.cells[:_HEAD])))


def first_play(rows: Rows) -> int | None:
    """Where the table's body begins, if these rows are a log."""
    guess = None
    for number, row in enumerate(rows[:_HEAD]):
        names, cards, near = list(map(heading, row)), list(filter(is_card, row)), rows[number:][:3]
        judged = any(is_verdict(cell) for cell in row)
        if cards and judged and guess is not None:
            break
        if not cards and len(row) > 1:
            named = "rank" in names or any(map(names_cards, names))
            followed = "card" in names and any(is_card(cell) for other in near for cell in other)
            if followed or (named and any(map(names_verdicts, names))):
                return number + 1
        if guess is None and len(cards) == 1 and any(is_verdict(c) for r in near for c in r):
            guess = number
            if judged:
                break
    # With no known header, a play with a slip in its card must not pass for one.
    while guess and len(above := rows[guess - 1]) == len(rows[guess]):
        if not any(is_verdict(cell) or re.fullmatch(r"\d+\w", plain(cell)) for cell in above):
            break
        guess -= 1
    return guess


def count_plays(rows: Rows) -> int:
    """Roughly, among the first rows; -1 if these are no log."""
    start = first_play(rows)
    return -1 if start is None else sum(sum(map(bool, row)) > 1 for row in rows[start:_HEAD])


def text_rows(text: str) -> Rows | None:
    """The rows of a log with commas, semicolons, tabs, bars or spaces; None if it is no log."""
    lines = text.split("\n", MOST_ROWS)

    def read(delimiter: str, most: int) -> Rows:
        ended = (f"{line}\n" for line in lines)
        rows = csv.reader(ended, delimiter=delimiter, skipinitialspace=delimiter != "\t")
        try:
            return [row[:MOST_COLUMNS] for row in islice(rows, most)]
        except csv.Error:
            return []

    plays = {delimiter: count_plays(read(delimiter, _HEAD)) for delimiter in "\t;,|"}
    plays[" "] = count_plays(read(" ", _HEAD)) if max(plays.values()) < 0 else -1
    if max(plays.values()) < 0:
        return None
    if len(lines) > MOST_ROWS:
        raise LayoutError(f"a log has at most {MOST_ROWS:,} rows")
    rows = read(max(plays, key=plays.__getitem__), MOST_ROWS)
    for number, row in enumerate(rows, 1):
        for line in (line for cell in row for line in cell.split("\n")[1:]):
            if holds_card(line) and any(map(is_verdict, re.split(r"[\s,;|]+", line))):
                raise LayoutError(f'the log, row {number}: a stray " swallows the plays after it')
    return rows or None


def read_log(rows: Rows) -> Iterator[Event]:
    """Rows count from 1 in messages, as in a spreadsheet."""
    start = first_play(rows) or 0
    header = next((r for r in reversed(rows[:start]) if sum(map(bool, map(heading, r))) > 1), [])
    for title in map(" ".join, rows[:start]):
        if "start" in title.lower() and holds_card(title):
            raise LayoutError("the log names its starter above the header; make it the first row")
    body = [
        (number, row)
        for number, row in enumerate(rows[start:], start + 1)
        if row != header and not re.fullmatch(r"[-:=\s]*", "".join(row))
    ]
    if not body:
        raise LayoutError("the log has a header but no plays")
    table = zip_longest(header, *(row for _, row in body), fillvalue="")
    columns = [_Column(heading(name), cells) for name, *cells in table]
    cards = _cards(columns)
    if not any(map(plain, cards)):
        raise LayoutError("the log's column of cards is empty")
    last = max((n for n, cell in enumerate(cards) if is_card(cell)), default=-1)
    verdicts = _verdicts([_Column(name, cells[: last + 1] or cells) for name, cells in columns])
    _check_order(columns, last)
    has_yes, started = any(ANSWERS.get(plain(cell)) for cell in verdicts.cells), False
    for place, ((number, row), card) in enumerate(zip(body, cards, strict=True)):
        verdict = verdicts.cells[place] if place < len(verdicts.cells) else ""
        total = any(re.match(r"total|sum\b", plain(cell)) for cell in row)
        remark = not plain(card) or (" " in plain(card) and not any(map(is_verdict, row)))
        label = place > last and (total or remark)
        if (label or not (plain(card) or is_verdict(verdict))) and not holds_card(" ".join(row)):
            continue  # a note, a total, or a row that was never used
        try:
            played = Card.parse(card.strip().strip("'\"“”"))
            if started and plain(verdict).startswith("start"):
                raise LayoutError("here is a second starter; keep one game in a file")
            opening = not started and plain(verdict) in ("", "-", "–", "—", "n/a", "na")
            accepted = opening or read_verdict(verdict, verdicts.name, has_yes)
        except LayoutError as error:
            raise LayoutError(f"the log, row {number}: {error}") from None
        yield Accepted(played) if accepted else Refused((played,))
        started = True


def _cards(columns: list[_Column]) -> Sequence[str]:
    named = dict(columns)
    if "rank" in named and "suit" in named and "card" not in named:
        letters = {str(number): rank for number, rank in enumerate(RANKS, 1)}
        ranks = (letters.get(plain(cell), cell) for cell in named["rank"])
        pairs = zip(ranks, named["suit"], strict=True)
        return [f"{rank} of {suit}" if rank and suit else rank + suit for rank, suit in pairs]
    fitting = [c for c in columns if 2 * sum(map(is_card, c.filled())) > len(c.filled())]
    headed = [column for column in columns if names_cards(column.name)]
    plainest = [column for column in fitting if not is_aside(column.name)]
    both = [column for column in fitting if column in headed]
    return _only("card", both or headed or plainest or fitting).cells


def _verdicts(columns: list[_Column]) -> _Column:
    fitting = [c for c in columns if 2 * sum(map(is_verdict, c.filled())) > len(c.filled())]
    fitting = [c for c in fitting if not _ORDER.search(c.name) or names_verdicts(c.name)]
    headed = [column for column in columns if names_verdicts(column.name)]
    if sure := [column for column in fitting if column in headed and not is_vague(column.name)]:
        return _only("verdict", sure)
    # A column of nothing but 1 is likelier to number a table than to give verdicts.
    varied = [column for column in fitting if {*column.filled()} != {"1"} or column in headed]
    found = _only("verdict", varied or headed or fitting)
    return _only("verdict", [] if is_aside(found.name) else [found])


def _only(what: str, found: list[_Column]) -> _Column:
    found = [column for column in found if column.name == what] or found
    if len(found) == 1:
        return found[0]
    which = " and ".join(quoted(column.name) if column.name else "a column" for column in found)
    problem = f"{which} could each be the {what}" if found else f"no column holds the {what}s"
    raise LayoutError(f"in the log, {problem}; head the right one {what!r}")


def _check_order(columns: list[_Column], last: int) -> None:
    """A sheet that has been sorted, or that holds two games, would read as some other game."""
    for place, (name, cells) in enumerate(columns):
        counts = not place and not name and not all(map(is_verdict, cells))
        name = "the first column" if counts else name
        words = list(filter(None, map(plain, cells[: last + 1])))
        if re.fullmatch(r"(game|table)( \S+)?", name) and len({*words}) > 1:
            raise LayoutError(f"the log has more than one {name}; keep one game in a file")
        # A count, a time of day, or a date from the year down. Others may be durations.
        form = r"[0-9]{1,9}" if "time" not in name else r"(\d{4}-\d\d-\d\d.)?\d\d:\d\d(:\d\d)?"
        keys = [word.zfill(9) for word in words if re.fullmatch(form, word)]
        gives_order = _ORDER.search(name) and not names_verdicts(name)
        if gives_order and any(a > b for a, b in pairwise(keys)):
            raise LayoutError(
                f"the log's rows are not in the order of {quoted(name)}; "
                "sort them, or keep one game in a file"
            )
