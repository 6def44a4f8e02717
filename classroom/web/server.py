"""Runs the classroom until Ctrl-C."""

import asyncio
import gc
import socket
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import uvicorn

from ...grammar.rule import parse_rule
from ...inducer.players.provider import Provider
from ..exercises.plan import Plan
from ..lesson.start import start_event
from ..lesson.store import Store
from .app import make_app
from .network import Network
from .school import School

_CONNECTIONS = 8192


class _Server(uvicorn.Server):
    def __init__(self, school: School, ready: Callable[[School], None]) -> None:
        settings = {"log_level": "warning", "lifespan": "off", "timeout_keep_alive": 120}
        super().__init__(uvicorn.Config(make_app(school), timeout_graceful_shutdown=5, **settings))
        self._school, self._ready = school, ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        # So that the first round does not wait for a worker to load.
        plan = Plan(kind="referee", game="solo")  # which needs no pupils
        rehearsal = self._school.queues.run("quick", start_event, plan, {}, [], 0)
        self._warming = asyncio.create_task(rehearsal)
        self._ready(self._school)
        parse_rule("card is red")  # nor for the parser here
        gc.freeze()  # or every full collection would go through all the code, while phones wait

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._warming.cancel()
        self._school.hang_up()  # streams never end by themselves
        await super().shutdown(sockets)


def _allow_many_connections() -> None:
    """Each phone holds two, and macOS starts a program with room for only 256."""
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limit
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _CONNECTIONS:
            wanted = _CONNECTIONS if hard == resource.RLIM_INFINITY else min(hard, _CONNECTIONS)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def serve(
    folder: Path, network: Network, ready: Callable[[School], None], model: Provider | None = None
) -> None:
    _allow_many_connections()
    with closing(Store(folder)) as store, network.listen() as listener:
        school = School(store, network, model)
        with closing(school), suppress(KeyboardInterrupt):
            _Server(school, ready).run([listener])
