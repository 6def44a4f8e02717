"""Runs an experiment: hands out the rounds that are missing, and stores each as it ends."""

import os
import platform
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path
from typing import Any

from ...support.errors import EleusisError
from ...support.wording import plural
from ..reports.results import Results
from .backends import Backend, RunOptions, open_backend
from .entrants import Entrant
from .experiment import Experiment
from .playing import Playing
from .schedule import count_rounds, schedule
from .sources import watched_files
from .store import Store, writing
from .trial import Table, try_entrant
from .warm import RunContext, new_run

_LIBRARIES = ("eleusis-lab", "numpy", "scipy", "scikit-learn", "lark", "sympy")


def run(experiment: Experiment, path: str | os.PathLike[str], how: RunOptions) -> Results:
    """The results say how many rounds are finished, and why any are pending."""
    for note in (*experiment.readings, *experiment.cautions):
        how.tell(note)
    context = new_run(experiment.limits, experiment.entrants)
    total = count_rounds(experiment)
    with writing(path) as store, open_backend(context.run, how) as backend:
        _check_not_watched(experiment, path)
        changes = _changes(store, experiment, path, how)
        # Before anything is dropped, so that a broken learner costs no stored round.
        _try_entrants(experiment, _tables_due(store, experiment, how), context, backend, how)
        _adopt(store, experiment, changes, how)
        with Playing(experiment, store, context, backend, how) as playing:
            kept = done = store.count()
            how.progress(done, total)
            for finished in playing.rounds() if kept < total else ():
                store.add(finished)
                done += len(finished)
                how.progress(done, total)
        store.put(pending=playing.pending)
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
            for number, seat in enumerate(fixture.seats):
                table = Table(fixture.game, len(fixture.seats), fixture.plays_series(number))
                due.setdefault(seat.entrant, {})[fixture.game.name] = table
    return due


def _try_entrants(
    experiment: Experiment,
    due: Mapping[Entrant, Mapping[str, Table]],
    context: RunContext,
    backend: Backend,
    how: RunOptions,
) -> None:
    """On the workers, where they are to play.

    A submission is not tried, as a broken one forfeits. Nor is a model, whose replies cost money.
    """
    for entrant, tables in due.items():
        entrant.check_games([game.game for game in experiment.games])
        for table in tables.values():
            if caution := entrant.caution_at(table.game.game):
                how.tell(caution)
    practice = experiment.settings.practice
    trials = {
        entrant: backend.executor.submit(try_entrant, entrant, [*at.values()], context, practice)
        for entrant, at in due.items()
        if not (entrant.submission or entrant.has_provider)
    }
    for entrant, trial in trials.items():
        while not backend.ended([trial]):
            pass
        try:
            trial.result()
        except backend.lost:
            raise EleusisError(f"several workers died while trying {entrant.name}") from None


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
    store.upgrade()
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
    store.put(families=experiment.families)


def differences(before: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    found = []
    for key in {**now, **before}:
        old, new = before.get(key), now.get(key)
        if isinstance(new, dict) and isinstance(old, dict):
            for name in {**old, **new}:
                what = "is new" if name not in old else "has changed" if name in new else "is gone"
                if old.get(name) != new.get(name):
                    found.append(f"the {key.removesuffix('s')} {name} {what}")
        elif old != new:
            old, new = ("off" if value is None else value for value in (old, new))
            found.append(f"{key} was {old} and is {new}")
    return found


def _versions() -> dict[str, str]:
    system = {"python": platform.python_version(), "system": platform.system()}
    return system | {library: version(library) for library in _LIBRARIES}
