"""Text that survives a locale or a stream that cannot hold every letter."""

import codecs
import os
import sys
from io import TextIOWrapper

_PLAIN = {"♣": "C", "♦": "D", "♥": "H", "♠": "S", "−": "-", "×": "x", "…": "...", "≠": "!="}
_PLAIN |= {"≤": "<=", "≥": ">=", "–": "-", "\ufe0e": "", "\ufe0f": ""}


def _plainly(error: UnicodeError) -> tuple[str, int]:
    """Where the output cannot hold ♥, as in a Windows pipe, write H. Any other gets an escape."""
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end]
    plain = "".join(_PLAIN.get(letter, letter) for letter in letters)
    return plain.encode("ascii", "backslashreplace").decode(), error.end


def _is_ascii(encoding: str) -> bool:
    return codecs.lookup(encoding).name == "ascii"


def keep_every_letter() -> None:
    """An ASCII locale is taken for UTF-8, but on a terminal, which may show nothing else."""
    if _is_ascii(sys.getfilesystemencoding()) and sys.stdout is sys.__stdout__:
        # Python settles how to read arguments and the names of files when it starts.
        environment = {"PYTHONIOENCODING": "ascii", **os.environ, "PYTHONUTF8": "1"}
        python = [sys.executable, "-X", "utf8", "-P"]
        os.execve(sys.executable, [*python, "-m", "eleusis", *sys.argv[1:]], environment)
    codecs.register_error("plainly", _plainly)
    if isinstance(sys.stdin, TextIOWrapper) and _is_ascii(sys.stdin.encoding):
        sys.stdin.reconfigure(encoding="utf-8", errors="surrogateescape")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            widen = _is_ascii(stream.encoding) and not stream.isatty()
            stream.reconfigure(encoding="utf-8" if widen else None, errors="plainly")


def write_data(text: str) -> None:
    """What another program is to read is in UTF-8, whatever the locale."""
    if isinstance(sys.stdout, TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    sys.stdout.write(text)
