"""A course's submissions as entrants: a folder each."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from ...support.errors import EleusisError
from .contestant import Limits
from .entrants import PROGRAM, Entrant, check_program, digest, split_reference
from .protocol import Forfeit
from .settings import DEFAULTS, of_kind, prefix_of
from .sources import own_files
from .stable import Terms, contestant_for, dismiss


def submissions(
    course: Path, entry: str, settings: Mapping[str, Any], out: Path
) -> tuple[Entrant, ...]:
    """A broken one is entered too, and forfeits its own rounds."""
    if not course.is_dir():
        raise EleusisError(f"there is no folder {course}")
    if not entry.startswith(PROGRAM) and not split_reference(entry)[0].endswith(".py"):
        raise EleusisError("--entry is a file, as in learner.py:Mine, or program:COMMAND")
    prefix, python = prefix_of(settings), of_kind(DEFAULTS | dict(settings), "python", str)
    folders = [
        folder
        for folder in sorted(course.resolve().iterdir())
        if folder.is_dir() and not folder.name.startswith((".", "__")) and folder != out.resolve()
    ]
    if not folders:
        raise EleusisError(f"{course} holds no folders; unpack each submission into its own")
    entrants = [
        Entrant(_name(f), entry, str(_root(f, entry)), "{}", prefix, python * bool(prefix), True)
        for f in folders
    ]
    if prefix:
        _check_prefix(entrants[0])
    elif entry.startswith(PROGRAM) and "/" not in entrants[0].command[0]:
        check_program(entrants[0].command, course)
    return tuple(replace(entrant, digest=digest(entrant)) for entrant in entrants)


def _name(folder: Path) -> str:
    """An archive made on another system can leave bytes in a name that are no text."""
    return folder.name.encode(errors="backslashreplace").decode().replace("\\", "_")


def _root(folder: Path, entry: str) -> Path:
    """An archive often unpacks into one more folder."""
    file = "" if entry.startswith(PROGRAM) else split_reference(entry)[0]
    roots = [
        path.parents[len(Path(file).parts) - 1]
        for path in own_files(folder)
        if file and path.relative_to(folder).match(file)
    ]
    return roots[0] if len(roots) == 1 else folder


def _check_prefix(entrant: Entrant) -> None:
    """A container that does not start must not fail the whole class."""
    check_program(entrant.command, entrant.path)
    if entrant.kind == "program":
        return
    probe, terms = replace(entrant, learner="random"), Terms(uuid4().hex, Limits())
    try:
        contestant_for(replace(probe, digest=digest(probe)), terms)
    except Forfeit as fault:
        raise EleusisError(
            f"our own learner does not start under this prefix; {fault}. The container needs "
            f"Eleusis Lab, and --python must name its Python.\n{fault.log[-600:]}".rstrip()
        ) from None
    finally:
        dismiss(terms.run)
