"""The SQLite file of a run. Only the coordinator writes to it."""

from __future__ import annotations

import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from ...support.databases import Format, only_writer, open_database, upgrade
from ...support.errors import EleusisError
from ...support.wording import encodable

if TYPE_CHECKING:  # reading results needs none of the arena
    from .paid import PaidReply
    from .referee import RoundResult
    from .schedule import Fixture

_SCHEMA = """
CREATE TABLE run (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE rounds (
    round TEXT PRIMARY KEY, stamp TEXT NOT NULL, game TEXT NOT NULL, rule TEXT NOT NULL,
    repeat INTEGER NOT NULL, record BLOB NOT NULL
);
CREATE TABLE seats (
    round TEXT NOT NULL REFERENCES rounds ON DELETE CASCADE, seat INTEGER NOT NULL,
    learner TEXT NOT NULL, opponent INTEGER NOT NULL, score INTEGER NOT NULL,
    forfeit TEXT, cause TEXT, hypothesis TEXT, probability REAL, found INTEGER NOT NULL,
    accuracy REAL, log_loss REAL, moves INTEGER NOT NULL, wrong_guesses INTEGER NOT NULL,
    unreadable INTEGER NOT NULL, prompt_tokens INTEGER NOT NULL,
    completion_tokens INTEGER NOT NULL, seconds REAL NOT NULL, slowest REAL NOT NULL,
    details BLOB NOT NULL, PRIMARY KEY (round, seat)
);
"""
_REPLIES = """
CREATE TABLE replies (
    round TEXT NOT NULL, seat INTEGER NOT NULL, number INTEGER NOT NULL, request TEXT NOT NULL,
    message BLOB NOT NULL, seconds REAL NOT NULL, PRIMARY KEY (round, seat, number)
);
"""
FORMAT = Format(
    "the results of a run",
    int.from_bytes(b"Elar"),
    version=2,
    schema=_SCHEMA + _REPLIES,
    upgrades=(_REPLIES,),
)
# The stored names of a seat's result: its columns, and the keys inside the column "details".
_COLUMNS = (
    "seat", "learner", "opponent", "score", "forfeit", "cause", "hypothesis", "probability",
    "found", "accuracy", "log_loss", "moves", "wrong_guesses", "unreadable", "prompt_tokens",
    "completion_tokens", "seconds", "slowest",
)  # fmt: skip
_DETAILS = ("curve", "calibration", "log", "transcript")
# A seat that was stored in format 1 lacks these details, and is read with these values.
OPTIONAL_DETAILS = {"turns": [], "beliefs": {}, "cut_off": 0, "our_learners": []}
_BUSY_SECONDS = 120  # a report may be reading


def pack(data: object) -> bytes:
    return zlib.compress(json.dumps(data).encode())


def unpack(blob: bytes) -> Any:
    return json.loads(zlib.decompress(blob))


def _text(value: object) -> object:
    return encodable(value) if isinstance(value, str) else value


