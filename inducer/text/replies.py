"""A language model's message, in any of the shapes that providers give it."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

from ...support.errors import EleusisError
from ...support.wording import encodable
from .labels import NAMES

Message: TypeAlias = dict[str, Any]  # as in OpenAI's chat protocol

TOOL = "play"
_THINKING = r"think|thinking|thought|reasoning"
_TAG = re.compile(rf"(</?(?:{_THINKING})>|\[/?THINK\])", re.IGNORECASE)
_STARTS_WITH_A_LABEL = re.compile(rf"[*_`]*(?:{NAMES})[*_`]*:", re.IGNORECASE)
_TOO_LONG = ("length", "max_tokens", "model_length")
# The finish reasons by which providers say that they, and not the model, ended a reply.
BROKEN_OFF = ("error", "abort", "content_filter", "insufficient_system_resource", "network_error")
_KEYS_OF_A_MESSAGE = {"role", "content", "tool_calls", "function_call", "finish_reason"}


@dataclass(frozen=True)
class Reply:
    """`text` is as it was written, and `reasoning` is what the provider sent beside it.

    >>> reply = read_reply({"content": [{"type": "text", "text": "<think>Red?</think>MOVE: 5H"}]})
    >>> reply.thinking, reply.answer
    ('Red?', 'MOVE: 5H')
    """

    text: str = ""
    reasoning: str = ""
    tool_calls: tuple[Message, ...] = ()
    finish_reason: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def is_cut_off(self) -> bool:
        """Even its last whole line may be half of what was meant."""
        return self.finish_reason.lower() in (*_TOO_LONG, *BROKEN_OFF)

    @property
    def is_still_thinking(self) -> bool:
        tags = _TAG.findall(self.text)
        return bool(tags) and "/" not in tags[-1]

    @property
    def answer(self) -> str:
        """All but its thinking."""
        said = "" if self.is_still_thinking else "\n\n".join(self._pieces(thinking=False))
        return said.replace("\r\n", "\n")

    @property
    def thinking(self) -> str:
        return "\n".join(filter(None, [self.reasoning.strip(), *self._pieces(thinking=True)]))

    def _pieces(self, thinking: bool) -> list[str]:
        """Of the text between its tags. Some servers leave out the tag that opens the thinking."""
        parts = _TAG.split(self.text)
        tags = ["/", *parts[1::2], ""]  # those before and after each piece
        return [
            piece.strip()
            for piece, (before, after) in zip(parts[::2], pairwise(tags), strict=True)
            if piece.strip() and ("/" not in before or "/" in after) == thinking
        ]

    def to_json(self) -> Message:
        """As a transcript holds it. `read_reply` gives it back."""
        usage = {"prompt_tokens": self.prompt_tokens, "completion_tokens": self.completion_tokens}
        more = {
            "reasoning_content": self.reasoning,
            "tool_calls": list(self.tool_calls),
            "finish_reason": self.finish_reason,
            "usage": usage if any(usage.values()) else None,
        }
        return {"role": "assistant", "content": self.text} | {k: v for k, v in more.items() if v}

    def as_history(self) -> Message:
        """As it is sent back. Providers refuse an empty message, and arguments that are no JSON."""
        if not self.tool_calls:
            return {"role": "assistant", "content": self.text if self.text.strip() else "..."}
        calls = [
            call | {"function": call["function"] | {"arguments": "{}"}}
            if arguments_of(call) is None
            else call
            for call in self.tool_calls
        ]
        # Those that send reasoning want it back with a tool call, and only then.
        reasoning = {"reasoning_content": self.reasoning} if self.reasoning else {}
        return {"role": "assistant", "content": self.text, "tool_calls": calls} | reasoning


def read_reply(given: object) -> Reply:
    """From text, a message, the choice that holds one, or just the arguments of `play`.

    A message may also have the keys `finish_reason` and `usage`.
    """
    if isinstance(given, str):
        return Reply(encodable(given))
    data = getattr(given, "model_dump", lambda: given)()  # as OpenAI's own objects have
    if not isinstance(data, Mapping):
        raise EleusisError(f"a reply is text or a chat message, not {type(given).__name__}")
    message = {**data, **data["message"]} if isinstance(data.get("message"), Mapping) else data
    if not _KEYS_OF_A_MESSAGE & message.keys():
        is_call = "function" in message or "arguments" in message
        return Reply(tool_calls=(_tool_call(message if is_call else {"arguments": message}, 0),))
    calls = message.get("tool_calls") or [message.get("function_call")]
    calls = [call for call in _listed(calls) if isinstance(call, Mapping)]
    content = _listed(message.get("content") or message.get("refusal"))
    thoughts = [part for part in content if _is_thinking(part)]
    reasoning = message.get("reasoning_content") or message.get("reasoning")
    usage = message.get("usage")
    return Reply(
        _text_of([part for part in content if not _is_thinking(part)]),
        _text_of([*_listed(reasoning), *thoughts]),
        tuple(_tool_call(call, number) for number, call in enumerate(calls)),
        str(message.get("finish_reason") or ""),
        *(_count(usage, name) for name in ("prompt_tokens", "completion_tokens")),
    )


def arguments_of(call: Message) -> dict[str, Any] | None:
    """None if they are no JSON object."""
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(call["function"]["arguments"], strict=False), dict):
            return found
    return None


def _tool_call(given: Mapping[str, Any], number: int) -> Message:
    """In the usual form. Other keys stay, as some providers sign their calls."""
    is_nested = isinstance(given.get("function"), Mapping)
    function = given["function"] if is_nested else given
    arguments = function.get("arguments")
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments, default=str)
    call = (dict(given) if is_nested else {}) | {
        "id": str(given.get("id") or f"call{number:05}"),
        "type": "function",
        "function": {"name": str(function.get("name") or TOOL), "arguments": arguments},
    }
    return json.loads(encodable(json.dumps(call, ensure_ascii=False, default=str)))


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _is_thinking(part: object) -> bool:
    return isinstance(part, Mapping) and bool(
        part.get("thought") or re.search(_THINKING, str(part.get("type")))
    )


def _text_of(parts: list[Any]) -> str:
    """Parts run on, as one may end in mid-word. A label starts a new line."""
    text = ""
    for part in parts:
        if isinstance(part, Mapping):
            part = next(filter(None, map(part.get, ("text", "thinking", "reasoning"))), "")
        if part is None:
            continue
        piece = _text_of(part) if isinstance(part, list) else str(part)
        text += f"\n{piece}" if text[-1:].strip() and _STARTS_WITH_A_LABEL.match(piece) else piece
    return encodable(text)


def _count(usage: object, name: str) -> int:
    count = usage.get(name) if isinstance(usage, Mapping) else None
    return int(count) if isinstance(count, int | float) and 0 <= count < 2**40 else 0
