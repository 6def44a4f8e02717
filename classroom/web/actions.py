"""What pupils and the teacher may ask for. Each request is checked and becomes an event.

The tables at the end list what each role may do.
"""

import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial

from pydantic import BaseModel, Field

from ...grammar.cards import Card
from ...grammar.errors import RuleError
from ...grammar.rule import Rule, parse_rule
from ...inducer.registry import LEARNERS
from ...oracle.moves import Call, Move
from ...support.errors import EleusisError, unknown
from ..exercises import EXERCISES
from ..exercises.plan import LONGEST_SECRET, Plan
from ..exercises.table import Json, Table
from ..guesses import IN_WORDS
from ..lesson.start import start_event
from ..pupils import TEACHER, Pupils, clean_text, free_name
from ..reviews import preview_secret, review_idea, review_secret
from .guard import Refusal
from .live import RELEASED, LiveRoom, Viewer

MOST_ROUNDS, MOST_NOTES, MOST_GUESSES = 200, 40, 40
LONGEST_IDEA = 500
RULES_NOT_REPEATED = 10
LARGEST_PRACTICE_NOTE = 150  # the server itself applies notes, and so the classes wait meanwhile


class Action(BaseModel):
    do: str = ""
    id: str = Field(default="", max_length=40)
    turn: str = ""  # as the screen gave it
    number: int | None = None  # of the round that the screen showed
    pupil: int = TEACHER
    text: str = Field(default="", max_length=LONGEST_SECRET)
    typed: str = Field(default="", max_length=LONGEST_IDEA)  # the English of a confirmed rule
    move: Json = {}
    expects: bool | None = None
    words: bool = False
    on: bool = True
    seconds: int = Field(default=0, ge=0, le=86_400)
    table: int | None = None
    step: int | None = Field(default=None, ge=0, le=10_000)
    plan: Plan = Plan()


async def perform(live: LiveRoom, viewer: Viewer, action: Action) -> Json:
    """A pupil acts only for themselves. The teacher may say which pupil an action is about."""
    if viewer == "teacher":
        pupil, allowed = action.pupil, LESSON_TEACHER_ACTIONS if live.course else TEACHER_ACTIONS
        if pupil not in (TEACHER, *live.room.present):
            raise EleusisError("there is no such pupil")
    elif isinstance(viewer, int) and live.course:
        pupil, allowed = viewer, PARTICIPANT_ACTIONS
        if live.course.lesson.closed:
            raise EleusisError("this lesson has been closed")
    elif isinstance(viewer, int):
        pupil, allowed = viewer, PRACTICE_ACTIONS if live.room.practice else PUPIL_ACTIONS
    else:
        raise Refusal(403, "the projector only watches")
    if action.id in live.room.done:
        return {}
    if action.do not in allowed:
        raise Refusal(403, "that is not something that you can do")
    return await allowed[action.do](Request(live, pupil, action)) or {}


def _confirmed(review: Json) -> Json:
    """Only a rule counts, never English: whoever wrote that must first see how it was read."""
    if "readings" in review:
        raise EleusisError(
            "English counts once you confirm it: send the rule of one of its readings"
        )
    return review