class Store:
    def __init__(self, connection: sqlite3.Connection, file: Path) -> None:
        self.connection, self._file, self._adding = connection, file, Lock()
        connection.row_factory = sqlite3.Row

    def upgrade(self) -> None:
        """A file of format 1 is read as it is, and changes only when a run goes on in it."""
        upgrade(self.connection, FORMAT)

    def get(self, key: str) -> Any:
        row = self.connection.execute("SELECT value FROM run WHERE key = ?", [key]).fetchone()
        return json.loads(row[0]) if row else None

    def put(self, **values: object) -> None:
        with self.connection:
            rows = [(key, json.dumps(value)) for key, value in values.items()]
            self.connection.executemany("REPLACE INTO run VALUES (?, ?)", rows)

    def count(self) -> int:
        return self.connection.execute("SELECT count(*) FROM rounds").fetchone()[0]

    def has(self, fixture: Fixture) -> bool:
        query = "SELECT 1 FROM rounds WHERE round = ?"
        return bool(self.connection.execute(query, [fixture.id]).fetchone())

    def keeps(self, fixture: Fixture, retry_forfeits: bool) -> bool:
        """Whether it has the round, and will not drop it as stale or forfeited."""
        query = "SELECT forfeit FROM seats JOIN rounds USING (round) WHERE round = ? AND stamp = ?"
        seats = self.connection.execute(query, [fixture.id, fixture.stamp]).fetchall()
        return bool(seats) and not (retry_forfeits and any(forfeit for (forfeit,) in seats))

    def add(self, finished: Sequence[tuple[Fixture, RoundResult]]) -> None:
        """All or nothing."""
        with self._adding, self.connection:
            for fixture, played in finished:
                # In a series, another seat's forfeit may have this round played again.
                if not (fixture.series and len(fixture.seats) > 1):
                    self.connection.execute("DELETE FROM replies WHERE round = ?", [fixture.id])
                record = pack(played.record | {"lengths": played.lengths})
                row = fixture.id, fixture.stamp, fixture.game.name, fixture.rule, fixture.repeat
                self.connection.execute("INSERT INTO rounds VALUES (?,?,?,?,?,?)", (*row, record))
                for result in played.seats:
                    keys = (*_DETAILS, *OPTIONAL_DETAILS)
                    details = pack({key: getattr(result, key) for key in keys})
                    seat = fixture.id, *(_text(getattr(result, key)) for key in _COLUMNS), details
                    marks = ",".join("?" * len(seat))
                    self.connection.execute(f"INSERT INTO seats VALUES ({marks})", seat)

    def outcome(self, fixture: Fixture) -> tuple[dict[str, Any], list[bool]]:
        """A stored round's record, and for each seat whether it forfeited."""
        query = "SELECT record, forfeit FROM seats JOIN rounds USING (round) WHERE round = ?"
        seats = self.connection.execute(f"{query} ORDER BY seat", [fixture.id]).fetchall()
        return unpack(seats[0]["record"]), [bool(seat["forfeit"]) for seat in seats]

    def add_reply(self, fixture: Fixture, paid: PaidReply) -> None:
        """Any thread may call it. The reply is on disk before the next is paid for."""
        row = fixture.id, paid.seat, paid.number, paid.request, pack(paid.message), paid.seconds
        with self._adding, closing(sqlite3.connect(self._file, _BUSY_SECONDS)) as own, own:
            own.execute("REPLACE INTO replies VALUES (?,?,?,?,?,?)", row)

    def replies(self, fixture: Fixture) -> list[tuple[int, int, str, Any, float]]:
        """Those that were paid for in an earlier try at the round."""
        query = "SELECT seat, number, request, message, seconds FROM replies WHERE round = ?"
        rows = self.connection.execute(query, [fixture.id]).fetchall()
        return [
            (seat, number, request, unpack(message), seconds)
            for seat, number, request, message, seconds in rows
        ]

    def drop(self, fixtures: Iterable[Fixture]) -> None:
        with self.connection:
            ids = ([fixture.id] for fixture in fixtures)
            self.connection.executemany("DELETE FROM rounds WHERE round = ?", ids)

    def count_stale(self, fixtures: Iterable[Fixture]) -> int:
        """The rounds that are not among these. `drop_stale` then removes them."""
        with self.connection:
            self.connection.execute("CREATE TEMP TABLE wanted (stamp TEXT PRIMARY KEY)")
            stamps = ([fixture.stamp] for fixture in fixtures)
            self.connection.executemany("INSERT OR IGNORE INTO wanted VALUES (?)", stamps)
        query = "SELECT count(*) FROM rounds WHERE stamp NOT IN wanted"
        return self.connection.execute(query).fetchone()[0]

    def drop_stale(self) -> None:
        with self.connection:
            self.connection.execute("DELETE FROM rounds WHERE stamp NOT IN wanted")

    def drop_forfeited(self) -> None:
        with self.connection:
            forfeited = "SELECT round FROM seats WHERE forfeit IS NOT NULL"
            self.connection.execute(f"DELETE FROM rounds WHERE round IN ({forfeited})")


@contextmanager
def reading(path: str | os.PathLike[str]) -> Iterator[Store]:
    file = Path(path).expanduser()
    if not file.is_file():
        raise EleusisError(f"there is no file {path}; eleusis arena run makes one")
    try:
        with open_database(file, FORMAT, timeout=_BUSY_SECONDS) as connection:
            yield Store(connection, file)
    except (sqlite3.DatabaseError, zlib.error) as error:
        raise EleusisError(f"cannot read {path} as the results of a run: {error}") from None


@contextmanager
def _removed_if_unused(file: Path) -> Iterator[None]:
    """A run that is refused before it begins leaves no new file."""
    is_new = not file.exists()
    try:
        yield
    except EleusisError:
        with suppress(EleusisError, OSError):
            with reading(file) as store:
                began = store.get("experiment")
            if is_new and not began:
                file.unlink()
        raise


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[Store]:
    file = Path(path).expanduser().resolve()
    if not file.parent.is_dir() or file.is_dir():
        raise EleusisError(f"cannot write {path}: give a file's name, in a folder that exists")
    taken = f"another run is writing to {path}; wait for it, or stop it"
    try:
        with (
            only_writer(file.with_name(f".{file.name}.lock"), taken),
            _removed_if_unused(file),
            open_database(file, FORMAT, create=True, timeout=_BUSY_SECONDS) as connection,
        ):
            connection.execute("PRAGMA foreign_keys = ON")
            yield Store(connection, file)
    except sqlite3.OperationalError as error:
        raise EleusisError(
            f"cannot write {path}: {error}. If the disk is full, make room and run the same "
            "command again; the rounds in the file are kept"
        ) from None
    except sqlite3.DatabaseError as error:
        raise EleusisError(f"{path} is not the results of a run: {error}") from None
