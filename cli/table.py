"""Draws what lies on the table."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, zip_longest
from textwrap import shorten

from rich.text import Text

from ..grammar.cards import DECK, Card
from ..grammar.events import Column, NoPlay, columns
from ..grammar.layout import Layout
from ..oracle.game import Scores
from ..oracle.games.domino_round import DominoRound
from ..oracle.moves import Tile
from ..oracle.records import Record, replay
from ..oracle.views import (
    CardView,
    DelfyView,
    DominoView,
    EleusisView,
    ExpressView,
    NewEleusisView,
    SoloView,
    View,
)
from .output import console, heading, plural, say, say_rows, text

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
    sides: list[list[Text]] = [[]]
    for event in column.side:
        marks = "{}" if isinstance(event, NoPlay) else "()" if len(event.cards) > 1 else "  "
        if sides[-1] and len(sides[-1]) + len(event.cards) > TALLEST_SIDE:  # a string stays whole
            sides.append([])
        for place, card in enumerate(event.cards, 1):
            if len(sides[-1]) == TALLEST_SIDE:
                sides.append([])
            opening = marks[0] if place == 1 else " "
            closing = marks[1] if place == len(event.cards) else " "
            sides[-1].append(Text.assemble(opening, card_text(card, main=False), closing))
    top = Text.assemble(" ", card_text(column.card), " ") if column.card else Text(" " * 5)
    return [[Text("  …  ", "dim") if n else top, *side] for n, side in enumerate(sides)]


def draw_table(view: View, names: Sequence[str]) -> None:
    if isinstance(view, CardView):
        draw_layout(view.layout)
    elif isinstance(view, DominoView):
        say(tiles_text(view.line) if view.line else "The line is empty.")
    say()
    if isinstance(view, EleusisView):
        piles = (cards_text(pile, main=False) if pile else "none" for pile in view.piles)
        say_rows(zip(names, view.hand_sizes, piles, strict=True), ("", "in hand", "mistakes"), [1])
        if view.stage != "hands":
            say(_stage(view, names))
    elif isinstance(view, DelfyView):
        calls = ["" if c is None else "main line" if c else "side line" for c in view.last_calls]
        rows = zip_longest(names, view.tokens, calls, fillvalue="")
        say_rows(rows, ("", "tokens", "last call"), [1])
    elif isinstance(view, NewEleusisView):
        roles = dict.fromkeys(view.expelled, "expelled") | {view.prophet: "Prophet"}
        rows = ((name, view.hand_sizes[n], roles.get(n, "")) for n, name in enumerate(names))
        say_rows(rows, ("", "in hand", ""), [1])
        if view.stage != "over":
            cards = view.until_sudden_death
            when = f"in {plural(cards, 'card')}" if cards else "holds: a wrong play expels"
            say(f"Sudden death {when}.")
    elif isinstance(view, ExpressView | DominoView):
        say_rows([*zip(names, view.hand_sizes, strict=True), ("(stock)", view.stock)], (), [1])
    if isinstance(view, SoloView | ExpressView) and view.to_move:
        for guess in view.wrong_guesses:
            say(f"Not the rule: {shorten(guess, 160, placeholder=' ...')}")


def tiles_text(tiles: Iterable[Tile | None]) -> Text:
    faces = (f"[{tile[0]}|{tile[1]}]" if tile else "[?|?]" for tile in tiles)
    return Text(" ").join(Text(face, "bold #000000 on #ffffff") for face in faces)


def say_news(view: View, names: Sequence[str]) -> None:
    if view.news:
        news = text(view.news.format(*names))
        for card in DECK:
            news.highlight_words([card.label], card_text(card).style)
        say(news)


def _stage(view: EleusisView, names: Sequence[str]) -> str:
    if view.stage == "piles":
        return "The hands are empty, so everyone now plays from their own mistake pile."
    out = [name for name, pile in zip(names, view.piles, strict=True) if not pile]
    if out:
        return f"The round is over: no mistakes are left for {', '.join(out)}."
    return "The round is over, and nobody went out: the table counts as blocked."


def say_scores(scores: Scores, dealer: str, players: Sequence[str]) -> None:
    rows = [
        (dealer, scores.dealer, scores.dealer_working),
        *zip(players, scores.players, scores.players_working, strict=True),
    ]
    say_rows((row for row in rows if row[2]), ("", "score", "arithmetic"), [1])


def say_ending(record: Record) -> None:
    """The secret, the guesses and the scores."""
    if not record.rule:
        *_, played = replay(record)
        assert isinstance(played, DominoRound)
        say()
        say_rows(
            zip(record.players, map(tiles_text, played.tiles_left()), strict=True), ("", "left")
        )
    else:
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


def view_after(record: Record, until: int | None = None, tell: bool = False) -> View:
    """What everyone knows after so many moves. With `tell`, each is told on the way."""
    steps = replay(record)
    played = next(steps)
    for _ in islice(steps, until):
        if tell:
            say_news(played.view(None), record.players)
    return played.view(None)


def say_totals(scores: Mapping[str, int], over: bool = True) -> None:
    heading("Match")
    best = max(scores.values())
    outcome = "ties" if list(scores.values()).count(best) > 1 else "wins" if over else "leads"
    rows = [(name, total, outcome * (total == best)) for name, total in scores.items()]
    say_rows(rows, ("", "total", ""), [1])
