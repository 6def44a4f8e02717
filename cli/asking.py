"""Questions to the person at the terminal."""

import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import TypeVar

from typer import Exit

from ..support.errors import EleusisError
from .output import console, say, warn

_CALLS: dict[str, bool] = dict.fromkeys(("m", "main", "main line", "y", "yes", "right"), True)
_CALLS |= dict.fromkeys(("s", "side", "side line", "n", "no", "wrong"), False)

_T = TypeVar("_T")


class Left(Exit):
    """The person has left the table."""

    def __init__(self) -> None:
        super().__init__(1)


def is_attended() -> bool:
    """Whether a command that does not usually ask anything has a person to ask."""
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def ask(prompt: str, read: Callable[[str], _T], aside: bool = False) -> _T:
    """Ask until the answer can be read. An `aside` keeps out of standard output."""
    with suppress(ImportError):
        import_module("readline")  # lets the arrow keys edit an answer, where it exists
    tell = warn if aside else say
    while True:
        if aside:
            print(f"{prompt} > ", end="", file=sys.stderr, flush=True)
        try:
            answer = (_next_line() if aside else input(f"{prompt} > ")).strip()
        except EOFError:
            raise Left from None
        if not (aside or console().is_terminal):
            say()
        if answer.lower() in ("quit", "exit"):
            raise Left
        try:
            return read(answer)
        except (EleusisError, UnicodeError) as error:
            tell(error)


def _next_line() -> str:
    """`input` would let readline write to standard output."""
    if not (line := sys.stdin.readline()):
        raise EOFError
    return line


def yes(answer: str) -> bool:
    if answer.lower() not in _CALLS:
        raise EleusisError("type y for yes, n for no, or quit")
    return _CALLS[answer.lower()]
