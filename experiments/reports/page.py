"""The report as one HTML page."""

import gzip
import json
from base64 import b64encode
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

from ...oracle.moves import Move
from ...oracle.record_files import secret_in
from ..arena.protocol import CAUSES
from .breakdowns import family_table
from .formats import BELIEF_LINES, render
from .plots import MOST_LINES, plots
from .stored_run import StoredRun, all_forfeits, round_ids, stored_rounds
from .summary import Row, grouped, is_a_model, mean_of, shown_pairs

ROUNDS_IN_A_BUNDLE = 200  # the page unpacks only the bundle that is asked for
ALL_PAIRS_UP_TO = 8
_PLOTS_OF_A_GAME = ("curves", "boldness", "experience")


def report_page(results: StoredRun) -> str:
    rows, ranking = results.rows(), results.ranking()
    differences, by_game = grouped(results.differences(), "game"), grouped(rows, "game")
    pictures = {
        name: b64encode(svg).decode() for name, svg in plots(results, ranking, "svg").items()
    }
    numbers = {game: number for number, game in enumerate(results.experiment["games"], 1)}
    beliefs, families = grouped(results.beliefs(), "game"), grouped(results.families(), "game")
    dealer = grouped(results.dealer_scores(), "game")
    games = [
        {
            "name": game,
            "ranking": list(_with_bars(ranked)),
            "differences": shown_pairs(ranked, differences.get(game, []), ALL_PAIRS_UP_TO),
            "heat": _heat(by_game[game], [row["learner"] for row in ranked]),
            "beliefs": beliefs.get(game, []),
            "families": family_table(families.get(game, [])),
            "dealer": {row["rule"]: row["dealer_score"] for row in dealer.get(game, [])},
        }
        | {name: pictures.get(f"{name}-{numbers[game]}") for name in _PLOTS_OF_A_GAME}
        for game, ranked in grouped(ranking, "game").items()
    ]
    return render(
        "report.html",
        title=Path(results.path).name,
        results=results,
        games=games,
        pictures=pictures,
        most_lines=MOST_LINES,
        forfeits=all_forfeits(results),
        causes=CAUSES,
        belief_lines=BELIEF_LINES,
        models=[row for row in ranking if is_a_model(row)],
        replays=_replays(results, rows),
    )


def _with_bars(ranked: list[Row]) -> Iterator[Row]:
    """Where each score and its interval lie, in hundredths of the table's range."""
    ends = [row[key] for row in ranked for key in ("low", "score", "high") if row[key] is not None]
    least, width = min(ends), max(ends) - min(ends) or 1
    for row in ranked:
        values = (row["score"] if row[k] is None else row[k] for k in ("low", "score", "high"))
        yield row | {"bar": [round(100 * (value - least) / width, 1) for value in values]}


def _heat(rows: list[Row], learners: list[str]) -> list[Row]:
    """A line for each rule, the easiest first."""
    lines = []
    for rule, some in grouped(rows, "rule").items():
        found = {name: _cell(name, own) for name, own in grouped(some, "learner").items()}
        cells = [found.get(name) for name in learners]
        lines.append({"rule": rule, "cells": cells, "mean": fmean(row["score"] for row in some)})
    filled = [cell for line in lines for cell in line["cells"] if cell]
    least, most = (end(cell["score"] for cell in filled) for end in (min, max))
    for cell in filled:
        cell["shade"] = round((cell["score"] - least) / (most - least or 1), 2)
    return sorted(lines, key=lambda line: -line["mean"])


def _cell(learner: str, rows: list[Row]) -> Row:
    forfeited = any(row["forfeit"] for row in rows)
    return {"learner": learner, "score": mean_of(rows, "score"), "forfeited": forfeited}


def _replays(results: StoredRun, rows: list[Row]) -> dict[str, Any]:
    ids = round_ids(results)
    places = {name: place for place, name in enumerate(ids)}
    keys = ("game", "rule", "learner", "repeat", "seat", "score", "round")
    index = [[*(row[key] for key in keys), places[row["round"]]] for row in rows]
    rounds, bundles = map(_replay, stored_rounds(results, ids)), []
    while bundle := list(islice(rounds, ROUNDS_IN_A_BUNDLE)):
        bundles.append(_packed(bundle))
    return {"index": _packed(index), "bundles": bundles, "size": ROUNDS_IN_A_BUNDLE}


def _replay(stored: Row) -> Row:
    """A step is a stored move with the layout's length after it, so the page needs no game."""
    record, judgements, steps = stored["record"], iter(stored["record"]["judgements"]), []
    notes = [iter(seat["turns"]) for seat in stored["seats"]]
    for data, length in zip(record["moves"], record["lengths"], strict=True):
        step = data | {"length": length}
        if (guessed := Move.from_json(data).guessed) is not None:
            step |= {"guess": guessed, "judged": _verdict(next(judgements))}
        if next(notes[data["seat"]], {}).get("default_move"):
            step["by_default"] = True
        steps.append(step)
    keys = ("score", "forfeit", "cause", "hypothesis", "found", "curve", "log", "transcript")
    return {
        "round": stored["round"],
        "secret": secret_in(record),
        "layout": record["layout"],
        "steps": steps,
        "seats": [
            {"name": name} | {key: seat[key] for key in keys}
            for name, seat in zip(record["players"], stored["seats"], strict=True)
        ],
    }


def _verdict(judgement: Row) -> str:
    if not judgement["right"]:
        return "wrong"
    return "right" if judgement["depth"] is None else "accepted unproved"


def _packed(data: object) -> str:
    return b64encode(gzip.compress(json.dumps(data).encode(), 6, mtime=0)).decode()
