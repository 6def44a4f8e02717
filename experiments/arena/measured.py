"""One seat in one round of the arena: it passes the moves on, and measures the contestant."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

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
from ..beliefs import BeliefFigures, judge_beliefs
from .computing import own_time
from .measures import accuracy, binned, forecasts, log_loss
from .protocol import Cause, Forfeit
from .remote import Remote
from .schedule import Fixture


@dataclass
class SeatResult:
    """How one seat did in one round. `curve` has its accuracy after so many plays.

    `turns` has what it said and believed on each of its turns, and `beliefs` the figures on that.
    """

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
    cut_off: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0
    slowest: float = 0.0
    curve: dict[int, float] = field(default_factory=dict)
    calibration: list[tuple[int, float, int]] = field(default_factory=list)
    log: str = ""
    transcript: list[Any] = field(default_factory=list)
    turns: list[dict[str, Any]] = field(default_factory=list)
    beliefs: dict[str, int | None] = field(default_factory=dict)
    our_learners: list[str] = field(default_factory=list)  # those that its code called


class MeasuredPlayer(Player):
    """`start` starts the contestant's round, which is put off until it is needed."""

    def __init__(
        self, fixture: Fixture, seat: int, secret: Rule | None, start: Callable[[], Remote]
    ) -> None:
        self._seat, self._game = fixture.seats[seat], fixture.game
        self.result = SeatResult(self._seat.entrant.name, seat, self._seat.opponent)
        self._secret = None if self._seat.opponent else secret  # an opponent is not measured
        self._start, self._in_series = start, fixture.plays_series(seat)
        self._forecasts: dict[int, list[tuple[float, bool]]] = {}
        self._guess: Rule | None = None
        self._started: Remote | None = None

    @property
    def _remote(self) -> Remote:
        """No `cached_property`: in Python 3.11 it holds one lock for all instances."""
        self._started = self._started or self._start()
        return self._started

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        remote = self._remote
        with self._timed():
            move = remote.move(view, legal)
        self.result.moves += 1
        move = with_confirmed_guess(self, view, move)
        if move.guessed is not None and view.may_guess:
            self._guess = parse_rule(move.guessed)
        if self._secret and isinstance(view, CardView):
            self._measure(self._secret, view.layout)
            remote.note_tentative_rule(view.layout)
        return move

    def confirm_guess(self, guess: str, readings: Sequence[Rule], message: str) -> str | None:
        with self._timed():
            return self._remote.confirm_guess(guess, readings, message)

    @contextmanager
    def _timed(self) -> Iterator[None]:
        result, began = self.result, own_time()
        try:
            yield
        finally:  # a move that fails, as by passing the limit, took its time too
            taken = own_time() - began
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

    def note_turn(self) -> None:
        """Once a move is made for the seat, which after a forfeit is not its own."""
        is_own = self._started and not self.result.forfeit
        self.result.turns.append(self._remote.latest_turn if is_own else {"default_move": True})

    def forfeit(self, fault: EleusisError) -> None:
        fault = fault if isinstance(fault, Forfeit) else Forfeit("illegal", str(fault))
        self.result.forfeit, self.result.cause = fault.cause, fault.detail
        self.result.log = fault.log

    def finish(self, record: Record) -> None:
        """Takes the last measures. Only then is a contestant in a series shown the secret."""
        result = self.result
        guesses = [(text, j.right) for seat, text, j in record.guesses if seat == result.seat]
        result.wrong_guesses = sum(not right for _, right in guesses)
        try:
            if self._secret and not result.forfeit:
                result.hypothesis, result.found = guesses[-1] if guesses else (None, False)
                self._measure(self._secret, record.layout)
                self._last_hypothesis(self._secret, record.layout)
            if self._in_series and not result.forfeit:
                self._remote.show(record.to_json())
            if self._started:
                self._started.contestant.end_round()
        except Forfeit as fault:
            if not result.forfeit:
                self.forfeit(fault)
        result.calibration = binned([one for made in self._forecasts.values() for one in made])
        if self._started:
            self._take_notes(self._started)
        if result.forfeit:
            result.accuracy = result.log_loss = result.hypothesis = result.probability = None
            result.found = False
        if self._secret:
            self._judge_beliefs(record)

    def _last_hypothesis(self, secret: Rule, layout: Layout) -> None:
        result, game = self.result, self._game
        if result.found and game_named(game.game).guesses_in_play(game.options):
            return
        if best := next(iter(self._remote.hypotheses(layout, 1)), None):
            result.probability = best.probability
            if str(best.rule) != result.hypothesis:
                result.hypothesis = str(best.rule)
                result.found = Oracle(secret).judge(result.hypothesis, layout).right

    def _take_notes(self, remote: Remote) -> None:
        result = self.result
        result.log += remote.contestant.take_log()
        result.our_learners = sorted(remote.contestant.our_learners)
        result.transcript = remote.transcript
        vars(result).update(remote.counts)

    def _judge_beliefs(self, record: Record) -> None:
        result = self.result
        figures = BeliefFigures()
        if not result.forfeit and (self._guess or any(result.turns)):
            beliefs, figures = judge_beliefs(record, result.seat, result.turns)
            for said, belief in zip(result.turns, beliefs, strict=True):
                said |= {key: value for key, value in belief._asdict().items() if value is not None}
        else:  # it stated nothing, or it forfeited, which must never pay
            never = game_named(record.game).no_stakes_score(record.options, None)
            figures = figures._replace(no_stakes_score=never)
        result.beliefs = figures._asdict()
