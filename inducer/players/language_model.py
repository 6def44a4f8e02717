"""A language model as a player, behind an address that speaks OpenAI's chat protocol."""

import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from string import Template
from typing import Any, Self

from pydantic import BaseModel, NonNegativeFloat, PositiveFloat, model_validator

from ...grammar.cards import Card
from ...grammar.layout import Layout
from ...grammar.rule import parse_rule
from ...oracle.moves import LONGEST_STRING, Move, PlayString
from ...oracle.views import View
from ...oracle.views.decisions import ToPlayString
from ...support.errors import EleusisError, did_you_mean, quoted, unknown
from .player import Player

KEY_VARIABLE = "ELEUSIS_API_KEY"
PROMPT = Path(__file__).with_name("prompt.txt")
PLACEHOLDERS = ("how", "layout", "view", "moves", "format")
COUNTS = ("prompt_tokens", "completion_tokens", "unreadable")  # noted with each move
_USUAL_OPTIONS = ("key_variable", "prompt", "timeout", "retries", "temperature", "max_tokens")
_NO_GUESS = ("", "none", "no", "no guess", "pass", "n/a", "-")


class ProviderError(Exception):
    """The provider gave no answer, which is no fault of the model's."""


class Provider(BaseModel, extra="allow"):
    """The options of `llm`. Any other, such as `temperature`, goes into each request."""

    address: str = ""
    model: str = ""
    key_variable: str = KEY_VARIABLE
    prompt: str = ""  # the template's text
    timeout: PositiveFloat = 600
    retries: NonNegativeFloat = 6

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name in self.model_extra or ():
            if re.fullmatch(r"(api_?)?(key|token)|authorization", name, re.IGNORECASE):
                raise EleusisError(f"a key is never stored; set the variable {KEY_VARIABLE} to it")
            if name in ("url", "base_url", "adress"):
                raise unknown("option", name, ["address"])
            # Many providers pass over what they do not know.
            if name not in _USUAL_OPTIONS and did_you_mean(name, _USUAL_OPTIONS, likeness=0.85):
                raise unknown("option", name, _USUAL_OPTIONS)
        if not re.match(r"https?://[^/\s]", self.address) or not self.model:
            raise EleusisError(
                "it needs an address that starts with http:// or https://, and a model, as in "
                "llm(address='http://127.0.0.1:8080/v1', model='mine')"
            )
        if re.search(r"[@?]", self.address):
            raise EleusisError(f"an address is stored, so it may hold no key; set {KEY_VARIABLE}")
        for name in Template(self.prompt).get_identifiers():
            if name not in PLACEHOLDERS:
                raise unknown("placeholder of the prompt", name, PLACEHOLDERS)
        return self


class LanguageModel(Player):
    """Each move is a conversation of its own. `notes` says how the latest one went."""

    def __init__(self, provider: Provider, how: str) -> None:
        self.provider, self.how = provider, how
        self.notes: dict[str, Any] = {}
        self._key = os.environ.get(provider.key_variable, "").strip()

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        if len(legal) == 1 and not view.may_guess:
            self.notes = {}
            return legal[0]
        messages = [{"role": "user", "content": self._prompt(view, legal)}]
        self.notes = {"transcript": messages, **dict.fromkeys(COUNTS, 0)}
        move = legal[0]
        for second_try in (False, True):
            reply = self._complete(messages)
            messages.append({"role": "assistant", "content": reply})
            try:
                # It is kept if only the guess cannot be read.
                move = read_move(reply, legal, isinstance(view.decision, ToPlayString))
                guess = read_guess(reply) if view.may_guess else None
                return move.with_guess(guess) if guess else move
            except EleusisError as error:
                self.notes["unreadable"] += 1
                if not second_try:
                    again = f"That cannot be read: {error}\nEnd with:\n{_format(view, legal)}"
                    messages.append({"role": "user", "content": again})
        return move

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
            view="\n".join(lines),
            moves=", ".join(move.word for move in legal),
            format=_format(view, legal),
        )

    def _complete(self, messages: list[Any]) -> str:
        """The client retries with back-off after a 429, a 5xx or a stall."""
        import openai

        provider = self.provider
        try:
            with openai.OpenAI(
                base_url=provider.address,
                api_key=self._key or "none",
                timeout=provider.timeout,
                max_retries=int(provider.retries),
            ) as client:
                answer = client.chat.completions.create(
                    model=provider.model, messages=messages, extra_body=provider.model_extra
                )
            for count in ("prompt_tokens", "completion_tokens"):
                self.notes[count] += int(getattr(answer.usage, count, None) or 0)
            return self._without_key(str(answer.choices[0].message.content or ""))
        except (openai.AuthenticationError, openai.PermissionDeniedError):
            raise ProviderError(
                f"the provider refused the key in {provider.key_variable}"
            ) from None
        except openai.OpenAIError as error:
            raise ProviderError(self._without_key(f"{provider.address}: {error}")[:300]) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            raise ProviderError(f"{provider.address} sent no chat completion") from None

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) > 7 else text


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


def _labelled(reply: str, label: str) -> str | None:
    """What follows the label's last use, without the model's emphasis."""
    answer = reply.rpartition("</think>")[2]
    found = re.findall(
        rf"\b{label}[*_`]*:(.*?)(?=[\s,;*_`]*\b(?:MOVE|GUESS)[*_`]*:|$)", answer, re.I | re.M
    )
    return found[-1].strip(" \t\r*`\"'").rstrip(".*`\"'") if found else None


def read_move(reply: str, legal: Sequence[Move], strings: bool = False) -> Move:
    if len(legal) == 1:
        return legal[0]
    word, moves = _labelled(reply, "MOVE"), {move.word.lower(): move for move in legal}
    if word is None:
        raise EleusisError("there is no line that starts with MOVE:")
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
    guess = _labelled(reply, "GUESS") or ""
    return None if guess.lower() in _NO_GUESS else str(parse_rule(guess))
