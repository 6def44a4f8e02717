"""The record of a finished round, and playing it again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..grammar.cards import Card
from ..grammar.layout import Layout
from ..grammar.rule import Rule
from ..support.errors import located
from .game import Round, Scores
from .games import game_named
from .games.card_round import CardRound
from .moves import Move, Tile, tile_text
from .oracle import Judgement, Oracle
from .scoring import match_totals


@dataclass(frozen=True)
class Record:
    """All that it takes to play a round again, without the library, a seed or a search.

    In dominoes the dealer's name and the layout are empty, and the rule is None.

    >>> record = play_round("solo", parse_rule("card is red"), ["random"], options={"turns": 2})
    >>> [len(played.layout) for played in replay(record)]
    [1, 2, 3]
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
    edition: int = 1  # of the game's rulings

    @property
    def guesses(self) -> list[tuple[int, str, Judgement]]:
        """Each guess: its seat, its text and the verdict on it."""
        made = [(seat, move.guessed) for seat, move in self.moves if move.guessed is not None]
        return [(*guess, verdict) for guess, verdict in zip(made, self.judgements, strict=True)]

    def to_json(self) -> dict[str, Any]:
        unusual = {"real_cards": True} if self.real_cards else {}
        stopped = {} if self.stopped_after is None else {"stopped_after": self.stopped_after}
        edition = {"edition": self.edition} if self.edition > 1 else {}
        return {
            "game": self.game,
            **edition,
            "options": self.options,
            "dealer": self.dealer,
            "players": list(self.players),
            "rule": self.rule.file_text() if self.rule else "",
            "deal": " ".join(str(x) if isinstance(x, Card) else tile_text(x) for x in self.deal),
            "moves": [{"seat": seat, **move.to_json()} for seat, move in self.moves],
            "judgements": [{"right": right, "depth": depth} for right, depth in self.judgements],
            "layout": str(self.layout),
            "scores": {"dealer": self.scores.dealer, "players": list(self.scores.players)},
            **unusual,
            **stopped,
        }


def replay(record: Record) -> Iterator[Round]:
    """The round as dealt, and again after each move."""
    game, deal, seats = game_named(record.game), list[Any](record.deal), len(record.players)
    if issubclass(game, CardRound):
        assert record.rule
        oracle = Oracle(record.rule, record.judgements)
        played = game(oracle, seats, deal, record.options, record.real_cards, record.edition)
    else:
        played = game(seats, deal, record.options)
    for number in range(len(record.moves) + 1):
        if number:
            with located(f"move {number}"):
                played.apply(*record.moves[number - 1])
        if number == record.stopped_after and isinstance(played, CardRound):
            played.stop()
        yield played


def played_by(record: Record) -> list[int | None]:
    """For each event of the layout, the seat that put it to the dealer, if one did."""
    *_, played = replay(record)
    return played.played_by if isinstance(played, CardRound) else []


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
        edition=played.edition,
    )


def totals(records: Sequence[Record]) -> dict[str, int]:
    """Each person's scores added up, as if the match ended here."""
    rounds = (
        [(one.dealer, one.scores.dealer), *zip(one.players, one.scores.players, strict=True)]
        for one in records
    )
    return match_totals(rounds, game_named(records[0].game).never_dealt if records else 0)
