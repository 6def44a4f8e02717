"""Finds a user's learner, player or classifier. This runs only in the contestant's own process."""

import re
import sys
from collections.abc import Callable, Mapping
from functools import partial, reduce
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from inspect import getsource, signature
from pathlib import Path
from types import ModuleType
from typing import Any

from ...inducer.learner import Learner
from ...inducer.players.player import Player
from ...inducer.rivals.classifier import Classifier
from ...support.errors import EleusisError, did_you_mean, unknown
from .sources import own_files, split_reference

_METHODS = ("hypotheses", "predict", "choose", "move")


def load(learner: str, options: Mapping[str, Any]) -> Callable[[int], Learner | Player]:
    """Gives a function that makes a new one from a seed."""
    where, name = split_reference(learner)
    sys.dont_write_bytecode = True  # a resubmitted file must never meet the old one's bytecode
    sys.path.insert(0, str(Path.cwd()))
    module = _run_file(where) if where.endswith(".py") else import_module(where)
    if name and not hasattr(module, name.partition(".")[0]):
        raise unknown(f"class in {where}", name, _own_names(module) or ["none"])
    found = reduce(getattr, name.split("."), module) if name else _only_class(module, where)
    make = partial(_make, found, options)
    if isinstance(found, type) and issubclass(found, Learner | Player):
        _check_methods(found)
    elif isinstance(made := make(0), Classifier):
        made.check_fit()
    return make


def _is_ours(value: object) -> bool:
    return str(getattr(value, "__module__", "")).partition(".")[0] == __name__.partition(".")[0]


def _own_names(module: ModuleType) -> list[str]:
    usable = {name: v for name, v in vars(module).items() if callable(v) or hasattr(v, "fit")}
    return [name for name, value in usable.items() if not _is_ours(value)]


def _check_methods(found: type) -> None:
    """With a method misnamed, a class would quietly play by our default."""
    bases = [base for base in found.__mro__[:-1] if not _is_ours(base)]
    names = [name for base in bases for name in vars(base)]
    missing = [method for method in _METHODS if method not in names]
    # With none of ours, predict_proba is a slip. Beside one of ours, it may well be a helper.
    has_none = len(missing) == len(_METHODS)
    for name in names:
        if name.startswith("_"):
            continue
        advice = did_you_mean(name, missing, likeness=0.65 if has_none else 0.85)
        if advice and callable(getattr(found, name)) and (has_none or not _is_used(name, bases)):
            raise EleusisError(f"{found.__name__}.{name} would never be called; {advice}")


def _is_used(method: str, classes: list[type]) -> bool:
    """Whether their files mention it. With no source to read, it may be."""
    try:
        return any(f".{method}" in getsource(sys.modules[one.__module__]) for one in classes)
    except (OSError, TypeError):
        return True


def _run_file(where: str) -> ModuleType:
    file = Path(where).expanduser().resolve()
    if not file.is_file():
        files = ", ".join(sorted(path.name for path in own_files(Path.cwd()))[:10]) or "nothing"
        raise EleusisError(f"there is no file {where}; the folder holds {files}")
    _check_names(file)
    sys.path.insert(0, str(file.parent))
    name = f"entry_{file.stem}" if file.stem in sys.modules else file.stem
    spec = spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _check_names(file: Path) -> None:
    """A module that is loaded already would silently stand in for the user's own."""
    source = file.read_text(encoding="utf-8", errors="replace")
    for other in file.parent.glob("*.py"):
        imported = re.search(rf"^\s*(import|from) +{re.escape(other.stem)}\b", source, re.MULTILINE)
        if imported and other != file and other.stem in sys.modules:
            raise EleusisError(f"rename {other.name}: Python has a module of that name")


def _only_class(module: ModuleType, where: str) -> type:
    """The one learner or player that is the user's own, and no base of another."""
    own = {
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Learner | Player) and not _is_ours(value)
    }
    own = {one for one in own if one.__module__ == module.__name__} or own
    leaves = [one for one in own if not any(issubclass(other, one) for other in own - {one})]
    if not leaves:
        raise EleusisError(f"{where} has no subclass of eleusis.Learner or eleusis.Player")
    if len(leaves) > 1:
        choices = " or ".join(sorted(f"{where}:{one.__name__}" for one in leaves))
        raise EleusisError(f"{where} has several learners; name one: {choices}")
    return leaves[0]


def _make(found: Any, options: Mapping[str, Any], seed: int) -> Learner | Player:
    if hasattr(found, "fit") and not isinstance(found, type):  # a ready-made pipeline
        return Classifier(found.set_params(**options) if options else found, seed)
    if isinstance(found, Learner | Player) or not callable(found):
        raise EleusisError("name a class or a function, so that each round gets a new instance")
    takes_seed = "seed" in signature(found).parameters
    made = found(**({"seed": seed} if takes_seed else {}) | dict(options))
    if isinstance(made, Learner | Player):
        made.seed = options.get("seed", seed)
        return made
    if hasattr(made, "fit") and hasattr(made, "predict"):
        return Classifier(made, seed)
    raise EleusisError(
        f"{type(made).__name__} is neither a subclass of eleusis.Learner or eleusis.Player, "
        "nor a classifier with fit and predict"
    )
