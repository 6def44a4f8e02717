"""A change to a file that an experiment watches puts its learners' rounds out of date."""

import shutil

import pytest

from eleusis import EleusisError, Results
from eleusis.experiments.arena.experiment import make_experiment

LEARNER = """
from pathlib import Path
from eleusis import Hypothesis, Learner, parse_rule

class Mine(Learner):
    def hypotheses(self, layout, count=5):
        return [Hypothesis(parse_rule(Path("data/idea.txt").read_text()), 0.9)]
"""
FLAGS = ["--rules", "card is red", "--game", "solo(turns=3)", "--repeats", 1, "--workers", 1]


@pytest.fixture
def lab(folder):
    lab = folder / "lab [1]"
    (lab / "data").mkdir(parents=True)
    (lab / "my.py").write_text(LEARNER)
    (lab / "data" / "idea.txt").write_text("card is black")
    return lab


def digests(lab, **settings):
    learners = make_experiment({"learners": ["my.py", "random"]} | settings, lab).learners
    return [learner.digest for learner in learners]


@pytest.mark.parametrize("watch", ["data/idea.txt", "data", ["data/*.txt"], "**/idea.*"])
def test_a_file_a_folder_or_a_pattern(lab, watch):
    mine, ours = digests(lab, watch=watch)
    (lab / "notes.txt").write_text("not watched")
    assert digests(shutil.copytree(lab, lab.with_name("moved")), watch=watch) == [mine, ours]
    (lab / "data" / "idea.txt").write_text("card is red")
    changed, same = digests(lab, watch=watch)
    assert changed != mine and same == ours


def test_a_file_that_comes_or_is_renamed_counts(lab):
    seen = {digests(lab, watch="data")[0]}
    (lab / "data" / "more.bin").touch()
    seen.add(digests(lab, watch="data")[0])
    (lab / "data" / "more.bin").rename(lab / "data" / "other.bin")
    assert len({*seen, digests(lab, watch="data")[0]}) == 3


def test_a_folder_that_is_linked_to_counts(lab):
    (lab / "runs").mkdir()
    (lab / "runs" / "latest").symlink_to(lab / "data")
    (lab / "data" / "back").symlink_to(lab / "runs")
    before = digests(lab, watch="runs")
    (lab / "data" / "idea.txt").write_text("card is red")
    assert digests(lab, watch="runs") != before


def test_one_learner_may_watch_alone(lab):
    learners = [{"learner": "my.py", "name": "watching", "watch": "data"}, "my.py"]
    before = digests(lab, learners=learners)
    (lab / "data" / "idea.txt").write_text("card is red")
    after = digests(lab, learners=learners)
    assert after[0] != before[0] and after[1] == before[1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"watch": "data/ideas.txt"}, "no file matches 'data/ideas.txt'"),
        ({"watch": ""}, "no file matches ''"),
        ({"watch": "~nobody-here/x"}, "no file matches"),
        ({"watch": [3]}, "watch takes text"),
        ({"learners": {"learner": "my.py", "watch": "*.pt"}}, "no file matches"),
    ],
)
def test_watching_nothing_is_refused(lab, settings, message):
    with pytest.raises(EleusisError, match=message):
        digests(lab, **settings)


@pytest.mark.slow
def test_only_the_affected_rounds_are_played_again(eleusis, lab, monkeypatch):
    (lab / "run.toml").write_text("learners = ['my.py', 'random']\nwatch = 'data/idea.txt'")
    assert eleusis("arena", "run", lab / "run.toml", *FLAGS).code == 0
    assert Results("run.db").rows()[0]["score"] == 0
    (lab / "data" / "idea.txt").write_text("card is red")
    monkeypatch.chdir(lab)
    command = ["arena", "run", "--learners", "my.py,random", "--out", "../run.db", *FLAGS]
    ran = eleusis(*command, "--watch", "data/idea.txt")
    assert ran.code == 2 and "the learner my.py has changed" in ran.err
    assert "1 round kept, 1 played" in eleusis(*command, "--watch", "data/idea.txt", "--update").err
    assert Results("../run.db").rows()[0]["score"] == 3


def test_the_results_cannot_be_watched(eleusis, lab, monkeypatch):
    monkeypatch.chdir(lab)
    ran = eleusis("arena", "run", "--learners", "my.py", "--watch", ".")
    assert ran.code == 2 and "watch takes in run.db" in ran.err
