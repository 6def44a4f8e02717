"""An entrant's running process, and its limits. This contains faults; it is no sandbox."""

import errno
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from platform import node
from tempfile import gettempdir
from threading import Event, Thread
from time import monotonic
from typing import Any, NamedTuple, cast
from uuid import uuid4

import psutil

from ...inducer import usage
from ...support.processes import Child, process_tree
from ...support.programs import with_full_path
from .computing import waiting
from .entrants import Entrant
from .log import Log
from .protocol import CAUSES, LONGEST_LINE, VERSION, Cause, Forfeit, Pending, encode, read_reply

LOADING_SECONDS = 60
_TICK = 0.05  # seconds between looks at its time and memory
_TICKS_FOR_A_RECOUNT = 10  # of the processes that it has started
_NO_PROGRAM = (errno.ENOENT, errno.EACCES, errno.ENOEXEC)
_KILLED = (-9, -15)  # the exit codes after SIGKILL and SIGTERM


class Limits(NamedTuple):
    seconds: float = 60  # for each request
    memory: int = 2048  # MB, for the process and all that it starts


class Contestant:
    """It stays warm from round to round, until a fault leaves it in doubt."""

    def __init__(
        self, entrant: Entrant, limits: Limits, keys: Sequence[str] = (), in_series: bool = False
    ) -> None:
        """`keys` are the environment variables that hold keys. It sees only its own."""
        _check_files(entrant)
        self.entrant, self.limits, self._in_series = entrant, limits, in_series
        self._closed = Event()
        self._asked, self._deadline = 0, None
        self._over_limit: Forfeit | None = None
        self._log = Log()
        self.our_learners: set[str] = set()  # that its code has called
        self._usage = Path(gettempdir(), f"eleusis-{uuid4().hex}")  # only one of ours creates it
        hidden = set(keys) - set(entrant.key_variables)
        environment = {name: value for name, value in os.environ.items() if name not in hidden}
        environment |= {"PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1"}
        if entrant.submission:
            environment[usage.FILE_VARIABLE] = str(self._usage)
        with waiting(for_contestant=True):
            self._start(environment)
            self._greet()

    def _start(self, environment: dict[str, str]) -> None:
        entrant = self.entrant
        try:
            command = with_full_path(entrant.command, entrant.path)
            self._process = Child(command, environment, entrant.working_folder, self._log.inlet)
        except OSError as error:
            self._log.close()
            detail = f"cannot start {entrant.command[0]}: {error.strerror}"
            if error.errno in _NO_PROGRAM and entrant.submission:
                raise Forfeit("exit", detail) from None
            raise Pending(entrant.name, detail) from None
        self._processes = process_tree(self._process.pid)
        Thread(target=self._guard, daemon=True).start()

    @property
    def alive(self) -> bool:
        return not (self._closed.is_set() or self._over_limit) and self._process.exit_code() is None

    def _of_the_set_up(self, fault: Forfeit) -> Forfeit | Pending:
        """Such a fault is not scored, but for a submission's: its set-up is part of the work."""
        if self.entrant.submission:
            return fault
        fault.log += self.take_log()
        return Pending(self.entrant.name, fault.with_last_words(), fault.log)

    def _greet(self) -> None:
        learner, options = self.entrant.learner, self.entrant.options
        try:
            reply = self.ask("hello", protocol=VERSION, learner=learner, options=options)
            if reply.get("protocol") != VERSION:
                raise Forfeit("protocol", f'the reply to hello needs "protocol": {VERSION}')
        except Forfeit as fault:
            self.close()
            raise self._of_the_set_up(Forfeit(fault.cause, fault.detail, self.take_log())) from None
        except Pending:
            self.close()
            raise

    def ask(self, kind: str, **fields: object) -> dict[str, Any]:
        self._asked += 1
        request = encode({"id": self._asked, "type": kind, **fields})
        with waiting(for_contestant=True):
            reply = self._exchange(request)
        self._note_usage(reply.pop("our_learners", []))
        if "error" in reply:
            self._complain(reply)
        return reply

    def _exchange(self, request: bytes) -> dict[str, Any]:
        self._deadline = monotonic() + self._seconds
        try:
            self._process.stdin.write(request)
            self._process.stdin.flush()
        except (OSError, ValueError):
            pass  # it has gone, and its last words say more than the broken pipe
        try:
            line = b"" if self._closed.is_set() else self._process.stdout.readline(LONGEST_LINE)
            self._check_time()
            self._deadline = None
            if self._over_limit or not line:
                raise self._over_limit or self._exit()
            return read_reply(line, self._asked)
        except (Forfeit, Pending):
            self.close()
            raise

    def _note_usage(self, told: object) -> None:
        names = list(told) if isinstance(told, list) else []
        if self.entrant.submission:
            with suppress(OSError):
                names += self._usage.read_text(encoding="utf-8", errors="replace").split()
                self._usage.unlink()
        if self.entrant.is_users_code:
            self.our_learners.update(name for name in usage.NAMES if name in names)

    def _complain(self, reply: dict[str, Any]) -> None:
        detail, cause = str(reply["error"])[:1200], reply.get("cause")
        self._log.add(str(reply.get("trace", "")))
        fault = Forfeit(cast(Cause, cause) if cause in list(CAUSES) else "error", detail)
        raise self._of_the_set_up(fault) if cause == "set-up" else fault

    def _exit(self) -> Forfeit | Pending:
        code = self._process.exit_code(patience=1)
        if code is None:
            return Forfeit("exit", "it closed its standard output")
        if code in _KILLED and not self._closed.is_set():
            return self._of_the_set_up(Forfeit("exit", "it was killed; is memory short?"))
        return Forfeit("exit", f"its exit code was {code}")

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
        if held > 0.5 and not self._in_series:  # so that a slow leak costs it no later round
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
            if self._over_limit or (recount and self._process.exit_code() is not None):
                self._process.kill()

    def take_log(self) -> str:
        """What it has printed since this was last called."""
        return self._log.take()

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        self._process.close()
        self._log.close()


def _check_files(entrant: Entrant) -> None:
    """A cluster's worker may lack them, and anyone may edit them during a run."""
    if entrant.working_folder and not entrant.path.is_dir():
        raise Pending(entrant.name, f"there is no folder {entrant.folder} on {node()}")
    if entrant.digest and entrant.with_digest() != entrant:
        reason = f"its files are missing on {node()}, or have changed since the run began"
        raise Pending(entrant.name, reason)
