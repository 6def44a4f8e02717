"""The games by name, and dealing a round of one."""

from ...grammar.rule import Rule
from ...support.errors import EleusisError, unknown
from ..game import Options, Round
from ..oracle import Oracle
from .card_round import CardRound
from .delfy import Delfy
from .domino_round import DominoRound
from .dominoes import Blind, Lightning, Traditional
from .eleusis import Eleusis
from .express import Express
from .new_eleusis import NewEleusis
from .solo import Solo

CARD_GAMES: dict[str, type[CardRound]] = {
    game.name: game for game in (Eleusis, Delfy, Solo, Express, NewEleusis)
}
DOMINOES: dict[str, type[DominoRound]] = {g.name: g for g in (Traditional, Lightning, Blind)}
GAMES: dict[str, type[Round]] = {**CARD_GAMES, **DOMINOES}
_OTHER_NAMES = {"delphi": "delfy", "eleusis-express": "express"}


def game_named(name: str) -> type[Round]:
    plain = "-".join(name.lower().replace("_", " ").split())
    game = GAMES.get(_OTHER_NAMES.get(plain, plain))
    if game is None:
        raise unknown("game", name, GAMES)
    return game


def has_secret(name: str) -> bool:
    return game_named(name).name in CARD_GAMES


def deal_round(name: str, secret: Rule | None, seats: int, seed: int, options: Options) -> Round:
    name = game_named(name).name
    if has_secret(name) != bool(secret):
        raise EleusisError(f"{name} {'has no' if secret else 'needs a'} secret rule")
    if not secret:
        return DOMINOES[name](seats, DOMINOES[name].shuffled(seed), options)
    game, oracle = CARD_GAMES[name], Oracle(secret)
    return game(oracle, seats, game.shuffled(oracle, seats, seed, options), options)
