"""What a class leaves behind: results, records, and the figures of the debrief."""

from collections.abc import Iterator

from ...oracle.record_files import write_records
from ...support.errors import EleusisError
from ...support.spreadsheets import BYTE_ORDER_MARK, as_csv
from .exercise import Exercise
from .room import Room
from .tables import IN_WORDS, Json

COLUMNS: tuple[str, ...] = (
    "round", "exercise", "game", "table", "name", "role", "score", "tokens", "found_rule",
    "wrong_guesses", "last_guess", "plays", "expected_to_fit", "expected_refusal", "notes", "rule",
)  # fmt: skip


def results_csv(room: Room) -> str:
    """Of the rounds that have ended."""
    return BYTE_ORDER_MARK + as_csv(_rows(room), COLUMNS)


def _rows(room: Room) -> Iterator[Json]:
    for number, past in enumerate(room.exercises, 1):
        for place, table in enumerate(past.tables if past.over else [], 1):
            for row in table.standings(room.names):
                pupil = -1 if row.pupil is None else row.pupil
                guesses, tests = table.guesses[pupil], [test[0] for test in table.tests[pupil]]
                guess, right = guesses[-1] if guesses else ("", False)
                found = (
                    "no" if not right else "yes, in words" if guess.startswith(IN_WORDS) else "yes"
                )
                who = number, past.kind, past.game, place, row.name, row.role, row.score, row.tally
                work = len(tests), tests.count(True), tests.count(False)
                notes = " | ".join(note.words for note in past.notes[pupil])
                guessing = found, len(guesses) - right, guess
                cells = *who, *guessing, *work, notes, str(table.secret or "")
                line: Json = dict(zip(COLUMNS, cells, strict=True))
                # A referee knows its players' scores, but not what they thought.
                yield line | dict.fromkeys(COLUMNS[8:-1] if row.pupil is None else (), "")


def records_json(room: Room) -> str:
    tables = [table for past in room.exercises if past.over for table in past.tables]
    records = [record for table in tables if (record := table.record(room.names))]
    if not records:
        raise EleusisError("no game has ended yet")
    return write_records(records)


def habits(past: Exercise) -> Json:
    """How far the class tested only what it expected to succeed."""
    pupils = [
        [t for t in own if t[0] is not None] for one in past.tables for own in one.tests.values()
    ]
    tests = [test for own in pupils for test in own]
    return {
        "tests": len(tests),
        "hopeful": sum(bool(expected) for expected, _ in tests),
        "surprises": sum(expected != verdict for expected, verdict in tests),
        "testers": sum(map(bool, pupils)),
        "only_hopeful": sum(all(expected for expected, _ in own) for own in pupils if own),
    }
