"""From each round's figures on what a player believed, to a row for each player."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from ...support.seeds import derived_seed
from ..turns import Turn, has_choice_of_card, information
from .summary import Row, mean_of

TURNS_FOR_INFORMATION = 300  # for each learner and game, as bayes must weigh each of them


def belief_figures(seats: Sequence[Row]) -> Row:
    """Each seat has `score`, `wrong_guesses`, `beliefs`, and the `forecasts` in its turns."""
    rounds = [seat["beliefs"] for seat in seats]
    forecasts = [forecast for seat in seats for forecast in seat["forecasts"]]

    def ratio(part: str, whole: str) -> float | None:
        total = sum(one[whole] for one in rounds)
        return sum(one[part] for one in rounds) / total if total else None

    wrong = fmean(seat["wrong_guesses"] for seat in seats)
    waited = fmean(one["turns_waited"] for one in rounds)
    return {
        "rounds": len(seats),
        "score": mean_of(seats, "score"),
        "had_rule": fmean(one["first_had_rule"] is not None for one in rounds),
        "first_had_rule": mean_of(rounds, "first_had_rule"),
        "no_stakes_score": mean_of(rounds, "no_stakes_score"),
        "turns_waited": waited,
        "wrong_guesses": wrong,
        "boldness": wrong - waited,
        "guessed_again": ratio("guessed_again", "turns_after_wrong_guess"),
        "refuted": ratio("rules_refuted", "rules_read"),
        "rules_stated": sum(one["rules_stated"] for one in rounds),
        "rules_read": sum(one["rules_read"] for one in rounds),
        "confidence": _mean(given for given, _ in forecasts),
        "right": _mean(right for _, right in forecasts),
        "brier": _mean((given - right) ** 2 for given, right in forecasts),
    }


def place_in_sample(rule: str, repeat: int) -> int:
    """Sorts deals into a random order that is the same for everyone."""
    return derived_seed(repeat, rule)


def information_figures(rounds: Iterable[Iterable[Turn]]) -> Row:
    """Over whole rounds, from the first, until there are enough turns."""
    chosen: list[Turn] = []
    for turns in rounds:
        chosen += filter(has_choice_of_card, turns)
        if len(chosen) >= TURNS_FOR_INFORMATION:
            break
    found = [bits for bits in map(information, chosen[: 2 * TURNS_FOR_INFORMATION]) if bits]
    return {
        "information": _mean(bits.played for bits in found),
        "best_information": _mean(bits.best for bits in found),
        "information_turns": len(found),
    }


def _mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None
