"""Express and New Eleusis, by their rule books. With real cards, a test can play any card."""

import json

import pytest

from eleusis import (
    Call,
    Card,
    EleusisError,
    Guess,
    Layout,
    Pass,
    Play,
    Prophesy,
    ShowHand,
    load_rule,
    parse_rule,
    play_round,
)
from eleusis.grammar.cards import DECK, spell
from eleusis.inducer.registry import make_player
from eleusis.oracle.games.express import Express
from eleusis.oracle.games.new_eleusis import NewEleusis
from eleusis.oracle.moves import PlayString, play_of
from eleusis.oracle.oracle import Oracle
from eleusis.oracle.record_files import read_records, write_records
from eleusis.oracle.records import played_by, record_of, totals

RED = parse_rule("card is red")
ANSWERS = (Prophesy(), Pass())


def table(game, seats=3, rule=RED, starter="AD", **options):
    deal = list(DECK * 12 if game is NewEleusis else DECK * 2)
    deal.insert(0, deal.pop(Card.parse(starter).index))
    return game(Oracle(rule), seats, deal, options, real_cards=True)


def go(played, *moves):
    """`black` is a no-play with only black cards; `mixed` one with the 9H among them."""
    for move in moves:
        if getattr(played.view(None), "stage", "") == "prophesy" and move not in ANSWERS:
            played.apply(played.to_move()[0], Pass())
        (seat,) = played.to_move()
        if move in ("black", "mixed"):
            cards = ["9H" if move == "mixed" else "9C"] + ["2C"] * (sizes(played)[seat] - 1)
            move = ShowHand(tuple(map(Card.parse, cards)))
        played.apply(seat, play_of(Layout.parse(move).line) if type(move) is str else move)
    return played


def sizes(played):
    return played.view(None).hand_sizes


def figures(played):
    return played.scores().dealer, list(played.scores().players)


@pytest.mark.parametrize(
    ("arguments", "dealer", "players"),
    [
        ("new-eleusis --hands 8,3,0", 12, [0, 5, 12]),
        (
            "new-eleusis --hands 17,14,0,9 --prophet 4 --before 19 --right 12 --wrong 11",
            38,
            [0, 3, 21, 42],
        ),
        (
            "new-eleusis --hands 17,14,0,9 --prophet 4 --before 30 --right 12 --wrong 11",
            42,
            [0, 3, 21, 42],
        ),
        ("express --hands 0,9,12 --guesser 1", 21, [21, 3, 0]),
    ],
)
def test_scores(eleusis, arguments, dealer, players):
    ran = eleusis("score", *arguments.split(), "--json")
    assert json.loads(ran.out) == {"dealer": dealer, "players": players}


def test_those_who_never_dealt_add_ten(eleusis):
    rounds = "Ann 12, Bo 0, Cy 5, Di 12", "Bo 9, Cy 9, Di 0, Ann 4"
    ran = eleusis("score", "match", "new-eleusis", *rounds, "--json")
    assert json.loads(ran.out)["totals"] == [16, 9, 24, 22]
    played = table(NewEleusis)
    played.stop()
    assert totals([record_of(played, RED, "d", "abc")]) == {"d": 0, "a": 10, "b": 10, "c": 10}


def test_express_turns():
    played = go(table(Express), "2C", "2H", Guess("card is even"), "mixed", "black")
    assert sizes(played) == (11, 11, 12) and played.view(0).may_guess
    assert str(played.layout).startswith("AD [2C] 2H 9H [{2C")
    assert played.view(None).stock == 104 - 1 - 36 - 2 + 1
    assert figures(go(played, Guess("card is not black"))) == (7, [7, 1, 0])


def test_express_allows_no_guess_after_a_refusal():
    with pytest.raises(EleusisError):
        go(table(Express), "2C", Guess("card is red"))


def test_express_ends_at_an_empty_hand_or_stock():
    played = go(table(Express, 2), *["2H", Pass(), "2C"] * 11, "2H")
    assert figures(go(played, Guess("card is red"))) == (21, [21, 0])
    assert figures(go(table(Express, 7), *["2C"] * 19)) == (0, [0] * 7)


@pytest.mark.parametrize(("starter", "first"), [("AD", 0), ("3D", 2), ("4D", 0), ("QH", 2)])
def test_the_starters_rank_counts_out_the_first_player(starter, first):
    played = table(NewEleusis, starter=starter)
    assert played.to_move() == (first,) and sizes(played) == (14, 14, 14)


def test_a_string_is_judged_in_order_and_refused_whole():
    played = go(table(NewEleusis, rule=parse_rule("card.rank > last.rank")), "2C 3C 4C", "6C 5C")
    assert str(played.layout) == "AD 2C 3C 4C [(6C 5C)]" and sizes(played) == (11, 16, 14)
    with pytest.raises(EleusisError):
        go(played, "5C 6C 7C 8C 9C")


def test_a_string_must_be_in_hand():
    played = NewEleusis(Oracle(parse_rule("true")), 3, DECK * 2, {})
    first, second, *_ = played.view(0).hand
    for cards in ([first, first], [first, DECK[2]], [first]):
        with pytest.raises(EleusisError):
            played.apply(0, PlayString(cards))
    played.apply(0, PlayString([second, first]))
    assert played.layout.line[1:] == (second, first)


