"""Which rounds an experiment has, and their seeds."""

import json
from collections.abc import Iterator
from hashlib import sha256
from itertools import combinations, islice
from math import comb
from typing import NamedTuple

from ..deals import seeds_of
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
    series: str = ""  # the same for the rounds that must be played one after another

    @property
    def waits_on_provider(self) -> bool:
        return any(seat.entrant.has_provider for seat in self.seats)

    def plays_series(self, seat: int) -> bool:
        """Whether that seat keeps its instance from round to round."""
        return bool(self.series) and _may_improve(self.seats[seat])


def _may_improve(seat: Seat) -> bool:
    return seat.entrant.may_improve and not seat.opponent


def schedule(experiment: Experiment) -> Iterator[Fixture]:
    """Repeat by repeat, so that a run cut short still compares everyone."""
    for repeat in range(experiment.settings.repeats):
        for game in experiment.games:
            seatings = _seatings(experiment, game, repeat)
            while some := list(islice(seatings, _TOGETHER)):
                latest: list[Fixture | None] = [None] * len(some)
                for rule in experiment.rules_at(game):
                    for table, seating in enumerate(some):
                        fixture = _fixture(experiment, game, rule, repeat, seating)
                        if experiment.settings.series and any(map(_may_improve, fixture.seats)):
                            latest[table] = fixture = _in_series(fixture, latest[table])
                        yield fixture


def _in_series(fixture: Fixture, previous: Fixture | None) -> Fixture:
    """All the rounds before it decide its outcome too."""
    stamp = _hashed([fixture.stamp, "series", previous and previous.stamp])
    return fixture._replace(stamp=stamp, series=previous.series if previous else fixture.id)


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
    text = experiment.rules_at(game)[rule]
    deal, seeds = seeds_of(run, deals, game.game, rule, repeat, len(seating))
    seats = tuple(Seat(e, seed, rival) for (e, rival), seed in zip(seating, seeds, strict=True))
    which = [game.name, rule, repeat, [(entrant.name, rival) for entrant, rival in seating]]
    code = [
        (entrant.learner, json.dumps(entrant.deciding_options), entrant.digest, seed)
        for entrant, seed, _ in seats
    ]
    # A stored run resumes only while these hash as they always have.
    stamp = _hashed([which, game, text, deal, code, experiment.limits, *game.edition.values()])
    return Fixture(f"r{_hashed(which)}", stamp, game, rule, text, repeat, deal, seats)


def _hashed(data: object) -> str:
    return sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:14]
