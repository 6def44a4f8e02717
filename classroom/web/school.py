"""All the rooms of one server, who may enter them, and the stream of each screen."""

import asyncio
import hmac
import json
import secrets
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import lru_cache
from time import time

import segno
from fastapi import Request

from ...inducer.players.provider import Provider
from ...support.errors import EleusisError
from ..exercises.table import Json
from ..lesson.screens import projector_screen, pupil_screen, teacher_screen
from ..lesson.store import Store
from ..selfpaced.course import Course
from ..selfpaced.lesson import Group, Lesson
from .authors import Authors
from .guard import Refusal, hashed, token_of
from .live import LiveRoom, Viewer
from .network import Network
from .queues import WorkQueues

_LETTERS = "BCDFGHJKMNPQRSTVWXZ"  # they spell no word, and none looks like a digit
MOST_PRACTICE_ROOMS, PRACTICE_SECONDS = 500, 3600
MOST_SCREENS = 4  # for one viewer; the oldest gives way, as it is likely a phone that slept
HEARTBEAT = 10


@lru_cache(maxsize=32)
def qr_code(link: str) -> str:
    return segno.make(link, error="m").svg_data_uri(border=2, light="#fff", omitsize=True)


def new_code(letters: int) -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(letters))


def _plain(code: str) -> str:
    return "".join(code.split()).upper()


class School:
    def __init__(self, store: Store, network: Network, model: Provider | None = None) -> None:
        self.store, self.network = store, network
        self.queues, self._practice_queues = WorkQueues(), WorkQueues(practice=True)
        self._lesson_queues = WorkQueues()
        self.authors = Authors(model)
        self._open: dict[str, LiveRoom] = {}
        self._lessons: dict[str, Lesson] = {}
        self.choose_address(store.setting("address"))

    def choose_address(self, wanted: str) -> None:
        addresses = self.network.addresses()
        self.address = wanted if wanted in addresses else next(iter(addresses))
        if wanted in addresses:
            self.store.set("address", wanted)
        self.wake()

    def wake(self) -> None:
        for live in self._open.values():
            live.wake(())

    def room(self, code: str) -> LiveRoom:
        if (code := _plain(code)) not in self._open:
            practice = self.store.is_practice(code)
            if practice is None:
                raise Refusal(404, "there is no room with that code")
            queues = self._practice_queues if practice else self.queues
            course = None
            if assignment := self.store.assignment(code):
                lesson, group = assignment
                course = Course(self.lesson(lesson), Group.from_json(group))
                queues = self._lesson_queues
            self._open[code] = LiveRoom(code, practice, self.store, queues, course)
        return self._open[code]

    def is_open(self, code: str) -> bool:
        return code in self._open

    def lesson(self, code: str) -> Lesson:
        if (code := _plain(code)) not in self._lessons:
            if not (stored := self.store.lesson(code)):
                raise Refusal(404, "there is no lesson with that code")
            self._lessons[code] = Lesson.from_json(code, *stored)
        return self._lessons[code]

    def open_room(self, practice: bool) -> LiveRoom:
        if practice and len(rooms := self.store.rooms(True)) >= MOST_PRACTICE_ROOMS:
            code, opened = next(iter(rooms.items()))
            if opened > time() - PRACTICE_SECONDS:
                raise EleusisError("too many people are practising; try again later")
            self.delete(code)
        code = ""
        while not code or self.store.is_practice(code) is not None:
            code = new_code(12 if practice else 4)
        self.store.add_room(code, practice)
        return self.room(code)

    def delete(self, *codes: str) -> None:
        self.store.delete(*codes)
        for code in self._open.keys() & codes:
            self._open.pop(code).close()

    def delete_lesson(self, code: str) -> None:
        self.delete(code, *self.store.participants(code))
        self._lessons.pop(code).closed = True  # to any who are just joining

    def is_teacher(self, token: str) -> bool:
        return hmac.compare_digest(hashed(token), hashed(self.store.key))

    async def require_teacher(self, request: Request) -> None:
        if not self.is_teacher(token_of(request)):
            raise Refusal(401, "this needs the teacher's link, which eleusis serve prints")

    def projector_pass(self, code: str) -> str:
        return hmac.new(self.store.key.encode(), code.encode(), "sha256").hexdigest()[:10]

    def viewer(self, live: LiveRoom, token: str) -> Viewer | None:
        if self.is_teacher(token):
            return "teacher"
        if hmac.compare_digest(mark := hashed(token), hashed(self.projector_pass(live.room.code))):
            return "projector"
        return live.room.seat_with(mark)

    def screen(self, live: LiveRoom, viewer: Viewer) -> Json:
        room = live.room
        if isinstance(viewer, int):
            return live.course.screen(room) if live.course else pupil_screen(room, viewer)
        way_in = {"address": self.address, "qr": qr_code(f"{self.address}?room={room.code}")}
        if viewer == "projector":
            return projector_screen(room) | way_in
        online = {viewer for viewer, listeners in live.listeners.items() if listeners}
        own = {"pass": self.projector_pass(room.code), "visitors": len(self.network.visitors)}
        return teacher_screen(room, online) | way_in | own

    async def stream(self, live: LiveRoom, viewer: Viewer, token: str) -> AsyncIterator[str]:
        """Server-sent events. Each holds the whole screen, so a missed one loses nothing."""
        changed = asyncio.Event()
        listeners = live.listeners[viewer]
        sent, mark = "", hashed(token)
        listeners.append(changed)
        while len(listeners) > MOST_SCREENS:
            listeners.pop(0).set()
        live.wake(())
        try:
            while changed in listeners and not live.closed:
                if isinstance(viewer, int) and live.room.seat_with(mark) != viewer:
                    break
                changed.clear()
                if (screen := json.dumps(self.screen(live, viewer))) != sent:
                    sent = screen
                    yield f'data: {{"now": {time()}, "screen": {screen}}}\n\n'
                if not isinstance(viewer, int):  # these list every pupil, so they come less often
                    await asyncio.sleep(0.05 + len(live.room.pupils) / 2000)
                try:
                    async with asyncio.timeout(HEARTBEAT):
                        await changed.wait()
                except TimeoutError:
                    yield ":\n\n"
        finally:
            with suppress(ValueError):
                listeners.remove(changed)
            live.wake(())

    def hang_up(self) -> None:
        self.authors.hang_up()
        for live in self._open.values():
            live.close()

    def close(self) -> None:
        """Stops the workers."""
        self.queues.close()
        self._practice_queues.close()
        self._lesson_queues.close()
        self.authors.queues.close()
