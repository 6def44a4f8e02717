"""What the arena and a contestant say: a line of JSON each way. See docs/reference/protocol.md."""

import json
import re
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

import numpy as np

from ...grammar.events import Accepted, NoPlay, Refused, cards_of
from ...grammar.layout import Layout
from ...support.errors import EleusisError

VERSION = 1
LONGEST_LINE = 4_000_000
_VERDICTS = {Accepted: "accepted", Refused: "refused", NoPlay: "no play"}

Cause: TypeAlias = Literal["error", "time", "memory", "exit", "protocol", "illegal"]
CAUSES: dict[str, str] = {
    "error": "raised an error",
    "time": "passed the time limit",
    "memory": "passed the memory limit",
    "exit": "exited",
    "protocol": "broke the protocol",
    "illegal": "made an illegal move",
}


class Forfeit(EleusisError):
    """A contestant's own fault, which costs it the round."""

    def __init__(self, cause: Cause, detail: str, log: str = "") -> None:
        super().__init__(cause, detail, log)
        self.cause: Cause = cause
        self.detail, self.log = detail, log

    def __str__(self) -> str:
        return f"it {CAUSES[self.cause]}: {self.detail}"

    def with_last_words(self) -> str:
        """Why a process exited shows only in what it printed. Its stack is left out."""
        lines = [line for line in self.log.splitlines() if re.match(r"(?!Traceback)\w", line)]
        if self.cause != "exit" or not lines:
            return str(self)
        return f"{self}. It last printed: {' / '.join(lines[-4:])[-600:]}"


class Pending(Exception):
    """The round could not be played, through no fault of the contestant's. It is not scored."""

    def __init__(self, entrant: str, reason: str, log: str = "") -> None:
        super().__init__(entrant, reason, log)
        self.entrant, self.reason, self.log = entrant, reason, log
        self.paid: list[Any] = []  # the models' replies in the round that are yet to be stored

    def __str__(self) -> str:
        return self.reason


def encode(message: Mapping[str, Any]) -> bytes:
    return json.dumps(message, default=_plain).encode() + b"\n"


def _plain(value: object) -> object:
    """Learners hand back NumPy's numbers and truth values without noticing."""
    return value.item() if isinstance(value, np.generic) else repr(value)


def read_reply(line: bytes, number: int) -> dict[str, Any]:
    """The reply to the request of that number, without its id."""
    if len(line) >= LONGEST_LINE:
        raise Forfeit("protocol", f"a reply is longer than {LONGEST_LINE:,} bytes")
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        shown = repr(line[:80].decode(errors="replace").rstrip())
        raise Forfeit("protocol", f"{shown} is no JSON object; send other output to standard error")
    if reply.pop("id", None) != number:
        raise Forfeit("protocol", "a reply must repeat the id of its request")
    return reply


def evidence(layout: Layout) -> dict[str, Any]:
    """The layout in our notation, and as a list for programs that have no parser for it."""
    events = []
    for event in layout.events:
        cards = cards_of(event)
        events.append({"verdict": _VERDICTS[type(event)], "cards": list(map(str, cards))})
    return {"layout": str(layout), "events": events}
