"""A language model on loopback that follows a script, and always plays the first card offered."""

import json
from contextlib import contextmanager
from functools import partial
from itertools import cycle
from typing import NamedTuple

from providers import chat_server, completion, tool_call


class Says(NamedTuple):
    guess: str = "none"
    finish_reason: str = "stop"
    arguments: str = ""  # of its tool call, in place of sound ones
    reasoning: str = ""


class Fails(NamedTuple):
    status: int
    code: str = ""


def text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def answer_to(request, step, number):
    """In the form that the request asks for."""
    if isinstance(step, Fails):
        return step.status, {"error": {"message": "out of order", "code": step.code}}
    answer = partial(
        completion, finish_reason=step.finish_reason, reasoning_content=step.reasoning or None
    )
    guesses = step.guess != "none"
    if request.get("tools"):
        wanted = request["tools"][0]["function"]["parameters"]["properties"]
        known = {"card": "CARD", "rule": step.guess, "confidence": 5, "guess": guesses}
        call = tool_call(**{name: known[name] for name in wanted}) | {"id": f"call{number}"}
        if step.arguments:
            call["function"]["arguments"] = step.arguments
        return answer(tool_calls=[call])
    if any("JSON object" in text_of(message) for message in request["messages"]):
        fields = {"tentative_rule": step.guess, "confidence_level": 5, "guess_rule": guesses}
        return answer(json.dumps({"card": "CARD", **fields}))
    return answer(f"MOVE: CARD\nGUESS: {step.guess}")


@contextmanager
def scripted_model(script):
    """The script has a step for each request, and starts again at its end."""
    steps = enumerate(cycle(script))

    def answer(request):
        number, step = next(steps)
        return answer_to(request, step, number)

    with chat_server() as server:
        server.script = [answer]
        yield server
