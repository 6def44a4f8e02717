"""The games by name, and dealing a round of one."""

from collections.abc import Mapping
from random import Random

from ..grammar.errors import unknown
from ..grammar.rule import Rule
from .card_round import CardRound
from .delfy import Delfy
from .eleusis import Eleusis
from .game import derived_seed
from .oracle import Oracle

GAMES: dict[str, type[CardRound]] = {game.name: game for game in (Eleusis, Delfy)}


def game_named(name: str) -> type[CardRound]:
    game = GAMES.get({"delphi": "delfy"}.get(name.lower(), name.lower()))
    if game is None:
        raise unknown("game", name, GAMES)
    return game


def deal_round(
    name: str, secret: Rule, seats: int, seed: int, options: Mapping[str, bool]
) -> CardRound:
    game = game_named(name)
    pack = game.pack(seats)
    Random(derived_seed(seed, "pack")).shuffle(pack)
    return game(Oracle(secret), seats, pack, options)
