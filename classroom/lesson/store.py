"""The classroom's one file: each room with its events in order, and the self-paced lessons."""

import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import time
from typing import Any

from ...support.databases import Format, only_writer, open_database, upgrade
from ...support.errors import EleusisError
from ...support.files import make_folder
from ..exercises.table import Json

FILE = "classroom.db"
_ROOMS = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE rooms (code TEXT PRIMARY KEY, practice INTEGER NOT NULL, opened REAL NOT NULL);
CREATE TABLE events (number INTEGER PRIMARY KEY, room TEXT NOT NULL, event TEXT NOT NULL);
CREATE INDEX events_by_room ON events (room, number);
"""
# A participant's room is a room like any other, with `practice` set.
_LESSONS = """
CREATE TABLE lessons (
    code TEXT PRIMARY KEY, lesson TEXT NOT NULL, opened REAL NOT NULL, closed INTEGER NOT NULL
);
CREATE TABLE participants (room TEXT PRIMARY KEY, lesson TEXT NOT NULL, assigned TEXT NOT NULL);
CREATE INDEX participants_by_lesson ON participants (lesson);
"""
FORMAT = Format("a classroom's file", 0x456C4372, 2, _ROOMS + _LESSONS, upgrades=(_LESSONS,))


class StoreError(EleusisError):
    """The file cannot be used, through no fault of the request's."""


class Store:
    def __init__(self, folder: Path) -> None:
        make_folder(folder)
        self.path = folder.expanduser() / FILE
        with self._working(), ExitStack() as opened:
            lock_file = self.path.with_name(f"{FILE}.lock")
            opened.enter_context(only_writer(lock_file, f"another eleusis serve is using {folder}"))
            self.path.touch(0o600)  # it holds the teacher's key
            self._db = opened.enter_context(
                open_database(self.path, FORMAT, create=True, isolation_level=None)
            )
            # A commit is then safe from kill -9 without waiting for the disk.
            for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "secure_delete = ON"):
                self._run(f"PRAGMA {pragma}")
            upgrade(self._db, FORMAT)
            self._opened = opened.pop_all()
        self.key = self.setting("key") or self.set("key", secrets.token_urlsafe(18))

    @contextmanager
    def _working(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise StoreError(f"cannot use {self.path.name} in the data folder: {error}") from None

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        with self._working(), self._db:
            self._db.execute("BEGIN")
            yield

    def _run(self, query: str, *values: object) -> list[Any]:
        with self._working():
            return self._db.execute(query, values).fetchall()

    def setting(self, name: str) -> str:
        rows = self._run("SELECT value FROM settings WHERE name = ?", name)
        return rows[0][0] if rows else ""

    def set(self, name: str, value: str) -> str:
        self._run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)
        return value

    def rooms(self, practice: bool) -> dict[str, float]:
        """When each was opened, the oldest first. Those of lessons are left out."""
        query = """SELECT code, opened FROM rooms
            WHERE practice = ? AND code NOT IN (SELECT room FROM participants) ORDER BY opened"""
        return dict(self._run(query, practice))

    def is_practice(self, code: str) -> bool | None:
        """None if there is no such room."""
        rows = self._run("SELECT practice FROM rooms WHERE code = ?", code)
        return bool(rows[0][0]) if rows else None

    def add_room(self, code: str, practice: bool) -> None:
        self._run("INSERT INTO rooms VALUES (?, ?, ?)", code, practice, time())

    def events(self, code: str) -> list[Json]:
        rows = self._run("SELECT event FROM events WHERE room = ? ORDER BY number", code)
        return [json.loads(event) for (event,) in rows]

    def append(self, code: str, event: Json) -> None:
        self._run("INSERT INTO events (room, event) VALUES (?, ?)", code, json.dumps(event))

    def delete(self, *codes: str) -> None:
        """Rooms and lessons alike. It leaves no trace in the file or its log."""
        with self._all_or_nothing():
            for code in codes:
                self._run("DELETE FROM events WHERE room = ?", code)
                self._run("DELETE FROM rooms WHERE code = ?", code)
                self._run("DELETE FROM participants WHERE room = ?", code)
                self._run("DELETE FROM lessons WHERE code = ?", code)
        self._run("PRAGMA wal_checkpoint(TRUNCATE)")

    def add_lesson(self, code: str, lesson: Json) -> None:
        self._run("INSERT INTO lessons VALUES (?, ?, ?, 0)", code, json.dumps(lesson), time())

    def lessons(self) -> dict[str, float]:
        """When each was opened, the oldest first."""
        return dict(self._run("SELECT code, opened FROM lessons ORDER BY opened"))

    def lesson(self, code: str) -> tuple[Json, bool] | None:
        """The lesson, and whether it is closed."""
        rows = self._run("SELECT lesson, closed FROM lessons WHERE code = ?", code)
        return (json.loads(rows[0][0]), bool(rows[0][1])) if rows else None

    def close_lesson(self, code: str, closed: bool) -> None:
        self._run("UPDATE lessons SET closed = ? WHERE code = ?", closed, code)

    def add_participant(self, room: str, lesson: str, group: Json, name: str, token: str) -> None:
        with self._all_or_nothing():
            self.add_room(room, practice=True)
            self._run("INSERT INTO participants VALUES (?, ?, ?)", room, lesson, json.dumps(group))
            self.append(room, {"do": "join", "name": name, "token": token, "at": time()})

    def participants(self, lesson: str) -> list[str]:
        """The codes of their rooms, in the order of joining."""
        rows = self._run("SELECT room FROM participants WHERE lesson = ? ORDER BY rowid", lesson)
        return [room for (room,) in rows]

    def assignment(self, room: str) -> tuple[str, Json] | None:
        """If the room is a participant's: the lesson's code, and their group."""
        rows = self._run("SELECT lesson, assigned FROM participants WHERE room = ?", room)
        return (rows[0][0], json.loads(rows[0][1])) if rows else None

    def close(self) -> None:
        self._opened.close()
