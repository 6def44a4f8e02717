"""Passing at Delfy: our player weighs its tokens."""

from functools import cache
from itertools import product
from random import Random
from statistics import fmean

import pytest

from eleusis import Call, Layout, Learner, Pass, parse_rule
from eleusis.experiments.rounds import run_round
from eleusis.grammar.cards import DECK
from eleusis.inducer.players import odds
from eleusis.inducer.players.learner_player import LearnerPlayer
from eleusis.inducer.registry import make_player
from eleusis.oracle.games import deal_round
from eleusis.oracle.games.delfy import Delfy
from eleusis.oracle.scoring import tokens_after
from eleusis.oracle.views.decisions import Stake

RED = parse_rule("card is red")
LAYOUT = Layout.parse("5H")


class BySuit(Learner):
    """It gives a fixed chance for each suit: clubs, diamonds, hearts and spades."""

    def __init__(self, *chances):
        self.chances = chances

    def predict(self, layout, cards):
        return [self.chances[card.index // 13] for card in cards]


@cache
def expected(move, chance, stake, chances):
    """The slow reference: the final tokens after this move, trying every move on every card."""
    if move == Pass():
        outcomes = [(1, stake.tokens)]
    else:
        outcomes = [
            (p, tokens_after(stake.tokens, move == Call(verdict), ledger=not stake.loses_all))
            for verdict, p in ((True, chance), (False, 1 - chance))
        ]
    return sum(p * at_best(tokens, stake, chances) for p, tokens in outcomes)


def at_best(tokens, stake, chances):
    if not stake.later_calls:
        return tokens
    then = Stake(tokens, stake.loses_all, stake.later_calls - 1)
    moves = Pass(), Call(True), Call(False)
    return fmean(max(expected(move, p, then, chances) for move in moves) for p in chances)


def moves_of(player, seed=0, **options):
    """Each of its moves in a round on its own, with the view that it had."""
    played = deal_round("delfy", RED, 1, seed, options)
    while played.to_move():
        view = played.view(0)
        move = player.move(view, played.legal(0))
        played.apply(0, move)
        yield view, move


@pytest.mark.parametrize(
    "chances", [(0.5,) * 4, (0.1, 0.9, 0.9, 0.1), (0, 1, 0.6, 0.45), (0.02, 0.7, 0.95, 0.2)]
)
def test_it_calls_just_when_the_reference_would(chances):
    answers = set()
    for tokens, later, chance in product(range(14), (0, 1, 2, 5, 12), chances):
        stake = Stake(tokens, True, later)
        calling = max(expected(Call(side), chance, stake, chances) for side in (True, False))
        pays = calling >= expected(Pass(), chance, stake, chances) - 1e-9
        assert odds.worth_calling(BySuit(*chances), LAYOUT, stake, max(chance, 1 - chance)) == pays
        answers.add(pays)
    assert answers == {True, False}


@pytest.mark.parametrize("ledger", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_every_move_of_a_round_is_a_best_one(seed, ledger):
    chances = (0.3, 0.9, 0.6, 0.05)
    player = LearnerPlayer(BySuit(*chances), seed)
    made = list(moves_of(player, seed, abstain=True, ledger=ledger, cards=20))
    for view, move in made:
        stake = Stake(view.tokens[0], not ledger, view.cards_left - 1)
        worth = {
            other: expected(other, chances[view.card.index // 13], stake, chances)
            for other in (Pass(), Call(True), Call(False))
        }
        assert worth[move] == pytest.approx(max(worth.values()))
    assert any(move == Pass() for _, move in made) != ledger


def test_it_risks_more_while_there_is_time_to_make_up_for_a_loss():
    learner = BySuit(0.2, 0.8, 0.8, 0.2)
    assert odds.worth_calling(learner, LAYOUT, Stake(6, True, later_calls=40), 0.8)
    assert not odds.worth_calling(learner, LAYOUT, Stake(6, True, later_calls=0), 0.8)


def test_each_seat_is_told_its_own_stake():
    played = deal_round("delfy", RED, 2, 0, {"cards": 5})
    right = played.view(0).card.color == "red"
    played.apply(0, Call(not right))
    played.apply(1, Call(right))
    stakes = [played.view(seat).decision.stake for seat in (0, 1)]
    assert stakes == [Stake(0, True, 3), Stake(1, True, 3)]


@pytest.mark.parametrize(
    ("plain", "options"),
    [(False, {}), (True, {"abstain": True}), (False, {"abstain": True, "ledger": True})],
)
def test_where_it_does_not_pass_random_tosses_one_coin_for_each_card(plain, options):
    coin = Random(7)
    made = [move for _, move in moves_of(make_player("random", 7, plain=plain), **options)]
    assert made == [coin.choice([Call(True), Call(False)]) for _ in DECK[1:]]


def test_a_learner_that_knows_nothing_does_not_beat_the_floor():
    """Were `random` never to pass, this learner would beat it by passing alone."""
    table = {"floor": make_player("random", 3), "ignorant": LearnerPlayer(BySuit(*[0.5] * 4), 3)}
    record = run_round("delfy", RED, "dealer", table, 0, {"abstain": True})
    floor, ignorant = ([move for s, move in record.moves if s == seat] for seat in (0, 1))
    assert floor == ignorant and Pass() in floor


def test_a_careful_player_ends_with_more_tokens_than_a_plain_one():
    def tokens(seed, plain):
        # It knows three suits, and can only guess at the fourth.
        player = LearnerPlayer(BySuit(0, 1, 1, 0.5), seed, plain)
        *_, (view, _) = moves_of(player, seed, abstain=True)
        return view.tokens[0]

    careful, plain = (fmean(tokens(seed, plain) for seed in range(5)) for plain in (False, True))
    assert careful > 2 * plain


@pytest.mark.parametrize("ledger", [False, True])
def test_the_rules_tell_of_the_pass_only_if_there_is_one(ledger):
    assert "pass" in Delfy.how({"abstain": True, "ledger": ledger})
    assert "pass" not in Delfy.how({"abstain": False, "ledger": ledger})
