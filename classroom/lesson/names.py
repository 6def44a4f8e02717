"""Names and notes, as phones send them."""

import unicodedata
from collections.abc import Iterable
from itertools import count

from ...support.errors import EleusisError

LONGEST_NAME = 24
_JOINERS = "\u200c\u200d"  # some scripts and emoji need them


def clean_text(text: str) -> str:
    """On one line, without the controls that would reorder or hide what is around it."""
    letters = unicodedata.normalize("NFC", " ".join(text.split()))
    hidden = ("Cc", "Cf", "Cs")
    return "".join(
        c for c in letters if c in _JOINERS or unicodedata.category(c) not in hidden
    ).strip()


def clean_name(text: str) -> str:
    name = clean_text(text)
    if not 0 < len(name.strip(_JOINERS)) <= LONGEST_NAME:
        raise EleusisError(f"a name has 1 to {LONGEST_NAME} letters")
    return name


def free_name(text: str, others: Iterable[str]) -> str:
    """The second Sam is Sam 2."""
    name, taken = clean_name(text), {other.casefold() for other in (*others, "dealer")}
    choices = (
        f"{name[: LONGEST_NAME - 4].rstrip()} {number}" if number > 1 else name
        for number in count(1)
    )
    return next(choice for choice in choices if choice.casefold() not in taken)
