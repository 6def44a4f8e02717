"""Plays one round of the arena. This is the work that a worker does, here or on a cluster."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import lru_cache, partial
from threading import get_ident
from typing import Any, NamedTuple, TypeAlias

from ...grammar.rule import Rule, parse_rule
from ...inducer.players.language_model import Relay
from ...oracle.moves import Move
from ...oracle.views import View
from ..rounds import distinct, run_round
from .computing import computing
from .in_process import InProcess
from .measured import MeasuredPlayer, SeatResult
from .paid import PaidReplies
from .protocol import Pending
from .remote import Remote
from .schedule import Fixture
from .warm import RunContext, contestant_for

# Starts the round of a seat that keeps its own contestant, as in a series.
Starter: TypeAlias = Callable[[Fixture, Relay], Remote]


class RoundResult(NamedTuple):
    record: dict[str, Any]
    lengths: list[int]  # of the layout, after each move
    seats: list[SeatResult]


def referee(
    fixture: Fixture,
    context: RunContext,
    paid: PaidReplies | None = None,
    starters: Mapping[int, Starter] = {},
) -> RoundResult:
    """Raises `Pending` if the round cannot be played now."""
    paid = paid or PaidReplies()

    def start(seat: int) -> Remote:
        if seat in starters:
            return starters[seat](fixture, paid.relay(seat))
        return _start(fixture, seat, context, paid.relay(seat))

    try:
        with computing() if fixture.waits_on_provider or fixture.series else nullcontext():
            return _play(fixture, start)
    except Pending as left:
        left.paid = paid.new
        raise


def _start(fixture: Fixture, seat: int, context: RunContext, relay: Relay) -> Remote:
    entrant, seed, _ = fixture.seats[seat]
    if fixture.waits_on_provider and not entrant.is_users_code:
        contestant = InProcess(entrant, relay)
    else:
        copy = [other.entrant for other in fixture.seats[:seat]].count(entrant)
        contestant = contestant_for(entrant, context, copy)
    return Remote(contestant, seed, fixture.game, seat, len(fixture.seats))


def _play(fixture: Fixture, start: Callable[[int], Remote]) -> RoundResult:
    secret = _secret(fixture.text, get_ident()) if fixture.text else None
    lengths: list[int] = []
    seats = [
        MeasuredPlayer(fixture, seat, secret, partial(start, seat))
        for seat in range(len(fixture.seats))
    ]
    names = distinct(["dealer", *(seat.result.learner for seat in seats)])

    def watch(seat: int, move: Move, view: View) -> None:
        lengths.append(len(getattr(view, "layout", ())))
        seats[seat].note_turn()

    record = run_round(
        fixture.game.game,
        secret,
        names[0],
        dict(zip(names[1:], seats, strict=True)),
        fixture.seed,
        fixture.game.options,
        watch,
        on_fault=lambda seat, fault: seats[seat].forfeit(fault),
    )
    for seat, score in zip(seats, record.scores.players, strict=True):
        seat.finish(record)
        # Some games have scores below 0, and a crash must never pay.
        seat.result.score = min(0, *record.scores.players) if seat.result.forfeit else score
    return RoundResult(record.to_json(), lengths, [seat.result for seat in seats])


@lru_cache(maxsize=16)
def _secret(text: str, thread: int) -> Rule:
    """A rule remembers recent layouts, so threads do not share one."""
    return parse_rule(text)
