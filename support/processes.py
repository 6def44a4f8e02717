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
from threading import Thread
from typing import IO, TypeVar

import psutil

# One thread each, as the workers fill the cores; and the same order of sets in every process.
_SETTINGS = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
_SETTINGS |= {"PYTHONHASHSEED": "0"}

_T = TypeVar("_T")


def serving(module: str, python: str = "") -> list[str]:
    """The command that calls a module's `serve`. -P keeps a user's random.py out of our imports."""
    return [python or sys.executable, "-P", "-c", f"from {module} import serve; serve()"]


def start(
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
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def claim_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep standard input and output for messages. What is printed goes to standard error."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return incoming, outgoing


def messages_from_parent(read: Callable[[], _T]) -> Iterator[_T]:
    """The messages. When the parent goes, this process goes too, even in the midst of its work."""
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
