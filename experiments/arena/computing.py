"""Rounds that share a process take turns to compute, since rules and readers keep caches.

They wait side by side, for a provider or a contestant, and that is where their time goes.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from threading import Lock, Semaphore, local
from time import perf_counter

_lock = Lock()


class _Thread(local):
    is_computing = False
    ahead = 0.0  # the seconds by which its own clock is ahead of the real one
    cores: AbstractContextManager[object] = nullcontext()


_thread = _Thread()


def share_cores(cores: Semaphore) -> None:
    """From now on, this thread's contestants think only while they hold one of these."""
    _thread.cores = cores


@contextmanager
def computing() -> Iterator[None]:
    with _lock:
        _thread.is_computing = True
        try:
            yield
        finally:
            _thread.is_computing = False


@contextmanager
def waiting(for_contestant: bool = False) -> Iterator[None]:
    """Lets the others compute meanwhile. A contestant's time limit assumes a free core."""
    if not _thread.is_computing:
        yield
        return
    _thread.is_computing = False
    _lock.release()
    try:
        with ExitStack() as held:
            if for_contestant:
                with _queueing():
                    held.enter_context(_thread.cores)
            yield
    finally:
        with _queueing():
            _lock.acquire()
        _thread.is_computing = True


@contextmanager
def _queueing() -> Iterator[None]:
    began = perf_counter()
    yield
    _thread.ahead -= perf_counter() - began


def own_time() -> float:
    """A clock in seconds, which stands still while this thread waits for its turn."""
    return perf_counter() + _thread.ahead


def add_own_time(seconds: float) -> None:
    """For work that was done in an earlier run, and is not done again."""
    _thread.ahead += seconds
