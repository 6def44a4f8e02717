"""Figures as the terminal, the page and LaTeX all show them."""

from jinja2 import Template

from ...grammar import art
from ...support.pages.templates import templates
from .summary import Row

NONE = "–"


def number(value: float | None, digits: int = 2) -> str:
    return NONE if value is None else f"{value:,.{digits}f}"


def share(value: float | None) -> str:
    return NONE if value is None else f"{value:.1%}"


def span(row: Row) -> str:
    return NONE if row["low"] is None else f"{row['low']:.2f} to {row['high']:.2f}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NONE
    return f"{seconds:,.1f} s" if seconds >= 1 else f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"


def p_text(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def template(name: str) -> Template:
    """One of the reports' pages, in which the functions above are filters."""
    environment = templates(str(__package__), art.__name__)
    environment.filters |= {
        shown.__name__: shown for shown in (number, share, span, duration, p_text)
    }
    return environment.get_template(name)
