"""How many cards a rule leaves playable, over all the layouts that can arise."""

from dataclasses import dataclass
from functools import lru_cache, partial
from random import Random
from statistics import fmean

import numpy as np

from ..cards import ALL, DECK, Mask
from ..compiled_rule import CompiledRule
from ..core.machine import Machine
from ..layout import Layout
from .explore import BUDGET, Budget, Exploration
from .walks import Position, random_games

FAIR = 10  # Abbott's least number of playable cards
TURNS = 51  # the mean is over one pack
QUICK_BUDGET = BUDGET // 10
_WALKS, _WALK_LENGTH = 20, 110
_AVERAGING = 2  # the work of the exact mean, for each move
_WALKING = 200_000  # the work allowed for each kind of random play, beyond the budget


@dataclass(frozen=True)
class Survey:
    """The counts are of cards playable after the starter. Unless `exact`, they are what was seen:
    all layouts of up to `depth` plays, and some longer ones."""

    exact: bool
    depth: int
    states: int
    work: int  # how much of its budget it took
    starters: Mask
    fewest: int
    mean: float
    most: int
    tightest: Layout  # a layout with the fewest
    dead_end: Layout | None
    dead_end_is_shortest: bool
    never: Mask
    may_follow: tuple[Mask, ...]  # for each last card, what can follow it at some time
    must_follow: tuple[Mask, ...]  # and what always can; ALL if that card is never last

    @property
    def fair(self) -> bool:
        return self.fewest >= FAIR

    @property
    def follows(self) -> list[list[int]]:
        """For each last card and each next: 0 never, 1 sometimes, 2 always, 3 it is never last."""
        return [
            [3] * len(DECK)
            if (may, must) == (0, ALL)
            else [(may >> card.index & 1) + (must >> card.index & 1) for card in DECK]
            for may, must in zip(self.may_follow, self.must_follow, strict=True)
        ]

    @property
    def mark(self) -> str:
        """In a word or two, what a dealer should know."""
        if not self.starters:
            return "no starter"
        return "dead ends" if self.dead_end else "" if self.fair else "unfair"


@lru_cache(maxsize=512)
def survey(rule: CompiledRule, budget: int = BUDGET) -> Survey:
    """Explores the rule's states and, if the budget runs out, plays at random beyond them.

    >>> found = survey(parse_rule("card.rank > last.rank"))
    >>> found.fewest, found.most, found.mark
    (0, 48, 'dead ends')
    >>> print(found.dead_end)
    KC
    """
    # Explore. State 0 is before the starter, so it is left out of the counts.
    machine, work = Machine(rule.compiled.verdict), Budget(budget)
    search = Exploration(machine, Layout(), work)
    masks = [mask for _, (mask,) in search]
    counts = [mask.bit_count() for mask in masks]
    fewest = min(counts[1:], default=0)
    tightest = search.layout_to(counts.index(fewest, 1)) if len(counts) > 1 else Layout()
    dead_end = _dead_end(search, masks)
    shortest = dead_end is not None
    # For each state: the cards that can be last there, and what may follow.
    lasts, follows = _last_cards(search)[1 : len(masks)].tolist(), masks[1:]

    if search.complete:
        mean = _mean(search, counts)
        work.spend(_AVERAGING * len(search.targets))
    else:  # add what random play meets
        games = partial(
            random_games, machine, [Position.after(Layout(), machine)] * _WALKS, Random(0)
        )
        for layout, _, (mask,) in games(_WALK_LENGTH, refusals=False, budget=Budget(_WALKING)):
            lasts.append(1 << layout.line[-1].index)
            follows.append(mask)
            if mask.bit_count() < fewest or len(counts) == 1:
                fewest, tightest = mask.bit_count(), layout
            counts.append(mask.bit_count())
            if not mask and dead_end is None and rule.is_dead_end(layout):
                dead_end = layout
        turns = games(TURNS, refusals=True, budget=Budget(_WALKING))
        mean = fmean([mask.bit_count() for _, _, (mask,) in turns] or [0])

    last_cards, playable = np.array(lasts, np.int64), np.array(follows, np.int64)
    after = [playable[last_cards >> card.index & 1 == 1] for card in DECK]
    return Survey(
        exact=search.complete,
        depth=search.depth,
        states=len(masks),
        work=budget - work.left,
        starters=masks[0],
        fewest=fewest,
        mean=mean,
        most=max(counts[1:], default=0),
        tightest=tightest,
        dead_end=dead_end,
        dead_end_is_shortest=shortest,
        never=ALL & ~int(np.bitwise_or.reduce(playable)),
        may_follow=tuple(int(np.bitwise_or.reduce(some)) for some in after),
        must_follow=tuple(int(np.bitwise_and.reduce(some, initial=ALL)) for some in after),
    )


def _dead_end(search: Exploration, masks: list[Mask]) -> Layout | None:
    """The nearest state in which no card fits, and none does after a refusal."""
    stuck = np.zeros(len(search.states), bool)
    stuck[1 : len(masks)] = np.array(masks[1:]) == 0
    if search.machine.sees_refusals:
        origins, targets, _ = search.moves()  # from a stuck state, the one move is a refusal
        found = origins[stuck[origins] & stuck[targets]]
    else:
        found = np.flatnonzero(stuck)
    return search.layout_to(int(found[0])) if len(found) else None


def _last_cards(search: Exploration) -> np.ndarray:
    """For each state, the cards that can be last in it."""
    origins, targets, cards = search.moves()
    last = np.zeros(len(search.states), np.int64)
    np.bitwise_or.at(last, targets, np.maximum(cards, 0))
    # A refusal leaves the last card as it was.
    np.bitwise_or.at(last, targets[cards < 0], last[origins[cards < 0]])
    return last


def _mean(search: Exploration, counts: list[int]) -> float:
    """The expected count over a pack's worth of turns, each trying any of the 52 cards."""
    if not counts[0]:
        return 0.0
    origins, targets, cards = search.moves()
    # A Markov chain: `share` is the chance of each move, and `stay` that of making none.
    sets, which = np.unique(np.abs(cards), return_inverse=True)
    share = np.array([mask.bit_count() for mask in sets.tolist()])[which] / len(DECK)
    stay = 1 - np.bincount(origins, share, len(counts))
    # The chance of each state, first after a starter that is any of the cards allowed.
    chance = np.bincount(targets, share * (origins == 0), len(counts)) * len(DECK) / counts[0]
    playable = np.array(counts)
    total = 0.0
    for _ in range(TURNS):
        total += float(chance @ playable)
        chance = chance * stay + np.bincount(targets, chance[origins] * share, len(counts))
    return total / TURNS
