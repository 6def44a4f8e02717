"""The routes. Pages are static, and everything that they show arrives as JSON."""

import asyncio
from functools import cache
from importlib.resources import files
from time import time
from typing import Literal

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response, StreamingResponse
from starlette.requests import ClientDisconnect

from ...grammar import art
from ...inducer.registry import LEARNERS
from ...support import pages
from ...support.errors import EleusisError
from ..examples import EXAMPLES
from ..exercises.table import Json
from ..lesson import move_rows
from ..lesson.exports import Sheet, records_json, results_sheet
from ..lesson.store import StoreError
from ..reviews import library
from ..sentences import CONDITIONS, JOINTS, TESTS
from .actions import Action, perform
from .authors import Draft
from .downloads import Suffix, download
from .guard import RateLimit, Refusal, new_token, read_body, token_of
from .lesson_routes import lesson_routes
from .live import LiveRoom, Viewer
from .school import School

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
_STREAM_HEADERS = _HEADERS | {"X-Accel-Buffering": "no"}  # or a proxy would hold the events back
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}


@cache
def _assets() -> dict[str, bytes]:
    folders = files(pages), files(art), files(str(__package__)) / "static"
    found = (file for folder in folders for file in folder.iterdir())
    return {f.name: f.read_bytes() for f in found if f.name.rpartition(".")[2] in _TYPES}


