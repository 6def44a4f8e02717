"""A language model as a player, behind an address that speaks OpenAI's chat protocol."""

import json
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from importlib.resources import files
from string import Template
from typing import Any

from ...grammar.cards import Card
from ...grammar.layout import Layout
from ...grammar.rule import parse_rule
from ...oracle.moves import LONGEST_STRING, Move, PlayString
from ...oracle.views import View
from ...oracle.views.decisions import ToPlayString
from ...support.errors import EleusisError, missing_extra, quoted, unknown
from .player import Player

KEY_VARIABLE = "ELEUSIS_API_KEY"
PROMPT = files(str(__package__)) / "prompt.txt"
PLACEHOLDERS = ("how", "layout", "view", "moves", "format")
_NO_GUESS = ("", "none", "no", "no guess", "pass", "n/a", "-")


class ProviderError(Exception):
    """The provider gave no answer, which is no fault of the model's."""


@dataclass(frozen=True)
class Provider:
    """`prompt` is the template's text. `request` holds further fields, such as `temperature`."""

    address: str = ""
    model: str = ""
    key_variable: str = KEY_VARIABLE
    prompt: str = ""
    timeout: float = 600
    retries: int = 6
    request: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(options: Mapping[str, Any]) -> "Provider":
        """The options that are not ours go into each request."""
        ours = {f.name: f.default for f in fields(Provider) if f.name != "request"}
        for name, value in options.items():
            if re.fullmatch(r"(api_?)?(key|token)|authorization", name, re.IGNORECASE):
                raise EleusisError(f"a key is never stored; set the variable {KEY_VARIABLE} to it")
            if name in ("url", "base_url", "adress"):
                raise unknown("option of llm", name, ["address"])
            if name in ours and isinstance(value, str) != isinstance(ours[name], str):
                kind = "text" if isinstance(ours[name], str) else "a number"
                raise EleusisError(f"the option {name} of llm takes {kind}")
        request = {name: value for name, value in options.items() if name not in ours}
        return Provider(**{name: options[name] for name in ours.keys() & options}, request=request)

    def __post_init__(self) -> None:
        if not re.match(r"https?://[^/\s]", self.address) or not self.model:
            raise EleusisError(
                "llm needs an address that starts with http:// or https://, and a model, as in "
                "llm(address='http://127.0.0.1:8080/v1', model='mine')"
            )
        if re.search(r"[@?]", self.address):
            raise EleusisError(f"an address is stored, so it may hold no key; set {KEY_VARIABLE}")
        if not all(isinstance(n, int | float) for n in (self.timeout, self.retries)) or (
            self.timeout <= 0 or self.retries < 0
        ):
            raise EleusisError("llm takes a timeout above 0, and 0 or more retries")
        for name in Template(self.prompt).get_identifiers():
            if name not in PLACEHOLDERS:
                raise unknown("placeholder of the prompt", name, PLACEHOLDERS)


class LanguageModel(Player):
    """Each move is a conversation of its own. `notes` says how the latest one went."""

    def __init__(self, provider: Provider, how: str) -> None:
        self.provider, self.how = provider, how
        self.notes: dict[str, Any] = {}
        self._key = os.environ.get(provider.key_variable, "").strip()

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        messages = [{"role": "user", "content": self._prompt(view, legal)}]
        counts = dict.fromkeys(("prompt_tokens", "completion_tokens", "unreadable"), 0)
        self.notes = {"transcript": messages, **counts}
        if len(legal) == 1 and not view.may_guess:
            self.notes = {}
            return legal[0]
        move = legal[0]
        for second_try in (False, True):
            reply = self._complete(messages)
            messages.append({"role": "assistant", "content": reply})
            try:
                # It is kept if only the guess cannot be read.
                move = read_move(reply, legal, _strings(view))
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
        try:
            import openai
        except ImportError:
            raise missing_extra("a language model", "llm") from None
        provider = self.provider
        try:
            with openai.OpenAI(
                base_url=provider.address,
                api_key=self._key or "none",
                timeout=provider.timeout,
                max_retries=int(provider.retries),
            ) as client:
                answer = client.chat.completions.create(
                    model=provider.model, messages=messages, extra_body=provider.request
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


def _strings(view: View) -> bool:
    return isinstance(view.decision, ToPlayString)


def _format(view: View, legal: Sequence[Move]) -> str:
    lines = [f"MOVE: {legal[0].word}"] * (len(legal) > 1) + ["GUESS: none"] * view.may_guess
    own = ["your own move"] * (len(legal) > 1) + ["a rule if you want to guess"] * view.may_guess
    own += ["2 to 4 cards for a string"] * _strings(view)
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
