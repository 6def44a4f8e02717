"""What bad input raises. Each message is written for the person who gave the input."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class EleusisError(ValueError):
    """Bad input of any kind."""


class InputWarning(UserWarning):
    """Part of the input was left out or changed. The commands print these on standard error."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Puts the place, such as "round 2", before the message of any error inside."""
    try:
        yield
    except EleusisError as error:
        raise EleusisError(f"{place}: {error}") from None


def did_you_mean(word: str, known: Iterable[str], likeness: float = 0.65) -> str:
    """A question that offers the nearest known word, or nothing if none is near."""
    by_lower_case = {name.lower(): name for name in known}
    nearest = get_close_matches(word.lower(), by_lower_case, n=1, cutoff=likeness)
    return f"did you mean {by_lower_case[nearest[0]]}?" if nearest else ""


def unknown(what: str, word: str, known: Iterable[str]) -> EleusisError:
    """The error for a name that is not on a short list.

    >>> print(unknown("game", "delfi", ["eleusis", "delfy"]))
    there is no game called 'delfi'; did you mean delfy?
    """
    names = list(known)
    advice = did_you_mean(word, names) or f"choose from {', '.join(names)}"
    return EleusisError(f"there is no {what} called {quoted(word)}; {advice}")


def missing_extra(purpose: str, extra: str) -> EleusisError:
    return EleusisError(f'{purpose} needs an extra; in the checkout, run: pip install ".[{extra}]"')


def quoted(text: str) -> str:
    """Someone's text inside a message: short, and with no control characters."""
    return repr(text if len(text) <= 40 else text[:37] + "...")
