from random import Random

import pytest

from eleusis import (
    Card,
    EleusisError,
    Guess,
    Hypothesis,
    Learner,
    Play,
    load_rule,
    parse_rule,
    play_round,
)
from eleusis.experiments.published import FIRST_SEEDS
from eleusis.grammar.cards import spell
from eleusis.inducer.players.learner_player import worth_guessing
from eleusis.oracle.games import deal_round
from eleusis.oracle.record_files import read_records, write_records
from eleusis.oracle.scoring import solo_score
from eleusis.oracle.views.decisions import ToGuess, ToTest

SUITS = ("hearts", "diamonds", "clubs", "spades")


def two_packs(rng):
    cards = [Card(rank, suit) for _ in range(2) for suit in SUITS for rank in range(1, 14)]
    rng.shuffle(cards)
    return cards


def test_a_published_deal():
    """The benchmark's first deal of its first rule, as its own records give it."""
    name = "benchmark/even_ranks_only"
    played = deal_round("solo", load_rule(name), 1, FIRST_SEEDS[name], {})
    hand = sorted(
        map(Card.parse, ["8D", "2H", "AS", "2S", "3D", "6H", "6S", "JH", "4C", "4C", "7D", "7H"])
    )
    assert (played.view(0).hand, str(played.layout)) == (tuple(hand), "4S")
    played.apply(0, Play(Card.parse("AS")))
    assert spell(played.view(0).hand).count("8D") == 2
    assert played.view(None).hand == ()


def test_when_the_stock_runs_out_the_same_generator_shuffles_two_more_packs():
    played, rng = deal_round("solo", parse_rule("true"), 1, 7, {"hand": 1, "turns": 150}), Random(7)
    while played.to_move():
        played.apply(0, played.default_move(0))
    first, starter, *rest = two_packs(rng) + two_packs(rng)
    assert played.layout.line == (starter, first, *rest[:149])


def test_with_no_starter_left_the_packs_are_shuffled_again():
    rule = parse_rule("card is QS")
    seed = next(s for s in range(5000) if two_packs(Random(s))[:12].count(Card.parse("QS")) == 2)
    assert str(deal_round("solo", rule, 1, seed, {}).layout) == "QS"


@pytest.mark.parametrize(
    ("turn", "wrong", "score"), [(1, 0, 30), (8, 2, 19), (30, 0, 1), (29, 3, 0)]
)
def test_score(turn, wrong, score):
    assert solo_score(turn, wrong, 30, 2) == score


def test_a_guess_is_judged_on_the_layout_after_its_card():
    secret, guess = parse_rule("position == 2 or card is red"), "card is red"
    played = deal_round("solo", secret, 1, 0, {"hand": 0})
    with pytest.raises(EleusisError):
        played.apply(0, Play(Card.parse("5S"), "card is"))
    with pytest.raises(EleusisError):
        played.apply(0, Guess(guess))
    assert played.view(0).turn == 1 and len(played.view(0).hand) == 52
    played.apply(0, Play(Card.parse("5S"), guess))
    assert not played.to_move() and played.scores().players == (30,)


@pytest.mark.parametrize(
    ("chance", "worth", "penalty", "guesses"),
    [
        (0.9, 25, 2, True),
        (0.1, 25, 2, False),
        (0.07, 8, 5, False),
        (0.01, 90, 0, True),
        (0.01, 1, 2, True),
        (0, 1, 0, False),
    ],
)
def test_when_to_guess(chance, worth, penalty, guesses):
    assert worth_guessing(chance, worth, penalty) == guesses


class Stubborn(Learner):
    def hypotheses(self, layout, count=5):
        texts = {"card is red": 0.6, "card is not black": 0.2, "card is odd": 0.15}
        return [Hypothesis(parse_rule(text), p) for text, p in texts.items()][:count]


def test_a_player_sets_aside_what_it_has_guessed_wrong():
    record = play_round("solo", parse_rule("card is odd"), [Stubborn()])
    guesses = [text for _, text, _ in record.guesses]
    assert guesses == ["card is red", "card is odd"]
    assert read_records(write_records([record])) == [record]


def test_after_an_early_stop_only_the_closing_guess_is_due():
    played = deal_round("solo", parse_rule("true"), 1, 0, {"guesses": False})
    assert isinstance(played.view(0).decision, ToTest)
    played.stop()
    assert isinstance(played.view(0).decision, ToGuess)
