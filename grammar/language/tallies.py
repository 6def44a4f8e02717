"""Counts, sums, extremes, majorities and runs: over the line, a window of it, or given values."""

from collections.abc import Callable, Sequence

from ..core.registers import MISSING, WHOLE_CARD, Back, Counter, Fold, Latest, Nth, Table
from ..core.terms import FALSE, TRUE, UNKNOWN, Term, apply, branch, const, fill, fold, present, read
from ..errors import RuleError
from .splitting import by_cases
from .syntax import Window

MOST_CASES = 1000
MOST_CANDIDATES = 64
OPERATOR_OF = {"count": "+", "sum": "+", "any": "or", "all": "and", "max": "max", "min": "min"}
OPERATOR_OF |= {"highest": "max", "lowest": "min"}
_NEUTRAL = {"+": FALSE, "or": FALSE, "and": TRUE}


def card_at(index: int) -> Term:
    """`line[index]`."""
    return read(Nth(WHOLE_CARD, index) if index > 0 else Back(WHOLE_CARD, -index))


def is_there(card: Term) -> Term:
    return apply("known or", present(card), FALSE)


LENGTH = read(Counter((1,) * (MISSING + 1)))  # of the line: every card counts 1


def over_values(name: str, terms: Sequence[Term]) -> Term:
    if name == "majority":
        low, high = min(t.bounds[0] for t in terms), max(t.bounds[1] for t in terms)
        return _majority(low, high, lambda v: fold("+", (apply("==", t, v) for t in terms)))
    return fold(OPERATOR_OF[name], terms)


def over_window(name: str, each: Term, window: Window) -> Term:
    if name == "majority":
        return _majority(*each.bounds, lambda v: over_window("sum", apply("==", each, v), window))
    cards = [card_at(n if window.end == "first" else -n) for n in range(1, window.size + 1)]
    terms = [fill(each, card) for card in cards]
    if window.or_fewer:
        # A card that is not there must change nothing. For max and min, repeat the first.
        absent = _NEUTRAL.get(OPERATOR_OF[name], terms[0])
        terms = [branch(is_there(c), t, absent) for c, t in zip(cards, terms, strict=True)]
    return over_values(name, terms)


def over_line(name: str, each: Term) -> Term:
    if name == "majority":
        return _majority(*each.bounds, lambda v: over_line("sum", apply("==", each, v)))

    def register(table: Table) -> Term:
        if name == "latest":
            return read(Latest(WHOLE_CARD, table))
        if name == "run" or OPERATOR_OF[name] == "+":
            return read(Counter(table, resets=name == "run"))
        folded = read(Fold(table, OPERATOR_OF[name]))
        return folded if name in ("any", "all") else branch(present(card_at(-1)), folded, UNKNOWN)

    return by_cases(each, register, MOST_CASES)


def _majority(low: int, high: int, votes: Callable[[Term], Term]) -> Term:
    """The value from `low` to `high` with the most votes; unknown on a tie."""
    if high - low >= MOST_CANDIDATES:
        raise RuleError(f"a majority is taken among at most {MOST_CANDIDATES} different values")
    candidates = range(low, max(high, low + 1) + 1)
    return apply("+", apply("leader", *(votes(const(value)) for value in candidates)), const(low))
