"""The results of a run, as plain rows."""

import os
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ...oracle.record_files import read_round
from ...oracle.records import Record
from ...support.errors import EleusisError, quoted
from ..arena.store import reading, unpack
from . import summary
from .summary import Row

COLUMNS = (
    "learner", "rule", "game", "repeat", "score", "round", "seat", "forfeit", "cause",
    "hypothesis", "probability", "found", "accuracy", "log_loss", "moves", "wrong_guesses",
    "unreadable", "prompt_tokens", "completion_tokens",
)  # fmt: skip
TIMES = ("seconds", "slowest")


class StoredRun:
    """The part of `Results` that reads the file. Pages and exports are built on it."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = path
        with reading(path) as store:
            self.experiment: dict[str, Any] = store.get("experiment")
            self.versions: list[dict[str, Any]] = store.get("versions")
            self.pending: dict[str, str] = store.get("pending")
            self.planned: int = store.get("rounds")
            self.finished = store.count()
        if not self.experiment:
            raise EleusisError(f"the run in {path} never began; run it again")

    @cached_property
    def _rows(self) -> list[Row]:
        names = (*COLUMNS, *TIMES)
        query = f"SELECT {', '.join(names)} FROM seats JOIN rounds USING (round) WHERE NOT opponent"
        with reading(self.path) as store:
            rows = [dict(row) for row in store.connection.execute(query)]
        # Each game, rule and learner by its place in the experiment.
        places = {
            column: {name: place for place, name in enumerate(self.experiment[f"{column}s"])}
            for column in ("game", "rule", "learner")
        }

        def order(row: Row) -> tuple[Any, ...]:
            game, rule, learner = (places[column][row[column]] for column in places)
            return game, rule, row["repeat"], learner, row["seat"], row["round"]

        # A run that goes on may have been extended since this was opened.
        known = [row for row in rows if all(row[column] in places[column] for column in places)]
        return [row | {"found": bool(row["found"])} for row in sorted(known, key=order)]

    def rows(self, times: bool = False) -> list[Row]:
        """One for each learner in each round. Without `times`, a repeated run gives the same."""
        names = (*COLUMNS, *TIMES) if times else COLUMNS
        return [{name: row[name] for name in names} for row in self._rows]

    def ranking(self) -> list[Row]:
        """For each game, the learners from the best down, on the deals that all have finished."""
        return summary.ranking(self._rows)

    def differences(self) -> list[Row]:
        """For each game, each pair of learners: how far `learner` is ahead of `other`."""
        return summary.differences(self._rows)

    def curves(self) -> list[Row]:
        """The mean accuracy on unseen cards after so many plays."""
        return summary.curves(self._details())

    def calibration(self) -> list[Row]:
        """For `cards` and for `rules`: the probability that was given, and the share come true."""
        return summary.calibration(self._details(), self.experiment["games"])

    def _details(self) -> Iterator[Row]:
        query = (
            "SELECT details, game, learner, probability, found FROM seats JOIN rounds USING (round)"
            " WHERE NOT opponent AND forfeit IS NULL ORDER BY round, seat"
        )
        with reading(self.path) as store:
            yield from map(_with_details, store.connection.execute(query))

    def record(self, round: str) -> Record:
        """The game itself, by the `round` of a row."""
        return read_round(next(stored_rounds(self, [round]))["record"])

    def logs(self, round: str) -> list[Row]:
        """For each seat of that round, what it printed and, for a model, its transcript."""
        seats = next(stored_rounds(self, [round]))["seats"]
        return [{key: s[key] for key in ("seat", "learner", "log", "transcript")} for s in seats]


def round_ids(results: StoredRun) -> list[str]:
    return list(dict.fromkeys(row["round"] for row in results.rows()))


def stored_rounds(results: StoredRun, ids: list[str]) -> Iterator[Row]:
    """All that is stored of these rounds."""
    with reading(results.path) as store:
        for name in ids:
            query = "SELECT round, game, rule, repeat, record FROM rounds WHERE round = ?"
            found = store.connection.execute(query, [name]).fetchone()
            if not found:
                raise EleusisError(f"there is no round {quoted(name)}; an export lists them")
            query = "SELECT * FROM seats WHERE round = ? ORDER BY seat"
            seats = list(map(_with_details, store.connection.execute(query, [name])))
            yield dict(found) | {"record": unpack(found["record"]), "seats": seats}


def _with_details(seat: Any) -> Row:
    return dict(seat) | unpack(seat["details"])
