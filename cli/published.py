"""Shows what the models believed in runs of the public benchmark, for `arena evaluate`."""

from collections import Counter
from pathlib import Path

from ..experiments.reports.formats import number
from ..experiments.reports.summary import Row
from ..support.files import write_file
from ..support.wording import plural
from .arguments import plot_format
from .breakdowns import say_beliefs
from .output import heading, say, say_rows, warn

_MOST_NAMED = 5  # --json and --turns have them all
_ROUND_COLUMNS = {
    "score": "score",
    "no-stakes": "no_stakes_score",
    "first on turn": "first_had_rule",
    "waited": "turns_waited",
    "wrong": "wrong_guesses",
}


def say_models(models: list[Row], each_round: bool) -> None:
    if each_round:
        for model in models:
            _say_rounds(model)
    say_beliefs(_best_first(models))
    if len({_conditions(model) for model in models}) > 1:
        say("\nThese models differ in their rounds or their settings, so compare them with care.")
    for model in models:
        _say_against_the_file(model)


def _best_first(models: list[Row]) -> list[Row]:
    return sorted(models, key=lambda model: -model["score"])


def _conditions(model: Row) -> tuple[object, ...]:
    rules = Counter(game["rule"] for game in model["games"])
    return *model["options"].values(), frozenset(rules.items())


def _say_rounds(model: Row) -> None:
    heading(f"The rounds of {model['learner']}")
    rows = [
        (
            game["game"].removeprefix(model["file"]),
            *(number(game[key], 0) for key in _ROUND_COLUMNS.values()),
            game["rule"],
        )
        for game in model["games"]
    ]
    say_rows(rows, ("round", *_ROUND_COLUMNS, "rule"), range(1, len(_ROUND_COLUMNS) + 1))


def _say_against_the_file(model: Row) -> None:
    games = {game["game"].removeprefix(model["file"]): game for game in model["games"]}
    turns = [(name, turn) for name, game in games.items() for turn in game["turns"]]
    left_out = f", and {len(model['left_out'])} left out" if model["left_out"] else ""
    say(f"\n{model['learner']}: {plural(len(games), 'round')} of {model['file']}{left_out}.")
    disputes = [
        f"{name} turn {turn['turn']} ({_dispute(turn)})" for name, turn in turns if turn["disputed"]
    ]
    checked = plural(model["verdicts_checked"], "verdict")
    say(f"  Of its judge's {checked} that we can check, we dispute {_listed(disputes)}.")
    if any(turn["disputed"] and turn["guessed"] for _, turn in turns):
        say("  The scores are those of the games as they were played.")
    scores = [
        f"{name} ({game['score']} against its {theirs})"
        for name, game in games.items()
        if (theirs := game["published"]["score"]) is not None and max(0, theirs) != game["score"]
    ]
    if scores:
        say(f"  Rounds that Solo's formula scores otherwise than the file: {_listed(scores)}.")
    if forced := [f"{name} turn {turn['turn']}" for name, turn in turns if turn["forced"]]:
        say(f"  Cards that the model did not choose: {_listed(forced)}.")
    if lost := sum(game["turns_lost"] for game in games.values()):
        say(f"  Turns that passed with no card: {lost:,}.")


def _dispute(turn: Row) -> str:
    what = "guess" if turn["guessed"] else "tentative rule"
    return f"the {what} is {'right' if turn['right'] else 'wrong'}"


def _listed(places: list[str]) -> str:
    if not places:
        return "none"
    more = " and more" if len(places) > _MOST_NAMED else ""
    return f"{len(places):,}, in {', '.join(places[:_MOST_NAMED])}{more}"


def write_plot(path: Path, models: list[Row]) -> None:
    from ..experiments.reports.plots import MOST_POINTS, boldness_plot  # it is slow to load

    write_file(path, boldness_plot("solo", _best_first(models), plot_format(path)))
    if len(models) > MOST_POINTS:
        warn(f"The plot shows the best {MOST_POINTS} of the {len(models)} models.")
