"""A template is the meaning of a phrasing: rule text with holes, and calls of actions."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import product

from ...language.parser import parse
from ...language.syntax import Call, Node, Word, children, rebuild
from .actions import ACTIONS, Action
from .errors import MOST_MEANINGS, TooIntricate
from .holes import (
    HOLES,
    put,
)

_SLOTS = [Word(name) for name in "xyzw"]


@lru_cache(4096)
def meanings(template: str, slots: tuple[Node, ...]) -> list[Node]:
    """The slots are `x`, `y`, `z` and `w`, in the order that they are said."""
    return evaluated(_parsed(template, len(slots)), ACTIONS, dict(zip(_SLOTS, slots, strict=False)))


def evaluated(
    node: Node, actions: Mapping[str, Action], slots: Mapping[Word, Node] | None = None
) -> list[Node]:
    """Every tree that comes of filling the slots and doing the actions, innermost first."""
    if isinstance(node, Word):
        return [slots.get(node, node) if slots else node]
    found: list[Node] = []
    for parts in product(*(evaluated(child, actions, slots) for child in children(node))):
        if isinstance(node, Call) and node.name in actions:
            found += actions[node.name](*parts)
        else:
            found.append(_with_children(node, parts))
        if len(found) > MOST_MEANINGS:
            raise TooIntricate
    return found


def _with_children(node: Node, parts: Iterable[Node]) -> Node:
    remaining = iter(parts)
    return rebuild(node, lambda _: next(remaining))


@cache
def _parsed(template: str, slots: int) -> Node:
    """`name(...)` is the call with every slot, which is what an alias in the grammar means."""
    text = template.replace("...", ", ".join(slot.text for slot in _SLOTS[:slots]))
    return put(parse(text), {Word(name): hole for name, hole in HOLES.items()})
