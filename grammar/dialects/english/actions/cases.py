"""Cases and exceptions."""

from collections.abc import Iterator

from ....language import syntax as s
from ....language.syntax import Binary, Call, Node, Unary
from ..holes import (
    BEFORE,
    CARD,
    EITHER_CARD,
    LAST,
    OTHER,
    PRONOUN,
    SUBJECTS,
    THEY,
    UNSPOKEN,
    VERBLESS,
    mentions,
    put,
)
from ..phrases import (
    features,
    is_call,
    is_membership,
    items,
)
from .registry import action


@action
def limited(demand: Node, condition: Node) -> Iterator[Node]:
    """ "A and B if C": the condition may be on both, or on B alone."""
    if is_call(demand, "after_a_comma") or any(is_call(n, "open_list") for n in s.walk(demand)):
        return
    if isinstance(demand, Call) and demand.name == "only_this":  # "you can only change suit if…"
        cards = dict.fromkeys(SUBJECTS, CARD)
        yield Call("case", (put(demand, cards), put(condition, cards)))
        return
    if demand not in (s.TRUE, s.FALSE) or not mentions(condition, PRONOUN):
        yield Call("case", (condition, demand))
    if isinstance(demand, Call) and demand.name == "spoken_and":
        first, second = s.children(demand.arguments[0])
        yield s.List((Call("must", (first,)), Call("case", (condition, second))))


@action
def placed(demand: Node, last: Node) -> Iterator[Node]:
    """ "A after B". With "only" it may be a limit on what follows B, or on where A goes."""
    yield from limited(demand, last)
    if isinstance(demand, Call) and demand.name == "only_this":
        yield Call("case", (last, demand))


@action
def excused(demand: Node, excuse: Node) -> Iterator[Node]:
    """ "It must be red unless it is a king" lets kings in. "Reds unless…" may keep them out."""
    # In "go higher unless it is a king", the king may be the last card.
    is_open = mentions(demand, UNSPOKEN, VERBLESS) and mentions(demand, OTHER, LAST, BEFORE)
    is_open &= not mentions(excuse, OTHER, LAST, BEFORE)
    excuse = put(excuse, {PRONOUN: EITHER_CARD if is_open else CARD, THEY: CARD})
    names_cards = mentions(demand, VERBLESS) and not mentions(demand, OTHER, LAST, BEFORE)
    if demand != s.TRUE:
        yield Binary("or", demand, excuse)
    if demand == s.TRUE or (
        names_cards and not isinstance(demand, Unary) and mentions(excuse, CARD)
    ):
        yield Binary("and", demand, Unary("not", excuse))


@action
def instead(demand: Node, excuse: Node, then: Node) -> Iterator[Node]:
    """ "A unless B, then C"."""
    for either in excused(demand, excuse):
        if isinstance(either, Binary) and either.operator == "or":
            yield s.If(either.right, then, demand)


@action
def exception(statement: Node) -> Iterator[Node]:
    """A statement after "but"."""
    yield s.List(
        tuple(Call("after_but", (each,)) if _has_test(each) else each for each in items(statement))
    )


def _has_test(statement: Node) -> bool:
    return isinstance(statement, Call) and statement.name not in ("remark", "aside", "definition")


@action
def vice_versa(case: Node) -> Iterator[Node]:
    """ "Red after black, and vice versa": the two cards change places."""
    match case:
        case Call("forbid", (Binary("and", condition, then),)):
            is_ban = True
        case Call("case", (condition, demand)):
            is_ban = isinstance(demand, Unary)
            then = demand.operand if isinstance(demand, Unary) else demand
        case _:
            return
    if not (is_membership(condition) and is_membership(then) and mentions(condition, LAST)):
        return
    # "Even after red, and vice versa" may as well mean odd after black.
    if is_ban or features(condition) == features(then):
        swapped = put(condition, {LAST: CARD})
        last = put(then, dict.fromkeys((CARD, *SUBJECTS), LAST))
        yield s.List((case, Call("case", (last, Unary("not", swapped) if is_ban else swapped))))
