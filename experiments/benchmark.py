"""The benchmark is a preset of the arena: one learner plays Solo on a suite of rules."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from ..grammar.events import Accepted
from ..grammar.language.header import LEVELS
from ..grammar.library import load_rule
from ..grammar.library.families import FAMILIES, families_of
from ..grammar.library.sets import read_rules
from ..grammar.library.suites import FROZEN_SUITES, suite_names
from ..grammar.rule import Rule
from ..grammar.translations import how_each_was_read
from ..oracle.game import Options
from ..oracle.records import Record
from ..support.errors import unknown
from .arena.experiment import Experiment, make_experiment
from .published import GAME
from .reports.breakdowns import score_figures

SUITES = ("benchmark", "published", "generated", *FROZEN_SUITES)
GENERATED_AT_EACH_LEVEL = 10


def suite_rules(suite: str, seed: int, pattern: str) -> dict[str, Rule]:
    """Those that match the pattern, with or without the suite's name before it."""
    if suite not in SUITES:
        raise unknown("suite", suite, SUITES)
    if suite in FROZEN_SUITES:
        return _test_rules(suite, pattern)
    rules = _generated(seed) if suite == "generated" else read_rules([suite], library_first=True)
    patterns = pattern, f"{suite}/{pattern}"
    return {name: r for name, r in rules.items() if any(fnmatchcase(name, p) for p in patterns)}


def _test_rules(suite: str, pattern: str) -> dict[str, Rule]:
    tests = f"{suite}/test"
    if pattern in (*LEVELS, *FAMILIES):
        pattern = f"*_{pattern}*"
    chosen = {*suite_names(pattern), *suite_names(f"{tests}/{pattern}")}
    if not chosen <= {*suite_names(tests)}:  # training rules too are asked for, by name
        return {}
    return {name: load_rule(name) for name in sorted(chosen)}


def _generated(seed: int) -> dict[str, Rule]:
    rules = {}
    for level in LEVELS:
        made = read_rules([{"generate": GENERATED_AT_EACH_LEVEL, "level": level, "seed": seed}])
        rules |= {f"generated/{level}_{n}": rule for n, rule in enumerate(made.values(), 1)}
    return rules


def preset(
    learner: str, rules: dict[str, Rule], deals: int, seed: int, solo: Options
) -> Experiment:
    game = {"game": GAME, "name": GAME, "options": solo}
    settings = {"learners": learner, "games": game, "repeats": deals, "seed": seed}
    experiment = make_experiment(settings | {"deals": "benchmark", "rules": [*rules.values()]})
    # A rule that is given as an object is named by its text, but a deal's seed goes by its name.
    texts = {name: rule.file_text() for name, rule in rules.items()}
    readings, families = how_each_was_read(rules), families_of(rules)
    return replace(experiment, rules=texts, readings=readings, families=families)


def breakdown(
    rows: list[dict[str, Any]], rules: Mapping[str, Rule]
) -> dict[str, list[dict[str, Any]]]:
    """The results for each family and for each level. A rule that states no level is in none."""
    levels = {name: rule.header.level for name, rule in rules.items()}
    return {
        "by_family": _by("family", families_of(rules), FAMILIES, rows),
        "by_level": _by("level", levels, LEVELS, rows),
    }


def _by(
    key: str, groups: Mapping[str, str], order: Iterable[str], rows: list[dict[str, Any]]
) -> list[dict[str, Any]]:
    """`groups` gives each rule's group. Those that `order` lacks, as a bank's own, come last."""
    members: dict[str, list[dict[str, Any]]] = {group: [] for group in order}
    for row in rows:
        members.setdefault(groups[row["rule"]], []).append(row)
    return [{key: group} | _figures(some) for group, some in members.items() if group and some]


def _figures(rows: list[dict[str, Any]]) -> dict[str, Any]:
    found = score_figures(rows)
    return {
        "rules": found["rules"],
        "deals": found["rounds"],
        "mean_score": found["score"],
        "interval": None if found["low"] is None else [found["low"], found["high"]],
        "solved": sum(row["score"] > 0 for row in rows),
    }


def deal_json(row: dict[str, Any], record: Record) -> dict[str, Any]:
    """A row of the results, with each turn of its round."""
    verdicts, turns = iter(record.judgements), []
    for (_, move), event in zip(record.moves, record.layout.events[1:], strict=True):
        right, depth = (None, None) if move.guessed is None else next(verdicts)
        turn = {"card": move.word, "accepted": isinstance(event, Accepted)}
        turn |= {"guess": move.guessed, "correct": right}
        turns.append(turn if depth is None else turn | {"depth": depth})
    deal = {"rule": row["rule"], "secret": str(record.rule), "deal": row["repeat"]}
    deal |= {"score": row["score"], "turns": turns}
    return deal | {"forfeit": row["cause"]} if row["forfeit"] else deal
