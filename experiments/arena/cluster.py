"""A Dask cluster as an executor, which says so when it cannot do the work."""

import logging
import pickle
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from platform import node
from time import monotonic
from typing import Any, TypeVar

from ...support.errors import EleusisError, missing_extra
from ...support.files import code_in
from .warm import dismiss

_CONNECTING_SECONDS = 10
_SECONDS_BETWEEN_COUNTS = 1
_PARTS = ("support", "grammar", "oracle", "inducer", "experiments")

_R = TypeVar("_R")


class Cluster(Executor):
    """It waits for a worker for `patience` seconds. `lost` is the error of dead workers."""

    def __init__(
        self, address: str, run: str, patience: float, tell: Callable[[str], None]
    ) -> None:
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise missing_extra("a cluster", "cluster") from None
        for name in ("distributed", "distributed.client"):  # we say what is lost ourselves
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise EleusisError(f"no Dask scheduler answers at {address}") from None
        self.lost = KilledWorker
        self._address, self._run, self._patience, self._tell = address, run, patience, tell
        self._executor = self._client.get_executor(pure=False)
        self._counted_at, self._empty_since = monotonic(), None

    def threads(self) -> int:
        try:
            threads = self._client.nthreads() if self._client.status == "running" else None
        except OSError:
            threads = None
        if not isinstance(threads, dict):
            raise EleusisError(
                f"the scheduler at {self._address} has gone; the same command resumes"
            )
        return sum(threads.values())

    def check_workers(self) -> None:
        """Dask itself would wait for ever, and in silence."""
        now = monotonic()
        if now < self._counted_at + _SECONDS_BETWEEN_COUNTS:
            return
        self._counted_at = now
        empty = f"cluster at {self._address} has no workers"
        if self.threads():
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = now
            self._tell(f"The {empty}; the run waits {self._patience:g} s for one.")
        elif now - self._empty_since > self._patience:
            raise EleusisError(
                f"the {empty}. Start one, and the same command resumes; --wait gives it longer"
            )

    def submit(self, fn: Callable[..., _R], /, *args: Any, **kwargs: Any) -> Future[_R]:
        task = _Sealed(_if_same_code, _code_digest(), pickle.dumps(partial(fn, *args, **kwargs)))
        try:
            return self._executor.submit(pickle.loads, pickle.dumps(task))
        except Exception:  # Dask has no class for the error of a closed client
            self.threads()
            raise

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        with suppress(Exception):  # the cluster may be what failed
            if self._client.status == "running":
                task = pickle.dumps(_Sealed(dismiss, self._run))
                self._client.run(pickle.loads, task, on_error="ignore")
        with suppress(OSError):
            self._client.close(timeout=_CONNECTING_SECONDS)


class _Sealed:
    """A call that is made by unpickling it. Dask sees only bytes, and never has to import us.

    So the scheduler needs no Eleusis Lab, and a worker without it fails the task, not itself.
    """

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


def _if_same_code(digest: str, task: bytes) -> object:
    """Another version could referee by other rules."""
    if digest != _code_digest():
        raise EleusisError(
            f"the worker on {node()} has another version of Eleusis Lab; install this one there"
        )
    return pickle.loads(task)()


@cache
def _code_digest() -> str:
    files = code_in(*(Path(__file__).parents[2] / part for part in _PARTS))
    # Without regard to the order of paths and the line endings, which differ on Windows.
    contents = sorted(file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return sha256(b"".join(contents)).hexdigest()
