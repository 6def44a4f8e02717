"""The games by name, and dealing a round of one."""

from ..grammar.errors import unknown
from ..grammar.rule import Rule
from .card_round import CardRound, Options
from .delfy import Delfy
from .eleusis import Eleusis
from .oracle import Oracle
from .solo import Solo

GAMES: dict[str, type[CardRound]] = {game.name: game for game in (Eleusis, Delfy, Solo)}


def game_named(name: str) -> type[CardRound]:
    game = GAMES.get({"delphi": "delfy"}.get(name.lower(), name.lower()))
    if game is None:
        raise unknown("game", name, GAMES)
    return game


def deal_round(name: str, secret: Rule, seats: int, seed: int, options: Options) -> CardRound:
    game, oracle = game_named(name), Oracle(secret)
    return game(oracle, seats, game.shuffled(oracle, seats, seed, options), options)
