"""Figures as the terminal, the page and LaTeX all show them."""

from collections.abc import Callable

from ...grammar import art
from .summary import Row

NONE = "–"


def number(value: float | None, digits: int = 2) -> str:
    return NONE if value is None else f"{value:,.{digits}f}"


def share(value: float | None, digits: int = 1) -> str:
    return NONE if value is None else f"{value:.{digits}%}"


def span(row: Row, digits: int = 2) -> str:
    return NONE if row["low"] is None else f"{row['low']:.{digits}f} to {row['high']:.{digits}f}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NONE
    digits = 1 if seconds < 0.01 else 0
    return f"{seconds:,.1f} s" if seconds >= 1 else f"{seconds * 1000:.{digits}f} ms"


def p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def _pair(first: str, second: str) -> str:
    return NONE if first == NONE else f"{first} / {second}"


# The table of beliefs: each title, and its cell for a row of `Results.beliefs`.
BELIEF_LINES: dict[str, Callable[[Row], str]] = {
    "score": lambda row: number(row["score"]),
    "no-stakes score": lambda row: number(row["no_stakes_score"]),
    "had the rule": lambda row: share(row["had_rule"], 0),
    "first on turn": lambda row: number(row["first_had_rule"], 1),
    "turns waited": lambda row: number(row["turns_waited"]),
    "wrong guesses": lambda row: number(row["wrong_guesses"]),
    "guessed again": lambda row: share(row["guessed_again"], 0),
    "already refuted": lambda row: share(row["refuted"], 0),
    "confidence / right": lambda row: _pair(share(row["confidence"], 0), share(row["right"], 0)),
    "Brier score": lambda row: number(row["brier"], 3),
    "bits: card / best": lambda row: _pair(
        number(row["information"]), number(row["best_information"])
    ),
    "rules read / stated": lambda row: f"{row['rules_read']:,} / {row['rules_stated']:,}",
}


def render(name: str, **values: object) -> str:
    """One of the reports' pages, in which the functions above are filters."""
    from ...support.pages.templates import templates

    environment = templates(str(__package__), art.__name__)
    environment.filters |= {
        shown.__name__: shown for shown in (number, share, span, duration, p_text)
    }
    return environment.get_template(name).render(values)
