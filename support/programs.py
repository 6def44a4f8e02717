"""Reads a user's command, and finds the program that it names."""

import errno
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from .errors import EleusisError, quoted


def split_command(command: str) -> list[str]:
    try:  # on Windows a backslash belongs to a path
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise EleusisError(f"cannot read the command {quoted(command)}: {error}") from None


def find_program(name: str, folder: Path) -> Path | None:
    """A path starts from `folder`. A plain name is looked for on the PATH, and then there.

    `shutil.which` will not do: on Windows it looks in the working folder first.
    """
    is_plain = Path(name).name == name
    places = [folder / place for place in os.get_exec_path()] if is_plain else []
    endings = [*filter(None, os.environ.get("PATHEXT", "").lower().split(";")), ""]
    files = [
        place / os.path.expanduser(name + ending)  # noqa: PTH111 (it leaves ~nobody as it is)
        for place in [*places, folder]
        for ending in endings
    ]
    found = list(filter(os.path.isfile, files))
    # One that may not be run comes last, so that starting it says why.
    return min(found, key=lambda file: not os.access(file, os.X_OK), default=None)


def check_program(name: str, folder: Path) -> None:
    if not find_program(name, folder):
        raise EleusisError(f"there is no program called {quoted(name)} on the PATH or in {folder}")


def with_full_path(command: Sequence[str], folder: Path) -> list[str]:
    """Windows looks for any other from the parent's working folder, and not from the child's."""
    program = find_program(command[0], folder)
    if not program:
        raise FileNotFoundError(errno.ENOENT, "there is no such program")
    return [str(program.absolute()), *command[1:]]
