"""Asks players for their moves until a round is over; and who deals each round of a match."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import TypeAlias

from ..grammar.rule import Rule
from ..inducer.players.player import Player, with_confirmed_guess
from ..oracle.game import Options
from ..oracle.games import deal_round, game_named, has_secret
from ..oracle.games.domino_round import MATCH_POINTS
from ..oracle.moves import Move
from ..oracle.records import Record, record_of, totals
from ..oracle.views import View
from ..support.errors import EleusisError
from ..support.seeds import derived_seed

# Told each seat's move and what everyone knows after it.
Watcher: TypeAlias = Callable[[int, Move, View], None]
# Told of a seat's fault. The seat then makes the default move for the rest of the round.
FaultHandler: TypeAlias = Callable[[int, EleusisError], None]


def run_round(
    game: str,
    secret: Rule | None,
    dealer: str,
    table: Mapping[str, Player],
    seed: int,
    options: Options | None = None,
    watch: Watcher | None = None,
    on_fault: FaultHandler | None = None,
) -> Record:
    """`table` has the players by name, from the dealer's left. With no `on_fault`, faults raise."""
    players = list(table.values())
    played = deal_round(game, secret, len(players), seed, options or {})
    absent: set[int] = set()
    while waiting := played.to_move():
        seat = waiting[0]
        if seat not in absent:
            try:
                player, view = players[seat], played.view(seat)
                move = player.move(view, played.legal(seat))
                played.apply(seat, with_confirmed_guess(player, view, move))
            except EleusisError as fault:
                if not on_fault:
                    fault.add_note(f"The player was {list(table)[seat]}.")
                    raise
                on_fault(seat, fault)
                absent.add(seat)
        if seat in absent:
            played.apply(seat, played.default_move(seat))
        if watch:
            watch(*played.moves[-1], played.view(None))
    return record_of(played, secret, dealer, list(table))


def match_seatings(
    game: str, people: Sequence[str], seed: int, played: Sequence[Record]
) -> Iterator[tuple[str, list[str]]]:
    """For each round, the dealer and the players from the dealer's left. The first is by lot.

    Dominoes have no dealer, and go on by the totals of `played`, to which the caller adds.
    """
    if not has_secret(game):
        while max(totals(played).values(), default=0) < MATCH_POINTS:
            yield "", list(people)
        return
    try:
        game_named(game).pack(len(people) - 1)
    except EleusisError as error:
        raise EleusisError(f"{error}; in a match, one of those listed deals") from None
    first = Random(derived_seed(seed, "first dealer")).randrange(len(people))
    for turn in range(first, first + len(people)):
        dealer, *players = (people[(turn + step) % len(people)] for step in range(len(people)))
        yield dealer, players


def distinct(names: Sequence[str]) -> list[str]:
    """Names that repeat get numbers."""
    return [
        f"{name} {names[: place + 1].count(name)}" if names.count(name) > 1 else name
        for place, name in enumerate(names)
    ]
