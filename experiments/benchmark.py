"""A learner plays Solo on a suite of rules."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from statistics import fmean
from time import perf_counter
from typing import Any, NamedTuple

from ..grammar.analysis.generate import generate_rules
from ..grammar.events import Accepted
from ..grammar.language.header import LEVELS
from ..grammar.library import list_rules, load_rule
from ..grammar.rule import Rule
from ..inducer.registry import make_player
from ..oracle.dealer import library_names
from ..oracle.game import Options
from ..oracle.moves import Play
from ..oracle.records import Record
from ..support.errors import EleusisError, quoted, unknown
from ..support.seeds import derived_seed
from .published import FIRST_SEEDS
from .reports.statistics import interval
from .rounds import run_round

SUITES = ("benchmark", "published", "generated")
GENERATED_AT_EACH_LEVEL = 10


class Deal(NamedTuple):
    name: str
    rule: Rule
    number: int
    seed: int


class Outcome(NamedTuple):
    deal: Deal
    record: Record
    seconds: float  # the learner's and the oracle's

    @property
    def score(self) -> int:
        return self.record.scores.players[0]

    def to_json(self) -> dict[str, Any]:
        verdicts, turns = iter(self.record.judgements), []
        for (_, move), event in zip(self.record.moves, self.record.layout.events[1:], strict=True):
            assert isinstance(move, Play)
            turn = {"card": str(move.card), "accepted": isinstance(event, Accepted)}
            right, depth = (None, None) if move.guess is None else next(verdicts)
            turn |= {"guess": move.guess, "correct": right}
            turns.append(turn if depth is None else turn | {"depth": depth})
        return {
            "rule": self.deal.name,
            "secret": str(self.deal.rule),
            "deal": self.deal.number,
            "score": self.score,
            "turns": turns,
        }


def suite_rules(suite: str, seed: int) -> dict[str, Rule]:
    if suite not in SUITES:
        raise unknown("suite", suite, SUITES)
    if suite != "generated":
        return {name: load_rule(name) for name in library_names(suite)}
    known = [load_rule(name) for name in list_rules()]
    return {
        f"generated/{level}_{number}": rule
        for level in LEVELS
        for number, rule in enumerate(
            generate_rules(GENERATED_AT_EACH_LEVEL, level, seed=seed, split="test", unlike=known), 1
        )
    }


def suite_deals(suite: str, deals: int, seed: int, pattern: str = "*") -> list[Deal]:
    """The benchmark's rules get their published deals, whatever the seed."""
    rules = suite_rules(suite, seed)
    names = [n for n in rules if fnmatchcase(n, pattern) or fnmatchcase(n, f"{suite}/{pattern}")]
    if not names:
        raise EleusisError(f"no rule of the suite {suite} matches {quoted(pattern)}")
    return [
        Deal(name, rules[name], number, FIRST_SEEDS.get(name, derived_seed(seed, name)) + number)
        for name in names
        for number in range(deals)
    ]


def play_deal(learner: str, seed: int, options: Options, deal: Deal) -> Outcome:
    began = perf_counter()
    player = make_player(learner, seed)
    record = run_round("solo", deal.rule, "dealer", {learner: player}, deal.seed, options)
    return Outcome(deal, record, perf_counter() - began)


def score_interval(outcomes: Sequence[Outcome]) -> tuple[float, float]:
    """95% of the mean score. The rules are resampled, as the deals of one rule go together."""
    scores: dict[str, list[int]] = {}
    for outcome in outcomes:
        scores.setdefault(outcome.deal.name, []).append(outcome.score)
    return interval([fmean(some) for some in scores.values()])
