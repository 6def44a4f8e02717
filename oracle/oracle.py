"""The judge that holds the secret."""

from collections.abc import Iterable
from typing import NamedTuple

from ..grammar.analysis.compare import compare
from ..grammar.cards import Card
from ..grammar.errors import EleusisError
from ..grammar.layout import Layout
from ..grammar.rule import Rule, parse_rule


class Judgement(NamedTuple):
    """With a `depth`, a right guess is unproved: it agrees for that many more plays."""

    right: bool
    depth: int | None = None


class Oracle:
    """`judged` holds a record's verdicts on guesses, so that a replay never searches."""

    def __init__(self, secret: Rule, judged: Iterable[Judgement] | None = None) -> None:
        self._secret = secret
        self._judged = None if judged is None else iter(judged)

    @property
    def hint(self) -> str:
        return self._secret.header.hint

    def accepts(self, card: Card, layout: Layout) -> bool:
        return self._secret.accepts(card, layout)

    def judge(self, guess: str, layout: Layout) -> Judgement:
        """A guess is right if it gives the secret's verdicts on every continuation."""
        guessed = parse_rule(guess)
        if self._judged is not None:
            recorded = next(self._judged, None)
            if recorded is None:
                raise EleusisError("a guess has no verdict")
            return recorded
        result = compare(self._secret, guessed, self._secret.judged_from(layout))
        return Judgement(False) if result.verdict == "different" else Judgement(True, result.depth)
