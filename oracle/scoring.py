"""The scores of each game, as pure functions of what is counted on the table."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from ..grammar.errors import EleusisError
from .game import Scores

GOING_OUT = 6


def eleusis_scores(mistakes: Sequence[int], left: Sequence[int]) -> Scores:
    """`mistakes`: the piles when the hands ran out. `left`: the piles when the round ended."""
    if len(mistakes) < 2 or len(left) != len(mistakes):
        raise EleusisError("give the mistakes and the cards left of each player, two or more")
    for number, (pile, rest) in enumerate(zip(mistakes, left, strict=True), 1):
        if not 0 <= rest <= pile:
            raise EleusisError(f"player {number} cannot have {rest} cards left of {pile} mistakes")
    smallest, others = min(mistakes), list(mistakes)
    others.remove(smallest)
    dealer = sum(others) - smallest * len(others)
    players, workings = zip(
        *(_eleusis_player(left, seat) for seat in range(len(left))), strict=True
    )
    working = f"other piles {_sum(others)} − smallest {smallest} × {len(others)}"
    return Scores(dealer, players, working, workings)


def _eleusis_player(left: Sequence[int], seat: int) -> tuple[int, str]:
    own, others = left[seat], [*left[:seat], *left[seat + 1 :]]
    if own > min(left):
        return 0, f"{own} left, not the fewest"
    if own == 0:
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
