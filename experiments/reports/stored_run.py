"""The results of a run, as plain rows."""

import os
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import compress
from typing import Any

from ...oracle.moves import Move
from ...oracle.record_files import read_round
from ...oracle.records import Record
from ...support.errors import EleusisError, quoted
from ..arena.store import Store, reading, unpack
from . import summary
from .summary import Row

_STORED = (
    "learner", "rule", "game", "repeat", "score", "round", "seat", "forfeit", "cause",
    "hypothesis", "probability", "found", "accuracy", "log_loss", "moves", "wrong_guesses",
    "unreadable", "prompt_tokens", "completion_tokens",
)  # fmt: skip
COLUMNS = (*_STORED, "unproved")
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
        names = (*_STORED, *TIMES)
        query = f"SELECT {', '.join(names)} FROM seats JOIN rounds USING (round) WHERE NOT opponent"
        with reading(self.path) as store:
            rows = [dict(row) for row in store.connection.execute(query)]
            unproved = _unproved(store)
        for row in rows:
            row["unproved"] = unproved[row["round"], row["seat"]]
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
            "SELECT details, game, learner, probability, found, forfeit"
            " FROM seats JOIN rounds USING (round) WHERE NOT opponent ORDER BY round, seat"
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


def _unproved(store: Store) -> Counter[tuple[str, int]]:
    """By round and seat, the guesses that were accepted because the search found no difference."""
    counts: Counter[tuple[str, int]] = Counter()
    for name, packed in store.connection.execute("SELECT round, record FROM rounds"):
        record = unpack(packed)
        unproved = [one["right"] and one["depth"] is not None for one in record["judgements"]]
        if any(unproved):
            guesses = (move for move in record["moves"] if Move.from_json(move).guessed is not None)
            counts.update((name, guess["seat"]) for guess in compress(guesses, unproved))
    return counts


def all_forfeits(results: StoredRun) -> list[Row]:
    """Those of the opponents too, as they change the learners' scores."""
    query = (
        "SELECT learner || ' (an opponent)' AS learner, forfeit, cause, round FROM seats"
        " WHERE opponent AND forfeit IS NOT NULL ORDER BY round, seat"
    )
    with reading(results.path) as store:
        opponents = [dict(row) for row in store.connection.execute(query)]
    return summary.forfeits([*results.rows(), *opponents])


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
