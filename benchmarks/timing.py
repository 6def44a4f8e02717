"""Timing, and a line of the report."""

import sys
from collections.abc import Callable
from contextlib import suppress
from subprocess import DEVNULL, CalledProcessError, Popen
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import psutil

from eleusis.support.processes import process_tree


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


def measure(*arguments: object, code: int = 0, every: float = 0.02) -> tuple[float, float]:
    """The seconds that an `eleusis` command takes, and the peak MB of all its processes."""
    command = [sys.executable, "-m", "eleusis", *map(str, arguments)]
    began, peak = perf_counter(), 0
    with (
        TemporaryDirectory() as folder,
        Popen(command, cwd=folder, stdout=DEVNULL, stderr=DEVNULL) as process,
    ):
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in process_tree(process.pid)))
            sleep(every)
    if process.returncode != code:
        raise CalledProcessError(process.returncode, command)
    return perf_counter() - began, peak / 2**20
