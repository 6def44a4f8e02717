"""Splits a tally into cases, where its test looks at more than each card of the line.

A register cannot know what it will be asked later. So `count(card.suit)` keeps a count for each of
the four suits, and the card in play picks among them.
"""

from collections.abc import Callable

from ..core.registers import Table
from ..core.terms import Term, apply, const, look_of, outer_part, read, substitute, table_of
from ..errors import RuleError


def by_cases(each: Term, register: Callable[[Table], Term], most: float) -> Term:
    """The tally of `each`, from `most` registers at most. `register` makes one of a table."""
    outer = outer_part(each)
    if outer is None:
        return register(table_of(each))
    low, high = outer.bounds
    look = look_of(outer)
    if (len(set(look.table)) if look else high - low + 2) > most:
        raise RuleError(
            "this tally depends on too much beside the cards that it runs over",
            advice="Give it a window, as in count(… in last 5).",
        )
    # List the values that the outer part can take, and say which of them it has.
    if look:
        values = list(dict.fromkeys(look.table))
        index = read(look.through(tuple(map(values.index, look.table))))
    else:
        values = [*range(low, high + 1), None]
        index = apply("known or", apply("-", outer, const(low)), const(len(values) - 1))
    cases = (substitute(each, {outer: const(value)}) for value in values)
    return apply("pick", index, *(by_cases(case, register, most / len(values)) for case in cases))
