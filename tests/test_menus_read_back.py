"""What the menus show in English is read as the rule that they stand for."""

from random import Random

import pytest

from eleusis import compare, interpret, parse_rule
from eleusis.classroom.sentences import (
    CONDITIONS,
    JOINTS,
    TESTS,
    depending,
    joined,
    sentence,
    simple_rules,
)

ALONE = [test for tests in TESTS.values() for test in tests]


def sampled(seed):
    """The menus build 25,640 sentences. These have each phrase in each place it can take."""
    rng = Random(seed)

    def pairs():
        return zip(ALONE, rng.sample(ALONE, len(ALONE)), strict=True)

    found = [joined(a, joint, b) for joint in JOINTS for a, b in pairs()]
    conditions = rng.sample(CONDITIONS, len(CONDITIONS)) * len(ALONE)
    return found + [depending(a, c, b) for (a, b), c in zip(pairs(), conditions, strict=False)]


def reads_back(words, rule):
    return [compare(reading, rule).verdict for reading in interpret(words)] == ["equal"]


@pytest.mark.parametrize("phrase", ALONE, ids=lambda phrase: phrase.text)
def test_each_test_alone(phrase):
    assert reads_back(sentence(phrase), parse_rule(phrase.text))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_sentences_of_two_parts(seed):
    assert [p for p in sampled(seed) if not reads_back(sentence(p), parse_rule(p.text))] == []


@pytest.mark.slow
def test_the_rivals_that_the_debrief_names():
    rivals = Random(0).sample(simple_rules(), 60)
    assert [rival.words for rival in rivals if not reads_back(*rival)] == []
