"""Runs an experiment: hands out the rounds that are missing, and stores each as it ends."""

import os
import platform
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from ...support.errors import EleusisError
from ...support.wording import plural
from ..reports.results import Results
from .backends import Backend, RunOptions, open_backend
from .entrants import Entrant
from .experiment import Experiment
from .protocol import Pending
from .referee import RoundResult, referee
from .schedule import Fixture, count_rounds, schedule
from .sources import watched_files
from .store import Store, writing
from .trial import Table, try_entrant
from .warm import RunContext, new_run

GIVE_UP_AFTER = 3  # rounds in a row that an entrant leaves pending
_LIBRARIES = ("eleusis-lab", "numpy", "scipy", "scikit-learn", "lark", "sympy")


def run(experiment: Experiment, path: str | os.PathLike[str], how: RunOptions) -> Results:
    """The results say how many rounds are finished, and why any are pending."""
    for note in (*experiment.readings, *experiment.cautions):
        how.tell(note)
    context = new_run(experiment.limits, experiment.entrants)
    total, pending = count_rounds(experiment), dict[str, str]()
    with writing(path) as store, open_backend(context.run, how) as backend:
        _check_not_watched(experiment, path)
        changes = _changes(store, experiment, path, how)
        # Before anything is dropped, so that a broken learner costs no stored round.
        _try_entrants(experiment, _tables_due(store, experiment, how), context, backend, how)
        _adopt(store, experiment, changes, how)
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


def _check_not_watched(experiment: Experiment, path: str | os.PathLike[str]) -> None:
    patterns = {pattern for entrant in experiment.entrants for pattern in entrant.watch}
    if any(file.samefile(Path(path).expanduser()) for _, file in watched_files(patterns)):
        raise EleusisError(f"watch takes in {path}, which every round changes; watch less")


def _tables_due(
    store: Store, experiment: Experiment, how: RunOptions
) -> dict[Entrant, dict[str, Table]]:
    """For each entrant with rounds to play, its table at each of their games."""
    due: dict[Entrant, dict[str, Table]] = {}
    # Each repeat seats the same entrants at the same games, so a new run need not be listed whole.
    repeats = experiment.settings.repeats if store.count() else 1
    for fixture in takewhile(lambda fixture: fixture.repeat < repeats, schedule(experiment)):
        if not store.keeps(fixture, how.retry_forfeits):
            for seat in fixture.seats:
                table = Table(fixture.game, len(fixture.seats))
                due.setdefault(seat.entrant, {})[fixture.game.name] = table
    return due


def _try_entrants(
    experiment: Experiment,
    due: Mapping[Entrant, Mapping[str, Table]],
    context: RunContext,
    backend: Backend,
    how: RunOptions,
) -> None:
    """On the workers, where they are to play. A submission is not tried: a broken one forfeits."""
    for entrant, tables in due.items():
        entrant.check_games([game.game for game in experiment.games])
        for table in tables.values():
            if caution := entrant.caution_at(table.game.game):
                how.tell(caution)
    practice = experiment.settings.practice
    trials = {
        entrant: backend.executor.submit(try_entrant, entrant, [*at.values()], context, practice)
        for entrant, at in due.items()
        if not entrant.submission
    }
    for entrant, trial in trials.items():
        while not backend.ended([trial]):
            pass
        try:
            trial.result()
        except backend.lost:
            raise EleusisError(f"several workers died while trying {entrant.name}") from None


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
        for future in backend.ended(running):
            fixture = running.pop(future)
            try:
                finished.append((fixture, future.result()))
            except Pending as left:
                pending[left.entrant] = left.reason
                in_a_row[left.entrant] += 1
            except backend.lost:
                pending[fixture.seats[0].entrant.name] = "its round was lost with several workers"
            else:
                for seat in fixture.seats:
                    in_a_row.pop(seat.entrant.name, None)
        for future in [future for future, fixture in running.items() if hopeless(fixture)]:
            if future.cancel():
                del running[future]
        yield finished


def _changes(store: Store, experiment: Experiment, path: object, how: RunOptions) -> str:
    """How the experiment differs from the file's. It refuses to lose a round that is wanted."""
    before, now = store.get("experiment"), experiment.to_json()
    if not (before and (changes := differences(before, now))):
        return ""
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
    dropped = f"Rounds dropped: {stale:,}." if stale else "No round is dropped."
    return f"The experiment has changed: {told}. {dropped}"


def _adopt(store: Store, experiment: Experiment, changes: str, how: RunOptions) -> None:
    """Make the file this experiment's."""
    if changes:
        store.drop_stale()
        how.tell(changes)
    if how.retry_forfeits:
        store.drop_forfeited()
    history, current = store.get("versions") or [], _versions()
    if not history or history[-1]["versions"] != current:
        if history:
            how.tell("Python or a library has changed since the last run; both sets are recorded.")
        history.append({"since": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC", "versions": current})
    rounds = count_rounds(experiment)
    store.put(experiment=experiment.to_json(), rounds=rounds, versions=history, pending={})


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
