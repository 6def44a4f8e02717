"""Parts of the server, tried without one."""

import asyncio
import socket
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest
from serving import PATIENCE

from eleusis import EleusisError
from eleusis.classroom.exercises.plan import Plan
from eleusis.classroom.lesson.room import Room
from eleusis.classroom.lesson.screens import pupil_screen
from eleusis.classroom.lesson.start import start_event
from eleusis.classroom.lesson.store import Store
from eleusis.classroom.web.actions import Action, perform
from eleusis.classroom.web.guard import RateLimit, Refusal
from eleusis.classroom.web.live import LiveRoom
from eleusis.classroom.web.network import Network
from eleusis.classroom.web.queues import WorkQueues
from eleusis.classroom.web.school import School


class HeldProofs(WorkQueues):
    """The real queues, but that of long proofs is taken up until the test lets it go."""

    def __init__(self):
        super().__init__()
        self.asked = asyncio.Event()
        self.let_go = Event()
        ThreadPoolExecutor.submit(self._workers["proofs"], self.let_go.wait)

    async def run(self, queue, work, *arguments):
        if queue == "proofs":
            self.asked.set()
        return await super().run(queue, work, *arguments)

    def close(self):
        self.let_go.set()
        super().close()


@pytest.mark.slow
def test_a_costly_guess_does_not_stall_the_room(tmp_path, monkeypatch):
    monkeypatch.setattr("eleusis.classroom.web.queues.BUDGET", 60_000)

    async def guess(live, pupil, rule):
        screen = pupil_screen(live.room, pupil)
        move = screen["table"]["legal"][0] | {"guess": rule}
        await perform(live, pupil, Action(do="move", turn=screen["me"]["turn"], move=move))
        return pupil_screen(live.room, pupil)["me"]["guesses"]

    async def lesson(live):
        for name in ("Ana", "Ben"):
            live.join(name, token=name)
        plan = {"kind": "solo", "rule": "card is red or count(red) > count(black)"}
        await perform(live, "teacher", Action(do="start", plan=plan))
        costly = asyncio.create_task(guess(live, 1, "card is red or 2 * count(red) >= position"))
        await live.queues.asked.wait()
        with pytest.raises(Refusal, match="still being checked"):
            await perform(live, 1, Action(do="check", text="true"))
        for _ in range(3):
            verdicts = await guess(live, 2, "card is black")
        assert verdicts == [False] * 3 and not costly.done()
        live.queues.let_go.set()
        assert await costly == [True]

    with closing(Store(tmp_path)) as store, closing(HeldProofs()) as queues:
        asyncio.run(asyncio.wait_for(lesson(LiveRoom("ROOM", False, store, queues)), PATIENCE))


@pytest.mark.slow
def test_practice_rooms_cannot_hold_up_a_class(tmp_path):
    let_go = Event()

    async def visit(school):
        practice, lesson = school.open_room(practice=True), school.open_room(practice=False)
        for live in (practice, lesson):
            live.join("Ana", token="hers")
        await perform(practice, 1, Action(do="start", plan={"kind": "solo"}))
        with pytest.raises(EleusisError, match="too large for the notebook"):
            await perform(practice, 1, Action(do="note", text="card.rank not in last 60"))

        # Take up every worker that practice has.
        for workers in practice.queues._workers.values():
            for _ in range(4):
                ThreadPoolExecutor.submit(workers, let_go.wait)
        waiting = asyncio.create_task(perform(practice, 1, Action(do="review", text="true")))
        await perform(lesson, "teacher", Action(do="start", plan={"kind": "solo"}))
        checked = await perform(lesson, 1, Action(do="check", text="card is red"))
        assert checked["english"] == "The card must be red." and not waiting.done()
        let_go.set()
        await waiting

    with closing(Store(tmp_path)) as store, closing(School(store, Network(0, False, ""))) as school:
        try:
            asyncio.run(asyncio.wait_for(visit(school), PATIENCE))
        finally:
            let_go.set()


def test_a_rate_limit_allows_a_burst_and_then_so_many_a_second(monkeypatch):
    clock = Namespace(now=0.0)
    monkeypatch.setattr("eleusis.classroom.web.guard.monotonic", lambda: clock.now)
    limit = RateLimit(burst=3, rate=2)
    for seconds, allowed in ((0, 3), (1, 2), (100, 3)):
        clock.now = seconds
        for _ in range(allowed):
            limit.spend("Ana")
        with pytest.raises(Refusal, match="too many requests"):
            limit.spend("Ana")
        limit.spend("Ben")


def test_with_several_networks_the_likeliest_comes_first(monkeypatch):
    found = {"docker0": "172.17.0.1", "lo": "127.0.0.1", "wlan0": "192.168.1.9"}
    cards = {name: [Namespace(family=socket.AF_INET, address=a)] for name, a in found.items()}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: cards)
    monkeypatch.setattr("psutil.net_if_stats", lambda: dict.fromkeys(found, Namespace(isup=True)))
    network = Network(8000, lan=True)
    assert list(network.addresses().values()) == ["wlan0", "docker0"]
    visits = ["127.0.0.1", "192.168.1.9", "192.168.1.20", "192.168.1.20"]
    assert list(map(network.note_visit, visits)) == [False, False, True, False]
    assert list(Network(8000).addresses()) == ["http://127.0.0.1:8000/"]


def test_standings_are_worked_out_once_for_each_card(monkeypatch):
    room, asked = Room("ROOM", practice=False), []
    for number in range(30):
        room.apply({"do": "join", "name": f"P{number}", "token": f"token {number}"})
    room.apply(start_event(Plan(rule="card is red"), room.pupils, [], 0) | {"at": 0.0})
    table = room.exercise.tables[0]
    standings = table.standings
    monkeypatch.setattr(table, "standings", lambda names: asked.append(1) or standings(names))
    for caller in room.pupils:
        call = {"move": "call", "accepted": True}
        audience = room.apply({"do": "move", "pupil": caller, "move": call, "at": 0.0})
        assert audience == ([caller] if caller < 30 else None)
        for pupil in room.pupils:
            pupil_screen(room, pupil)
    assert len(asked) == 2
