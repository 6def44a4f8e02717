"""Which rounds an experiment has, and their seeds."""

import json
from collections.abc import Iterator
from hashlib import sha256
from itertools import combinations, islice
from math import comb
from typing import NamedTuple

from ...support.seeds import derived_seed
from ..published import FIRST_SEEDS, GAME
from .entrants import Entrant
from .experiment import Experiment
from .naming import Variant

# So many tables take turns: few enough to stay warm, and enough to even out the time left.
_TOGETHER = 4


class Seat(NamedTuple):
    entrant: Entrant
    seed: int
    opponent: bool  # it only fills the table, and is not ranked


class Fixture(NamedTuple):
    """A round to be played. `id` says which it is; `stamp` covers all that decides its outcome."""

    id: str
    stamp: str
    game: Variant
    rule: str
    text: str  # the rule's
    repeat: int
    seed: int
    seats: tuple[Seat, ...]


def schedule(experiment: Experiment) -> Iterator[Fixture]:
    """Repeat by repeat, so that a run cut short still compares everyone."""
    for repeat in range(experiment.settings.repeats):
        for game in experiment.games:
            seatings = _seatings(experiment, game, repeat)
            while some := list(islice(seatings, _TOGETHER)):
                for rule in experiment.rules_at(game):
                    for seating in some:
                        yield _fixture(experiment, game, rule, repeat, seating)


def count_rounds(experiment: Experiment) -> int:
    learners, table = len(experiment.learners), experiment.table
    return experiment.settings.repeats * sum(
        len(experiment.rules_at(game))
        * (comb(learners, table) * table if experiment.shares_a_table(game) else learners)
        for game in experiment.games
    )


def _seatings(
    experiment: Experiment, game: Variant, repeat: int
) -> Iterator[list[tuple[Entrant, bool]]]:
    if experiment.shares_a_table(game):
        # By name, so that the order in which they are listed changes nothing.
        learners = sorted(experiment.learners, key=lambda entrant: entrant.name)
        for table in combinations(learners, experiment.table):
            for turn in range(len(table)):
                yield [(entrant, False) for entrant in table[turn:] + table[:turn]]
        return
    for entrant in experiment.learners:
        seating = [(opponent, True) for opponent in experiment.opponents_at(game)]
        seating.insert(repeat % (len(seating) + 1), (entrant, False))
        yield seating


def _fixture(
    experiment: Experiment,
    game: Variant,
    rule: str,
    repeat: int,
    seating: list[tuple[Entrant, bool]],
) -> Fixture:
    run, deals = experiment.settings.seed, experiment.settings.deals
    text, name = experiment.rules_at(game)[rule], game.game
    deal = derived_seed(run, "deal", rule, name, repeat)
    # A learner's seed owes nothing to the rule or to the deal, so it tells of neither.
    seeds = [derived_seed(run, "learner", name, repeat, seat) for seat in range(len(seating))]
    if name == GAME and (deals == "benchmark" or (deals == "published" and rule in FIRST_SEEDS)):
        deal, seeds = FIRST_SEEDS.get(rule, derived_seed(run, rule)) + repeat, [run]
    seats = tuple(Seat(e, seed, rival) for (e, rival), seed in zip(seating, seeds, strict=True))
    which = [game.name, rule, repeat, [(entrant.name, rival) for entrant, rival in seating]]
    code = [(p.entrant.learner, p.entrant.options_json, p.entrant.digest, p.seed) for p in seats]
    # A stored run resumes only while these hash as they always have.
    stamp = _hashed([which, game, text, deal, code, experiment.limits, *game.edition.values()])
    return Fixture(f"r{_hashed(which)}", stamp, game, rule, text, repeat, deal, seats)


def _hashed(data: object) -> str:
    return sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:14]