class Request:
    """An action, with the room and the pupil that it concerns."""

    def __init__(self, live: LiveRoom, pupil: int, action: Action) -> None:
        self.live, self.pupil, self.action = live, pupil, action

    # Steps that the actions share.

    def _commit(self, do: str, **fields: object) -> None:
        if self.action.id not in self.live.room.done:
            self.live.commit({"do": do, "id": self.action.id, "pupil": self.pupil, **fields})

    def _check_turn(self) -> Table:
        """The table, if the move that the screen asked for is still to be made."""
        if self.action.turn != self.live.room.turn(self.pupil):
            raise Refusal(409, "that move has been made already")
        table = self.live.room.exercise.table_in_play(self.pupil)
        if not table.waits_for(self.pupil):
            raise EleusisError("it is not your turn")
        return table

    def _check_round(self, in_play: bool = False) -> None:
        if self.action.number not in (None, len(self.live.room.exercises)):
            raise Refusal(409, "another round has begun")
        if in_play and not self.live.room.playing:
            raise Refusal(409, "no round is being played")

    def _check_card(self) -> Table:
        """Delfy's table, unless the screen's card has turned. `step` counts those that had."""
        self._check_round(in_play=True)
        now = self.live.room.exercise
        if not now.simultaneous:
            raise EleusisError("only Delfy has calls")
        if self.action.step != len(now.tables[0].layout):
            raise Refusal(409, "that card has been turned")
        return now.tables[0]

    @contextmanager
    def _one_at_a_time(self) -> Iterator[None]:
        """So that nobody can fill a queue."""
        if self.pupil in self.live.busy:
            raise Refusal(429, "your last rule is still being checked")
        self.live.busy.add(self.pupil)
        try:
            yield
        finally:
            self.live.busy.remove(self.pupil)

    async def _reviewed(self, review: Callable[[str], Json]) -> Json:
        with self._one_at_a_time():
            return await self.live.queues.review(review, self.action.text)

    # A pupil's actions.

    async def check(self, text: str) -> Json:
        """How an idea was read, and the card on the table that contradicts it, if any."""
        table = self.live.room.exercise.table_of(self.pupil)
        if not table or len(text) > LONGEST_IDEA:
            raise EleusisError(f"write at most {LONGEST_IDEA} letters, once you are at a table")
        if self.action.words:
            if not clean_text(text):
                raise EleusisError("write your idea first")
            return {"english": clean_text(text), "rule": None}
        with self._one_at_a_time():
            review = partial(review_idea, evidence=table.evidence(self.pupil))
            return await self.live.queues.review(review, text)

    async def note(self) -> None:
        idea = _confirmed(await self.check(self.action.text))
        now = self.live.room.exercise
        if now.over or len(now.notes[self.pupil]) >= MOST_NOTES:
            raise EleusisError("the round is over" if now.over else "your notebook is full")
        if self.live.room.practice and idea.get("size", 0) > LARGEST_PRACTICE_NOTE:
            raise EleusisError("this rule is too large for the notebook, but you may guess it")
        typed = clean_text(self.action.typed)
        self._commit("note", words=idea["english"], rule=idea["rule"], typed=typed)

    async def move(self) -> None:
        table = self._check_turn()
        move = Move.from_json(self.action.move)
        if self.pupil in self.live.room.exercise.appeals:
            raise EleusisError("wait for the teacher to judge your guess")
        if move.guessed is None:
            self._commit("move", move=move.to_json(), expects=self.action.expects)
            return
        if not table.allows(self.pupil, move) or len(table.guesses[self.pupil]) >= MOST_GUESSES:
            raise EleusisError("you cannot make that guess now")
        idea = _confirmed(await self.check(move.guessed))
        move = move.without_guess().with_guess(idea["rule"] or IN_WORDS + idea["english"])
        if idea["rule"]:
            with self._one_at_a_time():
                event = await self.live.judged_event(table, self.pupil, move)
            self._check_turn()  # again, since the judging took time
            self._commit(**event, expects=self.action.expects, typed=clean_text(self.action.typed))
        elif self.live.room.practice:
            raise EleusisError("there is no teacher here to judge plain words")
        else:
            self._commit("appeal", move=move.to_json(), expects=self.action.expects)

    async def call(self) -> None:
        """At Delfy, a first call or a changed one. `on` says that the card will fit."""
        table = self._check_card()
        if table.waits_for(self.pupil):
            self._commit("move", move=Call(self.action.on).to_json())
        else:
            self._commit("change call", on=self.action.on)

    async def review(self) -> Json:
        """For a dealer, while they write. But any pupil can ask for it."""
        return await self._reviewed(review_secret if self.pupil == TEACHER else preview_secret)

    async def deal(self) -> None:
        """The text is a dealer's rule or, with real cards, the starter."""
        table = self._check_turn()
        now = self.live.room.exercise
        if now.real_cards:
            secret, starter = now.secret, Card.parse(self.action.text)
        elif now.deals_cards:
            review = _confirmed(await self._reviewed(review_secret))
            if review["warning"]:
                raise EleusisError(review["warning"])
            secret, starter = parse_rule(review["rule"]), None
        else:
            raise EleusisError("you are not the dealer")
        deal = now.shuffled(secret, table.players, secrets.randbits(64), starter)
        self._check_turn()
        self._commit("deal", rule=secret.file_text(), deal=deal)

    async def undo(self) -> None:
        self._check_turn()  # at a referee's table, only the referee ever has the turn
        self._commit("undo")

    async def back(self) -> None:
        if self.pupil != TEACHER and self.live.room.pupils[self.pupil].away:
            await self.change(away=False)

    # For whoever runs the room: the teacher, or someone who practises alone.

    async def start(self, plan: Plan) -> None:
        room = self.live.room
        if len(room.exercises) >= MOST_ROUNDS:
            raise EleusisError(f"a room holds {MOST_ROUNDS} rounds; open a new one")
        while True:
            self._check_round()
            if room.playing:
                raise EleusisError("end this round first")
            pupils = room.present
            used = [past.secret for past in room.exercises[-RULES_NOT_REPEATED:]]
            with self._one_at_a_time():
                event = await self._start_event(plan, pupils, used)
            if pupils.keys() == room.present.keys():  # or someone joined meanwhile
                self._check_round()
                self._commit(**event)
                return

    async def _start_event(self, plan: Plan, pupils: Pupils, used: list[Rule]) -> Json:
        queues = self.live.queues
        try:
            return await queues.run("quick", start_event, plan, pupils, used, secrets.randbits(64))
        except RuleError:  # if it is English, say so
            _confirmed(await queues.review(review_secret, plan.rule))
            raise

    async def start_practice(self) -> None:
        plan = self.action.plan
        kind = plan.kind if EXERCISES[plan.kind].own_pace else "solo"
        await self.start(Plan(kind=kind, level=plan.level))

    async def start_next(self) -> None:
        """The next round of a lesson."""
        self._check_round()
        room, course = self.live.room, self.live.course
        assert course
        if room.playing:
            raise EleusisError("end this round first")
        place = len(room.exercises)
        self._commit(**course.start_event(place))
        self.live.ask_bayes(place)  # so that it is ready for the debrief

    async def take_hint(self) -> None:
        if not (self.live.course and self.live.course.offers_hint(self.live.room)):
            raise EleusisError("this round has no hint")
        await self.control("hint")

    async def control(self, do: str, **fields: object) -> None:
        """An event that asks only for the round to be in play."""
        self._check_round(in_play=True)
        self._commit(do, **fields)

    async def lock(self) -> None:
        self._commit("lock", on=self.action.on)

    async def skip(self) -> None:
        self._check_turn()
        self._commit(**self.live.default_event(self.pupil))

    async def mark(self, yes: bool | None) -> None:
        """A team's call or, after the cards, whether it has the rule."""
        self._check_card()
        self._commit("mark", on=yes)

    async def move_on(self) -> None:
        """Turn Delfy's card, without those who have not called."""
        self._check_card()
        self._commit("turn card")

    async def judge(self) -> None:
        self._check_turn()
        appeal = self.live.room.exercise.appeals.get(self.pupil)
        if not appeal:
            raise Refusal(409, "that guess has been judged")
        self._commit("move", **appeal, judgement=[self.action.on, None])

    async def show(self) -> None:
        table = self.action.table
        self._check_round()
        if table is not None and table not in range(len(self.live.room.exercise.tables)):
            raise EleusisError("there is no such table")
        self._commit("show", table=table, step=self.action.step)

    async def add_team(self) -> None:
        self.live.join(self.action.text, id=self.action.id)

    async def add_rival(self) -> None:
        learner = self.action.text
        if learner not in LEARNERS:
            raise unknown("learner", learner, LEARNERS)
        self.live.join(f"{learner} (computer)", learner=learner, id=self.action.id)

    async def change(self, **changes: object) -> None:
        if self.pupil == TEACHER:
            raise EleusisError("say which pupil")
        self._commit("change", changes=changes)

    async def rename(self) -> None:
        others = (name for n, name in self.live.room.names.items() if n != self.pupil)
        await self.change(name=free_name(self.action.text, others))


