"""What a seat may know. A view never holds the secret, the pack's order or another's hand."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from types import UnionType
from typing import Any, Literal, TypeAlias, get_args

from ..grammar.cards import Card
from ..grammar.layout import Layout
from .moves import Tile, plain

Stage: TypeAlias = Literal["play", "call", "pick", "prophesy", "over"]


@dataclass(frozen=True, kw_only=True)
class View:
    """Seats count from 0, on the dealer's left. With `seat` None, it is what everyone knows."""

    game: str
    seat: int | None
    to_move: tuple[int, ...]  # empty once the round is over
    may_guess: bool = False
    news: str = ""  # what the latest move did, in words; `news.format(*names)` names the seats

    def to_json(self) -> dict[str, Any]:
        return {name: plain(value) for name, value in vars(self).items()}


@dataclass(frozen=True, kw_only=True)
class CardView(View):
    """What the views of all games with a secret rule share."""

    layout: Layout
    hint: str  # empty unless the dealer gives it


@dataclass(frozen=True, kw_only=True)
class EleusisView(CardView):
    stage: Literal["hands", "piles", "over"]
    hand: tuple[Card, ...]
    hand_sizes: tuple[int, ...]
    piles: tuple[tuple[Card, ...], ...]  # the mistake piles lie face up


@dataclass(frozen=True, kw_only=True)
class DelfyView(CardView):
    card: Card | None  # the card to call
    cards_left: int  # that card included
    tokens: tuple[int, ...]
    last_calls: tuple[bool | None, ...]  # on the card before; those on this card stay hidden
    ledger: bool


@dataclass(frozen=True, kw_only=True)
class SoloView(CardView):
    hand: tuple[Card, ...]  # all 52, where any card may be played
    turn: int  # the one to come, from 1
    turns: int
    penalty: int
    worth: int  # what a right guess would score now
    wrong_guesses: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class ExpressView(CardView):
    hand: tuple[Card, ...]
    hand_sizes: tuple[int, ...]
    stock: int
    wrong_guesses: tuple[str, ...]  # everyone's


@dataclass(frozen=True, kw_only=True)
class NewEleusisView(CardView):
    """In the stages `call` and `pick`, the Prophet answers the cards that are `offered`."""

    stage: Stage
    hand: tuple[Card, ...]
    hand_sizes: tuple[int, ...]
    offered: tuple[Card, ...]
    no_play: bool  # the offered cards are a shown hand, not a string
    prophet: int | None
    expelled: tuple[int, ...]
    until_sudden_death: int  # cards; at 0, a wrong play expels


@dataclass(frozen=True, kw_only=True)
class DominoView(View):
    line: tuple[Tile, ...]  # from the left, each as it lies
    hand: tuple[Tile | None, ...]  # in Blind, the row from the left, with None for an unseen tile
    hand_sizes: tuple[int, ...]
    stock: int
    placed: int  # tiles, so far in this turn


_VIEWS: dict[str, type[View]] = {
    "eleusis": EleusisView,
    "delfy": DelfyView,
    "solo": SoloView,
    "express": ExpressView,
    "new-eleusis": NewEleusisView,
    **dict.fromkeys(("dominoes", "dominoes-lightning", "dominoes-blind"), DominoView),
}


def read_view(data: Mapping[str, Any]) -> View:
    """The view whose `to_json` this is."""
    kind = _VIEWS[data["game"]]
    return kind(**{field.name: _typed(data[field.name], field.type) for field in fields(kind)})


def _typed(value: Any, kind: Any) -> Any:
    if isinstance(kind, UnionType):
        return None if value is None else _typed(value, get_args(kind)[0])
    if isinstance(value, list):
        return tuple(_typed(item, get_args(kind)[0]) for item in value)
    return kind.parse(value) if hasattr(kind, "parse") else value
