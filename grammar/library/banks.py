"""Banks: files of Python rules, in the forms of the two public benchmarks.

Hugging Face's is `{"rules": [{"name", "description", "code"}]}`, and Prime Intellect's has a row
with `rule_id` and `code` on each line. A bank's rule is called `bank.jsonl#its_name`.
"""

import json
import os
import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from glob import glob
from itertools import count
from pathlib import Path
from typing import NamedTuple
from unicodedata import category, normalize
from warnings import warn

from ...support.errors import EleusisError, InputWarning, did_you_mean, quoted
from ...support.files import is_file, read_text
from ...support.json_rows import Unreadable, json_values
from ...support.wording import plural
from ..dialects.python import parse_python
from ..errors import RuleError
from ..language.english import english
from ..language.header import Header
from ..layout import Layout
from ..python_writer.body import as_python
from ..rule import Rule
from ..translations import Translation
from .headers import library_description, with_true_header

MOST_ROWS = 10_000
_LONGEST_NAME, _LONGEST_TEXT = 80, 1000
_FAULTS_IN_AN_ERROR = 5
_NAME = re.compile(r"(?P<file>.+?\.jsonl?)(?:#(?P<pattern>.*))?", re.IGNORECASE)
_FORMS = 'A bank is {"rules": [{"name": …, "code": …}, …]}, or rows with rule_id and code.'


class BankRule(Rule):
    """A rule whose row names its family."""

    def __init__(self, rule: Rule, family: str) -> None:
        super().__init__(rule.tree, rule.header)
        self.family = family


class _Row(NamedTuple):
    number: int
    name: str
    data: object
    namesake: "_Row | None" = None  # the first row that had this row's name


def names_a_bank(given: str, folder: Path = Path()) -> bool:
    """With a space in it, and no such file, it is more likely the text of a rule."""
    found = _NAME.fullmatch(given)
    return bool(found and (" " not in found["file"] or _files(_parts(given)[0], folder)))


def bank_rules(given: str, folder: Path = Path()) -> dict[str, Rule]:
    """The rules of `bank.jsonl`, `banks/*.json` or `bank.jsonl#red_*` that can be dealt.

    An `InputWarning` lists the other rows.
    """
    named, pattern = _parts(given)
    return {
        f"{Path(file).as_posix()}#{name}": rule
        for file in _files(named, folder) or [named]
        for name, rule in _read(folder / file, pattern).items()
    }


def bank_rule(given: str) -> Rule:
    """For where a single rule is wanted."""
    path, pattern = _parts(given)
    row, *others = _chosen(Path(path), pattern)
    if others:
        raise EleusisError(
            f"{given} is a bank of {len(others) + 1:,} rules, and one rule is needed here; "
            f"name it, as in {path}#{row.name}. To list them: eleusis rules --rules {path}"
        )
    try:
        return Translation(_rule_of(row), "Python")
    except RuleError as error:
        error.file = f"{path}#{row.name}"
        raise


def bank_text(rules: Mapping[str, Rule], file: Path) -> tuple[str, list[str]]:
    """What to put in that file, and what was left out. The file's ending chooses the form."""
    if file.suffix.lower() not in (".json", ".jsonl"):
        raise EleusisError(f"{file}: the name of a bank ends in .json or .jsonl")
    by_lines = file.suffix.lower() == ".jsonl"
    # A bank's rule keeps the name that it has in its bank.
    wishes = (_safe(_parts(n)[1] or n if _NAME.fullmatch(n) else n) for n in rules)
    rows, left_out = [], []
    for name, (given, rule) in zip(_distinct(wishes), rules.items(), strict=True):
        try:
            code = as_python(rule)
        except RuleError as error:
            left_out.append(f"Left out {given}: {error.reason}.")
            continue
        description = library_description(rule) or english(rule.tree)
        key = "rule_id" if by_lines else "name"
        rows.append({key: name, "description": description, "code": code})
    if not rows:
        raise EleusisError("\n".join(["there is no rule to write", *left_out]))
    lines = map(json.dumps, rows) if by_lines else [json.dumps({"rules": rows}, indent=2)]
    return "".join(f"{line}\n" for line in lines), left_out


def _parts(given: str) -> tuple[str, str | None]:
    found = _NAME.fullmatch(given)
    assert found
    return os.path.expanduser(found["file"]), found["pattern"]  # noqa: PTH111 (it never raises)


def _files(named: str, folder: Path) -> list[str]:
    if is_file(folder / named):
        return [named]
    return sorted(glob(named, root_dir=folder))  # noqa: PTH207


