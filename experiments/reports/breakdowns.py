"""The scores by family of rule and by experience, and the dealer's score by rule."""

from statistics import fmean

from .summary import Row, bounds, grouped, mean_of, standings

STAGES = 10  # of a series, at most


def families(rows: list[Row]) -> list[Row]:
    """As in the ranking: on the deals that all have finished, with intervals over the rules."""
    found = []
    for game, ranked in standings(rows):
        for learner, own in ranked:
            known = grouped((row for row in own if row["family"]), "family")
            for family in sorted(known):
                about = {"game": game, "learner": learner, "family": family}
                found.append(about | score_figures(known[family]))
    return found


def family_table(rows: list[Row]) -> dict[str, list[Row]]:
    """For each family in one game, a row for each learner. One family alone says nothing new."""
    table = grouped(rows, "family")
    return table if len(table) > 1 else {}


def experience(rows: list[Row]) -> list[Row]:
    """A series in stages. Each has the rounds played with an experience from `first` to `last`."""
    found = []
    for game, ranked in standings([row for row in rows if row["experience"] is not None]):
        for learner, own in ranked:
            length = max(row["experience"] for row in own) + 1
            # Of one rule, a score says more about the rule than about the learner.
            count = min(STAGES, max(2, length // 10))
            staged = (row | {"stage": row["experience"] * count // length} for row in own)
            for _, some in sorted(grouped(staged, "stage").items()):
                met = [row["experience"] for row in some]
                about = {"game": game, "learner": learner, "first": min(met), "last": max(met)}
                found.append(about | score_figures(some))
    return found


def score_figures(rows: list[Row]) -> Row:
    """The mean over the rules, with its interval."""
    means = [fmean(row["score"] for row in some) for some in grouped(rows, "rule").values()]
    figures = {"score": fmean(means), **bounds(means), "found": mean_of(rows, "found")}
    return figures | {"rules": len(means), "rounds": len(rows)}


def dealer_scores(rows: list[Row], forfeited: set[str]) -> list[Row]:
    """The best rule first. A `forfeited` round is left out, as default moves would decide it."""
    counted = (row for row in rows if row["dealer_score"] is not None)
    rounds = {row["round"]: row for row in counted if row["round"] not in forfeited}
    found = []
    for game, some in grouped(rounds.values(), "game").items():
        lines = [
            {"game": game, "rule": rule, "dealer_score": mean_of(own, "dealer_score")}
            | {"rounds": len(own)}
            for rule, own in grouped(some, "rule").items()
        ]
        found += sorted(lines, key=lambda line: -line["dealer_score"])
    return found
