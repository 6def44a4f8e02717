"""A run's results in the terminal."""

from collections.abc import Iterator

from ..experiments.arena.protocol import CAUSES
from ..experiments.reports.formats import duration, number, p_text, share, span
from ..experiments.reports.results import Results
from ..experiments.reports.stored_run import all_forfeits
from ..experiments.reports.summary import Row, grouped, is_a_model, shown_pairs
from ..support.wording import plural
from .breakdowns import breakdowns_of, say_breakdowns
from .output import heading, say, say_json, say_rows, warn

_ALL_PAIRS_UP_TO = 4


def say_results(results: Results, as_json: bool, in_full: bool = False) -> None:
    """`in_full` adds the tables that take longer to make, or more room."""
    ranking, pairs, faults = results.ranking(), results.differences(), all_forfeits(results)
    further = breakdowns_of(results, in_full)
    if as_json:
        rounds = {"finished": results.finished, "planned": results.planned}
        tables = {"ranking": ranking, "differences": pairs, "forfeits": faults}
        say_json(rounds | {"pending": results.pending} | tables | further)
        return
    for game, ranked in grouped(ranking, "game").items():
        _say_game(ranked, [pair for pair in pairs if pair["game"] == game])
        say_breakdowns(further, game, in_full)
    if faults:
        heading("Forfeits")
        say("\n".join(forfeit_lines(faults)))
    if results.finished < results.planned:
        warn(
            f"Only {results.finished:,} of {results.planned:,} rounds are finished. "
            "The ranking uses the deals that all its learners have finished."
        )


def forfeit_lines(faults: list[Row]) -> Iterator[str]:
    for fault in faults:
        rounds = plural(fault["count"], "round")
        yield f"{fault['learner']} {CAUSES[fault['forfeit']]} in {rounds}: {fault['cause']}"


def say_unproved(name: str, count: int) -> None:
    if count:
        guesses = "1 guess was" if count == 1 else f"{count:,} guesses were"
        say(f"{name}: {guesses} accepted unproved, as the search ran out of budget.")


def say_replies(ranked: Row) -> None:
    """Of a language model."""
    name, count = ranked["learner"], ranked["cut_off"]
    if is_a_model(ranked):
        say(
            f"{name}: {ranked['prompt_tokens']:,} tokens in, {ranked['completion_tokens']:,} out; "
            f"unreadable replies {ranked['unreadable']:,}, "
            f"wrong guesses {ranked['wrong_guesses']:,}"
        )
    if count:
        replies = "1 reply was" if count == 1 else f"{count:,} replies were"
        say(
            f"{name}: {replies} cut off (finish_reason: length) and not played. "
            "Raise max_tokens before you trust its score."
        )


def _say_game(ranked: list[Row], pairs: list[Row]) -> None:
    first = ranked[0]
    heading(f"{first['game']}: {plural(first['rounds'], 'round')} each")
    titles = "", "learner", "score", f"95% over {first['over']}", "found", "accuracy", "a move"
    say_rows(map(_ranked_cells, ranked), (*titles, "forfeits"), [0, 2, 3, 4, 5, 6, 7])
    for row in ranked:
        if row["forfeits"] == row["rounds"]:
            say(f"{row['learner']} forfeited every round: its score says nothing of how it plays.")
        say_unproved(row["learner"], row["unproved"])
        say_replies(row)
    if pairs:
        say()
        titles = "learner", "ahead of", "by", "95% interval", "p", "significant"
        say_rows(map(_pair_cells, shown_pairs(ranked, pairs, _ALL_PAIRS_UP_TO)), titles, [2, 3, 4])


def _ranked_cells(row: Row) -> tuple[object, ...]:
    figures = number(row["score"]), span(row), share(row["found"]), share(row["accuracy"])
    return row["rank"], row["learner"], *figures, duration(row["seconds_a_move"]), row["forfeits"]


def _pair_cells(pair: Row) -> tuple[object, ...]:
    figures = number(pair["difference"]), span(pair), p_text(pair["p"])
    return pair["learner"], pair["other"], *figures, "yes" if pair["significant"] else "no"


def say_grades(grades: list[Row]) -> None:
    scores = [key for key in grades[0] if key.split()[-1] == "score"]
    rows = []
    for row in grades:
        figures = [number(row[key]) for key in scores]
        rows.append((row["entrant"], *figures, row["forfeits"], row["first_fault"] or ""))
    say_rows(rows, ("entrant", *scores, "forfeits", "first fault"), range(1, len(scores) + 2))
    for row in grades:
        say_unproved(row["entrant"], row["unproved"])
        if called := row["calls_our_learners"]:
            say(f"{row['entrant']} calls our own learners: {called.replace(' ', ', ')}.")
