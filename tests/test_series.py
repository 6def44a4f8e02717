"""Learners that improve: one instance meets the rules in order."""

import json
import shlex
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
from conftest import ROOT

from eleusis import EleusisError, Learner, parse_rule, play_round, run_experiment

pytestmark = [pytest.mark.usefixtures("folder"), pytest.mark.slow]

RULES = ["card is red", "card is odd", "card is not black", "card is face", "card is not even"]
# It keeps something from every kind of call, and draws from both kinds of generator.
KEEPER = """
import os, random
from eleusis import Play, Player

class Keeper(Player):
    def __init__(self, seed, fails=""):
        self.rng, self.secrets, self.moves, self.fails = random.Random(seed), [], 0, fails

    def move(self, view, legal):
        self.moves += 1
        if self.fails == "exit" and len(self.secrets) == 1:
            os._exit(1)
        place = self.moves + self.rng.randrange(99) + random.randrange(99)
        if self.fails == "repeat":
            place += random.SystemRandom().randrange(12)
        guess = next(iter(self.secrets[view.turn - 1 :]), None)
        return Play(view.hand[place % 12], guess)

    def round_ended(self, record):
        if self.fails == "dies" and str(record.rule) == "card is odd":
            os._exit(1)
        if self.fails == "always" or (self.fails == "odd" and str(record.rule) == "card is odd"):
            raise KeyError("no room")
        self.secrets.append(str(record.rule))
        with open(f"shown-{os.getpid()}.txt", "a") as file:
            print(record.rule, len(record.layout) - len(record.moves), file=file)
"""


@pytest.fixture(autouse=True)
def keeper(folder):
    (folder / "keeper.py").write_text(KEEPER)


def run(learners="keeper.py", out="run.db", workers=1, update=False, **settings):
    usual = {"learners": learners, "rules": RULES, "games": "solo(turns=5)", "repeats": 1}
    usual |= {"series": True, "practice": False}
    return run_experiment(usual | settings, out, workers=workers, update=update)


def scores(results):
    return [row["score"] for row in results.rows()]


def test_one_instance_is_shown_each_secret_afterwards(folder):
    results = run()
    # It guesses the old secrets in turn: the first is right at once, the second after one wrong.
    assert scores(results) == [0, 0, 5, 0, 5 - 1 - 2]
    assert [row["experience"] for row in results.rows()] == [0, 1, 2, 3, 4]
    (shown,) = folder.glob("shown-*")
    assert shown.read_text().splitlines() == [f"{rule} 1" for rule in RULES]
    assert "Score against experience" in results.html()


def test_outside_a_series_no_secret_is_shown(folder):
    results = run(series=False)
    assert scores(results) == [0] * 5 and not list(folder.glob("shown-*"))
    assert results.rows()[0]["experience"] is None and not results.experience()


def forget(path, rules):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA foreign_keys = ON")
        database.executemany("DELETE FROM rounds WHERE rule = ?", [[rule] for rule in rules])


@pytest.mark.parametrize("fails", ["no", "exit", "odd", "dies"])
def test_the_same_result_on_any_workers_and_after_a_resume(fails):
    learners = [f"keeper.py(fails={fails})", "random"]
    whole = run(learners, "whole.db", workers=3, repeats=2)
    forfeits = [row["rule"] for row in whole.rows() if row["forfeit"]]
    assert forfeits == ([] if fails == "no" else ["card is odd"] * 2)
    assert 5 in scores(whole)  # also after a forfeit, it knows the first secret
    run(learners, repeats=2, rules=RULES[:3])
    resumed = run(learners, repeats=2)
    assert resumed.export("records") == whole.export("records")
    forget("run.db", RULES[3:4])  # as --retry-forfeits does: what follows is played again too
    assert run(learners, repeats=2).export("records") == whole.export("records")


def test_one_that_cannot_repeat_itself_is_named(eleusis):
    flags = ["arena", "run", "--learner", "keeper.py(fails=repeat)", "--series", "--repeats", 1]
    assert "differently" not in eleusis(*flags, "--rules", "classic/alternate_*").err
    ran = eleusis(*flags, "--rules", "classic/alternate_*,classic/suit_cycle")
    assert ran.code == 0 and "moved differently" in ran.err and "score by rules met" in ran.out


def test_another_order_is_another_experiment():
    run(rules=RULES[:3])
    for change in ({"rules": RULES[2::-1]}, {"rules": RULES[:3], "series": False}):
        with pytest.raises(EleusisError, match="series was"):
            run(**change)
    assert scores(run(rules=RULES[2::-1], update=True)) == [0, 0, 5]


def test_the_trial_finds_a_broken_round_ended():
    with pytest.raises(EleusisError, match="no room"):
        run("keeper.py(fails=always)", practice=True)


def test_a_shared_table(folder):
    learners = ["keeper.py", "sparc"]
    settings = {"games": "delfy(cards=4)", "table": True, "rules": RULES[:2]}
    (folder / "keeper.py").write_text(
        "from eleusis import Hypothesis, Learner\n"
        "class Keeper(Learner):\n"
        "    known = ()\n"
        "    def round_ended(self, record): self.known = [Hypothesis(record.rule, 1)]\n"
        "    def hypotheses(self, layout, count=5): return list(self.known)\n"
    )
    rows = [row for row in run(learners, **settings).rows() if row["learner"] == "keeper.py"]
    assert [row["hypothesis"] for row in rows] == [None, None, "card is red", "card is red"]


PROGRAM = """
import json, sys
known = None
for line in sys.stdin:
    request = json.loads(line)
    reply = {"protocol": 1} if request["type"] == "hello" else {}
    if request["type"] == "round ended":
        assert request["record"]["layout"] == request["layout"] and request["events"]
        known = request["rule"]
    if request["type"] == "move":
        reply = request["legal"][0] | ({"guess": known} if known else {})
    print(json.dumps(reply | {"id": request["id"]}), flush=True)
"""


def test_a_program_is_shown_the_secret_too(folder):
    (folder / "p.py").write_text(PROGRAM)
    program = f"program:{shlex.join([sys.executable, 'p.py'])}"
    assert scores(run(program, rules=["card is red", "card is not black"])) == [0, 5]


def test_play_round_shows_an_instance_its_record():
    class Keeper(Learner):
        def round_ended(self, record):
            self.record = record

    keeper = Keeper()
    assert play_round("solo", parse_rule("card is red"), [keeper]) is keeper.record


def test_the_example_gets_better(eleusis, folder):
    shutil.copy(ROOT / "docs" / "examples" / "improver.py", folder)
    command = shlex.split((folder / "improver.py").read_text().splitlines()[0].strip('"'))[1:]
    first, *_, last = json.loads(eleusis(*command, "--json").out)["experience"]
    assert first["high"] < last["low"]
