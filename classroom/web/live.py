"""A room while the server runs: its file, its listeners, its bell and its rivals."""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from time import time
from typing import TypeAlias

from ...oracle.moves import Move
from ...support.errors import EleusisError
from ..debrief import debrief
from ..exercises.table import Json, Table
from ..lesson.exports import habits
from ..lesson.room import Room
from ..lesson.store import Store, StoreError
from ..pupils import clean_name, free_name
from .queues import WorkQueues, rival_move

Viewer: TypeAlias = int | str  # a pupil, "teacher" or "projector"

RIVAL_PAUSE = 0.7  # seconds, so that a table can follow its moves
GRACE = 60  # seconds to finish in, if the bell was due while the server was down
MOST_PUPILS, MOST_IDEAS = 100, 100
RELEASED = "released"  # in place of a token: the next to join under this name takes the seat


class LiveRoom:
    def __init__(self, code: str, practice: bool, store: Store, queues: WorkQueues) -> None:
        self.store, self.queues = store, queues
        self.room = self._load(code, practice)
        self.listeners: dict[Viewer, list[asyncio.Event]] = defaultdict(list)
        self.busy: set[Viewer] = set()  # those whose rule is being read or judged
        self.closed = False
        self._stand_ins: dict[int, asyncio.Task[None]] = {}
        self._debriefs: dict[tuple[int, int], asyncio.Task[list[Json]]] = {}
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
        seen_by_all = self.room.apply(event)
        try:
            self.store.append(self.room.code, event)
        except StoreError:
            self.room = self._load(self.room.code, self.room.practice)
            raise
        self.wake(None if seen_by_all else [event["pupil"]])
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

    def wake(self, pupils: Collection[int] | None = None) -> None:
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
        now, pupils = self.room.exercise, self.room.pupils
        absent = {number for number, pupil in pupils.items() if pupil.away or pupil.removed}
        if now.is_finished(absent):
            self._end()
            return
        if now.bell:
            self._bell = asyncio.get_running_loop().call_later(now.bell - time(), self._ring)
        if now.has_stand_ins():
            for pupil in now.waiting():
                if (pupil in absent or pupils[pupil].learner) and pupil not in self._stand_ins:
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
            event = self.default_event(pupil) if own.away or own.removed else None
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
        if not now.deals_cards or pupil not in table.waiting():
            raise EleusisError("nobody is waiting for that pupil")
        if table.played:
            move = table.played.default_move(table.pupils.index(pupil))
            return {"do": "move", "pupil": pupil, "move": move.to_json()}
        deal = now.shuffled(now.secret, table.players, secrets.randbits(64))
        rule = now.secret.file_text()
        return {"do": "deal", "pupil": pupil, "rule": rule, "deal": deal, "absent": True}

    async def judged_event(self, table: Table, pupil: int, move: Move) -> Json:
        event: Json = {"do": "move", "pupil": pupil, "move": move.to_json()}
        if move.guessed is not None and (secret := table.secret):
            layout = table.layout
            for card in move.laid:
                layout = layout.play(card, secret.accepts(card, layout))
            event["judgement"] = await self.queues.judge(secret, move.guessed, layout)
        return event

    async def debrief(self, number: int) -> Json:
        past = self.room.exercise
        key = len(self.room.exercises), number
        if not past.over or number not in range(len(past.tables)):
            raise EleusisError("the debrief comes when the round is over")
        table = past.tables[number]
        if key not in self._debriefs:
            notebooks = (own for pupil, own in past.notes.items() if past.table_of(pupil) is table)
            rules = dict.fromkeys(note.rule for own in notebooks for note in own if note.rule)
            ideas = list(rules)[:MOST_IDEAS]
            secret = table.secret or past.secret
            choices = table.choices(self.room.shown_names)
            work = self.queues.run("rivals", debrief, secret, table.layout, choices, ideas)
            self._debriefs = {k: task for k, task in self._debriefs.items() if k[0] == key[0]}
            self._debriefs[key] = asyncio.create_task(work)
        steps = await asyncio.shield(self._debriefs[key])
        return {"layout": str(table.layout), "steps": steps, "habits": habits(past)}

    def close(self) -> None:
        self.closed = True
        for stand_in in self._stand_ins.values():
            stand_in.cancel()
        if self._bell:
            self._bell.cancel()
        self.wake()