# Pages and scripts send these names as `do`, so they must never change.
PUPIL_ACTIONS: dict[str, Callable[[Request], Awaitable[Json | None]]] = {
    "check": lambda request: request.check(request.action.text),
    "note": Request.note,
    "move": Request.move,
    "call": Request.call,
    "review": Request.review,
    "deal": Request.deal,
    "undo": Request.undo,
    "back": Request.back,
}
PRACTICE_ACTIONS = PUPIL_ACTIONS | {
    "start": Request.start_practice,
    "hint": lambda request: request.control("hint"),
    "end": lambda request: request.control("stop", for_good=True),
}
TEACHER_ACTIONS = PRACTICE_ACTIONS | {
    "start": lambda request: request.start(request.action.plan),
    "stop": lambda request: request.control("stop", for_good=False),
    "pause": lambda request: request.control("pause", on=request.action.on),
    "timer": lambda request: request.control("timer", seconds=request.action.seconds),
    "lock": Request.lock,
    "skip": Request.skip,
    "mark": lambda request: request.mark(request.action.on),
    "unmark": lambda request: request.mark(None),
    "move_on": Request.move_on,
    "judge": Request.judge,
    "show": Request.show,
    "add_team": Request.add_team,
    "add_rival": Request.add_rival,
    "rename": Request.rename,
    "remove": lambda request: request.change(removed=True),
    "away": lambda request: request.change(away=request.action.on),
    "release": lambda request: request.change(token=RELEASED),
}
PARTICIPANT_ACTIONS = {name: PRACTICE_ACTIONS[name] for name in ("check", "note", "move", "end")}
PARTICIPANT_ACTIONS |= {"start": Request.start_next, "hint": Request.take_hint}
LESSON_TEACHER_ACTIONS = {"release": TEACHER_ACTIONS["release"]}