def _asset(name: str) -> Response:
    if name not in _assets():
        raise Refusal(404, "there is no such page")
    return Response(_assets()[name], headers=_HEADERS, media_type=_TYPES[name.rpartition(".")[2]])


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def make_app(school: School) -> FastAPI:
    app = FastAPI(openapi_url=None)
    # A class shares one address, so those who have joined are each counted apart, and what is
    # counted by address never stands between a pupil and a room.
    members, teachers = RateLimit(burst=60, rate=15), RateLimit(burst=600, rate=100)
    strangers, practisers = RateLimit(burst=60, rate=1), RateLimit(burst=100, rate=0.2)
    authors, challengers = RateLimit(burst=300, rate=30), RateLimit(burst=30, rate=0.2)

    @app.exception_handler(EleusisError)
    async def refuse(request: Request, error: EleusisError) -> Response:
        status = getattr(error, "status", 507 if isinstance(error, StoreError) else 400)
        if status in (401, 404):
            try:
                strangers.spend(_address(request))
            except Refusal as flood:
                status, error = 429, flood
        return JSONResponse({"error": str(error)}, status, _HEADERS)

    @app.exception_handler(RequestValidationError)
    async def no_such_address(request: Request, error: RequestValidationError) -> Response:
        return JSONResponse({"error": "there is no such page"}, 404, _HEADERS)

    @app.exception_handler(ClientDisconnect)
    async def gone(request: Request, error: ClientDisconnect) -> Response:
        return Response(status_code=400)

    def enter(request: Request, code: str) -> tuple[LiveRoom, Viewer]:
        live = school.room(code)
        viewer = school.viewer(live, token_of(request))
        if viewer is None:
            raise Refusal(401, "you have no seat in this room")
        (teachers if viewer == "teacher" else members).spend((live.room.code, viewer))
        return live, viewer

    private = [Depends(school.require_teacher)]

    async def draft_in(request: Request, limit: RateLimit = authors) -> Draft:
        new_token(request)  # which a page of another site cannot make a browser send
        limit.spend(_address(request))
        return await read_body(request, Draft)

    @app.get("/")
    async def front(request: Request) -> Response:
        if school.network.note_visit(_address(request)):
            school.wake()
        return _asset("pupil.html")

    @app.get("/teacher")
    async def teacher() -> Response:
        return _asset("teacher.html")

    @app.get("/lessons")
    async def lessons() -> Response:
        return _asset("lessons.html")

    @app.get("/projector")
    async def projector() -> Response:
        return _asset("projector.html")

    @app.get("/author")
    async def author() -> Response:
        return _asset("author.html")

    @app.get("/static/{name}")
    async def static(name: str) -> Response:
        return _asset(name)

    @app.get("/api/menus")
    async def menus() -> Json:
        return {"tests": TESTS, "conditions": CONDITIONS, "joints": JOINTS}

    @app.get("/api/author/examples")
    async def examples() -> Json:
        return EXAMPLES

    @app.post("/api/author/review")
    async def review_draft(request: Request) -> Json:
        return await school.authors.review(await draft_in(request))

    # A model may cost money, and anyone can open the authors' page.
    @app.get("/api/author/model", dependencies=private)
    async def model() -> Json:
        return {"model": school.authors.model and school.authors.model.model}

    @app.post("/api/author/propose", dependencies=private)
    async def propose(request: Request) -> Json:
        return await school.authors.propose(await draft_in(request))

    @app.post("/api/author/try")
    async def try_cards(request: Request) -> Json:
        return await school.authors.try_cards(await draft_in(request))

    @app.post("/api/author/file")
    async def rule_file(request: Request) -> Json:
        return await school.authors.rule_file(await draft_in(request))

    @app.post("/api/author/find")
    async def find(request: Request) -> Response:
        turns = school.authors.game(await draft_in(request, challengers))
        return StreamingResponse(turns, headers=_STREAM_HEADERS, media_type="application/x-ndjson")

    @app.get("/api/desk", dependencies=private)
    async def desk() -> Json:
        network = school.network
        return {
            "rooms": school.store.rooms(practice=False),
            "lessons": [
                {"code": code, "title": school.lesson(code).plan.title, "opened": opened}
                for code, opened in school.store.lessons().items()
            ],
            "addresses": network.addresses(),
            "reachable": network.lan or bool(network.public_url),
            "learners": list(LEARNERS),
        }

    @app.get("/api/library", dependencies=private)
    async def fair_rules() -> list[Json]:
        return await asyncio.shield(school.queues.run("library", library))

    @app.post("/api/address", dependencies=private)
    async def choose_address(request: Request) -> Json:
        school.choose_address((await read_body(request, Action)).text)
        return {}

    @app.post("/api/rooms", dependencies=private)
    async def open_room() -> Json:
        return {"code": school.open_room(practice=False).room.code}

    @app.post("/api/practice")
    async def practise(request: Request) -> Json:
        token = new_token(request)
        practisers.spend(_address(request))
        live = school.open_room(practice=True)
        live.join("You", token)
        return {"code": live.room.code}

    @app.post("/api/rooms/{code}/join")
    async def join_room(request: Request, code: str) -> Json:
        action = await read_body(request, Action)
        live = school.room(code)
        if live.room.practice:
            raise Refusal(404, "there is no room with that code")
        if school.viewer(live, token_of(request)) is None:
            live.join(action.text, new_token(request))
        return {"code": live.room.code}

    @app.get("/api/rooms/{code}/events")
    async def events(request: Request, code: str) -> Response:
        stream = school.stream(*enter(request, code), token_of(request))
        return StreamingResponse(stream, headers=_STREAM_HEADERS, media_type="text/event-stream")

    @app.post("/api/rooms/{code}/act")
    async def act(request: Request, code: str) -> Response:
        live, viewer = enter(request, code)
        return JSONResponse(await perform(live, viewer, await read_body(request, Action)))

    @app.get("/api/rooms/{code}/screen")
    async def screen(request: Request, code: str) -> Response:
        """Once, for a page that must not hold a connection open."""
        return JSONResponse({"now": time(), "screen": school.screen(*enter(request, code))})

    @app.get("/api/rooms/{code}/rounds/{round:int}")
    async def earlier_round(request: Request, code: str, round: int) -> Json:
        live, _ = enter(request, code)
        if not live.course:
            raise Refusal(404, "only a self-paced lesson looks back at its rounds")
        return live.course.screen(live.room, round)

    @app.get("/api/rooms/{code}/debrief/{table:int}")
    async def debrief(request: Request, code: str, table: int, round: int | None = None) -> Json:
        live, viewer = enter(request, code)
        return await live.debrief(viewer, table, round)

    @app.get("/api/rooms/{code}/bayes")
    async def bayes(request: Request, code: str, round: int | None = None) -> Json:
        live, _ = enter(request, code)
        return await live.bayes(round)

    @app.get("/api/rooms/{code}/records.json", dependencies=private)
    async def records(code: str) -> Response:
        return Response(records_json(school.room(code).room), media_type="application/json")

    @app.get("/api/rooms/{code}/{name}.{suffix}", dependencies=private)
    async def sheet(code: str, name: Literal["results", "moves"], suffix: Suffix) -> Response:
        room = school.room(code).room
        if name == "results":
            return await download(school, results_sheet(room), suffix)
        events = school.store.events(room.code)
        rows = await school.queues.run("exports", move_rows.move_rows, events)
        return await download(school, Sheet(move_rows.COLUMNS, rows), suffix)

    @app.delete("/api/rooms/{code}", dependencies=private)
    async def delete(code: str) -> Json:
        school.delete(school.room(code).room.code)
        return {}

    app.include_router(lesson_routes(school))
    return app
