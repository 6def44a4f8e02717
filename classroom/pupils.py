"""A pupil, and the names and notes that phones send."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias

from ..support.errors import EleusisError

TEACHER = 0  # in place of a pupil's number
LONGEST_NAME = 24
_JOINERS = "\u200c\u200d"  # some scripts and emoji need them


@dataclass
class Pupil:
    """A seat, which may be a team. With no `token` it has no device: the teacher moves for it."""

    name: str
    token: str  # hashed
    learner: str = ""  # for a computer rival
    away: bool = False
    removed: bool = False


Pupils: TypeAlias = Mapping[int, Pupil]  # by number
Names: TypeAlias = Mapping[int, str]


def clean_text(text: str) -> str:
    """On one line, without the controls that would reorder or hide what is around it."""
    letters = unicodedata.normalize("NFC", " ".join(text.split()))
    hidden = ("Cc", "Cf", "Cs")
    shown = (c for c in letters if c in _JOINERS or unicodedata.category(c) not in hidden)
    return "".join(shown).strip()


def clean_name(text: str) -> str:
    name = clean_text(text)
    if not 0 < len(name.strip(_JOINERS)) <= LONGEST_NAME:
        raise EleusisError(f"a name has 1 to {LONGEST_NAME} letters")
    return name


def free_name(text: str, others: Iterable[str]) -> str:
    """The second Sam is Sam 2."""
    name = clean_name(text)
    taken = {other.casefold() for other in (*others, "dealer")}
    stem = name[: LONGEST_NAME - 4].rstrip()
    choices = (name if number == 1 else f"{stem} {number}" for number in count(1))
    return next(choice for choice in choices if choice.casefold() not in taken)
