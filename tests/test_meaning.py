"""The compiled core against the slow reference."""

import pickle
from random import Random

import numpy as np
import pytest
import reference
from random_rules import random_layouts, random_rule, seeds

from eleusis import Card, Layout, list_rules, load_rule, parse_rule
from eleusis.grammar.cards import DECK
from eleusis.grammar.constraints import Trial
from eleusis.grammar.core.plays import _BATCH, MOST_VALUES, BatchEvaluator
from eleusis.grammar.language.english import english


def assert_agrees(rule, rng, plays):
    trials = [Trial(at, c) for at in random_layouts(rng, plays) for c in rng.sample(DECK, 4)]
    expected = [reference.accepts(rule, card, layout) for layout, card in trials]
    for (layout, card), verdict in zip(trials, expected, strict=True):
        assert rule.accepts(card, layout) == verdict, f"{rule}: {card} after {layout}"
    assert np.array_equal(BatchEvaluator([rule.compiled.verdict]).values(trials)[0] != 0, expected)


@pytest.mark.parametrize("seed", seeds(30, quick=5))
def test_random_rules_mean_what_the_reference_says(seed):
    rng = Random(seed)
    for _ in range(20):
        assert_agrees(random_rule(rng), rng, plays=25)


@pytest.mark.parametrize("name", list_rules())
def test_library_rules_mean_what_the_reference_says(name):
    assert_agrees(load_rule(name), Random(name), plays=20)


@pytest.mark.parametrize("seed", seeds(10, quick=2))
def test_random_rules_print_and_parse_back(seed):
    rng = Random(seed)
    for _ in range(40):
        rule = random_rule(rng)
        assert parse_rule(str(rule)) == rule == pickle.loads(pickle.dumps(rule))
        assert not set(english(rule.tree)) & set("=<>[]{}"), "the English holds no code"


@pytest.mark.parametrize(
    "other", ["6", "-4", "0", "card.rank", "card.rank - 3", "last.rank mod 3 + 1", "count(red)"]
)
def test_a_counter_in_a_gcd_keeps_all_that_matters(other):
    for text in (f"gcd(position, {other}) == 1", f"gcd({other}, sum(rank) - 20) > 2"):
        assert_agrees(parse_rule(text), Random(text), plays=60)


def test_a_register_holds_only_what_the_rule_reads():
    machine = parse_rule("if last is queen then position mod 3 == 0").machine
    layouts = random_layouts(Random(1), 500)
    assert len({machine.state(layout) for layout in layouts if layout.line}) <= 2 * 3


def test_many_plays_at_once_cross_the_block_boundary():
    # Each modulus adds a `mod`, which ignores the card, and a `<`, which does not.
    moduli = range(2, _BATCH + 100)
    rules = [parse_rule(f"37 * sum(rank) mod {n} < 40 * card.rank") for n in moduli]
    trials = [Trial(layout, card) for layout in random_layouts(Random(2), 70) for card in DECK]
    assert 2 * len(rules) * len(trials) > MOST_VALUES

    totals = np.array([sum(card.rank for card in layout.line) for layout, _ in trials])
    ranks = np.array([card.rank for _, card in trials])
    expected = [37 * totals % n < 40 * ranks for n in moduli]
    values = BatchEvaluator([rule.compiled.verdict for rule in rules]).values(trials)
    assert np.array_equal(values, expected)


@pytest.mark.parametrize(
    ("text", "accepted"),
    [
        ("-7 mod 3 == 2", True),
        ("7 mod -3 == 1", True),
        ("gcd(12, -18) == 6 and gcd(0, -5) == 5 and gcd(0, 0) == 0", True),
        ("gcd(card.rank, 10) == 1", False),
        ("gcd(last.rank, 1) == 2", True),
        ("let gcd = 3; gcd(gcd, 6) != gcd", False),
        ("let gcd = rank > 7; card is gcd", False),
        ("2 + 3 * 4 == 14", True),
        ("2 + 7 mod 4 == 5", True),
        ("10 - 3 - 2 == 5", True),
        ("not false and false", False),
        ("true xor true and false", True),
        ("true or true xor true", True),
        ("not 1 in {1}", False),
        ("if false then false else if true then false else true", False),
        ("false and last is red", False),
        ("not (true or last is red)", False),
        ("not (last is red)", True),
        ("if last is red then false else false", True),
    ],
)
def test_precedence_and_unknown(text, accepted):
    assert parse_rule(text).accepts(Card.parse("5H"), Layout()) == accepted
