"""Asks a language model, behind an address that speaks OpenAI's chat protocol."""

import asyncio
import json
import os
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from math import inf
from random import Random
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING, Any, Self

from pydantic import (
    BaseModel,
    HttpUrl,
    NonNegativeFloat,
    PositiveFloat,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from ...support.errors import EleusisError, did_you_mean, missing_extra, quoted, unknown
from ..text.replies import BROKEN_OFF, Message, Reply, read_reply
from ..text.style import Style

if TYPE_CHECKING:
    import openai

KEY_VARIABLE = "ELEUSIS_API_KEY"
_USUAL_OPTIONS = ("key_variable", "timeout", "retries", "temperature", "max_tokens")
_USUAL_OPTIONS += tuple(Style.model_fields)
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 60  # seconds; it doubles with each retry
# A 403 may be a gateway's passing mood, but more often a filter or a region, which will not pass.
_RETRIES_BY_STATUS = {403: 1, 408: inf, 409: inf, 429: inf}
_starting = Lock()


class ProviderError(Exception):
    """The provider gave no answer, which is no fault of the model's."""

    def __init__(self, reason: str, retries: float = inf, pause: float | None = None) -> None:
        """How often such a fault is worth another try, and the wait that the provider asks for."""
        super().__init__(reason)
        self.retries, self.pause = retries, pause


class Provider(BaseModel, extra="allow"):
    """Any other option, such as `temperature`, goes into each request."""

    address: str = ""
    model: str = ""
    key_variable: str = KEY_VARIABLE
    timeout: PositiveFloat = 600
    retries: NonNegativeFloat = 6

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name in self.model_extra or ():
            if re.fullmatch(r"(api_?)?(key|token)|authorization", name, re.IGNORECASE):
                raise EleusisError(f"a key is never stored; set the variable {KEY_VARIABLE} to it")
            if name in ("url", "base_url", "adress"):
                raise unknown("option", name, ["address"])
            # Many providers pass over what they do not know.
            if name not in _USUAL_OPTIONS and did_you_mean(name, _USUAL_OPTIONS, likeness=0.85):
                raise unknown("option", name, _USUAL_OPTIONS)
        if not re.match(r"https?://[^/\s]", self.address) or not self.model:
            raise EleusisError(
                "it needs an address that starts with http:// or https://, and a model, as in "
                "llm(address='http://127.0.0.1:8080/v1', model='mine')"
            )
        if re.search(r"[@?]", self.address):
            raise EleusisError(f"an address is stored, so it may hold no key; set {KEY_VARIABLE}")
        try:
            TypeAdapter(HttpUrl).validate_python(self.address)
        except ValidationError as error:
            problem = error.errors()[0]["msg"].removeprefix("Input should be a valid URL, ")
            raise EleusisError(f"{quoted(self.address)} is no address: {problem}") from None
        return self

    @property
    def _key(self) -> str:
        return os.environ.get(self.key_variable, "").strip()

    def load_client(self) -> None:
        """It takes a second or so, which should not count toward the first answer's time."""
        with suppress(ProviderError):  # the first request will tell of it
            _client(self.address, self._key)

    def request(self, messages: list[Message], tools: Sequence[Message] = ()) -> dict[str, Any]:
        offered = {"tools": tools} if tools else {}
        return {"model": self.model, "messages": messages, **offered, **(self.model_extra or {})}

    def send(self, request: dict[str, Any]) -> Future[Reply]:
        """Any thread may call it. Only a coroutine can be cut short, so the request is one."""
        with _starting:
            return asyncio.run_coroutine_threadsafe(self._with_retries(request, self._key), _loop())

    def complete(self, messages: list[Message]) -> Reply:
        return awaited(self.send(self.request(messages)))

    async def _with_retries(self, request: dict[str, Any], key: str) -> Reply:
        retries = 0
        while True:
            try:
                return await self._ask(request, key)
            except ProviderError as error:
                if retries >= min(int(self.retries), error.retries):
                    reason = " ".join(_without(key, str(error)).split())
                    raise ProviderError(reason[:400]) from None
                # By lot, so that rounds which were refused together do not return together.
                backoff = _FIRST_PAUSE * 2 ** min(retries, 10) * Random().uniform(0.75, 1)
                await asyncio.sleep(min(error.pause or backoff, _LONGEST_PAUSE))
            retries += 1

    async def _ask(self, request: dict[str, Any], key: str) -> Reply:
        import openai

        client = _client(self.address, key)
        try:
            async with asyncio.timeout(self.timeout):
                body = await client.post("/chat/completions", body=request, cast_to=str)
        except TimeoutError:
            raise ProviderError(f"{self.address} timed out after {self.timeout:g} s") from None
        except openai.APIStatusError as error:
            raise self._refusal(error) from None
        except (openai.OpenAIError, ValueError) as error:
            raise ProviderError(f"{self.address}: {error}") from None
        return self._reply_in(_without(key, body))

    def _refusal(self, error: "openai.APIStatusError") -> ProviderError:
        status, said = error.status_code, _words(error.body)
        if status == 401:
            return ProviderError(f"the provider refused the key in {self.key_variable}: {said}", 0)
        retries = inf if status >= 500 else _RETRIES_BY_STATUS.get(status, 0)
        reason = f"{self.address} answered with status {status}: {said}"
        return ProviderError(reason, retries, _pause_in(error.response.headers))

    def _reply_in(self, body: str) -> Reply:
        """A gateway has sent its 200 before the model fails, so the error comes in the body."""
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            data = json.loads(body)
            choice = {} if data.get("error") else data["choices"][0]
            error = data.get("error") or choice.get("error")
            if error:
                raise ProviderError(f"{self.address} sent no chat completion: {_words(error)}")
            ending = {"finish_reason": choice.get("finish_reason"), "usage": data.get("usage")}
            reply = read_reply(choice["message"] | ending)
            if reply.finish_reason.lower() in BROKEN_OFF:
                raise ProviderError(f"{self.address} broke off its answer: {reply.finish_reason}")
            if reply.text or reply.reasoning or reply.tool_calls or reply.finish_reason:
                return reply
        raise ProviderError(f"{self.address} sent no chat completion")


def awaited(reply: Future[Reply], stop: Event | None = None) -> Reply:
    """The request is dropped at Ctrl-C, or once `stop` is set."""
    try:
        while not wait([reply], 0.2).done:  # with no timeout, Windows would not pass Ctrl-C on
            if stop and stop.is_set():
                raise ProviderError("the run was stopped")
        return reply.result()
    finally:
        reply.cancel()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """A thread of its own, as the caller's may run a loop already, as a notebook's does."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    return loop


@cache
def _client(address: str, key: str) -> "openai.AsyncOpenAI":
    """Its own time-out is for each read, and it takes any 200 for an answer. So we do both."""
    import openai

    try:
        return openai.AsyncOpenAI(
            base_url=address, api_key=key or "none", timeout=None, max_retries=0
        )
    except Exception as error:  # its HTTP library, and so the class of error, varies by version
        advice = "check the address, and the variables for proxies and certificates"
        raise ProviderError(f"no request can be sent to {address}: {error}; {advice}", 0) from None


def _words(error: object) -> str:
    if isinstance(error, Mapping):
        return _words(error.get("message") or error.get("error") or json.dumps(error))
    return str(error or "it gave no reason")


def _pause_in(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", headers.get(name, "")):
            return max(float(headers[name]) * unit, 0.001)
    return None


def require_client() -> None:
    if not find_spec("openai"):
        raise missing_extra("a language model", "llm")


def _without(key: str, text: str) -> str:
    return text.replace(key, "[key]") if len(key) > 7 else text
