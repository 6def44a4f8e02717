"""Timing, and a line of the report."""

from collections.abc import Callable
from time import perf_counter


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best of a few runs, as other programs only ever add time."""
    times = []
    for _ in range(repeats):
        began = perf_counter()
        work()
        times.append(perf_counter() - began)
    return min(times)


def report(label: str, figure: str) -> None:
    print(f"  {label:<66}{figure:>14}", flush=True)
