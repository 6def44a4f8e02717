"""The contestants that a worker keeps warm."""

from collections import OrderedDict
from collections.abc import Sequence
from threading import get_ident
from typing import NamedTuple

from .contestant import Contestant, Limits
from .entrants import Entrant
from .protocol import Forfeit

MOST_WARM = 10  # at least a full table


class Terms(NamedTuple):
    """What holds for all the contestants of a run. `run` tells it from others on a cluster."""

    run: str
    limits: Limits
    hidden: Sequence[str] = ()


class _Stall(NamedTuple):
    run: str
    entrant: Entrant
    copy: int


# A worker of Dask's may have several threads.
_warm: dict[int, OrderedDict[_Stall, Contestant]] = {}
_unloadable: dict[_Stall, tuple[Forfeit, str]] = {}


def contestant_for(entrant: Entrant, terms: Terms, copy: int = 0) -> Contestant:
    """An entrant that sits twice at a table has two copies."""
    stall, warm = _Stall(terms.run, entrant, copy), _warm.setdefault(get_ident(), OrderedDict())
    if stall not in _unloadable and (stall not in warm or not warm[stall].alive):
        if stall in warm:
            warm.pop(stall).close()
        hidden = () if entrant.kind == "llm" else terms.hidden
        contestant = warm[stall] = Contestant(entrant, terms.limits, hidden)
        try:
            contestant.greet()
        except Forfeit as fault:  # it would fail in the same way for each round, and slowly
            _unloadable[stall] = fault, warm.pop(stall).take_log()
    if stall in _unloadable:
        fault, log = _unloadable[stall]
        raise Forfeit(fault.cause, fault.detail, log)
    warm.move_to_end(stall)
    while len(warm) > MOST_WARM:
        warm.popitem(last=False)[1].close()
    return warm[stall]


def dismiss(run: str) -> None:
    for warm in list(_warm.values()):
        for stall in [stall for stall in list(warm) if stall.run == run]:
            warm.pop(stall).close()
    for stall in [stall for stall in list(_unloadable) if stall.run == run]:
        del _unloadable[stall]
