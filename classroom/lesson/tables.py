"""A table: the pupils who share one layout, and the round that they play."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from ...grammar.cards import DECK, Card
from ...grammar.layout import Layout
from ...grammar.rule import Rule
from ...oracle.game import Options
from ...oracle.games import CARD_GAMES
from ...oracle.games.card_round import CardRound
from ...oracle.moves import Move, Pass, Play
from ...oracle.oracle import Judgement, Oracle
from ...oracle.records import Record, played_by, record_of, replay
from ...support.errors import EleusisError
from ..debrief import Choice

Json: TypeAlias = dict[str, Any]
Names: TypeAlias = Mapping[int, str]  # by pupil

IN_WORDS = "in words, judged by the teacher: "


class Standing(NamedTuple):
    """`score` is None until the table has finished."""

    pupil: int | None
    name: str
    score: int | None
    working: str
    role: str = "player"
    tally: int | None = None  # tokens, in Delfy


class Table(ABC):
    def __init__(self, secret: Rule | None, pupils: Sequence[int], dealer: int | None) -> None:
        self.secret, self.pupils, self.dealer = secret, list(pupils), dealer
        self.guesses: dict[int, list[tuple[str, bool]]] = defaultdict(list)
        # For each card that a pupil played: what they expected, and the verdict.
        self.tests: dict[int, list[tuple[bool | None, bool]]] = defaultdict(list)
        self.turns: Counter[int] = Counter()
        self.moved_at = 0.0

    @property
    @abstractmethod
    def layout(self) -> Layout: ...

    @abstractmethod
    def waiting(self) -> list[int]:
        """The pupils who are to move; none once the table has finished."""

    @abstractmethod
    def allows(self, pupil: int, move: Move) -> bool: ...

    @abstractmethod
    def _apply(self, pupil: int, move: Move, judgement: Judgement | None) -> None: ...

    @abstractmethod
    def stop(self, for_good: bool) -> None:
        """End the cards and, `for_good`, the closing guesses too."""

    @abstractmethod
    def seen_by(self, pupil: int | None, names: Names) -> Json:
        """With None, what everyone may know."""

    @abstractmethod
    def standings(self, names: Names) -> list[Standing]: ...

    def seats(self, pupil: int) -> bool:
        return pupil in self.pupils or pupil == self.dealer

    def admit(self, pupil: int) -> None:
        """Seat a latecomer, if the game allows."""
        return

    def move(self, pupil: int, move: Move, judged: Judgement | None, expects: bool | None) -> None:
        if pupil not in self.waiting():
            raise EleusisError("it is not your turn")
        line = len(self.layout.line)
        self._apply(pupil, move, judged)
        self.turns[pupil] += 1
        if isinstance(move, Play):
            self.tests[pupil].append((expects, len(self.layout.line) > line))
        if move.guessed is not None and judged:
            self.guesses[pupil].append((move.guessed, judged.right))

    def found(self, pupil: int) -> bool:
        return any(right for _, right in self.guesses[pupil])

    def record(self, names: Names) -> Record | None:
        return None

    def choices(self, names: Names) -> list[Choice]:
        return [Choice()] * len(self.layout)


class GameTable(Table):
    """Until it is dealt, it waits for its dealer's rule."""

    real_cards = False

    def __init__(
        self, game: str, options: Options, pupils: Sequence[int], dealer: int | None
    ) -> None:
        super().__init__(None, pupils, dealer)
        self.game, self.options = CARD_GAMES[game], options
        self.played: CardRound | None = None
        self._expected: dict[int, bool] = {}  # by event
        self._abandoned = False

    def deal(self, secret: Rule, cards: Sequence[Card]) -> None:
        if self.played or self._abandoned:
            raise EleusisError("this table has been dealt")
        self._deal(secret, cards, [], [])

    def _deal(
        self,
        secret: Rule,
        cards: Sequence[Card],
        moves: Sequence[tuple[int, Move]],
        judgements: Sequence[Judgement],
    ) -> None:
        oracle = Oracle(secret, judgements)
        played = self.game(oracle, self.players, cards, self.options, self.real_cards)
        for seat, move in moves:
            played.apply(seat, move)
        self.secret, self.played, self._oracle, self._cards = secret, played, oracle, cards

    @property
    def players(self) -> int:
        return len(self.pupils)

    @property
    def layout(self) -> Layout:
        return self.played.layout if self.played else Layout()

    def seat_of(self, pupil: int | None) -> int | None:
        return self.pupils.index(pupil) if pupil in self.pupils else None

    def waiting(self) -> list[int]:
        if self.played:
            return [self.pupils[seat] for seat in self.played.to_move()]
        return [] if self._abandoned or self.dealer is None else [self.dealer]

    def allows(self, pupil: int, move: Move) -> bool:
        seat = self.seat_of(pupil)
        return bool(self.played and seat is not None and self.played.allows(seat, move))

    def _apply(self, pupil: int, move: Move, judgement: Judgement | None) -> None:
        seat = self.seat_of(pupil)
        if not self.played or seat is None:
            raise EleusisError("the table has not been dealt yet")
        self._oracle.expect(judgement)
        self.played.apply(seat, move)

    def move(self, pupil: int, move: Move, judged: Judgement | None, expects: bool | None) -> None:
        event = len(self.layout)
        super().move(pupil, move, judged, expects)
        if expects is not None and len(self.layout) > event:
            self._expected[event] = expects

    def stop(self, for_good: bool) -> None:
        self._abandoned = not self.played
        if self.played:
            self.played.stop()
            for seat in self.played.to_move() if for_good else ():
                self.played.apply(seat, Pass())

    def _seat_names(self, names: Names) -> list[str]:
        return [names[pupil] for pupil in self.pupils]

    def _dealer_name(self, names: Names) -> str:
        return "" if self.dealer is None else names[self.dealer]

    def seen_by(self, pupil: int | None, names: Names) -> Json:
        seats, seat = self._seat_names(names), self.seat_of(pupil)
        seen: Json = {"names": seats, "dealer": self._dealer_name(names), "view": None}
        if self.played:
            view = self.played.view(seat)
            seen["view"] = view.to_json() | {"news": view.news.format(*seats)}
            seen["legal"] = [] if seat is None else [m.to_json() for m in self.played.legal(seat)]
            if pupil is None:  # on the projector they would help the other tables
                seen["view"].pop("wrong_guesses", None)
        return seen

    def standings(self, names: Names) -> list[Standing]:
        seats = zip(self._seated(), self._seat_names(names), strict=True)
        if not self.played or self.played.to_move():
            return [Standing(pupil, name, None, "") for pupil, name in seats]
        scores = self.played.scores()
        rows = zip(seats, scores.players, scores.players_working, strict=True)
        found = [Standing(*seat, score, working) for seat, score, working in rows]
        if dealer := self._dealer_name(names):
            found += [Standing(self.dealer, dealer, scores.dealer, scores.dealer_working, "dealer")]
        return found

    def _seated(self) -> Sequence[int | None]:
        return self.pupils

    def record(self, names: Names) -> Record | None:
        if not self.played or self.played.to_move():
            return None
        dealer = self._dealer_name(names) or "dealer"
        return record_of(self.played, self.secret, dealer, self._seat_names(names))

    def choices(self, names: Names) -> list[Choice]:
        record = self.record(names)
        if not record:
            return []
        offers: dict[int, Sequence[Card]] = {}
        for played in replay(record) if not self.real_cards else ():
            legal = [move for seat in played.to_move()[:1] for move in played.legal(seat)]
            if cards := [card for move in legal for card in move.laid]:
                offers[len(getattr(played, "layout", ()))] = cards
        return [
            Choice(
                "" if s is None else record.players[s], offers.get(n, DECK), self._expected.get(n)
            )
            for n, s in enumerate(played_by(record))
        ]
