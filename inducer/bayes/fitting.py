"""The loop that gives a layout its model: search, test, and search again if the test fails."""

from functools import lru_cache

import numpy as np

from ...grammar.core.plays import Rows
from ...grammar.layout import Layout, last_step
from .claims import Flags
from .evidence import Evidence, evidence_of
from .posterior import Model
from .sampling import largest
from .search import search

# A search sees 64 plays at most. On a longer layout, these are the searches and the counterexamples
# added after each. More of either single out a rare rule, and take longer to give up.
ROUNDS, COUNTEREXAMPLES = 3, 12
MOSTLY_REFUTED = 0.9  # of what a search found, before there is another: lower searches more often
# Rules this long fit a search's plays by chance, so there is no further search for them. Higher
# may reach a longer rule, and takes longer to give up on verdicts that follow none.
BY_CHANCE_BITS = 56
# While the plays go as expected, the rules found at these lengths of the layout serve until the
# next. Wider steps are quicker, and slower to replace the rivals that have been refuted.
CHECKPOINTS = range(16, 256, 8)
AS_EXPECTED = 0.8  # the share of the belief that must have survived: higher searches more often


@lru_cache(maxsize=4)
def fitted_model(layout: Layout, seed: int, noise: float) -> Model:
    """It depends on these three alone, whatever was asked before."""
    evidence = evidence_of(layout)
    return _carried_on(evidence, seed, noise) or _searched(evidence, seed, noise)


def _searched(evidence: Evidence, seed: int, noise: float) -> Model:
    rng = np.random.default_rng([seed % 2**64, len(evidence.layout)])
    counterexamples: list[int] = []
    rounds = 1 if noise else ROUNDS  # with noise, a counterexample is as likely to be a slip
    while True:
        # 1. Search: find the rules that fit some of the plays.
        seen = evidence.one_word(_by_turns(evidence.accepted, counterexamples))
        draws = search(evidence, seen, noise / (1 - noise), rng)
        # 2. Test them on all the plays.
        model = Model(draws, evidence, noise)
        # 3. Constrain: have the next search see the plays that refuted its favourites.
        rounds -= 1
        if not (rounds and (found := _counterexamples(model, seen))):
            return model
        counterexamples += found


def _carried_on(evidence: Evidence, seed: int, noise: float) -> Model | None:
    """The rules of the last checkpoint, weighed anew, unless the plays since were a surprise."""
    earlier, since = evidence.layout, len(evidence.layout) % CHECKPOINTS.step
    if not since or len(earlier) - since not in CHECKPOINTS:
        return None
    while len(earlier) not in CHECKPOINTS and (link := last_step(earlier)):
        earlier = link[0]
    before = fitted_model(earlier, seed, noise)
    if before.posterior[0].sum() < AS_EXPECTED:
        return None
    model = Model(before.draws, evidence, noise)
    survived = ~model.slips[:, len(before.evidence.accepted) :].any(axis=1)
    return model if before.posterior[0] @ survived >= AS_EXPECTED else None


def _by_turns(accepted: Flags, first: list[int]) -> Rows:
    """All the verdicts: those first, then acceptances and refusals by turns."""
    turns = np.where(accepted, np.cumsum(accepted), np.cumsum(~accepted))
    turns[first] = 0
    return np.argsort(turns, kind="stable")


def _counterexamples(model: Model, seen: list[int]) -> list[int]:
    """None, if a good part of what the search found has stood the test, or if it was all luck."""
    unseen = model.slips.copy()
    unseen[:, seen] = False
    masses, refuted = model.draws.shares * model.draws.fits, unseen.any(axis=1)
    if masses @ refuted <= MOSTLY_REFUTED * masses.sum() or masses.sum() < 2**-BY_CHANCE_BITS:
        return []
    firsts = unseen[largest(masses * refuted, len(masses))].argmax(axis=1)
    return list(dict.fromkeys(firsts.tolist()))[:COUNTEREXAMPLES]
