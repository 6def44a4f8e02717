"""Plain text that could be read in two ways: as the notation, as a board, or as lists of cards."""

import re
from itertools import pairwise, product

from ...support.errors import quoted
from ..cards import WRITTEN_CARD
from ..errors import LayoutError
from ..events import Accepted, Event, Refused
from .cells import CARD, cards_mentioned
from .headings import labels_main_line
from .notation import QUOTES, write_events
from .rows import HEAD

_ADVICE = (
    "If all were accepted, write them on one line. For a board, label its lines 'main' and 'side', "
    "and put each refused card right under the card that it followed"
)
OUT_OF_LINE = f"the cards do not line up as a board. {_ADVICE}"
TWO_LISTS = (
    "the accepted and the refused cards may be two lists, which do not say when each was refused. "
    "Write them in order, as in 5H [KS] 6C, or in columns labelled 'main' and 'side'"
)

_LIST = re.compile(rf"(?P<label>[A-Za-z ]{{,30}}[A-Za-z]:?) +(?P<cards>(?:{WRITTEN_CARD},? ?)+) *")


def in_doubt(as_line: list[Event], as_boards: list[list[Event]]) -> LayoutError:
    line, *boards = (quoted(write_events(events)) for events in (as_line, *as_boards))
    board = " or ".join(boards) or "with refused cards"
    return LayoutError(f"this could be one line, {line}, or a board {board}. {_ADVICE}")


def check_not_a_list(text: str, events: list[Event]) -> None:
    """`[5H, 6C, 9D]` is likelier to be a list than three refused starters."""
    if any(isinstance(event, Accepted) for event in events):
        return
    if len(events) > 1 or re.search(f"[{QUOTES}]", text):
        raise LayoutError("square brackets mean refused cards; write a main line without them")


def check_not_two_lists(text: str) -> None:
    """Under "Main: 5H 6C", the card of "Side: KS" lines up with the starter only by chance."""
    lists = [found for line in text.split("\n", HEAD)[:HEAD] if (found := _LIST.fullmatch(line))]
    mains = [found for found in lists if labels_main_line(found["label"])]
    sides = [found for found in lists if labels_main_line(found["label"]) is False]
    for main, side in product(mains, sides):
        at_once = side.start("cards") <= max(main.start("cards"), side.end("label") + 1)
        if at_once and len(cards_mentioned(main["cards"])) > 1:
            raise LayoutError(TWO_LISTS)


def check_not_stacks(lines: list[str], as_line: list[Event]) -> None:
    """No one wraps a line after a single card, so it may be a board that runs downwards."""
    stacks = list(map(cards_mentioned, lines))
    counts = list(map(len, stacks))
    if len(lines) > 2 and 1 in counts[:-1] and max(counts) > 1 and "[" not in "".join(lines):
        places = (place for stack in stacks for place in enumerate(stack))
        raise in_doubt(as_line, [[Refused((c,)) if n else Accepted(c) for n, c in places]])


def brackets_say_all(lines: list[str]) -> bool:
    """They do, unless they only mark the cards that are drawn under a first line."""
    first, rest = lines[0], " ".join(lines[1:])
    return "[" in first or ("[" in rest and bool(CARD.search(re.sub(r"\[[^\[\]]*\]", "", rest))))


def has_label(text: str) -> bool:
    parts = (CARD.split(line, 1) for line in text.split("\n", HEAD)[:HEAD])
    return any(labels_main_line(label) is not None for label, *cards in parts if cards)


def has_columns(lines: list[str]) -> bool:
    """Whether the gaps between the cards do more than part them."""
    # An indent of one space may only make room for the 10.
    margins = [line.removesuffix(line.lstrip(" \t,;|")).expandtabs() for line in lines]
    if any(abs(len(a) - len(b)) > 1 or a.strip() != b.strip() for a, b in pairwise(margins)):
        return True
    gaps = [gap.strip(QUOTES) for line in lines for gap in CARD.split(line)[1:-1]]
    if not gaps:
        return False
    wide = all(gap.startswith("  ") for gap in gaps)
    skipped = any(re.search(rf"    |\t|[,;|][ {QUOTES}]*[,;|]", gap) for gap in gaps)
    # A spreadsheet puts no space after a comma. It may end a row with one, but only to make its
    # rows equally long; otherwise that comma means that the list runs on.
    runs_on = lines[0].endswith(",") and len({line.count(",") for line in lines}) > 1
    return wide or skipped or (gaps[0] in (",", ";", "|") and not runs_on)
