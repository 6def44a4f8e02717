"""Counts, sums, extremes, majorities and runs: over the line, a window of it, or given values."""

from collections.abc import Callable, Sequence

from ..core.registers import MISSING, WHOLE_CARD, Back, Counter, Fold, Latest, Nth, Table
from ..core.terms import (
    FALSE,
    TRUE,
    UNKNOWN,
    Apply,
    Const,
    Term,
    apply,
    branch,
    const,
    fill,
    fold,
    look_of,
    ordered,
    present,
    read,
    substitute,
    table_of,
)
from ..errors import RuleError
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


LENGTH = read(Counter((1,) * (MISSING + 1)))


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

    return _by_cases(each, register, MOST_CASES)


def _majority(low: int, high: int, votes: Callable[[Term], Term]) -> Term:
    if high - low >= MOST_CANDIDATES:
        raise RuleError(f"a majority is taken among at most {MOST_CANDIDATES} different values")
    candidates = range(low, max(high, low + 1) + 1)
    return apply("+", apply("leader", *(votes(const(value)) for value in candidates)), const(low))


def _by_cases(each: Term, register: Callable[[Table], Term], most: float) -> Term:
    """A register cannot know what it will be asked later, so `count(card.suit)` keeps four."""
    outer = _outer_part(each)
    if outer is None:
        return register(table_of(each))
    low, high = outer.bounds
    look = look_of(outer)
    if (len(set(look.table)) if look else high - low + 2) > most:
        raise RuleError(
            "this tally depends on too much beside the cards that it runs over",
            advice="Give it a window, as in count(… in last 5).",
        )
    if look:
        values = list(dict.fromkeys(look.table))
        index = read(look.through(tuple(map(values.index, look.table))))
    else:
        values = [*range(low, high + 1), None]
        index = apply("known or", apply("-", outer, const(low)), const(len(values) - 1))
    cases = (substitute(each, {outer: const(value)}) for value in values)
    return apply("pick", index, *(_by_cases(case, register, most / len(values)) for case in cases))


def _outer_part(each: Term) -> Term | None:
    """A part of the term that varies, but not with `it`."""
    if not each.has_it:
        return None if isinstance(each, Const) else each
    with_it = (term for term in ordered([each]) if term.has_it and isinstance(term, Apply))
    parts = (part for term in with_it for part in term.arguments)
    return next((p for p in parts if not p.has_it and not isinstance(p, Const)), None)
