"""A layout as an SVG picture: the main line across, and refusals below the card they followed."""

from collections.abc import Iterable, Iterator

from ..cards import RANKS, SYMBOLS, Card
from ..events import Column, Event, NoPlay, columns

WIDTH, HEIGHT, GAP, OVERLAP = 42, 58, 8, 22
CARDS_ACROSS, MOST_COLUMNS = 16, 320
_INK = {"red": "#c1121f", "black": "#111"}


def draw(events: Iterable[Event]) -> str:
    table = columns(events)
    shown = table[-MOST_COLUMNS:]
    parts: list[str] = []
    top = GAP
    if len(shown) < len(table) or not table:
        note = f"{len(table) - len(shown)} earlier cards are not shown" if table else "no cards"
        parts.append(_text(GAP, top + 14, note, 13, "#fff"))
        top += 24
    # A long main line wraps into rows, each as deep as its longest side line.
    for first in range(0, len(shown), CARDS_ACROSS):
        bottom = top
        for place, column in enumerate(shown[first : first + CARDS_ACROSS]):
            for part, end in _column(column, GAP + place * (WIDTH + GAP), top):
                parts.append(part)
                bottom = max(bottom, end)
        top = bottom + 2 * GAP
    width = GAP + max(min(len(shown), CARDS_ACROSS), 2) * (WIDTH + GAP)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top}" role="img" '
        f'font-family="sans-serif"><title>An Eleusis layout</title>'
        f'<rect width="{width}" height="{top}" rx="8" fill="#1f5c3f"/>{"".join(parts)}</svg>'
    )


def _column(column: Column, x: int, y: int) -> Iterator[tuple[str, int]]:
    """Each piece of the drawing, and how far down it reaches."""
    if column.card:
        rank, suit = RANKS[column.card.rank - 1], SYMBOLS[column.card.suit] + "\ufe0e"
        ink = _INK[column.card.color]
        face = _text(x + 4, y + 17, rank, 15, ink) + _text(x + 12, y + 47, suit, 28, ink)
        yield _box(x, y, HEIGHT, "#fff") + face, y + HEIGHT
    y += HEIGHT + GAP
    for event in column.side:
        if isinstance(event, NoPlay) or len(event.cards) > 1:
            caption = "no play" if isinstance(event, NoPlay) else "string"
            yield _text(x, y + 10, caption, 10, "#fff"), y
            y += 14
        for card in event.cards:
            yield _side_card(card, x, y), y + OVERLAP
            y += OVERLAP
        y += 4


def _side_card(card: Card, x: int, y: int) -> str:
    label = _text(x + 4, y + 16, card.label + "\ufe0e", 13, _INK[card.color])
    return _box(x, y, OVERLAP, "#e3e3dc") + label


def _box(x: int, y: int, height: int, fill: str) -> str:
    size = f'x="{x}" y="{y}" width="{WIDTH}" height="{height}"'
    return f'<rect {size} rx="4" fill="{fill}" stroke="#555"/>'


def _text(x: int, y: int, text: str, size: int, fill: str) -> str:
    return f'<text x="{x}" y="{y}" font-size="{size}" font-weight="600" fill="{fill}">{text}</text>'
