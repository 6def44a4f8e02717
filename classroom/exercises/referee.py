"""The referee: a table with real cards, at which one person taps in every player's moves."""

from collections.abc import Sequence
from dataclasses import replace

from ...grammar.layout import Layout
from ...grammar.rule import Rule
from ...oracle.games import CARD_GAMES
from ...oracle.moves import Move, Pass
from ...oracle.records import totals
from ...support.errors import EleusisError
from ..guesses import Guessed, Ruling
from ..pupils import TEACHER, Names, Pupils, clean_name
from .exercise import Exercise
from .plan import Plan
from .table import Audience, Json, Standing, Table

# For verdicts only, the whole table is one player of Solo, who may play any card.
_VERDICTS_ONLY = "solo"


class RefereeTable(Table):
    """It is dealt when the starter is tapped, and stays open for an undo until it is stopped."""

    real_cards = True

    def __init__(self, game: str, options: Json, secret: Rule, entry: Json) -> None:
        super().__init__(game, options, secret, entry)
        # The dealer's name may be empty. The players sit from the dealer's left.
        self._dealer, *self._players = entry["people"]
        self._referee = self.pupils[0]
        self._guesses: list[Guessed] = []
        self._taps: list[tuple[int, int]] = []  # the moves and the guesses before each

    @property
    def players(self) -> int:
        return len(self._players)

    def seat_of(self, pupil: int | None) -> int | None:
        """The referee sits in whichever seat is to move."""
        seats = self.played.to_move() if self.played and pupil in self.pupils else ()
        return seats[0] if seats else None

    def waiting(self) -> list[int]:
        return [] if self._stopped else self.pupils

    def note_absence(self, pupil: int, absent: bool) -> None:
        """While the referee is away, the teacher has the pad too."""
        if pupil == self._referee:
            self.pupils = [pupil, TEACHER] if absent else [pupil]

    def audience(self, mover: int, before: Layout) -> Audience:
        return None

    def move(self, pupil: int, move: Move, ruling: Ruling | None, expects: bool | None) -> None:
        if pupil not in self.waiting() or not self.played:
            raise EleusisError("only the referee taps the cards, and the starter comes first")
        self._taps.append((len(self.played.moves), len(self.played.judgements)))
        try:
            # Whoever lays the next card ends the chance to guess or to prophesy.
            if move.laid and self.allows(pupil, Pass()):
                self._apply(pupil, Pass(), None)
            if not self.played.to_move():
                raise EleusisError("the cards are played out")
            by = self._players[self.played.to_move()[0]]
            self._apply(pupil, move, ruling.judgement if ruling else None)
        except EleusisError:
            self._take_back()
            raise
        self.turns.update(self.pupils)
        if move.guessed is not None and ruling:
            right = ruling.judgement.right
            self._guesses.append(Guessed(move.guessed, right, ruling.counterexample, by))

    def undo(self) -> None:
        if self._taps:
            self._take_back()
        else:
            self.played = None
        self.turns.update(self.pupils)

    def _take_back(self) -> None:
        assert self.played and self.secret
        moves, guesses = self._taps.pop()
        self._replay(self.secret, self.played.moves[:moves], self.played.judgements[:guesses])
        del self._guesses[guesses:]

    def finders(self, names: Names) -> list[str]:
        return [guess.by for guess in self._guesses if guess.right]

    def guesses_shown_to(self, pupil: int) -> list[Guessed]:
        return self._guesses if pupil in self.pupils else []

    def people(self, names: Names) -> tuple[str, list[str]]:
        return self._dealer, self._players

    def seen_by(self, pupil: int | None, names: Names) -> Json:
        seen = super().seen_by(pupil, names)
        # The hands in the round are only stand-ins for the real ones.
        seen.pop("legal", None)
        if seen["view"]:
            seen["view"]["hand"] = []
        return seen


class Referee(Exercise):
    table_type = RefereeTable
    real_cards = True
    deals_cards = False

    @staticmethod
    def game_for(plan: Plan) -> tuple[str, Json]:
        any_card = {"hand": 0, "turns": 500, "guesses": False}
        return plan.game, any_card if plan.game == _VERDICTS_ONLY else {}

    def seating(self, plan: Plan, pupils: Pupils, seed: int) -> list[Json]:
        referee = plan.referee if plan.referee in pupils else TEACHER
        if self.game == _VERDICTS_ONLY:
            return [{"pupils": [referee], "people": ["", "The table"]}]
        names = [clean_name(name) for name in plan.players if name.strip()]
        dealer = clean_name(plan.dealer) if plan.dealer.strip() else ""
        CARD_GAMES[self.game].pack(len(names))  # which refuses too few players, or too many
        if len({name.casefold() for name in (dealer or "dealer", *names)}) <= len(names):
            raise EleusisError("each person at the table needs a name of their own")
        return [{"pupils": [referee], "people": [dealer, *names]}]

    def table_of(self, pupil: int) -> Table:
        """Everyone follows the one table."""
        return self.tables[0]

    def top_shown(self) -> int:
        return 0

    def title(self) -> str:
        return "Referee"

    def is_scored(self) -> bool:
        return self.game != _VERDICTS_ONLY

    def _people(self) -> dict[str, str]:
        """Their names, by a form in which letter case does not count."""
        dealer, players = self.tables[0].people({})
        return {name.casefold(): name for name in (dealer or "dealer", *players)}

    def match(self, rounds: Sequence[Exercise]) -> list[Standing]:
        """Over the latest rounds, for as long as the game and the people are the same."""
        people, records = self._people(), []
        for past in reversed(rounds):
            if not isinstance(past, Referee) or past.game != self.game:
                break
            if past._people().keys() != people.keys():
                break
            if record := past.tables[0].record({}):
                dealer, *players = (people[n.casefold()] for n in (record.dealer, *record.players))
                records.append(replace(record, dealer=dealer, players=tuple(players)))
        # After one round, totals differ from its scores only by points for not having dealt.
        fewest = 1 if CARD_GAMES[self.game].never_dealt else 2
        if len(records) < fewest or not self.is_scored():
            return []
        scores = totals(records).items()
        return [Standing(None, name, score, "") for name, score in scores if name != "dealer"]
