"""The record of a finished round, and the file that holds one or more of them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from ..grammar.cards import Card
from ..grammar.layout import Layout
from ..grammar.rule import Rule, parse_rule
from ..support.errors import EleusisError
from .game import Round, Scores
from .games import CARD_GAMES, DOMINOES, game_named, has_secret
from .games.card_round import CardRound
from .moves import Move, Tile, read_tile, tile_text
from .oracle import Judgement, Oracle
from .scoring import match_totals
from .views import CardView, NewEleusisView

FORMAT = 1
KIND = "Eleusis Lab record"

_T = TypeVar("_T")


@dataclass(frozen=True)
class Record:
    """All that it takes to play a round again, without the library, a seed or a search.

    In dominoes the dealer's name and the layout are empty, and the rule is None.
    """

    game: str
    options: dict[str, int]
    dealer: str
    players: tuple[str, ...]
    rule: Rule | None
    deal: tuple[Card | Tile, ...]
    moves: tuple[tuple[int, Move], ...]
    scores: Scores
    judgements: tuple[Judgement, ...] = ()  # one for each guess among the moves
    layout: Layout = field(default_factory=Layout)
    stopped_after: int | None = None  # so many moves, if it was cut short
    real_cards: bool = False

    @property
    def guesses(self) -> list[tuple[int, str, Judgement]]:
        """Each guess: its seat, its text and the verdict on it."""
        made = [(seat, move.guessed) for seat, move in self.moves if move.guessed is not None]
        return [(*guess, verdict) for guess, verdict in zip(made, self.judgements, strict=True)]

    def to_json(self) -> dict[str, Any]:
        unusual = {"real_cards": True} if self.real_cards else {}
        stopped = {} if self.stopped_after is None else {"stopped_after": self.stopped_after}
        return {
            "game": self.game,
            "options": self.options,
            "dealer": self.dealer,
            "players": list(self.players),
            "rule": self.rule.file_text() if self.rule else "",
            "deal": " ".join(str(x) if isinstance(x, Card) else tile_text(x) for x in self.deal),
            "moves": [{"seat": seat, **move.to_json()} for seat, move in self.moves],
            "judgements": [judgement._asdict() for judgement in self.judgements],
            "layout": str(self.layout),
            "scores": {"dealer": self.scores.dealer, "players": list(self.scores.players)},
            **unusual,
            **stopped,
        }


def replay(record: Record) -> Iterator[Round]:
    """The round as dealt, and again after each move."""
    deal, seats = list[Any](record.deal), len(record.players)
    if record.rule:
        oracle = Oracle(record.rule, record.judgements)
        played = CARD_GAMES[record.game](oracle, seats, deal, record.options, record.real_cards)
    else:
        played = DOMINOES[record.game](seats, deal, record.options)
    for number in range(len(record.moves) + 1):
        if number:
            with _at(f"move {number}"):
                played.apply(*record.moves[number - 1])
        if number == record.stopped_after and isinstance(played, CardRound):
            played.stop()
        yield played


def played_by(record: Record) -> list[int | None]:
    """For each event of the layout, the seat that put it to the dealer, if one did."""
    seats: list[int | None] = []
    offerer, picking = None, False
    for played in replay(record):
        view = played.view(None)
        if played.moves and played.moves[-1][1].laid and not picking:
            offerer = played.moves[-1][0]
        picking = isinstance(view, NewEleusisView) and view.stage == "pick"
        seats += [offerer] * (len(view.layout) - len(seats) if isinstance(view, CardView) else 0)
    return seats


def record_of(played: Round, secret: Rule | None, dealer: str, players: Sequence[str]) -> Record:
    """A round in progress has no record: it would give the secret and the pack away."""
    table = played.name, played.options, dealer if secret else "", tuple(players), secret
    record = Record(*table, played.deal, tuple(played.moves), played.scores())
    if not isinstance(played, CardRound):
        return record
    return replace(
        record,
        judgements=tuple(played.judgements),
        layout=played.layout,
        stopped_after=played.stopped_after,
        real_cards=played.real_cards,
    )


def totals(records: Sequence[Record]) -> dict[str, int]:
    """Each person's scores added up, as if the match ended here."""
    rounds = (
        [(one.dealer, one.scores.dealer), *zip(one.players, one.scores.players, strict=True)]
        for one in records
    )
    return match_totals(rounds, game_named(records[0].game).never_dealt if records else 0)


def records_json(records: Sequence[Record]) -> dict[str, Any]:
    return {"kind": KIND, "format": FORMAT, "rounds": [record.to_json() for record in records]}


def write_records(records: Sequence[Record]) -> str:
    return json.dumps(records_json(records), indent=1) + "\n"


def read_records(text: str, name: str = "this") -> list[Record]:
    """Read a file of records, playing each round again to be sure of it."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = f"it is cut short or damaged ({error})" if KIND in text else "it is not a record"
        raise EleusisError(f"cannot read {name}: {cause}") from None
    if not isinstance(data, dict) or data.get("kind") != KIND:
        raise EleusisError(f"cannot read {name}: it is not a record")
    with _at("the record is damaged"):
        version = _field(data, "format", int)
    if version != FORMAT:
        raise EleusisError(
            f"this version reads records of format {FORMAT}, not {version}; "
            "a newer format needs a newer Eleusis Lab"
        )
    rounds = []
    with _at("the record is damaged"):
        for number, entry in enumerate(_field(data, "rounds", list), 1):
            with _at(f"round {number}"):
                rounds.append(read_round(entry))
    if not rounds:
        raise EleusisError("the record holds no round")
    return rounds


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except EleusisError as error:
        raise EleusisError(f"{place}: {error}") from None


def _field(data: object, name: str, kind: type[_T]) -> _T:
    value = data.get(name) if isinstance(data, dict) else None
    if not isinstance(value, kind):
        raise EleusisError(f"{name} is missing or of the wrong kind")
    return value


def read_round(data: object) -> Record:
    game = game_named(_field(data, "game", str)).name
    secret = parse_rule(_field(data, "rule", str)) if has_secret(game) else None
    dealer, players = _field(data, "dealer", str), _field(data, "players", list)
    if len({name for name in (dealer, *players) if isinstance(name, str)}) <= len(players):
        raise EleusisError("each person needs a name of their own")
    judged = [
        Judgement(_field(j, "right", bool), _optional(j, "depth", int))
        for j in _field(data, "judgements", list)
    ]
    moves = []
    for number, move in enumerate(_field(data, "moves", list), 1):
        with _at(f"move {number}"):
            moves.append((_field(move, "seat", int), Move.from_json(move)))
    claimed = Record(
        game,
        _field(data, "options", dict),
        dealer,
        tuple(players),
        secret,
        tuple(map(Card.parse if secret else read_tile, _field(data, "deal", str).split())),
        tuple(moves),
        Scores(0, (), "", ()),
        tuple(judged),
        stopped_after=_optional(data, "stopped_after", int),
        real_cards=bool(_optional(data, "real_cards", bool)),
    )
    *_, played = replay(claimed)
    record = record_of(played, secret, dealer, players)
    if len(judged) > len(record.judgements) or any((j.depth or 0) < 0 for j in judged):
        raise EleusisError("its judgements do not match its guesses")
    replayed = record.to_json()
    for name, kind in (("layout", str), ("scores", dict)):
        if replayed[name] != _field(data, name, kind):
            raise EleusisError(f"its moves do not lead to its {name}")
    return record


def _optional(data: Any, name: str, kind: type[_T]) -> _T | None:
    return None if data.get(name) is None else _field(data, name, kind)
