"""A layout from a table of plays, as people keep one in a spreadsheet: a row for each card."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise, zip_longest

from .cards import Card, card_named
from .errors import LayoutError, quoted
from .events import Accepted, Event, Refused

Rows = Sequence[Sequence[str]]

MOST_ROWS, MOST_COLUMNS = 100_000, 100
_HEAD = 50  # rows, among which the table must begin


def _meaning(yes: str, no: str) -> dict[str, bool]:
    return dict.fromkeys(yes.split(","), True) | dict.fromkeys(no.split(","), False)


# These answer a question, so their meaning turns on the column's name. The others say it outright.
_ANSWERS = _meaning("yes,y,true,t,1,1.0,1.00,✓,✔,✅,☑", "no,n,false,f,0,0.0,0.00,✗,✘,✕,✖,❌,×,x")
_VERDICTS = _meaning(
    "right,correct,accepted,accept,ok,legal,valid,fits,main,main line,mainline,starter,start",
    "wrong,incorrect,refused,rejected,reject,mistake,illegal,invalid,side,side line,sideline",
)
_VERDICT_NAMES = _VERDICTS | _meaning("verdict,result,outcome,fit,answer,response", "error")
_NOT_THE_PLAY = re.compile(
    r"\b(last|prev\w*|before|next|start\w*|expect\w*|predict\w*|guess\w*|call\w*)\b"
)
_ORDER_NAMES = ("turn", "play", "move", "step", "order", "trial", "no", "nr", "n", "#")


def _plain(cell: str) -> str:
    return " ".join(re.sub(r"[\ufe0e\ufe0f\ufeff\u200b]", "", cell).lower().split()).strip("'\"“”")


def _is_verdict(cell: str) -> bool:
    return (word := _plain(cell)) in _ANSWERS or word in _VERDICTS


def _is_card(cell: str) -> bool:
    return card_named(_plain(cell)) is not None


def _name(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", _plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell))))


def _says(name: str) -> bool | None:
    """What a yes means under this heading."""
    words = name.split()
    meanings = {_VERDICT_NAMES[word] for word in words if word in _VERDICT_NAMES}
    if not meanings or _NOT_THE_PLAY.search(name):
        return None
    # "right/wrong" only lists the verdicts.
    inverse = False in meanings and not any(_VERDICTS.get(word) for word in words)
    return inverse == ("not" in words)


def first_play(rows: Rows) -> int | None:
    """Where the table's body begins, if these rows are a log."""
    for number, row in enumerate(rows[:_HEAD]):
        names, cards = [_name(cell) for cell in row], sum(map(_is_card, row))
        if (
            not cards
            and any(map(_verdict_name, names))
            and ("rank" in names or any(map(_card_name, names)))
        ):
            return number + 1
        if not cards and "card" in names and any(_is_card(c) for r in rows[number:][:2] for c in r):
            return number + 1
        if cards == 1 and any(_is_verdict(cell) for near in rows[number:][:3] for cell in near):
            # A play with a slip in its card must not pass for a header.
            while (
                number
                and len(above := rows[number - 1]) == len(row)
                and any(map(_is_verdict, above))
            ):
                number -= 1
            return number
    return None


def _verdict_name(name: str) -> bool:
    return _says(name) is not None


def text_rows(text: str) -> Rows | None:
    """The rows of a log with commas, semicolons, tabs, bars or spaces; None if it is no log."""
    lines = text.split("\n", MOST_ROWS)

    def read(delimiter: str, most: int) -> list[list[str]]:
        try:
            return list(
                islice(
                    csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t"), most
                )
            )
        except csv.Error:
            return []

    for delimiter in "\t;,| ":
        head = [row[:MOST_COLUMNS] for row in read(delimiter, _HEAD)]
        if first_play(head) is not None:
            if len(lines) > MOST_ROWS:
                raise LayoutError(f"a log has at most {MOST_ROWS:,} rows")
            return read(delimiter, MOST_ROWS) or None
    return None


