"""A table: the pupils who share one layout, and the round that they play."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple, TypeAlias

from ...grammar.cards import DECK, Card
from ...grammar.layout import Layout
from ...grammar.rule import Rule
from ...oracle.game import Scores
from ...oracle.games import CARD_GAMES
from ...oracle.games.card_round import CardRound
from ...oracle.moves import Move, Pass, Play
from ...oracle.oracle import Judgement, Oracle
from ...oracle.records import Record, record_of, replay
from ...oracle.views.decisions import Decision
from ...support.errors import EleusisError
from ..debrief import Choice
from ..guesses import Guessed, Ruling
from ..pupils import Names

Json: TypeAlias = dict[str, Any]
Audience: TypeAlias = Collection[int] | None  # the pupils whose screens change; None for all


class Standing(NamedTuple):
    """`score` is None until the table has finished."""

    pupil: int | None
    name: str
    score: int | None
    working: str
    role: str = "player"
    tokens: int | None = None  # in Delfy

    @property
    def points(self) -> int | None:
        """What the class is ranked by."""
        return self.score if self.tokens is None else self.tokens


class Table:
    """A game among some pupils. Where one of them deals, it first waits for their rule.

    Pupils go by their numbers in the room, while the game knows only their seats. An exercise that
    needs more has a subclass in its own file.
    """

    real_cards = False

    def __init__(self, game: str, options: Json, secret: Rule, entry: Json) -> None:
        self.game, self.options = game, options
        self.pupils: list[int] = list(entry["pupils"])
        self.dealer: int | None = entry.get("dealer")
        self.edition: int = entry.get("edition", 1)  # of the game's rulings
        self.secret = secret if self.dealer is None else None
        self.played: CardRound | None = None  # once it is dealt
        self.guesses: dict[int, list[Guessed]] = defaultdict(list)
        # For each card that a pupil played: what they expected, and the verdict.
        self.tests: dict[int, list[tuple[bool | None, bool]]] = defaultdict(list)
        self.turns: Counter[int] = Counter()
        self.marks: dict[int, bool] = {}  # what the teacher has entered for teams, and may change
        self.moved_at = 0.0
        self._expected: dict[int, bool] = {}  # by event of the layout
        self._laid_out = Layout.parse(entry.get("layout", ""))  # what lies there with no deal
        self._stopped = False
        self._scores: Scores | None = None  # once it has finished

    @property
    def layout(self) -> Layout:
        return self.played.layout if self.played else self._laid_out

    def layout_for(self, pupil: int | None) -> Layout:
        """The layout on that pupil's screen."""
        return self.layout

    def evidence(self, pupil: int) -> tuple[Layout, ...]:
        """All the verdicts that a pupil has seen: their layout, then their counterexamples."""
        shown = (guess.counterexample for guess in self.guesses_shown_to(pupil))
        return self.layout_for(pupil), *filter(None, shown)

    @property
    def players(self) -> int:
        return len(self.pupils)

    def seats(self, pupil: int) -> bool:
        return pupil in self.pupils or pupil == self.dealer

    def seat_of(self, pupil: int | None) -> int | None:
        return self.pupils.index(pupil) if pupil in self.pupils else None

    def people(self, names: Names) -> tuple[str, list[str]]:
        """The dealer's name, which is empty for the computer, and the name of each seat."""
        return "" if self.dealer is None else names[self.dealer], [names[p] for p in self.pupils]

    def admit(self, pupil: int) -> None:
        """Seat a latecomer, if the game allows. By default they wait for the next round."""

    def note_absence(self, pupil: int, absent: bool) -> None:
        """The teacher has marked one of its pupils as away, or as back."""

    def deal(self, secret: Rule, cards: str) -> None:
        if self.played or self._stopped:
            raise EleusisError("this table has been dealt")
        self._cards = [Card.parse(card) for card in cards.split()]
        self._replay(secret, [], [])

    def _replay(self, secret: Rule, moves: list[tuple[int, Move]], judged: list[Judgement]) -> None:
        """Start again from the deal, and make these moves."""
        game = CARD_GAMES[self.game]
        oracle = Oracle(secret, judged)
        played = game(
            oracle, self.players, self._cards, self.options, self.real_cards, self.edition
        )
        for seat, move in moves:
            played.apply(seat, move)
        self.secret, self.played, self._oracle = secret, played, oracle
        self._scores = None

    def waiting(self) -> list[int]:
        """The pupils who are to move; none once the table has finished."""
        if self.played:
            return [self.pupils[seat] for seat in self.played.to_move()]
        return [] if self._stopped or self.dealer is None else [self.dealer]

    def waits_for(self, pupil: int | None) -> bool:
        return pupil in self.waiting()

    def is_finished(self) -> bool:
        return not self.waiting()

    def decision(self) -> Decision | None:
        """What the game is waiting for, as the first seat to move sees it."""
        if not (self.played and (seats := self.played.to_move())):
            return None
        return self.played.view(seats[0]).decision

    def allows(self, pupil: int, move: Move) -> bool:
        seat = self.seat_of(pupil)
        return bool(self.played and seat is not None and self.played.allows(seat, move))

    def move(self, pupil: int, move: Move, ruling: Ruling | None, expects: bool | None) -> None:
        if not self.waits_for(pupil):
            raise EleusisError("it is not your turn")
        before = self.layout
        self._apply(pupil, move, ruling.judgement if ruling else None)
        self.turns[pupil] += 1
        if isinstance(move, Play):
            self.tests[pupil].append((expects, len(self.layout.line) > len(before.line)))
        if expects is not None and len(self.layout) > len(before):
            self._expected[len(before)] = expects
        if move.guessed is not None and ruling:
            guess = Guessed(move.guessed, ruling.judgement.right, ruling.counterexample)
            self.guesses[pupil].append(guess)

    def audience(self, mover: int, before: Layout) -> Audience:
        """Who sees the move that has just been made. If a score changed, everyone does."""
        if self.is_finished():
            return None
        return self.pupils if self.dealer is None else [*self.pupils, self.dealer]

    def _apply(self, pupil: int, move: Move, judgement: Judgement | None) -> None:
        seat = self.seat_of(pupil)
        if not self.played or seat is None:
            raise EleusisError("the table has not been dealt yet")
        self._oracle.expect(judgement)
        self.played.apply(seat, move)

    def undo(self) -> None:
        raise EleusisError("only the referee can undo")

    def change_call(self, pupil: int, accepted: bool) -> None:
        raise EleusisError("only Delfy has calls")

    def mark(self, team: int, yes: bool | None) -> None:
        raise EleusisError("only Delfy has calls")

    def turn_card(self) -> None:
        raise EleusisError("only Delfy has a card to turn")

    def stop(self, for_good: bool) -> None:
        """End the cards and, `for_good`, the closing guesses too."""
        self._stopped = True
        if self.played:
            self.played.stop()
            if for_good:
                for seat in self.played.to_move():
                    self.played.apply(seat, Pass())

    def found(self, pupil: int) -> bool:
        return any(guess.right for guess in self.guesses[pupil])

    def finders(self, names: Names) -> list[str]:
        return [names[pupil] for pupil in self.pupils if self.found(pupil)]

    def guesses_shown_to(self, pupil: int) -> list[Guessed]:
        return self.guesses[pupil]

    def seen_by(self, pupil: int | None, names: Names) -> Json:
        """With None, what everyone may know."""
        dealer, players = self.people(names)
        seen: Json = {"names": players, "dealer": dealer, "view": None}
        if self.played:
            seat = self.seat_of(pupil)
            view = self.played.view(seat)
            seen["view"] = view.to_json() | {"news": view.news.format(*players)}
            seen["legal"] = [] if seat is None else [m.to_json() for m in self.played.legal(seat)]
            if pupil is None:  # on the projector they would help the other tables
                seen["view"].pop("wrong_guesses", None)
        return seen

    def standings(self, names: Names) -> list[Standing]:
        dealer, players = self.people(names)
        seats = zip([None] * self.players if self.real_cards else self.pupils, players, strict=True)
        if not self.played or self.played.to_move():
            return [Standing(pupil, name, None, "") for pupil, name in seats]
        if not self._scores:  # Delfy's compare every pair of pupils, so they are kept
            self._scores = self.played.scores()
        scores = self._scores
        rows = zip(seats, scores.players, scores.players_working, strict=True)
        found = [Standing(*seat, score, working) for seat, score, working in rows]
        if dealer:
            found += [Standing(self.dealer, dealer, scores.dealer, scores.dealer_working, "dealer")]
        return found

    def record(self, names: Names) -> Record | None:
        """None unless a game has been played to its end."""
        if not self.played or self.played.to_move():
            return None
        dealer, players = self.people(names)
        return record_of(self.played, self.secret, dealer or "dealer", players)

    def choices(self, names: Names) -> list[Choice]:
        """For the debrief: what lay behind each event of the layout, if a game was played."""
        if not (self.played and (record := self.record(names))):
            return []
        offers: dict[int, list[Card]] = {}
        if not self.real_cards:
            for played in replay(record):
                legal = [move for seat in played.to_move() for move in played.legal(seat)]
                cards = [card for move in legal for card in move.laid]
                if cards and isinstance(played, CardRound):
                    offers[len(played.layout)] = cards
        who = ["" if seat is None else record.players[seat] for seat in self.played.played_by]
        return [Choice(by, offers.get(n, DECK), self._expected.get(n)) for n, by in enumerate(who)]
