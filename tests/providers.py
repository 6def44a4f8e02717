"""A mock of a language model's provider."""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

KEY = "sk-test-0123456789"


@pytest.fixture
def provider(monkeypatch):
    """A chat server on loopback. Its `script` has the next answers: a status, a stall or a text."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append(request | {"key": self.headers["Authorization"]})
            answer = server.script.pop(0) if server.script[1:] else server.script[0]
            if answer == "stall":
                self.rfile.read(1)  # until the client gives up and hangs up
                return
            moves = re.search(r"moves: (\w+)", request["messages"][0]["content"])
            card = moves[1] if moves else ""
            message = {"role": "assistant", "content": str(answer).replace("CARD", card)}
            usage = {"prompt_tokens": 100, "completion_tokens": 7}
            body = {"choices": [{"message": message}], "usage": usage}
            self.send_response(answer if isinstance(answer, int) else 200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "10")
            self.end_headers()
            failure = {"error": {"message": f"no, {KEY}"}}
            self.wfile.write(json.dumps(body if isinstance(answer, str) else failure).encode())

        def log_message(self, *_):
            pass

    monkeypatch.setenv("ELEUSIS_API_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.address = [], f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
