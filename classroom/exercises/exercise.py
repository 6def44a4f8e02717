"""What all exercises share: the tables, the clock and the notebooks of one round."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...grammar.cards import Card, spell
from ...grammar.layout import Layout
from ...grammar.rule import Rule, parse_rule
from ...oracle.games import CARD_GAMES
from ...oracle.moves import Move
from ...oracle.oracle import Oracle
from ...support.errors import EleusisError
from ..guesses import IN_WORDS
from ..pupils import Pupils
from ..reviews import objection_to
from .plan import Plan
from .table import Json, Standing, Table


@dataclass
class Note:
    """A page of a pupil's notebook: a rule, or only words."""

    words: str
    rule: Rule | None
    typed: str = field(default="", compare=False)  # the pupil's own English, if the rule came so
    _checked: tuple[tuple[Layout, ...], Json] | None = field(default=None, compare=False)

    def objection(self, evidence: tuple[Layout, ...]) -> Json:
        """As `objection_to` gives it. It is kept until there is new evidence."""
        if not self._checked or self._checked[0] != evidence:
            self._checked = evidence, objection_to(self.rule, evidence)
        return self._checked[1]


class Exercise(ABC):
    """One round of the class. A subclass declares its traits as data, and plans its tables.

    It is made from a `start` event, which holds every deal, so that loading it needs no seed.

    >>> from eleusis.classroom.exercises import EXERCISES
    >>> from eleusis.classroom.lesson.start import start_event
    >>> from eleusis.classroom.pupils import Pupil
    >>> pupils = {1: Pupil("Ana", "her token"), 2: Pupil("Ben", "his token")}
    >>> start = start_event(Plan(kind="solo", rule="card is red"), pupils, used=[], seed=0)
    >>> solo = EXERCISES["solo"](start | {"at": 0.0})
    >>> solo.title(), solo.own_pace, [table.pupils for table in solo.tables], solo.waiting()
    ('Solo', True, [[1], [2]], [1, 2])
    """

    table_type: type[Table] = Table
    deals_cards = True  # the server holds the cards, so it can time a turn or play it for a pupil
    real_cards = False  # they lie on a real table, and a referee taps them in
    fixed_layout = False  # no card is played: the layout is there to be explained
    own_pace = False  # nobody waits for anyone else, so it also serves for practice
    simultaneous = False  # all move at once, and a move is unseen until the card turns
    seats_teams = False  # also those with no device, for whom the teacher moves
    in_groups = False  # the class is split among numbered tables
    table_each = False  # each pupil has a table, and the projector shows none at first
    usually_explains = False  # unless the teacher says not, a wrong guess gets a counterexample
    scores_title = "Scores"

    def __init__(self, start: Json) -> None:
        self.kind: str = start["kind"]
        self.game: str = start["game"]
        self.options: dict[str, int] = start["options"]
        self.secret = parse_rule(start["rule"])
        self.top: int = start["top"]
        self.counterexamples: bool = start.get("counterexamples", False)
        self.tables: list[Table] = []
        self._latest_tables: dict[int, Table | None] = {}  # by pupil
        self.notes: dict[int, list[Note]] = defaultdict(list)
        self.appeals: dict[int, Json] = {}  # moves with a guess in words, for the teacher to judge
        self.over = self.paused = self.hinted = False
        self.bell: float | None = None  # its time or, during a pause, the seconds until it
        # The table on the projector, and the step of its debrief.
        self.shown: tuple[int | None, int | None] = (None if self.table_each else 0), None
        for entry in start["tables"]:
            self.add_table(entry, start["at"])

    # Planning. An `entry` is what the `start` event stores of one table.

    @staticmethod
    @abstractmethod
    def game_for(plan: Plan) -> tuple[str, Json]:
        """The name of the game, and its options."""

    def seating(self, plan: Plan, pupils: Pupils, seed: int) -> list[Json]:
        """An entry for each table, with its `pupils`. By default all share one."""
        return [{"pupils": self.eligible(pupils)}]

    def eligible(self, pupils: Pupils) -> list[int]:
        """Those who can take part. There must be someone."""
        found = [number for number, pupil in pupils.items() if pupil.token or self.seats_teams]
        if not found:
            raise EleusisError("nobody has joined yet; without phones, add teams and play Delfy")
        return found

    def cards_for(self, entry: Json, seed: int) -> Json:
        """The rest of an entry. Where a person deals, the cards come in an event of their own."""
        edition = {"edition": CARD_GAMES[self.game].latest_edition}
        if self.real_cards or "dealer" in entry:
            return edition
        return edition | {"deal": self.shuffled(self.secret, len(entry["pupils"]), seed)}

    def shuffled(self, secret: Rule, seats: int, seed: int, starter: Card | None = None) -> str:
        deal = CARD_GAMES[self.game].shuffled(Oracle(secret), seats, seed, self.options)
        if starter:
            if starter not in deal:
                raise EleusisError(f"take the {starter.label} out: {seats} players do not use it")
            if not secret.accepts(starter, Layout()):
                reason = f"the {starter.label} cannot be the starter; turn up another card"
                raise EleusisError(reason)
            deal.insert(0, deal.pop(deal.index(starter)))
        return spell(deal)

    # Playing.

    def add_table(self, entry: Json, at: float) -> None:
        table = self.table_type(self.game, self.options, self.secret, entry)
        table.moved_at = at
        if "deal" in entry:
            table.deal(self.secret, entry["deal"])
        self.tables.append(table)

    def admit(self, number: int, join: Json) -> None:
        """Seat a latecomer, if the table takes one."""
        if join["token"] or self.seats_teams:
            self.tables[0].admit(number)

    def note_absence(self, pupil: int, absent: bool) -> None:
        if table := self.table_of(pupil):
            table.note_absence(pupil, absent)

    def table_of(self, pupil: int) -> Table | None:
        # In Solo there are hundreds of tables, so the one that a pupil had is tried first.
        table = self._latest_tables.get(pupil)
        if not (table and table.seats(pupil)):
            table = next((table for table in self.tables if table.seats(pupil)), None)
            self._latest_tables[pupil] = table
        return table

    def table_in_play(self, pupil: int) -> Table:
        """A pause holds up all but the teacher's verdict on a guess in words."""
        if self.over:
            raise EleusisError("the round is over")
        if self.paused and pupil not in self.appeals:
            raise EleusisError("the round is paused")
        if not (table := self.table_of(pupil)):
            raise EleusisError("the round began without you")
        return table

    def waiting(self) -> list[int]:
        return [pupil for table in self.tables for pupil in table.waiting()]

    def has_stand_ins(self) -> bool:
        """Whether the server moves for rivals and absent pupils, since others wait for them."""
        return self.deals_cards and not self.own_pace

    def is_finished(self, absent: set[int]) -> bool:
        if self.own_pace and absent:
            return set(self.waiting()) <= absent
        return all(table.is_finished() for table in self.tables)

    def pause(self, paused: bool, at: float) -> None:
        if paused != self.paused and self.bell is not None:
            self.bell += -at if paused else at
        self.paused = paused

    def set_timer(self, seconds: float, at: float) -> None:
        """0 seconds means no timer."""
        bell = seconds if self.paused else at + seconds
        self.bell = bell if seconds else None

    def stop(self, for_good: bool) -> None:
        """End the cards and, `for_good`, the closing guesses too."""
        for table in self.tables:
            table.stop(for_good)
        for pupil, appeal in list(self.appeals.items()):
            table, move = self.table_of(pupil), Move.from_json(appeal["move"])
            if not (table and table.allows(pupil, move)):  # too late to judge, but not to keep
                self.notes[pupil].append(Note(str(move.guessed).removeprefix(IN_WORDS), None))
                del self.appeals[pupil]
        self.over = for_good
        self.paused = False
        self.bell = None

    # What the screens show.

    def title(self) -> str:
        return CARD_GAMES[self.game].title

    def how(self) -> str:
        return CARD_GAMES[self.game].how(self.options)

    def is_scored(self) -> bool:
        return True

    def top_shown(self) -> int:
        """How many scores the class sees; 0 for all."""
        return self.top

    def match(self, rounds: Sequence["Exercise"]) -> list[Standing]:
        """The totals of a match that has run over several of the room's rounds."""
        return []
