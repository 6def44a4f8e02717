"""Keeps a translation short and quick, whatever the text."""

from ...core.meters import count_step
from ...errors import RuleError

MOST_NODES = 15_000  # of Python's syntax tree
MOST_STEPS = 80_000
MOST_PARTS, DEEPEST = 4000, 90  # of one term
LARGEST_NUMBER = 10**14
MOST_ITEMS = 1000  # in a text or a range
MOST_ROWS = 3000  # in a table of every case
MOST_VALUES = 200  # of a number that is listed case by case
TOO_LARGE = "written out in full, this Python is too large to translate"


class Untranslatable(RuleError):
    """Valid Python that our language cannot say, or that the reader cannot follow."""


def spend(steps: int = 1) -> None:
    for _ in range(steps):
        count_step()
