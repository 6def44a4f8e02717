"""The contestants that a worker keeps running from round to round, since starting is slow."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from threading import get_ident
from typing import NamedTuple
from uuid import uuid4

from ...inducer.players.language_model import KEY_VARIABLE
from .contestant import Contestant, Limits
from .entrants import Entrant
from .protocol import Forfeit

MOST_WARM = 10  # at least a full table


class RunContext(NamedTuple):
    """What holds for all the contestants of a run. `run` tells it from others on a cluster."""

    run: str
    limits: Limits
    keys: Sequence[str]  # the environment variables that hold keys


def new_run(limits: Limits, entrants: Iterable[Entrant] = ()) -> RunContext:
    keys = [name for entrant in entrants for name in entrant.key_variables]
    return RunContext(uuid4().hex, limits, (KEY_VARIABLE, *keys))


class _Key(NamedTuple):
    run: str
    entrant: Entrant
    copy: int


# A worker of Dask's may have several threads.
_warm: dict[int, OrderedDict[_Key, Contestant]] = {}
_unloadable: dict[_Key, tuple[Forfeit, str]] = {}


def contestant_for(entrant: Entrant, context: RunContext, copy: int = 0) -> Contestant:
    """An entrant that sits twice at a table has two copies."""
    key, warm = _Key(context.run, entrant, copy), _warm.setdefault(get_ident(), OrderedDict())
    if key not in _unloadable and (key not in warm or not warm[key].alive):
        if key in warm:
            warm.pop(key).close()
        contestant = warm[key] = Contestant(entrant, context.limits, context.keys)
        try:
            contestant.greet()
        except Forfeit as fault:  # it would fail in the same way for each round, and slowly
            _unloadable[key] = fault, warm.pop(key).take_log()
    if key in _unloadable:
        fault, log = _unloadable[key]
        raise Forfeit(fault.cause, fault.detail, log)
    warm.move_to_end(key)
    while len(warm) > MOST_WARM:
        warm.popitem(last=False)[1].close()
    return warm[key]


def dismiss(run: str) -> None:
    """Ends the contestants of that run."""
    for warm in list(_warm.values()):
        for key in [key for key in list(warm) if key.run == run]:
            warm.pop(key).close()
    for key in [key for key in list(_unloadable) if key.run == run]:
        del _unloadable[key]