def read_log(rows: Rows) -> Iterator[Event]:
    """Rows count from 1 in messages, as in a spreadsheet."""
    start = first_play(rows) or 0
    heading = next(
        (row for row in reversed(rows[:start]) if sum(map(bool, map(_name, row))) > 1), []
    )
    body = [
        (number, row[:MOST_COLUMNS])
        for number, row in enumerate(rows[start:], start + 1)
        if any(map(_plain, row)) and row != heading and not re.fullmatch(r"[-:=\s]*", "".join(row))
    ]
    if not body:
        raise LayoutError("the log has a header but no plays")
    columns = list(zip_longest(heading[:MOST_COLUMNS], *(row for _, row in body), fillvalue=""))
    names = [_name(column[0]) for column in columns]
    if "rank" in names and "suit" in names and "card" not in names:
        ranks, suits = columns[names.index("rank")], columns[names.index("suit")]
        columns.append(
            tuple(f"{r} of {s}" if r or s else "" for r, s in zip(ranks, suits, strict=True))
        )
        names.append("card")
    cards = columns[_column("card", names, columns, _is_card, _card_name)][1:]
    place = _column("verdict", names, columns, _is_verdict, _verdict_name)
    _check_order(names, columns)
    started = False
    for (number, _), card, verdict in zip(body, cards, columns[place][1:], strict=True):
        try:
            word = _plain(verdict)
            total = number == body[-1][0] and word[:1].isdigit()
            if not _plain(card) and (total or not _is_verdict(word)):
                continue  # a note or a total
            played = Card.parse(card.strip().strip("'\"“”"))
            opening = not started and word in ("", "-", "–", "—", "n/a", "na")
            yield (
                Accepted(played)
                if opening or _verdict(verdict, names[place])
                else Refused((played,))
            )
            started = True
        except LayoutError as error:
            raise LayoutError(f"the log, row {number}: {error}") from None


def _card_name(name: str) -> bool:
    return bool({"card", "cards", "played"} & {*name.split()}) and not (
        _NOT_THE_PLAY.search(name) or _verdict_name(name)
    )


def _column(
    what: str,
    names: list[str],
    columns: list[tuple[str, ...]],
    holds: Callable[[str], bool],
    named: Callable[[str], bool],
) -> int:
    """By its content and, where several would do, by its name. It never guesses."""
    filled = [[cell for cell in column[1:_HEAD] if _plain(cell)] for column in columns]
    fitting = [n for n, cells in enumerate(filled) if 2 * sum(map(holds, cells)) > len(cells)]
    by_name = [n for n, name in enumerate(names) if named(name)]
    unbarred = [
        n for n in fitting if not _NOT_THE_PLAY.search(names[n]) and names[n] not in _ORDER_NAMES
    ]
    found = [n for n in fitting if n in by_name] or by_name or unbarred
    found = [n for n in found if names[n] == what] or found
    if len(found) == 1:
        return found[0]
    which = " and ".join(quoted(names[n] or f"column {n + 1}") for n in found)
    problem = f"{which} could each be the {what}" if found else f"no column holds the {what}s"
    raise LayoutError(f"in the log, {problem}; head the right one {what!r}")


def _verdict(cell: str, name: str) -> bool:
    word = _plain(cell)
    if word in _VERDICTS:
        return _VERDICTS[word]
    if word not in _ANSWERS:
        raise LayoutError(f"{quoted(cell.strip())} is not a verdict; write yes or no")
    if name and _says(name) is None:
        raise LayoutError(
            f"does {quoted(word)} under {quoted(name)} mean accepted? "
            "Head the column 'accepted' or 'refused'"
        )
    return _ANSWERS[word] == (not name or _says(name))


def _check_order(names: list[str], columns: list[tuple[str, ...]]) -> None:
    """A sheet that has been sorted would read as another game."""
    for name, column in zip(names, columns, strict=True):
        numbers = [int(cell) for cell in map(_plain, column[1:]) if re.fullmatch(r"\d{1,9}", cell)]
        if name in _ORDER_NAMES and any(a > b for a, b in pairwise(numbers)):
            raise LayoutError(
                f"the log's rows are not in the order of {quoted(name)}; "
                "sort them, or keep one game in a file"
            )
