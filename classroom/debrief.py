"""A round again, play by play: the rivals that each play killed, and what would have told most."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..grammar.analysis.survey import QUICK_BUDGET
from ..grammar.cards import DECK, Card
from ..grammar.constraints import demands
from ..grammar.events import Event, cards_of
from ..grammar.language.english import english
from ..grammar.layout import Layout
from ..grammar.rule import Rule
from ..inducer.learner import behave_alike
from .sentences import Rival, simple_rules

NAMED = 4  # rules, in each list


class Choice(NamedTuple):
    """What lay behind one event of the layout."""

    by: str = ""
    cards: Sequence[Card] = DECK  # that could have been played
    expected: bool | None = None
    votes: tuple[int, int] | None = None  # for the main line and the side line


def debrief(
    secret: Rule, layout: Layout, choices: Sequence[Choice], ideas: Sequence[Rule]
) -> list[dict[str, Any]]:
    """A step for each event. The rivals are the class's `ideas` and the simple rules.

    There are no `choices` where nobody chose, as in a puzzle.
    """
    own = {idea: Rival(english(idea.tree), idea) for idea in ideas}
    rivals = [*own.values(), *(rival for rival in simple_rules() if rival.rule not in own)]
    opening = Layout.of(layout.events[:1])
    alive = [
        rival
        for rival in rivals
        if rival.rule.contradictions(layout)
        or not behave_alike(secret, rival.rule, opening, QUICK_BUDGET)
    ]

    def named(some: list[Rival]) -> list[dict[str, Any]]:
        return [{"words": rival.words, "ours": rival.rule in own} for rival in some[:NAMED]]

    steps = []
    before = Layout()
    for event, choice in zip(layout.events, choices or [Choice()] * len(layout), strict=True):
        tests = demands(before, event, bool(before))
        killed = [rival for rival in alive if not all(map(rival.rule.meets, tests))]
        splits = _splits(secret, [rival.rule for rival in alive], before, event, choice.cards)
        alive = [rival for rival in alive if rival not in killed]
        steps.append(
            {"by": choice.by, "expected": choice.expected, "votes": choice.votes}
            | {"alive": len(alive), "living": named(alive), **splits}
            | {"killed": len(killed), "dead": named(killed)}
        )
        before = before.add(event)
    return steps


def _splits(
    secret: Rule, rivals: list[Rule], layout: Layout, event: Event, cards: Sequence[Card]
) -> dict[str, Any]:
    """How the card that was played `split` the rivals, and a new card if that was `best`.

    The more evenly a card splits them, the more it tells, whatever the verdict. Where they all
    agree, it tells something only if they are all wrong.
    """
    laid = cards_of(event)
    if not (layout and rivals and len(laid) == 1):
        return {"split": None, "best": None}
    masks = [rule.mask(layout) for rule in rivals]
    yes = {card: sum(mask >> card.index & 1 for mask in masks) for card in (*cards, *laid)}

    def telling(card: Card) -> tuple[int, bool]:
        no = len(rivals) - yes[card]
        return min(yes[card], no), bool(no if secret.accepts(card, layout) else yes[card])

    def split(card: Card) -> dict[str, Any]:
        votes = {"accept": yes[card], "refuse": len(rivals) - yes[card]}
        return {"card": str(card), "fits": secret.accepts(card, layout)} | votes

    played = laid[0]
    on_the_table = {card for earlier in layout.events for card in cards_of(earlier)}
    best = max([played, *(card for card in cards if card not in on_the_table)], key=telling)
    # The card played is `best` only if it told something, and no card on offer would tell more.
    is_unbeaten = any(telling(played)) and telling(played) == max(map(telling, yes))
    return {"split": split(played), "best": split(best) if best != played or is_unbeaten else None}
