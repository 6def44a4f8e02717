"""Terms: constants, sources, and operators applied to terms.

Terms are built only by the functions here, which share equal terms (so `is` compares them) and
work out at once whatever depends on a single card. That is what keeps registers small.

>>> apply("+", const(2), const(3)) is const(5)
True
>>> red = parse_rule("card is red").compiled.verdict
>>> red is parse_rule("card is not (clubs or spades)").compiled.verdict
True
>>> table_of(red)[Card.parse("5H").index]
1
"""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from weakref import WeakValueDictionary

import numpy as np

from ..errors import RuleError
from .meters import count_step
from .operators import LARGEST, OPERATORS, Array, Bounds, magnitude
from .registers import MISSING, Candidate, It, Look, Reading, Source, Table, readings_of

MOST_TERMS = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class Term:
    bounds: Bounds
    has_it: bool  # whether `it` is still to be filled in


@dataclass(frozen=True, eq=False, repr=False)
class Const(Term):
    value: Reading

    @cached_property
    def array(self) -> Array:
        return np.array(self.value, float)


@dataclass(frozen=True, eq=False, repr=False)
class Read(Term):
    source: Source


@dataclass(frozen=True, eq=False, repr=False)
class Apply(Term):
    operator: str
    arguments: tuple[Term, ...]


_shared: WeakValueDictionary[Hashable, Term] = WeakValueDictionary()


def _share(key: Hashable, term: Term) -> Term:
    if magnitude(term.bounds) >= LARGEST:
        raise RuleError("the numbers here could grow too large to be exact")
    return _shared.setdefault(key, term)


def const(value: Reading) -> Term:
    return _share(value, Const((value or 0, value or 0), False, value))


def read(source: Source) -> Term:
    if isinstance(source, Candidate | It):  # never missing, so that entry may be any of the others
        source = source.through((*source.table[:MISSING], source.table[0]))
    if isinstance(source, Look) and len(set(source.table)) == 1:
        return const(source.table[0])
    return _share(source, Read(source.bounds(), isinstance(source, It), source))


FALSE, TRUE, UNKNOWN = const(0), const(1), const(None)


def look_of(term: Term) -> Look | None:
    """The look, if the term is nothing but a look at one card."""
    return term.source if isinstance(term, Read) and isinstance(term.source, Look) else None


def table_of(term: Term) -> Table:
    """The table of a term that depends on one card at most."""
    if look := look_of(term):
        return look.table
    assert isinstance(term, Const)
    return (term.value,) * (MISSING + 1)


def apply(operator: str, *arguments: Term) -> Term:
    count_step()  # outside the caches, so that the count is always the same
    return _apply(operator, arguments)


@lru_cache(maxsize=4096)
def _apply(operator: str, arguments: tuple[Term, ...]) -> Term:
    key = (operator, arguments)
    known = _shared.get(key) or _shortcut(operator, arguments)
    if known:
        return known
    run, bounds_of = OPERATORS[operator]
    bounds = bounds_of(*(argument.bounds for argument in arguments))
    term = Apply(bounds, any(argument.has_it for argument in arguments), operator, arguments)
    looks = [look_of(argument) for argument in arguments if not isinstance(argument, Const)]
    if magnitude(bounds) >= LARGEST or not _one_card(looks):
        return _share(key, term)
    # The arguments depend on one card at most, so the result is a table too.
    table = readings_of(run(*(np.array(table_of(argument), float) for argument in arguments)))
    return read(looks[0].through(table)) if looks and looks[0] else const(table[0])


def _one_card(looks: list[Look | None]) -> bool:
    """Whether all are looks at the same card. Without their tables, such looks are equal."""
    return None not in looks and len({look.through(()) for look in looks if look}) <= 1


def _shortcut(operator: str, arguments: tuple[Term, ...]) -> Term | None:
    """Drop what a constant decides, so that its registers go too."""
    first = arguments[0]
    if operator == "pick" and isinstance(first, Const):
        return UNKNOWN if first.value is None else arguments[1 + first.value]
    if operator in ("and", "or"):
        neutral, decisive = (TRUE, FALSE) if operator == "and" else (FALSE, TRUE)
        if decisive in arguments:
            return decisive
        if neutral in arguments:
            return arguments[1] if first is neutral else first
    return None


def fold(operator: str, terms: Iterable[Term]) -> Term:
    return reduce(lambda a, b: apply(operator, a, b), terms)


def branch(condition: Term, then: Term, otherwise: Term) -> Term:
    return apply("pick", condition, otherwise, then)


def look_up(table: Table, card: Term) -> Term:
    """What the table says about a card. Of a card that is not there, it is unknown."""
    if isinstance(card, Apply):
        index, *options = card.arguments  # only a pick gives a card
        return apply("pick", index, *(look_up(table, option) for option in options))
    return _look_up(table, card)


@lru_cache(maxsize=1024)
def _look_up(table: Table, card: Term) -> Term:
    seen = tuple(None if index is None else table[index] for index in table_of(card))
    look = look_of(card)
    return read(look.through(seen)) if look else const(seen[0])


def present(card: Term) -> Term:
    """True if the card is there, and otherwise unknown."""
    return look_up((1,) * MISSING, card)


def fill(term: Term, card: Term) -> Term:
    """Ask about `card` what `term` asks about `it`."""
    its = [part for part in ordered([term]) if part.has_it and isinstance(part, Read)]
    filled = substitute(term, {it: look_up(table_of(it), card) for it in its})
    return branch(present(card), filled, UNKNOWN)


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace parts of a term that speaks of `it`."""
    new = dict(replacements)
    for part in ordered([term]):
        if isinstance(part, Apply) and part.has_it and part not in new:
            new[part] = apply(part.operator, *(new.get(a, a) for a in part.arguments))
    return new.get(term, term)


def outer_part(term: Term) -> Term | None:
    """A part of the term that varies, but not with `it`."""
    if not term.has_it:
        return None if isinstance(term, Const) else term
    with_it = (part for part in ordered([term]) if part.has_it and isinstance(part, Apply))
    parts = (argument for part in with_it for argument in part.arguments)
    return next((p for p in parts if not p.has_it and not isinstance(p, Const)), None)


def ordered(terms: Iterable[Term], most: float = MOST_TERMS) -> list[Term]:
    """The terms and all their parts, once each, with parts before the whole."""
    return list(gather(terms, {}, most))


def gather(
    terms: Iterable[Term], done: dict[Term, None], most: float = MOST_TERMS
) -> dict[Term, None]:
    """Adds the parts that `done` lacks, in order."""
    stack = [(term, False) for term in terms]
    while stack:
        term, ready = stack.pop()
        if ready or not isinstance(term, Apply):
            done[term] = None
        elif term not in done:
            stack += [(term, True), *((argument, False) for argument in term.arguments)]
    if len(done) > most:
        raise RuleError(f"written out in full, the rule has more than {most:,} parts")
    return done


def evaluate(order: Iterable[Term], given: Mapping[Term, Array]) -> dict[Term, Array]:
    """The value of each term of an `ordered` list, from the `given` values of what they read."""
    values = dict(given)
    for term in order:
        if isinstance(term, Apply):
            values[term] = OPERATORS[term.operator].run(*[values[a] for a in term.arguments])
        elif isinstance(term, Const):
            values[term] = term.array
    return values
