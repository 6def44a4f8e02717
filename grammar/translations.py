"""Rules that were given in English or Python: a person is shown them, and records hold ours."""

from collections.abc import Mapping
from functools import lru_cache
from textwrap import indent
from typing import Literal, TypeAlias

from .dialects.umbc import looks_like_umbc
from .errors import RuleError
from .interpreting import interpretation_of
from .language.parser import parse
from .readings import only_reading, reading_of
from .rule import Rule, header_and_body, with_plain_lines

Dialect: TypeAlias = Literal["English", "Python"]


class Translation(Rule):
    """A rule that remembers that its author did not write it in these words."""

    def __init__(self, rule: Rule, dialect: Dialect) -> None:
        super().__init__(rule.tree, rule.header)
        self.dialect: Dialect = dialect


def dialect_of(rule: Rule) -> Dialect | None:
    """None if there is no reading to show."""
    return rule.dialect if isinstance(rule, Translation) else None


def readings_of(text: str) -> list[Rule]:
    """What the text may mean. With no reading, it raises `RuleError`."""
    readings, in_english = interpretation_of(text)
    if in_english:
        return [Translation(rule, "English") for rule in readings]
    return [Translation(rule, "Python") if _is_python(text, rule) else rule for rule in readings]


def how_read(rule: Rule, what: str) -> str:
    """A note on a `Translation`, which is called `what`."""
    return f"{what} was read from {dialect_of(rule)} as:\n{indent(reading_of(rule), '  ')}"


def how_each_was_read(rules: Mapping[str, Rule]) -> list[str]:
    """A rule that was given as text has no name but its own wording."""
    return [
        how_read(rule, "A rule" if name == str(rule) else name)
        for name, rule in rules.items()
        if dialect_of(rule)
    ]


def _is_python(text: str, rule: Rule) -> bool:
    """It is, unless our own parsers make that same tree of it."""
    try:
        _, body = header_and_body(with_plain_lines(text))
        return not looks_like_umbc(body) and parse(body) != rule.tree
    except RuleError:
        return True


@lru_cache(maxsize=256)  # the arena, the round and its oracle each ask about the same guess
def stored_form(guess: str) -> str:
    """The guess as a record holds it. With no reading or several, it raises `RuleError`.

    >>> stored_form("CARD is red")
    'CARD is red'
    """
    rule = only_reading(readings_of(guess))
    return str(rule) if dialect_of(rule) else guess
