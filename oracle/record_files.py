"""The JSON file that holds the records of one or more rounds."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, NonNegativeInt, PositiveInt

from ..grammar.cards import Card
from ..grammar.layout import Layout
from ..grammar.rule import parse_rule
from ..support.errors import EleusisError, located
from ..support.validation import validated
from .game import Scores
from .games import has_secret
from .moves import Move, read_tile
from .oracle import Judgement
from .records import Record, record_of, replay

FORMATS = (1, 2)  # in format 2, a round may name its edition
KIND = "Eleusis Lab record"


class _StoredFile(BaseModel):
    format: int
    rounds: list[Any] = []


class _StoredMove(BaseModel, extra="allow"):
    seat: int


class _StoredJudgement(BaseModel):
    right: bool
    depth: NonNegativeInt | None = None


class _StoredRound(BaseModel):
    """What `Record.to_json` writes."""

    game: str
    edition: PositiveInt = 1
    options: dict[str, Any]
    dealer: str
    players: list[str]
    rule: str | None = None
    deal: str
    moves: list[_StoredMove]
    judgements: list[_StoredJudgement]
    layout: str
    scores: dict[str, Any]
    stopped_after: int | None = None
    real_cards: bool | None = None


def records_json(records: Sequence[Record]) -> dict[str, Any]:
    return file_of([record.to_json() for record in records])


def file_of(rounds: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """It claims the oldest format that holds these rounds, so that more versions can read it."""
    version = 2 if any("edition" in one for one in rounds) else 1
    return {"kind": KIND, "format": version, "rounds": rounds}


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
    with located("the record is damaged"):
        file = validated(_StoredFile, data)
    if file.format not in FORMATS:
        raise EleusisError(
            f"this version reads records up to format {FORMATS[-1]}, not {file.format}; "
            "a newer format needs a newer Eleusis Lab"
        )
    if not file.rounds:
        raise EleusisError("the record holds no round")
    records = []
    for number, entry in enumerate(file.rounds, 1):
        with located(f"the record is damaged: round {number}"):
            records.append(read_round(entry))
    return records


def secret_in(stored: Mapping[str, Any]) -> str:
    """A stored round's rule without its header, unparsed. In dominoes it is empty."""
    return stored["rule"].rstrip().rpartition("\n")[2]


def layouts_in(text: str, name: str) -> list[Layout]:
    return [record.layout for record in read_records(text, name)]


def read_round(data: object) -> Record:
    stored = validated(_StoredRound, data)
    if len({stored.dealer, *stored.players}) <= len(stored.players):
        raise EleusisError("each person needs a name of their own")
    claimed = _as_claimed(stored)
    *_, played = replay(claimed)
    record = record_of(played, claimed.rule, stored.dealer, stored.players)
    if len(stored.judgements) > len(record.judgements):
        raise EleusisError("its judgements do not match its guesses")
    replayed = record.to_json()
    for name, value in (("layout", stored.layout), ("scores", stored.scores)):
        if replayed[name] != value:
            raise EleusisError(f"its moves do not lead to its {name}")
    return record


def _as_claimed(stored: _StoredRound) -> Record:
    """Enough of a record to be played again. Its layout and scores are to come from that."""
    if has_secret(stored.game) and not stored.rule:
        raise EleusisError("rule is missing")
    secret = parse_rule(stored.rule) if stored.rule and has_secret(stored.game) else None
    moves = []
    for number, move in enumerate(stored.moves, 1):
        with located(f"move {number}"):
            moves.append((move.seat, Move.from_json(move.model_extra)))
    return Record(
        stored.game,
        stored.options,
        stored.dealer,
        tuple(stored.players),
        secret,
        tuple(map(Card.parse if secret else read_tile, stored.deal.split())),
        tuple(moves),
        Scores(0, (), "", ()),
        tuple(Judgement(one.right, one.depth) for one in stored.judgements),
        stopped_after=stored.stopped_after,
        real_cards=bool(stored.real_cards),
        edition=stored.edition,
    )
