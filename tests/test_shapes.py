"""Random layouts, saved in every shape, read back as they were. Only a true doubt is refused."""

import csv
from io import BytesIO, StringIO
from itertools import zip_longest
from random import Random

import pytest
from openpyxl import Workbook
from rich.console import Console

from eleusis import EleusisError, Layout
from eleusis.cli import output, table
from eleusis.grammar.cards import DECK, RANKS, card_written
from eleusis.grammar.events import Accepted, NoPlay, Refused, columns
from eleusis.grammar.readers.files import read_layout

pytestmark = pytest.mark.slow

ROUNDS = 60
SPELLINGS = [
    str,
    lambda card: str(card).lower(),
    lambda card: card.label,
    lambda card: f"{card.suit[0].upper()}{card.rank}",
    lambda card: f"{card.rank}-{card.suit[0].upper()}",
    lambda card: f"{RANKS[card.rank - 1]} of {card.suit}",
]
VERDICTS = [
    ("accepted", "yes", "no"),
    ("Fits?", "✓", "✗"),
    ("result", "right", "wrong"),
    ("legal", "1", "0"),
    ("refused", "FALSE", "TRUE"),
    ("is_mistake", "0.0", "1.0"),
]


def random_layout(rng):
    layout, share = Layout().play(rng.choice(DECK), True), rng.choice([0.3, 0.6, 0.9])
    for _ in range(rng.choice([2, 3, 5, 12, 40, 130])):
        layout = layout.play(rng.choice(DECK), rng.random() < share)
    return layout


def delimited(rng, rows):
    text = StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=rng.choice(",;\t"), quoting=quoting).writerows(rows)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


def in_columns(rng, rows):
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    justify, gap = rng.choice([str.ljust, str.rjust]), " " * rng.randint(2, 5)
    return "\n".join(gap.join(map(justify, row, widths)).rstrip() for row in rows).encode()


def markdown(rng, rows):
    header = [] if card_written(rows[0][0]) else rows[:1]
    ruled = [*header, ["---"] * len(rows[0]), *rows[len(header) :]]
    return "\n".join(f"| {' | '.join(row)} |" for row in ruled).encode()


def workbook(rng, rows):
    book, data, margin = Workbook(), BytesIO(), [None] * rng.randint(0, 2)
    for row in [[]] * rng.randint(0, 2) + rows:
        book.active.append(margin + [int(cell) if cell.isdigit() else cell or None for cell in row])
    book.save(data)
    return data.getvalue()


SAVERS = [delimited, in_columns, markdown, workbook]


def turned(rows):
    return [list(row) for row in zip_longest(*rows, fillvalue="")]


def read(data, round=None):
    return read_layout(data, "it", round, None)


def log_of(rng, layouts):
    spell, (title, yes, no) = rng.choice(SPELLINGS), rng.choice(VERDICTS)
    by_parts, rows = rng.random() < 0.2, []
    for game, layout in enumerate(layouts, 1):
        last = ""
        for turn, event in enumerate(layout.events, 1):
            accepted = isinstance(event, Accepted)
            card = event.card if accepted else event.cards[0]
            row = (
                {"value": str(card.rank), "suit": card.suit} if by_parts else {"card": spell(card)}
            )
            row |= {title: yes if accepted else no, "round": str(game), "turn": str(turn)}
            row |= {"last card": last, "team": ["Owls", "Bees"][len(rows) % 2], "class": "8C"}
            row |= {"hand": f"{card} {rng.choice(DECK)}", "note": rng.choice(["", "not 9H"])}
            rows.append(row)
            last = spell(card) if accepted else last
    names = list(rows[0])
    names = names[: 3 + by_parts] + [name for name in names[3 + by_parts :] if rng.random() < 0.4]
    rng.shuffle(names)
    return [names, *([row[name] for name in names] for row in rows)]


@pytest.mark.parametrize("save", SAVERS)
def test_logs(save):
    for rng in map(Random, range(ROUNDS)):
        layouts = [random_layout(rng) for _ in range(rng.choice([1, 1, 3]))]
        data = save(rng, log_of(rng, layouts))
        if len(layouts) > 1:
            with pytest.raises(EleusisError, match="more than one game"):
                read(data)
        assert read(data, len(layouts)) == layouts[-1], data


def stacks_of(rng, layout):
    spell = rng.choice(SPELLINGS)
    return [
        [spell(card), *(spell(event.cards[0]) for event in side)]
        for card, side in columns(layout.events)
    ]


@pytest.mark.parametrize("save", SAVERS)
@pytest.mark.parametrize("across", [True, False])
def test_boards_with_labels(save, across):
    for rng in map(Random, range(ROUNDS)):
        layout = random_layout(rng).play(rng.choice(DECK), True)
        labels = rng.choice([["main", "side"], ["Main line", "Refused"], ["mainline", "wrong"]])
        rows = turned([labels, *stacks_of(rng, layout)])
        data = save(rng, rows if across else turned(rows))
        assert read(data) == layout, data


@pytest.mark.parametrize("save", SAVERS)
@pytest.mark.parametrize("across", [True, False])
def test_boards_without_labels(save, across):
    for rng in map(Random, range(ROUNDS)):
        layout = random_layout(rng)
        rows = turned(stacks_of(rng, layout))
        if len(rows) == 1 or len(rows[0]) == 1:
            continue  # a bare list of cards
        data = save(rng, rows if across else turned(rows))
        if all(row[0] and all(row[: sum(map(bool, row))]) for row in rows):  # a board both ways
            with pytest.raises(EleusisError, match="could be one line"):
                read(data)
        else:
            assert read(data) == layout, data


@pytest.mark.parametrize("colour", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252", "ascii"])
def test_our_own_picture(monkeypatch, colour, encoding):
    for rng in map(Random, range(ROUNDS)):
        events = list(random_layout(rng).events)
        for _ in range(rng.choice([0, 1, 6])):
            event = rng.choice([Refused, NoPlay])(
                tuple(rng.sample(DECK, rng.choice([1, 2, 4, 12])))
            )
            events.insert(rng.randint(0, len(events)), event)
        screen = Console(
            file=StringIO(), width=rng.choice([30, 47, 80, 120]), force_terminal=colour
        )
        for module in (table, output):
            monkeypatch.setattr(module, "console", lambda screen=screen: screen)
        table.draw_layout(layout := Layout.of(events))
        text = screen.file.getvalue()
        if not encoding.startswith("utf"):
            text = text.translate(str.maketrans("♣♦♥♠", "CDHS"))
        if encoding == "ascii":
            text = text.replace("…", "...")
        assert read(text.encode(encoding)) == layout, text
