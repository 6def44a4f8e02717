"""Entrants as players outside the arena: at the terminal, and in `play_round`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from warnings import warn

from ..grammar.layout import Layout
from ..inducer.learner import Learner
from ..inducer.players.learner_player import as_player, learner_of
from ..inducer.players.player import Player, with_confirmed_guess
from ..oracle.moves import Pass
from ..oracle.views.games import SoloView
from ..support.errors import EleusisError, InputWarning, located
from ..support.seeds import derived_seed
from .arena.contestant import Contestant, Limits
from .arena.entrants import Entrant
from .arena.in_process import InProcess
from .arena.naming import Variant
from .arena.protocol import Pending
from .arena.remote import Remote
from .arena.warm import new_run


@contextmanager
def seated(
    table: Mapping[str, Entrant | Player | Learner], game: Variant, seed: int, shared: bool = False
) -> Iterator[dict[str, Player]]:
    """The players of one round. Code that is not ours gets a process, as it does in the arena.

    Each seat's seed is drawn from `seed`, unless that is `shared`.
    """
    context = new_run(Limits(), [who for who in table.values() if isinstance(who, Entrant)])
    players: dict[str, Player] = {}
    try:
        with ExitStack() as processes:
            for seat, (name, who) in enumerate(table.items()):
                own_seed = seed if shared else derived_seed(seed, "seat", seat)
                if isinstance(who, Entrant) and who.is_ours:
                    who.check_games([game.game])
                    who = who.load()(own_seed, "")
                elif isinstance(who, Entrant) and who.has_provider:
                    who = Remote(InProcess(who), own_seed, game, seat, len(table))
                elif isinstance(who, Entrant):
                    with located(name):
                        contestant = Contestant(who, context.limits, context.keys)
                        processes.callback(contestant.close)
                        who = Remote(contestant, own_seed, game, seat, len(table))
                players[name] = as_player(who, own_seed)
            yield players
            _warn_of_lost_replies(players)
    except Pending as left:
        raise EleusisError(f"{left.entrant}: {left.reason}") from None


def _warn_of_lost_replies(players: Mapping[str, Player]) -> None:
    for name, player in players.items():
        counts = player.counts if isinstance(player, Remote) else Counter[str]()
        if counts["cut_off"] or counts["unreadable"]:
            lost = f"{counts['cut_off']} cut off at max_tokens, {counts['unreadable']} unreadable"
            warn(f"Replies of {name} that did not count: {lost}.", InputWarning, stacklevel=2)


def beliefs_of(player: Player, layout: Layout) -> Learner | None:
    """Whether a player in another process holds beliefs shows only when it is asked."""
    return None if isinstance(player, Remote) and not player.chances(layout) else learner_of(player)


def ask_for_guess(player: Player, layout: Layout) -> str | None:
    """As at the end of a game of Solo in which these were the plays."""
    view = SoloView(
        game="solo", seat=0, to_move=(0,), may_guess=True, layout=layout, hint="", hand=(),
        turn=len(layout), turns=len(layout) - 1, penalty=0, worth=0, wrong_guesses=(),
    )  # fmt: skip
    return with_confirmed_guess(player, view, player.move(view, [Pass()])).guessed
