"""Families of rules, by what a rule looks at. Reports break their results down by them."""

from collections.abc import Mapping

from ..core import registers as r
from ..core.terms import Apply, Read, Term, ordered
from ..rule import Rule
from .banks import BankRule
from .suites import suite_row

FAMILIES = {
    "card": "the card alone",
    "last": "the card, compared with the last card",
    "condition": "a condition on the last card decides what is asked of the card",
    "position": "the position in the line, or in a repeating pattern",
    "history": "cards further back, counts, or refusals",
}


def families_of(rules: Mapping[str, Rule]) -> dict[str, str]:
    """The family of each rule, by the rule's name. A suite's or a bank's own word comes first."""
    return {name: _stored_family(name, rule) or family_of(rule) for name, rule in rules.items()}


def _stored_family(name: str, rule: Rule) -> str:
    if row := suite_row(name):
        return row.family
    return rule.family if isinstance(rule, BankRule) else ""


def family_of(rule: Rule) -> str:
    """The last of `FAMILIES` that fits. It is read off the compiled rule, with no search.

    >>> family_of(parse_rule("card.color != last.color"))
    'last'
    >>> family_of(parse_rule("if last is even then card is red else card is black"))
    'condition'
    """
    terms = ordered([rule.compiled.verdict])
    found = {_family_of_source(term.source) for term in terms if isinstance(term, Read)}
    if any(map(_branches_on_the_last_card, terms)):
        found.add("condition")
    return max(found, key=list(FAMILIES).index, default="card")


def _family_of_source(source: r.Source) -> str:
    match source:
        case r.Candidate():
            return "card"
        case r.Back(depth=1):
            return "last" if _tells_cards_apart(source) else "card"  # else: is there a last card?
        case r.Phases():
            return "position"
        case r.Back() | r.Nth() | r.Counter() if not _tells_cards_apart(source):
            return "position"
        case _:
            return "history"


def _tells_cards_apart(register: r.TableRegister) -> bool:
    return len(set(register.table[: r.MISSING])) > 1


def _branches_on_the_last_card(term: Term) -> bool:
    """`last is red or card is even` is as much a condition as one that is written with `if`."""
    if not isinstance(term, Apply) or term.operator not in ("pick", "and", "or", "xor"):
        return False
    deciding = term.arguments[:1] if term.operator == "pick" else term.arguments
    return any(isinstance(t, Read) and _family_of_source(t.source) == "last" for t in deciding)
