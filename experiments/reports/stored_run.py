"""The results of a run, as plain rows."""

import os
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import compress
from typing import Any

from ...oracle.games import game_named
from ...oracle.moves import Move
from ...oracle.record_files import read_round
from ...oracle.records import Record
from ...support.errors import EleusisError, quoted
from ..arena.measures import NO_RULE
from ..arena.store import OPTIONAL_DETAILS, Store, reading, unpack
from ..turns import Turn, turns_of
from . import breakdowns, summary
from .beliefs import belief_figures, information_figures, place_in_sample
from .summary import Row, forecasts_in
from .turn_rows import turn_rows

_STORED = (
    "learner", "rule", "game", "repeat", "score", "round", "seat", "forfeit", "cause",
    "hypothesis", "probability", "found", "accuracy", "log_loss", "moves", "wrong_guesses",
    "unreadable", "prompt_tokens", "completion_tokens",
)  # fmt: skip
_BELIEFS = ("first_had_rule", "no_stakes_score", "turns_waited")
COLUMNS = (*_STORED, "unproved", "cut_off", "dealer_score", "family", "experience", *_BELIEFS)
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
            self._families: dict[str, str] = store.get("families") or {}
        if not self.experiment:
            raise EleusisError(f"the run in {path} never began; run it again")

    @cached_property
    def _rows(self) -> list[Row]:
        names = ", ".join((*_STORED, *TIMES, "details"))
        query = f"SELECT {names} FROM seats JOIN rounds USING (round) WHERE NOT opponent"
        with reading(self.path) as store:
            rows = [_with_figures(_with_details(row)) for row in store.connection.execute(query)]
            unproved, dealer = _from_records(store)
        rules = [rule for rule in self.experiment["rules"] if rule != NO_RULE]
        series = {rule: n for n, rule in enumerate(rules) if self.experiment.get("series")}
        for row in rows:
            row["unproved"] = unproved[row["round"], row["seat"]]
            row["dealer_score"] = dealer.get(row["round"])
            row["family"] = self._families.get(row["rule"])
            row["experience"] = series.get(row["rule"])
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
        """For `cards`, `rules` and `turns`: the probability given, and the share come true."""
        return summary.calibration(self._details(), self.experiment["games"])

    def families(self) -> list[Row]:
        """For each game and learner, its score on each family of rules."""
        return breakdowns.families(self._rows)

    def experience(self) -> list[Row]:
        """For each game and learner in a series, its score at each stage."""
        return breakdowns.experience(self._rows)

    def dealer_scores(self) -> list[Row]:
        """For each game in which the dealer scores, the mean of that for each rule."""
        with reading(self.path) as store:
            found = store.connection.execute("SELECT round FROM seats WHERE forfeit IS NOT NULL")
            forfeited = {name for (name,) in found}
        return breakdowns.dealer_scores(self._rows, forfeited)

    def beliefs(self) -> list[Row]:
        """For each game and learner, what it believed. It takes some seconds for each."""
        return [dict(row) for row in self._beliefs]

    @cached_property
    def _beliefs(self) -> list[Row]:
        found = []
        for game, ranked in summary.standings(self._rows):
            for learner, own in ranked:
                if judged := [row for row in own if row["beliefs"]]:
                    figures = belief_figures(judged) | information_figures(self._sample(judged))
                    found.append({"game": game, "learner": learner} | figures)
        return found

    def _sample(self, rows: list[Row]) -> Iterator[Iterator[Turn]]:
        """These seats' own moves, round by round."""
        for row in sorted(rows, key=lambda row: place_in_sample(row["rule"], row["repeat"])):
            if not row["forfeit"]:
                turns = (t for t in turns_of(self.record(row["round"])) if t.seat == row["seat"])
                yield (turn for turn in turns if turn.number not in row["default_moves"])

    def turns(self) -> list[Row]:
        """One for each turn of each seat, the opponents' too. It takes about 7 ms for each."""
        return [row for one in stored_rounds(self, round_ids(self)) for row in turn_rows(one)]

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


def _with_figures(seat: Row) -> Row:
    """Without the bulk of its details."""
    kept = (*_STORED, *TIMES, "cut_off", "beliefs", "our_learners")
    figures = {name: seat["beliefs"].get(name) for name in _BELIEFS}
    figures["forecasts"] = forecasts_in(seat["turns"])
    turns = enumerate(seat["turns"], 1)
    figures["default_moves"] = [number for number, turn in turns if turn.get("default_move")]
    return {name: seat[name] for name in kept} | figures


def _from_records(store: Store) -> tuple[Counter[tuple[str, int]], dict[str, int]]:
    """By round and seat, the guesses that were accepted unproved; by round, the dealer's score."""
    counts: Counter[tuple[str, int]] = Counter()
    dealer = {}
    dealer_scores_in = cache(_dealer_scores_in)  # to look for a missing game is slow
    for name, packed in store.connection.execute("SELECT round, record FROM rounds"):
        record = unpack(packed)
        if dealer_scores_in(record["game"]):
            dealer[name] = record["scores"]["dealer"]
        unproved = [one["right"] and one["depth"] is not None for one in record["judgements"]]
        if any(unproved):
            guesses = (move for move in record["moves"] if Move.from_json(move).guessed is not None)
            counts.update((name, guess["seat"]) for guess in compress(guesses, unproved))
    return counts, dealer


def _dealer_scores_in(game: str) -> bool:
    try:
        return game_named(game).dealer_scores
    except EleusisError:  # a run's rows can be read where its game is not installed
        return False


def our_learners_in(results: StoredRun) -> dict[str, list[str]]:
    """By entrant, those of our learners that its code has called."""
    return {
        entrant: sorted({name for row in own for name in row["our_learners"]})
        for entrant, own in summary.grouped(results._rows, "learner").items()
    }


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
    return dict(seat) | OPTIONAL_DETAILS | unpack(seat["details"])
