"""The requests of the authors' page, which needs no room and stores nothing."""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ...grammar.cards import Card
from ...inducer.players.proposals import proposal
from ...inducer.players.provider import Provider
from ...support.errors import EleusisError
from .. import drafts
from ..exercises.plan import LONGEST_SECRET
from ..exercises.table import Json
from ..reviews import as_proposed
from .guard import Refusal
from .queues import WorkQueues

MOST_CARDS = 60
MOST_AT_ONCE = {"checks": 40, "games": 4, "proposals": 2}

_Line = Annotated[str, Field(max_length=300)]


class HeaderLines(BaseModel):
    title: _Line = ""
    description: _Line = ""
    hint: _Line = ""
    level: Literal["", "easy", "medium", "hard"] = ""
    source: _Line = ""


class Draft(BaseModel):
    text: str = Field(max_length=LONGEST_SECRET)
    typed: str = Field(default="", max_length=LONGEST_SECRET)
    header: HeaderLines = HeaderLines()
    cards: list[str] = Field(default=[], max_length=MOST_CARDS)
    seed: int = Field(default=0, ge=0, lt=2**32)


class Authors:
    """Anyone may be one, so their work has short queues of its own, at practice's priority."""

    def __init__(self, model: Provider | None = None) -> None:
        self.model = model  # proposes a reading, if the teacher asks
        self.queues = WorkQueues(practice=True)
        self._under_way: Counter[str] = Counter()
        self._hung_up = False

    @contextmanager
    def _one_of(self, kind: str) -> Iterator[None]:
        if self._under_way[kind] >= MOST_AT_ONCE[kind]:
            raise Refusal(429, "the computer is busy with other people's rules; try again soon")
        self._under_way[kind] += 1
        try:
            yield
        finally:
            self._under_way[kind] -= 1

    async def review(self, draft: Draft) -> Json:
        with self._one_of("checks"):
            return await self.queues.review(drafts.review_draft, draft.text)

    async def propose(self, draft: Draft) -> Json:
        if not self.model:
            raise EleusisError("to ask a language model, start eleusis serve with --reader")
        with self._one_of("proposals"):
            rule = await asyncio.to_thread(proposal, draft.text, self.model)
        reading = as_proposed(rule, self.model.model)
        review = await self.queues.run("quick", drafts.review_draft, reading["rule"])
        return {"readings": [reading]} | review

    async def try_cards(self, draft: Draft) -> Json:
        cards = [Card.parse(card) for card in draft.cards]
        with self._one_of("checks"):
            return await self.queues.run("quick", drafts.try_cards, draft.text, cards)

    async def rule_file(self, draft: Draft) -> Json:
        given = draft.text, draft.header.model_dump(), draft.typed
        with self._one_of("checks"):
            return {"file": await self.queues.run("quick", drafts.rule_file, *given)}

    async def game(self, draft: Draft) -> AsyncIterator[str]:
        """A line of JSON for each of the computer's turns, or one with an `error`."""
        turns: list[drafts.Turn] = []
        try:
            with self._one_of("games"):
                while not (self._hung_up or (turns and turns[-1].told["over"])):
                    so_far = draft.text, draft.seed, turns
                    turns.append(await self.queues.run("rivals", drafts.next_turn, *so_far))
                    yield json.dumps(turns[-1].told) + "\n"
        except EleusisError as error:
            yield json.dumps({"error": str(error)}) + "\n"

    def hang_up(self) -> None:
        self._hung_up = True
