""" "And", "or" and "not": how far each reaches."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ....language import syntax as s
from ....language.syntax import Binary, Call, Node, Unary, Word
from ..errors import MOST_MEANINGS, TooIntricate
from ..holes import (
    THIS,
    put,
)
from ..phrases import (
    is_membership,
    items,
    unmarked,
)
from .registry import action

_COMMA = "comma"


@action
def row(*parts: Node) -> Iterator[Node]:
    """The parts in a flat list, for another action to group once it is whole."""
    yield s.List(tuple(item for part in parts for item in items(part)))


@action
def grouped(listed: Node) -> Iterator[Node]:
    """The ways to group parts and the joints between them, such as `a and b , or c`."""
    parts = items(listed)
    joints = [joint.text for joint in parts[1::2] if isinstance(joint, Word)]
    if joints and joints[-1] == _COMMA:
        return
    # A bare comma stands for the joint that ends its list.
    spoken = list(joints)
    for place in reversed(range(len(joints) - 1)):
        if joints[place] == _COMMA:
            joints[place] = joints[place + 1]
    groupings = _groupings(parts[::2], joints)
    yield from groupings if len(groupings) == 1 else (Call("in_doubt", (g,)) for g in groupings)
    if _COMMA in spoken and spoken[0] != _COMMA:  # "red and a 2, a 3, or a 4"
        yield from _groupings(parts[::2], [joint.replace("comma_", "plain_") for joint in joints])


def _groupings(parts: Sequence[Node], joints: Sequence[str]) -> list[Node]:
    if not joints:
        return [parts[0]]
    loosest = {j for j in joints if j == "loose_and"} or {j for j in joints if j.startswith(_COMMA)}
    if not loosest and len(joints) > 2 and list(joints) == _and_or_and(len(joints)):
        loosest = {"plain_or"}  # "red and even or black and odd"
    found: list[Node] = []
    for joint in sorted(loosest or set(joints), reverse=True):
        cuts = [0, *(n for n, each in enumerate(joints, 1) if each == joint), len(parts)]
        sides = [_groupings(parts[a:b], joints[a : b - 1]) for a, b in pairwise(cuts)]
        operator = "or" if joint.endswith("or") else "and"
        trees = sides[0]
        for side in sides[1:]:
            trees = [Binary(operator, left, right) for left in trees for right in side]
            if len(trees) > MOST_MEANINGS:
                raise TooIntricate
        # Whoever takes the phrase may need to know how its parts were joined.
        mark = "after_a_comma" if joint.startswith(_COMMA) and len(sides) == 2 else "spoken_and"
        found += [
            tree if (operator, mark) == ("or", "spoken_and") else Call(mark, (tree,))
            for tree in trees
        ]
    return found


def _and_or_and(length: int) -> list[str]:
    return ["plain_or" if n % 2 else "plain_and" for n in range(length | 1)]


@action
def only_grouped(listed: Node) -> Iterator[Node]:
    """After "both", an "and" leaves no doubt of how far a "not" reaches."""
    return map(unmarked, grouped(listed))


@action
def bracketed(test: Node) -> Iterator[Node]:
    yield Call("in_brackets", (unmarked(test),))


@action
def suit_pair(suits: Node, test: Node) -> Iterator[Node]:
    """ "Hearts or spades and even": the hearts may be even, or any."""
    one, other = items(suits)
    yield Call("in_doubt", (Binary("and", Binary("or", one, other), test),))
    yield Call("in_doubt", (Binary("or", one, Binary("and", other, test)),))


@action
def deny(test: Node) -> Iterator[Node]:
    """ "Cannot be red and even" forbids both at once, or each."""
    yield Unary("not", test)
    if isinstance(test, Call) and test.name == "spoken_and":
        yield Unary("not", s.joined("or", s.chain(test.arguments[0], "and")))


@action
def deny_all(test: Node) -> Iterator[Node]:
    """A "not" that reaches over a list. It stops short of a part with a "not" of its own."""
    if isinstance(test, Call) and test.name == "after_a_comma":
        return
    parts = [part for side in s.chain(unmarked(test), "or") for part in s.chain(side, "and")]
    if len(parts) == 1 or not any(isinstance(part, Unary) for part in parts[1:]):
        yield Unary("not", test)


@action
def last_one_denied(*parts: Node) -> Iterator[Node]:
    """ "Any suit except hearts and spades". What is named first says what is compared."""
    *feature, excepted = parts
    yield Unary("not", put(excepted, {THIS: feature[0]}) if feature else excepted)


@action
def not_both(test: Node) -> Iterator[Node]:
    """ "A or B but not both"."""
    test = unmarked(test)
    if isinstance(test, Binary) and test.operator == "or" and len(s.chain(test, "or")) == 2:
        yield Binary("xor", test.left, test.right)


@action
def or_both(test: Node) -> Iterator[Node]:
    if len(s.chain(unmarked(test), "or")) > 1:
        yield unmarked(test)


@action
def limits(one: Node, other: Node) -> Iterator[Node]:
    """ "More than 2 and less than 5", but not "2 and 5"."""
    if not any(
        isinstance(s.children(test)[-1], s.Number) and is_membership(test) for test in (one, other)
    ):
        yield Binary("and", one, other)


@action
def all_of(*tests: Node) -> Iterator[Node]:
    yield s.joined("and", tests)


@action
def first_one(*parts: Node) -> Iterator[Node]:
    """For a phrasing whose later slots add nothing."""
    yield parts[0]
