"""The arrays and bits of `bayes`, against plain judging and plain sampling of the grammar."""

from random import Random

import numpy as np
import pytest
from random_rules import random_layouts

from eleusis import Layout, parse_rule
from eleusis.grammar.analysis.walks import random_turns
from eleusis.grammar.analysis.wording import worded
from eleusis.grammar.cards import DECK
from eleusis.grammar.language.parser import parse
from eleusis.grammar.language.syntax import sentences
from eleusis.grammar.rule import Rule
from eleusis.grammar.space import rule_space
from eleusis.inducer.bayes import evidence as evidence_module
from eleusis.inducer.bayes import search
from eleusis.inducer.bayes.catalogue import load_catalogue
from eleusis.inducer.bayes.evidence import evidence_of
from eleusis.inducer.bayes.fitting import fitted_model
from eleusis.inducer.bayes.plays import Plays
from eleusis.inducer.bayes.sampling import draw, draw_columns

WITH_STRINGS = "5S 6H [2S (3H 4C) {9C KS}] 7D [8S] 9H 2C [(KD 2H 4S)] JD QS [AS] 3C [(7C 8C)] 4D"


def played(text, plays, seed=0):
    *_, layout = random_turns(parse_rule(text), Random(seed), plays)
    return layout


def as_derived(tree):
    return Rule(sentences(*rule_space().definitions(tree), tree))


def wide_draws(layout, odds, seed=0):
    evidence = evidence_of(layout)
    everything = evidence.one_word(np.arange(len(evidence.accepted)))
    return search._search(evidence, everything, odds, np.random.default_rng(seed), search.WIDE)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_test_holds_where_its_wording_does(seed):
    catalogue, rng = load_catalogue(), Random(seed)
    layout = played("card.rank != last.rank", 300, seed)  # long, so that tallies grow large
    evidence, chosen = evidence_of(layout), [*range(20), *range(256, 300)]
    plays = Plays(evidence, chosen, len(catalogue.claims), 0)
    trials = [evidence.verdicts[n].trials[0] for n in chosen]
    for test in rng.sample(range(6000), 60) + rng.sample(range(len(plays.holds)), 60):
        rule = as_derived(catalogue.tree(test))
        fails = sum(1 << n for n, (at, card) in enumerate(trials) if not rule.accepts(card, at))
        assert plays.holds[test ^ 1] == fails, rule


@pytest.mark.slow
def test_a_test_is_wrong_on_strings_and_no_plays_where_judging_says_so():
    layout = Layout.parse(f"2D 9C 4H 8D KH {WITH_STRINGS}")  # the opening has no refusal
    evidence = evidence_of(layout)
    plays = Plays(evidence, range(len(evidence.accepted)), 3000, 0)
    for test in Random(0).sample(range(6000), 150):
        rule = as_derived(load_catalogue().tree(test))
        assert plays.wrong[test].bit_count() == len(rule.contradictions(layout)), rule


@pytest.mark.slow
def test_drawn_rules_of_every_form_mean_what_their_wording_means():
    draws = wide_draws(played("card is red or card.rank > last.rank", 14), 0.3)
    nested = np.flatnonzero((draws.lengths == 3) & (draws.clauses[draws._starts, 0] != 1))
    some = np.unique([*range(0, len(draws), 5), *nested[:20], len(draws) - 1])
    draws = draws.only(some)
    assert {1, 3, 4, 14, 169} <= set(draws.lengths.tolist()) and len(nested)
    layouts = [at for at in random_layouts(Random(0), 14) if at.line]
    evaluator = load_catalogue().evaluator
    values = draws.values(evaluator.readings(evaluator.states(layouts)), np.arange(52)[None])
    for number, refusals in enumerate(draws.refusals(values).tolist()):
        rule = worded(draws.tree(number))
        assert [not rule.accepts(card, at) for at in layouts for card in DECK] == refusals, rule
        assert parse_rule(str(rule)) == rule


@pytest.mark.slow
@pytest.mark.parametrize("noise", [0, 0.1])
def test_the_model_counts_contradictions_as_judging_does(noise):
    layout = Layout.parse(WITH_STRINGS)
    model = fitted_model(layout, 0, noise)
    counted = (model.slips | model.excused).sum(axis=1)
    assert counted.any() and not counted.all()
    for number in range(0, len(model.draws), 6):
        rule = as_derived(model.draws.tree(number))
        assert counted[number] == len(rule.contradictions(layout)), rule


@pytest.mark.slow
@pytest.mark.parametrize("odds", [0, 0.2])
def test_the_mass_of_the_rules_that_fit_agrees_with_sampling_the_grammar(odds):
    layout, rng = Layout.parse("2D 9C 4H [7S]"), Random(0)
    rules = [worded(rule_space().sample(rng)) for _ in range(1200)]
    sampled = np.mean([float(odds) ** len(rule.contradictions(layout)) for rule in rules])
    draws = wide_draws(layout, odds)
    # A search leaves out the long tail of rare rules, which on so few plays still fit.
    assert 0.55 * sampled < draws.shares @ draws.fits < 1.1 * sampled


def test_a_pool_has_the_probabilities_of_the_grammar():
    catalogue, space = load_catalogue(), rule_space()
    pool = catalogue.pool("a_match")
    by_text = {str(worded(catalogue.tree(test))): pool[test] for test in np.flatnonzero(pool)}
    expected = space.probability(parse("card.parity != last.parity"), "a_match")
    assert by_text["card.parity != last.parity"] == pytest.approx(expected)
    assert all(0.95 < total < 1.001 for total in catalogue.weights.sum(axis=0, dtype=float))


def test_draws_stand_for_the_mass_that_they_are_drawn_from():
    rng, masses = np.random.default_rng(0), np.array([0.7, 0, 0.2, 0.001, 0.099])
    drawn, shares = draw(masses, 2000, rng)
    assert np.bincount(drawn, shares) == pytest.approx(masses, rel=0.05)
    weights = np.array([[1, 0, 3], [0, 0, 0], [0, 1e-20, 0]])
    columns = draw_columns(weights, np.array([0, 2] * 2000), rng)
    assert np.bincount(columns[0::2]) / 2000 == pytest.approx([0.25, 0, 0.75], abs=0.03)
    assert set(columns[1::2]) == {1}


@pytest.mark.slow
def test_play_by_play_and_all_at_once_give_the_same_answer():
    layout, growing = played("card.suit != last.suit or card is 8", 80), Layout()
    for event in layout.events[:-1]:
        evidence_of(growing := growing.add(event)).values(list(range(len(growing) - 1)))
    warm = fitted_model(layout, 3, 0)
    evidence_module._recent.clear()
    fitted_model.cache_clear()
    cold = fitted_model(Layout.parse(str(layout)), 3, 0)
    assert np.array_equal(warm.posterior[0], cold.posterior[0])
