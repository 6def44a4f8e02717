"""Reads a file that holds one JSON value or a row of them, as JSON Lines does."""

import json
import re
from dataclasses import dataclass

from .errors import EleusisError

_GAP = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)  # a text may have real line breaks and tabs in it


@dataclass(frozen=True)
class Unreadable:
    """Stands for a line that is not JSON."""

    line: int
    reason: str

    def __str__(self) -> str:
        return f"line {self.line} of the file is not JSON: {self.reason}"


def json_values(text: str, name: str) -> list[object]:
    """In a .jsonl file, a broken line spoils only itself.

    >>> json_values('{"a": 1}\\n{"a": \\n[2]', "rows.jsonl")
    [{'a': 1}, Unreadable(line=2, reason='expecting value'), [2]]
    """
    values = _all_of(text, 1)
    if not isinstance(values, Unreadable):
        return values
    if not name.lower().endswith(".jsonl"):
        raise EleusisError(f"{name}: {values}")
    lines = (_all_of(line, number) for number, line in enumerate(text.split("\n"), 1))
    return [value for found in lines for value in (found if isinstance(found, list) else [found])]


def _all_of(text: str, first_line: int) -> list[object] | Unreadable:
    values, at = [], 0
    try:
        while (gap := _GAP.match(text, at)) and gap.end() < len(text):
            value, at = _DECODER.raw_decode(text, gap.end())
            values.append(value)
    except json.JSONDecodeError as error:
        reason = error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
        return Unreadable(first_line + error.lineno - 1, reason)
    except (ValueError, RecursionError):
        line = first_line + text.count("\n", 0, at)
        return Unreadable(line, "it nests too deep, or has a number that is too long")
    return values
