"""`arena run`, `arena verify` and `arena grade`."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option, Typer

from ..experiments.arena import coordinator, verifying
from ..experiments.arena.backends import AT_ONCE, WAIT, RunOptions
from ..experiments.arena.experiment import Experiment, checked_settings, make_experiment
from ..experiments.arena.settings import Settings, read_settings
from ..experiments.arena.submissions import submissions
from ..experiments.presets import PRESETS
from ..experiments.reports.grades import feedback_pages, grades
from ..experiments.reports.results import Results
from ..experiments.reports.summary import Row
from ..support.errors import EleusisError
from ..support.files import make_folder, write_file
from ..support.spreadsheets import BYTE_ORDER_MARK, as_csv
from ..support.wording import plural
from . import evaluating, reporting
from .arguments import OTHER_PLAYERS, AtOnce, Json, Workers, entries, players_in, rule_entries
from .output import meter, progress, say, say_json, say_rows, warn, working
from .rankings import say_grades, say_results

app = Typer(
    no_args_is_help=True,
    help="Compare learners, your own too, on the same deals.\n\n"
    "Example: eleusis arena run --learners bayes,my.py:Mine --out run.db",
)

ExperimentFile = Annotated[
    Path | None, Argument(metavar="[EXPERIMENT]", help="A TOML file. Flags override it.")
]
Many = list[str] | None
_WHO = f"Ours; or {OTHER_PLAYERS}. 'bayes(noise=0|0.02)' is a sweep."
Learners = Annotated[Many, Option("--learners", "--learner", help=_WHO)]
Rules = Annotated[
    Many, Option("--rules", "--rule", help="Library patterns, files, folders, banks or text.")
]
Games = Annotated[Many, Option("--game", "--games", help="As in solo,delfy or 'solo(turns=60)'.")]
Repeats = Annotated[int | None, Option(help="Deals for each rule and game (3).")]
RunSeed = Annotated[int | None, Option("--seed", help="Decides all the deals (0).")]
Seconds = Annotated[float | None, Option(help="The time limit for each answer (60).")]
Memory = Annotated[int | None, Option(help="The memory limit for each learner, in MB (2048).")]
Prefix = Annotated[
    str | None, Option(help="Runs others' code under this command; {folder} is the entry's.")
]
Python = Annotated[str | None, Option(help="The Python to run under --prefix.")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler to run on.")]
Wait = Annotated[float, Option(min=0, help="Seconds to wait while the cluster has no worker.")]
Watch = Annotated[
    Many, Option(help="Files, folders or patterns that your learners read, such as weights.")
]
Practice = Annotated[
    bool | None,
    Option("--practice/--no-practice", help="Your learners first play a practice round (yes)."),
]
Update = Annotated[
    bool, Option("--update", help="After a change, drop the rounds that no longer belong.")
]
Series = Annotated[
    bool | None,
    Option("--series/--no-series", help="One instance meets the rules in order, and learns (no)."),
]
Retry = Annotated[bool, Option("--retry-forfeits", help="Play forfeited rounds again.")]


@app.command()
def run(
    context: Context,
    experiment: ExperimentFile = None,
    learners: Learners = None,
    rules: Rules = None,
    games: Games = None,
    repeats: Repeats = None,
    seed: RunSeed = None,
    preset: Annotated[
        str | None, Option(help=f"A public benchmark's protocol: {' or '.join(PRESETS)}.")
    ] = None,
    series: Series = None,
    table: Annotated[str | None, Option(help="Seat learners together: all, or so many.")] = None,
    opponents: Annotated[Many, Option(help="Who fills the table of one who plays alone.")] = None,
    seconds: Seconds = None,
    memory: Memory = None,
    prefix: Prefix = None,
    python: Python = None,
    watch: Watch = None,
    practice: Practice = None,
    out: Annotated[Path | None, Option(help="The results: run.db, or EXPERIMENT.db.")] = None,
    workers: Workers = None,
    at_once: AtOnce = AT_ONCE,
    cluster: Cluster = None,
    wait: Wait = WAIT,
    update: Update = False,
    retry: Retry = False,
    as_json: Json = False,
) -> None:
    """Run an experiment, or resume it. Exits with 1 if rounds are left pending.

    \b
    Examples:
      eleusis arena run experiment.toml
      eleusis arena run --learners random,tree --rules 'classic/*' --game solo --out run.db
    """
    out = out or Path(f"{experiment.stem if experiment else 'run'}.db")
    with working("Reading the experiment"):
        made = make_experiment(*_settings(context))
    how = RunOptions(workers, cluster, update, retry_forfeits=retry, wait=wait, at_once=at_once)
    results = _run(made, out, how)
    say_results(results, as_json)
    if not as_json:
        say()
        say(f"The results are in {out}. For the full report: eleusis arena report {out}")
    raise Exit(int(results.finished < results.planned))


@app.command()
def verify(
    context: Context,
    learner: Annotated[str, Argument(help="As in --learners of arena run.")],
    games: Games = None,
    seconds: Seconds = None,
    memory: Memory = None,
    as_json: Json = False,
) -> None:
    """Check that a learner will get through a run. Exits with 1 if it will not.

    Example: eleusis arena verify my.py:Mine
    """
    made = make_experiment(_settings(context)[0] | {"learners": learner})
    with working("Checking"):
        checks = [
            (entrant.name, check)
            for entrant in made.learners
            for check in verifying.verify(entrant, made.limits, made.games if games else ())
        ]
    failed = [check for _, check in checks if not check.passed]
    if as_json:
        rows = [{"learner": name, **check._asdict()} for name, check in checks]
        say_json({"passed": not failed, "checks": rows})
    else:
        rows = [("ok" if c.passed else "FAILED", name, c.name, c.detail) for name, c in checks]
        say_rows(rows if len(made.learners) > 1 else [(mark, *rest) for mark, _, *rest in rows])
        if log := next((check.log for check in failed if check.log), ""):
            say(f"\nWhat it printed:\n{log.rstrip()[-3000:]}")
        say(f"\n{plural(len(failed), 'check')} failed." if failed else "\nIt is ready to run.")
    raise Exit(int(bool(failed)))


@app.command()
def grade(
    context: Context,
    course: Annotated[Path, Argument(metavar="FOLDER", help="It holds a folder for each entrant.")],
    experiment: ExperimentFile = None,
    entry: Annotated[
        str, Option(help="What to run in each: a file, file:Class or program:COMMAND.")
    ] = "learner.py",
    rules: Rules = None,
    games: Games = None,
    repeats: Repeats = None,
    seed: RunSeed = None,
    seconds: Seconds = None,
    memory: Memory = None,
    prefix: Prefix = None,
    python: Python = None,
    watch: Watch = None,
    out: Annotated[Path, Option(help="The folder for the grades and the pages.")] = Path("grades"),
    workers: Workers = None,
    cluster: Cluster = None,
    wait: Wait = WAIT,
    update: Update = False,
    retry: Retry = False,
    as_json: Json = False,
) -> None:
    """Grade a course. Run it again after a resubmission: only that entry is played anew.

    Example: eleusis arena grade submissions --rules secrets --seed 731904428861
    """
    course = course.expanduser()
    settings, folder, flagged = _settings(context)
    if settings.get("table"):
        raise EleusisError("entries are graded alone, so that none affects another; remove table")
    with working("Reading the submissions"):
        entrants = submissions(course, entry, checked_settings(settings), out.expanduser())
        made = make_experiment(settings, folder, flagged, entrants)
    loose = [p.name for p in course.iterdir() if p.suffix in (".py", ".zip", ".gz")]
    if loose:
        warn(f"Not graded, since they are not in folders: {', '.join(sorted(loose))}")
    if "seed" not in settings:
        warn("With no --seed of your own, an entry could work out the deals.")
    make_folder(out / "feedback")
    how = RunOptions(workers, cluster, update, update_learners=True, retry_forfeits=retry)
    results = _run(made, out / "results.db", how._replace(wait=wait))
    graded = grades(results, entrants)
    faulty = [entrant for entrant, row in zip(entrants, graded, strict=True) if row["forfeits"]]
    checked = verifying.verify_each(faulty, made.limits, made.games, workers)
    checks = dict(progress(checked, "Trying faulty entries on a practice rule", len(faulty)))
    _doubt_the_set_up(graded, checks)
    for name, page in feedback_pages(results, entrants, checks).items():
        write_file(out / "feedback" / f"{name}.html", page)
    write_file(out / "grades.csv", BYTE_ORDER_MARK + as_csv(graded, list(graded[0])))
    if as_json:
        say_json(graded)
    else:
        say_grades(graded)
        say(f"\nThe grades are in {out / 'grades.csv'}, and a page each in {out / 'feedback'}.")
        say(f"Keep {out / 'results.db'} to yourself: it holds the rules.")
    raise Exit(int(results.finished < results.planned))


def _doubt_the_set_up(graded: list[Row], checks: dict[str, list[verifying.Check]]) -> None:
    """An entry forfeits whatever the fault, so say where that may not be its own."""
    failed = [row["entrant"] for row in graded if row["forfeits"] == row["rounds"] > 0]
    if len(failed) == len(graded):
        warn("Every entry forfeited every round. Are --entry and the limits right?")
    for name in failed:
        if all(check.passed for check in checks[name]):
            warn(
                f"{name} forfeited every round, but passes its checks here. If the fault was the "
                "machine's or the cluster's, mend that and add --retry-forfeits."
            )


def _settings(context: Context) -> tuple[dict[str, Any], Path, list[str]]:
    """The settings, the folder of the experiment's file, and the settings that flags gave.

    A command's parameter that has a setting's name is read here, and overrides the file.
    """
    given = context.params
    flags = {
        name: given[name] for name in Settings.model_fields if given.get(name) not in (None, ())
    }
    for name in flags.keys() & {"learners", "opponents"}:
        flags[name] = players_in(flags[name])
    if "rules" in flags:
        flags["rules"] = rule_entries(flags["rules"])
    if "games" in flags:
        flags["games"] = entries(flags["games"])
    if "watch" in flags:
        flags["watch"] = [name for given in flags["watch"] for name in _file_names(given)]
    if "table" in flags:
        if not re.fullmatch(r"all|\d{1,3}", flags["table"]):
            raise EleusisError("--table takes a number of learners, or all")
        flags["table"] = True if flags["table"] == "all" else int(flags["table"])
    if not (file := given.get("experiment")):
        return flags, Path(), [*flags]
    return read_settings(file) | flags, Path(file).expanduser().parent, [*flags]


def _file_names(given: str) -> list[str]:
    """Split at commas, unless a file's own name has them."""
    return [given] if os.path.lexists(given) else [name.strip() for name in given.split(",")]


def _run(experiment: Experiment, out: Path, how: RunOptions) -> Results:
    try:
        with meter("Playing") as show:
            results = coordinator.run(experiment, out, how._replace(tell=warn, progress=show))
    except KeyboardInterrupt:
        warn(f"Stopped. The finished rounds are in {out}; the same command resumes.")
        raise Exit(130) from None
    for name, reason in results.pending.items():
        warn(f"Rounds of {name} are pending, and not scored: {reason}")
    if left := results.planned - results.finished:
        warn(f"{plural(left, 'round')} left to play; the same command tries again.")
    return results


for command in (reporting.report, reporting.export, evaluating.evaluate):
    app.command()(command)
