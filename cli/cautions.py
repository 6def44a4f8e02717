"""Wherever a rule is entered, its wording is checked for what it may not mean."""

from collections.abc import Mapping

from ..grammar.analysis.cautions import cautions, cautions_on_each
from ..grammar.library import find_rule
from ..grammar.rule import Rule
from .output import warn


def cautioned_rule(given: str) -> Rule:
    rule = find_rule(given)
    for caution in cautions(rule):
        warn(f"Caution: {caution}")
    return rule


def caution_of_each(rules: Mapping[str, Rule], secret: bool = False) -> None:
    """A caution quotes its rule. So someone who is to find a `secret` is only told of it."""
    if not secret:
        for caution in cautions_on_each(rules):
            warn(caution)
    elif names := [name for name, rule in rules.items() if cautions(rule)]:
        warn(f"Caution: eleusis check doubts the wording of {', '.join(names)}.")
