"""Plays one round of the arena. This is the work that a worker does, here or on a cluster."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from threading import get_ident
from time import perf_counter
from typing import Any, NamedTuple

from ...grammar.cards import DECK
from ...grammar.layout import Layout
from ...grammar.rule import Rule, parse_rule
from ...inducer.players.player import Player, with_confirmed_guess
from ...oracle.games import game_named
from ...oracle.moves import Move
from ...oracle.oracle import Oracle
from ...oracle.records import Record
from ...oracle.views import CardView, View
from ...support.errors import EleusisError
from ..rounds import distinct, run_round
from .contestant import Contestant
from .measures import accuracy, binned, forecasts, log_loss
from .protocol import Cause, Forfeit
from .remote import Remote
from .schedule import Fixture
from .warm import RunContext, contestant_for


@dataclass
class SeatResult:
    """How one seat did in one round. `curve` has its accuracy after so many plays."""

    learner: str
    seat: int
    opponent: bool
    score: int = 0
    forfeit: Cause | None = None
    cause: str | None = None
    hypothesis: str | None = None
    probability: float | None = None
    found: bool = False
    accuracy: float | None = None
    log_loss: float | None = None
    moves: int = 0
    wrong_guesses: int = 0
    unreadable: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0
    slowest: float = 0.0
    curve: dict[int, float] = field(default_factory=dict)
    calibration: list[tuple[int, float, int]] = field(default_factory=list)
    log: str = ""
    transcript: list[Any] = field(default_factory=list)


class RoundResult(NamedTuple):
    record: dict[str, Any]
    lengths: list[int]  # of the layout, after each move
    seats: list[SeatResult]


class _MeasuredPlayer(Player):
    """Passes the moves on, and measures the contestant at each of its turns."""

    def __init__(
        self, fixture: Fixture, seat: int, secret: Rule | None, context: RunContext
    ) -> None:
        self._seat = fixture.seats[seat]
        self.result = SeatResult(self._seat.entrant.name, seat, self._seat.opponent)
        self._secret, self._forecasts = secret, dict[int, list[tuple[float, bool]]]()
        self._guess: Rule | None = None
        self._contestant: Contestant | None = None
        self._fixture, self._context = fixture, context

    @cached_property
    def _remote(self) -> Remote:
        fixture, entrant, seat = self._fixture, self._seat.entrant, self.result.seat
        copy = [other.entrant for other in fixture.seats[:seat]].count(entrant)
        self._contestant = contestant_for(entrant, self._context, copy)
        return Remote(self._contestant, self._seat.seed, fixture.game, seat, len(fixture.seats))

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        remote = self._remote
        with self._timed():
            move = remote.move(view, legal)
        self.result.moves += 1
        move = with_confirmed_guess(self, view, move)
        if move.guessed is not None and view.may_guess:
            self._guess = parse_rule(move.guessed)
        if self._secret and isinstance(view, CardView) and not self._seat.opponent:
            self._measure(self._secret, view.layout)
        return move

    def confirm_guess(self, guess: str, readings: Sequence[Rule], message: str) -> str | None:
        with self._timed():
            return self._remote.confirm_guess(guess, readings, message)

    @contextmanager
    def _timed(self) -> Iterator[None]:
        result, began = self.result, perf_counter()
        try:
            yield
        finally:  # a move that fails, as by passing the limit, took its time too
            taken = perf_counter() - began
            result.seconds, result.slowest = result.seconds + taken, max(result.slowest, taken)

    def _measure(self, secret: Rule, layout: Layout) -> None:
        """By its beliefs or, if it holds none, by its latest guess."""
        result, plays = self.result, len(layout) - 1
        if chances := self._remote.chances(layout):
            made = forecasts(chances, secret, layout)
            self._forecasts[plays] = made
            result.log_loss = round(log_loss(made), 6)
        elif self._guess:
            chances = [float(self._guess.accepts(card, layout)) for card in DECK]
            made = forecasts(chances, secret, layout)
        else:
            return
        result.accuracy = round(accuracy(made), 6)
        result.curve[plays] = round(result.accuracy, 3)

    def forfeit(self, fault: EleusisError) -> None:
        fault = fault if isinstance(fault, Forfeit) else Forfeit("illegal", str(fault))
        self.result.forfeit, self.result.cause = fault.cause, fault.detail
        self.result.log = fault.log

    def finish(self, record: Record) -> None:
        """Takes the last measures, once the round is over."""
        result = self.result
        guesses = [(text, j.right) for seat, text, j in record.guesses if seat == result.seat]
        result.wrong_guesses = sum(not right for _, right in guesses)
        try:
            if self._secret and not result.forfeit and not self._seat.opponent:
                result.hypothesis, result.found = guesses[-1] if guesses else (None, False)
                self._measure(self._secret, record.layout)
                self._last_hypothesis(self._secret, record.layout)
            if self._contestant:
                self._contestant.end_round()
        except Forfeit as fault:
            if not result.forfeit:
                self.forfeit(fault)
        result.log += self._contestant.take_log() if self._contestant else ""
        result.calibration = binned([one for made in self._forecasts.values() for one in made])
        if "_remote" in vars(self):  # it got as far as starting
            result.transcript = self._remote.transcript
            vars(result).update(self._remote.counts)
        if result.forfeit:
            result.accuracy = result.log_loss = result.hypothesis = result.probability = None
            result.found = False

    def _last_hypothesis(self, secret: Rule, layout: Layout) -> None:
        result, game = self.result, self._fixture.game
        if result.found and game_named(game.game).guesses_in_play(game.options):
            return
        if best := next(iter(self._remote.hypotheses(layout, 1)), None):
            result.probability = best.probability
            if str(best.rule) != result.hypothesis:
                result.hypothesis = str(best.rule)
                result.found = Oracle(secret).judge(result.hypothesis, layout).right


def referee(fixture: Fixture, context: RunContext) -> RoundResult:
    """Raises `Pending` if the round cannot be played now."""
    secret = _secret(fixture.text, get_ident()) if fixture.text else None
    lengths: list[int] = []
    seats = [_MeasuredPlayer(fixture, seat, secret, context) for seat in range(len(fixture.seats))]
    names = distinct(["dealer", *(seat.result.learner for seat in seats)])
    record = run_round(
        fixture.game.game,
        secret,
        names[0],
        dict(zip(names[1:], seats, strict=True)),
        fixture.seed,
        fixture.game.options,
        watch=lambda _, __, view: lengths.append(len(getattr(view, "layout", ()))),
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
