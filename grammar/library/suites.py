"""Frozen suites: large sets of rules that are kept as data, so that no generator can alter them.

A suite is one `.tsv` file, with a row for each rule. Its rules have names such as
`lab-1/test/0001_easy_card`. They are not listed with the library's, and are parsed only on demand.
"""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from ...support.errors import EleusisError, did_you_mean
from ..analysis.generate import GENERATED
from ..analysis.split import SPLITS
from ..language.english import english
from ..language.header import Header
from ..rule import Rule, parse_rule

FROZEN_SUITES = ("lab-1",)
_FORMAT = "format: 1"
_COLUMNS = ("name", "split", "level", "family", "bits", "hint", "rule")


class SuiteRow(NamedTuple):
    name: str
    split: str
    level: str
    family: str
    bits: float  # the rule's length under the grammar that it was drawn from
    hint: str
    text: str


def suite_text(rows: Iterable[SuiteRow]) -> str:
    """What a suite's file holds."""
    lines = ["\t".join(map(str, row)) for row in [_COLUMNS, *rows]]
    return "".join(f"{line}\n" for line in [_FORMAT, *lines])


def rows_in(text: str) -> list[SuiteRow]:
    """The reverse of `suite_text`."""
    first, _, *lines = text.splitlines()
    if first != _FORMAT:
        raise EleusisError(f"this version reads suites of {_FORMAT}, not {first}")
    cells = (line.split("\t") for line in lines)
    return [
        SuiteRow(name, split, level, family, float(bits), hint, rule)
        for name, split, level, family, bits, hint, rule in cells
    ]


@cache
def _suite(suite: str) -> dict[str, SuiteRow]:
    text = files(str(__package__)).joinpath(f"{suite}.tsv").read_text(encoding="utf-8")
    return {row.name: row for row in rows_in(text)}


def _rows_near(name: str) -> dict[str, SuiteRow]:
    """The rows of the suite that the name starts with. So `*` matches no suite's rule."""
    suite = name.partition("/")[0]
    return _suite(suite) if suite in FROZEN_SUITES else {}


def suite_row(name: str) -> SuiteRow | None:
    return _rows_near(name).get(name)


def suite_names(pattern: str) -> list[str]:
    """In the suite's order, the rules that match a pattern or lie in such a folder.

    >>> len(suite_names("lab-1/test")), len(suite_names("lab-1/*_position")), suite_names("*")
    (500, 500, [])
    """
    folder = pattern.removesuffix("/") + "/"
    return [n for n in _rows_near(pattern) if fnmatchcase(n, pattern) or n.startswith(folder)]


@cache
def suite_rule(row: SuiteRow) -> Rule:
    rule = parse_rule(row.text)
    suite, _, own_name = row.name.split("/")
    rule.header = Header(
        title=f"{row.split.capitalize()} rule {int(own_name.partition('_')[0])} of {suite}",
        description=english(rule.tree),
        hint=row.hint,
        level=row.level,
        source=f"{GENERATED} for the suite {suite}",
    )
    return rule


def suite_advice(given: str) -> str:
    """What to say of a name that is close to one of a suite's. Nothing, if it is not.

    >>> suite_advice("lab1/training")
    'did you mean lab-1/train?'
    >>> suite_advice("lab-1/test/hard")
    'did you mean lab-1/test/*_hard_*?'
    """
    first, *rest = re.split(r"[/\\]", given.lower())
    if not re.fullmatch(r"lab[-_ ]?[0-9]+\*?", first):
        return ""
    suite = f"lab-{re.sub('[^0-9]', '', first)}"
    if suite not in FROZEN_SUITES:
        return f"the frozen suites are: {', '.join(FROZEN_SUITES)}"
    splits = [split for split in SPLITS if rest and did_you_mean(rest[0], [split])]
    folder = "/".join([suite, *splits[:1]])
    words = re.findall(r"[a-z]+|[0-9]+", " ".join(rest[1:] if splits else rest))
    if not any(rest[1:] if splits else rest):
        return f"did you mean {folder}?"
    if words and (meant := _picked_by(words, folder)):
        return f"did you mean {meant}?"
    return (
        f"{suite} has {suite}/train and {suite}/test, with names such as "
        f"{suite_names(f'{suite}/test')[0]}"
    )


def _picked_by(words: list[str], folder: str) -> str:
    """A name for a rule's number, or a pattern for a level, a family or both."""
    if words[0].isdigit():
        found = suite_names(f"{folder}/*{words[0].zfill(4)}_*")
        return " or ".join(found)
    rows = _rows_near(folder).values()
    level = next((row.level for row in rows if row.level in words), "")
    family = next((row.family for row in rows if row.family in words), "")
    if level:
        return f"{folder}/*_{level}_{family or '*'}"
    return f"{folder}/*_{family}" if family else ""
