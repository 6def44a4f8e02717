"""Random draws that are spread evenly, which steadies the estimates."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...grammar.core.operators import Array
from ...grammar.core.plays import Rows

# The share of the draws that goes to unlikely rules. More of them give more rivals to test, and
# noisier probabilities for the favourites.
EXPLORING = 0.5


def draw(masses: Array, count: int, rng: Generator) -> tuple[Rows, Array]:
    """Places in `masses`, and the mass that each draw stands for. None if there is no mass."""
    (alive,) = np.nonzero(masses)
    if not len(alive):
        return alive, np.zeros(0)
    masses = masses[alive]
    roots = np.sqrt(masses)
    chances = (1 - EXPLORING) * masses / masses.sum() + EXPLORING * roots / roots.sum()
    spots = (np.arange(count) + rng.random()) / count
    drawn = np.minimum(np.searchsorted(np.cumsum(chances), spots), len(alive) - 1)
    return alive[drawn], masses[drawn] / chances[drawn] / count


def draw_columns(weights: NDArray, rows: Rows, rng: Generator) -> Rows:
    """For each of these rows, a column in proportion to the weights in that row."""
    places = np.flatnonzero(weights > 0)
    row_of = places // weights.shape[1]
    # Lay the rows end to end, each stretched to a length of 1.
    found = weights.ravel()[places].astype(float)
    ends = np.cumsum(found / np.bincount(row_of, found)[row_of])
    firsts, lasts = (np.searchsorted(row_of, rows, side) for side in ("left", "right"))
    spots = np.append(0, ends)[firsts] + rng.random(len(rows))
    return places[np.clip(np.searchsorted(ends, spots), firsts, lasts - 1)] % weights.shape[1]


def largest(values: NDArray, count: int) -> Rows:
    """The places of the largest values above 0, largest first, and of equals the first."""
    least = np.partition(values, -count)[-count] if count < len(values) else 0
    places = np.flatnonzero(values >= least if least else values > 0)
    return places[np.argsort(-values[places], kind="stable")[:count]]


def distinct(items: NDArray) -> Rows:
    """The place where each item first stands, in order."""
    return np.sort(np.unique(items, return_index=True)[1])
