"""Both ends of a child process that is spoken to through its standard input and output.

The child is a new program, never a fork: it inherits no secret, and needs no `__main__` guard.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread
from typing import IO, TypeVar

import psutil

# One thread each, as the workers fill the cores; and the same order of sets in every process.
_SETTINGS = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
_SETTINGS |= {"PYTHONHASHSEED": "0"}
_WATCHDOG = "import sys; sys.stdin.read(); from {module} import kill; kill({pid})"

_T = TypeVar("_T")


def serving(module: str, python: str = "") -> list[str]:
    """The command that calls a module's `serve`. -P keeps a user's random.py out of our imports."""
    return [python or sys.executable, "-P", "-c", f"from {module} import serve; serve()"]


class Child:
    """A process that does not outlive this one, however this one ends.

    A child that is deep in a C call cannot notice that its parent has gone. So it has a watchdog:
    another process, which only waits for its pipe from the parent to close, and then kills it.
    """

    def __init__(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        folder: str | None = None,
        stderr: int | None = None,
    ) -> None:
        self._process = _start(command, environment, folder, stderr)
        assert self._process.stdin and self._process.stdout
        self.stdin, self.stdout = self._process.stdin, self._process.stdout
        self.pid, self._kill_once = self._process.pid, Lock()
        self._with_watchdog = [self._process]
        code = _WATCHDOG.format(module=__name__, pid=self.pid)
        try:
            self._with_watchdog.append(_start([sys.executable, "-P", "-c", code], os.environ))
        except OSError:
            self.close()
            raise

    def exit_code(self, patience: float = 0) -> int | None:
        """None if it is still running after so many seconds."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(patience)
        return None

    def kill(self) -> None:
        """With all that it has started. Only once: later, its number may be another process's."""
        if self._kill_once.acquire(blocking=False):
            for process in self._with_watchdog:
                kill(process.pid)

    def close(self) -> None:
        self.kill()
        for process in self._with_watchdog:
            with suppress(OSError), process:  # which closes the pipes
                process.wait()


def _start(
    command: Sequence[str],
    environment: Mapping[str, str],
    folder: str | None = None,
    stderr: int | None = None,
) -> "subprocess.Popen[bytes]":
    """In a group of its own, so that Ctrl-C reaches only the process that the user started."""
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        cwd=folder,
        env=_SETTINGS | dict(environment),
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def process_tree(pid: int) -> list[psutil.Process]:
    """All that a process has started, and last the process itself."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return [*process.children(recursive=True), process]
    return []


def kill(pid: int) -> None:
    members = process_tree(pid)
    for member in members:
        with suppress(psutil.Error):
            member.kill()
    if hasattr(os, "killpg"):  # this also reaches those whose parent has gone
        for group in {pid, *(member.pid for member in members)}:
            with suppress(OSError):
                os.killpg(group, signal.SIGKILL)


def claim_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep standard input and output for messages. What is printed goes to standard error."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return incoming, outgoing


def messages_from_parent(read: Callable[[], _T]) -> Iterator[_T]:
    """The messages. When they end, so does this process, even in a container that hides it."""
    waiting: SimpleQueue[_T] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                waiting.put(read())
        finally:
            for child in process_tree(os.getpid())[:-1]:
                kill(child.pid)
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    while True:
        yield waiting.get()
