"""The rules that come with Eleusis Lab, and the way from a name or a path to a rule."""

import os
import re

from ...support.errors import did_you_mean, quoted
from ...support.files import is_file, read_text
from ..errors import RuleError
from ..rule import Rule, parse_rule
from .contents import library_rule, library_rule_names
from .headers import with_true_header


def list_rules() -> list[str]:
    """The names of the library's rules, such as `classic/alternate_colors`."""
    return list(library_rule_names())


def entered_rule(text: str) -> Rule:
    """The rule in a text that a person gives, who may have edited one of ours."""
    return with_true_header(parse_rule(text))


def load_rule(name: str | os.PathLike[str]) -> Rule:
    """The library's rule of that name, or the rule in that file."""
    if isinstance(name, str) and name in library_rule_names():
        return library_rule(name)
    if not is_file(name):
        stem = re.split(r"[/\\]", str(name))[-1].removesuffix(".rule")
        in_full = [known for known in library_rule_names() if known.endswith(f"/{stem}")]
        advice = did_you_mean(in_full[0] if in_full else str(name), library_rule_names())
        raise RuleError(
            f"there is no rule file or library rule called {quoted(str(name))}",
            advice=advice or "eleusis rules lists the library.",
        )
    try:
        return entered_rule(read_text(name))
    except RuleError as error:
        error.file = str(name)
        raise


def find_rule(given: str) -> Rule:
    """A rule from its library name, its file or its text."""
    if given in library_rule_names() or is_file(given):
        return load_rule(given)
    try:
        return entered_rule(given)
    except RuleError as error:
        unknown_word = given.isidentifier() and "not a word" in error.reason
        if unknown_word or re.fullmatch(r"[\w.~:-]*[/\\][^=<>]*|.*\.(rule|txt)", given.strip()):
            return load_rule(given)
        raise
