import json
from collections import Counter
from contextlib import suppress
from itertools import islice, pairwise
from random import Random

import pytest

from eleusis import Call, Card, EleusisError, Guess, Layout, Move, Pass, Play, load_rule, parse_rule
from eleusis.experiments.rounds import match_seatings
from eleusis.grammar.analysis.survey import survey
from eleusis.grammar.cards import DECK, spell
from eleusis.grammar.events import NoPlay
from eleusis.oracle.dealer import draw_secrets
from eleusis.oracle.games import CARD_GAMES, GAMES, deal_round, has_secret, read_view
from eleusis.oracle.games.delfy import Delfy
from eleusis.oracle.games.eleusis import Eleusis
from eleusis.oracle.moves import play_of
from eleusis.oracle.oracle import Oracle
from eleusis.oracle.record_files import read_records, write_records
from eleusis.oracle.records import record_of
from eleusis.oracle.scoring import delfy_scores, eleusis_scores
from eleusis.oracle.views.games import DominoView


def figures(scores):
    return scores.dealer, list(scores.players)


@pytest.mark.parametrize(
    ("mistakes", "left", "expected"),
    [
        ([7, 4, 3, 8, 2, 10], [3, 0, 1, 4, 2, 6], (22, [0, 22, 0, 0, 0, 0])),
        ([2, 5, 4], [2, 5, 4], (5, [7, 0, 0])),
        ([0, 0, 4], [0, 0, 4], (4, [10, 10, 0])),
        ([3, 3, 5], [2, 2, 5], (2, [5, 5, 0])),
    ],
)
def test_eleusis_scores(mistakes, left, expected):
    assert figures(eleusis_scores(mistakes, left)) == expected


def test_delfy_scores():
    assert figures(delfy_scores([18, 15, 2])) == (32, [19, 7, -58])
    assert figures(delfy_scores([27, 17, 9], ledger=True)) == (36, [28, -2, -26])


@pytest.mark.parametrize(
    ("people", "used", "each", "removed"),
    [
        (3, 51, 25, "2C"),
        (4, 52, 17, ""),
        (5, 49, 12, "2C 2D 2H"),
        (6, 51, 10, "2C"),
        (7, 97, 16, "2C 2C 2D 2D 2H 2H 2S"),
        (8, 99, 14, "2C 2C 2D 2D 2H"),
        (9, 97, 12, "2C 2C 2D 2D 2H 2H 2S"),
    ],
)
def test_packs_by_head_count(people, used, each, removed):
    pack = Eleusis.pack(people - 1)
    assert len(pack) == used
    assert spell((Counter(DECK * (1 + (people > 6))) - Counter(pack)).elements()) == removed
    dealt = deal_round("eleusis", parse_rule("true"), people - 1, 0, {})
    assert dealt.view(None).hand_sizes == (each,) * (people - 1)


def seatings():
    for name, game in GAMES.items():
        for seats in range(1, 9):
            with suppress(EleusisError):
                game.pack(seats)
                yield name, seats


def accounted_for(played):
    """All that some seat sees, and how much more the views say that there is."""
    public, views = played.view(None), [played.view(seat) for seat in range(played.seats)]
    held = [piece for view in views for piece in getattr(view, "hand", ())]
    if isinstance(public, DominoView):
        line = [(max(tile), min(tile)) for tile in public.line]
        assert all(a[1] == b[0] for a, b in pairwise(public.line))
        aside = {4: 0, 5: 3, 6: 4, 7: 0, 8: 4}[played.seats] if "light" in public.game else 0
        return Counter(filter(None, held + line)), public.stock + held.count(None) + aside
    if public.game == "eleusis":
        return Counter([*held, *sum(public.piles, ()), *public.layout.line]), 0
    events = [event for event in public.layout.events if not isinstance(event, NoPlay)]
    seen = Counter(held + [c for e in events for c in getattr(e, "cards", None) or [e.card]])
    if public.game == "new-eleusis":  # its stock is no part of the game
        return seen, len(played._stock)
    if public.game == "solo":
        return seen, 104 - 12 - public.turn
    return seen, public.cards_left if public.game == "delfy" else public.stock


