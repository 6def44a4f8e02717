"""`benchmark`."""

from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from typer import Exit, Option

from ..experiments import published
from ..experiments.arena.backends import AT_ONCE, RunOptions
from ..experiments.arena.coordinator import run
from ..experiments.arena.naming import one_entrant
from ..experiments.benchmark import SUITES, breakdown, deal_json, preset, suite_rules
from ..experiments.reports.formats import span
from ..experiments.reports.summary import forfeits
from ..grammar.library.sets import read_rules
from ..grammar.library.suites import suite_row
from ..inducer.registry import DEFAULT_LEARNER
from ..oracle.games.solo import Solo
from ..support.errors import EleusisError
from ..support.wording import plural
from .arguments import (
    AtOnce,
    Hand,
    Json,
    LearnerName,
    Penalty,
    Seed,
    Turns,
    Workers,
    rule_entries,
    solo_options,
)
from .output import meter, say, say_json, say_rows, warn, working
from .rankings import forfeit_lines, say_replies, say_unproved

_KNOWN = "These rules were known when our prior was written."
_OWN_GRAMMAR = "These rules come from our learners' own grammar."
_CAVEATS = {"benchmark": _KNOWN, "published": _KNOWN, "generated": _OWN_GRAMMAR}
_MODELS = (
    "The models guessed in free English; their scores are from Hugging Face's Eleusis LLM benchmark"
)


def benchmark(
    learner: LearnerName = DEFAULT_LEARNER,
    suite: Annotated[str, Option(help=f"One of {', '.join(SUITES)}.")] = "benchmark",
    rules: Annotated[str, Option(help="Some of its rules, as in 'red_*'; or any others.")] = "*",
    deals: Annotated[int, Option(min=1, help="Deals for each rule.")] = published.DEALS,
    hand: Hand = None,
    turns: Turns = None,
    penalty: Penalty = None,
    workers: Workers = None,
    at_once: AtOnce = AT_ONCE,
    seed: Seed = 0,
    out: Annotated[Path | None, Option(help="Keep the run here, to resume or report it.")] = None,
    as_json: Json = False,
) -> None:
    """Score a learner at Solo, beside the published language models. Exits with 1 if it forfeits.

    Example: eleusis benchmark --learner bayes
    """
    entrant = one_entrant(learner)
    options = Solo.checked_options(solo_options(hand, turns, penalty))
    with working("Dealing"):
        of_suite = suite_rules(suite, seed, rules)
        secrets = of_suite or read_rules(rule_entries([rules]))
        experiment = preset(learner, secrets, deals, seed, options)
    with TemporaryDirectory() as folder, meter("Playing") as show:
        file = out or Path(folder, "benchmark.db")
        how = RunOptions(workers, tell=warn, progress=show, at_once=at_once)
        results = run(experiment, file, how)
        if results.finished < results.planned:
            advice = "The same command resumes" if out else "With --out, finished rounds are kept"
            raise EleusisError(f"no score yet: {'; '.join(results.pending.values())}. {advice}")
        rows, (ranked,) = results.rows(), results.ranking()
        played = [deal_json(row, results.record(row["round"])) for row in rows]
    mean, solved = fmean(row["score"] for row in rows), sum(row["score"] > 0 for row in rows)
    interval = [ranked["low"], ranked["high"]] if ranked["over"] == "rules" else None
    parts = breakdown(rows, secrets)
    # A frozen suite's rules may also be named by --rules alone.
    frozen = all(map(suite_row, secrets))
    caveat = _CAVEATS.get(suite) if of_suite else None
    if frozen:
        caveat = _OWN_GRAMMAR
    if as_json:
        summary = {"mean_score": mean, "interval": interval, "solved": solved, "learner": learner}
        setting = {"suite": suite if of_suite else None, "seed": seed, "options": options}
        notes = {key: ranked[key] for key in ("unproved", "unreadable", "cut_off")}
        notes["caveat"] = caveat
        say_json(summary | notes | setting | parts | {"deals": played})
    else:
        whole = of_suite.keys() == published.FIRST_SEEDS.keys()
        as_published = whole and deals == published.DEALS and options == Solo.checked_options({})
        name = f"{entrant.name} ({'ours' if entrant.is_ours else 'yours'})"
        own = published.Result(name, mean, solved / len(rows), ranked["seconds_a_move"] or 0)
        _say_table([own, *published.RESULTS] if as_published else [own])
        if frozen:
            _say_breakdown("family", parts["by_family"])
            _say_breakdown("level", parts["by_level"])
        spread = f", 95% interval {span(ranked, digits=1)} over the rules" if interval else ""
        say(f"\n{entrant.name}: {mean:.2f} of {options['turns']}{spread}.")
        say(f"It solved {solved} of {plural(len(rows), 'deal')} in time to score.")
        say_unproved(entrant.name, ranked["unproved"])
        say_replies(ranked)
        if caveat:
            say(f"{caveat} {_MODELS}." if as_published else caveat)
    for line in forfeit_lines(forfeits(rows)):
        warn(line)
    raise Exit(1 if ranked["forfeits"] else 0)


def _say_breakdown(key: str, groups: list[dict[str, Any]]) -> None:
    rows = []
    for group in groups:
        low, high = group["interval"] or (None, None)
        spread = span({"low": low, "high": high}, digits=1)
        solved = f"{group['solved'] / group['deals']:.0%}"
        rows.append((group[key], group["rules"], f"{group['mean_score']:.2f}", spread, solved))
    say()
    say_rows(rows, (key, "rules", "score", "95% interval", "solved"), [1, 2, 3, 4])


def _say_table(results: list[published.Result]) -> None:
    best_first = sorted(results, key=lambda result: -result.mean_score)
    rows = [(n, f"{mean:.2f}", f"{won:.0%}", f"{pace:.3g}") for n, mean, won, pace in best_first]
    say_rows(rows, ("", "score", "solved", "seconds a turn"), [1, 2, 3])
