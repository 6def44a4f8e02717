"""The scores of each game, as pure functions of what is counted on the table."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from ..support.errors import EleusisError
from .game import Scores

GOING_OUT = 6
EXPRESS_HAND = 12


def eleusis_scores(
    mistakes: Sequence[int], left: Sequence[int], hands_remain: bool = False
) -> Scores:
    """`mistakes`: the piles when the hands ran out. `left`: the piles when the round ended.

    If it was stopped while `hands_remain`, nobody has gone out, even with an empty pile.
    """
    if len(mistakes) < 2 or len(left) != len(mistakes):
        raise EleusisError("give the mistakes and the cards left of each player, two or more")
    for number, (pile, rest) in enumerate(zip(mistakes, left, strict=True), 1):
        if not 0 <= rest <= pile:
            raise EleusisError(f"player {number} cannot have {rest} cards left of {pile} mistakes")
    smallest, others = min(mistakes), list(mistakes)
    others.remove(smallest)
    dealer = sum(others) - smallest * len(others)
    scored = [_eleusis_player(left, seat, hands_remain) for seat in range(len(left))]
    players, workings = zip(*scored, strict=True)
    working = f"other piles {_sum(others)} − smallest {smallest} × {len(others)}"
    return Scores(dealer, players, working, workings)


def _eleusis_player(left: Sequence[int], seat: int, hands_remain: bool) -> tuple[int, str]:
    own, others = left[seat], [*left[:seat], *left[seat + 1 :]]
    if own > min(left):
        return 0, f"{own} left, not the fewest"
    if own == 0 and not hands_remain:
        return GOING_OUT + sum(others), f"went out: {GOING_OUT} + others' cards {_sum(others)}"
    return sum(others) - own, f"blocked with the fewest: others' cards {_sum(others)} − own {own}"


def tokens_after(tokens: int, right: bool, ledger: bool) -> int:
    """A Delfy follower's tokens after a call."""
    if right:
        return tokens + 1
    return tokens - 1 if ledger else 0


def delfy_scores(tokens: Sequence[int], ledger: bool = False) -> Scores:
    if not tokens:
        raise EleusisError("give the tokens of each follower")
    if min(tokens) < 0 and not ledger:
        raise EleusisError("tokens cannot be negative, except under the ledger option")
    differences = [abs(a - b) for a, b in combinations(tokens, 2)]
    won = [[own - other for other in tokens if other < own] for own in tokens]
    lost = [[other - own for other in tokens if other > own] for own in tokens]
    penalty, times = (1, "") if ledger else (2, "2 × ")
    return Scores(
        dealer=sum(differences),
        players=tuple(sum(w) - penalty * sum(x) for w, x in zip(won, lost, strict=True)),
        dealer_working=f"differences {_sum(differences)}",
        players_working=tuple(
            f"tokens {own}: won {_sum(w)} − {times}lost {_sum(x)}"
            for own, w, x in zip(tokens, won, lost, strict=True)
        ),
    )


def express_scores(hands: Sequence[int], guesser: int | None) -> Scores:
    if len(hands) < 2 or not all(0 <= held <= EXPRESS_HAND for held in hands):
        raise EleusisError(f"give the cards held by two or more players, 0 to {EXPRESS_HAND} each")
    scores, workings = [], []
    for seat, held in enumerate(hands):
        score, working = EXPRESS_HAND - held, f"{EXPRESS_HAND} − held {held}"
        if seat == guesser:
            score, working = score + 6, f"{working} + right guess 6"
        if held == 0:
            score, working = score + 3, f"{working} + empty hand 3"
        scores.append(score)
        workings.append(working)
    return Scores(max(scores), tuple(scores), "as the best player", tuple(workings))


class Prophecy(NamedTuple):
    """Cards on the table `before` the Prophet began, and on the main and side lines since."""

    seat: int
    before: int
    right: int
    wrong: int


def new_eleusis_scores(hands: Sequence[int], standing: Prophecy | None = None) -> Scores:
    if len(hands) < 2 or min(*hands, *(standing or ())) < 0:
        raise EleusisError("give the cards held by two or more players; no count is below 0")
    scores = [max(hands) - held if held else max(hands) + 4 for held in hands]
    workings = [f"largest hand {max(hands)} − own {held or '0 + no cards 4'}" for held in hands]
    if standing is None:
        return Scores(max(scores), tuple(scores), "as the best player", tuple(workings))
    seat, before, right, wrong = standing
    scores[seat] += right + 2 * wrong
    workings[seat] += f" + as Prophet: main line {right} + 2 × side line {wrong}"
    working = f"the lesser of the best player's {max(scores)} and 2 × {before} before the Prophet"
    return Scores(min(max(scores), 2 * before), tuple(scores), working, tuple(workings))


def match_totals(
    rounds: Iterable[Sequence[tuple[str, int]]], never_dealt: int = 0
) -> dict[str, int]:
    """Each round lists names and scores, the dealer's first. A game with no dealer names none."""
    totals: dict[str, int] = {}
    dealers = set()
    for scores in rounds:
        dealers.add(scores[0][0])
        for name, score in scores:
            totals[name] = totals.get(name, 0) + score
    return {name: n if name in dealers else n + never_dealt for name, n in totals.items() if name}


def solo_score(turn: int, wrong: int, turns: int, penalty: int) -> int:
    """For a right guess on that turn, after so many wrong ones."""
    return max(0, turns - (turn - 1) - penalty * wrong)


def solo_scores(turn: int | None, wrong: int, turns: int, penalty: int) -> Scores:
    """`turn` is that of the right guess. The dealer does not score."""
    if turn is None:
        return Scores(0, (0,), "", ("no right guess",))
    working = f"{turns} − earlier turns {turn - 1} − {penalty} × wrong guesses {wrong}"
    return Scores(0, (solo_score(turn, wrong, turns, penalty),), "", (working,))


def _sum(numbers: Iterable[int]) -> str:
    terms = list(numbers)
    return f"({' + '.join(map(str, terms))})" if 1 < len(terms) <= 10 else str(sum(terms))