@pytest.mark.parametrize(("game", "seats"), list(seatings()))
@pytest.mark.parametrize("seed", range(2))
def test_any_game_at_random(game, seats, seed):
    rng = Random(seed := seed * 10 + seats)
    secret = next(draw_secrets(seed, unfair=True)) if has_secret(game) else None
    options = {name: rng.random() < 0.5 for name, usual in GAMES[game].defaults if usual is False}
    played, counted = deal_round(game, secret, seats, seed, options), []
    while waiting := played.to_move():
        counted.append(accounted_for(played))
        public = played.view(None).to_json()
        assert not public.get("hand") and (not secret or str(secret) not in json.dumps(public))
        for seat in range(seats):
            view = played.view(seat).to_json()
            assert {k for k in view if view[k] != public[k]} <= {"seat", "hand", "may_guess"}
            assert bool(played.legal(seat)) == (seat in waiting)
        with pytest.raises(EleusisError):
            record_of(played, secret, "dealer", [])
        view = played.view(seat := rng.choice(waiting))
        assert read_view(json.loads(json.dumps(view.to_json()))) == view
        move = rng.choice([played.default_move(seat), *played.legal(seat)])
        if getattr(view, "stage", "") == "play" and rng.random() < 0.3:
            move = play_of(rng.sample(view.hand, min(len(view.hand), rng.randint(2, 4))))
        assert Move.from_json(json.loads(json.dumps(move.to_json()))) == move
        played.apply(seat, move)
        assert "{" not in played.view(None).news.format(*"abcdefgh")
    scores, pack = played.scores(), Counter(played.deal)
    for seen, unseen in counted:
        missing = pack.total() - seen.total() - unseen
        assert seen <= pack and (missing % 52 if game == "new-eleusis" else missing) == 0
    assert not secret or not secret.contradictions(played.layout)
    if game == "delfy":
        assert sum(scores.players) == (0 if options["ledger"] else -scores.dealer)
    record = record_of(played, secret, "dealer", [f"p{seat}" for seat in range(seats)])
    assert read_records(write_records([record])) == [record]


@pytest.mark.parametrize("game", CARD_GAMES)
def test_a_round_that_is_stopped_is_scored_and_replays(game):
    secret, seats = parse_rule("card is red"), GAMES[game].usual_seats
    played = deal_round(game, secret, seats, 1, {})
    for _ in range(4):
        played.apply(played.to_move()[0], played.default_move(played.to_move()[0]))
    played.stop()
    record = record_of(played, secret, "dealer", list("abcd"[:seats]))
    assert record.stopped_after == 4 and read_records(write_records([record])) == [record]


@pytest.mark.parametrize("game", ["eleusis", "delfy", "express", "new-eleusis"])
def test_a_view_is_the_same_whatever_is_hidden(game):
    """Change the secret, the others' hands and the rest of the pack: seat 0 cannot tell."""
    pack = GAMES[game].pack(3)
    hidden = [n for n in range(2, len(pack)) if n % 3 != 1]
    other = list(pack)
    for place, source in zip(hidden, reversed(hidden), strict=True):
        other[place] = pack[source]
    a = GAMES[game](Oracle(load_rule("classic/alternate_colors")), 3, pack, {})
    b = GAMES[game](Oracle(load_rule("classic/suit_cycle")), 3, other, {})
    assert [a.view(0), a.view(None), a.legal(0)] == [b.view(0), b.view(None), b.legal(0)]


def test_calls_stay_hidden_until_all_are_in():
    a, b = (Delfy(Oracle(parse_rule("card is black")), 2, DECK, {}) for _ in range(2))
    a.apply(1, Call(True))
    b.apply(1, Call(False))
    assert a.view(0) == b.view(0) and a.view(None) == b.view(None)
    with pytest.raises(EleusisError, match="not to move"):
        a.apply(1, Call(False))


@pytest.mark.parametrize(("ledger", "tokens"), [(False, (13, 0)), (True, (-1, 1))])
def test_delfy_tokens(ledger, tokens):
    # After the starter come 12 black cards, 26 red and 13 black.
    played = Delfy(Oracle(parse_rule("card is black")), 2, DECK, {"ledger": ledger})
    while played.to_move():
        played.apply(0, Call(True))
        played.apply(1, Call(False))
    assert played.view(None).tokens == tokens


def test_cards_passed_over_for_the_starter_go_under_the_pack():
    played = Delfy(Oracle(parse_rule("starter: 3; true")), 1, DECK, {})
    while played.to_move():
        played.apply(0, Call(True))
    assert played.layout.line == (*DECK[2:], *DECK[:2])
    with pytest.raises(EleusisError, match="no card of the pack as the starter"):
        deal_round("eleusis", parse_rule("card is 2C"), 2, 0, {})


def play_by_default(text):
    """Three players, the pack in order, and each plays the first card they hold."""
    played = Eleusis(Oracle(parse_rule(text)), 3, DECK, {})
    while waiting := played.to_move():
        played.apply(waiting[0], played.default_move(waiting[0]))
    return played


