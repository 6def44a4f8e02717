"""The routes. Pages are static, and everything that they show arrives as JSON."""

import asyncio
from functools import cache
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, Response, StreamingResponse
from starlette.requests import ClientDisconnect

from ...grammar import art
from ...inducer.registry import LEARNERS
from ...support import pages
from ...support.errors import EleusisError
from ..lesson.exports import records_json, results_csv
from ..lesson.store import StoreError
from ..lesson.tables import Json
from ..reviews import library
from ..sentences import CONDITIONS, TESTS
from .actions import Action, PracticeActions, PupilActions, TeacherActions, hashed, join
from .guard import Allowance, Refusal, read_body
from .live import LiveRoom, Viewer
from .school import School

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
SHORTEST_TOKEN = 20


@cache
def _assets() -> dict[str, bytes]:
    folders = files(pages), files(art), files(str(__package__)) / "static"
    found = (file for folder in folders for file in folder.iterdir())
    return {f.name: f.read_bytes() for f in found if f.name.rpartition(".")[2] in _TYPES}


def _asset(name: str) -> Response:
    if name not in _assets():
        raise Refusal(404, "there is no such page")
    return Response(_assets()[name], headers=_HEADERS, media_type=_TYPES[name.rpartition(".")[2]])


def _token(request: Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer ")


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def make_app(school: School) -> FastAPI:
    app = FastAPI(openapi_url=None)
    # A class shares one address, so those who have joined are each counted apart, and what is
    # counted by address never stands between a pupil and a room.
    members, teachers = Allowance(burst=60, rate=15), Allowance(burst=600, rate=100)
    strangers, practisers = Allowance(burst=60, rate=1), Allowance(burst=100, rate=0.2)

    @app.exception_handler(EleusisError)
    async def refuse(request: Request, error: EleusisError) -> Response:
        status = getattr(error, "status", 507 if isinstance(error, StoreError) else 400)
        if status in (401, 404):
            try:
                strangers.spend(_address(request))
            except Refusal as flood:
                status, error = 429, flood
        return JSONResponse({"error": str(error)}, status, _HEADERS)

    @app.exception_handler(ClientDisconnect)
    async def gone(request: Request, error: ClientDisconnect) -> Response:
        return Response(status_code=400)

    def enter(request: Request, code: str) -> tuple[LiveRoom, Viewer]:
        live = school.room(code)
        viewer = school.viewer(live, _token(request))
        if viewer is None:
            raise Refusal(401, "you have no seat in this room")
        (teachers if viewer == "teacher" else members).spend((live.room.code, viewer))
        return live, viewer

    def require_teacher(request: Request) -> None:
        if not school.is_teacher(_token(request)):
            raise Refusal(401, "this needs the teacher's link, which eleusis serve prints")

    def new_token(request: Request) -> str:
        """A device makes up its own, so that joining twice gives it one seat."""
        if len(_token(request)) < SHORTEST_TOKEN:
            raise Refusal(401, f"send a random token of {SHORTEST_TOKEN} or more letters")
        return hashed(_token(request))

    @app.get("/")
    async def front(request: Request) -> Response:
        if school.network.note_visit(_address(request)):
            school.wake()
        return _asset("pupil.html")

    @app.get("/teacher")
    async def teacher() -> Response:
        return _asset("teacher.html")

    @app.get("/projector")
    async def projector() -> Response:
        return _asset("projector.html")

    @app.get("/static/{name}")
    async def static(name: str) -> Response:
        return _asset(name)

    @app.get("/api/menus")
    async def menus() -> Json:
        return {"tests": TESTS, "conditions": CONDITIONS}

    @app.get("/api/desk")
    async def desk(request: Request) -> Json:
        require_teacher(request)
        network = school.network
        return {
            "rooms": school.store.rooms(practice=False),
            "addresses": network.addresses(),
            "reachable": network.lan or bool(network.public_url),
            "learners": list(LEARNERS),
        }

    @app.get("/api/library")
    async def fair_rules(request: Request) -> list[Any]:
        require_teacher(request)
        return await asyncio.shield(school.thinkers.run("library", library))

    @app.post("/api/address")
    async def choose_address(request: Request) -> Json:
        require_teacher(request)
        school.choose_address((await read_body(request, Action)).text)
        return {}

    @app.post("/api/rooms")
    async def open_room(request: Request) -> Json:
        require_teacher(request)
        return {"code": school.open_room(practice=False).room.code}

    @app.post("/api/practice")
    async def practise(request: Request) -> Json:
        token = new_token(request)
        practisers.spend(_address(request))
        join(live := school.open_room(practice=True), "You", token)
        return {"code": live.room.code}

    @app.post("/api/rooms/{code}/join")
    async def join_room(request: Request, code: str) -> Json:
        action, live = await read_body(request, Action), school.room(code)
        if live.room.practice:
            raise Refusal(404, "there is no room with that code")
        if school.viewer(live, _token(request)) is None:
            join(live, action.text, new_token(request))
        return {"code": live.room.code}

    @app.get("/api/rooms/{code}/events")
    async def events(request: Request, code: str) -> Response:
        stream = school.stream(*enter(request, code), _token(request))
        headers = _HEADERS | {"X-Accel-Buffering": "no"}  # or a proxy would hold the events back
        return StreamingResponse(stream, headers=headers, media_type="text/event-stream")

    @app.post("/api/rooms/{code}/act")
    async def act(request: Request, code: str) -> Response:
        (live, viewer), action = enter(request, code), await read_body(request, Action)
        if viewer == "teacher":
            return JSONResponse(await TeacherActions(live, action).perform())
        if isinstance(viewer, str):
            raise Refusal(403, "the projector only watches")
        kind = PracticeActions if live.room.practice else PupilActions
        return JSONResponse(await kind(live, viewer, action).perform())

    @app.get("/api/rooms/{code}/debrief/{table:int}")
    async def debrief(request: Request, code: str, table: int) -> Json:
        return await enter(request, code)[0].debrief(table)

    @app.get("/api/rooms/{code}/results.csv")
    async def results(request: Request, code: str) -> Response:
        require_teacher(request)
        return Response(results_csv(school.room(code).room), media_type="text/csv")

    @app.get("/api/rooms/{code}/records.json")
    async def records(request: Request, code: str) -> Response:
        require_teacher(request)
        return Response(records_json(school.room(code).room), media_type="application/json")

    @app.delete("/api/rooms/{code}")
    async def delete(request: Request, code: str) -> Json:
        require_teacher(request)
        school.delete(school.room(code).room.code)
        return {}

    return app
