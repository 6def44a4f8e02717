"""A series: one instance meets the rules in order, and is shown each secret afterwards.

What it has learnt lives only in its process. So after a stop, a new instance is taken through the
finished rounds again, request for request, and thereby comes to know the same.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from ...inducer.players.language_model import SECRETS_SHOWN, Relay
from ...oracle.record_files import read_round
from ...support.errors import EleusisError
from ..turns import turns_of
from .contestant import Contestant
from .in_process import InProcess
from .measured import MeasuredPlayer
from .paid import PaidReplies
from .protocol import Forfeit, Pending
from .referee import RoundResult, referee
from .remote import Remote
from .schedule import Fixture
from .warm import RunContext


class Finished(NamedTuple):
    record: dict[str, Any]
    forfeits: Sequence[bool]  # for each seat


class Series:
    """`finished` are the first of the `fixtures`. Only one round of it is played at a time."""

    def __init__(
        self,
        fixtures: Sequence[Fixture],
        finished: Sequence[Finished],
        context: RunContext,
        tell: Callable[[str], None],
    ) -> None:
        self._fixtures, self._finished = fixtures, list(finished)
        self._context, self._tell = context, tell
        self._contestants: dict[int, Contestant] = {}  # by seat
        self._fatal: set[tuple[int, int]] = set()  # a seat, and a round that it cannot be shown
        self._is_closed = False

    @property
    def next_fixture(self) -> Fixture | None:
        played = len(self._finished)
        return self._fixtures[played] if played < len(self._fixtures) else None

    def play(self, fixture: Fixture, paid: PaidReplies) -> RoundResult:
        seats = filter(fixture.plays_series, range(len(fixture.seats)))
        starters = {seat: partial(self._start, seat) for seat in seats}
        played = referee(fixture, self._context, paid, starters)
        forfeits = [bool(seat.forfeit) for seat in played.seats]
        self._finished.append(Finished(played.record, forfeits))
        for seat in [seat for seat in self._contestants if forfeits[seat]]:
            self._contestants.pop(seat).close()  # what it knows is now in doubt
        return played

    def close(self) -> None:
        self._is_closed = True
        for contestant in list(self._contestants.values()):
            contestant.close()

    def _start(self, seat: int, fixture: Fixture, relay: Relay) -> Remote:
        entrant, experience = fixture.seats[seat].entrant, len(self._finished)
        if entrant.has_provider:  # it knows only what its prompt lists, so nothing is paid twice
            model = InProcess(entrant, relay)
            for number in range(experience)[-SECRETS_SHOWN:]:
                self._remote(model, seat, number).show(self._finished[number].record)
            return self._remote(model, seat, experience)
        if seat not in self._contestants or not self._contestants[seat].alive:
            self._catch_up(seat)
        return self._remote(self._contestants[seat], seat, experience)

    def _remote(self, contestant: Contestant | InProcess, seat: int, number: int) -> Remote:
        fixture = self._fixtures[number]
        seed, seats = fixture.seats[seat].seed, len(fixture.seats)
        return Remote(contestant, seed, fixture.game, seat, seats, experience=number)

    def _shown_first(self, seat: int, count: int) -> Contestant:
        """A new instance that has been shown so many records, but for any that would end it."""
        entrant, (_, limits, keys) = self._fixtures[0].seats[seat].entrant, self._context
        while not self._is_closed:
            contestant = self._contestants[seat] = Contestant(entrant, limits, keys, in_series=True)
            if self._survives_records(contestant, seat, count) and not self._is_closed:
                return contestant
            contestant.close()
        raise Pending(entrant.name, "the run was stopped")

    def _survives_records(self, contestant: Contestant, seat: int, count: int) -> bool:
        """Shows it so many. One that ends its process is noted, and is not shown again."""
        for number in range(count):
            if (seat, number) in self._fatal:
                continue
            with suppress(Forfeit):  # it has forfeited that round already
                self._remote(contestant, seat, number).show(self._finished[number].record)
            if not contestant.alive:
                self._fatal.add((seat, number))
                return False
        return True

    def _catch_up(self, seat: int) -> None:
        """The instance that follows a forfeit is only shown the rounds up to it, which is quick."""
        forfeited = [n for n, finished in enumerate(self._finished) if finished.forfeits[seat]]
        only_shown = max(forfeited, default=-1) + 1
        contestant = self._shown_first(seat, only_shown)
        since = range(only_shown, len(self._finished))
        repeated = [self._repeats(contestant, seat, number) for number in since]
        if not all(repeated):
            self._tell(
                f"{contestant.entrant.name} moved differently when it was taken through its series "
                "again, so the rest may differ from an unbroken run. Take all chance from the seed."
            )
        contestant.take_log()

    def _repeats(self, contestant: Contestant, seat: int, number: int) -> bool:
        """Puts a finished round to it again. The game goes as it went, whatever it answers."""
        record = read_round(self._finished[number].record)
        start = partial(self._remote, contestant, seat, number)
        player, same = MeasuredPlayer(self._fixtures[number], seat, record.rule, start), True
        try:
            for turn in turns_of(record):
                if turn.seat == seat:
                    same &= player.move(turn.view, turn.legal) == turn.move
                    player.note_turn()
        except EleusisError as fault:
            player.forfeit(fault)
        player.finish(record)
        if player.result.forfeit:
            reason = f"it failed on being taken through its series again: {player.result.cause}"
            raise Pending(contestant.entrant.name, reason)
        return same