def test_no_mistakes_is_out_at_once():
    played = play_by_default("card is not KS")
    assert len(played.moves) == 51 and figures(played.scores()) == (1, [7, 7, 0])


def test_blocked_when_no_card_left_fits():
    played = play_by_default("card is not king")  # the kings fall to seats 2, 0, 1, 2
    assert len(played.moves) == 51 and figures(played.scores()) == (1, [2, 2, 0])


def test_not_blocked_if_a_card_would_fit_after_a_refusal():
    played = play_by_default("card is not queen or (position > 48 and previous is refused)")
    # The queens fall to seats 1, 2, 0, 1. A card refused from a pile stays there.
    assert str(played.layout).endswith("KS [QH] QC [QD] QH")
    assert [spell(pile) for pile in played.view(None).piles] == ["", "QS", "QD"]


def test_blocked_after_too_many_refusals_in_a_row():
    played = Eleusis(
        Oracle(parse_rule("card is not face or (card is KS and position > 40)")), 3, DECK, {}
    )
    spade_king = Play(Card.parse("KS"))
    while waiting := played.to_move():
        legal = played.legal(waiting[0])
        in_hand = played.view(None).stage == "hands"
        played.apply(
            waiting[0], legal[-1] if in_hand else next(m for m in legal if m != spade_king)
        )
    assert len(played.moves) == 51 + 3 * max(map(len, played.view(None).piles))


def test_a_move_is_stored_in_its_plain_form():
    played = Delfy(Oracle(parse_rule("true")), 1, DECK, {})
    played.apply(0, Call(1))
    assert played.moves[0][1].accepted is True


def test_an_illegal_move_changes_nothing():
    played = Eleusis(Oracle(parse_rule("true")), 3, DECK, {})
    before = played.view(0)
    for seat, move in [(0, Play(DECK[2])), (1, Play(DECK[2])), (0, Call(True)), (0, Guess("true"))]:
        with pytest.raises(EleusisError):
            played.apply(seat, move)
    assert played.view(0) == before and not played.moves


@pytest.mark.parametrize(
    ("secret", "layout", "guess", "right"),
    [
        ("card.color == last.color", "5H 6D", "card is red", True),
        ("card is red", "5H", "card is red or previous is refused", False),
        ("card.rank > last.rank", "5H KD", "false", False),
        ("card.rank > last.rank", "KD [5H]", "false", False),
        ("card.rank > last.rank", "5H KD", "card.rank > max(last.rank, 4)", True),
    ],
)
def test_guesses_are_judged_by_meaning(secret, layout, guess, right):
    assert Oracle(parse_rule(secret)).judge(guess, Layout.parse(layout)) == (right, None)


@pytest.mark.slow
def test_an_undecided_guess_is_recorded_with_its_depth():
    secret = parse_rule("card is red or count(red) > count(black)")
    played = Delfy(Oracle(secret), 2, DECK, {"guesses": True})
    while not played.view(0).may_guess:
        played.apply(played.to_move()[0], Call(True))
    with pytest.raises(EleusisError):
        played.apply(0, Guess("card is"))
    played.apply(0, Guess(parse_rule("card is red or 2 * count(red) >= position")))
    played.apply(1, Pass())
    (record,) = read_records(write_records([record_of(played, secret, "d", ["a", "b"])]))
    ((_, _, (right, depth)),) = record.guesses
    assert right and depth > 50


def test_a_computer_deals_fair_rules_unless_asked():
    drawn = list(islice(draw_secrets(0, ["benchmark"]), 15))
    assert len(set(drawn)) == 15 and all(survey(rule).fair for rule in drawn)
    with pytest.raises(EleusisError, match="is fair"):
        next(draw_secrets(0, ["benchmark/only_aces"]))
    assert str(next(draw_secrets(0, ["benchmark/only_aces"], unfair=True))) == "card is ace"


def test_everyone_deals_once_and_play_starts_on_their_left():
    seatings = [list(match_seatings("eleusis", "abcd", seed, [])) for seed in range(20)]
    assert {dealer + "".join(rest) for dealer, rest in seatings[0]} == {
        "abcd",
        "bcda",
        "cdab",
        "dabc",
    }
    assert {rounds[0][0] for rounds in seatings} == set("abcd")


@pytest.mark.parametrize("game", CARD_GAMES)
def test_a_deal_with_a_card_too_many_is_refused(game):
    seats = 1 if game == "solo" else 3
    with pytest.raises(EleusisError, match="not the cards"):
        GAMES[game](Oracle(parse_rule("true")), seats, [*GAMES[game].pack(seats), DECK[0]], {})
