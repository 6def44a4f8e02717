"""A course's marks, and a page for each entrant that gives no secret away.

What an entrant prints or raises in a graded round can spell out a layout or a guessed rule. So a
page has only numbers from those rounds, and takes its messages from a practice rule.
"""

from collections.abc import Sequence
from random import Random
from statistics import fmean, median

from ..arena.entrants import Entrant
from ..arena.protocol import CAUSES
from ..arena.verifying import Check
from .formats import render
from .stored_run import StoredRun, our_learners_in
from .summary import Row, forfeits, grouped, mean_measure, mean_of

_FIGURES = ("rank", "score", "low", "high", "found", "accuracy")


def grades(results: StoredRun, entrants: Sequence[Entrant]) -> list[Row]:
    """A row for each entrant. Ranks are among the entrants. Several games get columns each."""
    games, rows = list(results.experiment["games"]), grouped(results.rows(), "learner")
    ranked = {(row["learner"], row["game"]): row for row in _class_ranking(results, entrants)}
    found, called = [], our_learners_in(results)
    for entrant in entrants:
        own = rows.get(entrant.name, [])
        line: Row = {"entrant": entrant.name}
        for game in games:
            for key in _FIGURES:
                value = ranked.get((entrant.name, game), {}).get(key)
                line[f"{game} {key}" if len(games) > 1 else key] = value and round(value, 3)
        causes = [row["cause"] for row in own if row["forfeit"]]
        counts = {"rounds": len(own), "forfeits": len(causes)}
        line |= counts | {"first_fault": causes[0] if causes else None}
        line |= {"unproved": sum(row["unproved"] for row in own)}
        found.append(line | {"calls_our_learners": " ".join(called.get(entrant.name, ())) or None})
    return found


def _class_ranking(results: StoredRun, entrants: Sequence[Entrant]) -> list[Row]:
    names = {entrant.name for entrant in entrants}
    ranking = [row for row in results.ranking() if row["learner"] in names]
    return [
        row | {"rank": 1 + sum(o["score"] > row["score"] for o in some), "of": len(some)}
        for some in grouped(ranking, "game").values()
        for row in some
    ]


def feedback_pages(
    results: StoredRun, entrants: Sequence[Entrant], checks: dict[str, list[Check]]
) -> dict[str, str]:
    names, rules = {entrant.name for entrant in entrants}, list(results.experiment["rules"])
    rows = [row for row in results.rows() if row["learner"] in names]
    # Even the order of the rules would say something, so it is shuffled by their own text.
    Random(repr((results.experiment["seed"], results.experiment["rules"]))).shuffle(rules)
    games = {
        game: {rule: grouped(own, "learner") for rule, own in grouped(some, "rule").items()}
        for game, some in grouped(rows, "game").items()
    }
    ranking = grouped(_class_ranking(results, entrants), "learner")
    faults, called = grouped(forfeits(rows), "learner"), our_learners_in(results)
    return {
        name: render(
            "feedback.html",
            title=f"Feedback for {name}",
            games=[
                row | {"rules": _by_rule(name, [games[row["game"]].get(r, {}) for r in rules])}
                for row in ranking.get(name, [])
            ],
            forfeits=[(CAUSES[row["forfeit"]], row["count"]) for row in faults.get(name, [])],
            called=called.get(name, []),
            limits=results.experiment,
            checks=checks.get(name, []),
        )
        for name in names
    }


def _by_rule(name: str, rules: list[dict[str, list[Row]]]) -> list[Row]:
    return [
        {"number": number}
        | {key: mean_of(rule[name], key) for key in ("score", "found")}
        | {"accuracy": mean_measure(rule[name], "accuracy")}
        | {"median": median(fmean(row["score"] for row in own) for own in rule.values())}
        for number, rule in enumerate(rules, 1)
        if name in rule
    ]
