"""`parse_rule` and `load_rule` as programs get them: for rules that a person has written.

Stored rules and learners' hypotheses are read by `rule.parse_rule`, which takes a text as it is.
"""

import os
from warnings import warn

from . import library
from .analysis.cautions import on_plurals
from .rule import Rule
from .translations import dialect_of, how_read


def parse_rule(text: str) -> Rule:
    """Read a rule in our language or the UMBC notation, with or without a header."""
    return _with_warnings(library.entered_rule(text))


def interpret(text: str) -> list[Rule]:
    """The rules that a text may mean: in English, or in any form that `parse_rule` takes.

    Several readings differ in meaning, so ask which is meant. With none, it raises `RuleError`.
    """
    return list(map(_with_warnings, library.entered_readings(text)))


def load_rule(name: str | os.PathLike[str]) -> Rule:
    """The library's rule of that name, or the rule in that file.

    If the file is in English or Python, a warning says how it was read.
    """
    rule = library.load_rule(name)
    if dialect_of(rule):
        warn(how_read(rule, str(name)), stacklevel=2)
    return _with_warnings(rule)


def _with_warnings(rule: Rule) -> Rule:
    for caution in on_plurals(rule):
        warn(caution, stacklevel=3)
    return rule
