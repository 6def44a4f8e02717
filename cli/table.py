"""Draws what lies on the table."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from textwrap import shorten

from rich.text import Text

from ..grammar.cards import Card
from ..grammar.events import Column, NoPlay, columns
from ..grammar.layout import Layout
from ..oracle.game import Scores
from ..oracle.records import Record
from ..oracle.views import CardView, DelfyView, EleusisView, SoloView
from .output import console, plural, say, say_rows, text

TALLEST_SIDE = 5
_LABELS = ("main ", "side ")


def card_text(card: Card, main: bool = True) -> Text:
    ink = "#c1121f" if card.color == "red" else "#000000"
    return Text(f"{card.label:>3}", f"bold {ink} on #ffffff" if main else f"{ink} on #c6c6c6")


def cards_text(cards: Iterable[Card], main: bool = True) -> Text:
    return Text(" ").join(card_text(card, main) for card in cards)


def draw_layout(layout: Layout) -> None:
    """The main line across, and under each card those that were refused after it."""
    stacks = [stack for column in columns(layout.events) for stack in _stacks(column)]
    across = max(1, (console().width - len(_LABELS[0])) // 5)
    for first in range(0, len(stacks), across):
        rows = zip_longest(*stacks[first : first + across], fillvalue=Text(" " * 5))
        if first:
            say()
        for label, row in zip_longest(_LABELS, rows):
            if row:
                line = Text.assemble((label or " " * len(_LABELS[0]), "dim"), *row)
                line.rstrip()
                say(line)


def _stacks(column: Column) -> list[list[Text]]:
    """A long side line goes on in further stacks, to the right."""
    side: list[Text] = []
    for event in column.side:
        marks = "{}" if isinstance(event, NoPlay) else "()" if len(event.cards) > 1 else "  "
        for place, card in enumerate(event.cards, 1):
            opening = marks[0] if place == 1 else " "
            closing = marks[1] if place == len(event.cards) else " "
            side.append(Text.assemble(opening, card_text(card, main=False), closing))
    blank = Text(" " * 5)
    top = Text.assemble(" ", card_text(column.card), " ") if column.card else blank
    firsts = range(0, len(side) or 1, TALLEST_SIDE)
    return [[blank if first else top, *side[first : first + TALLEST_SIDE]] for first in firsts]


def draw_table(view: CardView, names: Sequence[str]) -> None:
    draw_layout(view.layout)
    say()
    if isinstance(view, EleusisView):
        piles = (cards_text(pile, main=False) if pile else "none" for pile in view.piles)
        say_rows(zip(names, view.hand_sizes, piles, strict=True), ("", "in hand", "mistakes"), [1])
        if view.stage != "hands":
            say(_stage(view, names))
    elif isinstance(view, DelfyView):
        calls = [("main" if call else "side") + " line" for call in view.last_calls]
        rows = zip_longest(names, view.tokens, calls, fillvalue="")
        say_rows(rows, ("", "tokens", "last call"), [1])
    elif isinstance(view, SoloView) and view.to_move:
        for guess in view.wrong_guesses:
            say(f"Not the rule: {guess}")


def _stage(view: EleusisView, names: Sequence[str]) -> str:
    if view.stage == "piles":
        return "The hands are empty, so everyone now plays from their own mistake pile."
    out = [name for name, pile in zip(names, view.piles, strict=True) if not pile]
    if out:
        return f"The round is over: no mistakes are left for {', '.join(out)}."
    return "The round is over: the table is blocked, as no card fits or none has for too long."


def say_scores(scores: Scores, dealer: str, players: Sequence[str]) -> None:
    rows = [
        (dealer, scores.dealer, scores.dealer_working),
        *zip(players, scores.players, scores.players_working, strict=True),
    ]
    say_rows((row for row in rows if row[2]), ("", "score", "arithmetic"), [1])


def say_ending(record: Record) -> None:
    """The secret, the guesses and the scores."""
    header = record.rule.header
    say()
    say(Text.assemble("The secret was: ", text(record.rule, "bold")))
    if header.description:
        say(f"{header.title}: {header.description}" if header.title else header.description)
    for seat, guess, (right, depth) in record.guesses:
        unproved = f" for the next {plural(depth, 'play')}, unproved beyond" if depth else ""
        verdict = f"right{unproved}" if right else "wrong"
        shown = guess if right else shorten(guess, 160, placeholder=" ...")
        say(f"Guess by {record.players[seat]} ({verdict}): {shown}")
    say()
    dealer = record.dealer if record.dealer == "dealer" else f"{record.dealer} (dealer)"
    say_scores(record.scores, dealer, record.players)


def draw_finished(record: Record) -> None:
    *_, played = record.replay()
    view = played.view(None)
    assert isinstance(view, CardView)
    draw_table(view, record.players)