def test_no_plays():
    played = go(table(NewEleusis), "black", "mixed", Pass())
    assert sizes(played) == (10, 18, 14) and spell(played.layout.line) == "AD 9H"
    assert played.view(None).until_sudden_death == 38 and played.to_move() == (2,)
    go(played, *["black"] * 7)
    assert sizes(played) == (2, 10, 2) and go(played, "black").scores().players == (14, 0, 8)


def prophet(seats=3, **options):
    """Seat 0 is Prophet, with 13 cards, since two cards lay on the table."""
    return go(table(NewEleusis, seats, **options), "2H", Prophesy())


def test_a_standing_prophet_scores():
    played = go(prophet(), "2C 3C", Call(False), *["2H 3H 4H 5H", Call(True)] * 6)
    go(played, "2H 3H", Call(True))
    assert sizes(played) == (13, 4, 0) and figures(played) == (4, [26 + 2 * 2, 9, 17])


@pytest.mark.parametrize(
    ("moves", "hands", "line", "stands"),
    [
        (["2C 3C", Call(True)], (18, 12, 14), "", False),
        (["3H", Call(False)], (18, 13, 14), " 3H", False),
        (["black", Call(True)], (13, 10, 14), "", True),
        (["black", Call(False)], (18, 10, 14), "", False),
        (["mixed", Call(True)], (18, 13, 14), " 9H", False),
        (["mixed", Call(False), Play(Card.parse("9H"))], (13, 18, 14), " 9H", True),
        (["mixed", Call(False), Play(Card.parse("2C"))], (18, 13, 14), " 9H", False),
    ],
)
def test_the_prophets_calls(moves, hands, line, stands):
    played = go(prophet(), *moves)
    assert (sizes(played), spell(played.layout.line)) == (hands, f"AD 2H{line}")
    assert (played.view(None).prophet == 0) == stands
    played.stop()
    record = record_of(played, RED, "d", "abc")
    assert read_records(write_records([record])) == [record] and played_by(record) == [None, 0, 1]


def test_who_may_become_prophet():
    played = go(prophet(), "3H", Call(True))
    assert played.view(None).stage == "play"  # there is one
    assert go(played, "3H", Call(False)).legal(2) == [Pass(), Prophesy()]
    assert go(played, "3H").to_move() == (1,)  # seat 0 has been one
    played = go(table(NewEleusis), *["2C 2C 2C 2C"] * 11, "2H")
    assert played.view(None).expelled == (1,) and played.view(None).stage == "play"


@pytest.mark.parametrize(("short", "cards"), [(False, 40), (True, 30)])
def test_sudden_death(short, cards):
    played = go(table(NewEleusis, short=short), *["2C"] * (cards - 1), Pass())
    assert not played.view(None).expelled and played.view(None).until_sudden_death == 0
    before = sizes(played)
    go(played, "2C", "mixed", "2C 3C")
    assert not played.to_move() and sum(sizes(played)) == sum(before) + 1 + 4 + 2


@pytest.mark.parametrize(("short", "cards"), [(False, 30), (True, 20)])
def test_sudden_death_under_a_prophet(short, cards):
    played = go(prophet(short=short), *["2C", Call(False)] * cards)
    assert not played.view(None).expelled
    assert go(played, "2C", Call(False)).view(None).expelled == (1,)
    assert go(played, "2C", Call(True)).view(None).expelled == (1,)  # the overthrow expels no one
    assert not go(prophet(short=short), *["2C", Call(False)] * (cards + 2)).to_move()


def test_another_pack_is_opened_when_the_stock_runs_out():
    played = go(table(NewEleusis, 7), "2C 2C 2C 2C")
    played.stop()
    assert sizes(played)[0] == 18 and len(played.deal) == 3 * 52


def test_a_sure_learner_plays_strings_and_prophesies_unless_it_is_plain():
    def kinds(plain):
        players = [make_player("sparc", plain=plain), "random", "random", "random"]
        record = play_round("new-eleusis", load_rule("classic/alternate_colors"), players, seed=1)
        return {type(move) for seat, move in record.moves if seat == 0}

    assert {PlayString, Prophesy} & kinds(False) and not {PlayString, Prophesy} & kinds(True)


def test_a_rule_for_new_eleusis_should_not_look_at_refusals(eleusis):
    dealing = [
        "--as",
        "dealer",
        "--rule",
        "classic/red_after_accepted",
        "--against",
        "random,random,random",
    ]
    assert "main line alone" in eleusis("play", "new-eleusis", *dealing).err
    assert not eleusis("play", "express", *dealing).err
    assert "is fair" in eleusis("play", "new-eleusis", "--rules", "classic/red_after_accepted").err


@pytest.mark.parametrize(
    ("game", "rivals"), [("express", "random"), ("new-eleusis", "random,random")]
)
def test_at_the_terminal(eleusis, game, rivals):
    typed = "ZZ\nAC AC AC\n" + "n\n" * 200
    ran = eleusis(
        "play", game, "--against", rivals, "--rule", "card is red", "--seed", 1, typed=typed
    )
    assert ran.code == 0 and "'ZZ' is not a card" in ran.out and "declared no play" in ran.out
