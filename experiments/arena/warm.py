"""The contestants that a worker keeps running from round to round, since starting is slow."""

from collections.abc import Iterable, Sequence
from threading import get_ident
from typing import NamedTuple, TypeAlias
from uuid import uuid4

from ...inducer.players.provider import KEY_VARIABLE
from .contestant import Contestant, Limits
from .entrants import Entrant
from .in_process import InProcess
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


# The run, the entrant, and which copy of it: one that sits twice at a table has two.
_Key: TypeAlias = tuple[str, Entrant, int]

_warm: dict[int, dict[_Key, Contestant]] = {}  # by thread, as a worker of Dask's may have several
_unloadable: dict[_Key, Forfeit] = {}  # each would fail in the same way again, and slowly


def contestant_for(entrant: Entrant, context: RunContext, copy: int = 0) -> Contestant | InProcess:
    if entrant.has_provider:
        return InProcess(entrant)
    key, warm = (context.run, entrant, copy), _warm.setdefault(get_ident(), {})
    if key in _unloadable:
        raise _unloadable[key].with_traceback(None)
    if key in warm and not warm[key].alive:
        warm.pop(key).close()
    try:
        # Taken out and put back, so that the one used longest ago comes first.
        warm[key] = warm.pop(key, None) or Contestant(entrant, context.limits, context.keys)
    except Forfeit as fault:
        _unloadable[key] = fault
        raise
    if len(warm) > MOST_WARM:
        warm.pop(next(iter(warm))).close()
    return warm[key]


def dismiss(run: str) -> None:
    """Ends the contestants of that run."""
    for warm in list(_warm.values()):
        for key in [key for key in list(warm) if key[0] == run]:
            if contestant := warm.pop(key, None):  # its own thread may just have taken it
                contestant.close()
    for key in [key for key in list(_unloadable) if key[0] == run]:
        del _unloadable[key]
