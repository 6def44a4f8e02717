"""A course's submissions as entrants: a folder each."""

from dataclasses import replace
from pathlib import Path

from ...support.errors import EleusisError
from ...support.programs import check_program, find_program, split_command
from .contestant import Limits
from .entrants import PROGRAM, BuiltIn, Entrant, kind_of
from .protocol import Pending
from .settings import Settings
from .sources import own_files
from .warm import contestant_for, dismiss, new_run


def submissions(course: Path, entry: str, settings: Settings, out: Path) -> list[Entrant]:
    """A broken one is entered too, and forfeits its own rounds."""
    if not course.is_dir():
        raise EleusisError(f"there is no folder {course}")
    prefix = tuple(split_command(settings.prefix))
    python = settings.python if prefix else ""
    pattern = kind_of(entry)("", entry, "", prefix=prefix, python=python, submission=True)
    if not (pattern.file if pattern.is_hosted else split_command(entry.removeprefix(PROGRAM))):
        raise EleusisError("--entry is a file, as in learner.py:Mine, or program:COMMAND")
    entrants = [
        replace(pattern, name=_name(folder), folder=str(_root(folder, pattern.file)))
        for folder in sorted(course.resolve().iterdir())
        if folder.is_dir() and not folder.name.startswith((".", "__")) and folder != out.resolve()
    ]
    if not entrants:
        raise EleusisError(f"{course} holds no folders; unpack each submission into its own")
    if prefix:
        _check_prefix(entrants[0])
    elif not any(find_program(entrant.command[0], entrant.path) for entrant in entrants):
        program = pattern.command[0]
        if Path(program).is_absolute() or Path(program).name == program:  # not the entries' own
            check_program(program, entrants[0].path)
    return entrants


def _name(folder: Path) -> str:
    """An archive made on another system can leave bytes in a name that are no text."""
    return folder.name.encode(errors="backslashreplace").decode().replace("\\", "_")


def _root(folder: Path, file: str) -> Path:
    """An archive often unpacks into one more folder."""
    found = [path for path in own_files(folder) if file and path.relative_to(folder).match(file)]
    return found[0].parents[len(Path(file).parts) - 1] if len(found) == 1 else folder


def _check_prefix(entrant: Entrant) -> None:
    """A container that does not start must not fail the whole class."""
    check_program(entrant.command[0], entrant.path)
    if not entrant.is_hosted:
        return
    probe = BuiltIn("", "random", entrant.folder, prefix=entrant.prefix, python=entrant.python)
    context = new_run(Limits())
    try:
        contestant_for(probe, context)
    except Pending as fault:
        raise EleusisError(
            f"our own learner does not start under this prefix; {fault}\n"
            "The container needs Eleusis Lab, and --python must name its Python."
        ) from None
    finally:
        dismiss(context.run)
