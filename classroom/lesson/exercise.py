"""One round of the class: its tables, its clock and its notebooks."""

from collections import defaultdict
from dataclasses import dataclass, field

from ...grammar.cards import Card
from ...grammar.constraints import Constraint
from ...grammar.layout import Layout
from ...grammar.rule import Rule, parse_rule
from ...oracle.moves import Move
from ...support.errors import EleusisError
from .referee import RefereeTable
from .tables import IN_WORDS, GameTable, Json, Table
from .whole_class import DelfyTable, PuzzleTable


@dataclass
class Note:
    """A page of a pupil's notebook: a rule, or only words."""

    words: str
    rule: Rule | None
    _checked: tuple[Layout | None, Constraint | None] = field(default=(None, None), compare=False)

    def against(self, layout: Layout) -> Constraint | None:
        if self.rule and self._checked[0] is not layout:
            self._checked = layout, next(iter(self.rule.contradictions(layout)), None)
        return self._checked[1]


def cards_of(text: str) -> list[Card]:
    return [Card.parse(card) for card in text.split()]


class Exercise:
    """Made from a `start` event, which holds every deal, so that loading it needs no seed."""

    def __init__(self, start: Json) -> None:
        self.kind, self.game, self.options = start["kind"], start["game"], start["options"]
        self.secret, self.top = parse_rule(start["rule"]), start["top"]
        self.tables = [self._table(entry) for entry in start["tables"]]
        self.notes: dict[int, list[Note]] = defaultdict(list)
        self.appeals: dict[int, Json] = {}  # moves with a guess in words, for the teacher to judge
        self.over = self.paused = self.hinted = False
        self.bell: float | None = None  # its time or, during a pause, the seconds until it
        self.shown: tuple[int | None, int | None] = (None if self.kind == "solo" else 0), None
        for table in self.tables:
            table.moved_at = start["at"]

    def _table(self, entry: Json) -> Table:
        pupils = entry["pupils"]
        if self.kind == "puzzle":
            return PuzzleTable(self.secret, Layout.parse(entry["layout"]), pupils)
        if self.kind == "referee":
            return RefereeTable(self.game, self.options, self.secret, pupils[0], entry["people"])
        table = (
            DelfyTable(self.options, pupils)
            if self.kind == "delfy"
            else GameTable(self.game, self.options, pupils, entry.get("dealer"))
        )
        if "deal" in entry:
            table.deal(self.secret, cards_of(entry["deal"]))
        return table

    def admit(self, pupil: int, deal: str | None, at: float) -> None:
        if self.kind != "solo":
            self.tables[0].admit(pupil)
        elif deal:
            self.tables.append(self._table({"pupils": [pupil], "deal": deal}))
            self.tables[-1].moved_at = at

    def table_of(self, pupil: int) -> Table | None:
        """Everyone follows a referee's table."""
        seated = (t for t in self.tables if t.seats(pupil) or self.kind == "referee")
        return next(seated, None)

    def table_in_play(self, pupil: int) -> Table:
        """A pause holds up all but the teacher's verdict on a guess in words."""
        table, paused = self.table_of(pupil), self.paused and pupil not in self.appeals
        if self.over or paused or not table:
            state = "is over" if self.over else "is paused" if paused else "began without you"
            raise EleusisError(f"the round {state}")
        return table

    def pause(self, paused: bool, at: float) -> None:
        if paused != self.paused and self.bell is not None:
            self.bell += -at if paused else at
        self.paused = paused

    def stop(self, for_good: bool) -> None:
        for table in self.tables:
            table.stop(for_good)
        for pupil, appeal in list(self.appeals.items()):
            table, move = self.table_of(pupil), Move.from_json(appeal["move"])
            if not (table and table.allows(pupil, move)):  # too late to judge, but not to keep
                self.notes[pupil].append(Note(str(move.guessed).removeprefix(IN_WORDS), None))
                del self.appeals[pupil]
        self.over, self.paused, self.bell = for_good, False, None
