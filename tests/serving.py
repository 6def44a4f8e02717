"""A real classroom server on loopback, and plain clients for it."""

import json
import os
import re
import secrets
import subprocess
import sys
from contextlib import suppress
from http.client import HTTPConnection
from threading import Condition, Thread

# Fair, and spelt so that a leak can be searched for.
SECRET = "title: Sesame\nhint: Mind the colours.\ncard.color != last.color or card.rank == 77123"
SAME = "card is red xor last is red"
# Seconds: only a backstop, for a test that would hang.
PATIENCE = int(os.environ.get("PATIENCE", 180))


class Server:
    def __init__(self, folder, *flags, setup="pass"):
        """`setup` is Python that the server runs first."""
        self.folder, self.flags, self.setup = folder, flags, setup
        self.port = 0
        self.start()

    def start(self):
        program = f"{self.setup}; from eleusis.cli.app import main; main()"
        command = [sys.executable, "-c", program, "serve", "--no-browser", "--data", self.folder]
        self.process = subprocess.Popen(
            [*command, "--port", str(self.port), *self.flags],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.said = ""
        for line in self.process.stdout:
            self.said += line
            if "Ctrl-C" in line:
                break
        self.port = int(re.search(r"127.0.0.1:(\d+)", self.said)[1])
        self.key, self.url = re.search(r"key=(\S+)", self.said)[1], f"http://127.0.0.1:{self.port}/"

    def kill(self):
        self.process.kill()
        assert "Traceback" not in (log := self.process.communicate()[0]), log

    def send(self, path, body=None, token="", method=None):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        text = body if isinstance(body, str | None) else json.dumps(body)
        headers = {"Authorization": f"Bearer {token}"}
        connection.request(method or ("POST" if text else "GET"), f"/api/{path}", text, headers)
        with connection.getresponse() as answer:
            content, kind = answer.read(), answer.headers.get_content_type()
        connection.close()
        if kind.endswith("spreadsheetml.sheet"):
            return answer.status, content
        return answer.status, content.decode() if kind == "text/csv" else json.loads(content)

    def room(self):
        return Client(self, self.send("rooms", "{}", self.key)[1]["code"], self.key)


class Client:
    """Keeps every screen that it is sent."""

    def __init__(self, server, code, token):
        self.server, self.code, self.token = server, code, token
        self.screens = []
        self._news = Condition()
        self.listen()

    def listen(self):
        """The screen as it is now, from a new stream: an older one may lag behind."""
        connection = HTTPConnection("127.0.0.1", self.server.port)
        headers = {"Authorization": f"Bearer {self.token}"}
        connection.request("GET", f"/api/rooms/{self.code}/events", headers=headers)
        stream = connection.getresponse()
        heard = self._newest = []

        def read():
            with suppress(Exception), stream:
                for line in filter(lambda line: line.startswith(b"data:"), stream):
                    with self._news:
                        heard.append(json.loads(line[5:])["screen"])
                        self.screens.append(heard[-1])
                        self._news.notify_all()
            connection.close()

        Thread(target=read, daemon=True).start()
        return self.sees(lambda screen: True)

    def sees(self, condition):
        heard = self._newest
        with self._news:
            seen = self._news.wait_for(lambda: heard and condition(heard[-1]), PATIENCE)
            assert seen, heard[-1:]
            return heard[-1]

    def attempt(self, do, **fields):
        return self.server.send(f"rooms/{self.code}/act", {"do": do, **fields}, self.token)

    def act(self, do, **fields):
        status, answer = self.attempt(do, **fields)
        assert status == 200, answer
        return answer

    def get(self, name):
        return self.server.send(f"rooms/{self.code}/{name}", token=self.token)

    def move(self, move, **fields):
        self.act("move", move=move, turn=self.listen()["me"]["turn"], **fields)

    def join(self, name, token=None):
        token = token or secrets.token_hex(16)
        status, answer = self.server.send(f"rooms/{self.code}/join", {"text": name}, token)
        assert status == 200, answer
        return Client(self.server, self.code, token)

    def projector(self):
        return Client(self.server, self.code, self.screens[-1]["pass"])

    def start(self, kind, **plan):
        self.act("start", plan={"kind": kind, "rule": SECRET} | plan)
        self.listen()
