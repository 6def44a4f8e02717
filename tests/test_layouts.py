import pickle
from random import Random
from xml.etree import ElementTree

import pytest
from random_rules import random_layouts

from eleusis import Card, EleusisError, Layout, parse_rule
from eleusis.grammar.cards import DECK


@pytest.mark.parametrize(
    "text",
    [
        "10H",
        "th",
        "10♥",
        "♥10",
        "10♥️",
        "10♡",
        "10 of Hearts",
        "H10",
        "10-H",
        "🂺",
        "１０Ｈ",
        "hearts 10",
        "ten_of_hearts",
        "♥ 10",
        "H-T",
    ],
)
def test_card_spellings(text):
    assert str(Card.parse(text)) == "10H"


@pytest.mark.parametrize(
    "text", ["", "0H", "14H", "1 2H", "-5H", "🂼", "5X", "kings", "aces", "joker"]
)
def test_what_is_no_card(text):
    with pytest.raises(EleusisError):
        Card.parse(text)


def test_notation():
    text = "5H 6C [KD JH (3H 4H) {2C 9D}] 9S"
    assert str(Layout.parse(text)) == text
    assert Layout.parse("5h, 6c\n[KD] [JH] # two slips") == Layout.parse("5H 6C [KD JH]")
    assert Layout.parse("5H [(3H 4H)]") != Layout.parse("5H [3H 4H]")


def test_umbc_board():
    board = "[('10S', []), ('3H', ['KS', '9C']), ('6C', [])]"
    assert str(Layout.parse(board)) == "10S 3H [KS 9C] 6C"


@pytest.mark.parametrize(
    ("text", "says"),
    [("5H [6C", "never closed"), ("5H 6X", "column 4"), ("5H ]", "expected a card")],
)
def test_bad_layouts(text, says):
    with pytest.raises(EleusisError, match=says):
        Layout.parse(text)


def test_random_layouts_read_back():
    for layout in random_layouts(Random(0), 80):
        again = Layout.parse(str(layout))
        assert again == layout and hash(again) == hash(layout)


def test_play_leaves_the_old_layout():
    before = Layout.parse("5H")
    assert str(before.play(Card.parse("6C"), False)) == "5H [6C]"
    assert str(before) == "5H"


@pytest.mark.slow
def test_a_long_layout_does_not_recurse():
    layout = Layout()
    for number in range(100_000):
        layout = layout.play(DECK[number % 52], True)
    assert pickle.loads(pickle.dumps(layout)) == layout
    assert parse_rule("position == 100001").accepts(DECK[0], layout)


@pytest.mark.parametrize(
    ("layout", "plays"),
    [
        ("5S 6H", []),  # the starter is never a contradiction
        ("5H 6S [7D]", [2, 3]),
        ("5H [(6H 7S)]", []),  # one card of the string fails
        ("5H [(6H 7D)]", [2]),
        ("5H [{6S 7D 8H}]", [2, 2]),
    ],
)
def test_contradictions(layout, plays):
    found = parse_rule("card is red").contradictions(Layout.parse(layout))
    assert [constraint.number for constraint in found] == plays


def test_a_string_is_judged_in_order_and_a_no_play_is_unseen():
    rising = parse_rule("card.rank > last.rank")
    assert not rising.contradictions(Layout.parse("5H [(9H 7H)]"))
    assert rising.contradictions(Layout.parse("5H [(7H 9H)]"))
    calm = parse_rule("previous is accepted")
    assert calm.playable(Layout.parse("5H [{2C}]"))
    assert not calm.playable(Layout.parse("5H [(2C 3C)]"))


@pytest.mark.slow
def test_pictures_for_jupyter():
    picture = ElementTree.fromstring(Layout.parse("5H 6C [KD {2C 3C}]")._repr_svg_())
    words = "".join(picture.itertext()).replace("\ufe0e", "")
    assert "5♥6♣K♦no play2♣3♣" in words
    assert parse_rule("card is red")._repr_png_().startswith(b"\x89PNG")
