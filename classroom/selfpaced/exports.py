"""What the teacher sees of a lesson, and takes away from it."""

from collections.abc import Sequence
from typing import NamedTuple

from ..exercises.table import Json
from ..lesson import exports, move_rows
from ..lesson.exports import Sheet, clock_time
from ..lesson.room import Room
from ..lesson.screens import progress
from .course import Course, scores_in
from .lesson import PARTICIPANT, Lesson


class Participant(NamedTuple):
    course: Course
    room: Room

    @property
    def name(self) -> str:
        return self.room.pupils[PARTICIPANT].name

    @property
    def order(self) -> list[int]:
        """Their rounds, by their numbers in the plan."""
        return [number + 1 for number in self.course.group.rounds]


def overview(lesson: Lesson, participants: Sequence[Participant]) -> Json:
    """Who is where. It holds the secrets."""
    plan, rounds = lesson.plan, lesson.rounds_with_secrets
    return (
        {"code": lesson.code, "title": plan.title, "closed": lesson.closed, "rounds": rounds}
        | {"id_parameter": plan.id_parameter, "debrief": plan.debrief}
        | {"participants": [_whereabouts(one) for one in participants]}
    )


def _whereabouts(one: Participant) -> Json:
    room = one.room
    found = {"room": room.code, "name": one.name, "condition": one.course.condition.name}
    found |= {"order": one.order, "scores": scores_in(room), "active": room.changed_at}
    found |= {"finished": one.course.is_finished(room), "playing": None}
    if room.playing:
        table = room.exercise.tables[0]
        counts = {"plays": len(table.tests[PARTICIPANT]), "wrong": len(table.guesses[PARTICIPANT])}
        found["playing"] = progress(room.exercise, PARTICIPANT) | counts
    return found


def participants_sheet(participants: Sequence[Participant]) -> Sheet:
    columns = "name", "condition", "order", "joined", "consented", "rounds_ended", "finished"
    rows = [
        {"name": one.name, "condition": one.course.condition.name}
        | {"order": " ".join(map(str, one.order)), "rounds_ended": len(scores_in(one.room))}
        | {"joined": clock_time(one.room.opened_at)}
        | {"consented": "yes" if one.course.lesson.plan.consent else ""}
        | {"finished": "yes" if one.course.is_finished(one.room) else "no"}
        for one in participants
    ]
    return Sheet(columns, rows)


def results_sheet(participants: Sequence[Participant]) -> Sheet:
    rows = [exports.results_sheet(one.room).rows for one in participants]
    return _gathered(participants, exports.COLUMNS, rows)


def moves_sheet(participants: Sequence[Participant], rows: Sequence[list[Json]]) -> Sheet:
    """`rows` are each participant's, from `move_rows`."""
    return _gathered(participants, move_rows.COLUMNS, rows)


def _gathered(
    participants: Sequence[Participant], columns: Sequence[str], rows: Sequence[list[Json]]
) -> Sheet:
    """A room's `round` counts in the order of play, so `planned_round` says which round it was."""
    labelled = [
        row
        | {"name": one.name, "condition": one.course.condition.name}
        | {"planned_round": one.order[row["round"] - 1]}
        for one, own in zip(participants, rows, strict=True)
        for row in own
    ]
    return Sheet(("condition", "planned_round", *columns), labelled)
