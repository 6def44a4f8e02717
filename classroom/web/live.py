"""A room while the server runs: its file, its listeners, its bell and its rivals."""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Awaitable
from contextlib import suppress
from time import time
from typing import TypeAlias

from ...oracle.moves import Move
from ...support.errors import EleusisError
from ..debrief import debrief
from ..exercises.table import Audience, Json, Table
from ..guesses import layout_after
from ..lesson.exports import habits
from ..lesson.room import Room
from ..lesson.store import Store, StoreError
from ..pupils import clean_name, free_name
from ..selfpaced.bayes import played_by_bayes
from ..selfpaced.course import Course
from ..selfpaced.lesson import PARTICIPANT
from .queues import WorkQueues, rival_move

Viewer: TypeAlias = int | str  # a pupil, "teacher" or "projector"

RIVAL_PAUSE = 0.7  # seconds, so that a table can follow its moves
GRACE = 60  # seconds to finish in, if the bell was due while the server was down
MOST_PUPILS, MOST_IDEAS = 400, 100
RELEASED = "released"  # in place of a token: the next to join under this name takes the seat


class LiveRoom:
    """With a `course`, it is the room of one participant in a self-paced lesson."""

    def __init__(
        self,
        code: str,
        practice: bool,
        store: Store,
        queues: WorkQueues,
        course: Course | None = None,
    ) -> None:
        self.store, self.queues, self.course = store, queues, course
        self.room = self._load(code, practice)
        self.listeners: dict[Viewer, list[asyncio.Event]] = defaultdict(list)
        self.busy: set[Viewer] = set()  # those whose rule is being read or judged
        self.closed = False
        self._stand_ins: dict[int, asyncio.Task[None]] = {}
        self._id = secrets.token_hex()  # a deleted room's code may be used again
        self._bell: asyncio.TimerHandle | None = None
        now = self.room.exercise if self.room.playing else None
        if now and now.bell and not now.paused and now.bell < time() + GRACE:
            self.commit({"do": "timer", "seconds": GRACE})
        self._carry_on()

    def _load(self, code: str, practice: bool) -> Room:
        room = Room(code, practice)
        for event in self.store.events(code):
            room.apply(event)
        return room

    def commit(self, event: Json) -> None:
        """It is on disk before anyone hears of it."""
        if self.closed:
            raise EleusisError("this room has been closed")
        event = event | {"at": time()}
        audience = self.room.apply(event)
        try:
            self.store.append(self.room.code, event)
        except StoreError:
            self.room = self._load(self.room.code, self.room.practice)
            raise
        self.wake(audience)
        self._carry_on()

    def join(self, name: str, token: str = "", learner: str = "", id: str = "") -> None:
        """A team or a rival has no `token`."""
        room = self.room
        released = {n: p.name for n, p in room.present.items() if p.token == RELEASED}
        for number, old_name in released.items():
            if token and old_name.casefold() == clean_name(name).casefold():
                changes = {"token": token, "away": False}
                self.commit({"do": "change", "pupil": number, "changes": changes})
                return
        if token and room.locked:
            raise EleusisError("the teacher has locked this room")
        if len(room.present) >= MOST_PUPILS or len(room.pupils) >= 10 * MOST_PUPILS:
            raise EleusisError(f"this room is full: it seats {MOST_PUPILS}")
        event = {"name": free_name(name, room.names.values()), "token": token, "learner": learner}
        if token and room.playing and room.exercise.table_each:
            event["deal"] = room.exercise.shuffled(room.exercise.secret, 1, secrets.randbits(64))
        self.commit({"do": "join", "id": id, **event})

    def wake(self, pupils: Audience = None) -> None:
        """Send new screens to the teacher, the projector and these pupils; by default, to all."""
        viewers = self.listeners if pupils is None else (*pupils, "teacher", "projector")
        for viewer in viewers:
            for listener in self.listeners.get(viewer, ()):
                listener.set()

    def _carry_on(self) -> None:
        """Whatever happens without anyone asking: the end, the bell, and absent seats' moves."""
        if self._bell:
            self._bell.cancel()
        if not self.room.playing or self.room.exercise.paused:
            return
        now, absent = self.room.exercise, self.room.absent
        if now.is_finished(absent):
            self._end()
            return
        if now.bell:
            self._bell = asyncio.get_running_loop().call_later(now.bell - time(), self._ring)
        stood_in_for = absent | self.room.rivals
        if stood_in_for and now.has_stand_ins():
            for pupil in now.waiting():
                if pupil in stood_in_for and pupil not in self._stand_ins:
                    self._stand_ins[pupil] = asyncio.create_task(self._stand_in(pupil))

    def _ring(self) -> None:
        """Guesses in words that came in time must be judged before the scores."""
        if not self.room.exercise.appeals:
            self._end()
            return
        with suppress(StoreError):
            self.commit({"do": "timer", "seconds": 0})
            self.commit({"do": "pause", "on": True})

    def _end(self) -> None:
        with suppress(StoreError):  # the teacher's own End will then say what is wrong
            self.commit({"do": "stop", "for_good": True})

    async def _stand_in(self, pupil: int) -> None:
        own, turn = self.room.pupils[pupil], self.room.turn(pupil)
        try:
            await asyncio.sleep(0 if self.room.exercise.simultaneous else RIVAL_PAUSE)
            table = self.room.exercise.table_in_play(pupil)
            event = self.default_event(pupil) if pupil in self.room.absent else None
            if not event and own.learner and table.played:
                seat = table.pupils.index(pupil)
                seen = table.played.view(seat), table.played.legal(seat)
                seed = secrets.randbits(32)
                move = await self.queues.run("rivals", rival_move, own.learner, seed, *seen)
                event = await self.judged_event(table, pupil, move)
            if event and self.room.turn(pupil) == turn:
                self.commit(event)
        except EleusisError:  # the round has moved on, or the disk is full
            await asyncio.sleep(1)
        del self._stand_ins[pupil]
        self._carry_on()

    def default_event(self, pupil: int) -> Json:
        """What stands for a missing pupil's move. For a missing dealer, the server deals."""
        now = self.room.exercise
        table = now.table_in_play(pupil)
        if not now.deals_cards or not table.waits_for(pupil):
            raise EleusisError("nobody is waiting for that pupil")
        if table.played:
            move = table.played.default_move(table.pupils.index(pupil))
            return {"do": "move", "pupil": pupil, "move": move.to_json(), "absent": True}
        deal = now.shuffled(now.secret, table.players, secrets.randbits(64))
        rule = now.secret.file_text()
        return {"do": "deal", "pupil": pupil, "rule": rule, "deal": deal, "absent": True}

    async def judged_event(self, table: Table, pupil: int, move: Move) -> Json:
        event: Json = {"do": "move", "pupil": pupil, "move": move.to_json()}
        if move.guessed is not None and (secret := table.secret):
            layout = layout_after(move, secret, table.layout_for(pupil))
            explain = self.room.exercise.counterexamples
            event |= (await self.queues.judge(move.guessed, secret, layout, explain)).to_json()
        return event

    def _looking_back(self, number: int | None) -> Room:
        """The room at that round, by default the latest, if its rule may be known."""
        room = self.room if number is None else self.room.up_to(number)
        if not room.exercise.over:
            raise EleusisError("the debrief comes when the round is over")
        if self.course and not self.course.reveals(self.room):
            raise EleusisError(f"the debrief comes {self.course.lesson.plan.debrief}")
        return room

    async def debrief(self, viewer: Viewer, place: int, number: int | None = None) -> Json:
        """Of the table at that place in the round with that number.

        Hundreds of phones may each ask for their own, so the wall's does not queue behind them.
        """
        queue = "debriefs" if isinstance(viewer, int) else "rivals"
        room = self._looking_back(number)
        past = room.exercise
        if place not in range(len(past.tables)):
            raise EleusisError("there is no such table")
        table = past.tables[place]
        layout = table.layout_for(PARTICIPANT if room.practice else None)

        async def work() -> Json:
            notebooks = (own for pupil, own in past.notes.items() if past.table_of(pupil) is table)
            rules = dict.fromkeys(note.rule for own in notebooks for note in own if note.rule)
            ideas, secret = list(rules)[:MOST_IDEAS], table.secret or past.secret
            choices = table.choices(room.standings.names)
            steps = await self.queues.run(queue, debrief, secret, layout, choices, ideas)
            return {"layout": str(layout), "steps": steps, "habits": habits(past)}

        return await self.queues.once((self._id, len(room.exercises), place, queue), work)

    async def bayes(self, number: int | None = None) -> Json:
        """How `bayes` did on the deal of a lesson's round."""
        return await self.ask_bayes(len(self._looking_back(number).exercises) - 1)

    def ask_bayes(self, place: int) -> Awaitable[Json]:
        """It plays each deal once, for all the participants."""
        if not self.course:
            raise EleusisError("bayes plays only the rounds of a self-paced lesson")
        lesson, start = self.course.lesson, self.course.start_event(place)
        key = lesson.code, self.course.group.rounds[place], start["counterexamples"]
        return self.queues.once(
            key, lambda: self.queues.run("bayes", played_by_bayes, start, lesson.seed)
        )

    def close(self) -> None:
        self.closed = True
        for stand_in in self._stand_ins.values():
            stand_in.cancel()
        if self._bell:
            self._bell.cancel()
        self.wake()
