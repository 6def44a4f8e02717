"""The posterior over rules after a layout, as a weighted sample."""

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...grammar.analysis.survey import FAIR
from ...grammar.analysis.walks import random_line
from ...grammar.cards import DECK
from ...grammar.constraints import constraints
from ...grammar.core.operators import Array
from ...grammar.core.plays import Rows
from ...grammar.language.syntax import Node
from ...grammar.layout import Layout
from ...grammar.rule import Rule
from ..learner import acceptance_rate, other_rule_bits
from .catalogue import RARE, USUAL, Bits, unpacked
from .draws import Draws, draw
from .sieve import Sieve, empty_sieve, sieve

DRAWS, LEADING_SHAPES = 800, 60
EXPLORING = 0.4  # the share of draws spent on unlikely shapes, which hold the rivals to test
SLIPS = (2, 4, 8, 14)  # that a cell can hold: the fewest that are likely to be enough
WIDEN_PAST_BITS = 23
NEAR, EXCEPTIONS = 0.05, 0.03  # the prior of a rule with exceptions, and their rate
ANY_STARTER = 0.25  # how often a dealer turns up the starter without heeding the rule
STUCK, TIGHT = 0.1, 0.6  # how much less likely a rule is if it now allows no card, or only a few
PROBE_LINES, PROBE_LENGTH = 6, 12


class _Part(NamedTuple):
    """The draws from one catalogue."""

    sieve: Sieve
    draws: Draws
    weights: Array  # they add up to the probability of the verdicts
    merits: Array  # each wording's own prior times its likelihood; 0 if it is not to be named
    masks: Bits  # the cards that each accepts next


