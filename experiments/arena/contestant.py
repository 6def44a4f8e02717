"""An entrant's running process, and its limits. This contains faults; it is no sandbox."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from threading import Event, Lock, Thread
from time import monotonic
from typing import Any, NamedTuple, cast

import psutil

from ...support.processes import kill, process_tree, start
from .entrants import Entrant
from .log import Log
from .protocol import CAUSES, LONGEST_LINE, VERSION, Cause, Forfeit, Pending, encode, read_reply

LOADING_SECONDS = 60
_TICK = 0.05  # seconds between looks at its time and memory
_TICKS_FOR_A_RECOUNT = 10  # of the processes that it has started


class Limits(NamedTuple):
    seconds: float = 60  # for each request
    memory: int = 2048  # MB, for the process and all that it starts


class Contestant:
    """It stays warm from round to round, until a fault leaves it in doubt."""

    def __init__(self, entrant: Entrant, limits: Limits, keys: Sequence[str] = ()) -> None:
        """`keys` are the environment variables that hold keys. It sees only its own."""
        if entrant.digest and entrant.with_digest() != entrant:
            raise Pending(entrant.name, "its code is missing here, or changed after the run began")
        self.entrant, self.limits = entrant, limits
        self._closed, self._kill_once = Event(), Lock()
        self._asked, self._deadline = 0, None
        self._over_limit: Forfeit | None = None
        self._log = Log()
        hidden = set(keys) - set(entrant.key_variables)
        environment = {name: value for name, value in os.environ.items() if name not in hidden}
        environment |= {"PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1"}
        try:
            self._process = start(entrant.command, environment, entrant.folder, self._log.inlet)
        except OSError as error:
            self._log.close()
            if isinstance(error, FileNotFoundError | PermissionError):
                detail = f"cannot start {entrant.command[0]}: {error.strerror}"
                raise Forfeit("exit", detail) from None
            raise Pending(entrant.name, f"cannot start its process: {error.strerror}") from None
        self._processes = process_tree(self._process.pid)
        Thread(target=self._guard, daemon=True).start()
        self._greet()

    @property
    def alive(self) -> bool:
        return not self._closed.is_set() and not self._over_limit and self._process.poll() is None

    def _greet(self) -> None:
        learner, options = self.entrant.learner, self.entrant.options
        try:
            reply = self.ask("hello", protocol=VERSION, learner=learner, options=options)
            if reply.get("protocol") != VERSION:
                raise Forfeit("protocol", f'the reply to hello needs "protocol": {VERSION}')
        except Forfeit as fault:
            self.close()
            raise Forfeit(fault.cause, fault.detail, self.take_log()) from None

    def ask(self, kind: str, **fields: object) -> dict[str, Any]:
        assert self._process.stdin and self._process.stdout
        self._asked += 1
        self._deadline = monotonic() + self._seconds if self.entrant.has_time_limit else None
        try:
            self._process.stdin.write(encode({"id": self._asked, "type": kind, **fields}))
            self._process.stdin.flush()
        except (OSError, ValueError):
            pass  # it has gone, and its last words say more than the broken pipe
        try:
            line = b"" if self._closed.is_set() else self._process.stdout.readline(LONGEST_LINE)
            self._check_time()
            self._deadline = None
            if self._over_limit or not line:
                raise self._over_limit or self._exit()
            reply = read_reply(line, self._asked)
        except Forfeit:
            self.close()
            raise
        if "error" in reply:
            self._complain(reply)
        return reply

    def _complain(self, reply: dict[str, Any]) -> None:
        detail, cause = str(reply["error"])[:1200], reply.get("cause")
        self._log.add(str(reply.get("trace", "")))
        if cause == "provider" and self.entrant.has_provider:
            raise Pending(self.entrant.name, detail)
        raise Forfeit(cast(Cause, cause) if cause in list(CAUSES) else "error", detail)

    def _exit(self) -> Forfeit:
        with suppress(subprocess.TimeoutExpired):
            return Forfeit("exit", f"its exit code was {self._process.wait(1)}")
        return Forfeit("exit", "it closed its standard output")

    @property
    def _seconds(self) -> float:
        return max(self.limits.seconds, LOADING_SECONDS if self._asked == 1 else 0)

    def _check_time(self) -> None:
        deadline = self._deadline
        if deadline and monotonic() > deadline:
            asked = "to load" if self._asked == 1 else "for one answer"
            self._over_limit = Forfeit("time", f"more than {self._seconds:g} s {asked}")

    def _check_memory(self) -> float:
        """The share of its limit that it holds."""
        held = 0
        for member in self._processes:
            with suppress(psutil.Error):
                held += member.memory_info().rss
        if held > self.limits.memory * 2**20:
            self._over_limit = Forfeit("memory", f"more than {self.limits.memory:,} MB")
        return held / (self.limits.memory * 2**20)

    def end_round(self) -> None:
        held = self._check_memory()
        if held > 0.5:  # so that a slow leak does not cost it some later round
            self.close()
        if self._over_limit:
            raise self._over_limit

    def _guard(self) -> None:
        ticks = 0
        while not self._closed.wait(_TICK):
            ticks += 1
            recount = ticks % _TICKS_FOR_A_RECOUNT == 0
            if self._deadline and recount:
                self._processes = process_tree(self._process.pid)
            if self._deadline or recount:
                self._check_time()
                self._check_memory()
            # A child of its own may hold the pipe open after it has gone.
            if self._over_limit or (recount and self._process.poll() is not None):
                self._kill()

    def take_log(self) -> str:
        """What it has printed since this was last called."""
        return self._log.take()

    def _kill(self) -> None:
        """Only once: later, its number may be another process's."""
        if self._kill_once.acquire(blocking=False):
            kill(self._process.pid)

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        self._kill()
        self._process.wait()
        self._log.close()
        for stream in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                assert stream
                stream.close()
