"""Shares work among processes. The results come in order, whatever their number."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

_T = TypeVar("_T")
_R = TypeVar("_R")


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def in_parallel(work: Callable[[_T], _R], tasks: Sequence[_T], workers: int) -> Iterator[_R]:
    # The first task runs here, so that it fills the learners' cache once for all the workers.
    yield from map(work, tasks[:1])
    if workers == 1 or len(tasks) < 3:
        yield from map(work, tasks[1:])
        return
    pool = ProcessPoolExecutor(min(workers, len(tasks) - 1), get_context("spawn"))
    try:
        yield from pool.map(work, tasks[1:])
    finally:
        pool.shutdown(cancel_futures=True)
