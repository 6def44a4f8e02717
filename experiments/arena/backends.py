"""Where and how the work is done: in local processes, or on a Dask cluster."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from typing import NamedTuple

from ...support.errors import EleusisError, missing_extra
from ...support.workers import WorkerDied, Workers, cores
from .warm import dismiss

_QUEUED_FOR_EACH = 16
_CONNECTING_SECONDS = 10


class RunOptions(NamedTuple):
    """How to run, none of which changes a result.

    `update` drops the rounds that a changed experiment no longer has, and `update_learners` does so
    if only learners have changed. `retry_forfeits` plays forfeited rounds again.
    """

    workers: int | None = None
    cluster: str | None = None
    update: bool = False
    update_learners: bool = False
    retry_forfeits: bool = False
    tell: Callable[[str], None] = lambda _: None
    progress: Callable[[int, int], None] = lambda done, total: None


class Backend(NamedTuple):
    """`window` is how many tasks to hand over at a time. `lost` are the errors of dead workers."""

    executor: Executor
    window: int
    lost: tuple[type[Exception], ...]


@contextmanager
def open_backend(run: str, how: RunOptions) -> Iterator[Backend]:
    if how.cluster:
        yield from _cluster(run, how.cluster, how.tell)
        return
    if how.workers is not None and how.workers < 1:
        raise EleusisError("a run needs at least one worker")
    with Workers(count := how.workers or cores()) as executor:
        yield Backend(executor, _QUEUED_FOR_EACH * count, (WorkerDied,))


def _cluster(run: str, address: str, tell: Callable[[str], None]) -> Iterator[Backend]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise missing_extra("a cluster", "cluster") from None
    try:
        client = Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise EleusisError(f"no Dask scheduler answers at {address}") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we say what is lost ourselves
    try:
        threads = client.nthreads()
        assert isinstance(threads, dict)
        if not threads:
            tell(f"The cluster at {address} has no workers yet; the run waits for one.")
        window = _QUEUED_FOR_EACH * max(sum(threads.values()), 4)
        yield Backend(client.get_executor(pure=False), window, (KilledWorker,))
    except OSError:
        message = f"the scheduler at {address} has gone; the same command resumes"
        raise EleusisError(message) from None
    finally:
        with suppress(Exception):  # the cluster may be what failed
            if client.status == "running":
                client.run(dismiss, run, on_error="ignore")
        client.close(timeout=_CONNECTING_SECONDS)
