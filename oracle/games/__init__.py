"""The games, a file for each, and the way to find one by name and deal it.

`express.py` is a short one to start with. The games with a secret rule build on `card_round.py`,
and dominoes on `domino_round.py`. Another package adds a game by naming its class under the entry
point `eleusis.games`, through which the arena's processes find it too.
"""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points
from types import UnionType
from typing import Any, TypeAlias, get_args, get_type_hints

from ...grammar.rule import Rule
from ...support.errors import EleusisError, unknown
from ..game import Options, Round
from ..oracle import Oracle
from ..views import View
from .card_round import CardRound
from .delfy import Delfy
from .domino_round import DominoRound
from .dominoes import Blind, Lightning, Traditional
from .eleusis import Eleusis
from .express import Express
from .new_eleusis import NewEleusis
from .solo import Solo

Game: TypeAlias = type[CardRound] | type[DominoRound]

CARD_GAMES: dict[str, type[CardRound]] = {
    game.name: game for game in (Eleusis, Delfy, Solo, Express, NewEleusis)
}
DOMINOES = {game.name: game for game in (Traditional, Lightning, Blind)}
GAMES: dict[str, Game] = {**CARD_GAMES, **DOMINOES}
_OTHER_NAMES = {"delphi": "delfy", "eleusis-express": "express"}


def game_named(name: str) -> Game:
    plain = "-".join(name.lower().replace("_", " ").split())
    plain = _OTHER_NAMES.get(plain, plain)
    if plain not in GAMES:
        added = entry_points(group="eleusis.games")
        if plain not in added.names:
            raise unknown("game", name, [*GAMES, *added.names])
        GAMES[plain] = added[plain].load()
    return GAMES[plain]


def has_secret(name: str) -> bool:
    return issubclass(game_named(name), CardRound)


def deal_round(name: str, secret: Rule | None, seats: int, seed: int, options: Options) -> Round:
    game = game_named(name)
    if secret and issubclass(game, CardRound):
        oracle = Oracle(secret)
        return game(oracle, seats, game.shuffled(oracle, seats, seed, options), options)
    if not secret and issubclass(game, DominoRound):
        return game(seats, game.shuffled(seed), options)
    raise EleusisError(f"{game.name} {'has no' if secret else 'needs a'} secret rule")


def read_view(data: Mapping[str, Any]) -> View:
    """The view whose `to_json` this is."""
    view = game_named(data["game"]).view_type
    return view(**{name: _typed(data[name], kind) for name, kind in _fields(view).items()})


_fields = cache(get_type_hints)


def _typed(value: Any, kind: Any) -> Any:
    """Lists become tuples again, and text becomes a card or a layout."""
    if isinstance(kind, UnionType):
        return None if value is None else _typed(value, get_args(kind)[0])
    if isinstance(value, list):
        return tuple(_typed(item, get_args(kind)[0]) for item in value)
    return kind.parse(value) if hasattr(kind, "parse") else value
