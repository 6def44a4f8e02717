"""How soon a full school hears of each card. It speaks to a real server, as phones do."""

import asyncio
import json
import re
import secrets
import subprocess
import sys
from collections.abc import AsyncIterator
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from .timing import report

CARDS = 20
# Rooms, pupils in each, and the seconds within which each calls.
_LOADS = (
    (1, 1, 0.1, "baseline: one pupil"),
    (5, 40, 0.0, "200 in 5 rooms, all calling at once"),
    (1, 200, 0.0, "200 in one room, all calling at once"),
    (1, 400, 2.0, "400 in one room, calling within 2 s"),
)


class _Phone:
    def __init__(self, port: int, token: str) -> None:
        self.port, self.token = port, token

    async def _lines(self, path: str, body: object = None) -> AsyncIterator[bytes]:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**20)
        text = "" if body is None else json.dumps(body)
        head = f"{'POST' if text else 'GET'} /api/{path} HTTP/1.1\r\nHost: school\r\n"
        head += f"Authorization: Bearer {self.token}\r\nContent-Length: {len(text)}\r\n"
        writer.write(f"{head}Connection: close\r\n\r\n{text}".encode())
        try:
            if b" 200 " not in (status := await reader.readline()):
                raise RuntimeError(f"{status!r} {await reader.read()!r}")
            async for line in reader:
                yield line
        finally:
            writer.close()

    async def post(self, path: str, **body: object) -> dict[str, Any]:
        return json.loads([line async for line in self._lines(path, body)][-1])

    async def screens(self, room: str) -> AsyncIterator[dict[str, Any]]:
        async for line in self._lines(f"rooms/{room}/events"):
            if line.startswith(b"data:"):
                yield json.loads(line[5:])["screen"]


async def _room(
    teacher: _Phone, pupils: int, thinking: float, seed: int
) -> tuple[list[float], int]:
    """The seconds from each card's last call until each pupil saw its verdict; and the losses."""
    room = (await teacher.post("rooms"))["code"]
    rng = Random(seed)
    last_call = [0.0] * CARDS
    delays: list[float] = []
    lost = 0

    async def pupil(phone: _Phone) -> None:
        nonlocal lost
        card = -1
        async for screen in phone.screens(room):
            table = screen["table"]
            placed = CARDS - table["view"]["cards_left"] if table else -1
            if placed == card:
                continue
            if placed:
                delays.append(perf_counter() - last_call[placed - 1])
                lost += placed - card - 1
                if table["last_call"] is not True:
                    lost += 1
            if (card := placed) == CARDS:
                return
            await asyncio.sleep(rng.uniform(0, thinking))
            last_call[card] = perf_counter()
            await phone.post(f"rooms/{room}/act", do="call", step=card + 1, on=True)

    async def watch() -> None:
        async for _ in teacher.screens(room):
            pass

    phones = [_Phone(teacher.port, secrets.token_hex(16)) for _ in range(pupils)]
    for phone in phones:
        await phone.post(f"rooms/{room}/join", text="Pupil")
    watchers = [asyncio.create_task(watch()) for _ in ("teacher", "projector")]
    start = teacher.post(f"rooms/{room}/act", do="start", plan={"cards": CARDS})
    await asyncio.gather(*map(pupil, phones), start)
    for watcher in watchers:
        watcher.cancel()
    return delays, lost


async def _school(teacher: _Phone, rooms: int, pupils: int, thinking: float, label: str) -> None:
    played = await asyncio.gather(*(_room(teacher, pupils, thinking, n) for n in range(rooms)))
    delays = [delay for some, _ in played for delay in some]
    report(
        f"{label}: 95% of {len(delays):,} updates", f"{quantiles(delays, n=20)[-1] * 1000:.0f} ms"
    )
    report("  calls or verdicts lost", str(sum(lost for _, lost in played)))


def classroom() -> None:
    print("Delfy on loopback, from a card's last call until each pupil has its verdict")
    with TemporaryDirectory() as folder:
        flags = ["serve", "--no-browser", "--port", "0", "--data", folder]
        with subprocess.Popen(
            [sys.executable, "-m", "eleusis", *flags], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                links = (
                    re.search(r":(\d+)/teacher#key=(\S+)", line) for line in server.stdout or ()
                )
                port, key = next(filter(None, links)).groups()
                for load in _LOADS:
                    asyncio.run(_school(_Phone(int(port), key), *load))
            finally:
                server.terminate()
