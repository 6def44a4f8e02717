"""What a meaning in the lexicon can call, where filling its slots is not enough."""

from . import cases, comparisons, filters, formal, joints, kinds, numbers, patterns, runs
from .registry import ACTIONS, Action

__all__ = [
    "ACTIONS",
    "Action",
    "cases",
    "comparisons",
    "filters",
    "formal",
    "joints",
    "kinds",
    "numbers",
    "patterns",
    "runs",
]
