"""Wherever a rule is entered, its wording is checked for what it may not mean."""

from collections.abc import Mapping

from ..grammar.analysis.cautions import cautions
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
    for name, rule in rules.items():
        found = cautions(rule)
        for caution in ["eleusis check has one on its wording."] if found and secret else found:
            warn(f"Caution, for {name}: {caution}")