def _read(path: Path, pattern: str | None) -> dict[str, Rule]:
    rows = _chosen(path, pattern)
    rules: dict[str, Rule] = {}
    left_out, renamed = [], []
    for row in rows:
        try:
            rules[row.name] = _to_deal(row)
        except RuleError as error:
            place = f"line {error.line} of its code: " if error.line else ""
            left_out.append(f"  row {row.number}, {row.name}: {place}{error.reason}")
            continue
        if row.namesake:
            first = row.namesake.number
            renamed.append(f"{path}: row {row.number} has row {first}'s name, so it is {row.name}.")
    if not rules:
        heading = f"{path} has no rule that can be used, in {plural(len(rows), 'row')}:"
        more = ["  …"] if len(left_out) > _FAULTS_IN_AN_ERROR else []
        raise EleusisError("\n".join([heading, *left_out[:_FAULTS_IN_AN_ERROR], *more]))
    if left_out:
        left_out.insert(0, f"{path}: left out {len(left_out):,} of {plural(len(rows), 'row')}:")
    if left_out or renamed:
        warn("\n".join([*left_out, *renamed]), InputWarning, stacklevel=1)
    return rules


def _chosen(path: Path, pattern: str | None) -> list[_Row]:
    rows = _rows(path)
    if pattern is None:
        return rows
    found = [row for row in rows if fnmatchcase(row.name, pattern)]
    found = found or [row for row in rows if row.name == _safe(pattern)]
    if not found:
        names = [row.name for row in rows]
        advice = did_you_mean(pattern, names) or f"its first is {names[0]}"
        broken = _broken_line(row.data for row in rows)  # the name may stand on that line
        raise EleusisError(f"{path} has no rule called {quoted(pattern)}{broken}; {advice}")
    return found


def _rows(path: Path) -> list[_Row]:
    """Names do not depend on which rows can be read, so a better reader renames nothing."""
    found: list[object] = []
    for value in json_values(read_text(path), str(path)):
        listed = value.get("rules") if isinstance(value, dict) and "code" not in value else value
        found += listed if isinstance(listed, list) else [value]
    if not any(isinstance(data, dict) and "code" in data for data in found):
        fault = "is not a bank, as no row of it has a code" if found else "holds no rules"
        raise EleusisError(f"{path} {fault}{_broken_line(found)}. {_FORMS}")
    if len(found) > MOST_ROWS:
        raise EleusisError(f"{path} has {len(found):,} rows; a bank holds at most {MOST_ROWS:,}")
    wishes = [_safe(_text(data, "rule_id") or _text(data, "name")) for data in found]
    wishes = [wish or f"row_{number}" for number, wish in enumerate(wishes, 1)]
    rows: list[_Row] = []
    firsts: dict[str, _Row] = {}
    for number, wish, name, data in zip(count(1), wishes, _distinct(wishes), found):
        rows.append(_Row(number, name, data, firsts.get(wish)))
        firsts.setdefault(wish, rows[-1])
    return rows


def _broken_line(found: Iterable[object]) -> str:
    """An aside about the first line that is not JSON, if there is one."""
    return next((f" ({data})" for data in found if isinstance(data, Unreadable)), "")


def _to_deal(row: _Row) -> Rule:
    rule = _rule_of(row)
    if row.namesake and row.namesake.data == row.data:
        raise RuleError(f"it repeats row {row.namesake.number}")
    if not rule.mask(Layout()):
        raise RuleError("it allows no card as the starter")
    family = _safe(_text(row.data, "family"))
    return BankRule(rule, family) if family else rule


def _rule_of(row: _Row) -> Rule:
    if not isinstance(row.data, dict):
        is_broken = isinstance(row.data, Unreadable)
        raise RuleError(str(row.data) if is_broken else "it is not a table of names and values")
    code = row.data.get("code")
    if not isinstance(code, str | None):
        raise RuleError("its code is not text")
    if not code or not code.strip():
        raise RuleError("it has no code")
    title = _text(row.data, "name") or _text(row.data, "rule_id")
    header = Header(title, _text(row.data, "description"))
    code = re.sub("\r\n?", "\n", code)
    try:
        return with_true_header(Rule(parse_python(code), header))
    except RuleError as error:
        raise error.locate(code) from None


def _text(data: object, key: str) -> str:
    """A field of a row as one printable line, as a header holds it; empty if it is missing."""
    value = data.get(key) if isinstance(data, dict) else None
    text = str(value) if isinstance(value, str | int | float) else ""
    words = "".join(letter if letter.isprintable() else " " for letter in text).split()
    return " ".join(words)[:_LONGEST_TEXT].rstrip()


def _safe(name: str) -> str:
    """What can be typed in a shell, and used as a file's name or in a spreadsheet's cell.

    >>> _safe("=Red, then black / odd!")
    'Red_then_black_odd'
    """
    # Many scripts write their vowels as marks, which \w leaves out.
    marks = "".join({letter for letter in name if category(letter).startswith("M")})
    return re.sub(rf"[^\w{marks}-]+", "_", normalize("NFC", name)).strip("_-")[:_LONGEST_NAME]


def _distinct(wishes: Iterable[str]) -> list[str]:
    """
    >>> _distinct(["red", "red", "red_2"])
    ['red', 'red_3', 'red_2']
    """
    wishes = list(wishes)
    taken, numbers, names = set(wishes), {}, []
    for wish in wishes:
        if wish in numbers:
            wish = next(name for n in numbers[wish] if (name := f"{wish}_{n}") not in taken)
        else:
            numbers[wish] = count(2)
        taken.add(wish)
        names.append(wish)
    return names
