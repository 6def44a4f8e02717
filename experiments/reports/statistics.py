"""Intervals and tests. Each value is the mean of one rule, as the deals of a rule go together."""

from collections.abc import Sequence

import numpy as np

RESAMPLES = 10_000
_AT_ONCE = 500


def interval(values: Sequence[float]) -> tuple[float, float]:
    """The 95% bootstrap interval of the mean."""
    rng = np.random.default_rng(0)
    batches = range(RESAMPLES // _AT_ONCE)
    means = [rng.choice(values, (_AT_ONCE, len(values))).mean(axis=1) for _ in batches]
    low, high = np.quantile(means, [0.025, 0.975]).tolist()
    return low, high


def p_value(differences: Sequence[float]) -> float:
    """The two-sided paired t-test."""
    from scipy.special import stdtr

    count, mean = len(differences), float(np.mean(differences))
    if count < 2 or not mean:
        return 1.0
    error = float(np.std(differences, ddof=1)) / count**0.5
    # Equal differences have no spread to test by; the sign test still holds.
    return float(2 * stdtr(count - 1, -abs(mean) / error)) if error > 1e-12 else 2.0 ** (1 - count)


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, raised to allow for the number of tests."""
    adjusted, highest = list(p_values), 0.0
    for rank, place in enumerate(np.argsort(p_values, kind="stable").tolist()):
        adjusted[place] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[place]))
    return adjusted
