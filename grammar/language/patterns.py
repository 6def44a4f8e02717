"""`line repeats [...]`."""

from ..core.registers import MISSING, Phases
from ..core.terms import Const, Term, apply, const, fill, fold, look_of, present, read, table_of
from ..errors import RuleError
from .kinds import Value
from .tallies import LENGTH

LONGEST_PATTERN = 50


def from_starter(steps: list[Value], card: Term) -> Term:
    """The starter takes the first step."""
    step = apply("mod", LENGTH, const(len(steps)))
    return apply("pick", step, *(fill(test.term, card) for test in steps))


def from_anywhere(steps: list[Value], card: Term) -> Term:
    """The line may enter the loop at any step."""
    if len(steps) > LONGEST_PATTERN:
        raise RuleError(f"a pattern has at most {LONGEST_PATTERN} steps")
    for test in steps:
        if not (isinstance(test.term, Const) or (test.term.has_it and look_of(test.term))):
            raise RuleError(
                "this step depends on other cards, so the pattern needs a fixed start",
                test.node.at,
                "Add from starter after the pattern.",
            )
    tables = [table_of(test.term) for test in steps]
    # For each card, a bit for each step that it fits.
    fits = tuple(
        sum(1 << step for step, table in enumerate(tables) if table[index] != 0)
        for index in range(MISSING + 1)
    )
    next_steps = read(Phases(fits, len(steps)))
    passes = [apply("known or", fill(test.term, card), present(card)) for test in steps]
    return fold("or", (apply("and", _bit(next_steps, n), test) for n, test in enumerate(passes)))


def _bit(number: Term, place: int) -> Term:
    return apply("mod", apply("div", number, const(1 << place)), const(2))
