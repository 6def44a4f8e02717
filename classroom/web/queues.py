"""Whatever could be slow runs in other processes, so that no room waits for it."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar

from ...grammar.analysis.explore import BUDGET
from ...grammar.layout import Layout
from ...grammar.rule import Rule
from ...inducer.registry import make_player
from ...oracle.moves import Move
from ...oracle.oracle import Judgement, Oracle
from ...oracle.views import View
from ...support.workers import Workers

_FIRST_BUDGET = 50_000

_T = TypeVar("_T")


def _judge(secret: Rule, guess: str, layout: Layout, budget: int) -> Judgement:
    return Oracle(secret).judge(guess, layout, budget)


def rival_move(learner: str, seed: int, view: View, legal: Sequence[Move]) -> Move:
    return make_player(learner, seed).move(view, legal)


class WorkQueues:
    """A queue for each kind of work: a long proof holds up only other long proofs."""

    def __init__(self) -> None:
        sizes = {"quick": 2, "proofs": 1, "rivals": 1, "library": 1}
        self._workers = {name: Workers(size) for name, size in sizes.items()}

    async def run(self, queue: str, work: Callable[..., _T], *arguments: object) -> _T:
        return await asyncio.wrap_future(self._workers[queue].submit(work, *arguments))

    async def judge(self, secret: Rule, guess: str, layout: Layout) -> Judgement:
        """Only a guess that a short search leaves open joins the queue of long proofs."""
        judgement = await self.run("quick", _judge, secret, guess, layout, _FIRST_BUDGET)
        if judgement.depth is None:
            return judgement
        return await self.run("proofs", _judge, secret, guess, layout, BUDGET)

    def close(self) -> None:
        for workers in self._workers.values():
            workers.shutdown()
