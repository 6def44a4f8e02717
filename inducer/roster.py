"""Our computer players by name: each learner, and those that need none."""

from inspect import signature

from ..grammar.errors import EleusisError, unknown
from .dominoes import Sensible
from .learners import LEARNERS, make_learner
from .players import LearnerPlayer, Player

PLAYERS = (*LEARNERS, "sensible")


def make_player(name: str, seed: int = 0, /, **options: float) -> Player:
    """Beside a learner's own options, `plain` forbids it strings and prophecy."""
    if name.lower() not in PLAYERS:
        raise unknown("learner", name, PLAYERS)
    learner = LEARNERS.get(name.lower())
    known = [*signature(learner).parameters.keys() - {"seed"}, "plain"] if learner else ["none"]
    for option, value in options.items():
        if option not in known:
            raise unknown(f"option of {name}", option, known)
        if not isinstance(value, int | float):
            raise EleusisError(f"the option {option} of {name} takes a number")
    if not learner:
        return Sensible()
    plain = bool(options.pop("plain", False))
    return LearnerPlayer(make_learner(name, seed, **options), seed, plain)
