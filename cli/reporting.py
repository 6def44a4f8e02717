"""`arena report`, `arena export` and `arena evaluate`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..api import named_records
from ..experiments.arena import evaluating
from ..experiments.arena.naming import entrants_of
from ..experiments.reports.formats import number
from ..experiments.reports.results import Results
from ..experiments.reports.summary import Row, grouped, mean_of
from ..support.errors import EleusisError
from ..support.files import make_folder, write_file
from ..support.spreadsheets import BYTE_ORDER_MARK, as_csv
from .arguments import Json, Seed, Workers, check_folder_of, players_in
from .output import heading, progress, say, say_json, say_rows, working
from .rankings import say_results
from .streams import write_data

ResultsFile = Annotated[Path, Argument(metavar="RESULTS", help="The file of a run.")]


def report(
    results: ResultsFile,
    html: Annotated[
        Path | None, Option("--html", "--out", help="The page: by default, beside the results.")
    ] = None,
    plots: Annotated[Path | None, Option(help="Also write the plots into this folder.")] = None,
    as_json: Json = False,
) -> None:
    """Rank the learners of a run, and write a page with the plots and every replay.

    Example: eleusis arena report run.db
    """
    from ..experiments.reports.plots import plots as draw

    run, page = Results(results), html or results.with_suffix(".html")
    _check_target(page, results)
    say_results(run, as_json)
    with working("Writing the page"):
        write_file(page, run.html())
        if plots:
            make_folder(plots)
            for kind in ("png", "pdf"):
                for name, picture in draw(run, run.ranking(), kind).items():
                    write_file(plots / f"{name}.{kind}", picture)
    if not as_json:
        say(f"\nThe page is {page}." + (f" The plots are in {plots}." if plots else ""))


def export(
    results: ResultsFile,
    format: Annotated[
        str, Option(help="csv, json, latex, records (the games) or transcripts.")
    ] = "csv",
    times: Annotated[bool, Option("--times", help="Add the times, which differ each run.")] = False,
    out: Annotated[Path | None, Option(help="Write a file, not standard output.")] = None,
) -> None:
    """Print a row for each learner in each round, or the ranking for LaTeX.

    Example: eleusis arena export run.db --format json
    """
    text = Results(results).export(format.lower(), times)
    if out:
        _check_target(out, results)
        write_file(out, BYTE_ORDER_MARK + text if format.lower() == "csv" else text)
    else:
        write_data(text)


def evaluate(
    records: Annotated[list[Path], Argument(help="Files of finished games, or folders of them.")],
    learners: Annotated[
        list[str] | None, Option("--learners", "--learner", help="As for arena run (bayes,tree).")
    ] = None,
    plays: Annotated[bool, Option("--plays", help="Show every play.")] = False,
    csv: Annotated[Path | None, Option(help="Write a row for each learner and play.")] = None,
    workers: Workers = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Replay finished games to learners, so that all see the same evidence.

    Example: eleusis arena evaluate match.json --learners bayes,my.py:Mine --plays
    """
    entrants = [e for name in players_in(learners or ["bayes,tree"]) for e in entrants_of(name)]
    games = named_records(records)
    if not games:
        raise EleusisError("there is no record (a .json file) in that folder")
    if csv:
        _check_target(csv, *records)
    evaluated = evaluating.evaluate(games, entrants, seed, workers)
    found = list(progress(evaluated, "Replaying", len(games) * len(entrants)))
    rows = evaluating.play_rows(one for one in found if not one["fault"])
    if csv and rows:
        write_file(csv, BYTE_ORDER_MARK + as_csv(rows, list(rows[0])))
    if as_json:
        say_json({"games": found})
    else:
        if plays:
            for one in found:
                _say_plays(one)
        _say_learners(found)
        _say_people(rows)
    raise Exit(int(any(one["fault"] for one in found)))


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


def _check_target(path: Path, *sources: Path) -> None:
    check_folder_of(path)
    if path.expanduser().resolve() in (source.expanduser().resolve() for source in sources):
        raise EleusisError(f"that would write over {path}; choose another name")
