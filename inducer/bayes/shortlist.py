"""The few hundred tests that the branches of rules are filled from, on these plays."""

import numpy as np
from numpy.random import Generator

from ...grammar.core.operators import Array
from ...grammar.core.plays import Rows
from .catalogue import load_catalogue
from .claims import Bits
from .plays import Fits, Plays, tests_of
from .sampling import draw_columns


class Shortlist:
    """Each test stands beside its opposite."""

    def __init__(self, plays: Plays, claims: Rows) -> None:
        self.plays, self.tests = plays, tests_of(claims)
        self.weights = load_catalogue().weights[self.tests]

    def fits(self, regions: Bits) -> Fits:
        """Regions × tests."""
        return self.plays.fits(regions, self.tests)

    def masses(self, fits: Fits) -> Array:
        """Regions × pools: the probability that a test from the pool suits the region."""
        return (fits @ self.weights).astype(float)

    def fill(
        self, fits: Fits, regions: Rows, pools: Rows, rng: Generator
    ) -> tuple[Rows, Array, Array]:
        """For each row of `fits` and pool, draw a test. Its probability and fit come with it."""
        count = self.weights.shape[1]
        cases, case_of = np.unique(regions * count + pools, return_inverse=True)
        weights = fits[cases // count] * self.weights.T[cases % count]
        drawn = draw_columns(weights, case_of, rng)
        chances, fit = self.weights[drawn, pools], fits[regions, drawn]
        return self.tests[drawn], chances.astype(float), fit.astype(float)
