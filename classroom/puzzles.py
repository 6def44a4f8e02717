"""A layout to explain, in which every simple rival of the rule is refuted."""

from random import Random

from ..grammar.analysis.compare import compare_within
from ..grammar.analysis.explore import Budget
from ..grammar.analysis.survey import QUICK_BUDGET
from ..grammar.cards import DECK, Card
from ..grammar.events import cards_of
from ..grammar.layout import Layout
from ..grammar.rule import Rule
from .sentences import simple_rules

LEAST_ACCEPTED, LEAST_REFUSED = 10, 6  # people need more to go on than logic does
LONGEST_OPENING, LONGEST_PUZZLE = 26, 100


def make_puzzle(secret: Rule, seed: int) -> Layout:
    """The rivals that are left are right guesses, or take a very long line to refute.

    The rule must have no dead end.
    """
    rng = Random(seed)
    rivals = [rival.rule for rival in simple_rules()]
    layout = Layout()
    used: set[Card] = set()

    def play(card: Card) -> None:
        nonlocal layout, rivals
        verdict = secret.accepts(card, layout)
        rivals = [r for r in rivals if not layout or r.accepts(card, layout) == verdict]
        layout = layout.play(card, verdict)
        used.add(card)

    def telling(cards: list[Card]) -> Card:
        doubts = [rival.mask(layout) ^ secret.mask(layout) for rival in rivals]
        return max(
            rng.sample(cards, len(cards)),
            key=lambda card: (card not in used, sum(mask >> card.index & 1 for mask in doubts)),
        )

    play(rng.choice(secret.playable(layout)))
    while len(layout) < LONGEST_OPENING:
        line = len(layout.line)
        wanted = [True] * (LEAST_ACCEPTED - line) + [False] * (LEAST_REFUSED - len(layout) + line)
        if not wanted:
            break
        accepted = rng.choice(wanted)
        play(telling([c for c in DECK if secret.accepts(c, layout) == accepted] or list(DECK)))
    budget = Budget(2 * QUICK_BUDGET)
    while rivals and budget.left > 0:
        with budget.share(budget.left // 2) as part:
            found = compare_within(secret, rivals.pop(0), part, layout)
        if found.layout and found.card and len(found.layout) < LONGEST_PUZZLE:
            for event in found.layout.events[len(layout) :]:
                play(cards_of(event)[0])
            play(found.card)
    return layout
