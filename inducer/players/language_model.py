"""A language model as a player."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from string import Template
from typing import Any

from ...grammar.cards import Card
from ...grammar.errors import RuleError
from ...grammar.layout import Layout
from ...grammar.readings import only_reading
from ...grammar.rule import Rule
from ...grammar.translations import dialect_of, how_read, readings_of
from ...oracle.moves import LONGEST_STRING, Move, PlayString
from ...oracle.views import View
from ...oracle.views.decisions import ToPlayString
from ...support.errors import EleusisError, quoted
from .player import Player
from .provider import Provider
from .replies import first_line, labelled

PROMPT = Path(__file__).with_name("prompt.txt")
COUNTS = ("prompt_tokens", "completion_tokens", "unreadable")  # noted with each move
_NO_GUESS = ("", "none", "no", "no guess", "pass", "n/a", "-")


class LanguageModel(Player):
    """Each move is a conversation of its own. `notes` says how the latest one went."""

    def __init__(self, provider: Provider, how: str) -> None:
        self.provider, self.how = provider, how
        self.notes: dict[str, Any] = {}
        self._last_guess = ""  # what the next prompt says of how it was read

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        if len(legal) == 1 and not view.may_guess:
            self.notes = {}
            return legal[0]
        messages = [{"role": "user", "content": self._prompt(view, legal)}]
        self.notes = {"transcript": messages, **dict.fromkeys(COUNTS, 0)}
        move, self._last_guess = legal[0], ""
        for second_try in (False, True):
            reply = self._complete(messages)
            messages.append({"role": "assistant", "content": reply})
            try:
                # It is kept if only the guess cannot be read.
                move = read_move(reply, legal, isinstance(view.decision, ToPlayString))
                guess = _guessed_rule(reply) if view.may_guess else None
                if guess and dialect_of(guess):
                    self._last_guess = how_read(guess, "Your last guess")
                return move.with_guess(str(guess)) if guess else move
            except EleusisError as error:
                self.notes["unreadable"] += 1
                if not second_try:
                    again = f"That cannot be read: {error}\nEnd with:\n{_format(view, legal)}"
                    messages.append({"role": "user", "content": again})
                elif isinstance(error, RuleError):
                    self._last_guess = f"Your last guess did not count: {error}"
        return move

    def _complete(self, messages: list[Any]) -> str:
        completion = self.provider.complete(messages)
        self.notes["prompt_tokens"] += completion.prompt_tokens
        self.notes["completion_tokens"] += completion.completion_tokens
        return completion.text

    def _prompt(self, view: View, legal: Sequence[Move]) -> str:
        seen = view.to_json()
        template = self.provider.prompt or PROMPT.read_text(encoding="utf-8")
        lines = (
            f"{name.replace('_', ' ')}: {json.dumps(value, ensure_ascii=False)}"
            for name, value in seen.items()
            if name not in ("layout", "to_move", "may_guess", "news") and value != ""
        )
        return Template(template).safe_substitute(
            how=self.how,
            layout=seen.get("layout", ""),
            view="\n".join([*lines, self._last_guess]).rstrip(),
            moves=", ".join(move.word for move in legal),
            format=_format(view, legal),
        )


def _format(view: View, legal: Sequence[Move]) -> str:
    lines, own = [], []
    if len(legal) > 1:
        lines.append(f"MOVE: {legal[0].word}")
        own.append("your own move")
    if view.may_guess:
        lines.append("GUESS: none")
        own.append("a rule if you want to guess")
    if isinstance(view.decision, ToPlayString):
        own.append("2 to 4 cards for a string")
    return "\n".join([*lines, f"(That shows the form. Put {'; and '.join(own)}.)"])


def read_move(reply: str, legal: Sequence[Move], strings: bool = False) -> Move:
    if len(legal) == 1:
        return legal[0]
    said, moves = labelled(reply, "MOVE"), {move.word.lower(): move for move in legal}
    if said is None:
        raise EleusisError("there is no line that starts with MOVE:")
    word = first_line(said).strip("\"'")
    with suppress(EleusisError):
        word = str(Card.parse(word))
    with suppress(EleusisError):
        cards = Layout.parse(word).line
        held = Counter(legal[-1].laid if strings else ())
        if 1 < len(cards) <= LONGEST_STRING and Counter(cards) <= held:
            return PlayString(cards)
    if word.lower() not in moves:
        raise EleusisError(f"{quoted(word)} is not one of {', '.join(m.word for m in legal)}")
    return moves[word.lower()]


def read_guess(reply: str) -> str | None:
    """In the rule language. With no reading or several, it raises `RuleError`."""
    guess = _guessed_rule(reply)
    return guess and str(guess)


def _guessed_rule(reply: str) -> Rule | None:
    guess = labelled(reply, "GUESS") or ""
    if first_line(guess).lower() in _NO_GUESS:
        return None
    try:
        readings = readings_of(guess)
    except RuleError:
        # The further lines may be chat. But one line of English or Python may be half a rule.
        with suppress(RuleError):
            if "\n" in guess and not dialect_of(rule := readings_of(first_line(guess))[0]):
                return rule
        raise
    return only_reading(readings)
