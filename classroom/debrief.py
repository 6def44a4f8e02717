"""A round again, play by play: the rivals that each play killed, and what would have told most."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..grammar.analysis.survey import QUICK_BUDGET
from ..grammar.cards import DECK, Card
from ..grammar.constraints import demands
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
    """A step for each event. The rivals are the class's `ideas` and the simple rules."""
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
    for event, choice in zip(layout.events, choices, strict=True):
        tests = demands(before, event, bool(before))
        killed = [rival for rival in alive if not all(map(rival.rule.meets, tests))]
        best = _most_telling([secret, *(rival.rule for rival in alive)], before, choice.cards)
        alive = [rival for rival in alive if rival not in killed]
        steps.append(
            {"by": choice.by, "expected": choice.expected, "votes": choice.votes}
            | {"alive": len(alive), "living": named(alive), "best": best if before else None}
            | {"killed": len(killed), "dead": named(killed)}
        )
        before = before.add(event)
    return steps


def _most_telling(rules: list[Rule], layout: Layout, cards: Sequence[Card]) -> object:
    """The card that splits the rules most evenly: a player cannot know which is the secret."""
    masks = [rule.mask(layout) for rule in rules]
    yes = {card: sum(mask >> card.index & 1 for mask in masks) for card in cards}
    card = min(yes, key=lambda card: abs(2 * yes[card] - len(rules)), default=None)
    if card is None or yes[card] in (0, len(rules)):
        return None
    return {"card": str(card), "accept": yes[card], "refuse": len(rules) - yes[card]}
