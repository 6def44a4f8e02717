"""Makes a term anew: with some of its parts replaced, or simplified by what is known."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from ...language.kinds import Kind
from ...layout import LONGEST_LAYOUT
from . import arithmetic as a
from .limits import spend
from .logic import all_of, any_of, constant, either, negate, operands, same_card, suits_related
from .terms import TALLIES, Term, term, values_of

# For a test, whether it holds. For a key, the set of values that it may still have.
Facts: TypeAlias = Mapping[Term, Any]


def index_of(card: Term) -> Term:
    """Where a card of the line lies, counting from 0."""
    if card.operator == "line":
        return a.shifted(a.LENGTH, card.detail) if card.detail < 0 else a.number(card.detail - 1)
    if card.operator == "latest":
        since = term("run", Kind.NUMBER, negate(card.parts[0]), bounds=(0, LONGEST_LAYOUT))
        return a.subtract(a.shifted(a.LENGTH, -1), since)
    return term("place", Kind.NUMBER, card, bounds=(0, LONGEST_LAYOUT))


_BUILDERS = {"and": all_of, "or": any_of, "not": negate, "same card": same_card, "gcd": a.gcd}
_BUILDERS |= {"*": a.multiply, "div": a.divide, "mod": a.modulo, "abs": a.absolute}
_BUILDERS |= {"place": index_of}


def _rebuilt(old: Term, parts: list[Term]) -> Term:
    if (*parts,) == old.parts:
        return old
    match old.operator:
        case "among":
            return a.is_one_of(parts[0], old.detail)
        case "if":
            return (either if old.kind is Kind.TRUTH else a.choose)(*parts)
        case "+":
            return a.weighted_sum(*zip(parts, old.detail[0], strict=True), offset=old.detail[1])
        case "compare":
            return a.compare(old.detail, *parts)
        case "suits":
            return suits_related(parts[0], parts[1], old.detail)
        case "max" | "min":
            return a.extreme(old.operator, *parts)
        case "table":
            entries = dict(zip(values_of(old.parts[0]), old.detail, strict=True))
            return a.table(parts[0], [entries.get(key, old.low) for key in values_of(parts[0])])
        case "rank" | "suit":
            return term(old.operator, old.kind, *parts, bounds=(old.low, old.high))
        case _:
            return _BUILDERS[old.operator](*parts)


def substitute(whole: Term, replacements: Mapping[Term, Term]) -> Term:
    spend()
    if whole in replacements:
        return replacements[whole]
    if whole.operator in TALLIES:
        return whole
    return _rebuilt(whole, [substitute(part, replacements) for part in whole.parts])


def learn(facts: Facts, test: Term) -> Facts:
    """The facts, and that the test holds."""
    spend(len(facts) // 50)
    more = dict(facts)
    for part in operands(test, "and"):
        if part.operator == "among":
            more[part.parts[0]] = part.detail & more.get(part.parts[0], part.detail)
        elif not part.is_constant:
            more[part], more[negate(part)] = True, False
    return more


def simplified(whole: Term, facts: Facts) -> Term:
    """A term with the same value wherever the facts hold."""
    spend()
    if whole.kind is Kind.TRUTH and whole in facts:
        return constant(facts[whole])
    if whole.operator == "among" and (possible := facts.get(whole.parts[0])) is not None:
        if possible <= whole.detail or possible.isdisjoint(whole.detail):
            return constant(possible <= whole.detail)
        return whole
    if whole.operator in ("rank", "suit", *TALLIES):
        return whole
    parts: list[Term] = []
    if whole.operator == "if":
        test, yes, no = whole.parts
        test = simplified(test, facts)
        parts = [test, simplified(yes, learn(facts, test))]
        parts.append(simplified(no, learn(facts, negate(test))))
    elif whole.operator in ("and", "or"):
        for part in whole.parts:  # each matters only if those before it have not settled it
            if parts:
                facts = learn(facts, parts[-1] if whole.operator == "and" else negate(parts[-1]))
            parts.append(simplified(part, facts))
    else:
        parts = [simplified(part, facts) for part in whole.parts]
    return _rebuilt(whole, parts)
