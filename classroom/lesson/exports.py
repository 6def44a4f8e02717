"""What a class leaves behind: results, records, and the figures of the debrief."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from ...oracle.record_files import write_records
from ...support.errors import EleusisError
from ...support.spreadsheets import BYTE_ORDER_MARK, as_csv, as_xlsx
from ..exercises.exercise import Exercise
from ..exercises.table import Json, Table
from ..guesses import IN_WORDS
from .room import Room

COLUMNS: tuple[str, ...] = (
    "round", "exercise", "game", "table", "name", "role", "score", "tokens", "found_rule",
    "wrong_guesses", "last_guess", "plays", "expected_to_fit", "expected_refusal", "notes", "rule",
)  # fmt: skip


class Sheet(NamedTuple):
    columns: Sequence[str]
    rows: list[Json]

    def as_csv(self) -> str:
        return BYTE_ORDER_MARK + as_csv(self.rows, self.columns)

    def as_xlsx(self) -> bytes:
        return as_xlsx(self.rows, self.columns)


def clock_time(seconds: float) -> str:
    """
    >>> clock_time(86_400.5)
    '1970-01-02T00:00:00.500+00:00'
    """
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")


def results_sheet(room: Room) -> Sheet:
    """Of the rounds that have ended."""
    return Sheet(COLUMNS, list(_rows(room)))


def _rows(room: Room) -> Iterator[Json]:
    ended, names = [past for past in room.exercises if past.over], room.names
    for number, past in enumerate(ended, 1):
        for place, table in enumerate(past.tables, 1):
            for row in table.standings(names):
                # A referee knows its players' scores, but not what they thought.
                work = [""] * 7 if row.pupil is None else _work(past, table, row.pupil)
                who = number, past.kind, past.game, place, row.name, row.role
                cells = *who, row.score, row.tokens, *work, str(table.secret or "")
                yield dict(zip(COLUMNS, cells, strict=True))


def _work(past: Exercise, table: Table, pupil: int) -> list[object]:
    """The columns from `found_rule` to `notes`."""
    guesses = table.guesses[pupil]
    guess, right = (guesses[-1].text, guesses[-1].right) if guesses else ("", False)
    yes = "yes, in words" if guess.startswith(IN_WORDS) else "yes"
    wrong = sum(not one.right for one in guesses)
    expected = [expects for expects, _ in table.tests[pupil]]
    plays = len(expected), expected.count(True), expected.count(False)
    notes = " | ".join(note.words for note in past.notes[pupil])
    return [yes if right else "no", wrong, guess, *plays, notes]


def records_json(*rooms: Room) -> str:
    records = []
    for room in rooms:
        tables = [table for past in room.exercises if past.over for table in past.tables]
        names = room.names
        records += [record for table in tables if (record := table.record(names))]
    if not records:
        raise EleusisError("no game has ended yet; a puzzle is not a game, and has no record")
    return write_records(records)


def habits(past: Exercise) -> Json:
    """How far the class tested only what it expected to succeed."""
    by_pupil = (own for table in past.tables for own in table.tests.values())
    stated = ([test for test in own if test[0] is not None] for own in by_pupil)
    testers = [own for own in stated if own]
    tests = [test for own in testers for test in own]
    return {
        "tests": len(tests),
        "hopeful": sum(1 for expected, _ in tests if expected),
        "surprises": sum(1 for expected, verdict in tests if expected != verdict),
        "testers": len(testers),
        "only_hopeful": sum(1 for own in testers if all(expected for expected, _ in own)),
    }
