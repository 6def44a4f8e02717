"""`benchmark`."""

from functools import partial
from statistics import fmean
from typing import Annotated

from typer import Option

from ..experiments import published
from ..experiments.benchmark import SUITES, play_deal, score_interval, suite_deals
from ..inducer.registry import DEFAULT_LEARNER, make_learner
from ..oracle.games.solo import Solo
from ..support.wording import plural
from ..support.workers import cores, in_parallel
from .arguments import Hand, Json, LearnerName, Penalty, Seed, Turns, Workers, solo_options
from .output import progress, say, say_json, say_rows, working

_CAVEATS = {
    "benchmark": "These rules were known when our prior was written. The models guessed in free "
    "English; their scores are from Hugging Face's Eleusis LLM benchmark.",
    "published": "These rules were known when our prior was written.",
    "generated": "These rules come from our learners' own grammar.",
}


def benchmark(
    learner: LearnerName = DEFAULT_LEARNER,
    suite: Annotated[str, Option(help=f"One of {', '.join(SUITES)}.")] = "benchmark",
    rules: Annotated[str, Option(help="Only these of its rules, as in 'alternating_*'.")] = "*",
    deals: Annotated[int, Option(min=1, help="Deals for each rule.")] = published.DEALS,
    hand: Hand = None,
    turns: Turns = None,
    penalty: Penalty = None,
    workers: Workers = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Score a learner at Solo, beside the published language models.

    Example: eleusis benchmark --learner bayes
    """
    make_learner(learner)
    options = Solo.checked_options(solo_options(hand, turns, penalty))
    with working("Dealing"):
        dealt = suite_deals(suite, deals, seed, rules)
    games = in_parallel(partial(play_deal, learner, seed, options), dealt, workers or cores())
    outcomes = list(progress(games, "Playing", len(dealt)))
    mean, (low, high) = fmean(o.score for o in outcomes), score_interval(outcomes)
    solved = sum(outcome.score > 0 for outcome in outcomes)
    if as_json:
        summary = {
            "mean_score": mean,
            "interval": [low, high] if len(dealt) > deals else None,
            "solved": solved,
        }
        setting = {"learner": learner, "suite": suite, "seed": seed, "options": options}
        say_json(summary | setting | {"deals": [outcome.to_json() for outcome in outcomes]})
        return
    pace = sum(o.seconds for o in outcomes) / sum(len(o.record.moves) for o in outcomes)
    ours = published.Result(f"{learner} (ours)", mean, solved / len(outcomes), pace)
    as_published = (suite, len(dealt), deals, options) == (
        "benchmark",
        78,
        3,
        Solo.checked_options({}),
    )
    results = sorted([ours, *published.RESULTS * as_published], key=lambda r: -r.mean_score)
    rows = [
        (r.player, f"{r.mean_score:.2f}", f"{r.solved:.0%}", f"{r.seconds_per_turn:.3g}")
        for r in results
    ]
    say_rows(rows, ("", "score", "solved", "seconds a turn"), [1, 2, 3])
    say()
    interval = f", 95% interval {low:.1f} to {high:.1f} over the rules" * (len(dealt) > deals)
    say(f"{learner}: {mean:.2f} of {options['turns']}{interval}.")
    say(f"It solved {solved} of {plural(len(outcomes), 'deal')} in time to score.")
    say(_CAVEATS[suite] if as_published or suite != "benchmark" else _CAVEATS["published"])
