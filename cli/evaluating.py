"""`arena evaluate`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..experiments.arena import evaluating
from ..experiments.arena.naming import entrants_of
from ..experiments.reports.formats import number
from ..experiments.reports.published_beliefs import model_beliefs, model_turns
from ..experiments.reports.summary import Row, grouped, mean_of
from ..support.errors import EleusisError
from ..support.files import write_file
from ..support.spreadsheets import BYTE_ORDER_MARK, as_csv
from . import published
from .arguments import Json, Seed, Workers, players_in, plot_format
from .output import heading, progress, say_json, say_rows
from .reporting import check_target


def evaluate(
    records: Annotated[
        list[Path],
        Argument(help="Files of finished games, the public benchmark's results.json, or folders."),
    ],
    learners: Annotated[
        list[str] | None, Option("--learners", "--learner", help="As for arena run (bayes,tree).")
    ] = None,
    plays: Annotated[bool, Option("--plays", help="Show every play.")] = False,
    csv: Annotated[Path | None, Option(help="Write a row for each learner and play.")] = None,
    only_beliefs: Annotated[
        bool, Option("--only-beliefs", help="Of a results.json: replay it to no learner.")
    ] = False,
    turns: Annotated[
        Path | None, Option(help="Of a results.json: write a CSV row for each of the turns.")
    ] = None,
    plot: Annotated[
        Path | None, Option(help="Of a results.json: draw boldness, as .png, .svg or .pdf.")
    ] = None,
    workers: Workers = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Replay finished games to learners, so that all see the same evidence.

    For a results.json of the public benchmark, also say what the model believed.

    \b
    Examples:
      eleusis arena evaluate match.json --learners bayes,my.py:Mine --plays
      eleusis arena evaluate one/results.json two/results.json --only-beliefs --plot bold.png
    """
    if only_beliefs and (learners or csv):
        raise EleusisError("--only-beliefs replays to no learner: leave out --learners and --csv")
    entrants = [e for name in players_in(learners or ["bayes,tree"]) for e in entrants_of(name)]
    games, runs = evaluating.read_games(records)
    if not games:
        raise EleusisError("there is no record (a .json file) in that folder")
    if not runs and (only_beliefs or turns or plot):
        raise EleusisError("--only-beliefs, --turns and --plot need a benchmark's results.json")
    _check_targets([path for path in (csv, turns, plot) if path], records)
    if plot:
        plot_format(plot)  # fail before the work, not after it
    found = []
    if not only_beliefs:
        evaluated = evaluating.evaluate(games, entrants, seed, workers)
        found = list(progress(evaluated, "Replaying", len(games) * len(entrants)))
    judged = (model_beliefs(run, every_turn=as_json or bool(turns)) for run in runs)
    models = list(progress(judged, "Judging beliefs", len(runs))) if runs else []
    rows = evaluating.play_rows(one for one in found if not one["fault"])
    _write_csv(csv, rows)
    _write_csv(turns, model_turns(models))
    if plot:
        published.write_plot(plot, models)
    if as_json:
        say_json({"games": found} | ({"models": models} if models else {}))
    else:
        if plays:
            for one in found:
                _say_plays(one)
        if found:
            _say_learners(found)
        _say_people(rows)
        if models:
            published.say_models(models, each_round=plays)
    raise Exit(int(any(one["fault"] for one in found)))


def _check_targets(targets: list[Path], records: list[Path]) -> None:
    in_folders = [file for path in records for file in path.expanduser().glob("*.json")]
    for place, target in enumerate(targets):
        check_target(target, *records, *in_folders, *targets[:place])


def _write_csv(path: Path | None, rows: list[Row]) -> None:
    if path and rows:
        write_file(path, BYTE_ORDER_MARK + as_csv(rows, list(rows[0])))


def _say_plays(evaluated: Row) -> None:
    heading(f"{evaluated['game']}, as {evaluated['learner']} sees it")
    rows = []
    for play in evaluated["plays"]:
        verdict = "accepted" if play["accepted"] else "refused"
        what = play["play"], play["by"], play["cards"], verdict
        figures = f"{play['chance']:.0%}", number(play["log_loss"]), number(play["information"])
        rows.append((*what, *figures, "yes" if play["has_rule"] else ""))
    titles = "play", "by", "card", "verdict", "chance", "log loss", "information", "has the rule"
    say_rows(rows, titles, [0, 4, 5, 6])


def _say_learners(found: list[Row]) -> None:
    heading("Learners")
    rows = []
    for one in chain.from_iterable(grouped(found, "game").values()):
        had = "never" if one["first_had_rule"] is None else f"after play {one['first_had_rule']}"
        rows.append((one["game"], one["learner"], number(one["log_loss"]), one["fault"] or had))
    say_rows(rows, ("game", "learner", "log loss", "first had the rule"), [2])


def _say_people(plays: list[Row]) -> None:
    """The first learner judges what each person's plays were worth."""
    judge = plays[0]["learner"] if plays else None
    people = grouped((play for play in plays if play["learner"] == judge and play["by"]), "by")
    if people:
        heading(f"How informative the plays were, in bits, as {judge} sees them")
        keys = "information", "most_information"
        rows = [(by, len(p), *(number(mean_of(p, k)) for k in keys)) for by, p in people.items()]
        say_rows(rows, ("player", "plays", "mean", "with the best card"), [1, 2, 3])
