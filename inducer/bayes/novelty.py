"""What a play would show of the cases that the table has not, or hardly.

Dealers make exceptions: eights are wild, or the same rank twice will not do. Most of these are too
long to be drawn as rivals before one is seen. But each hangs on some common test, and cannot have
shown if that test has never held on a play with the verdict that the exception would overturn.
"""

import numpy as np

from ...grammar.core.operators import Array
from .catalogue import load_catalogue
from .claims import Codes
from .forms import CONDITION, TEST
from .plays import Fits
from .posterior import Model

# In bits of doubt, for a case that every dealer would think of. Higher hunts for exceptions sooner,
# at the cost of telling known rivals apart.
CURIOSITY = 0.66
# The power of its prior that a case is worth. Lower gives more of the plays to far-fetched cases.
FLATNESS = 0.5
FAMILIAR = 0.1  # what is left of a case's worth after each sight: higher repeats more tests
RECALLED = 2000  # the latest verdicts, in which it counts sights: more take more memory


class Novelty:
    def __init__(self, model: Model) -> None:
        catalogue, evidence = load_catalogue(), model.evidence
        self._draws, tests = model.draws, catalogue.common_tests
        priors = (catalogue.pool(CONDITION)[tests] + catalogue.pool(TEST)[tests]) / 2
        accepted = evidence.accepted[-RECALLED:]
        verdicts = np.stack([~accepted, accepted]).astype(np.float32)
        sightings = verdicts @ self._holds(model.past_values[:, -RECALLED:]).T
        unfamiliar = np.exp2(np.log2(np.float32(FAMILIAR)) * sightings)
        self._worths = CURIOSITY * priors**FLATNESS * unfamiliar
        self._worths[sightings > 12] = 0  # arithmetic on the smallest floats is slow

    def of(self, values: Codes, chances: Array) -> Array:
        """For each play, given its numbers' values and the chance that it is accepted."""
        if_refused, if_accepted = self._worths @ self._holds(values)
        return np.where(chances > 0.5, if_accepted, if_refused)

    def _holds(self, values: Codes) -> Fits:
        return self._draws.common_tests_hold(values).astype(np.float32)
