"""The benchmark is a preset of the arena: one learner plays Solo on a suite of rules."""

from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from ..grammar.events import Accepted
from ..grammar.language.header import LEVELS
from ..grammar.library.sets import read_rules
from ..grammar.rule import Rule
from ..grammar.translations import how_each_was_read
from ..oracle.game import Options
from ..oracle.records import Record
from ..support.errors import unknown
from .arena.experiment import Experiment, make_experiment
from .published import GAME

SUITES = ("benchmark", "published", "generated")
GENERATED_AT_EACH_LEVEL = 10


def suite_rules(suite: str, seed: int, pattern: str) -> dict[str, Rule]:
    """Those that match the pattern, with or without the suite's name before it."""
    if suite not in SUITES:
        raise unknown("suite", suite, SUITES)
    rules = _generated(seed) if suite == "generated" else read_rules([suite], library_first=True)
    patterns = pattern, f"{suite}/{pattern}"
    return {name: r for name, r in rules.items() if any(fnmatchcase(name, p) for p in patterns)}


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
    return replace(experiment, rules=texts, readings=how_each_was_read(rules))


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
