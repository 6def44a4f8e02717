"""Self-paced lessons while the server runs: opening one, and giving each participant a room."""

import asyncio
import re

from ...support.errors import EleusisError
from ..exercises.table import Json
from ..lesson.exports import Sheet
from ..lesson.move_rows import move_rows
from ..pupils import clean_name
from ..selfpaced import exports
from ..selfpaced.exports import Participant
from ..selfpaced.lesson import PARTICIPANT, Dealt, Lesson
from ..selfpaced.plan import LessonPlan
from .guard import Refusal
from .live import RELEASED, LiveRoom
from .school import School, new_code

MOST_PARTICIPANTS = 1000
_ID = re.compile(r"[\w.@+-]{1,64}")
_ID_TAKEN = (
    "this id has begun the lesson in another browser: "
    "go on there, or ask whoever gave you the link to move it here"
)
_NAME_TAKEN = (
    "someone has begun under this name. If that was you, go on in that browser, "
    "or ask your teacher to move you here. If not, add your surname"
)


def open_lesson(school: School, dealt: Dealt) -> Lesson:
    code = new_code(8)
    school.store.add_lesson(code, dealt.to_json())
    return school.lesson(code)


def opened_from(school: School, plan: LessonPlan) -> Lesson | None:
    """The latest lesson with this very plan."""
    lessons = map(school.lesson, reversed(school.store.lessons()))
    return next((lesson for lesson in lessons if lesson.plan == plan), None)


def link_to(school: School, lesson: Lesson) -> str:
    parameter = lesson.plan.id_parameter
    return f"{school.address}?lesson={lesson.code}" + (f"&{parameter}=" if parameter else "")


async def rooms_of(school: School, lesson: Lesson) -> list[LiveRoom]:
    """After a restart there may be hundreds to load, so other requests get turns meanwhile."""
    for code in school.store.participants(lesson.code):
        # The teacher may have deleted it while another room was loading.
        if not school.is_open(code) and school.store.assignment(code):
            school.room(code)
            await asyncio.sleep(0)
    return [school.room(code) for code in school.store.participants(lesson.code)]


async def participants_of(school: School, lesson: Lesson) -> list[Participant]:
    rooms = await rooms_of(school, lesson)
    return [Participant(live.course, live.room) for live in rooms if live.course]


async def join(school: School, lesson: Lesson, name: str, token: str, consents: bool) -> LiveRoom:
    """A name or an id alone never leads to a room that is taken, as that may show rules."""
    rooms = await rooms_of(school, lesson)
    seats = {live: live.room.pupils[PARTICIPANT] for live in rooms}
    if own := next((live for live, pupil in seats.items() if pupil.token == token), None):
        return own
    if lesson.plan.consent and not consents:
        raise EleusisError("this lesson needs your consent")
    by_id = bool(lesson.plan.id_parameter)
    if by_id and not _ID.fullmatch(name):
        raise EleusisError("the link does not hold a participant's id; use the link that you got")
    name = name if by_id else clean_name(name)
    if name.casefold() == "dealer":
        raise EleusisError(
            "the records call the computer dealer, so nobody else can be called that"
        )
    for live, pupil in seats.items():
        same = pupil.name == name if by_id else pupil.name.casefold() == name.casefold()
        if same and pupil.token == RELEASED:
            live.commit({"do": "change", "pupil": PARTICIPANT, "changes": {"token": token}})
            return live
        if same:
            raise Refusal(409, _ID_TAKEN if by_id else _NAME_TAKEN)
    if lesson.closed:
        raise EleusisError("this lesson has been closed")
    if len(rooms) >= MOST_PARTICIPANTS:
        raise EleusisError(f"this lesson is full: it takes {MOST_PARTICIPANTS:,}")
    group = lesson.next_group([live.course.group for live in rooms if live.course])
    code = new_code(12)
    school.store.add_participant(code, lesson.code, group.to_json(), name, token)
    return school.room(code)


async def set_closed(school: School, lesson: Lesson, closed: bool) -> None:
    school.store.close_lesson(lesson.code, closed)
    lesson.closed = closed
    for live in await rooms_of(school, lesson):
        live.wake()


async def overview(school: School, lesson: Lesson) -> Json:
    return exports.overview(lesson, await participants_of(school, lesson))


async def sheet_of(school: School, lesson: Lesson, name: str) -> Sheet:
    participants = await participants_of(school, lesson)
    if name == "participants":
        return exports.participants_sheet(participants)
    if name == "results":
        return exports.results_sheet(participants)
    rows = [
        await school.queues.run("exports", move_rows, school.store.events(one.room.code))
        for one in participants
    ]
    return exports.moves_sheet(participants, rows)
