"""The rules that an experiment deals."""

import re
from collections.abc import Iterable, Iterator, Mapping
from glob import glob
from pathlib import Path
from typing import Any

from ...grammar.analysis.generate import generate_rules
from ...grammar.analysis.survey import QUICK_BUDGET, survey
from ...grammar.layout import Layout
from ...grammar.library import find_rule, list_rules, load_rule
from ...grammar.rule import Rule
from ...oracle.dealer import library_names
from ...support.errors import EleusisError, quoted, unknown
from ...support.files import is_file

SKIPS = ("nothing", "dead ends", "unfair")
_GENERATING: dict[str, Any] = {"generate": 10, "level": "medium", "split": "test", "seed": 0}


def read_rules(entries: Iterable[object], skip: str, folder: Path) -> dict[str, str]:
    """Each rule's text by its name."""
    if skip not in SKIPS:
        raise unknown("kind of rule to skip", skip, SKIPS)
    rules: dict[str, str] = {}
    for name, rule in (pair for entry in entries for pair in _rules_of(entry, folder)):
        if not rule.mask(Layout()):
            raise EleusisError(f"the rule {name} allows no card as the starter")
        if skip != "nothing":
            found = survey(rule, QUICK_BUDGET)
            if found.dead_end or (skip == "unfair" and not found.fair):
                continue
        rules[name] = rule.file_text()
    if not rules:
        raise EleusisError("the experiment has no rule left to deal")
    return rules


def _rules_of(entry: object, folder: Path) -> Iterator[tuple[str, Rule]]:
    if isinstance(entry, Mapping):
        yield from _generated(entry)
    elif isinstance(entry, Rule):
        yield str(entry), entry
    elif not isinstance(entry, str | Path):
        raise EleusisError(f"{quoted(str(entry))} is no rule, name, pattern or folder")
    elif files := _files(str(entry), folder):
        yield from ((Path(file).as_posix(), load_rule(folder / file)) for file in files)
    elif re.fullmatch(r"[\w*?/\[\].-]+", str(entry)) and entry not in ("true", "anything", "false"):
        yield from ((name, load_rule(name)) for name in library_names(str(entry)))
    else:
        rule = find_rule(str(entry))
        yield str(rule), rule


def _files(entry: str, folder: Path) -> list[str]:
    entry = str(Path(entry).expanduser()) if entry.startswith("~/") else entry
    if is_file(folder / entry):
        return [entry]
    patterns = (f"{entry}/*.rule", entry)
    found = (glob(pattern, root_dir=folder) for pattern in patterns)  # noqa: PTH207
    return sorted({name for some in found for name in some if name.endswith(".rule")})


def _generated(entry: Mapping[str, Any]) -> Iterator[tuple[str, Rule]]:
    for key, value in entry.items():
        if key not in _GENERATING:
            raise unknown("key of generated rules", key, _GENERATING)
        if type(value) is not type(_GENERATING[key]):
            raise EleusisError(f"generated rules take a {key} such as {_GENERATING[key]!r}")
    count, level, split, seed = (_GENERATING | dict(entry)).values()
    known = map(load_rule, list_rules())
    made = generate_rules(count, level, seed=seed, split=split, unlike=known)
    for number, rule in enumerate(made, 1):
        yield f"generated/{level}_{split}_{seed}_{number}", rule
