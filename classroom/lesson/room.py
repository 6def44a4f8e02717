"""A room is what its events have made it. Each kind of event is a method here."""

from dataclasses import dataclass

from ...grammar.rule import parse_rule
from ...oracle.moves import Move
from ...oracle.oracle import Judgement
from ...support.errors import EleusisError
from .exercise import Exercise, Note, cards_of
from .referee import RefereeTable
from .tables import GameTable, Json, Names

TEACHER = 0  # in place of a pupil's number


@dataclass
class Pupil:
    """A seat, which may be a team. With no `token` it has no device: the teacher moves for it."""

    name: str
    token: str  # hashed
    learner: str = ""  # for a rival
    away: bool = False
    removed: bool = False


class Room:
    def __init__(self, code: str, practice: bool) -> None:
        self.code, self.practice, self.locked = code, practice, False
        self.pupils: dict[int, Pupil] = {}
        self.exercises: list[Exercise] = []
        self.done: set[str] = set()  # the ids of requests, so that one sent twice counts once

    @property
    def names(self) -> Names:
        return {number: pupil.name for number, pupil in self.pupils.items()}

    @property
    def shown_names(self) -> Names:
        """A name may be why its pupil was removed."""
        return {n: f"(removed {n})" if p.removed else p.name for n, p in self.pupils.items()}

    @property
    def present(self) -> dict[int, Pupil]:
        return {number: pupil for number, pupil in self.pupils.items() if not pupil.removed}

    @property
    def exercise(self) -> Exercise:
        if not self.exercises:
            raise EleusisError("no round has begun")
        return self.exercises[-1]

    @property
    def playing(self) -> bool:
        return bool(self.exercises) and not self.exercise.over

    def turn(self, pupil: int) -> str:
        """Names the move that the pupil is to make, so that a second tap is known as stale."""
        table = self.exercise.table_of(pupil) if self.exercises else None
        return f"{len(self.exercises)}.{table.turns[pupil] if table else 0}"

    def apply(self, event: Json) -> None:
        """An event that is refused changes nothing."""
        getattr(self, f"_{event['do']}")(**event)
        self.done |= {event["id"]} if event.get("id") else set()

    def _join(
        self,
        name: str,
        token: str,
        at: float,
        learner: str = "",
        deal: str | None = None,
        **_: object,
    ) -> None:
        number = len(self.pupils) + 1
        self.pupils[number] = Pupil(name, token, learner)
        if self.playing and (token or self.exercise.kind == "delfy"):
            self.exercise.admit(number, deal, at)

    def _change(self, pupil: int, changes: Json, **_: object) -> None:
        vars(self.pupils[pupil]).update(changes)

    def _lock(self, on: bool, **_: object) -> None:
        self.locked = on

    def _start(self, **start: object) -> None:
        self.exercises.append(Exercise(start))

    def _deal(
        self, pupil: int, rule: str, deal: str, at: float, absent: bool = False, **_: object
    ) -> None:
        table = self.exercise.table_in_play(pupil)
        if not isinstance(table, GameTable) or pupil not in table.waiting():
            raise EleusisError("you are not the dealer")
        table.deal(parse_rule(rule), cards_of(deal))
        table.turns[pupil] += 1
        table.dealer, table.moved_at = None if absent else table.dealer, at

    def _move(
        self,
        pupil: int,
        move: Json,
        at: float,
        judgement: list[int] | None = None,
        expects: bool | None = None,
        **_: object,
    ) -> None:
        table = self.exercise.table_in_play(pupil)
        judged = Judgement(bool(judgement[0]), judgement[1]) if judgement else None
        before = table.layout
        table.move(pupil, Move.from_json(move), judged, expects)
        if self.exercise.kind != "delfy" or table.layout is not before:
            table.moved_at = at
        self.exercise.appeals.pop(pupil, None)

    def _appeal(self, pupil: int, move: Json, expects: bool | None, **_: object) -> None:
        self.exercise.appeals[pupil] = {"move": move, "expects": expects}

    def _undo(self, pupil: int, **_: object) -> None:
        table = self.exercise.table_in_play(pupil)
        if not isinstance(table, RefereeTable) or pupil not in table.waiting():
            raise EleusisError("only the referee can undo")
        table.undo()
        self.exercise.appeals.clear()

    def _note(self, pupil: int, words: str, rule: str | None, **_: object) -> None:
        note, notes = Note(words, parse_rule(rule) if rule else None), self.exercise.notes[pupil]
        notes[:] = [*(other for other in notes if other != note), note]

    def _pause(self, on: bool, at: float, **_: object) -> None:
        self.exercise.pause(on, at)

    def _timer(self, seconds: float, at: float, **_: object) -> None:
        self.exercise.bell = seconds + at * (not self.exercise.paused) if seconds else None

    def _hint(self, **_: object) -> None:
        self.exercise.hinted = True

    def _stop(self, for_good: bool, **_: object) -> None:
        self.exercise.stop(for_good)

    def _show(self, table: int | None, step: int | None, **_: object) -> None:
        self.exercise.shown = table, step
