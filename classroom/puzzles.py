"""A layout to explain, in which every simple rival of the rule is refuted."""

from random import Random

from ..grammar.analysis.compare import compare
from ..grammar.analysis.survey import QUICK_BUDGET
from ..grammar.cards import DECK, Card
from ..grammar.events import Accepted
from ..grammar.layout import Layout
from ..grammar.rule import Rule
from .sentences import simple_rules

LEAST_ACCEPTED, LEAST_REFUSED = 10, 6  # people need more to go on than logic does
LONGEST_OPENING = 26


def make_puzzle(secret: Rule, seed: int) -> Layout:
    """Only rivals that would count as a right guess are left. The rule must have no dead end."""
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
    while rivals:
        found = compare(secret, rivals.pop(0), layout, budget=QUICK_BUDGET)
        if found.layout and found.card:
            for event in found.layout.events[len(layout) :]:
                play(event.card if isinstance(event, Accepted) else event.cards[0])
            play(found.card)
    return layout
