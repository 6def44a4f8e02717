"""Figures as the terminal, the page and LaTeX all show them."""

from ...grammar import art
from .summary import Row

NONE = "–"


def number(value: float | None, digits: int = 2) -> str:
    return NONE if value is None else f"{value:,.{digits}f}"


def share(value: float | None) -> str:
    return NONE if value is None else f"{value:.1%}"


def span(row: Row, digits: int = 2) -> str:
    return NONE if row["low"] is None else f"{row['low']:.{digits}f} to {row['high']:.{digits}f}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NONE
    digits = 1 if seconds < 0.01 else 0
    return f"{seconds:,.1f} s" if seconds >= 1 else f"{seconds * 1000:.{digits}f} ms"


def p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def render(name: str, **values: object) -> str:
    """One of the reports' pages, in which the functions above are filters."""
    from ...support.pages.templates import templates

    environment = templates(str(__package__), art.__name__)
    environment.filters |= {
        shown.__name__: shown for shown in (number, share, span, duration, p_text)
    }
    return environment.get_template(name).render(values)
