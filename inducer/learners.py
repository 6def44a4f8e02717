"""The learners by name."""

from ..grammar.errors import unknown
from .chance import RandomLearner
from .enumeration import Enumerate
from .learner import Learner
from .trees import Forest, Tree

DEFAULT_LEARNER = "enumerate"
LEARNERS: dict[str, type[Learner]] = {
    "enumerate": Enumerate,
    "tree": Tree,
    "forest": Forest,
    "random": RandomLearner,
}


def make_learner(name: str = DEFAULT_LEARNER, seed: int = 0) -> Learner:
    """One of `enumerate`, `tree`, `forest` and `random`."""
    if name.lower() not in LEARNERS:
        raise unknown("learner", name, LEARNERS)
    return LEARNERS[name.lower()](seed)
