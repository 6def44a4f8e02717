"""A layout is the evidence: an ordered log of what happened on the table."""

from collections.abc import Iterable

from .art.picture import draw
from .cards import Card
from .errors import LayoutError, require
from .events import ACCEPTED, REFUSED, Accepted, Event
from .readers.notation import LONGEST_LAYOUT, TOO_LONG, write_events
from .readers.texts import read_events


class Layout:
    """Immutable and hashable. `len` counts events; `str` gives the notation that `parse` reads.

    Each layout is one event on top of its parent, so that `play` takes constant time.

    >>> layout = Layout.parse("5H 6C").play(Card.parse("KD"), accepted=False)
    >>> print(layout)
    5H 6C [KD]
    >>> len(layout), layout.line
    (3, (Card.parse('5H'), Card.parse('6C')))
    """

    __slots__ = ("_hash", "_length", "_link")

    _link: "tuple[Layout, Event] | None"  # the parent and the latest event

    def __init__(self) -> None:
        self._link, self._length, self._hash = None, 0, 0

    @staticmethod
    def parse(text: str) -> "Layout":
        """Read `5H 6C [KD JH] 9S`, a UMBC board, or the text of a log or a drawn board."""
        return Layout.of(read_events(text))

    @staticmethod
    def of(events: Iterable[Event]) -> "Layout":
        layout = Layout()
        for event in events:
            layout = layout.add(event)
        return layout

    def play(self, card: Card, accepted: bool) -> "Layout":
        """A new layout, with the card on the main line or on the side line."""
        if accepted not in (True, False):  # "no" would count as true
            raise TypeError(f"accepted is True or False, not {accepted!r}")
        return self.add((ACCEPTED if accepted else REFUSED)[require(card, Card).index])

    def add(self, event: Event) -> "Layout":
        if self._length >= LONGEST_LAYOUT:
            raise LayoutError(TOO_LONG)
        layout = Layout.__new__(Layout)
        layout._link, layout._length = (self, event), self._length + 1
        layout._hash = hash((self._hash, event))
        return layout

    @property
    def events(self) -> tuple[Event, ...]:
        events, link = [], self._link
        while link:
            parent, event = link
            events.append(event)
            link = parent._link
        return tuple(reversed(events))

    @property
    def line(self) -> tuple[Card, ...]:
        """The main line, from the starter on."""
        return tuple(event.card for event in self.events if isinstance(event, Accepted))

    def __len__(self) -> int:
        return self._length

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Layout):
            return NotImplemented
        return self is other or (self._hash == other._hash and self.events == other.events)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickled as text, since a long chain of parents would overflow the stack."""
        return Layout.parse, (str(self),)

    def _repr_svg_(self) -> str:
        """Jupyter shows the cards as they lie on the table."""
        return draw(self.events)

    def __str__(self) -> str:
        return write_events(self.events)

    def __repr__(self) -> str:
        return f"Layout.parse('{self}')"


def last_step(layout: Layout) -> tuple[Layout, Event] | None:
    """The layout before the latest event, and that event."""
    return layout._link
