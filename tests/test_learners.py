import re
from collections import Counter
from importlib.resources import files
from itertools import product
from random import Random

import numpy as np
import pytest

from eleusis import Card, Layout, Learner, compare, make_learner, parse_rule, play_round
from eleusis.grammar.analysis.walks import random_turns
from eleusis.grammar.analysis.wording import worded
from eleusis.grammar.cards import DECK
from eleusis.grammar.language.parser import parse
from eleusis.grammar.language.printer import show
from eleusis.grammar.rule import Rule
from eleusis.grammar.space import Space, rule_space
from eleusis.inducer.bayes import evidence
from eleusis.inducer.bayes import learner as bayes
from eleusis.inducer.bayes.catalogue import load_catalogue
from eleusis.inducer.registry import LEARNERS
from eleusis.inducer.rivals import classifier, shortlist
from eleusis.inducer.rivals.enumeration import Enumerate

LAYOUTS = ["", "5H", "[5H 6C]", "5H 6C 7D", "5H [6C] 6C", "5S 6H [2S (3H 4C) {9C KS}] 7D [8S] 9H"]
NAMERS = ["bayes", "enumerate", "mcmc", "sparc", "tree"]
HAND = [Card.parse(name) for name in ("AS", "7H", "QD")]


def evidence_for(text, plays=60, seed=0):
    *_, layout = random_turns(parse_rule(text), Random(seed), plays)
    return layout


def means(rule, text, layout):
    return compare(rule, parse_rule(text), Layout.parse(str(layout.line[0]))).verdict == "equal"


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize("text", LAYOUTS)
def test_the_contract(name, text):
    def answers(learner):
        layout = Layout.parse(text)
        found = learner.hypotheses(layout, 3)
        return learner.predict(layout, HAND), learner.choose(layout, HAND), found

    chances, chosen, hypotheses = answers(make_learner(name, 5))
    assert len(chances) == 3 and all(0 <= chance <= 1 for chance in chances)
    assert chosen in HAND and len(hypotheses) <= 3
    beliefs = [hypothesis.probability for hypothesis in hypotheses]
    assert beliefs == sorted(beliefs, reverse=True) and sum(beliefs) <= 1
    for hypothesis in hypotheses:
        assert parse_rule(str(hypothesis.rule)) == hypothesis.rule
        assert not (hypothesis.probability and hypothesis.rule.contradictions(Layout.parse(text)))
    for cached in (bayes.fitted_model, shortlist._weighed, classifier.fit):
        cached.cache_clear()
    evidence._recent.clear()
    used = make_learner(name, 5)
    used.predict(Layout.parse("2C 3C [4D]"), HAND)
    assert answers(used) == (chances, chosen, hypotheses)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *product(NAMERS, ["card.color != last.color", "card is red or face"]),
        *product(
            ["bayes", "enumerate", "sparc", "tree"],
            ["if last is even then card is red else card is black"],
        ),
        ("sparc", "if position mod 3 == 0 then card is red else card is odd"),
        ("sparc", "card is spades or card.rank > last.rank"),
        ("enumerate", "if previous is accepted then card is red else card is black"),
    ],
)
def test_simple_rules_are_found(name, text):
    layout = evidence_for(text)
    assert means(make_learner(name).hypotheses(layout, 1)[0].rule, text, layout)


@pytest.mark.parametrize("name", [*NAMERS, "forest"])
def test_learners_predict_cards_that_they_have_not_seen(name):
    rule = parse_rule("card.parity != last.parity")
    layout = evidence_for(str(rule))
    chances = make_learner(name).predict(layout, DECK)
    assert [chance > 0.5 for chance in chances] == [rule.accepts(card, layout) for card in DECK]


@pytest.mark.parametrize("name", ["bayes", "enumerate"])
def test_a_starter_may_break_the_rule(name):
    layout = Layout.parse("5S 6H [2S KC] 7D [8S] 9H QD [3C] 2D [AS] KH")
    assert str(make_learner(name).hypotheses(layout, 1)[0].rule) == "card is red"


@pytest.mark.parametrize("name", ["bayes", "enumerate"])
def test_learning_from_strings_and_no_plays(name):
    for refusals in ("[{2S 7C KS 4C}]", "[(2H 2S) (7C 7D) (KD KS) (4C 9H)]"):
        layout = Layout.parse(f"5H 6D {refusals} 9H QH 3D")
        (best,) = make_learner(name).hypotheses(layout, 1)
        assert means(best.rule, "card is red", layout)


