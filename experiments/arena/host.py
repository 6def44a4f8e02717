"""The program in which a Python contestant lives. It speaks the protocol as any other program."""

import json
import random
import sys
import traceback
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ...grammar.cards import DECK, Card
from ...grammar.layout import Layout
from ...grammar.rule import parse_rule
from ...inducer.learner import Hypothesis, Learner
from ...inducer.players.language_model import LanguageModel, Provider, ProviderError
from ...inducer.players.learner_player import LearnerPlayer, as_player
from ...inducer.registry import PLAYERS, make_player
from ...oracle.games import read_view
from ...oracle.moves import Move
from ...support.errors import EleusisError
from ...support.processes import claim_streams, until_hung_up
from .entrants import LLM
from .loading import load
from .protocol import VERSION, encode

_OURS = str(Path(__file__).parents[2])
_CARDS = {str(card): card for card in DECK}


class Host:
    """Each kind of request is a method."""

    def hello(self, learner: str, options: Mapping[str, Any], **_: object) -> dict[str, Any]:
        # What is slow only the first time is done here, outside the limit for a move.
        parse_rule("card is red")
        self.provider = Provider.of(options) if learner == LLM else None
        if learner in PLAYERS:
            self.make = partial(make_player, learner, **options)
            self.player = self.make(0)
            self.hypotheses("5H 6C [KS]", 1)
        elif not self.provider:
            self.make = load(learner, options)
        return {"protocol": VERSION}

    def start(self, seed: int, how: str, **_: object) -> dict[str, Any]:
        # So that careless use of these still gives the same result on any worker.
        random.seed(seed)
        np.random.seed(seed % 2**32)
        made = LanguageModel(self.provider, how) if self.provider else self.make(seed)
        self.player = as_player(made, seed)
        return {}

    @property
    def learner(self) -> Learner | None:
        learner = self.player.learner if isinstance(self.player, LearnerPlayer) else self.player
        return learner if isinstance(learner, Learner) else None

    def move(self, view: dict[str, Any], legal: list[Any], **_: object) -> dict[str, Any]:
        move = self.player.move(read_view(view), list(map(Move.from_json, legal)))
        if not isinstance(move, Move):
            return {"error": f"move returned {repr(move)[:60]}, not a Move", "cause": "illegal"}
        notes = self.player.notes if isinstance(self.player, LanguageModel) else {}
        return move.to_json() | notes

    def predict(self, layout: str, cards: list[str], **_: object) -> dict[str, Any]:
        if not self.learner:
            return {}
        asked: list[Card] = [_CARDS[card] for card in cards]
        return {"chances": list(map(float, self.learner.predict(Layout.parse(layout), asked)))}

    def hypotheses(self, layout: str, count: int, **_: object) -> dict[str, Any]:
        if not self.learner:
            return {}
        found = list(self.learner.hypotheses(Layout.parse(layout), count))[:count]
        if not all(isinstance(one, Hypothesis) for one in found):
            raise EleusisError("hypotheses must return a list of Hypothesis(rule, probability)")
        return {"hypotheses": [{"rule": str(h.rule), "probability": h.probability} for h in found]}


def _complaint(error: Exception) -> dict[str, Any]:
    """What went wrong and where, without our own frames."""
    if isinstance(error, ProviderError):
        return {"error": str(error), "cause": "provider"}
    told = traceback.TracebackException.from_exception(error)
    told.stack[:] = [
        f for f in told.stack if not f.filename.startswith((_OURS, "<frozen", "<string>"))
    ]
    summary = str(error) if type(error) is EleusisError else f"{type(error).__name__}: {error}"
    near = [frame for frame in told.stack if "site-packages" not in frame.filename][-1:]
    place = "".join(f" ({Path(frame.filename).name}, line {frame.lineno})" for frame in near)
    cause = "memory" if isinstance(error, MemoryError) else "error"
    trace = "".join(told.format())[-10_000:] if told.stack else ""
    return {"error": summary[:1000] + place, "cause": cause, "trace": trace}


def serve() -> None:
    incoming, outgoing = claim_streams()
    host = Host()
    for request in until_hung_up(lambda: json.loads(incoming.readline())):
        number = {"id": request["id"]}
        try:
            line = encode(getattr(host, request["type"])(**request) | number)
        except Exception as error:
            line = encode(_complaint(error) | number)
        with suppress(OSError, ValueError):
            sys.stderr.flush()
        with suppress(BrokenPipeError):
            outgoing.write(line)
            outgoing.flush()
