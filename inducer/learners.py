"""The learners by name."""

from inspect import signature

from ..grammar.errors import EleusisError, unknown
from .bayes import Bayes
from .chance import RandomLearner
from .enumeration import Enumerate
from .learner import Learner
from .mcmc import Mcmc
from .sparc import Sparc
from .trees import Forest, Tree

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


def make_learner(name: str = DEFAULT_LEARNER, seed: int = 0, **options: float) -> Learner:
    """`bayes`, which takes the option `noise`, or a rival: see `LEARNERS`."""
    learner = LEARNERS.get(name.lower())
    if learner is None:
        raise unknown("learner", name, LEARNERS)
    for option in options.keys() - signature(learner).parameters.keys():
        raise EleusisError(f"the learner {name} has no option {option}")
    return learner(seed, **options)
