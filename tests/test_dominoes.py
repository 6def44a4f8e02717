import json

import pytest

from eleusis import Draw, Pass, Place, Tuck, play_round, run_experiment
from eleusis.oracle.games import DOMINOES, deal_round
from eleusis.oracle.games.domino_round import TILES, domino_scores
from eleusis.oracle.games.dominoes import Blind, Lightning, Traditional
from eleusis.oracle.moves import read_tile
from eleusis.oracle.records import replay


def dealt(game, *hands, stock=""):
    rows = [list(map(read_tile, hand.split())) for hand in hands]
    deal = [tile for tiles in zip(*rows, strict=True) for tile in tiles]
    deal += map(read_tile, stock.split())
    return game(len(hands), deal + [tile for tile in TILES if tile not in deal], {})


def go(played, *words):
    for word in words:
        (seat,) = played.to_move()
        played.apply(seat, next(move for move in played.legal(seat) if move.word == word))
    return played


def words(played):
    return [move.word for move in played.legal(played.to_move()[0])]


@pytest.mark.parametrize(
    ("game", "each"),
    [
        ("dominoes", {2: 7, 3: 5, 4: 5}),
        ("dominoes-lightning", {4: 7, 5: 5, 6: 4, 7: 4, 8: 3}),
        ("dominoes-blind", {2: 8, 3: 8, 4: 7}),
    ],
)
def test_tiles_each(game, each):
    for seats, tiles in each.items():
        assert deal_round(game, None, seats, 0, {}).view(None).hand_sizes == (tiles,) * seats


@pytest.mark.parametrize(
    ("pips", "out", "scores"),
    [
        ([0, 9, 14], 0, (23, 0, 0)),
        ([0, 0, 14], 1, (0, 14, 0)),  # seat 0 still holds the 0-0
        ([5, 9, 14], None, (13, 0, 0)),
        ([5, 5, 14], None, (9, 9, 0)),
    ],
)
def test_scores(pips, out, scores):
    assert domino_scores(pips, out).players == scores


def test_the_opening_tile():
    played = dealt(Traditional, "65 64 63 62 61 60 00", "54 53 52 51 50 43 11")
    assert played.to_move() == (1,) and words(played) == ["1-1 right"]
    played = dealt(Traditional, "54 53 52 51 50 43 42", "63 62 61 60 41 40 32")
    assert played.to_move() == (1,) and words(played) == ["6-3 right"]
    hands = ["66 65 64", "63 62 61", "60 55 54", "53 52 51", "50 44 43", "42 41 40", "33 32 31"]
    assert words(dealt(Lightning, *hands, "30 22 21")) == ["2-2 right"]


def test_traditional_draws_until_a_tile_fits_and_then_must_play():
    played = dealt(Traditional, "66 65 64 63 62 61 00", "54 53 52 51 50 43 11", stock="22 60")
    assert words(go(played, "6-6 right")) == ["draw"] == words(go(played, "draw"))
    assert words(go(played, "draw")) == ["6-0 left", "6-0 right"]
    assert go(played, "6-0 left").view(None).line == ((0, 6), (6, 6))


def test_lightning_chains_and_never_draws():
    hands = ["00 10 21", "66 65 64", "63 62 61", "60 55 54", "53 52 51", "50 44 43", "42 41 40"]
    played = go(dealt(Lightning, *hands, "33 32 31"), "0-0 right")
    assert words(played) == ["1-0 left", "1-0 right", "pass"]
    assert words(go(played, "1-0 left", "pass")) == ["pass"]
    assert words(go(played, "pass")) == ["6-1 left"]
    played = go(dealt(Lightning, *hands, "33 32 31"), "0-0 right", "1-0 left", "2-1 left")
    assert played.scores().players[0] == 168 - 4 - (3 + 4 + 2 + 2)


@pytest.mark.parametrize("game", DOMINOES)
def test_a_round_ends_when_it_is_blocked_and_no_sooner(game):
    seats, blocked = DOMINOES[game].usual_seats, 0
    for seed in range(60):
        for played in replay(play_round(game, None, ["random"] * seats, seed=seed)):
            view, tiles = played.view(None), [tile for hand in played._hands for tile in hand]
            if view.line and all(view.hand_sizes):
                fits = any({view.line[0][0], view.line[-1][1]} & {*tile} for tile in tiles)
                assert bool(view.to_move) == bool(fits or view.stock)
                blocked += not view.to_move
    assert blocked


