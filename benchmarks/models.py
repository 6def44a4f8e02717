"""What it costs to play with a language model, apart from the model."""

import json
import re
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from time import sleep

from eleusis.api import make_text_env
from eleusis.grammar.library import load_rule
from eleusis.oracle.games import deal_round

from .timing import measure, report, seconds

ROUNDS, TURNS = 200, 30
RULE = "benchmark/red_up_black_down"


def models() -> None:
    print("The text game with no guess, in steps a second, resets included")
    cases = {
        "baseline: the same rounds with no text": _bare_rounds,
        "a new conversation each turn": _text_rounds("MOVE: {}"),
        "with a tentative rule": _text_rounds("HYPOTHESIS: only reds\nCONFIDENCE: 3\nMOVE: {}"),
        "by tool, in one conversation": _text_rounds(None, answer="tool", conversation="ongoing"),
    }
    for label, work in cases.items():
        report(label, f"{ROUNDS * TURNS / seconds(work):,.0f}")
    with _SlowModel(("127.0.0.1", 0), _Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        for turns in (1, 5):
            _rounds_at_once(f"http://127.0.0.1:{server.server_port}/v1", turns)
        server.shutdown()


def _bare_rounds() -> None:
    secret = load_rule(RULE)
    for seed in range(ROUNDS):
        played = deal_round("solo", secret, 1, seed, {})
        while played.to_move():
            played.apply(0, played.legal(0)[0])


def _text_rounds(form: str | None, **style: str) -> Callable[[], None]:
    env = make_text_env(rules=RULE, **style)

    def play() -> None:
        for seed in range(ROUNDS):
            (_, info), over = env.reset(seed), False
            while not over:
                card = info["hand"][0]
                _, _, over, _, info = env.step(form.format(card) if form else {"card": card})

    return play


def _rounds_at_once(address: str, turns: int) -> None:
    print(f"eleusis arena run, with a model that takes 1 s, at Solo with turns={turns}")
    flags = ["--learner", f"llm(address='{address}', model='slow')", "--rule", RULE]
    flags += ["--game", f"solo(turns={turns})", "--repeats"]
    (one, small), (many, large) = (measure("arena", "run", *flags, n, every=0.05) for n in (1, 32))
    report("baseline: 1 round", f"{one:.1f} s, {small:.0f} MB")
    report("32 rounds", f"{many:.1f} s, {large:.0f} MB")
    report("  as many times as long", f"{many / one:.2f}")


class _SlowModel(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers["Content-Length"])).decode()
        card = re.findall(r"moves: (\w+)", request)[-1]
        message = {"content": f"HYPOTHESIS: card.rank > 3\nCONFIDENCE: 2\nMOVE: {card}"}
        sleep(1)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

    def log_message(self, format: str, *args: object) -> None:
        """It keeps quiet."""
