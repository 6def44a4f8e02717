"""What a dealer with real cards looks up."""

from collections import defaultdict
from random import Random
from typing import Any, NamedTuple

from ...grammar.analysis.check import sample_layout
from ...grammar.analysis.reads import depends_on
from ...grammar.cards import DECK, Mask, labels
from ...grammar.events import Accepted
from ...grammar.layout import Layout
from ...grammar.rule import Rule
from ...oracle.dealer import warning_for
from .questions import UNKNOWN, in_words, questions_for
from .situations import situations
from .state_tables import REFUSED

# As much as a page holds.
MOST_ROWS, MOST_QUESTIONS, MOST_MOVES = 52, 4, 120


class Table(NamedTuple):
    """A row answers each question, and then says what to accept."""

    questions: list[str]
    rows: list[list[str]]
    complete: bool

    @property
    def has_unknown(self) -> bool:
        return any(cell.endswith(UNKNOWN) for row in self.rows for cell in row)


class Stop(NamedTuple):
    """A row of a track: the cards that it accepts, by the row that they lead to."""

    moves: dict[int, str]
    after_refusal: int


def crib(rule: Rule, states: list[list[int]] | None, seed: int) -> dict[str, Any]:
    """A table if one says it all, or else a track, part of a table, or at least a worked game."""
    table, sample = table_for(rule), sample_layout(rule, Random(seed))
    track = None if table and table.complete else track_for(states)
    return {
        "warning": warning_for(rule),
        "watch": depends_on(rule),
        "table": None if track else table,
        "track": track,
        "worked": None if table or track else _worked(rule, sample),
        "sample": str(sample),
    }


def table_for(rule: Rule) -> Table | None:
    """A row for each situation that the rule tells apart, if a page holds them."""
    questions = questions_for(rule)
    if questions is None or len(questions) > MOST_QUESTIONS:
        return None
    found = situations(rule, questions)
    if len(found.rows) > MOST_ROWS:
        return None
    # What has the same answers in every row need not be asked, unless there may be other rows.
    asked = [
        column
        for column in range(len(questions))
        if not found.complete or len({cells[column] for cells, _ in found.rows}) > 1
    ]
    rows = [
        [*(questions[column].words(cells[column]) for column in asked), in_words(cards)]
        for cells, cards in found.rows
    ]
    return Table([questions[column].title for column in asked], rows, found.complete)


def track_for(states: list[list[int]] | None) -> list[Stop] | None:
    """The rule's states as rows, counted from 1, for a coin to move along."""
    if not states or len(states) > MOST_ROWS:
        return None
    track = []
    for *targets, after_refusal in states:
        leading: dict[int, Mask] = defaultdict(int)
        for card, target in zip(DECK, targets, strict=True):
            if target != REFUSED:
                leading[target + 1] |= 1 << card.index
        moves = {row: in_words(cards) for row, cards in leading.items()}
        track.append(Stop(moves, after_refusal + 1))
    return track if sum(len(stop.moves) for stop in track) <= MOST_MOVES else None


def _worked(rule: Rule, sample: Layout) -> list[list[str]]:
    """Each play of the sample, its verdict, and what the rule accepts after it."""
    layout, rows = Layout(), []
    for event in sample.events:
        layout = layout.add(event)
        if isinstance(event, Accepted):
            play = [event.card.label, "accepted" if rows else "the starter"]
        else:
            play = [labels(event.cards), "refused"]
        rows.append([*play, in_words(rule.mask(layout))])
    return rows
