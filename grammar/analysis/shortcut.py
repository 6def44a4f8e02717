"""Proves two verdicts equal on any values at all of what they read, reachable or not.

A rule that looks three cards back has 52³ states but reads only 52 things, and one that asks
whether the position is prime has endless states but two answers.
"""

from collections.abc import Hashable
from math import inf, prod

import numpy as np

from ..core.operators import Array
from ..core.terms import Apply, Const, Term, evaluate, look_of, ordered, table_of
from .explore import Budget

MOST_VALUES = 4_000_000  # held at once
WIDEST_UNKNOWN = 64


def equal_on_any_readings(a: Term, b: Term, budget: Budget) -> bool:
    """False says nothing: the values that tell them apart may never arise."""
    order = ordered([a, b], inf)
    # A part that looks at no one card, such as `position is prime`, is taken as a single unknown.
    free: set[Term] = set()
    for term in order:
        parts = term.arguments if isinstance(term, Apply) else ()
        if not look_of(term) and all(part in free for part in parts):
            free.add(term)
    computed = [term for term in order if isinstance(term, Apply) and term not in free]
    needed = dict.fromkeys([*(part for term in computed for part in term.arguments), a, b])

    # Looks at the same card vary together. All else varies by itself.
    groups: dict[Hashable, list[Term]] = {}
    for term in needed:
        if look := look_of(term):
            groups.setdefault(look.through(()), []).append(term)
        elif term in free and not isinstance(term, Const):
            if term.bounds[1] - term.bounds[0] > WIDEST_UNKNOWN:
                return False
            groups[term] = [term]
    domains = [_domain(terms) for terms in groups.values()]
    size = prod(domain.shape[1] for domain in domains)
    if size * len(needed) > MOST_VALUES or not budget.spend(size * len(needed) // 100):
        return False

    # Give each group an axis of its own, so that broadcasting tries every combination.
    given: dict[Term, Array] = {term: term.array for term in needed if isinstance(term, Const)}
    for axis, (terms, domain) in enumerate(zip(groups.values(), domains, strict=True)):
        given |= {t: row.reshape(-1, *[1] * axis) for t, row in zip(terms, domain, strict=True)}
    values = evaluate(computed, given)
    return bool(np.all((values[a] != 0) == (values[b] != 0)))


def _domain(terms: list[Term]) -> Array:
    """A row for each term, and a column for each way that they can be together."""
    if look_of(terms[0]):
        ways = dict.fromkeys(zip(*map(table_of, terms), strict=True))
        return np.array(list(ways), float).T
    low, high = terms[0].bounds
    return np.array([[*range(low, high + 1), None]], float)
