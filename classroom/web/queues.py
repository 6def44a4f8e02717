"""Whatever could be slow runs in other processes, so that no room waits for it."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import psutil

from ...grammar.analysis.explore import BUDGET
from ...grammar.errors import RuleError
from ...grammar.layout import Layout
from ...grammar.rule import Rule
from ...inducer.registry import make_player
from ...oracle.moves import Move
from ...oracle.views import View
from ...support.workers import Workers
from ..guesses import Ruling, ruling_on
from ..reviews import review_english

_FIRST_BUDGET = 50_000
_MOST_KEPT = 500
_NICENESS = 10  # Windows has classes of priority instead

_T = TypeVar("_T")


def rival_move(learner: str, seed: int, view: View, legal: Sequence[Move]) -> Move:
    return make_player(learner, seed).move(view, legal)


def _giving_way(work: Callable[..., _T], *arguments: object) -> _T:
    """Lowers the priority of the process that it runs in."""
    with suppress(psutil.Error):  # it may be lower already
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", _NICENESS))
    return work(*arguments)


class WorkQueues:
    """A queue for each kind of work: a long proof holds up only other long proofs.

    Anyone who can reach the front page may practise. So `practice` has queues of its own, whose
    processes give way to the classes' on the processor too.
    """

    def __init__(self, practice: bool = False) -> None:
        sizes = {"quick": 1 if practice else 2}
        sizes |= dict.fromkeys(("english", "proofs", "rivals", "library"), 1)
        sizes |= dict.fromkeys(("debriefs", "lessons", "bayes", "exports"), 1)
        self._workers = {name: Workers(size) for name, size in sizes.items()}
        self._practice = practice
        self._kept: dict[Hashable, asyncio.Task[Any]] = {}

    async def run(self, queue: str, work: Callable[..., _T], *arguments: object) -> _T:
        if self._practice:
            work = partial(_giving_way, work)
        return await asyncio.wrap_future(self._workers[queue].submit(work, *arguments))

    def once(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, _T]]) -> Awaitable[_T]:
        """All who ask with one key share the work, which goes on even if they hang up."""
        task = self._kept.get(key)
        if not task or (task.done() and task.exception()):
            task = self._kept[key] = asyncio.create_task(work())
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return asyncio.shield(task)

    async def review(self, review: Callable[[str], dict[str, Any]], text: str) -> dict[str, Any]:
        """English is slower to read, so it has a queue in which no guess or round waits."""
        try:
            return await self.run("quick", review, text)
        except RuleError:
            return await self.run("english", review_english, review, text)

    async def judge(self, guess: str, secret: Rule, layout: Layout, explain: bool) -> Ruling:
        """Only a guess that a short search leaves open joins the queue of long proofs."""
        ruling = await self.run("quick", ruling_on, guess, secret, layout, explain, _FIRST_BUDGET)
        if ruling.judgement.depth is None:
            return ruling
        return await self.run("proofs", ruling_on, guess, secret, layout, explain, BUDGET)

    def close(self) -> None:
        for workers in self._workers.values():
            workers.shutdown()
