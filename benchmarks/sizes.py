"""What ten times the input costs, and how soon input past a limit is refused."""

from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from eleusis.api import play_round, run_experiment
from eleusis.grammar.analysis.walks import random_turns
from eleusis.grammar.library import load_rule
from eleusis.oracle.record_files import write_records
from eleusis.support.files import LARGEST_FILE

from .timing import measure, report

_RULE = "classic/red_after_even"
_TOO_MUCH = {
    "a rule of 1 MB": ("check", "card is red or " * 70_000 + "true"),
    "a rule nested 10,000 deep": ("check", "not " * 10_000 + "true"),
    "a rule that expands past 20,000 parts": (
        "check",
        "; ".join(f"sum(rank * card.rank + {n} in last 60) > 5" for n in range(1000)),
    ),
    "a layout of 3,000,000 plays": ("induce", "5H " * 3_000_000),
    "a log of 150,000 plays": ("induce", "card,verdict\n" + "5H,yes\n" * 150_000),
    "a record of 60 MB": ("replay", " " * 2 * LARGEST_FILE),
}


def _layout(file: Path, plays: int) -> None:
    *_, layout = random_turns(load_rule(_RULE), Random(0), plays - 1)
    file.write_text(str(layout))


def _record(file: Path, rounds: int) -> None:
    file.write_text(
        write_records([play_round("eleusis", load_rule(_RULE), ["random"] * 3)] * rounds)
    )


def _results(file: Path, rounds: int) -> None:
    run_experiment({"learners": "random", "games": "solo(turns=5)", "repeats": rounds // 8}, file)


def sizes() -> None:
    jobs: dict[str, tuple[Callable[[Path, int], None], int, str]] = {
        f"judge {_RULE}": (_layout, 10_000, "plays"),
        "induce": (_layout, 1_000, "plays"),
        "replay": (_record, 200, "rounds"),
        "arena report": (_results, 800, "rounds"),
    }
    print("Whole commands, from start to end")
    report("baseline: eleusis --help", f"{min(measure('--help')[0] for _ in range(3)):.2f} s")
    with TemporaryDirectory() as folder:
        for command, (make, size, unit) in jobs.items():
            for count in (size, 10 * size):
                make(file := Path(folder, f"{make.__name__}{count}"), count)
                taken, peak = measure(*command.split(), file)
                report(f"{command}: {count:,} {unit}", f"{taken:.1f} s, {peak:.0f} MB")

    refusals()


def refusals() -> None:
    print("Refusals")
    with TemporaryDirectory() as folder:
        for label, (command, text) in _TOO_MUCH.items():
            (file := Path(folder, "large")).write_text(text)
            taken, peak = measure(command, file, code=2)
            report(label, f"{taken:.1f} s, {peak:.0f} MB")
