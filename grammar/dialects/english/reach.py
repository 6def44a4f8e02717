"""Where a statement may belong to the case before it, or borrow its "not"."""

from collections.abc import Iterator, Sequence

from ...language import syntax as s
from ...language.syntax import Binary, Call, Node, Number, Unary
from .holes import (
    CARD,
    FIRST,
    LAST,
    OTHER,
    PRONOUN,
    SUBJECTS,
    THAT,
    THIS,
    UNSPOKEN,
    VERBLESS,
    mentions,
    put,
)
from .phrases import features, is_call, missing
from .statements import STOP

_PLAIN_WORDS = (s.TRUE, s.FALSE, s.Word("position"))


def with_every_reach(said: Sequence[Node]) -> list[Sequence[Node]]:
    """The statements as they stand, and as they may be meant instead."""
    said = [*_with_steps_checked(said)]
    if any(is_call(node, "missing") for node in s.walk(s.List(tuple(said)))):
        return [said]  # what the words themselves leave out is told first
    if len(said) == 2 and is_call(said[0], "must") and _is_bare(said[0].arguments[0]):
        return [[missing("other")]]
    if any(is_call(each, "must") and _ignores_the_card(each.arguments[0]) for each in said):
        return [[missing("cards")]]
    ways = (said, _with_not_carried_on(said), _with_cases_carried_on(said))
    return [*dict.fromkeys(map(tuple, ways))]


def _ignores_the_card(test: Node) -> bool:
    is_on_the_line = any(isinstance(n, s.Repeats) or is_call(n, "recent") for n in s.walk(test))
    return not (is_on_the_line or mentions(test, CARD, THIS, *SUBJECTS, FIRST, *_PLAIN_WORDS))


def _is_bare(test: Node) -> bool:
    """Just "higher", "higher or lower" or "no more than 2", which may be of several things."""
    ranks = [s.Attribute(card, "rank") for card in (VERBLESS, OTHER)]
    test = put(test, {UNSPOKEN: VERBLESS}) if isinstance(test, Unary) else test
    limits = [Unary("not", Binary(">", ranks[0], Number(most))) for most in (1, 2, 3, 4)]
    bare = (Binary(">", *ranks), Binary("<", *ranks), *limits)
    return all(part in bare for part in s.chain(test, "or"))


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
    """In "after red add 2, otherwise 3" the 3 is more likely a step than a rank.

    So is the "it" of "after red the gap is even, after black it is odd" more likely the gap.
    """
    after_a_step = after_a_gap = False
    for statement in said:
        then = statement.arguments[-1] if is_call(statement, "case", "rest") else None
        if isinstance(then, Binary):
            is_number = then.left == VERBLESS and isinstance(then.right, Number)
            is_of_it = mentions(then.left, PRONOUN, VERBLESS) and features(then) == {"rank"}
            is_of_it &= not mentions(then, OTHER, LAST, THAT)
            if (after_a_step and is_number) or (after_a_gap and is_of_it):
                yield missing("amount")
            made = [part for part in s.walk(then.left) if isinstance(part, Binary | Call)]
            if made and mentions(then.left, OTHER, LAST, THAT):
                after_a_step = True
                after_a_gap = not (isinstance(made[0], Binary) and made[0].operator == "-")
        yield statement