@pytest.mark.parametrize("seed", range(10))
def test_enumerate_finds_a_rule_no_longer_than_the_secret(seed):
    space, rng = rule_space(), Random(seed)
    trees = iter(lambda: space.sample(rng), None)
    secret = next(tree for tree in trees if space.bits(tree) < 25 and worded(tree).mask(Layout()))
    layout = evidence_for(str(worded(secret)), 40, seed)
    tree, bits = Enumerate.candidates(layout, 0)[0]
    assert not worded(tree).contradictions(layout)
    # The grammar adds up all the derivations of a tree, and the search counts the likeliest.
    assert bits <= space.bits(secret) + 1


def test_one_grammar_enumerates_samples_and_scores():
    space = Space(
        "a_rule:\n 3 card.a_feature == last.a_feature\n 1 card is (a_color or a_color_2)\n"
        "a_feature:\n 2 suit\n 1 rank\n a_color:\n 1 red | black"
    )
    listed = {str(Rule(tree)): chance for tree, chance in space.trees("a_rule")}
    assert listed["card.suit == last.suit"] == pytest.approx(3 / 4 * 2 / 3)
    assert listed["card is (red or black)"] == pytest.approx(1 / 16) and len(listed) == 6
    rng = Random(0)
    drawn = Counter(space.sample(rng) for _ in range(4000))
    for text, chance in listed.items():
        tree = parse_rule(text).tree
        assert space.probability(tree) == pytest.approx(chance)
        assert drawn[tree] / 4000 == pytest.approx(chance, abs=0.025)
    assert space.probability(parse_rule("card.color == last.color").tree) == 0


class Told(Learner):
    def predict(self, layout, cards):
        return [float(card.color == "red") for card in cards]


def test_players_act_on_their_learner():
    secret = parse_rule("card is red")
    assert (
        play_round("delfy", secret, [Told(), "random"]).scores.players_working[0][:9] == "tokens 51"
    )
    moves = play_round("eleusis", secret, [Told(), "random"]).moves
    colors = [move.card.color for seat, move in moves[:50] if seat == 0]
    assert colors == sorted(colors, reverse=True)


def test_numbers_spans_and_sets_in_the_grammar():
    space = Space(
        "let low = rank <= 7\na_rule:\n 1 card.rank in <spans of 2 to 4> | card.rank > <5 to 6>\n"
        " 2 card is low or last.rank in a_set"
    )
    assert space.probability(parse_rule("card.rank in {2..4}").tree) == pytest.approx(1 / 4 / 3)
    assert space.probability(parse_rule("card.rank > 6").tree) == pytest.approx(1 / 4 / 2)
    tree = parse("card is low or last.rank in {1, 5}")
    assert space.bits(tree) == 1 + 14 and [let.name for let in space.definitions(tree)] == ["low"]


def test_the_worked_derivation_in_the_grammar_adds_up():
    text = files("eleusis.grammar").joinpath("space.txt").read_text("utf-8")
    example = re.search(r"is `(.*)`:", text)[1]
    steps = [float(bits) for bits in re.findall(r"(?m)^#  .* (\d+\.\d) bits$", text)]
    assert sum(steps[:-1]) == pytest.approx(steps[-1], abs=0.2)
    assert rule_space().bits(parse(example)) == pytest.approx(steps[-1], abs=0.05)


def test_no_test_asks_for_an_impossible_remainder():
    catalogue = load_catalogue()
    tests = np.flatnonzero(catalogue.pool("a_test")[:20_000])
    asked = re.findall(r"mod (\d+) == (\d)", " ".join(show(catalogue.tree(n)) for n in tests))
    assert asked and all(int(remainder) < int(modulus) for modulus, remainder in asked)


def test_slips_in_python_are_named():
    with pytest.raises(TypeError, match="parse_rule"):
        play_round("delfy", "classic/suit_cycle", ["random"])
    with pytest.raises(TypeError, match="instance"):
        play_round("delfy", parse_rule("true"), [Told])
    with pytest.raises(TypeError, match=r"Layout\.parse"):
        make_learner("enumerate").hypotheses("5H 6C")
    with pytest.raises(TypeError, match=r"Card\.parse"):
        parse_rule("true").accepts("5H", Layout())
