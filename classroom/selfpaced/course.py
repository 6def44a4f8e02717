"""One participant's way through a lesson. Their room holds only the rounds that they have begun."""

from typing import NamedTuple
from urllib.parse import quote

from ...support.errors import EleusisError
from ..exercises.table import Json
from ..lesson.room import Room
from ..lesson.screens import pupil_screen
from .lesson import PARTICIPANT, Group, Lesson
from .plan import Condition


class Course(NamedTuple):
    """A `place` counts the participant's own rounds from 0, in their order of play."""

    lesson: Lesson
    group: Group

    @property
    def condition(self) -> Condition:
        return self.lesson.plan.all_conditions[self.group.condition]

    def start_event(self, place: int) -> Json:
        if place >= len(self.group.rounds):
            raise EleusisError("you have played every round")
        start, wanted = self.lesson.starts[self.group.rounds[place]], self.condition.counterexamples
        return start if wanted is None else start | {"counterexamples": wanted}

    def offers_hint(self, room: Room) -> bool:
        if not room.playing:
            return False
        usual = self.lesson.plan.rounds[self.group.rounds[len(room.exercises) - 1]].hint
        return usual if self.condition.hint is None else self.condition.hint

    def is_finished(self, room: Room) -> bool:
        return len(room.exercises) == len(self.group.rounds) and not room.playing

    def reveals(self, room: Room) -> bool:
        """Whether the participant may know the rules of the rounds that they have ended."""
        when = self.lesson.plan.debrief
        if when == "after each round" or self.lesson.closed:
            return True
        return when == "at the end" and self.is_finished(room)

    def screen(self, room: Room, number: int | None = None) -> Json:
        """With `number`, of that earlier round. It names neither the condition nor a later rule."""
        plan, shown = self.lesson.plan, room if number is None else room.up_to(number)
        instructions = [plan.instructions, self.condition.instructions]
        told = (
            {"code": self.lesson.code, "title": plan.title, "closed": self.lesson.closed}
            | {"instructions": "\n\n".join(filter(None, instructions))}
            | {"rounds": [self.lesson.starts[n]["kind"] for n in self.group.rounds]}
            | {"scores": scores_in(room), "offers_hint": self.offers_hint(room)}
            | {"debrief": plan.debrief, "reveals": self.reveals(room)}
            | {"completion": self._completion(room) if self.is_finished(room) else None}
        )
        return pupil_screen(shown, PARTICIPANT, self.reveals(room)) | {"lesson": told}

    def _completion(self, room: Room) -> Json:
        plan, name = self.lesson.plan, quote(room.pupils[PARTICIPANT].name, safe="")
        return {
            "code": plan.completion_code,
            "address": plan.completion_address.replace("{id}", name),
        }


def scores_in(room: Room) -> list[int | None]:
    """The participant's score in each round that has ended."""
    return [past.tables[0].standings(room.names)[0].score for past in room.exercises if past.over]
