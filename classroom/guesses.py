"""A pupil's guess at the rule: its verdict, and the cards that show why it is wrong."""

from functools import lru_cache
from typing import Any, NamedTuple

from ..grammar.analysis.compare import compare
from ..grammar.analysis.explore import BUDGET
from ..grammar.language.english import english
from ..grammar.language.parser import parse
from ..grammar.layout import Layout
from ..grammar.rule import Rule, parse_rule
from ..oracle.moves import Move
from ..oracle.oracle import Judgement, Oracle

IN_WORDS = "in words, judged by the teacher: "
LONGEST_COUNTEREXAMPLE = 100  # cards beyond the table's


class Ruling(NamedTuple):
    """The guess gives the wrong verdict on the last card of the `counterexample`."""

    judgement: Judgement
    counterexample: Layout | None = None

    def to_json(self) -> dict[str, Any]:
        """Its part of a `move` event."""
        shown = {"counterexample": str(self.counterexample)} if self.counterexample else {}
        return {"judgement": self.judgement} | shown

    @staticmethod
    def of_event(event: dict[str, Any]) -> "Ruling | None":
        if not event.get("judgement"):
            return None
        right, depth = event["judgement"]
        shown = event.get("counterexample")
        return Ruling(Judgement(bool(right), depth), Layout.parse(shown) if shown else None)


def layout_after(move: Move, secret: Rule, layout: Layout) -> Layout:
    """Where the move's guess is judged: in Solo, after the card that it goes with."""
    for card in move.laid:
        layout = layout.play(card, secret.accepts(card, layout))
    return layout


def ruling_on(
    guess: str, secret: Rule, layout: Layout, explain: bool, budget: int = BUDGET
) -> Ruling:
    """With `explain`, a wrong guess gets a counterexample.

    >>> secret, layout = parse_rule("card is red"), Layout.parse("5H")
    >>> print(ruling_on("card is hearts", secret, layout, explain=True).counterexample)
    5H AD
    """
    judgement = Oracle(secret).judge(guess, layout, budget)
    if judgement.right or not explain:
        return Ruling(judgement)
    found = compare(secret, parse_rule(guess), secret.judged_from(layout), budget=budget)
    before, card = found.layout, found.card
    # A starter that is refused has nowhere to lie.
    if not (before and card) or len(before) >= len(layout) + LONGEST_COUNTEREXAMPLE:
        return Ruling(judgement)
    return Ruling(judgement, before.play(card, secret.accepts(card, before)))


class Guessed(NamedTuple):
    """A guess that has been judged."""

    text: str
    right: bool
    counterexample: Layout | None
    by: str = ""  # at a referee's table, whose guess it was

    def to_json(self) -> dict[str, Any]:
        """A `wrong_rule` lets the page keep a pupil from paying twice for one guess."""
        return {
            "english": in_english(self.text),
            "wrong_rule": None if self.right or self.text.startswith(IN_WORDS) else self.text,
            "right": self.right,
            "counterexample": str(self.counterexample or ""),
            "by": self.by,
        }


@lru_cache(maxsize=4096)
def in_english(guess: str) -> str:
    return guess.removeprefix(IN_WORDS) if guess.startswith(IN_WORDS) else english(parse(guess))
