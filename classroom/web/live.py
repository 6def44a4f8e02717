"""A room while the server runs: its file, its listeners, its bell and its rivals."""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from time import time
from typing import Any, TypeAlias

from ...oracle.moves import Move
from ...support.errors import EleusisError
from ..debrief import debrief
from ..lesson.exports import habits
from ..lesson.plans import deal_text
from ..lesson.room import Room
from ..lesson.store import Store, StoreError
from ..lesson.tables import GameTable, Json, Table
from .thinkers import Thinkers, rival_move

Viewer: TypeAlias = int | str  # a pupil, "teacher" or "projector"

RIVAL_PAUSE = 0.7  # seconds, so that a table can follow its moves
GRACE = 60  # seconds to finish in, if the bell was due while the server was down
MOST_IDEAS = 100


class LiveRoom:
    def __init__(self, code: str, practice: bool, store: Store, thinkers: Thinkers) -> None:
        self.store, self.thinkers = store, thinkers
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
        room, event = self.room, event | {"at": time()}
        delfy = room.playing and room.exercise.kind == "delfy"
        cards = len(room.exercise.tables[0].layout) if delfy else None
        room.apply(event)
        try:
            self.store.append(room.code, event)
        except StoreError:
            self.room = self._load(room.code, room.practice)
            raise
        unseen = delfy and event["do"] == "move" and len(room.exercise.tables[0].layout) == cards
        self.wake([event["pupil"]] if unseen or event["do"] == "note" else None)
        self._carry_on()

    def wake(self, pupils: Collection[int] | None = None) -> None:
        for viewer in list(self.listeners) if pupils is None else (*pupils, "teacher", "projector"):
            for listener in self.listeners.get(viewer, ()):
                listener.set()

    def _carry_on(self) -> None:
        """Whatever happens without anyone asking: the end, the bell, and absent seats' moves."""
        if self._bell:
            self._bell.cancel()
        if not self.room.playing or self.room.exercise.paused:
            return
        now, pupils = self.room.exercise, self.room.pupils
        waiting = [pupil for table in now.tables for pupil in table.waiting()]
        absent = {n for n in waiting if n in pupils and (pupils[n].away or pupils[n].removed)}
        alone = now.kind in ("solo", "puzzle")
        if not waiting or (alone and absent == set(waiting)):
            self._end()
            return
        if now.bell:
            self._bell = asyncio.get_running_loop().call_later(now.bell - time(), self._ring)
        for pupil in [] if alone or now.kind == "referee" else waiting:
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
            await asyncio.sleep(RIVAL_PAUSE * (self.room.exercise.kind != "delfy"))
            table = self.room.exercise.table_in_play(pupil)
            event = self.default_event(pupil) if own.away or own.removed else None
            if not event and own.learner and isinstance(table, GameTable) and table.played:
                seat = table.pupils.index(pupil)
                seen = table.played.view(seat), table.played.legal(seat)
                move = await self.thinkers.run(
                    "rivals", rival_move, own.learner, secrets.randbits(32), *seen
                )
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
        if (
            not isinstance(table, GameTable)
            or now.kind == "referee"
            or pupil not in table.waiting()
        ):
            raise EleusisError("nobody is waiting for that pupil")
        if table.played:
            move = table.played.default_move(table.pupils.index(pupil))
            return {"do": "move", "pupil": pupil, "move": move.to_json()}
        deal = deal_text(now.game, now.options, now.secret, table.players, secrets.randbits(64))
        return {
            "do": "deal",
            "pupil": pupil,
            "rule": now.secret.file_text(),
            "deal": deal,
            "absent": True,
        }

    async def judged_event(self, table: Table, pupil: int, move: Move) -> Json:
        event: dict[str, Any] = {"do": "move", "pupil": pupil, "move": move.to_json()}
        if move.guessed is not None and (secret := table.secret):
            layout = table.layout
            for card in move.laid:
                layout = layout.play(card, secret.accepts(card, layout))
            event["judgement"] = await self.thinkers.judge(secret, move.guessed, layout)
        return event

    async def debrief(self, number: int) -> Json:
        past, key = self.room.exercise, (len(self.room.exercises), number)
        if not past.over or number not in range(len(past.tables)):
            raise EleusisError("the debrief comes when the round is over")
        table = past.tables[number]
        if key not in self._debriefs:
            notes = (
                note
                for pupil, own in past.notes.items()
                for note in own
                if past.table_of(pupil) is table
            )
            ideas = [*dict.fromkeys(note.rule for note in notes if note.rule)][:MOST_IDEAS]
            evidence = (
                table.secret or past.secret,
                table.layout,
                table.choices(self.room.shown_names),
            )
            work = self.thinkers.run("rivals", debrief, *evidence, ideas)
            self._debriefs = {k: task for k, task in self._debriefs.items() if k[0] == key[0]}
            self._debriefs[key] = asyncio.create_task(work)
        steps = await asyncio.shield(self._debriefs[key])
        return {"layout": str(table.layout), "steps": steps, "habits": habits(past)}

    def close(self) -> None:
        self.closed = True
        for pending in (*self._stand_ins.values(), *filter(None, [self._bell])):
            pending.cancel()
        self.wake()
