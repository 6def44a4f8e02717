"""Output for a stream that cannot hold every letter."""

import codecs
import sys
from io import TextIOWrapper

_PLAIN = {"♣": "C", "♦": "D", "♥": "H", "♠": "S", "−": "-", "×": "x", "…": "...", "≠": "!="}
_PLAIN |= {"≤": "<=", "≥": ">=", "–": "-", "\ufe0e": "", "\ufe0f": ""}


def _plainly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letters = error.object[error.start : error.end]
    return "".join(_PLAIN.get(letter, "?") for letter in letters), error.end


def spell_out_symbols() -> None:
    """Where the output cannot hold ♥, as in a Windows pipe, write H."""
    codecs.register_error("plainly", _plainly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="plainly")
