"""From a row for each round to rankings, differences, curves and calibration."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import combinations, pairwise
from statistics import fmean
from typing import Any, TypeAlias

import numpy as np

from ...oracle.games import game_named
from ..arena.measures import BINS, IF_FORFEITED, IF_SILENT, NO_RULE
from .statistics import holm, interval, p_value

Row: TypeAlias = dict[str, Any]

SIGNIFICANT = 0.05
_SUMMED = (
    "wrong_guesses", "unproved", "unreadable", "cut_off", "prompt_tokens", "completion_tokens",
)  # fmt: skip
_RULE_EDGES = (0, 0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 0.95, 1.01)


def grouped(rows: Iterable[Row], key: str) -> dict[Any, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return dict(groups)


def mean_of(rows: Iterable[Row], key: str) -> float | None:
    values = [row[key] for row in rows if row[key] is not None]
    return fmean(values) if values else None


def mean_measure(rows: list[Row], key: str) -> float | None:
    """Accuracy or log loss over all the rounds, so that it never pays to crash or to keep silent.

    It is None for one that is never measured, as a player that only makes moves.
    """
    finished = [row[key] for row in rows if not row["forfeit"]]
    if rows[0]["rule"] == NO_RULE or set(finished) == {None}:
        return None
    values = [IF_SILENT[key] if value is None else value for value in finished]
    return fmean(values + [IF_FORFEITED[key]] * (len(rows) - len(finished)))


def _paired(rows: list[Row]) -> dict[str, list[Row]]:
    """Each learner's rows in one game, on the deals that all of them have finished."""
    learners, finished = grouped(rows, "learner"), []
    for own in learners.values():
        seats = Counter((row["rule"], row["repeat"]) for row in own)
        most = max(seats.values())
        finished.append({deal for deal, count in seats.items() if count == most})
    common = set.intersection(*finished)
    kept = {
        name: [row for row in own if (row["rule"], row["repeat"]) in common]
        for name, own in learners.items()
    }
    return kept if common else {}


def _means(own: list[Row]) -> tuple[str, list[float]]:
    """What is resampled, and the mean score of each. With one rule, it is the deals."""
    rules = grouped(own, "rule")
    units: dict[Hashable, list[Row]] = rules if len(rules) > 1 else grouped(own, "repeat")
    means = [fmean(row["score"] for row in some) for some in units.values()]
    return "rules" if len(rules) > 1 else "deals", means


def standings(rows: list[Row]) -> Iterator[tuple[str, list[tuple[str, list[Row]]]]]:
    """For each game, the learners from the best down, each with the rows that count."""
    for game, some in grouped(rows, "game").items():
        yield game, sorted(_paired(some).items(), key=lambda pair: -fmean(_means(pair[1])[1]))


def bounds(values: list[float]) -> Row:
    low, high = interval(values) if len(values) > 1 else (None, None)
    return {"low": low, "high": high}


def ranking(rows: list[Row]) -> list[Row]:
    ranked = []
    for game, learners in standings(rows):
        scores = [fmean(_means(own)[1]) for _, own in learners]
        for (learner, own), score in zip(learners, scores, strict=True):
            over, means = _means(own)
            row = {"game": game, "rank": scores.index(score) + 1, "learner": learner}
            row |= {"score": score, **bounds(means), "over": over, "rounds": len(own)}
            ranked.append(row | _figures(own))
    return ranked


def _figures(rows: list[Row]) -> Row:
    figures: Row = {"found": mean_of(rows, "found")}
    figures |= {key: mean_measure(rows, key) for key in ("accuracy", "log_loss")}
    figures["forfeits"] = sum(bool(row["forfeit"]) for row in rows)
    for key in _SUMMED:
        figures[key] = sum(row[key] for row in rows)
    moves = sum(row["moves"] for row in rows)
    figures["seconds_a_move"] = sum(row["seconds"] for row in rows) / moves if moves else None
    figures["slowest"] = max(row["slowest"] for row in rows) or None
    return figures


def is_a_model(ranked: Row) -> bool:
    """Whether it has reported on tokens or replies."""
    return any(ranked[key] for key in ("prompt_tokens", "unreadable", "cut_off"))


