"""The seeds of a round, so that the arena and the text game deal alike."""

from typing import Literal, NamedTuple, TypeAlias

from ..support.seeds import derived_seed
from .published import FIRST_SEEDS, GAME

Deals: TypeAlias = Literal["seeded", "published", "benchmark"]


class Seeds(NamedTuple):
    deal: int
    seats: list[int]


def seeds_of(run: int, deals: Deals, game: str, rule: str, repeat: int, seats: int) -> Seeds:
    """A seat's seed owes nothing to the rule or to the deal, so it tells of neither."""
    if game == GAME and (deals == "benchmark" or (deals == "published" and rule in FIRST_SEEDS)):
        return Seeds(FIRST_SEEDS.get(rule, derived_seed(run, rule)) + repeat, [run])
    own = [derived_seed(run, "learner", game, repeat, seat) for seat in range(seats)]
    return Seeds(derived_seed(run, "deal", rule, game, repeat), own)
