"""The program in which a Python contestant lives. It speaks the protocol as any other program."""

import json
import random
import sys
import traceback
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ...grammar.cards import DECK
from ...grammar.layout import Layout
from ...grammar.rule import parse_rule
from ...inducer import usage
from ...inducer.learner import Hypothesis, Learner
from ...inducer.players.learner_player import as_player, learner_of
from ...inducer.players.player import Player
from ...oracle.games import read_view
from ...oracle.moves import Move
from ...oracle.record_files import read_round
from ...support.errors import EleusisError
from ...support.processes import claim_streams, messages_from_parent
from .entrants import Entrant, Maker, kind_of
from .protocol import VERSION, encode

_OURS = str(Path(__file__).parents[2])
_CARDS = {str(card): card for card in DECK}
# A module or a file that is missing, a full disk or a server that is down says nothing of its play.
_CAUSES = ((MemoryError, "memory"), (ImportError, "set-up"), (OSError, "set-up"))


class Host:
    """Answers the requests of docs/reference/protocol.md."""

    def answer(self, request: Mapping[str, Any]) -> dict[str, Any]:
        methods = {
            "hello": self.hello,
            "start": self.start,
            "move": self.move,
            "confirm guess": self.confirm_guess,
            "predict": self.predict,
            "hypotheses": self.hypotheses,
            "round ended": self.round_ended,
        }
        return methods[request["type"]](**request) if request["type"] in methods else {}

    def hello(self, learner: str, options: Mapping[str, Any], **_: object) -> dict[str, Any]:
        parse_rule("card is red")  # the parser loads on first use, outside the limit for a move
        kind = kind_of(learner)
        entrant = kind(learner, learner, folder=".", options_json=json.dumps(options))
        self.seat(entrant, entrant.load())
        entrant.warm_up(self.make)
        return {"protocol": VERSION}

    def seat(self, entrant: Entrant, make: Maker) -> None:
        self.entrant, self.make = entrant, make
        self.instance: Learner | Player | None = None

    def start(self, seed: int, how: str, experience: int = 0, **_: object) -> dict[str, Any]:
        if self.entrant.is_users_code:  # so that careless use of these gives the same on any worker
            random.seed(seed + experience)
            np.random.seed((seed + experience) % 2**32)
        if self.instance is None or not experience:
            self.instance = self.make(seed, how)
        self.player = as_player(self.instance, seed)
        return {}

    def round_ended(self, record: dict[str, Any], **_: object) -> dict[str, Any]:
        assert self.instance is not None
        self.instance.round_ended(read_round(record))
        return {}

    def move(self, view: dict[str, Any], legal: list[Any], **_: object) -> dict[str, Any]:
        seen = read_view(view)
        move = self.player.move(seen, list(map(Move.from_json, legal)))
        if not isinstance(move, Move):
            return {"error": f"move returned {repr(move)[:60]}, not a Move", "cause": "illegal"}
        reply = move.to_json() | self.entrant.notes(self.player)
        if (believed := self.player.stated_hypothesis(seen)) is None:
            return reply
        if not isinstance(believed, Hypothesis):
            raise EleusisError("stated_hypothesis must return a Hypothesis, or None")
        return reply | {"tentative_rule": str(believed.rule), "confidence": believed.probability}

    def confirm_guess(
        self, guess: str, readings: list[str], message: str, **_: object
    ) -> dict[str, Any]:
        confirmed = self.player.confirm_guess(guess, list(map(parse_rule, readings)), message)
        return {"guess": None if confirmed is None else str(confirmed)}

    def predict(self, layout: str, cards: list[str], **_: object) -> dict[str, Any]:
        if not (learner := learner_of(self.player)):
            return {}
        chances = learner.predict(Layout.parse(layout), [_CARDS[card] for card in cards])
        return {"chances": list(map(float, chances))}

    def hypotheses(self, layout: str, count: int, **_: object) -> dict[str, Any]:
        if not (learner := learner_of(self.player)):
            return {}
        found = list(learner.hypotheses(Layout.parse(layout), count))[:count]
        if not all(isinstance(one, Hypothesis) for one in found):
            raise EleusisError("hypotheses must return a list of Hypothesis(rule, probability)")
        return {"hypotheses": [{"rule": str(h.rule), "probability": h.probability} for h in found]}


def _complaint(error: Exception) -> dict[str, Any]:
    """What went wrong and where, without our own frames."""
    told = traceback.TracebackException.from_exception(error)
    told.stack[:] = [
        f for f in told.stack if not f.filename.startswith((_OURS, "<frozen", "<string>"))
    ]
    summary = str(error) if type(error) is EleusisError else f"{type(error).__name__}: {error}"
    own = [frame for frame in told.stack if "site-packages" not in frame.filename]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    cause = next((cause for kind, cause in _CAUSES if isinstance(error, kind)), "error")
    trace = "".join(told.format())[-10_000:] if told.stack else ""
    return {"error": summary[:1000] + place, "cause": cause, "trace": trace}


def _line(reply: dict[str, Any], request: Mapping[str, Any]) -> bytes:
    """In a container, only a reply can tell the arena of our learners."""
    used = {"our_learners": sorted(usage.USED)} if usage.USED else {}
    return encode(reply | used | {"id": request["id"]})


def serve() -> None:
    incoming, outgoing = claim_streams()
    host = Host()
    for request in messages_from_parent(lambda: json.loads(incoming.readline())):
        try:
            line = _line(host.answer(request), request)
        except Exception as error:
            line = _line(_complaint(error), request)
        with suppress(OSError, ValueError):
            sys.stderr.flush()
        with suppress(BrokenPipeError):
            outgoing.write(line)
            outgoing.flush()
