"""A text as a person gives it, in any dialect: which rules may it mean?"""

from typing import NamedTuple

from .rule import Rule, parse_rule


class Interpretation(NamedTuple):
    readings: tuple[Rule, ...]  # one, or several that differ in meaning
    in_english: bool = False


def interpretation_of(text: str) -> Interpretation:
    """What `parse_rule` takes has its one meaning. Anything else is read as English."""
    return Interpretation((parse_rule(text),))
