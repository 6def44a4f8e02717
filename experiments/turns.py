"""The turns of a finished round, and what each card that was played could teach."""

from collections.abc import Iterator
from typing import NamedTuple

from ..grammar.layout import Layout
from ..inducer.registry import make_learner
from ..oracle.moves import Move, Play
from ..oracle.oracle import Judgement
from ..oracle.records import Record, replay
from ..oracle.views import CardView, View
from ..oracle.views.decisions import ToPlay, ToPlayString, ToTest
from .arena.measures import entropy


class Turn(NamedTuple):
    """One move. `number` counts the seat's own, from 1."""

    seat: int
    number: int
    view: View
    legal: list[Move]
    move: Move
    after: Layout
    judgement: Judgement | None  # of its guess

    @property
    def before(self) -> Layout:
        return self.view.layout if isinstance(self.view, CardView) else Layout()


def turns_of(record: Record) -> Iterator[Turn]:
    rounds, judgements, taken = replay(record), iter(record.judgements), [0] * len(record.players)
    played = next(rounds)
    for seat, move in record.moves:
        view, legal = played.view(seat), played.legal(seat)
        after = getattr(next(rounds), "layout", Layout())
        taken[seat] += 1
        judgement = None if move.guessed is None else next(judgements)
        yield Turn(seat, taken[seat], view, legal, move, after, judgement)


class Information(NamedTuple):
    """In bits, from 0 to 1: of the card that was played, and of the best that could have been."""

    played: float
    best: float


def has_choice_of_card(turn: Turn) -> bool:
    is_due = isinstance(turn.view.decision, ToPlay | ToPlayString | ToTest)
    return is_due and isinstance(turn.move, Play)


def information(turn: Turn) -> Information | None:
    """How unsure `bayes` is of each verdict. One judge for everyone, who sees only the table."""
    if not has_choice_of_card(turn):
        return None
    cards = [*turn.move.laid, *getattr(turn.view.decision, "cards", ())]
    played, *hand = map(entropy, make_learner("bayes").predict(turn.before, cards))
    return Information(round(played, 6), round(max(hand), 6))
