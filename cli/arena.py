"""`arena run`, `arena verify` and `arena grade`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from ..experiments.arena import coordinator, verifying
from ..experiments.arena.coordinator import RunOptions
from ..experiments.arena.experiment import Experiment, checked_settings, make_experiment
from ..experiments.arena.settings import read_settings
from ..experiments.arena.submissions import submissions
from ..experiments.reports.grades import feedback_pages, grades
from ..experiments.reports.results import Results
from ..support.errors import EleusisError
from ..support.files import make_folder, write_file
from ..support.spreadsheets import BYTE_ORDER_MARK, as_csv
from ..support.wording import plural
from . import reporting
from .arguments import OTHER_PLAYERS, Json, Workers, entries, players_in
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
    Many, Option("--rules", "--rule", help="Library patterns, files, folders or text (classic/*).")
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
Update = Annotated[
    bool, Option("--update", help="After a change, drop the rounds that no longer belong.")
]
Retry = Annotated[bool, Option("--retry-forfeits", help="Play forfeited rounds again.")]


@app.command()
def run(
    experiment: ExperimentFile = None,
    learners: Learners = None,
    rules: Rules = None,
    games: Games = None,
    repeats: Repeats = None,
    seed: RunSeed = None,
    table: Annotated[
        str | None, Option(help="Seat the learners together: all, or every so many of them.")
    ] = None,
    opponents: Annotated[Many, Option(help="Who fills the table of one who plays alone.")] = None,
    seconds: Seconds = None,
    memory: Memory = None,
    prefix: Prefix = None,
    python: Python = None,
    out: Annotated[
        Path | None, Option(help="The results: run.db, or the experiment's name with .db.")
    ] = None,
    workers: Workers = None,
    cluster: Cluster = None,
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
    if table is not None and not re.fullmatch(r"all|\d{1,3}", table):
        raise EleusisError("--table takes a number of learners, or all")
    flags = {"learners": learners, "rules": rules, "games": games, "opponents": opponents}
    flags |= {"repeats": repeats, "seed": seed, "seconds": seconds, "memory": memory}
    seated = table and (table == "all" or int(table))
    settings = _settings(experiment, flags | {"prefix": prefix, "python": python, "table": seated})
    out = out or Path(f"{experiment.stem if experiment else 'run'}.db")
    with working("Reading the experiment"):
        made = make_experiment(settings, _folder(experiment), flagged=_given(flags))
    results = _run(made, out, RunOptions(workers, cluster, update, retry_forfeits=retry))
    say_results(results, as_json)
    if not as_json:
        say()
        say(f"The results are in {out}. For the full report: eleusis arena report {out}")
    raise Exit(int(results.finished < results.planned))


@app.command()
def verify(
    learner: Annotated[str, Argument(help="As in --learners of arena run.")],
    games: Games = None,
    seconds: Seconds = None,
    memory: Memory = None,
    as_json: Json = False,
) -> None:
    """Check that a learner will get through a run. Exits with 1 if it will not.

    Example: eleusis arena verify my.py:Mine
    """
    flags = {"games": games, "seconds": seconds, "memory": memory}
    made = make_experiment(_settings(None, flags) | {"learners": learner})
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
    out: Annotated[Path, Option(help="The folder for the grades and the pages.")] = Path("grades"),
    workers: Workers = None,
    cluster: Cluster = None,
    update: Update = False,
    retry: Retry = False,
    as_json: Json = False,
) -> None:
    """Grade a course. Run it again after a resubmission: only that entry is played anew.

    Example: eleusis arena grade submissions --rules secrets --seed 731904428861
    """
    flags = {"rules": rules, "games": games, "repeats": repeats, "seed": seed, "python": python}
    flags |= {"seconds": seconds, "memory": memory, "prefix": prefix}
    settings = _settings(experiment, flags)
    if settings.get("table"):
        raise EleusisError("entries are graded alone, so that none affects another; remove table")
    with working("Reading the submissions"):
        entrants = submissions(
            course.expanduser(), entry, checked_settings(settings), out.expanduser()
        )
        made = make_experiment(settings, _folder(experiment), entrants, _given(flags))
    loose = [p.name for p in course.expanduser().iterdir() if p.suffix in (".py", ".zip", ".gz")]
    if loose:
        warn(f"Not graded, since they are not in folders: {', '.join(sorted(loose))}")
    if "seed" not in settings:
        warn("With no --seed of your own, an entry could work out the deals.")
    make_folder(out / "feedback")
    how = RunOptions(workers, cluster, update, update_learners=True, retry_forfeits=retry)
    results = _run(made, out / "results.db", how)
    graded = grades(results, entrants)
    faulty = [entrant for entrant, row in zip(entrants, graded, strict=True) if row["forfeits"]]
    checked = verifying.verify_each(faulty, made.limits, made.games, workers)
    checks = dict(progress(checked, "Trying faulty entries on a practice rule", len(faulty)))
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


def _folder(experiment: Path | None) -> Path:
    return experiment.expanduser().parent if experiment else Path()


def _given(flags: dict[str, Any]) -> Sequence[str]:
    return [name for name, value in flags.items() if value is not None]


def _settings(experiment: Path | None, flags: dict[str, Any]) -> dict[str, Any]:
    given = {name: flags[name] for name in _given(flags)}
    splitters = {
        "learners": players_in,
        "opponents": players_in,
        "rules": entries,
        "games": entries,
    }
    lists = {name: split(given[name]) for name, split in splitters.items() if name in given}
    return (read_settings(experiment) if experiment else {}) | given | lists


def _run(experiment: Experiment, out: Path, how: RunOptions) -> Results:
    try:
        with meter("Playing") as show:
            played = coordinator.run(experiment, out, replace(how, tell=warn, progress=show))
    except KeyboardInterrupt:
        warn(f"Stopped. The finished rounds are in {out}; the same command resumes.")
        raise Exit(130) from None
    if played.kept:
        warn(f"Resumed: {plural(played.kept, 'round')} kept, {played.new:,} played now.")
    for name, reason in played.pending.items():
        warn(f"Rounds of {name} are pending, and not scored: {reason}")
    if played.left:
        warn(f"{plural(played.left, 'round')} left to play; the same command tries again.")
    return Results(out)


for command in (reporting.report, reporting.export, reporting.evaluate):
    app.command()(command)
