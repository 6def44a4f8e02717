"""A contestant with no process of its own. Only our own code may be one."""

from collections.abc import Set
from typing import Any

from ...inducer.players.language_model import Relay, directly
from ...inducer.players.provider import ProviderError
from ...support.errors import EleusisError
from .entrants import Entrant
from .host import Host
from .protocol import Pending


class InProcess:
    """So that many rounds can wait on a provider at once, which processes are too heavy for."""

    our_learners: Set[str] = frozenset()

    def __init__(self, entrant: Entrant, relay: Relay = directly) -> None:
        self.entrant, self._host = entrant, Host()
        try:
            self._host.seat(entrant, entrant.load(relay))
        except EleusisError as error:  # a cluster's worker may lack a library
            raise Pending(entrant.name, str(error)) from None

    def ask(self, kind: str, **fields: object) -> dict[str, Any]:
        try:
            return self._host.answer({"type": kind, **fields})
        except ProviderError as error:
            raise Pending(self.entrant.name, str(error)) from None

    def end_round(self) -> None:
        """It has no limits to check."""

    def take_log(self) -> str:
        return ""