class Posterior:
    def __init__(self, layout: Layout, seed: int, noise: float) -> None:
        self.layout = layout
        self._rng = np.random.default_rng([seed % 2**64, len(layout)])
        evidence = constraints(layout)
        self._plays = len(evidence)
        expected = noise * len(evidence)
        slips = next((most for most in SLIPS if most >= expected + 2 * expected**0.5), SLIPS[-1])
        self._parts = [self._part(USUAL, noise, slips)]
        if self._parts[0].weights.sum() < 2**-WIDEN_PAST_BITS:
            self._parts.append(self._part(RARE, noise))
            if not noise:
                # A rule that we cannot name is often one that we can, but for a few cases.
                near = self._part(USUAL, EXCEPTIONS)
                self._parts.append(
                    near._replace(weights=near.weights * NEAR, merits=0 * near.merits)
                )
        self.weights = np.concatenate([part.weights for part in self._parts])
        self.merits = np.concatenate([part.merits for part in self._parts])
        self.masks = np.concatenate([part.masks for part in self._parts])
        self.other = max(2 ** -other_rule_bits(evidence), 1e-300)
        self.rate = acceptance_rate(evidence)
        self._groups: dict[tuple[Rule, Layout], NDArray[np.bool_]] = {}

    def _part(self, root: str, noise: float, slips: int = SLIPS[0]) -> _Part:
        odds = noise / (1 - noise)
        sifted = sieve(root, self.layout, slips if odds else 0)
        masses = sifted.shape_masses(odds)
        shapes, weights = self._shapes(masses)
        turns = np.where(weights > 0, self._rng.random() * 1e6 + np.arange(len(shapes)), 0.0)
        draws, corrections = draw(sifted, odds, shapes, turns)
        masks = draws.masks(sifted.next)
        likelihoods = (
            self._plausibility(draws, masks, empty_sieve(root, 0)) * (1 - noise) ** self._plays
        )
        for string, cards in sifted.strings:
            likelihoods *= np.where(draws.refusals(string) & cards, 1, odds)
        merits = draws.priors() * likelihoods
        if odds:
            merits *= odds ** draws.over_cells(np.add, sifted.slips(draws.cells, draws.slots))
        return _Part(sifted, draws, weights * corrections * likelihoods, merits, masks)

    def _shapes(self, masses: Array) -> tuple[Rows, Array]:
        """Shapes drawn at random with their weights, then the leading ones with weight 0."""
        (alive,) = np.nonzero(masses)
        if not len(alive):
            return alive, np.zeros(0)
        masses = masses[alive]
        roots = np.sqrt(masses)
        shares = (1 - EXPLORING) * masses / masses.sum() + EXPLORING * roots / roots.sum()
        spots = (np.arange(DRAWS) + self._rng.random()) / DRAWS
        drawn = np.minimum(np.searchsorted(np.cumsum(shares), spots), len(alive) - 1)
        leading = np.argsort(-masses, kind="stable")[:LEADING_SHAPES]
        weights = np.concatenate([masses[drawn] / shares[drawn] / DRAWS, np.zeros(len(leading))])
        return alive[np.concatenate([drawn, leading])], weights

    def _plausibility(self, draws: Draws, masks: Bits, opening: Sieve) -> Array:
        """What is known of dealers: they avoid dead ends, and most pick a starter that fits."""
        playable = np.bitwise_count(masks)
        factors = np.where(playable == 0, STUCK, np.where(playable < FAIR, TIGHT, 1.0))
        for starter in self.layout.line[:1]:
            allowed = draws.masks(opening.next)
            chance = (allowed >> np.uint64(starter.index) & 1) / np.maximum(
                np.bitwise_count(allowed), 1
            )
            factors *= ANY_STARTER + (1 - ANY_STARTER) * chance * len(DECK)
        return factors

    @cached_property
    def _accepts(self) -> NDArray[np.uint8]:
        return unpacked(self.masks)[:, : len(DECK)]

    def chances(self, weights: Array) -> Array:
        """For each of the 52 cards, the probability that it is accepted."""
        votes = np.einsum("i,ij->j", weights, self._accepts) + self.other * self.rate
        return np.minimum(votes / (weights.sum() + self.other), 1)

    def _each(self, rules: Rows) -> Iterator[tuple[_Part, Rows, Rows]]:
        """For each part, which of these rules are its own, by both numberings."""
        first = 0
        for part in self._parts:
            own = rules[(rules >= first) & (rules < first + len(part.weights))]
            if len(own):
                yield part, own, own - first
            first += len(part.weights)

    def wording(self, number: int) -> tuple[Node, float]:
        """A draw's tree, and its length in bits."""
        part, _, places = next(self._each(np.array([number])))
        one = part.draws.only(places)
        return one.tree(0), float(-np.log2(one.priors()[0]))

    def leaders(self, count: int) -> Iterator[tuple[Node, float]]:
        _, firsts = np.unique(-self.merits, return_index=True)
        return map(self.wording, firsts[self.merits[firsts] > 0][:count].tolist())

    def alike(self, rule: Rule, since: Layout) -> NDArray[np.bool_]:
        """The draws that give this rule's verdicts on some lines that it allows from `since`."""
        if (rule, since) in self._groups:
            return self._groups[rule, since]
        probes = _probes(rule, since)
        same = self.masks == rule.mask(self.layout)
        for part, own, places in self._each(np.flatnonzero(same)):
            evaluator = part.sieve.catalogue.evaluator
            known = {id(self.layout): part.sieve.state}
            masks = part.draws.only(places).masks_in(evaluator.states(probes, known))
            same[own] = (masks == np.array([rule.mask(at) for at in probes], np.uint64)).all(axis=1)
        return self._groups.setdefault((rule, since), same)


def _probes(rule: Rule, since: Layout) -> list[Layout]:
    rng, since = Random(0), rule.judged_from(since)
    found = [since]
    for _ in range(PROBE_LINES):
        line = list(random_line(rule, rng, PROBE_LENGTH, since))
        found += line
        for layout in line[-1:]:
            refused = [card for card in DECK if not rule.accepts(card, layout)]
            found += [layout.play(card, False) for card in refused[:1]]
    return found
