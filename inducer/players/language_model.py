"""A language model as a player: it carries messages between a conversation and a provider."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeAlias

from ...oracle.moves import Move
from ...oracle.views import View
from ...support.validation import validated
from ..learner import FinishedRound
from ..text import prompts
from ..text.conversation import Conversation, is_forced
from ..text.replies import Reply
from ..text.style import Style
from .player import Player
from .provider import Provider, awaited

# Gets the reply to a request: by the function that sends it, or from those that are paid for.
Relay: TypeAlias = Callable[[Mapping[str, Any], Callable[[], Future[Reply]]], Reply]

SECRETS_SHOWN = 50  # more would crowd a small model's context


def directly(request: Mapping[str, Any], send: Callable[[], Future[Reply]]) -> Reply:
    return awaited(send())


def read_options(options: Mapping[str, Any]) -> tuple[Provider, Style]:
    """From the options of `llm(...)`."""
    of_style = {name: value for name, value in options.items() if name in Style.model_fields}
    rest = {name: value for name, value in options.items() if name not in of_style}
    return validated(Provider, rest), validated(Style, of_style)


class LanguageModel(Player):
    """`notes` says how its latest move went."""

    def __init__(self, provider: Provider, style: Style, how: str, relay: Relay = directly) -> None:
        provider.load_client()
        self._provider, self._style, self._how, self._relay = provider, style, how, relay
        self._conversation, self._secrets = Conversation(style, how), list[str]()
        self.notes: dict[str, Any] = {}

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        self.notes = {}
        if is_forced(view, legal):
            return legal[0]
        conversation, tools, move = self._conversation, prompts.tools(self._style), None
        conversation.ask(view, legal)
        while move is None:
            request = self._provider.request(conversation.messages, tools)
            send = partial(self._provider.send, request)
            # With the address, since another provider's reply to the same words is no answer.
            addressed = {self._provider.address: request}
            move = conversation.hear(self._relay(addressed, send))
        self.notes = vars(conversation.notes)
        return move

    def round_ended(self, record: FinishedRound) -> None:
        """It learns in context: the next round's prompt lists the secrets."""
        self._secrets = [*self._secrets, str(record.rule)][-SECRETS_SHOWN:] if record.rule else []
        how = self._how + prompts.earlier_secrets(self._secrets)
        self._conversation = Conversation(self._style, how)
