"""The bitset machinery against plain judging, and what `bayes` is meant to do."""

from random import Random

import numpy as np
import pytest
from random_rules import random_layouts

from eleusis import Card, Layout, compare, make_learner, parse_rule, play_round
from eleusis.grammar.analysis.walks import random_turns
from eleusis.grammar.cards import DECK
from eleusis.grammar.rule import Rule
from eleusis.inducer.bayes import cache, sieve
from eleusis.inducer.bayes.catalogue import RARE, USUAL, load_catalogue
from eleusis.inducer.bayes.draws import draw
from eleusis.inducer.bayes.wording import worded


def played(text, plays, seed=0):
    *_, layout = random_turns(parse_rule(text), Random(seed), plays)
    return layout


def from_every_template(root, seed):
    catalogue, rng = load_catalogue(root), np.random.default_rng(seed)
    shapes = [
        rng.choice(np.flatnonzero(catalogue.shape_templates == n))
        for n in set(catalogue.shape_templates)
    ]
    return draw(sieve.empty_sieve(root, 0), 0, np.array(shapes), rng.random(len(shapes)) * 1e6)[0]


@pytest.mark.slow
@pytest.mark.parametrize("root", [USUAL, RARE])
def test_the_arrays_mean_what_the_wording_means(root):
    draws, layouts = from_every_template(root, 0), list(random_layouts(Random(0), 14))
    masks = draws.masks_in(load_catalogue(root).evaluator.states(layouts))
    for number, expected in enumerate(masks.tolist()):
        rule = worded(draws.tree(number))
        assert [rule.mask(layout) for layout in layouts] == expected, rule
        assert parse_rule(str(rule)) == rule


@pytest.mark.slow
@pytest.mark.parametrize("root", [USUAL, RARE])
@pytest.mark.parametrize("seed", range(3))
def test_the_sieve_counts_contradictions_as_judging_does(root, seed):
    layout = played("card is red or card.rank > last.rank", 7, seed)
    draws = from_every_template(root, seed)
    slips = sieve.sieve(root, layout, 2).slips(draws.cells, draws.slots)
    for number, counted in enumerate(draws.over_cells(np.add, slips)):
        judged = len(Rule(draws.tree(number)).contradictions(layout))
        assert min(counted, 3) == min(judged, 3)


@pytest.mark.slow
@pytest.mark.parametrize("odds", [0, 0.2])
def test_the_mass_of_the_rules_that_fit_agrees_with_sampling_the_prior(odds):
    catalogue, layout, rng = (
        load_catalogue(USUAL),
        played("card is red", 3),
        np.random.default_rng(0),
    )
    empty = sieve.empty_sieve(USUAL, 0)
    prior = empty.shape_masses(0)
    shapes = rng.choice(len(prior), 1500, p=prior / prior.sum())
    draws, _ = draw(empty, 0, shapes, rng.random(1500) * 1e6)
    slips = np.array([len(Rule(draws.tree(n)).contradictions(layout)) for n in range(1500)])
    mass = sieve.sieve(USUAL, layout, 2 if odds else 0).shape_masses(odds).sum()
    assert mass == pytest.approx(prior.sum() * np.mean(float(odds) ** slips), rel=0.2)
    assert 0.9 < prior.sum() <= 1 and catalogue.shape_priors.min() > 0


@pytest.mark.slow
def test_play_by_play_and_all_at_once_give_the_same_answer():
    layout, learner = played("card.suit != last.suit", 70), make_learner("bayes", 3)
    growing = Layout()
    for event in layout.events[:-1]:
        learner.predict(growing := growing.add(event), DECK)
    warm = sieve.sieve(USUAL, layout)
    sieve._recent.clear()
    cold = sieve.sieve(USUAL, Layout.parse(str(layout)))
    assert all(map(np.array_equal, warm.alive, cold.alive)) and warm.state == cold.state


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "card.parity == line[-2].parity or card is hearts",
        "line repeats [red, black, black, red, black] from starter",
        "card.color == last.color unless run(color) is odd",
        "if count(red in last 3) >= 2 then card.rank > 7 else card.rank <= 7",
        "(sum(rank) + card.rank) mod 3 == 0",
        "card is {clubs: red, diamonds: odd, hearts: face, spades: spades}[last]",
        "card.rank in {A, 3, 4, 8, 10, K}",
        "if last is red then card is odd else if last is even then card is S else card.rank > 7",
    ],
)
def test_rules_of_each_kind_are_found(text):
    secret = parse_rule(text)
    layout = play_round("solo", secret, ["bayes"], options={"turns": 70, "guesses": False}).layout
    (best,) = make_learner("bayes").hypotheses(layout, 1)
    assert compare(secret, best.rule, layout).verdict == "equal", best.rule


