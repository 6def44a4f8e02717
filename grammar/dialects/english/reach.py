"""Where a statement may belong to the case before it, or borrow its "not"."""

from collections.abc import Iterator, Sequence

from ...language import syntax as s
from ...language.syntax import Binary, Call, Node, Number, Unary
from .holes import (
    OTHER,
    PRONOUN,
    UNSPOKEN,
    VERBLESS,
    mentions,
)
from .phrases import is_call, missing
from .statements import STOP


def with_every_reach(said: Sequence[Node]) -> list[Sequence[Node]]:
    """The statements as they stand, and as they may be meant instead."""
    said = [*_with_steps_checked(said)]
    if len(said) == 2 and is_call(said[0], "must") and _is_bare(said[0].arguments[0]):
        return [[missing("other")]]
    ways = (said, _with_not_carried_on(said), _with_cases_carried_on(said))
    return [*dict.fromkeys(map(tuple, ways))]


def _is_bare(test: Node) -> bool:
    """Just "higher", or "higher or lower"."""
    ranks = [s.Attribute(card, "rank") for card in (VERBLESS, OTHER)]
    return all(part in (Binary(">", *ranks), Binary("<", *ranks)) for part in s.chain(test, "or"))


def _with_not_carried_on(said: Sequence[Node]) -> Iterator[Node]:
    """In "no hearts on spades, clubs on diamonds" the "no" may reach the second case too."""
    denying = False
    for statement in said:
        if not is_call(statement, "case"):
            denying = False
            yield statement
            continue
        condition, then = statement.arguments
        if denying and mentions(then, VERBLESS) and not isinstance(then, Unary):
            then = Unary("not", then)
        denying = isinstance(then, Unary)
        yield Call("case", (condition, then))


def _with_cases_carried_on(said: Sequence[Node]) -> list[Node]:
    """In "after a king play red, no hearts" the hearts may be banned only after a king."""
    joined: list[Node] = []
    case: int | None = None  # the place of the case that is open
    same_sentence = True
    for statement in said:
        more = _as_part_of_a_case(statement, same_sentence)
        if case is not None and more:
            condition, then = s.children(joined[case])
            joined[case] = Call("case", (condition, Binary(more[0], then, more[1])))
            continue
        same_sentence = statement != STOP
        if statement != STOP:
            case = len(joined) if is_call(statement, "case") else None
        joined.append(statement)
    return joined


def _as_part_of_a_case(statement: Node, same_sentence: bool) -> tuple[str, Node] | None:
    """How the statement would join a case's demand, and what it would add."""
    if is_call(statement, "also"):
        return "or", statement.arguments[0]
    if is_call(statement, "ban") and same_sentence:
        return "and", Unary("not", statement.arguments[0])
    subjects = (PRONOUN, UNSPOKEN, VERBLESS) if same_sentence else (PRONOUN,)
    if is_call(statement, "must") and mentions(statement, *subjects):
        return "and", statement.arguments[0]
    return None


def _with_steps_checked(said: Sequence[Node]) -> Iterator[Node]:
    """In "after red add 2, otherwise 3" the 3 is more likely a step than a rank."""
    stepping = False
    for statement in said:
        if is_call(statement, "case", "rest"):
            then = statement.arguments[-1]
            is_number = (
                isinstance(then, Binary)
                and then.left == VERBLESS
                and isinstance(then.right, Number)
            )
            if stepping and is_number:
                yield missing("amount")
            stepping |= mentions(then, OTHER) and any(isinstance(n, Number) for n in s.walk(then))
        yield statement
