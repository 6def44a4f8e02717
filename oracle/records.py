"""The record of a finished round, and the file that holds one or more of them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from ..grammar.cards import Card, spell
from ..grammar.errors import EleusisError
from ..grammar.layout import Layout
from ..grammar.rule import Rule, parse_rule
from .card_round import CardRound
from .game import Scores
from .games import game_named
from .moves import Move
from .oracle import Judgement, Oracle

FORMAT = 1
KIND = "Eleusis Lab record"

_T = TypeVar("_T")


@dataclass(frozen=True)
class Record:
    """All that it takes to play a round again, without the library, a seed or a search."""

    game: str
    options: dict[str, int]
    dealer: str
    players: tuple[str, ...]
    rule: Rule
    deal: tuple[Card, ...]
    moves: tuple[tuple[int, Move], ...]
    judgements: tuple[Judgement, ...]  # one for each guess among the moves
    layout: Layout
    scores: Scores

    @property
    def guesses(self) -> list[tuple[int, str, Judgement]]:
        """Each guess: its seat, its text and the verdict on it."""
        made = [(seat, move.guessed) for seat, move in self.moves if move.guessed is not None]
        return [(*guess, verdict) for guess, verdict in zip(made, self.judgements, strict=True)]

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "options": self.options,
            "dealer": self.dealer,
            "players": list(self.players),
            "rule": self.rule.file_text(),
            "deal": spell(self.deal),
            "moves": [{"seat": seat, **move.to_json()} for seat, move in self.moves],
            "judgements": [judgement._asdict() for judgement in self.judgements],
            "layout": str(self.layout),
            "scores": {"dealer": self.scores.dealer, "players": list(self.scores.players)},
        }

    def replay(self) -> Iterator[CardRound]:
        """The round as dealt, and again after each move."""
        oracle = Oracle(self.rule, self.judgements)
        played = game_named(self.game)(oracle, len(self.players), self.deal, self.options)
        yield played
        for seat, move in self.moves:
            played.apply(seat, move)
            yield played


def record_of(played: CardRound, secret: Rule, dealer: str, players: Sequence[str]) -> Record:
    """A round in progress has no record: it would give the secret and the pack away."""
    return Record(
        game=played.name,
        options=played.options,
        dealer=dealer,
        players=tuple(players),
        rule=secret,
        deal=played.deal,
        moves=tuple(played.moves),
        judgements=tuple(played.judgements),
        layout=played.layout,
        scores=played.scores(),
    )


def totals(records: Sequence[Record]) -> dict[str, int]:
    """Each person's scores added up."""
    found: dict[str, int] = {}
    for record in records:
        scores = (record.scores.dealer, *record.scores.players)
        for name, score in zip((record.dealer, *record.players), scores, strict=True):
            found[name] = found.get(name, 0) + score
    return found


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
        raise EleusisError(f"cannot replay {name}: {cause}") from None
    if not isinstance(data, dict) or data.get("kind") != KIND:
        raise EleusisError(f"cannot replay {name}: it is not a record")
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
    secret = parse_rule(_field(data, "rule", str))
    dealer, players = _field(data, "dealer", str), _field(data, "players", list)
    if len({name for name in (dealer, *players) if isinstance(name, str)}) <= len(players):
        raise EleusisError("each person needs a name of their own")
    judged = [
        Judgement(_field(j, "right", bool), j.get("depth") and _field(j, "depth", int))
        for j in _field(data, "judgements", list)
    ]
    deal = [Card.parse(card) for card in _field(data, "deal", str).split()]
    game = game_named(_field(data, "game", str))
    played = game(Oracle(secret, judged), len(players), deal, _field(data, "options", dict))
    for number, move in enumerate(_field(data, "moves", list), 1):
        with _at(f"move {number}"):
            played.apply(_field(move, "seat", int), Move.from_json(move))
    record = record_of(played, secret, dealer, players)
    if len(judged) > len(record.judgements) or any((j.depth or 0) < 0 for j in judged):
        raise EleusisError("its judgements do not match its guesses")
    replayed = record.to_json()
    for name, kind in (("layout", str), ("scores", dict)):
        if replayed[name] != _field(data, name, kind):
            raise EleusisError(f"its moves do not lead to its {name}")
    return record
