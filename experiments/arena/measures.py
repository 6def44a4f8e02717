"""How good a learner's beliefs are, measured against the secret. None of it reaches the learner."""

from collections.abc import Sequence
from math import log2
from statistics import fmean

from ...grammar.cards import DECK, Card
from ...grammar.events import Accepted
from ...grammar.layout import Layout, last_step
from ...grammar.rule import Rule

SUREST = 1e-4  # or one confident mistake would make the log loss infinite
BINS = 10
NO_RULE = "no rule"  # stands for the rule in a game that has none, and so no measures


def bits(chance: float) -> float:
    """The surprise at something that was given this chance."""
    return -log2(min(max(chance, SUREST), 1 - SUREST))


# What stands for each measure in a round that has none: the worst, and that of tossing a coin.
IF_FORFEITED = {"accuracy": 0.0, "log_loss": bits(0)}
IF_SILENT = {"accuracy": 0.5, "log_loss": bits(0.5)}


def entropy(chance: float) -> float:
    return sum(-p * log2(p) for p in (chance, 1 - chance) if p > 0)


def unseen(layout: Layout) -> Sequence[Card]:
    """The cards that have not been tried since the main line last grew."""
    tried: set[Card] = set()
    while (step := last_step(layout)) and not isinstance(step[1], Accepted):
        layout = step[0]
        tried.update(step[1].cards)
    return [card for card in DECK if card not in tried] or DECK


def forecasts(chances: Sequence[float], secret: Rule, layout: Layout) -> list[tuple[float, bool]]:
    """For each unseen card, the chance that it was given, and its verdict."""
    mask = secret.mask(layout)
    return [(chances[card.index], bool(mask >> card.index & 1)) for card in unseen(layout)]


def accuracy(made: Sequence[tuple[float, bool]]) -> float:
    """A chance of one half is half right."""
    return fmean([0.5 if p == 0.5 else (p > 0.5) == accepted for p, accepted in made])


def log_loss(made: Sequence[tuple[float, bool]]) -> float:
    return fmean([bits(p if accepted else 1 - p) for p, accepted in made])


def binned(made: Sequence[tuple[float, bool]]) -> list[tuple[int, float, int]]:
    """For each tenth of the scale: the forecasts, their chances added up, and those come true."""
    counts, chances, true = [0] * BINS, [0.0] * BINS, [0] * BINS
    for chance, happened in made:
        place = min(int(chance * BINS), BINS - 1)
        counts[place] += 1
        chances[place] += chance
        true[place] += happened
    return list(zip(counts, (round(total, 4) for total in chances), true, strict=True))
