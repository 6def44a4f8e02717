"""A contestant as a learner and a player. What it leaves out gets the defaults of `Learner`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ...grammar.cards import DECK, Card
from ...grammar.layout import Layout
from ...grammar.rule import Rule, parse_rule
from ...inducer.learner import Hypothesis, Learner, vote
from ...inducer.players.learner_player import LearnerPlayer
from ...inducer.players.player import Player
from ...oracle.games import game_named
from ...oracle.moves import Move
from ...oracle.record_files import secret_in
from ...oracle.views import CardView, View
from ...support.errors import EleusisError
from .contestant import Contestant
from .in_process import InProcess
from .naming import Variant
from .protocol import Forfeit, evidence

_CARDS = [str(card) for card in DECK]
# What a reply to `move` may tell of its turn.
COUNTS = ("prompt_tokens", "completion_tokens", "unreadable", "cut_off")
TEXTS = ("tentative_rule", "reasoning", "reply", "finish_reason")


class Remote(Learner, Player):
    """It lasts for one round. In a series, `experience` counts the rounds before it."""

    def __init__(
        self,
        contestant: Contestant | InProcess,
        seed: int,
        game: Variant,
        seat: int = 0,
        seats: int = 1,
        experience: int | None = None,
    ) -> None:
        super().__init__(seed)
        self.counts: Counter[str] = Counter()
        self.transcript: list[Any] = []
        self.latest_turn: dict[str, Any] = {}  # what came with its latest move
        self.contestant, self._adapter = contestant, LearnerPlayer(self, seed)
        self._declined: set[str] = set()
        self._latest: tuple[Layout, list[float] | None] | None = None
        table = {"game": game.game, "options": game.options, "seat": seat, "seats": seats}
        if experience is not None:
            table["experience"] = experience
        contestant.ask("start", seed=seed, how=game_named(game.game).how(game.options), **table)

    def _ask(self, kind: str, **fields: object) -> dict[str, Any]:
        reply = {} if kind in self._declined else self.contestant.ask(kind, **fields)
        if not reply:
            self._declined.add(kind)
        return reply

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        seen = evidence(view.layout) if isinstance(view, CardView) else {}
        reply = self._ask("move", view=view.to_json(), legal=[m.to_json() for m in legal], **seen)
        self.latest_turn = _notes_in(reply)
        if not reply:
            return self._adapter.move(view, legal)
        for name in COUNTS:
            if type(reply.get(name, 0)) is not int or not 0 <= reply.get(name, 0) < 2**40:
                raise Forfeit("protocol", f"{name} must be a whole number")
            self.counts[name] += reply.get(name, 0)
        if "transcript" in reply:
            self.transcript.append(reply["transcript"])
        try:
            return Move.from_json(reply)
        except EleusisError as error:
            raise Forfeit("protocol", str(error)) from None

    def note_tentative_rule(self, layout: Layout) -> None:
        """If its latest move came with none, its best hypothesis stands for that."""
        said = self.latest_turn
        # Where we move for it, we also know which of its hypotheses have been guessed wrongly.
        if "tentative_rule" not in said and (best := self._adapter.learner.hypotheses(layout, 1)):
            said["tentative_rule"] = str(best[0].rule)
            said["confidence"] = round(best[0].probability, 6)

    def show(self, record: dict[str, Any]) -> None:
        """The round that has just ended."""
        secret = secret_in(record)
        seen = evidence(Layout.parse(record["layout"])) if secret else {}
        self._ask("round ended", record=record, rule=secret or None, **seen)

    def confirm_guess(self, guess: str, readings: Sequence[Rule], message: str) -> str | None:
        told = {"guess": guess, "readings": list(map(str, readings)), "message": message}
        confirmed = self._ask("confirm guess", **told).get("guess", guess)
        if not isinstance(confirmed, str | None):
            raise Forfeit("protocol", 'in the reply to confirm guess, "guess" is text or null')
        return confirmed

    def hypotheses(self, layout: Layout, count: int = 5) -> list[Hypothesis]:
        reply = self._ask("hypotheses", count=count, **evidence(layout))
        found = reply.get("hypotheses") if reply else []
        if not isinstance(found, list):
            raise Forfeit("protocol", 'the reply to hypotheses needs a list, "hypotheses"')
        return list(map(_hypothesis, found[:count]))

    def chances(self, layout: Layout) -> list[float] | None:
        """For each card of the deck; None if it holds no beliefs at all."""
        if not self._latest or self._latest[0] is not layout:
            self._latest = layout, self._chances(layout)
        return self._latest[1]

    def _chances(self, layout: Layout) -> list[float] | None:
        reply = self._ask("predict", cards=_CARDS, **evidence(layout))
        if not reply:
            hypotheses = self.hypotheses(layout, 20)
            return None if "hypotheses" in self._declined else vote(hypotheses, layout, DECK)
        chances = reply.get("chances")
        if not (isinstance(chances, list) and len(chances) == len(DECK)):
            raise Forfeit("protocol", "predict must give one probability for each card")
        return list(map(_probability, chances))

    def predict(self, layout: Layout, cards: Sequence[Card]) -> list[float]:
        chances = self.chances(layout)
        return [chances[card.index] for card in cards] if chances else vote([], layout, cards)


def _notes_in(reply: dict[str, Any]) -> dict[str, Any]:
    """A field of another type is one that the program sends for a purpose of its own."""
    notes = {name: reply[name] for name in COUNTS if reply.get(name) and type(reply[name]) is int}
    notes |= {name: reply[name] for name in TEXTS if reply.get(name) and type(reply[name]) is str}
    if reply.get("default_move") is True:
        notes["default_move"] = True
    confidence = reply.get("confidence")
    if isinstance(confidence, int | float) and 0 <= confidence <= 1 + 1e-6:
        notes["confidence"] = min(round(float(confidence), 6), 1.0)
    return notes


def _probability(value: object) -> float:
    if not (isinstance(value, int | float) and -1e-6 <= value <= 1 + 1e-6):
        raise Forfeit("protocol", f"a probability is from 0 to 1, not {repr(value)[:40]}")
    return min(max(float(value), 0.0), 1.0)


def _hypothesis(data: object) -> Hypothesis:
    match data:
        case {"rule": str(text), "probability": probability}:
            chance = _probability(probability)
            try:
                return Hypothesis(parse_rule(text), chance)
            except EleusisError as error:
                raise Forfeit("protocol", f"a hypothesis cannot be read: {error}") from None
        case _:
            raise Forfeit("protocol", 'a hypothesis needs a "rule" and a "probability"')
