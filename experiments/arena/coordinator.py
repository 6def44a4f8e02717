"""Runs an experiment: hands out the rounds that are missing, and stores each as it ends."""

import os
import platform
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import islice
from typing import Any

from ...support.errors import EleusisError
from .backends import Backend, open_backend
from .experiment import Experiment
from .protocol import Pending
from .referee import RoundResult, referee
from .schedule import Fixture, count_rounds, schedule
from .store import Store, writing
from .warm import RunContext, new_run

GIVE_UP_AFTER = 3  # rounds in a row that an entrant leaves pending
_LIBRARIES = ("eleusis-lab", "numpy", "scipy", "scikit-learn", "lark", "sympy")


@dataclass(frozen=True)
class RunOptions:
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


@dataclass
class Progress:
    """`pending` has the reason, for each entrant whose rounds could not all be played."""

    total: int
    kept: int
    new: int = 0
    pending: dict[str, str] = field(default_factory=dict)

    @property
    def left(self) -> int:
        return self.total - self.kept - self.new


def run(experiment: Experiment, path: str | os.PathLike[str], how: RunOptions) -> Progress:
    context = new_run(experiment.limits, (*experiment.learners, *experiment.opponents))
    with (
        writing(path) as store,
        open_backend(context.run, how.workers, how.cluster, how.tell) as backend,
    ):
        _adopt(store, experiment, path, how)
        progress = Progress(count_rounds(experiment), store.count())
        how.progress(progress.kept, progress.total)
        missing = (fixture for fixture in schedule(experiment) if not store.has(fixture))
        for finished in _play(
            missing if progress.left else iter(()), context, backend, progress.pending
        ):
            store.add(finished)
            progress.new += len(finished)
            how.progress(progress.kept + progress.new, progress.total)
        store.put(pending=progress.pending)
    return progress


def _play(
    fixtures: Iterator[Fixture], context: RunContext, backend: Backend, pending: dict[str, str]
) -> Iterator[list[tuple[Fixture, RoundResult]]]:
    """The rounds as they end. Only a window of them is ever in memory."""
    running: dict[Future[RoundResult], Fixture] = {}
    in_a_row: Counter[str] = Counter()

    def hopeless(fixture: Fixture) -> bool:
        return any(in_a_row[seat.entrant.name] >= GIVE_UP_AFTER for seat in fixture.seats)

    wanted = (fixture for fixture in fixtures if not hopeless(fixture))
    while True:
        for fixture in islice(wanted, backend.window - len(running)):
            running[backend.executor.submit(referee, fixture, context)] = fixture
        if not running:
            return
        finished = []
        # With no timeout, Windows would not pass Ctrl-C on.
        for future in wait(running, 1, FIRST_COMPLETED).done:
            fixture = running.pop(future)
            try:
                finished.append((fixture, future.result()))
            except Pending as left:
                pending[left.entrant] = left.reason
                in_a_row[left.entrant] += 1
            except backend.lost:
                pending[fixture.seats[0].entrant.name] = "its round was lost with several workers"
            except CancelledError:
                raise EleusisError("the cluster has gone; the same command resumes") from None
            else:
                for seat in fixture.seats:
                    in_a_row.pop(seat.entrant.name, None)
        for future in [future for future, fixture in running.items() if hopeless(fixture)]:
            if future.cancel():
                del running[future]
        yield finished


def _adopt(store: Store, experiment: Experiment, path: object, how: RunOptions) -> None:
    """Make the file this experiment's, if that loses no round that the user wants."""
    before, now = store.get("experiment"), experiment.to_json()
    if before and (changes := differences(before, now)):
        told = "; ".join(
            changes if len(changes) <= 8 else [*changes[:8], f"and {len(changes) - 8} more"]
        )
        stale = store.count_stale(schedule(experiment))
        only_learners = before | {"learners": None} == now | {"learners": None}
        if stale and not (how.update or (how.update_learners and only_learners)):
            raise EleusisError(
                f"the experiment has changed since {path} was written: {told}. "
                f"Choose another --out, or add --update to drop the rounds that no longer belong "
                f"({stale:,} of {store.count():,}) and play what is missing"
            )
        store.drop_stale()
        dropped = f" Rounds dropped: {stale:,}." if stale else " No round is dropped."
        how.tell(f"The experiment has changed: {told}.{dropped}")
    if how.retry_forfeits:
        store.drop_forfeited()
    history, current = store.get("versions") or [], _versions()
    if not history or history[-1]["versions"] != current:
        if history:
            how.tell("Python or a library has changed since the last run; both sets are recorded.")
        history.append({"since": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC", "versions": current})
    store.put(experiment=now, rounds=count_rounds(experiment), versions=history, pending={})


def differences(before: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    found = []
    for key, new in now.items():
        old = before.get(key)
        if isinstance(new, dict) and isinstance(old, dict):
            for name in {**old, **new}:
                what = "is new" if name not in old else "has changed" if name in new else "is gone"
                if old.get(name) != new.get(name):
                    found.append(f"the {key.removesuffix('s')} {name} {what}")
        elif old != new:
            found.append(f"{key} was {old} and is {new}")
    return found


def _versions() -> dict[str, str]:
    system = {"python": platform.python_version(), "system": platform.system()}
    return system | {library: version(library) for library in _LIBRARIES}
