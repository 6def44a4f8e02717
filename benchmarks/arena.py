"""What the arena costs, and how it scales."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import psutil

from eleusis.grammar.layout import Layout
from eleusis.inducer.registry import make_learner
from eleusis.support.processes import family

from .timing import report

_BAYES = ["--learners", "bayes", "--rules", "benchmark/*", "--repeats", "3"]


def _eleusis(*arguments: str, sampled: bool = False) -> tuple[float, float]:
    """The seconds that a command takes and, if `sampled`, the peak MB of all its processes."""
    with TemporaryDirectory() as folder:
        Path(folder, "published.toml").write_text('deals = "published"')
        command, began, peak = [sys.executable, "-m", "eleusis", *arguments], perf_counter(), 0
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
            while sampled and process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, sum(one.memory_info().rss for one in family(process.pid)))
                sleep(0.25)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        return perf_counter() - began, peak / 2**20


def arena() -> None:
    print("The 78 benchmark deals for bayes, from the command's start to its end, in seconds")
    lawless = Layout.parse("5H 6C [KD] KD [KD] 2S 5H [6C]")
    make_learner("bayes").hypotheses(lawless)  # fills the cache
    bare, _ = _eleusis("benchmark", "--workers", "1")
    one, two = (
        _eleusis("arena", "run", "published.toml", *_BAYES, "--workers", workers)[0]
        for workers in "12"
    )
    report("baseline: the same rounds in one process, with no arena", f"{bare:.1f}")
    report("the arena, one worker", f"{one:.1f}")
    report("  it adds", f"{one / bare - 1:.1%}")
    report("the arena, two workers", f"{two:.1f}")
    report("  speed-up", f"{one / two:.2f} times")


def memory() -> None:
    print("Rounds of random at Solo, of one turn each, on two workers")
    peaks = []
    for rounds in (10_000, 100_000):
        flags = ["--learners", "random", "--game", "solo(turns=1)", "--repeats", f"{rounds // 8}"]
        taken, peak = _eleusis("arena", "run", *flags, "--workers", "2", sampled=True)
        label = f"{rounds:,} rounds{' (baseline)' * (not peaks)}: peak of all the processes"
        report(label, f"{peak:.0f} MB, {taken:.0f} s")
        peaks.append(peak)
    report("  growth", f"{peaks[1] / peaks[0] - 1:.1%}")
