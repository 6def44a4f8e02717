"""A room is what its events have made it. `EVENTS`, at the end, lists every kind."""

from collections.abc import Callable

from ...grammar.rule import parse_rule
from ...oracle.moves import Move
from ...oracle.oracle import Judgement
from ...support.errors import EleusisError
from ..exercises import EXERCISES
from ..exercises.exercise import Exercise, Note
from ..exercises.table import Json
from ..pupils import Names, Pupil


class Room:
    """The pupils of a class, and the rounds that they have played.

    >>> room = Room("BCDF", practice=False)
    >>> seen_by_all = room.apply({"do": "join", "name": "Ana", "token": "her token"})
    >>> seen_by_all = room.apply({"do": "change", "pupil": 1, "changes": {"name": "Anna"}})
    >>> room.names, room.playing, seen_by_all
    ({1: 'Anna'}, False, True)
    """

    def __init__(self, code: str, practice: bool) -> None:
        self.code, self.practice = code, practice
        self.locked = False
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

    def apply(self, event: Json) -> bool:
        """Returns whether other pupils may see a change. A refused event changes nothing."""
        unseen = EVENTS[event["do"]](self, event)
        if event.get("id"):
            self.done.add(event["id"])
        return not unseen


def _join(room: Room, event: Json) -> None:
    number = len(room.pupils) + 1
    room.pupils[number] = Pupil(event["name"], event["token"], event.get("learner", ""))
    if room.playing:
        room.exercise.admit(number, event)


def _change(room: Room, event: Json) -> None:
    for name, value in event["changes"].items():
        setattr(room.pupils[event["pupil"]], CHANGES[name], value)


def _lock(room: Room, event: Json) -> None:
    room.locked = event["on"]


def _deal(room: Room, event: Json) -> None:
    table = room.exercise.table_in_play(event["pupil"])
    if event["pupil"] not in table.waiting():
        raise EleusisError("you are not the dealer")
    table.deal(parse_rule(event["rule"]), event["deal"])
    table.turns[event["pupil"]] += 1
    table.moved_at = event["at"]
    if event.get("absent"):
        table.dealer = None


def _move(room: Room, event: Json) -> bool:
    pupil, verdict = event["pupil"], event.get("judgement")
    table = room.exercise.table_in_play(pupil)
    judged = Judgement(bool(verdict[0]), verdict[1]) if verdict else None
    before = table.layout
    table.move(pupil, Move.from_json(event["move"]), judged, event.get("expects"))
    room.exercise.appeals.pop(pupil, None)
    unseen = room.exercise.simultaneous and table.layout is before
    if not unseen:
        table.moved_at = event["at"]
    return unseen


def _appeal(room: Room, event: Json) -> None:
    room.exercise.appeals[event["pupil"]] = {"move": event["move"], "expects": event["expects"]}


def _undo(room: Room, event: Json) -> None:
    room.exercise.table_in_play(event["pupil"]).undo()
    room.exercise.appeals.clear()


def _note(room: Room, event: Json) -> bool:
    rule = parse_rule(event["rule"]) if event["rule"] else None
    note = Note(event["words"], rule, event.get("typed", ""))
    notes = room.exercise.notes[event["pupil"]]
    notes[:] = [*(other for other in notes if other != note), note]
    return True  # a notebook is unseen


def _hint(room: Room, event: Json) -> None:
    room.exercise.hinted = True


def _show(room: Room, event: Json) -> None:
    room.exercise.shown = event["table"], event["step"]


# Classroom files hold the names in these two tables, so they must never change.
# A handler returns True if its event is unseen: it changes no other pupil's screen.
EVENTS: dict[str, Callable[[Room, Json], bool | None]] = {
    "join": _join,
    "change": _change,
    "lock": _lock,
    "start": lambda room, event: room.exercises.append(EXERCISES[event["kind"]](event)),
    "deal": _deal,
    "move": _move,
    "appeal": _appeal,
    "undo": _undo,
    "note": _note,
    "pause": lambda room, event: room.exercise.pause(event["on"], event["at"]),
    "timer": lambda room, event: room.exercise.set_timer(event["seconds"], event["at"]),
    "hint": _hint,
    "stop": lambda room, event: room.exercise.stop(event["for_good"]),
    "show": _show,
}
# What a `change` event may hold, and the field of `Pupil` that it sets.
CHANGES = {"name": "name", "token": "token", "away": "away", "removed": "removed"}
