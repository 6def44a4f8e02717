"""A run's further tables in the terminal: experience, families, beliefs and the dealer's score."""

from ..experiments.reports.breakdowns import family_table
from ..experiments.reports.formats import BELIEF_LINES, number
from ..experiments.reports.results import Results
from ..experiments.reports.summary import Row, grouped
from .output import say, say_rows

_LEARNERS_SIDE_BY_SIDE = 4
_MOST_RULES = 30  # the page has them all


def breakdowns_of(results: Results, in_full: bool) -> dict[str, list[Row]]:
    """Each table for all the games. Only `in_full` has the beliefs, which are slow to weigh."""
    tables = {
        "families": results.families(),
        "experience": results.experience(),
        "dealer_scores": results.dealer_scores(),
    }
    if in_full:
        tables["beliefs"] = results.beliefs()
    return tables


def say_breakdowns(tables: dict[str, list[Row]], game: str, in_full: bool) -> None:
    def of_the_game(table: str) -> list[Row]:
        return [row for row in tables[table] if row["game"] == game]

    if stages := of_the_game("experience"):
        named = [row | {"stage": f"{row['first'] + 1}–{row['last'] + 1}"} for row in stages]
        _say_scores("rules met", grouped(named, "stage"))
    if not in_full:
        return
    if families := family_table(of_the_game("families")):
        _say_scores("family", families)
    say_beliefs(of_the_game("beliefs"))
    if dealt := of_the_game("dealer_scores"):
        say()
        rows = [(row["rule"], number(row["dealer_score"], 1), row["rounds"]) for row in dealt]
        say_rows(rows[:_MOST_RULES], ("rule", "dealer's score", "rounds"), [1, 2])
        if len(rows) > _MOST_RULES:
            say(f"Those are the best {_MOST_RULES} of {len(rows):,}.")


def _say_scores(title: str, groups: dict[str, list[Row]]) -> None:
    """A line for each learner, and a column for each group."""
    learners = grouped((row for rows in groups.values() for row in rows), "learner")
    rows = [(name, *(number(row["score"], 1) for row in own)) for name, own in learners.items()]
    say()
    say_rows(rows, (f"score by {title}", *groups), range(1, len(groups) + 1))


def say_beliefs(learners: list[Row]) -> None:
    """A column for each learner, as the figures are too many to stand side by side."""
    for start in range(0, len(learners), _LEARNERS_SIDE_BY_SIDE):
        some = learners[start : start + _LEARNERS_SIDE_BY_SIDE]
        rows = [(title, *map(cell, some)) for title, cell in BELIEF_LINES.items()]
        titles = "what they believed", *(row["learner"] for row in some)
        say()
        say_rows(rows, titles, range(1, len(some) + 1))
