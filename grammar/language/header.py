"""The `key: value` lines at the top of a rule file."""

import re
from dataclasses import dataclass, fields

from ...support.errors import did_you_mean, quoted
from ..errors import RuleError

FORMAT = 1
LEVELS = ("easy", "medium", "hard")
_LINE = re.compile(r"[^\S\n]*(?P<key>[^\W\d]+)[^\S\n]*:[^\S\n]*(?P<value>.*)")


@dataclass(frozen=True)
class Header:
    title: str = ""
    description: str = ""
    hint: str = ""
    level: str = ""
    source: str = ""

    def __str__(self) -> str:
        lines = {"format": FORMAT} | vars(self)
        return "".join(f"{key}: {value}\n" for key, value in lines.items() if value)


_KEYS = ("format", *(field.name for field in fields(Header)))


def split_header(text: str) -> tuple[Header, str]:
    """The header, and the text with the header blanked out, so that places stay as they were."""
    found: dict[str, str] = {}
    rows, at = text.split("\n"), 0
    for number, row in enumerate(rows):
        line = _LINE.match(row)
        if line and (key := line["key"].lower()) != "starter":
            if key not in _KEYS:
                advice = did_you_mean(key, _KEYS) or f"A header has {', '.join(_KEYS)}."
                raise RuleError(f"{quoted(key)} is not a line of the header", at, advice)
            if key in found:
                raise RuleError(f"the header has {key} twice", at)
            found[key] = _checked(key, line["value"].strip(), at + line.start("value"))
            rows[number] = " " * len(row)
        elif row.strip() and not row.lstrip().startswith("#"):
            break
        at += len(row) + 1
    found.pop("format", None)
    return Header(**found), "\n".join(rows)


def _checked(key: str, value: str, at: int) -> str:
    if key not in ("format", "level"):
        return value
    value = value.partition("#")[0].strip().lower()
    if key == "level" and value not in (*LEVELS, ""):
        raise RuleError(f"the level is one of {', '.join(LEVELS)}", at)
    if key == "format" and value != str(FORMAT):
        reason = f"this version reads rule files of format {FORMAT}, not {quoted(value)}"
        raise RuleError(reason, at, "A newer format needs a newer Eleusis Lab.")
    return value
