"""What a dealer with real cards looks up."""

from collections import defaultdict
from random import Random
from typing import Any

from ...grammar.analysis.card_sets import quality_of
from ...grammar.analysis.check import sample_layout
from ...grammar.analysis.explore import BUDGET
from ...grammar.analysis.reads import depends_on
from ...grammar.analysis.survey import survey
from ...grammar.cards import ALL, DECK, Mask, cards_in, labels
from ...grammar.language.english import quality
from ...grammar.rule import Rule
from ...oracle.dealer import warning_for


def in_words(cards: Mask) -> str:
    if cards in (0, ALL):
        return "any card" if cards else "no card"
    return labels(cards_in(cards)) if cards.bit_count() <= 3 else quality(quality_of(cards))


def crib(rule: Rule, seed: int) -> dict[str, Any]:
    """A row for each kind of last card. Where more than that card counts, some cells depend."""
    found = survey(rule, BUDGET // 2)  # the sheets make other searches too
    lasts: dict[tuple[Mask, Mask], Mask] = defaultdict(int)  # by what always and sometimes follows
    for card, must, may in zip(DECK, found.must_follow, found.may_follow, strict=True):
        if may or must != ALL:  # or it is never last
            lasts[must, may & ~must] |= 1 << card.index
    return {
        "warning": warning_for(rule),
        "starters": in_words(found.starters),
        "watch": depends_on(rule),
        "exact": found.exact,
        "depends": any(sometimes for _, sometimes in lasts),
        "rows": [[*map(in_words, (last, *follows))] for follows, last in lasts.items()],
        "sample": str(sample_layout(rule, Random(seed))),
    }
