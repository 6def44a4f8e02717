"""How many cards a rule leaves playable, over all the layouts that can arise."""

from dataclasses import dataclass
from functools import lru_cache
from random import Random
from statistics import fmean

import numpy as np

from ..cards import ALL, DECK, Mask, cards_in
from ..compiled_rule import CompiledRule
from ..core.machine import Machine
from ..layout import Layout
from .explore import BUDGET, Budget, Exploration
from .walks import random_line, random_turns

FAIR = 10  # Abbott's least number of playable cards
TURNS = 51  # the mean is over one pack
QUICK_BUDGET = BUDGET // 10
_WALKS, _WALK_LENGTH = 20, 110


@dataclass(frozen=True)
class Survey:
    """The counts are of cards playable after the starter. Unless `exact`, they are what was seen:
    all layouts of up to `depth` plays, and some longer ones."""

    exact: bool
    depth: int
    states: int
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
    search = Exploration(Machine(rule.compiled.verdict), Layout(), Budget(budget))
    masks = [mask for _, (mask,) in search]
    counts = [mask.bit_count() for mask in masks]
    fewest = min(counts[1:], default=0)
    tightest = search.layout_to(counts.index(fewest, 1)) if len(counts) > 1 else Layout()
    stuck = (search.layout_to(number) for number in range(1, len(masks)) if not masks[number])
    dead_end = next(filter(rule.is_dead_end, stuck), None)
    shortest = dead_end is not None
    follows = _follows(search, masks)

    if search.complete:
        mean = _mean(search, counts)
    else:  # add what random play meets
        rng = Random(0)
        for layout in (at for _ in range(_WALKS) for at in random_line(rule, rng, _WALK_LENGTH)):
            mask = rule.mask(layout)
            follows.add((1 << layout.line[-1].index, mask))
            if mask.bit_count() < fewest or len(counts) == 1:
                fewest, tightest = mask.bit_count(), layout
            counts.append(mask.bit_count())
            if rule.is_dead_end(layout) and (dead_end is None or len(layout) < len(dead_end)):
                dead_end = layout
        games = (random_turns(rule, rng, TURNS - 1) for _ in range(_WALKS))
        mean = fmean(rule.mask(layout).bit_count() for game in games for layout in game)

    # Gather, for each last card, what may and what must follow it.
    may, must = [0] * len(DECK), [ALL] * len(DECK)
    ever = 0
    for last_cards, mask in follows:
        ever |= mask
        for last in cards_in(last_cards):
            may[last.index] |= mask
            must[last.index] &= mask
    return Survey(
        exact=search.complete,
        depth=search.depth,
        states=len(masks),
        starters=masks[0],
        fewest=fewest,
        mean=mean,
        most=max(counts[1:], default=0),
        tightest=tightest,
        dead_end=dead_end,
        dead_end_is_shortest=shortest,
        never=ALL & ~ever,
        may_follow=tuple(may),
        must_follow=tuple(must),
    )


def _moves(search: Exploration) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return np.array(search.origins), np.array(search.targets), np.array(search.cards)


def _follows(search: Exploration, masks: list[Mask]) -> set[tuple[Mask, Mask]]:
    """Pairs of the cards that can be last in a state, and that state's mask."""
    origins, targets, cards = _moves(search)
    last = np.zeros(len(search.states), np.int64)
    accepted = cards > 0
    np.bitwise_or.at(last, targets[accepted], cards[accepted])
    # A refusal leaves the last card as it was.
    np.bitwise_or.at(last, targets[~accepted], last[origins[~accepted]])
    return set(zip(last[1:].tolist(), masks[1:], strict=False))


def _mean(search: Exploration, counts: list[int]) -> float:
    """The expected count over a pack's worth of turns, each trying any of the 52 cards."""
    if not counts[0]:
        return 0.0
    origins, targets, cards = _moves(search)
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
