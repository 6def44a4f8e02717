"""Tries each entrant before the first round, so that a broken one stops the run unranked."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ...grammar.rule import parse_rule
from ...inducer.registry import make_player
from ...oracle.games import has_secret
from ...support.errors import EleusisError
from ..rounds import run_round
from .contestant import Limits
from .entrants import Entrant
from .naming import Variant
from .protocol import Forfeit, Pending
from .remote import Remote
from .warm import RunContext, contestant_for, dismiss, new_run

# Rules for practice, so that what an entrant prints here can be shown to anyone. It has to get
# through only one: an entrant that fails now and then is not broken, and forfeits those rounds.
PRACTICE = (
    "if last is face then card is black else card.parity != last.parity",
    # Easier, but not what a first draft guesses, since a win would end the round before its bug.
    "card is not clubs",
    "card is black or ace",
)
_IN_PRACTICE = (
    "\nIt failed in every practice round; eleusis arena verify shows more. To let it forfeit its "
    "rounds instead, give arena run --no-practice."
)


class Table(NamedTuple):
    game: Variant
    seats: int
    in_series: bool = False


class _CostsMoney(Exception):
    """It has reported tokens, so its practice ends."""


def try_entrant(
    entrant: Entrant, tables: Sequence[Table], context: RunContext, practice: bool
) -> None:
    """Loads it. A user's code is also seated at each table and, with `practice`, plays a round."""
    # That code may keep state, so the process of its trial plays no round that counts.
    apart = context._replace(run=f"{context.run}: the trial of {entrant.name}")
    try:
        contestant_for(entrant, apart if entrant.is_users_code else context)
        with suppress(_CostsMoney):
            for table in tables if entrant.is_users_code else ():
                _try_table(entrant, table, apart, practice)
    except Pending as left:
        raise EleusisError(f"{entrant.name} cannot play: {left.reason}") from None
    finally:
        dismiss(apart.run)


def try_seating(entrants: Sequence[Entrant], game: Variant, seats: int) -> None:
    """The trial for a command that scores no forfeit, and so needs no practice."""
    context = new_run(Limits(), entrants)
    for entrant in entrants:
        entrant.check_games([game.game])
        if entrant.is_users_code:
            try_entrant(entrant, [Table(game, seats)], context, practice=False)


def _try_table(entrant: Entrant, table: Table, context: RunContext, practice: bool) -> None:
    faults = []
    for seed, rule in enumerate(PRACTICE):
        contestant, remote = contestant_for(entrant, context), None
        try:
            experience = 0 if table.in_series else None
            remote = Remote(contestant, seed, table.game, 0, table.seats, experience)
            if practice:
                _practise(remote, table, rule, seed)
            return
        except EleusisError as error:
            fault = error if isinstance(error, Forfeit) else Forfeit("illegal", str(error))
            fault.log = contestant.take_log()
            faults.append(fault.with_last_words() + (_IN_PRACTICE if remote else ""))
    raise EleusisError(f"{entrant.name} cannot play {table.game.name}: {faults[0]}")


def _practise(remote: Remote, table: Table, rule: str, seed: int) -> None:
    def spare_tokens(*_: object) -> None:
        if remote.counts["prompt_tokens"] or remote.counts["completion_tokens"]:
            raise _CostsMoney

    (_, game, options), seats, in_series = table
    secret = parse_rule(rule) if has_secret(game) else None
    others = {f"random {seat}": make_player("random", seat) for seat in range(1, seats)}
    players = {"entrant": remote, **others}
    record = run_round(game, secret, "dealer", players, seed, options, spare_tokens)
    if secret:  # a round ends with these measures
        remote.chances(record.layout)
        remote.hypotheses(record.layout, 1)
    if in_series:
        remote.show(record.to_json())
