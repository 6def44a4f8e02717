"""Timing, and a line of the report."""

import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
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


def measure_python(
    *arguments: object, code: int = 0, every: float = 0.02, environment: Mapping[str, str] = {}
) -> tuple[float, float]:
    """The seconds that a run of Python takes, and the sampled peak MB of all its processes."""
    command, began, peak = [sys.executable, *map(str, arguments)], perf_counter(), 0
    quiet, variables = subprocess.DEVNULL, {**os.environ, **environment}
    with TemporaryDirectory() as folder:
        process = subprocess.Popen(command, cwd=folder, env=variables, stdout=quiet, stderr=quiet)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in process_tree(process.pid)))
            sleep(every)
    if process.returncode != code:
        raise subprocess.CalledProcessError(process.returncode, command)
    return perf_counter() - began, peak / 2**20


measure = partial(measure_python, "-m", "eleusis")
