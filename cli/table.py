"""Draws what lies on the table."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, zip_longest
from textwrap import shorten

from rich.text import Text

from ..grammar.cards import DECK, Card
from ..grammar.events import Column, NoPlay, columns
from ..grammar.language.english import english
from ..grammar.layout import Layout
from ..oracle.game import Scores
from ..oracle.games import game_named
from ..oracle.games.card_round import CardRound
from ..oracle.games.domino_round import DominoRound
from ..oracle.moves import Tile
from ..oracle.records import Record, replay
from ..oracle.views import View
from ..support.wording import plural
from .output import console, heading, say, say_rows, text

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
    board, titles, rows, lines = view.status(names)
    if isinstance(board, Layout):
        draw_layout(board)
    else:
        say(tiles_text(board) if board else "The line is empty.")
    say()
    if rows:
        say_rows((list(map(_cell, row)) for row in rows), titles, numbers=[1])
    for line in lines:
        say(line)


def _cell(content: str | int | tuple[Card, ...]) -> object:
    return cards_text(content, main=False) if isinstance(content, tuple) else content


def tiles_text(tiles: Iterable[Tile | None]) -> Text:
    faces = (f"[{tile[0]}|{tile[1]}]" if tile else "[?|?]" for tile in tiles)
    return Text(" ").join(Text(face, "bold #000000 on #ffffff") for face in faces)


def say_news(view: View, names: Sequence[str]) -> None:
    if view.news:
        news = text(view.news.format(*names))
        for card in DECK:
            news.highlight_words([card.label], card_text(card).style)
        say(news)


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
        left = map(tiles_text, played.tiles_left())
        say_rows(zip(record.players, left, strict=True), ("", "left"))
    else:
        say()
        say(Text.assemble("The secret was: ", text(record.rule, "bold")))
        say(english(record.rule.tree))
        game = game_named(record.game)
        if issubclass(game, CardRound) and record.edition < game.latest_edition:
            say("The round was played under earlier rulings, and keeps the scores that it got.")
    for seat, guess, (right, depth) in record.guesses:
        verdict = "right" if right else "wrong"
        if depth is not None:
            verdict += f" for the next {plural(depth, 'play')}, unproved beyond"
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
    rows = [(name, total, outcome if total == best else "") for name, total in scores.items()]
    say_rows(rows, ("", "total", ""), [1])
