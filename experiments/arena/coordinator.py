"""Runs an experiment: hands out the rounds that are missing, and stores each as it ends."""

import os
import platform
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import islice
from typing import Any

from ...support.errors import EleusisError
from ...support.wording import plural
from ..reports.results import Results
from .backends import Backend, RunOptions, open_backend
from .experiment import Experiment
from .protocol import Pending
from .referee import RoundResult, referee
from .schedule import Fixture, count_rounds, schedule
from .store import Store, writing
from .warm import RunContext, new_run

GIVE_UP_AFTER = 3  # rounds in a row that an entrant leaves pending
_LIBRARIES = ("eleusis-lab", "numpy", "scipy", "scikit-learn", "lark", "sympy")


def run(experiment: Experiment, path: str | os.PathLike[str], how: RunOptions) -> Results:
    """The results say how many rounds are finished, and why any are pending."""
    context = new_run(experiment.limits, (*experiment.learners, *experiment.opponents))
    total, pending = count_rounds(experiment), dict[str, str]()
    with writing(path) as store, open_backend(context.run, how) as backend:
        _adopt(store, experiment, path, how)
        kept = done = store.count()
        how.progress(done, total)
        fixtures = schedule(experiment) if kept < total else ()
        missing = (fixture for fixture in fixtures if not store.has(fixture))
        for finished in _play(missing, context, backend, pending):
            store.add(finished)
            done += len(finished)
            how.progress(done, total)
        store.put(pending=pending)
    if kept:
        how.tell(f"Resumed: {plural(kept, 'round')} kept, {done - kept:,} played now.")
    return Results(path)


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
        more = f"; and {len(changes) - 8} more" if len(changes) > 8 else ""
        told = "; ".join(changes[:8]) + more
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
