"""Shares work among local processes."""

import os
import pickle
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from threading import Lock, Semaphore, get_ident
from typing import Any, TypeVar

from .errors import EleusisError
from .processes import Child, claim_streams, messages_from_parent, serving

TRIES = 3

_T = TypeVar("_T")
_R = TypeVar("_R")


class WorkerDied(EleusisError):
    """Each worker that took up this task died."""


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


class Workers(ThreadPoolExecutor):
    """Each thread drives one process, and replaces it if it dies. Shutting down drops all work."""

    def __init__(self, count: int | None = None) -> None:
        super().__init__(count or cores())
        self.cores = Semaphore(count or cores())  # a task holds one, and others may take them too
        self._processes: dict[int, Child] = {}
        self._starting, self._open = Lock(), True

    def submit(self, fn: Callable[..., _R], /, *args: Any, **kwargs: Any) -> Future[_R]:
        return super().submit(self._on_a_core, pickle.dumps(partial(fn, *args, **kwargs)))

    def _on_a_core(self, task: bytes) -> Any:
        with self.cores:
            return self._delegate(task)

    def _delegate(self, task: bytes) -> Any:
        for _ in range(TRIES):
            with self._starting:
                if not self._open:
                    break
                if get_ident() not in self._processes:
                    self._processes[get_ident()] = Child(serving(__name__), os.environ)
                process = self._processes[get_ident()]
            try:
                pickle.dump(task, process.stdin)
                process.stdin.flush()
                result, error = pickle.load(process.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                with self._starting:
                    self._processes.pop(get_ident()).close()
                continue
            if error:
                raise error
            return result
        raise WorkerDied(f"a worker died {TRIES} times on the same task; is memory short?")

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        with self._starting:
            self._open = False
            for process in self._processes.values():
                process.kill()
        super().shutdown(cancel_futures=True)
        while self._processes:
            self._processes.popitem()[1].close()


def serve() -> None:
    incoming, outgoing = claim_streams()
    for task in messages_from_parent(partial(pickle.load, incoming)):
        try:
            answer = pickle.loads(task)(), None
        except EleusisError as error:
            answer = None, error
        except Exception as error:
            error.add_note(traceback.format_exc())
            answer = None, error
        with suppress(BrokenPipeError):
            outgoing.write(pickle.dumps(answer))
            outgoing.flush()
