"""A header is only words, and stays as it is when its rule is edited.

Nothing can check an author's own words. Ours can be known, and must not describe another rule.
"""

from dataclasses import replace
from functools import cache

from ..analysis.compare import compare_within
from ..analysis.explore import Budget
from ..analysis.generate import GENERATED
from ..analysis.reads import WATCH, depends_on, hint_for
from ..language.header import Header, split_header
from ..rule import Rule
from .contents import library_rule, library_rule_names, library_text

_BUDGET = 30_000  # a rewording that takes more to prove counts as a change
# Such a hint stays true if an edit makes the rule depend on nothing new.
_OF_WHAT_MATTERS = ("Ranks do not matter.", "Suits do not matter.")


@cache
def _headers() -> dict[str, Header]:
    return {name: split_header(library_text(name))[0] for name in library_rule_names()}


def _shared(a: Header, b: Header) -> set[str]:
    return {key for key, value in vars(a).items() if value and value == getattr(b, key)}


def _is_copied(header: Header, original: Header) -> bool:
    """Anyone may hit on the same title or hint, but hardly on two lines, or on the description."""
    shared = _shared(header, original)
    return "description" in shared or len(shared & {"title", "hint", "source"}) > 1


def _has_a_stray_hint(rule: Rule) -> bool:
    """Whether its hint is the library's, word for word, and not known to be true of it."""
    hinted = [library_rule(n) for n, ours in _headers().items() if ours.hint == rule.header.hint]
    if not hinted:
        return False
    if rule.header.hint in _OF_WHAT_MATTERS:
        return not any({*depends_on(rule)} <= {*depends_on(one)} for one in hinted)
    return not _means_one_of(hinted, rule)


def _means_one_of(originals: list[Rule], rule: Rule) -> bool:
    return any(compare_within(one, rule, Budget(_BUDGET)).verdict == "equal" for one in originals)


def with_true_header(rule: Rule) -> Rule:
    """The rule, without those lines of its header that we wrote for another."""
    header = rule.header
    if header == Header():
        return rule
    if header.source.startswith(GENERATED) and header.hint.startswith(WATCH):
        return Rule(rule.tree, replace(header, hint=hint_for(rule)))
    originals = [library_rule(n) for n, ours in _headers().items() if _is_copied(header, ours)]
    if _means_one_of(originals, rule):
        return rule
    stale = {key for original in originals for key in _shared(header, original.header)}
    if header.hint and _has_a_stray_hint(rule):
        stale.add("hint")
    return Rule(rule.tree, replace(header, **dict.fromkeys(stale, ""))) if stale else rule


def library_description(rule: Rule) -> str:
    """The rule's description, if it is the library's for this very rule."""
    said = rule.header.description
    names = [name for name, ours in _headers().items() if ours.description == said] if said else []
    return said if rule in map(library_rule, names) else ""
