"""`arena report` and `arena export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..experiments.reports.export import SPREADSHEETS
from ..experiments.reports.results import Results
from ..support.errors import EleusisError
from ..support.files import make_folder, write_file
from ..support.spreadsheets import BYTE_ORDER_MARK
from .arguments import Json, check_folder_of
from .output import say, working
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
    check_target(page, results)
    with working("Weighing the cards that were played"):
        run.beliefs()
    say_results(run, as_json, in_full=True)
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
        str, Option(help="csv, json, latex, records (the games), transcripts or turns.")
    ] = "csv",
    times: Annotated[bool, Option("--times", help="Add the times, which differ each run.")] = False,
    out: Annotated[Path | None, Option(help="Write a file, not standard output.")] = None,
) -> None:
    """Print a row for each learner in each round, or for each turn; or the ranking for LaTeX.

    Example: eleusis arena export run.db --format json
    """
    if out:
        check_target(out, results)
    with working("Exporting"):
        text = Results(results).export(format.lower(), times)
    if out:
        write_file(out, BYTE_ORDER_MARK + text if format.lower() in SPREADSHEETS else text)
    else:
        write_data(text)


def check_target(path: Path, *sources: Path) -> None:
    check_folder_of(path)
    if path.expanduser().resolve() in (source.expanduser().resolve() for source in sources):
        raise EleusisError(f"that would write over {path}; choose another name")
