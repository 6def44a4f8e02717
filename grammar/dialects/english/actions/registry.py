"""The actions, by the names that the grammar and the lexicon call them."""

from collections.abc import Callable, Iterable
from typing import TypeAlias, TypeVar

from ....language.syntax import Node

# An action gives each meaning that its parts may have together: none, one or several.
Action: TypeAlias = Callable[..., Iterable[Node]]

_A = TypeVar("_A", bound=Action)

ACTIONS: dict[str, Action] = {}


def action(function: _A) -> _A:
    ACTIONS[function.__name__] = function
    return function
