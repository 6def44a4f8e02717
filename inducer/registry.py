"""The one registry: our learners and players by name."""

from collections.abc import Mapping
from inspect import signature
from numbers import Real

from ..support.errors import EleusisError, did_you_mean, unknown
from .bayes.learner import Bayes
from .learner import Learner
from .players.dominoes import Sensible
from .players.learner_player import LearnerPlayer
from .players.player import Player
from .rivals.chance import RandomLearner
from .rivals.enumeration import Enumerate
from .rivals.mcmc import Mcmc
from .rivals.sparc import Sparc
from .rivals.trees import Forest, Tree

DEFAULT_LEARNER = "bayes"
LEARNERS: dict[str, type[Learner]] = {
    "bayes": Bayes,
    "enumerate": Enumerate,
    "mcmc": Mcmc,
    "sparc": Sparc,
    "tree": Tree,
    "forest": Forest,
    "random": RandomLearner,
}
DOMINO_PLAYERS: dict[str, type[Player]] = {"sensible": Sensible}
PLAYERS = (*LEARNERS, *DOMINO_PLAYERS)


def make_learner(name: str = DEFAULT_LEARNER, seed: int = 0, **options: float) -> Learner:
    """`bayes`, which takes the option `noise`, or a rival: see `LEARNERS`."""
    learner = _learner_named(name)
    _check_options(name, learner, options)
    return learner(seed, **options)


def make_player(name: str, seed: int = 0, /, **options: float) -> Player:
    """Beside a learner's own options, `plain` forbids it strings, prophecy and passing a call."""
    if player := DOMINO_PLAYERS.get(name.lower()):
        _check_options(name, player, options)
        return player()
    learner = _learner_named(name)
    _check_options(name, learner, options, "plain")
    plain = options.pop("plain", False)
    return LearnerPlayer(learner(seed, **options), seed, bool(plain))


def _learner_named(name: str) -> type[Learner]:
    if name.lower() not in LEARNERS:
        raise unknown("learner", name, LEARNERS)
    return LEARNERS[name.lower()]


def _check_options(name: str, kind: type, options: Mapping[str, object], *also: str) -> None:
    known = [*signature(kind).parameters.keys() - {"seed"}, *also]
    for option, value in options.items():
        if option not in known:
            advice = did_you_mean(option, known) or f"it takes {', '.join(known) or 'none'}"
            raise EleusisError(f"the learner {name} has no option {option}; {advice}")
        if not isinstance(value, Real):
            raise EleusisError(f"the option {option} of {name} takes a number")
