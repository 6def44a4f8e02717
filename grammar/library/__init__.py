"""The rules that come with Eleusis Lab, and the way from a name or a path to a rule."""

import os
import re
from pathlib import Path

from ...support.errors import did_you_mean, quoted
from ...support.files import is_file, read_text
from ...support.wording import plural
from ..errors import RuleError
from ..readings import only_reading
from ..rule import Rule, parse_rule
from ..translations import readings_of
from .banks import bank_rule, names_a_bank
from .contents import library_rule, library_rule_names
from .headers import with_true_header
from .suites import suite_advice, suite_names, suite_row, suite_rule


class NoSuchRule(RuleError):
    """A name of a file or of a library rule that leads to neither."""


def list_rules() -> list[str]:
    """The names of the library's rules, such as `classic/alternate_colors`."""
    return list(library_rule_names())


def entered_rule(text: str) -> Rule:
    """The rule in a text that a person gives, who may have edited one of ours. Not in English."""
    return with_true_header(parse_rule(text))


def entered_readings(text: str) -> list[Rule]:
    """As `entered_rule`, but the text may be English, and so may have several readings."""
    found = readings_of(text)
    for rule in found:
        rule.header = with_true_header(rule).header
    return found


def load_rule(name: str | os.PathLike[str]) -> Rule:
    """The library's or a suite's rule of that name, or the rule in that file."""
    if isinstance(name, str) and name in library_rule_names():
        return library_rule(name)
    if isinstance(name, str) and (row := suite_row(name)):
        return suite_rule(row)
    if names_a_bank(str(name)):
        return bank_rule(str(name))
    if not is_file(name):
        raise _no_such_rule(str(name))
    try:
        return only_reading(entered_readings(read_text(name)))
    except RuleError as error:
        error.file = str(name)
        raise


def find_rule(given: str) -> Rule:
    """A rule from its library name, its file or its text. Several readings are an error."""
    if given in library_rule_names() or suite_row(given) or is_file(given) or names_a_bank(given):
        return load_rule(given)
    if _is_meant_as_a_name(given.strip()):
        raise _no_such_rule(given)
    return only_reading(entered_readings(given))


def _is_meant_as_a_name(given: str) -> bool:
    """Such a text is kept from the English reader, which forgives typos and might find a rule."""
    is_path = _looks_like_a_path(given)
    if suite_advice(given) or ("-" in given and _in_full(given)):
        return True
    if not (is_path or re.fullmatch(r"[\w.]+", given)):
        return False
    try:
        parse_rule(given)
    except RuleError as error:
        return is_path or "not a word" in error.reason or is_file(f"{given}.rule")
    return False


def _looks_like_a_path(given: str) -> bool:
    if re.fullmatch(r".*\.(rul|rules?|txt|py)", given):
        return True
    path = re.fullmatch(r"([\w.~:-]*)[/\\][^=<>]*", given)
    if not path or " " not in given:
        return bool(path)
    # With a space, it may as well be "red/black in turn".
    folders = {name.partition("/")[0] for name in library_rule_names()}
    return not path[1].isalpha() or path[1] in folders or Path(path[1]).is_dir()


def _in_full(stem: str) -> str:
    """The library's name that ends so, if there is one."""
    ending = "/" + stem.replace("-", "_")
    return next((name for name in library_rule_names() if name.endswith(ending)), "")


def _no_such_rule(name: str) -> NoSuchRule:
    if names := suite_names(name):
        reason = f"{quoted(name)} stands for {plural(len(names), 'rule')} of a suite"
        return NoSuchRule(reason, advice=f"Name one rule in full, such as {names[0]}")
    stem = re.split(r"[/\\]", name)[-1].removesuffix(".rule")
    advice = suite_advice(name) or did_you_mean(_in_full(stem) or name, library_rule_names())
    if is_file(file := re.sub(r"\.\w+$", "", name) + ".rule"):
        advice = f"did you mean {file}?"
    if not advice:
        advice = "eleusis rules lists the library."
        advice += " For a rule in English, use more words." if name.isalpha() else ""
    reason = f"there is no rule file or library rule called {quoted(name)}"
    return NoSuchRule(reason, advice=advice)
