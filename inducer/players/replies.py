"""Finds what a language model's reply says after a label, such as `MOVE:`."""

import re
from textwrap import dedent

_LABEL = r"\b(?:MOVE|GUESS)[*_`]*:"
_END = re.compile(rf"\n\s*\n|\n(?: *\d+[.)])?[^\w\n]*{_LABEL}|{_LABEL}", re.IGNORECASE)
_FENCED = re.compile(r"[\s*_]*```(?:\w*[^\S\n]*\n)?(.*?)```", re.DOTALL)
_QUOTED = re.compile(r"""(["'])((?:(?!\1).)*)\1""", re.DOTALL)


def labelled(reply: str, label: str) -> str | None:
    """What follows the label's last use: a block of code, or else up to a blank line or a label.

    >>> labelled("**GUESS:** `card.color == 'red'`. MOVE: 5H", "GUESS")
    "card.color == 'red'"
    """
    answer = reply.rpartition("</think>")[2].replace("\r\n", "\n")
    _, *uses = re.split(rf"\b{label}[*_`]*:", answer, flags=re.IGNORECASE)
    if not uses:
        return None
    if fenced := _FENCED.match(uses[-1]):
        return dedent(fenced[1]).strip()
    return _unadorned(_END.split(uses[-1], maxsplit=1)[0])


def first_line(text: str) -> str:
    return _unadorned(text.partition("\n")[0])


def _unadorned(text: str) -> str:
    """Without the model's emphasis, or quotes round it all. Python's own quotes stay."""
    text = text.lstrip(" \t\r\n*`").rstrip(" \t\r\n.,;*_`")
    in_quotes = _QUOTED.fullmatch(text)
    return in_quotes[2].strip(" .`") if in_quotes else text
