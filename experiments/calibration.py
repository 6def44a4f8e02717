"""Whether what is given a probability of 90% is right 90% of the time."""

from collections.abc import Sequence
from io import BytesIO
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

EDGES = (0, 0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 0.95, 1.01)


class Bin(NamedTuple):
    claimed: float
    right: float
    hypotheses: int


def calibration_rows(claims: Sequence[tuple[float, bool]]) -> list[Bin]:
    bins = ([claim for claim in claims if low <= claim[0] < high] for low, high in pairwise(EDGES))
    return [Bin(fmean(p for p, _ in b), fmean(right for _, right in b), len(b)) for b in bins if b]


def calibration_plot(rows: Sequence[Bin]) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(4.8, 4.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], "--", color="grey", label="perfect")
    errors = [2 * (row.right * (1 - row.right) / row.hypotheses) ** 0.5 for row in rows]
    claimed, right, _ = zip(*rows, strict=True)
    label = "bayes, ± 2 standard errors"
    axes.errorbar(claimed, right, errors, fmt="o-", color="#14532d", capsize=3, label=label)
    axes.set(xlabel="probability given to the best hypothesis", ylabel="share that are right")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False)
    picture = BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()
