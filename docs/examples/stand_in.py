"""python stand_in.py 8080

Stands in for a language model at http://127.0.0.1:8080/v1. It knows three rules, believes the first
that fits the table, and guesses it from its third turn on.
"""

import json
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from eleusis import Layout, interpret

IDEAS = ["only red cards", "card.rank % 2 == 0", "card.color != last.color"]
RULES = {text: interpret(text)[0] for text in IDEAS}


def answer(prompt):
    layout = Layout.parse(re.search(r"to follow:\s+(.*)", prompt)[1])
    moves = re.search(r"possible moves: (.*)", prompt)[1].split(", ")
    fitting = [text for text, rule in RULES.items() if not rule.contradictions(layout)]
    idea = (fitting or IDEAS)[0]
    return (
        f"HYPOTHESIS: {idea}\nCONFIDENCE: {min(2 * len(layout), 10) if fitting else 0}\n"
        f"MOVE: {moves[5 * len(layout) % len(moves)]}\n"
        f"GUESS: {idea if fitting and len(layout) > 2 else 'none'}"
    )


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant", "content": answer(request["messages"][0]["content"])}
        self.send_response(200)
        self.end_headers()
        choice = {"message": message, "finish_reason": "stop"}
        self.wfile.write(json.dumps({"choices": [choice]}).encode())


class Server(ThreadingHTTPServer):
    request_queue_size = 64  # the arena plays many rounds at once


if __name__ == "__main__":
    Server(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