def test_in_blind_a_seat_sees_only_what_it_has_looked_at():
    openers = set()
    for seed in range(12):
        record = play_round("dominoes-blind", None, ["sensible", "random"], seed=seed)
        looked, opened = [set(), set()], [False, False]
        openers.add(record.moves[0][0])
        for played in replay(record):
            for seat, hand in enumerate(played._hands):
                starts = played.to_move() == (seat,) and played.moves[-1:] == [
                    (other, move) for other, move in played.moves[-1:] if other != seat
                ]
                looked[seat] |= {hand[-1]} if starts else set()
                opened[seat] |= len(hand) <= 3
                known = tuple(t if opened[seat] or t in looked[seat] else None for t in hand)
                assert played.view(seat).hand == known
                placings = [move for move in played.legal(seat) if isinstance(move, Place)]
                assert opened[seat] or {move.tile for move in placings} <= {*hand[-1:]}
                assert played.view(seat).placed <= 3
    assert openers == {0, 1}


def test_in_blind_play_is_never_forced_and_a_hundred_idle_turns_block():
    played = deal_round("dominoes-blind", None, 2, 0, {})
    go(played, words(played)[0], "pass")
    (seat,) = played.to_move()
    tile = played.view(seat).hand[-1]
    assert go(played, "tuck").view(seat).hand[0] == tile and played.legal(seat) == [Pass(), Draw()]
    assert go(played, "draw").view(seat).hand[-1] is None
    assert not go(played, *["tuck", "pass"] * 99).to_move()
    assert [move for _, move in played.moves].count(Tuck()) == 100


def test_an_open_hand_plays_up_to_three_tiles_and_stays_open():
    played = Blind(2, TILES, {})
    go(played, words(played)[0], "pass")
    (seat,) = played.to_move()
    played._line, played._open = [(6, 6)], {seat}
    played._hands[seat] = [(6, 5), (5, 4), (4, 3), (3, 2)]
    assert words(go(played, "6-5 left", "5-4 left", "4-3 left")) == ["pass", "draw"]
    assert None not in go(played, "draw").view(seat).hand


@pytest.mark.parametrize("game", DOMINOES)
def test_a_match_goes_to_a_hundred(eleusis, game):
    players = ",".join(["random"] * DOMINOES[game].usual_seats)
    ran = eleusis("match", game, "--players", players, "--seed", 1, "--json", "--save", "m.json")
    match = json.loads(ran.out)
    last = match["rounds"][-1]["scores"]["players"]
    before = [total - score for total, score in zip(match["totals"], last, strict=True)]
    assert max(before) < 100 <= max(match["totals"])
    assert json.loads(eleusis("replay", "m.json", "--json").out)["totals"] == match["totals"]
    assert "to open" in eleusis("replay", "m.json", "--moves").out


@pytest.mark.parametrize("game", DOMINOES)
def test_at_the_terminal(eleusis, game):
    ran = eleusis("play", game, "--seed", 2, typed="9-9\n" + "1\n" * 200)
    assert ran.code == 0 and "Your tiles: [" in ran.out and "arithmetic" in ran.out


@pytest.mark.slow
def test_the_arena_takes_games_without_a_rule(folder, browser):
    settings = {"learners": ["sensible", "random"], "games": [*DOMINOES, "express", "new-eleusis"]}
    results = run_experiment(settings | {"rules": "card is red", "repeats": 2}, "run.db", workers=1)
    rows = results.rows()
    assert len(rows) == 20 and not any(row["forfeit"] for row in rows)
    assert {row["rule"] for row in rows} == {"no rule", "card is red"}
    (folder / "run.html").write_text(results.html(), encoding="utf-8")
    page = browser()
    page.goto((folder / "run.html").as_uri())
    page.get_by_text("The deal.").wait_for()
    page.click("#last")
    page.locator(".tile").first.wait_for()
