"""Refuses what is too large or too frequent, and keeps tokens out of the file."""

from collections.abc import Hashable
from hashlib import sha256
from time import monotonic
from typing import TypeVar

from fastapi import Request
from pydantic import BaseModel, ValidationError

from ...support.errors import EleusisError

LARGEST_REQUEST = 16_384
SHORTEST_TOKEN = 20
_MOST_SENDERS = 10_000

_M = TypeVar("_M", bound=BaseModel)


class Refusal(EleusisError):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def hashed(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def token_of(request: Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer ")


def new_token(request: Request) -> str:
    """Hashed. A device makes up its own, so that joining twice gives it one seat."""
    if len(token_of(request)) < SHORTEST_TOKEN:
        raise Refusal(401, f"send a random token of {SHORTEST_TOKEN} or more letters")
    return hashed(token_of(request))


class RateLimit:
    """A burst of requests for each sender, and then so many a second."""

    def __init__(self, burst: int, rate: float) -> None:
        self._burst, self._rate = burst, rate
        self._left: dict[Hashable, tuple[float, float]] = {}

    def spend(self, sender: Hashable) -> None:
        now = monotonic()
        left, since = self._left.pop(sender, (self._burst, now))
        left = min(self._burst, left + (now - since) * self._rate)
        self._left[sender] = (left - 1 if left >= 1 else left), now
        if len(self._left) > _MOST_SENDERS:
            del self._left[next(iter(self._left))]
        if left < 1:
            raise Refusal(429, "too many requests; wait a moment")


async def read_body(request: Request, model: type[_M], largest: int = LARGEST_REQUEST) -> _M:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > largest:
            raise Refusal(413, f"a request holds at most {largest:,} bytes")
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
        field = first["loc"][-1] if first["loc"] else "the request"
        raise Refusal(400, f"{field}: {first['msg']}") from None
