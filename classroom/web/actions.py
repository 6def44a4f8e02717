"""What pupils and the teacher may ask for. Each request is checked and becomes an event."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import Any

from pydantic import BaseModel, Field

from ...grammar.cards import Card
from ...grammar.rule import parse_rule
from ...inducer.registry import LEARNERS
from ...oracle.moves import Move
from ...support.errors import EleusisError, unknown
from ..lesson.names import clean_name, clean_text, free_name
from ..lesson.plans import LONGEST_SECRET, Plan, deal_text, start_event
from ..lesson.referee import RefereeTable
from ..lesson.room import TEACHER
from ..lesson.tables import IN_WORDS, GameTable, Json, Table
from ..reviews import review_idea, review_secret
from .guard import Refusal
from .live import LiveRoom

MOST_PUPILS, MOST_ROUNDS, MOST_NOTES, MOST_GUESSES = 100, 200, 40, 40
LONGEST_IDEA = 500
RELEASED = "released"  # in place of a token: the next to join under this name takes the seat


class Action(BaseModel):
    do: str = ""
    id: str = Field(default="", max_length=40)
    turn: str = ""  # as the screen gave it
    number: int | None = None  # of the round that the screen showed
    pupil: int = TEACHER
    text: str = Field(default="", max_length=LONGEST_SECRET)
    move: dict[str, Any] = {}
    expects: bool | None = None
    words: bool = False
    on: bool = True
    seconds: int = Field(default=0, ge=0, le=86_400)
    table: int | None = None
    step: int | None = Field(default=None, ge=0, le=10_000)
    plan: Plan = Plan()


def hashed(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def join(live: LiveRoom, name: str, token: str, learner: str = "", id: str = "") -> None:
    room = live.room
    for number, pupil in room.present.items():
        if (
            token
            and pupil.token == RELEASED
            and pupil.name.casefold() == clean_name(name).casefold()
        ):
            live.commit(
                {"do": "change", "pupil": number, "changes": {"token": token, "away": False}}
            )
            return
    if token and room.locked:
        raise EleusisError("the teacher has locked this room")
    if len(room.present) >= MOST_PUPILS or len(room.pupils) >= 10 * MOST_PUPILS:
        raise EleusisError(f"this room is full: it seats {MOST_PUPILS}")
    event = {"name": free_name(name, room.names.values()), "token": token, "learner": learner}
    if token and room.playing and (now := room.exercise).kind == "solo":
        event["deal"] = deal_text(now.game, now.options, now.secret, 1, secrets.randbits(64))
    live.commit({"do": "join", "id": id, **event})


class PupilActions:
    """Each public method but `perform` is an action. `pupil` comes from the token alone."""

    def __init__(self, live: LiveRoom, pupil: int, action: Action) -> None:
        self._live, self._pupil, self._action = live, pupil, action

    async def perform(self) -> Json:
        do = self._action.do
        if self._action.id in self._live.room.done:
            return {}
        if do.startswith("_") or do == "perform" or not hasattr(self, do):
            raise Refusal(403, "that is not something that you can do")
        return await getattr(self, do)() or {}

    def _commit(self, do: str, **fields: object) -> None:
        if self._action.id not in self._live.room.done:
            self._live.commit({"do": do, "id": self._action.id, "pupil": self._pupil, **fields})

    def _table(self) -> Table:
        """The table, if the move that the screen asked for is still to be made."""
        room = self._live.room
        if self._action.turn != room.turn(self._pupil):
            raise Refusal(409, "that move has been made already")
        table = room.exercise.table_in_play(self._pupil)
        if self._pupil not in table.waiting():
            raise EleusisError("it is not your turn")
        return table

    @contextmanager
    def _thinking(self) -> Iterator[None]:
        """One at a time, so that nobody can fill the queue."""
        if self._pupil in self._live.busy:
            raise Refusal(429, "your last rule is still being checked")
        self._live.busy.add(self._pupil)
        try:
            yield
        finally:
            self._live.busy.remove(self._pupil)

    async def _idea(self, text: str) -> Json:
        table = self._live.room.exercise.table_of(self._pupil)
        if not table or len(text) > LONGEST_IDEA:
            raise EleusisError(f"write at most {LONGEST_IDEA} letters, once you are at a table")
        if self._action.words:
            if not clean_text(text):
                raise EleusisError("write your idea first")
            return {"english": clean_text(text), "rule": None}
        with self._thinking():
            return await self._live.thinkers.run("quick", review_idea, text, table.layout)

    async def check(self) -> Json:
        return await self._idea(self._action.text)

    async def note(self) -> None:
        idea, now = await self._idea(self._action.text), self._live.room.exercise
        if now.over or len(now.notes[self._pupil]) >= MOST_NOTES:
            raise EleusisError("the round is over" if now.over else "your notebook is full")
        self._commit("note", words=idea["english"], rule=idea["rule"])

    async def move(self) -> None:
        table, move = self._table(), Move.from_json(self._action.move)
        if self._pupil in self._live.room.exercise.appeals:
            raise EleusisError("wait for the teacher to judge your guess")
        if move.guessed is not None:
            if (
                not table.allows(self._pupil, move)
                or len(table.guesses[self._pupil]) >= MOST_GUESSES
            ):
                raise EleusisError("you cannot make that guess now")
            idea = await self._idea(move.guessed)
            move = move.without_guess().with_guess(idea["rule"] or IN_WORDS + idea["english"])
            if not idea["rule"]:
                if self._live.room.practice:
                    raise EleusisError("there is no teacher here to judge plain words")
                self._commit("appeal", move=move.to_json(), expects=self._action.expects)
                return
            with self._thinking():
                event = await self._live.judged_event(table, self._pupil, move)
        else:
            event = await self._live.judged_event(table, self._pupil, move)
        self._table()
        self._commit(**event, expects=self._action.expects)

    async def review(self) -> Json:
        """For a dealer, while they write."""
        with self._thinking():
            return await self._live.thinkers.run("quick", review_secret, self._action.text)

    async def deal(self) -> None:
        table, now = self._table(), self._live.room.exercise
        if not isinstance(table, GameTable):
            raise EleusisError("you are not the dealer")
        starter, secret = None, now.secret
        if isinstance(table, RefereeTable):
            starter = Card.parse(self._action.text)
        else:
            review = await self.review()
            if review["warning"]:
                raise EleusisError(review["warning"])
            secret = parse_rule(review["rule"])
        deal = deal_text(
            now.game, now.options, secret, table.players, secrets.randbits(64), starter
        )
        self._table()
        self._commit("deal", rule=secret.file_text(), deal=deal)

    async def undo(self) -> None:
        self._table()
        self._commit("undo")

    async def back(self) -> None:
        if self._pupil != TEACHER and self._live.room.pupils[self._pupil].away:
            self._commit("change", changes={"away": False})

    async def _start(self, plan: Plan) -> None:
        room = self._live.room
        if len(room.exercises) >= MOST_ROUNDS:
            raise EleusisError(f"a room holds {MOST_ROUNDS} rounds; open a new one")
        while True:
            self._same_round()
            if room.playing:
                raise EleusisError("end this round first")
            pupils, used = room.present, [past.secret for past in room.exercises]
            with self._thinking():
                arguments = plan, pupils, used, secrets.randbits(64)
                event = await self._live.thinkers.run("quick", start_event, *arguments)
            if pupils.keys() == room.present.keys():  # or someone joined meanwhile
                self._same_round()
                self._commit(**event)
                return

    def _same_round(self) -> None:
        if self._action.number not in (None, len(self._live.room.exercises)):
            raise Refusal(409, "another round has begun")


class PracticeActions(PupilActions):
    """Someone who plays alone starts and ends their own rounds."""

    async def start(self) -> None:
        plan = self._action.plan
        await self._start(
            Plan(kind="puzzle" if plan.kind == "puzzle" else "solo", level=plan.level)
        )

    def _in_play(self) -> None:
        self._same_round()
        if not self._live.room.playing:
            raise Refusal(409, "no round is being played")

    async def hint(self) -> None:
        self._in_play()
        self._commit("hint")

    async def end(self) -> None:
        self._in_play()
        self._commit("stop", for_good=True)


class TeacherActions(PracticeActions):
    """Here `pupil` is whoever the action is about."""

    def __init__(self, live: LiveRoom, action: Action) -> None:
        if action.pupil not in (TEACHER, *live.room.present):
            raise EleusisError("there is no such pupil")
        super().__init__(live, action.pupil, action)

    async def start(self) -> None:
        await self._start(self._action.plan)

    async def stop(self) -> None:
        self._in_play()
        self._commit("stop", for_good=False)

    async def pause(self) -> None:
        self._in_play()
        self._commit("pause", on=self._action.on)

    async def timer(self) -> None:
        self._in_play()
        self._commit("timer", seconds=self._action.seconds)

    async def lock(self) -> None:
        self._commit("lock", on=self._action.on)

    async def skip(self) -> None:
        self._table()
        self._commit(**self._live.default_event(self._pupil))

    async def move_on(self) -> None:
        """Turn Delfy's card without those who have not called. `step` counts the cards so far."""
        table = self._live.room.exercise.tables[0]
        self._in_play()
        if self._action.step != len(table.layout):
            raise Refusal(409, "that card has been turned")
        for pupil in table.waiting():
            self._live.commit(self._live.default_event(pupil))

    async def judge(self) -> None:
        self._table()
        appeal = self._live.room.exercise.appeals.get(self._pupil)
        if not appeal:
            raise Refusal(409, "that guess has been judged")
        self._commit("move", **appeal, judgement=[self._action.on, None])

    async def show(self) -> None:
        table = self._action.table
        self._same_round()
        if table is not None and table not in range(len(self._live.room.exercise.tables)):
            raise EleusisError("there is no such table")
        self._commit("show", table=table, step=self._action.step)

    async def add_team(self) -> None:
        join(self._live, self._action.text, "", id=self._action.id)

    async def add_rival(self) -> None:
        if self._action.text not in LEARNERS:
            raise unknown("learner", self._action.text, LEARNERS)
        join(self._live, f"{self._action.text} (computer)", "", self._action.text, self._action.id)

    def _change(self, **changes: object) -> None:
        if self._pupil == TEACHER:
            raise EleusisError("say which pupil")
        self._commit("change", changes=changes)

    async def rename(self) -> None:
        others = (name for n, name in self._live.room.names.items() if n != self._pupil)
        self._change(name=free_name(self._action.text, others))

    async def remove(self) -> None:
        self._change(removed=True)

    async def away(self) -> None:
        self._change(away=self._action.on)

    async def release(self) -> None:
        self._change(token=RELEASED)
