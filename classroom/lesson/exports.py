"""What a class leaves behind: results, records, and the figures of the debrief."""

from collections.abc import Iterator

from ...oracle.record_files import write_records
from ...support.errors import EleusisError
from ...support.spreadsheets import BYTE_ORDER_MARK, as_csv
from ..exercises.exercise import Exercise
from ..exercises.table import IN_WORDS, Json, Table
from .room import Room

COLUMNS: tuple[str, ...] = (
    "round", "exercise", "game", "table", "name", "role", "score", "tokens", "found_rule",
    "wrong_guesses", "last_guess", "plays", "expected_to_fit", "expected_refusal", "notes", "rule",
)  # fmt: skip


def results_csv(room: Room) -> str:
    """Of the rounds that have ended."""
    return BYTE_ORDER_MARK + as_csv(_rows(room), COLUMNS)


def _rows(room: Room) -> Iterator[Json]:
    ended = [past for past in room.exercises if past.over]
    for number, past in enumerate(ended, 1):
        for place, table in enumerate(past.tables, 1):
            for row in table.standings(room.names):
                # A referee knows its players' scores, but not what they thought.
                work = [""] * 7 if row.pupil is None else _work(past, table, row.pupil)
                who = number, past.kind, past.game, place, row.name, row.role
                cells = *who, row.score, row.tokens, *work, str(table.secret or "")
                yield dict(zip(COLUMNS, cells, strict=True))


def _work(past: Exercise, table: Table, pupil: int) -> list[object]:
    """The columns from `found_rule` to `notes`."""
    guess, right = table.guesses[pupil][-1] if table.guesses[pupil] else ("", False)
    yes = "yes, in words" if guess.startswith(IN_WORDS) else "yes"
    wrong = [verdict for _, verdict in table.guesses[pupil]].count(False)
    expected = [expects for expects, _ in table.tests[pupil]]
    plays = len(expected), expected.count(True), expected.count(False)
    notes = " | ".join(note.words for note in past.notes[pupil])
    return [yes if right else "no", wrong, guess, *plays, notes]


def records_json(room: Room) -> str:
    tables = [table for past in room.exercises if past.over for table in past.tables]
    records = [record for table in tables if (record := table.record(room.names))]
    if not records:
        raise EleusisError("no game has ended yet")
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
