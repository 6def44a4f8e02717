"""Where and how the work is done: in local processes, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import contextmanager
from threading import Semaphore
from typing import NamedTuple, TypeVar

from ...support.errors import EleusisError
from ...support.workers import WorkerDied, Workers, cores
from .cluster import Cluster

_QUEUED_FOR_EACH = 16
WAIT = 30  # seconds
AT_ONCE = 32

_T = TypeVar("_T")


class RunOptions(NamedTuple):
    """How to run, none of which changes a result.

    `update` drops the rounds that a changed experiment no longer has, and `update_learners` does so
    if only learners have changed. `retry_forfeits` plays forfeited rounds again. `wait` is how long
    a cluster may be without a worker. `at_once` rounds may wait on providers side by side.
    """

    workers: int | None = None
    cluster: str | None = None
    update: bool = False
    update_learners: bool = False
    retry_forfeits: bool = False
    wait: float = WAIT
    tell: Callable[[str], None] = lambda _: None
    progress: Callable[[int, int], None] = lambda done, total: None
    at_once: int = AT_ONCE


class Backend(NamedTuple):
    """`window` is how many tasks to hand over at a time. `lost` is the error of dead workers.

    `cores` are this machine's, for what is not handed over. `check` raises if the work can no
    longer be done.
    """

    executor: Executor
    window: int
    lost: type[Exception]
    cores: Semaphore
    check: Callable[[], None] = lambda: None

    def ended(self, futures: Iterable[Future[_T]]) -> set[Future[_T]]:
        """Those that have ended, or that do within a second."""
        self.check()
        # With no timeout, Windows would not pass Ctrl-C on.
        return wait(futures, 1, FIRST_COMPLETED).done


@contextmanager
def open_backend(run: str, how: RunOptions) -> Iterator[Backend]:
    if how.at_once < 1:
        raise EleusisError("a run needs at least one round at once")
    if how.cluster:
        with Cluster(how.cluster, run, how.wait, how.tell) as cluster, _cluster_faults():
            window = _QUEUED_FOR_EACH * max(cluster.threads(), 4)
            here = Semaphore(how.workers or cores())
            yield Backend(cluster, window, cluster.lost, here, cluster.check_workers)
        return
    if how.workers is not None and how.workers < 1:
        raise EleusisError("a run needs at least one worker")
    with Workers(count := how.workers or cores()) as executor:
        yield Backend(executor, _QUEUED_FOR_EACH * count, WorkerDied, executor.cores)


@contextmanager
def _cluster_faults() -> Iterator[None]:
    try:
        yield
    except CancelledError:
        raise EleusisError("the cluster has gone; the same command resumes") from None
    except ImportError as error:
        raise EleusisError(
            f"a worker of the cluster lacks this version of Eleusis Lab, or a library of it "
            f"({error}); install it on every worker, and the same command resumes"
        ) from None
