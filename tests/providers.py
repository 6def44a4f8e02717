"""A mock of a language model's provider."""

import json
import re
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from eleusis.inducer.text import answers
from eleusis.inducer.text.replies import Reply

KEY = "sk-test-0123456789"


def read_move(reply, legal):
    return answers.read_move(answers.answer_in(Reply(reply)).move, legal)


def read_guess(reply):
    guess = answers.answer_in(Reply(reply)).guess
    return guess and str(answers.read_rule(guess))


def completion(content=None, finish_reason="stop", **more):
    """The body of an answer."""
    message = {"role": "assistant", "content": content, **more}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107}
    about = {"id": "answer", "object": "chat.completion", "created": 0, "model": "mock"}
    return about | {"choices": [choice], "usage": usage}


def tool_call(**arguments):
    function = {"name": "play", "arguments": json.dumps(arguments)}
    return {"id": "call_1", "type": "function", "function": function}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request | {"key": self.headers["Authorization"]})
        answer = server.script.pop(0) if server.script[1:] else server.script[0]
        answer = answer(request) if callable(answer) else answer
        if answer == "stall":
            self.rfile.read(1)  # until the client gives up and hangs up
            return
        if isinstance(answer, int):
            answer = answer, {"error": {"message": f"no, {KEY}"}}
        status, body = answer if isinstance(answer, tuple) else (200, answer)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "10")
        self.end_headers()
        with suppress(OSError):
            while answer == "drip":  # as a gateway keeps the line open
                self.wfile.write(b" ")
                time.sleep(0.05)
            moves = re.findall(r"moves: (\w+)", json.dumps(request["messages"]))
            body = json.dumps(completion(body) if isinstance(body, str) else body)
            self.wfile.write(body.replace("CARD", moves[-1] if moves else "").encode())

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def chat_server():
    """A chat server on loopback. Its `script` has the next answers, and the last is repeated.

    An answer is a text, a body, a status, a status and a body, "stall", "drip", or a function from
    the request to one of those. CARD stands for the first legal move.
    """
    with Server(("127.0.0.1", 0), Handler) as server:
        server.requests, server.address = [], f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("ELEUSIS_API_KEY", KEY)
    with chat_server() as server:
        yield server
