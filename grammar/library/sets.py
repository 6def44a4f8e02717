"""The one way to name a set of rules: the library, suites, files, banks, text, or new ones."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from glob import glob
from pathlib import Path

from pydantic import BaseModel

from ...support.errors import EleusisError, did_you_mean, quoted, unknown
from ...support.files import is_file
from ...support.validation import validated
from ..analysis.generate import generate_rules
from ..analysis.survey import QUICK_BUDGET, survey
from ..language.header import LEVELS
from ..layout import Layout
from ..rule import Rule
from . import find_rule, list_rules, load_rule
from .banks import bank_rules, names_a_bank
from .suites import suite_advice, suite_names


class _Generated(BaseModel, extra="forbid"):
    generate: int = 10
    level: str = "medium"
    split: str = "test"
    seed: int = 0


def read_rules(
    entries: Sequence[object],
    folder: Path = Path(),
    level: str | None = None,
    library_first: bool = False,
) -> dict[str, Rule]:
    """Each rule by its name. Paths start from `folder`.

    A pattern that matches both files and library rules means the files, unless `library_first`.

    >>> list(read_rules(["classic/alternate_*", "card is red"]))
    ['classic/alternate_colors', 'classic/alternate_parity', 'card is red']
    """
    if level not in (*LEVELS, None):
        raise unknown("level", str(level), LEVELS)
    rules: dict[str, Rule] = {}
    for entry in entries:
        rules |= _rules_of(entry, folder, library_first)
    rules = {name: rule for name, rule in rules.items() if level in (None, rule.header.level)}
    if not rules:
        named = quoted(", ".join(map(str, entries)))
        raise EleusisError(
            f"no {level} rule matches {named}" if level else "name at least one rule"
        )
    return rules


def rules_to_deal(entries: Sequence[object], folder: Path, skip: str) -> dict[str, Rule]:
    """`skip` leaves out "nothing", the rules with "dead ends", or all that are "unfair"."""
    rules = read_rules(entries, folder)
    for name, rule in list(rules.items()):
        if not rule.mask(Layout()):
            raise EleusisError(f"the rule {name} allows no card as the starter")
        found = None if skip == "nothing" else survey(rule, QUICK_BUDGET)
        if found and (found.dead_end or (skip == "unfair" and not found.fair)):
            del rules[name]
    if not rules:
        raise EleusisError("the experiment has no rule left to deal")
    return rules


def library_names(pattern: str) -> list[str]:
    """The library's rules that match a pattern such as `classic/*`, or lie in such a folder.

    A suite's rules match only a pattern that starts with the suite's name.
    """
    names = [n for n in list_rules() if fnmatchcase(n, pattern) or n.startswith(f"{pattern}/")]
    return names or suite_names(pattern)


def _rules_of(entry: object, folder: Path, library_first: bool) -> dict[str, Rule]:
    if isinstance(entry, Mapping):
        return _generated(validated(_Generated, dict(entry), "key of generated rules"))
    if isinstance(entry, Rule):
        return {str(entry): entry}
    if not isinstance(entry, str | Path):
        raise EleusisError(f"{quoted(str(entry))} is no rule, name, pattern or folder")
    text = str(entry)
    if names_a_bank(text, folder):
        return bank_rules(text, folder)
    names = library_names(text)
    if not (names and library_first) and (files := _files(text, folder)):
        return {Path(file).as_posix(): load_rule(folder / file) for file in files}
    if names:
        return {name: load_rule(name) for name in names}
    if advice := suite_advice(text):
        raise EleusisError(f"no rule of a suite matches {quoted(text)}; {advice}")
    if re.fullmatch(r"[\w*?/\[\].-]+", text) and text not in ("true", "anything", "false"):
        advice = did_you_mean(text, list_rules()) or "nor does any .rule file"
        raise EleusisError(f"no library rule matches {quoted(text)}; {advice}")
    rule = find_rule(text)
    return {str(rule): rule}


def _files(entry: str, folder: Path) -> list[str]:
    entry = str(Path(entry).expanduser()) if entry.startswith("~/") else entry
    if is_file(folder / entry):
        return [entry]
    patterns = (f"{entry}/*.rule", entry)
    found = (glob(pattern, root_dir=folder) for pattern in patterns)  # noqa: PTH207
    return sorted({name for some in found for name in some if name.endswith(".rule")})


def _generated(wanted: _Generated) -> dict[str, Rule]:
    level, split, seed = wanted.level, wanted.split, wanted.seed
    known = map(load_rule, list_rules())
    made = generate_rules(wanted.generate, level, seed=seed, split=split, unlike=known)
    return {f"generated/{level}_{split}_{seed}_{n}": rule for n, rule in enumerate(made, 1)}
