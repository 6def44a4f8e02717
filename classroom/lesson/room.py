"""A room is what its events have made it. `EVENTS`, at the end, lists every kind."""

from collections.abc import Callable
from copy import copy

from ...grammar.rule import parse_rule
from ...oracle.moves import Move
from ...support.errors import EleusisError
from ..exercises import EXERCISES
from ..exercises.exercise import Exercise, Note
from ..exercises.table import Audience, Json
from ..guesses import Ruling
from ..pupils import Names, Pupil
from .standings import Standings


class Room:
    """The pupils of a class, and the rounds that they have played.

    >>> room = Room("BCDF", practice=False)
    >>> room.apply({"do": "join", "name": "Ana", "token": "her token"})
    >>> room.apply({"do": "change", "pupil": 1, "changes": {"name": "Anna"}})
    >>> room.names, room.playing
    ({1: 'Anna'}, False)
    """

    def __init__(self, code: str, practice: bool) -> None:
        self.code, self.practice = code, practice
        self.locked = False
        self.pupils: dict[int, Pupil] = {}
        self.token_holders: dict[str, int] = {}  # the pupil who was last given each
        self.absent: set[int] = set()  # those who are away or removed
        self.rivals: set[int] = set()
        self.exercises: list[Exercise] = []
        self.done: set[str] = set()  # the ids of requests, so that one sent twice counts once
        self.standings = Standings(self.exercises, self.pupils)
        self.opened_at = self.changed_at = 0.0  # the times of its first and latest events

    @property
    def names(self) -> Names:
        return {number: pupil.name for number, pupil in self.pupils.items()}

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

    def seat_with(self, token: str) -> int | None:
        """The pupil whose device has this hashed token."""
        pupil = self.pupils.get(number := self.token_holders.get(token, 0))
        return number if pupil and pupil.token == token and not pupil.removed else None

    def turn(self, pupil: int) -> str:
        """Names the move that the pupil is to make, so that a second tap is known as stale."""
        table = self.exercise.table_of(pupil) if self.exercises else None
        return f"{len(self.exercises)}.{table.turns[pupil] if table else 0}"

    def apply(self, event: Json) -> Audience:
        """Returns the pupils who may see a change. A refused event changes nothing."""
        audience = EVENTS[event["do"]](self, event)
        if audience is None:
            self.standings = Standings(self.exercises, self.pupils)
        self.changed_at = event.get("at", 0.0)
        self.opened_at = self.opened_at or self.changed_at
        if event.get("id"):
            self.done.add(event["id"])
        return audience

    def up_to(self, number: int) -> "Room":
        """To look back at a round: the room without those that came after it."""
        if number not in range(1, len(self.exercises) + 1):
            raise EleusisError("there is no such round")
        earlier = copy(self)
        earlier.exercises = self.exercises[:number]
        earlier.standings = Standings(earlier.exercises, self.pupils)
        return earlier


def _join(room: Room, event: Json) -> None:
    number = len(room.pupils) + 1
    room.pupils[number] = Pupil(event["name"], event["token"], event.get("learner", ""))
    room.token_holders[event["token"]] = number
    if event.get("learner"):
        room.rivals.add(number)
    if room.playing:
        room.exercise.admit(number, event)


def _change(room: Room, event: Json) -> None:
    number, pupil = event["pupil"], room.pupils[event["pupil"]]
    for name, value in event["changes"].items():
        setattr(pupil, CHANGES[name], value)
    room.token_holders[pupil.token] = number
    room.absent = {n for n, other in room.pupils.items() if other.away or other.removed}
    if room.playing:
        room.exercise.note_absence(number, number in room.absent)


def _start(room: Room, event: Json) -> None:
    room.exercises.append(EXERCISES[event["kind"]](event))
    for number in room.absent:
        room.exercise.note_absence(number, True)


def _lock(room: Room, event: Json) -> None:
    room.locked = event["on"]


def _deal(room: Room, event: Json) -> None:
    table = room.exercise.table_in_play(event["pupil"])
    if not table.waits_for(event["pupil"]):
        raise EleusisError("you are not the dealer")
    table.deal(parse_rule(event["rule"]), event["deal"])
    table.turns[event["pupil"]] += 1
    table.moved_at = event["at"]
    if event.get("absent"):
        table.dealer = None


def _move(room: Room, event: Json) -> Audience:
    pupil = event["pupil"]
    table = room.exercise.table_in_play(pupil)
    before = table.layout
    table.move(pupil, Move.from_json(event["move"]), Ruling.of_event(event), event.get("expects"))
    room.exercise.appeals.pop(pupil, None)
    if table.layout is not before or not room.exercise.simultaneous:
        table.moved_at = event["at"]
    return table.audience(pupil, before)


def _change_call(room: Room, event: Json) -> Audience:
    room.exercise.table_in_play(event["pupil"]).change_call(event["pupil"], event["on"])
    return [event["pupil"]]


def _mark(room: Room, event: Json) -> Audience:
    room.exercise.table_in_play(event["pupil"]).mark(event["pupil"], event["on"])
    return []


def _turn_card(room: Room, event: Json) -> None:
    table = room.exercise.tables[0]
    table.turn_card()
    table.moved_at = event["at"]


def _appeal(room: Room, event: Json) -> None:
    room.exercise.appeals[event["pupil"]] = {"move": event["move"], "expects": event["expects"]}


def _undo(room: Room, event: Json) -> None:
    room.exercise.table_in_play(event["pupil"]).undo()
    room.exercise.appeals.clear()


def _note(room: Room, event: Json) -> Audience:
    rule = parse_rule(event["rule"]) if event["rule"] else None
    note = Note(event["words"], rule, event.get("typed", ""))
    notes = room.exercise.notes[event["pupil"]]
    notes[:] = [*(other for other in notes if other != note), note]
    return [event["pupil"]]


def _hint(room: Room, event: Json) -> None:
    room.exercise.hinted = True


def _show(room: Room, event: Json) -> None:
    room.exercise.shown = event["table"], event["step"]


# Classroom files hold the names in these two tables, so they must never change.
# A handler may return its event's audience, if that is not everyone and no score has changed.
EVENTS: dict[str, Callable[[Room, Json], Audience]] = {
    "join": _join,
    "change": _change,
    "lock": _lock,
    "start": _start,
    "deal": _deal,
    "move": _move,
    "change call": _change_call,
    "mark": _mark,
    "turn card": _turn_card,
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
