"""The rules that come with Eleusis Lab, and the way from a name or a path to a rule."""

import os
import re
from functools import cache
from importlib.resources import files

from ...support.errors import did_you_mean, quoted
from ...support.files import is_file, read_text
from ..errors import RuleError
from ..rule import Rule, parse_rule


@cache
def _names() -> tuple[str, ...]:
    return tuple(
        sorted(
            f"{folder.name}/{file.name.removesuffix('.rule')}"
            for folder in files(__name__).iterdir()
            if folder.is_dir()
            for file in folder.iterdir()
            if file.name.endswith(".rule")
        )
    )


def list_rules() -> list[str]:
    """The names of the library's rules, such as `classic/alternate_colors`."""
    return list(_names())


def library_text(name: str) -> str:
    return files(__name__).joinpath(f"{name}.rule").read_text(encoding="utf-8")


@cache
def _library_rule(name: str) -> Rule:
    return parse_rule(library_text(name))


def load_rule(name: str | os.PathLike[str]) -> Rule:
    """The library's rule of that name, or the rule in that file."""
    if isinstance(name, str) and name in _names():
        return _library_rule(name)
    if not is_file(name):
        stem = re.split(r"[/\\]", str(name))[-1].removesuffix(".rule")
        in_full = [known for known in _names() if known.endswith(f"/{stem}")]
        advice = did_you_mean(in_full[0] if in_full else str(name), _names())
        raise RuleError(
            f"there is no rule file or library rule called {quoted(str(name))}",
            advice=advice or "eleusis rules lists the library.",
        )
    try:
        return parse_rule(read_text(name))
    except RuleError as error:
        error.file = str(name)
        raise


def find_rule(given: str) -> Rule:
    """A rule from its library name, its file or its text."""
    if given in _names() or is_file(given):
        return load_rule(given)
    try:
        return parse_rule(given)
    except RuleError as error:
        unknown_word = given.isidentifier() and "not a word" in error.reason
        if unknown_word or re.fullmatch(r"[\w.~:-]*[/\\][^=<>]*|.*\.(rule|txt)", given.strip()):
            return load_rule(given)
        raise
