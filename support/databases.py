"""The one way to open an SQLite file, and to be its only writer."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from .errors import EleusisError


class Format(NamedTuple):
    """A kind of file. SQLite keeps `application_id` and `version` in the file's header."""

    holds: str  # as in "run.db is not the results of a run"
    application_id: int
    version: int
    schema: str
    upgrades: tuple[str, ...] = ()  # the SQL that leads from version 1 to 2, from 2 to 3 and so on


@contextmanager
def open_database(
    path: Path, format: Format, create: bool = False, **settings: Any
) -> Iterator[sqlite3.Connection]:
    """Refuses a file of another kind, or a newer one. `settings` are those of `sqlite3.connect`."""
    if not create and not path.is_file():
        raise EleusisError(f"there is no file {path}")
    # A plain path, as SQLite refuses the URI of a network drive. It is absolute, so that no name
    # can pass for a URI. Never read-only: after a crash, a reader rolls the unfinished write back.
    with closing(sqlite3.connect(str(path.absolute()), **settings)) as database:
        if create and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            database.executescript(
                f"BEGIN; PRAGMA application_id = {format.application_id}; "
                f"PRAGMA user_version = {format.version}; {format.schema} COMMIT;"
            )
        if database.execute("PRAGMA application_id").fetchone() != (format.application_id,):
            raise EleusisError(f"{path} is not {format.holds}")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if not 1 <= version <= format.version:
            raise EleusisError(
                f"{path} is of format {version}, and this version reads format {format.version}; "
                "a newer format needs a newer Eleusis Lab"
            )
        yield database


def upgrade(database: sqlite3.Connection, format: Format) -> None:
    """Before writing to a file that may be older. Each step is made whole or not at all."""
    (version,) = database.execute("PRAGMA user_version").fetchone()
    for new, script in enumerate(format.upgrades[version - 1 :], version + 1):
        database.executescript(f"BEGIN; {script} PRAGMA user_version = {new}; COMMIT;")


@contextmanager
def only_writer(lock_file: Path, if_taken: str) -> Iterator[None]:
    """The lock is the system's, so it goes with the process, however that ends."""
    from filelock import FileLock, Timeout

    try:
        lock = FileLock(lock_file, thread_local=False).acquire(timeout=0)
    except Timeout:
        raise EleusisError(if_taken) from None
    except OSError as error:
        raise EleusisError(f"cannot write in {lock_file.parent}: {error.strerror}") from None
    with lock:
        yield
