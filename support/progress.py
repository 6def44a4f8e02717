"""Lets slow work deep in the library say how far it is, to whoever shows that to a person."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count

Listener = Callable[[str, int, int], None]  # what is being done, the stages done, and their total

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def stages(doing: str, total: int) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each stage. The total may be an estimate."""
    listener, done = _listener.get() or (lambda *_: None), count(1)
    listener(doing, 0, total)
    try:
        yield lambda: listener(doing, min(next(done), total - 1), total)
    finally:
        listener(doing, total, total)
