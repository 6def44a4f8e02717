"""Counts the steps of compiling, which a rule's length does not tell: a short tally takes many."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from ..errors import RuleError


@dataclass
class Meter:
    most: int
    refusal: str
    steps: int = 0


_running: ContextVar[tuple[Meter, ...]] = ContextVar("meters", default=())


@contextmanager
def metered(most: int, refusal: str) -> Iterator[Meter]:
    """Counts the steps inside it, and refuses the rule at the first that is too many."""
    meter = Meter(most, refusal)
    token = _running.set((*_running.get(), meter))
    try:
        yield meter
    finally:
        _running.reset(token)


def count_step() -> None:
    for meter in _running.get():
        meter.steps += 1
        if meter.steps > meter.most:
            raise RuleError(meter.refusal)