def differences(rows: list[Row]) -> list[Row]:
    found = []
    for game, learners in standings(rows):
        means = {learner: _means(own)[1] for learner, own in learners}
        gaps = {(a, b): np.subtract(means[a], means[b]).tolist() for a, b in combinations(means, 2)}
        adjusted = holm([p_value(gap) for gap in gaps.values()])
        found += [
            {"game": game, "learner": a, "other": b, "difference": fmean(gap)}
            | bounds(gap)
            | {"p": p, "significant": p < SIGNIFICANT}
            for ((a, b), gap), p in zip(gaps.items(), adjusted, strict=True)
        ]
    return found


def shown_pairs(ranked: list[Row], pairs: list[Row], most: int) -> list[Row]:
    """With more than so many learners, only neighbours in the ranking."""
    neighbours = set(pairwise(row["learner"] for row in ranked))
    return [p for p in pairs if len(ranked) <= most or (p["learner"], p["other"]) in neighbours]


def curves(seats: Iterable[Row]) -> list[Row]:
    """The mean accuracy over all rounds, after each number of plays.

    Silent and forfeited rounds count as in `mean_measure`, and one that has ended keeps its last
    value. So the total is what the rounds start with, plus their rises up to that play.
    """
    rises: dict[tuple[str, str], dict[int, float]] = defaultdict(lambda: defaultdict(float))
    starts: dict[tuple[str, str], float] = defaultdict(float)
    rounds: Counter[tuple[str, str]] = Counter()
    longest: Counter[str] = Counter()
    for seat in seats:
        key, forfeited = (seat["game"], seat["learner"]), seat.get("forfeit")
        before = (IF_FORFEITED if forfeited else IF_SILENT)["accuracy"]
        starts[key] += before
        rounds[key] += 1
        if forfeited:
            continue
        for plays, accuracy in seat["curve"].items():
            rises[key][int(plays)] += accuracy - before
            before = accuracy
            longest[seat["game"]] = max(longest[seat["game"]], int(plays))
    found = []
    for (game, learner), own in sorted(rises.items()):
        total, counted = starts[game, learner], rounds[game, learner]
        for plays in range(min(own), longest[game] + 1):
            total += own[plays]
            about = {"game": game, "learner": learner, "plays": plays, "rounds": counted}
            found.append(about | {"accuracy": round(total / counted, 6)})
    return found


def forecasts_in(turns: Iterable[Row]) -> list[tuple[float, bool]]:
    """The confidence in each tentative rule that has one, and whether that rule was right."""
    pairs = ((turn.get("confidence"), turn.get("right")) for turn in turns)
    return [(given, right) for given, right in pairs if given is not None and right is not None]


def calibration(seats: Iterable[Row], games: Mapping[str, Row]) -> list[Row]:
    bins: dict[tuple[str, str], Any] = defaultdict(lambda: np.zeros((BINS, 3)))

    def add(of: str, learner: str, given: float, came_true: bool) -> None:
        bins[of, learner][bisect_right(_RULE_EDGES, given) - 1] += 1, given, came_true

    for seat in seats:
        bins["cards", seat["learner"]] += seat["calibration"]
        game = games.get(seat["game"], {"game": "delfy"})
        ends = game_named(game["game"]).guesses_in_play(game)
        # Where a right guess ends the round, only the unsolved ones state a last probability.
        if seat["probability"] is not None and not ends:
            add("rules", seat["learner"], seat["probability"], seat["found"])
        for confidence, right in forecasts_in(seat.get("turns", ())):
            add("turns", seat["learner"], confidence, right)
    return [
        {"of": of, "learner": learner, "count": int(n), "given": given / n, "true": true / n}
        for of, learner in sorted(bins)
        for n, given, true in bins[of, learner].tolist()
        if n
    ]


def forfeits(rows: Iterable[Row]) -> list[Row]:
    """For each learner and kind of fault: how many, and the first."""
    return [
        {"learner": learner, "forfeit": kind, "count": len(some)}
        | {"cause": some[0]["cause"], "round": some[0]["round"]}
        for learner, own in grouped((row for row in rows if row["forfeit"]), "learner").items()
        for kind, some in grouped(own, "forfeit").items()
    ]
