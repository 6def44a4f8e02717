"""The judge that holds the secret."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from ..grammar.analysis.compare import compare
from ..grammar.analysis.explore import BUDGET
from ..grammar.cards import Card
from ..grammar.layout import Layout
from ..grammar.rule import Rule, parse_rule
from ..grammar.translations import stored_form
from ..support.errors import EleusisError


class Judgement(NamedTuple):
    """With a `depth`, a right guess is unproved: it agrees for that many more plays."""

    right: bool
    depth: int | None = None


class Oracle:
    """Gives the secret's verdict on cards and on guesses, and nothing else of it.

    >>> oracle, layout = Oracle(parse_rule("card is red")), Layout.parse("5H")
    >>> oracle.accepts(Card.parse("6C"), layout), oracle.judge("card is not black", layout).right
    (False, True)

    With `judged`, guesses get those verdicts in turn and are not even read. So a replay never
    searches, and a teacher can judge a guess that was made in plain words.
    """

    def __init__(self, secret: Rule, judged: Iterable[Judgement] | None = None) -> None:
        self._secret = secret
        self._judged = None if judged is None else deque(judged)

    @property
    def hint(self) -> str:
        return self._secret.header.hint

    def accepts(self, card: Card, layout: Layout) -> bool:
        return self._secret.accepts(card, layout)

    def expect(self, judgement: Judgement | None) -> None:
        """The verdict on the next guess, reached elsewhere."""
        self._judged = deque([judgement] if judgement else [])

    def read(self, guess: str) -> str:
        """The guess as it is judged and recorded: if in English or Python, then as it was read."""
        return stored_form(guess) if self._judged is None else guess

    def judge(self, guess: str, layout: Layout, budget: int = BUDGET) -> Judgement:
        """A guess is right if it gives the secret's verdicts on every continuation."""
        if self._judged is not None:
            if not self._judged:
                raise EleusisError("a guess has no verdict")
            return self._judged.popleft()
        since = self._secret.judged_from(layout)
        result = compare(self._secret, parse_rule(self.read(guess)), since, budget=budget)
        return Judgement(False) if result.verdict == "different" else Judgement(True, result.depth)
