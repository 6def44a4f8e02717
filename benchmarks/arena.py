"""What the arena costs, and how it scales."""

from eleusis.experiments.published import DEALS, FIRST_SEEDS
from eleusis.experiments.rounds import run_round
from eleusis.grammar.layout import Layout
from eleusis.grammar.library import load_rule
from eleusis.inducer.registry import make_learner, make_player

from .timing import measure, report, seconds


def arena() -> None:
    print("The 78 benchmark deals for bayes, in seconds")
    lawless = Layout.parse("5H 6C [KD] KD [KD] 2S 5H [6C]")
    make_learner("bayes").hypotheses(lawless)  # fills the cache
    bare = seconds(_without_the_arena, repeats=1)
    one, two = (measure("benchmark", "--workers", count, every=0.25)[0] for count in (1, 2))
    report("baseline: the same rounds in this process, with no arena", f"{bare:.1f}")
    report("eleusis benchmark, one worker", f"{one:.1f}")
    report("  it adds", f"{one / bare - 1:.1%}")
    report("eleusis benchmark, two workers", f"{two:.1f}")
    report("  speed-up", f"{one / two:.2f} times")


def _without_the_arena() -> None:
    for name, first in FIRST_SEEDS.items():
        for deal in range(first, first + DEALS):
            run_round("solo", load_rule(name), "dealer", {"bayes": make_player("bayes")}, deal)


def memory() -> None:
    print("Rounds of random at Solo, of one turn each, on two workers")
    peaks = []
    for rounds in (10_000, 100_000):
        flags = ["--learners", "random", "--game", "solo(turns=1)", "--repeats", f"{rounds // 8}"]
        taken, peak = measure("arena", "run", *flags, "--workers", 2, every=0.25)
        label = f"{rounds:,} rounds{'' if peaks else ' (baseline)'}: peak of all the processes"
        report(label, f"{peak:.0f} MB, {taken:.0f} s")
        peaks.append(peak)
    report("  growth", f"{peaks[1] / peaks[0] - 1:.1%}")
