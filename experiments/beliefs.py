"""What a player believed on each turn, judged against the secret. None of it reaches the player."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from ..grammar.errors import RuleError
from ..grammar.layout import Layout
from ..grammar.rule import Rule
from ..inducer.text.answers import read_rule
from ..oracle.games import game_named
from ..oracle.oracle import Oracle
from ..oracle.records import Record
from ..oracle.views.decisions import ToTest
from .turns import Turn, turns_of


class Belief(NamedTuple):
    """A turn's tentative rule. With none that can be read, `right` and `refuted` are None.

    The names are stored, in results, and are columns of the export of turns.
    """

    tentative_rule: str | None = None
    confidence: float | None = None
    right: bool | None = None  # it would have been a right guess
    refuted: bool | None = None  # by a verdict that was on the table


class BeliefFigures(NamedTuple):
    """Of one seat in one round. The names are stored too; docs/reference/beliefs.md has them."""

    first_had_rule: int | None = None
    no_stakes_score: int | None = None
    turns_waited: int = 0
    turns_after_wrong_guess: int = 0
    guessed_again: int = 0
    rules_stated: int = 0
    rules_read: int = 0
    rules_refuted: int = 0


class Beliefs(NamedTuple):
    turns: list[Belief]
    figures: BeliefFigures


def judge_beliefs(record: Record, seat: int, stated: Sequence[Mapping[str, Any]]) -> Beliefs:
    """`stated` has any `tentative_rule` and `confidence` for each of the seat's turns in order.

    A guess stands for a tentative rule where there is no other.

    >>> record = play_round("solo", parse_rule("card is red"), ["random"], options={"turns": 3})
    >>> stated = [{"tentative_rule": rule} for rule in ("card is odd", "not black", "card is red")]
    >>> judge_beliefs(record, 0, stated).figures[:3]
    (2, 2, 2)
    """
    if not record.rule:
        return Beliefs([], BeliefFigures())
    turns, judge = [turn for turn in turns_of(record) if turn.seat == seat], _Judge(record.rule)
    beliefs = [judge.belief(turn, said or {}) for turn, said in zip_longest(turns, stated)]
    return Beliefs(beliefs, _figures(record, turns, beliefs))


class _Judge:
    """A player states the same rule turn after turn, so it is read once and proved right once."""

    def __init__(self, secret: Rule) -> None:
        self._secret, self._right = secret, set[Rule]()
        self._read = cache(rule_in)

    def belief(self, turn: Turn, said: Mapping[str, Any]) -> Belief:
        texts = [text for text in (said.get("tentative_rule"), turn.move.guessed) if text]
        if not texts:
            return Belief()
        text = next(filter(self._read, texts), texts[0])
        if not (rule := self._read(text)):
            return Belief(text, said.get("confidence"))
        is_with_card = isinstance(turn.view.decision, ToTest)  # then a guess is judged after it
        right = self._is_right(rule, turn.after if is_with_card else turn.before)
        return Belief(text, said.get("confidence"), right, bool(rule.contradictions(turn.before)))

    def _is_right(self, rule: Rule, layout: Layout) -> bool:
        """What is right stays right, but for a dead end, where it is judged from the start."""
        if rule in self._right and not self._secret.is_dead_end(layout):
            return True
        if right := Oracle(self._secret).judge(str(rule), layout).right:
            self._right.add(rule)
        return right


def rule_in(text: str) -> Rule | None:
    """None if it has no reading, or several."""
    try:
        return read_rule(text)
    except RuleError:
        return None


def _figures(record: Record, turns: list[Turn], beliefs: list[Belief]) -> BeliefFigures:
    right = [
        turn
        for turn, belief in zip(turns, beliefs, strict=True)
        if belief.right or (turn.judgement and turn.judgement.right)
    ]
    first = right[0].number if right else None
    chances = [turn for turn in turns if turn.view.may_guess]
    after_wrong = [now for last, now in pairwise(chances) if last.judgement]  # a right one ends it
    return BeliefFigures(
        first_had_rule=first,
        no_stakes_score=game_named(record.game).no_stakes_score(record.options, first),
        turns_waited=sum(turn.view.may_guess and not turn.judgement for turn in right),
        turns_after_wrong_guess=len(after_wrong),
        guessed_again=sum(turn.judgement is not None for turn in after_wrong),
        rules_stated=sum(belief.tentative_rule is not None for belief in beliefs),
        rules_read=sum(belief.right is not None for belief in beliefs),
        rules_refuted=sum(bool(belief.refuted) for belief in beliefs),
    )