def test_wordings_that_behave_alike_are_one_hypothesis():
    layout = played("card.color != last.color", 14)
    first, *others = make_learner("bayes").hypotheses(layout, 5)
    assert str(first.rule) == "card.color != last.color" and first.probability > 0.8
    assert all(compare(first.rule, h.rule, layout).verdict == "different" for h in others)


def test_it_chooses_the_card_that_parts_the_rivals():
    layout = Layout.parse("5H 9H [3S] 2H [KC] JH [7S 4C] 8H")
    hand = [Card.parse(name) for name in ("6H", "6S", "6D")]
    assert str(make_learner("bayes").choose(layout, hand)) == "6D"


@pytest.mark.slow
def test_with_noise_it_survives_a_slip_and_names_it():
    layout = played("card.parity != last.parity", 20)
    fitting = parse_rule("card.parity != last.parity").playable(layout)[0]
    layout = layout.play(fitting, False).play(fitting, False).play(fitting, True)
    (best,) = make_learner("bayes", noise=0.05).hypotheses(layout, 1)
    assert str(best.rule) == "card.parity != last.parity" and best.probability > 0.5
    assert [fault.number for fault in best.rule.contradictions(layout)] == [22, 23]
    assert make_learner("bayes").hypotheses(layout, 1)[0].probability == 0


@pytest.mark.slow
def test_with_noise_a_long_layout_may_hold_many_slips():
    # Six slips: more than the sieve allows for on a short layout.
    secret = parse_rule("card.rank > last.rank")
    rng, layout = Random(0), Layout.parse("5H")
    for play in range(70):
        card = rng.choice(DECK)
        layout = layout.play(card, secret.accepts(card, layout) != (play % 12 == 0))
    (best,) = make_learner("bayes", noise=0.05).hypotheses(layout, 1)
    assert compare(secret, best.rule, layout).verdict == "equal" and best.probability > 0.5


def test_a_rule_that_is_ruled_out_stays_out_in_any_wording():
    layout = played("card is red", 60)
    wiser = make_learner("bayes").ruling_out(parse_rule("card is not black"), layout)
    assert "card is red" not in [str(h.rule) for h in wiser.hypotheses(layout, 3)]


@pytest.mark.slow
@pytest.mark.parametrize("plays", [50, 70])
def test_lawless_verdicts_are_none_of_its_rules(plays):
    rng, layout = Random(1), Layout()
    for _ in range(plays):
        layout = layout.play(rng.choice(DECK), not layout or rng.random() < 0.5)
    found = make_learner("bayes").hypotheses(layout, 5)
    assert found and sum(hypothesis.probability for hypothesis in found) < 0.1
    assert all(0.1 < chance < 0.9 for chance in make_learner("bayes").predict(layout, DECK))


def test_the_cache_rebuilds_when_stale_damaged_or_unwritable(tmp_path, monkeypatch):
    builds = []

    def load():
        return cache.cached("thing", lambda: builds.append(1) or "built")

    monkeypatch.setenv("ELEUSIS_CACHE", str(tmp_path))
    assert (load(), load(), len(builds)) == ("built", "built", 1)
    (stored,) = tmp_path.iterdir()
    stored.write_bytes(stored.read_bytes()[:-3])
    assert (load(), load(), len(builds)) == ("built", "built", 2)
    monkeypatch.setattr(cache, "_source", lambda: b"a newer grammar")
    assert (load(), load(), len(builds)) == ("built", "built", 3)
    monkeypatch.setenv("ELEUSIS_CACHE", str(stored / "under a file"))
    assert (load(), len(builds)) == ("built", 4)
