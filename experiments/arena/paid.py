"""The replies that a round has paid for, so that it goes on from them if it is left pending."""

import json
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from hashlib import sha256
from itertools import count
from threading import Event
from typing import Any, NamedTuple

from ...inducer.players.language_model import Relay
from ...inducer.players.provider import ProviderError, awaited
from ...inducer.text.replies import Message, Reply, read_reply
from .computing import add_own_time, own_time, waiting


class PaidReply(NamedTuple):
    """A seat's reply of that number, a hash of the request that it answers, and its time."""

    seat: int
    number: int
    request: str
    message: Message
    seconds: float


class PaidReplies:
    """The round is played from its start, and a request that is the same as before is not sent.

    `keep` stores each new reply at once, and `stop` gives up the waiting. A cluster's worker has
    neither, and hands its `new` replies back if the round is left pending.
    """

    def __init__(
        self,
        stored: Iterable[PaidReply] = (),
        keep: Callable[[PaidReply], None] | None = None,
        stop: Event | None = None,
    ) -> None:
        self._stored = {(paid.seat, paid.number, paid.request): paid for paid in stored}
        self._store, self._stop = keep, stop
        self.new: list[PaidReply] = []

    def _keep(self, reply: PaidReply) -> None:
        if self._store:
            self._store(reply)
        else:
            self.new.append(reply)

    def relay(self, seat: int) -> Relay:
        numbers = count()

        def reply_to(request: Mapping[str, Any], send: Callable[[], Future[Reply]]) -> Reply:
            key = seat, next(numbers), sha256(json.dumps(request).encode()).hexdigest()[:16]
            if paid := self._stored.get(key):
                add_own_time(paid.seconds)
                return read_reply(paid.message)
            if self._stop and self._stop.is_set():
                raise ProviderError("the run was stopped")
            began = own_time()
            with waiting():
                reply = awaited(send(), self._stop)
                self._keep(PaidReply(*key, reply.to_json(), own_time() - began))
            return reply

        return reply_to
