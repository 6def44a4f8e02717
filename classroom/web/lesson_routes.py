"""The routes of self-paced lessons. Once someone has joined, those of their room serve them."""

from typing import Literal

from fastapi import APIRouter, Depends, Request
from fastapi.responses import Response
from pydantic import Base64Bytes, BaseModel, Field

from ...support.files import decode
from ..exercises.table import Json
from ..lesson.exports import records_json
from ..selfpaced.lesson import deal_lesson
from ..selfpaced.plan import LessonPlan, plan_of, read_plan
from . import lessons
from .downloads import Suffix, download
from .guard import new_token, read_body
from .school import School, qr_code

LARGEST_LESSON = 400_000  # bytes


class NewLesson(BaseModel):
    """A `plan` from the page's form, or a `file` in base64, since its encoding is not known."""

    plan: Json = {}
    file: Base64Bytes = b""
    name: str = Field(default="the file", max_length=300)
    confirmed: bool = False  # the teacher has seen the notes on its rules

    def read(self) -> LessonPlan:
        if self.plan:
            return plan_of(self.plan)
        return read_plan(decode(self.file, self.name), self.name)


class Joining(BaseModel):
    text: str = Field(default="", max_length=200)  # a name or an id
    consents: bool = False


class Closing(BaseModel):
    closed: bool


def lesson_routes(school: School) -> APIRouter:
    routes = APIRouter(prefix="/api/lessons")
    private = [Depends(school.require_teacher)]

    @routes.post("", dependencies=private)
    async def open_lesson(request: Request) -> Json:
        new = await read_body(request, NewLesson, LARGEST_LESSON)
        dealt = await school.queues.run("lessons", deal_lesson, new.read())
        if dealt.notes and not new.confirmed:
            return {"notes": dealt.notes}
        return {"code": lessons.open_lesson(school, dealt).code}

    @routes.get("/{code}/welcome")
    async def welcome(code: str) -> Json:
        """All that someone is told before they join."""
        lesson = school.lesson(code)
        told = lesson.plan.model_dump(include={"title", "consent", "id_parameter"})
        return told | {"code": lesson.code, "closed": lesson.closed}

    @routes.post("/{code}/join")
    async def join(request: Request, code: str) -> Json:
        asked, lesson = await read_body(request, Joining), school.lesson(code)
        live = await lessons.join(school, lesson, asked.text, new_token(request), asked.consents)
        return {"code": live.room.code}

    @routes.get("/{code}", dependencies=private)
    async def overview(code: str) -> Json:
        lesson = school.lesson(code)
        link = lessons.link_to(school, lesson)
        return await lessons.overview(school, lesson) | {"link": link, "qr": qr_code(link)}

    @routes.post("/{code}/closed", dependencies=private)
    async def set_closed(request: Request, code: str) -> Json:
        closed = (await read_body(request, Closing)).closed
        await lessons.set_closed(school, school.lesson(code), closed)
        return {}

    @routes.get("/{code}/records.json", dependencies=private)
    async def records(code: str) -> Response:
        rooms = [live.room for live in await lessons.rooms_of(school, school.lesson(code))]
        return Response(records_json(*rooms), media_type="application/json")

    @routes.get("/{code}/{name}.{suffix}", dependencies=private)
    async def sheet(
        code: str, name: Literal["moves", "results", "participants"], suffix: Suffix
    ) -> Response:
        found = await lessons.sheet_of(school, school.lesson(code), name)
        return await download(school, found, suffix)

    @routes.delete("/{code}", dependencies=private)
    async def delete(code: str) -> Json:
        school.delete_lesson(school.lesson(code).code)
        return {}

    return routes
