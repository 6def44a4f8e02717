"""What a contestant prints, kept apart from round to round."""

import os
from threading import Event, Lock, Thread

LONGEST_LOG = 20_000  # bytes for each round; the end is kept
_MARK = b"\0"


class Log:
    """A pipe. The contestant's standard error goes into its `inlet`."""

    def __init__(self) -> None:
        outlet, self.inlet = os.pipe()
        self._kept, self._lock = bytearray(), Lock()
        self._caught_up, self._open = Event(), True
        Thread(target=self._read, args=[outlet], daemon=True).start()

    def _read(self, outlet: int) -> None:
        while chunk := os.read(outlet, 65_536):
            self._keep(chunk.replace(_MARK, b""))
            if _MARK in chunk:
                self._caught_up.set()
        os.close(outlet)

    def _keep(self, chunk: bytes) -> None:
        with self._lock:
            self._kept += chunk
            del self._kept[:-LONGEST_LOG]

    def _catch_up(self) -> None:
        """Once our own mark has come through the pipe, so has all that was printed before it."""
        if self._open:
            self._caught_up.clear()
            os.write(self.inlet, _MARK)
            self._caught_up.wait(5)

    def add(self, text: str) -> None:
        self._catch_up()
        self._keep(text.encode(errors="replace"))

    def take(self) -> str:
        self._catch_up()
        with self._lock:
            kept, self._kept = self._kept, bytearray()
        return kept.decode(errors="replace")

    def close(self) -> None:
        self._catch_up()
        self._open = False
        os.close(self.inlet)
