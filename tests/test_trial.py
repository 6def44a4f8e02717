"""A broken entrant stops the run before its first round, and no failure passes for a score."""

import csv
import json
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from eleusis import Results, load_rule, play_round, run_experiment
from eleusis.experiments.arena import coordinator
from eleusis.experiments.arena.experiment import make_experiment
from eleusis.experiments.arena.referee import referee
from eleusis.experiments.arena.schedule import schedule
from eleusis.experiments.arena.warm import dismiss, new_run
from eleusis.oracle.oracle import Judgement, Oracle
from eleusis.oracle.record_files import write_records
from eleusis.support.workers import Workers

pytestmark = pytest.mark.slow

MINE = """
import os, signal
from eleusis import Call, Hypothesis, Learner, Player, parse_rule

class Mine(Learner):
    def __init__(self, depth=1):
        assert depth > 0, "too shallow"

    def hypotheses(self, layout, count=5):
        return [Hypothesis(parse_rule("card is red"), 0.9)]

class Weighty(Learner):
    def __init__(self):
        open("weights.bin")

class Typo(Learner):
    def hypothesis(self, layout, count=5):
        return []

class Proba(Learner):
    def predict_proba(self, layout, cards):
        return [0.5] * len(cards)

class HalfRight(Typo):
    def predict(self, layout, cards):
        return [0.5] * len(cards)

class Stranger:
    pass

class Late(Learner):
    def predict(self, layout, cards):
        return [0.5 / (len(layout) < 3)] * len(cards)

class Caller(Player):
    def move(self, view, legal):
        return Call(True)

class Counting(Learner):
    calls = 0

    def predict(self, layout, cards):
        Counting.calls += 1
        return [Counting.calls % 7 / 7] * len(cards)

class Unlucky(Mine):
    '''It gets through practice, whose seeds are small.'''

    def __init__(self, fate):
        self.fate = fate

    def predict(self, layout, cards):
        if self.seed > 9:
            exec(self.fate)
        return super().predict(layout, cards)

class Picky(Mine):
    def predict(self, layout, cards):
        assert not parse_rule("card is red").contradictions(layout)
        return super().predict(layout, cards)
"""
PAID = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    reply = {"id": request["id"], **({"protocol": 1} if request["type"] == "hello" else {})}
    if request["type"] == "move":
        open("bill.txt", "a").write("x")
        reply |= request["legal"][0] | {"prompt_tokens": 10}
    print(json.dumps(reply), flush=True)
"""
SHORT = {"rules": "card is red", "games": "solo(turns=3)", "repeats": 1}
FLAGS = ["--rules", "card is red", "--game", "solo(turns=3)", "--repeats", 1, "--workers", 1]
NEVER_FITS = "sklearn.linear_model:LogisticRegression(penalty='l1')"


def python(*arguments):
    return f"program:{shlex.join([sys.executable, *arguments])}"


@pytest.fixture(autouse=True)
def files(folder):
    (folder / "my.py").write_text(MINE)
    (folder / "syntax.py").write_text("def (")
    (folder / "needy.py").write_text("import no_such_library")
    (folder / "paid.py").write_text(PAID)
    (folder / "notes.txt").write_text("no program")


def run(learners, **settings):
    return run_experiment(SHORT | {"learners": learners} | settings, "run.db", workers=1)


@pytest.mark.parametrize(
    ("learner", "cause"),
    [
        ("my.py:Mien", "did you mean Mine"),
        ("syntax.py", "SyntaxError"),
        ("needy.py", "No module named 'no_such_library'"),
        ("json.nothing:Mine", "No module named 'json.nothing'"),
        ("my.py:Stranger", "neither a subclass"),
        ("my.py:Typo", "did you mean hypotheses"),
        ("my.py:Proba", "did you mean predict"),
        ("my.py:HalfRight", "did you mean hypotheses"),
        ("my.py:Mine(dept=2)", "unexpected keyword argument 'dept'"),
        ("my.py:Mine(depth=0)", "too shallow"),
        ("my.py:Weighty", "weights.bin"),
        ("my.py:Late", "ZeroDivisionError"),
        ("my.py:Caller", "cannot play solo(turns=3): it made an illegal move"),
        ("sensible", "plays only dominoes"),
        (NEVER_FITS, "cannot be fitted"),
        ("sklearn.neighbors:KNeighborsClassifier(n_neighbors=500)", "cannot be fitted"),
        ("program:./notes.txt", "cannot start ./notes.txt"),
        (python("needy.py"), "No module named 'no_such_library'"),
        (python("-c", "print(1)"), "is no JSON object"),
        (python("-c", "while 1: print(input())"), "is not a move"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_broken_entrant_stops_the_run(eleusis, folder, learner, cause):
    (folder / "run.toml").write_text(f"learners = [{json.dumps(learner)}]")
    ran = eleusis("arena", "run", "run.toml", *FLAGS)
    assert ran.code == 2 and cause in ran.err and "Traceback" not in ran.err
    assert not ran.out and not (folder / "run.db").exists()


@pytest.mark.parametrize(
    "command",
    [
        "arena run --learners random --game delfy --opponents {}",
        "benchmark --learner {}",
        "match express --players MODEL,{},MODEL",
        "play delfy --as dealer --rule classic/suit_cycle --against MODEL,{}",
        "induce '5H 6C' --learner {}",
        "arena evaluate game.json --learners random,{}",
        "arena run --learners MODEL,{}",
    ],
)
def test_every_command_finds_out_before_a_model_is_paid(eleusis, folder, provider, command):
    record = play_round("solo", load_rule("classic/suit_cycle"), ["random"])
    (folder / "game.json").write_text(write_records([record]))
    provider.script, model = ["MOVE: CARD"], f"llm(address='{provider.address}', model='m')"
    words = [word.replace("MODEL", model) for word in shlex.split(command)]
    ran = eleusis(*(word.format("my.py:Mine(dept=2)") for word in words))
    assert ran.code == 2 and "my.py:Mine(dept=2)" in ran.err and "'dept'" in ran.err
    assert not provider.requests


def test_a_classifier_that_never_fits_is_refused_outside_the_arena_too(eleusis):
    ran = eleusis("induce", "5H 6C [KS] 9D", "--learner", NEVER_FITS)
    assert ran.code == 2 and "cannot be fitted" in ran.err


def test_practice_costs_a_model_no_call_and_a_program_that_reports_tokens_one(folder, provider):
    provider.script = ["MOVE: CARD"]
    run([f"llm(address='{provider.address}', model='m')", python("paid.py")])
    assert len(provider.requests) == 3 and len((folder / "bill.txt").read_text()) == 1 + 3


def test_practice_changes_no_result_even_of_a_learner_that_keeps_state():
    (row,) = run("my.py:Counting").rows()
    experiment = make_experiment(SHORT | {"learners": "my.py:Counting"})
    context = new_run(experiment.limits)
    (untried,) = referee(next(schedule(experiment)), context).seats
    dismiss(context.run)
    assert (row["accuracy"], row["log_loss"]) == (untried.accuracy, untried.log_loss)


def test_a_learner_that_fails_only_on_some_rules_plays_and_forfeits_those():
    rules = ["card is red", "card is black"]
    rows = run("my.py:Picky", rules=rules, games="solo(turns=9, guesses=false)").rows()
    assert [row["forfeit"] for row in rows] == [None, "error"]


def test_without_practice_it_forfeits_and_the_summary_says_so(eleusis):
    ran = eleusis("arena", "run", "--learners", "my.py:Late", "--no-practice", *FLAGS)
    assert ran.code == 0 and "my.py:Late forfeited every round" in ran.out


def test_a_broken_change_drops_no_stored_round(eleusis, folder):
    before = run("my.py:Mine").rows()
    (folder / "my.py").write_text("def (")
    assert eleusis("arena", "run", "--learners", "my.py:Mine", "--update", *FLAGS).code == 2
    assert Results("run.db").rows() == before


@pytest.mark.parametrize(
    ("fate", "reason"),
    [
        ("import no_such_library", "no_such_library"),
        ("open('weights.bin')", "weights.bin"),
        pytest.param(
            "os.kill(os.getpid(), signal.SIGKILL)",
            "it was killed",
            marks=pytest.mark.skipif(sys.platform == "win32", reason="it needs Unix signals"),
        ),
    ],
)
def test_a_later_fault_of_the_machine_leaves_the_round_pending(fate, reason):
    results = run({"learner": "my.py:Unlucky", "name": "mine", "options": {"fate": fate}})
    assert not results.rows() and reason in results.pending["mine"]


def test_an_opponents_forfeit_is_reported(eleusis):
    flags = ["--learners", "random", "--opponents", "my.py:Unlucky(fate='1/0')", "--repeats", 1]
    ran = eleusis("arena", "run", *flags, "--rules", "card is red", "--game", "delfy(cards=3)")
    assert "(an opponent) raised an error in 1 round" in ran.out


def test_one_of_ours_with_no_strategy_for_a_game_is_pointed_out(eleusis):
    flags = ["--learners", "sensible,sparc", "--game", "dominoes"]
    ran = eleusis("arena", "run", *flags, *FLAGS)
    assert ran.code == 0 and "At dominoes, sparc only moves at random." in ran.err
    assert "At solo, sensible only makes the first legal move." in ran.err


def enter(name, code):
    Path("course", name).mkdir(parents=True)
    Path("course", name, "learner.py").write_text(code)


def test_under_grade_a_broken_entry_forfeits_and_a_crash_lowers_its_accuracy(eleusis, folder):
    sure = "from eleusis import *\nrounds = []\nclass L(Learner):\n"
    sure += "    def hypotheses(self, layout, count=5):\n"
    sure += "        return [Hypothesis(parse_rule('card is red'), 1)]\n"
    enter("sure", sure)
    enter("shaky", f"{sure}    def __init__(self):\n        rounds.append(1); 1 / (rounds == [1])")
    enter("needy", "import no_such_library")
    enter("weighty", f"{sure}    def __init__(self): open('weights.bin')")
    ran = eleusis("arena", "grade", "course", *FLAGS, "--repeats", 3)
    with (folder / "grades" / "grades.csv").open(encoding="utf-8-sig") as file:
        marks = {r["entrant"]: (float(r["accuracy"]), r["forfeits"]) for r in csv.DictReader(file)}
    assert ran.code == 0
    assert marks == {
        "sure": (1, "0"),
        "shaky": (0.333, "2"),
        "needy": (0, "3"),
        "weighty": (0, "3"),
    }
    assert "33.3%" in (folder / "grades" / "feedback" / "shaky.html").read_text(encoding="utf-8")


def test_a_misspelt_entry_is_suspected_when_the_whole_class_fails(eleusis):
    enter("ann", MINE)
    ran = eleusis("arena", "grade", "course", "--entry", "lerner.py", *FLAGS)
    assert ran.code == 0 and "Are --entry and the limits right?" in ran.err


def test_an_entry_that_fails_only_in_the_run_is_pointed_out(eleusis):
    enter("ann", f"{MINE}\nclass L(Mine):\n    def __init__(self, seed): assert seed < 9")
    ran = eleusis("arena", "grade", "course", "--entry", "learner.py:L", *FLAGS)
    assert ran.code == 0 and "ann forfeited every round, but passes its checks here" in ran.err


def test_unproved_guesses_are_counted_wherever_guesses_score(eleusis, folder, monkeypatch):
    """The referee runs in this process, where every guess is left undecided."""
    monkeypatch.setattr(Oracle, "judge", lambda *_: Judgement(True, 7))
    monkeypatch.setattr(Workers, "submit", ThreadPoolExecutor.submit)
    monkeypatch.setattr(coordinator, "new_run", lambda *given: new_run(*given)._replace(run="here"))
    told = "1 guess was accepted unproved"
    enter("ann", MINE)
    benchmark = ["benchmark", "--learner", "my.py:Mine", "--rules", "only_aces", "--deals", 1]
    try:
        assert told in eleusis(*benchmark, "--out", "run.db").out
        assert told in eleusis("arena", "grade", "course", "--entry", "learner.py:Mine", *FLAGS).out
    finally:
        dismiss("here")
    assert json.loads(eleusis(*benchmark, "--out", "run.db", "--json").out)["unproved"] == 1
    assert told in eleusis("arena", "report", "run.db").out
    assert "1 by my.py:Mine" in (folder / "run.html").read_text(encoding="utf-8")
    header, row = (folder / "grades" / "grades.csv").read_text(encoding="utf-8").splitlines()
    assert dict(zip(header.split(","), row.split(","), strict=True))["unproved"] == "1"
    assert "unproved: 1" in (folder / "grades/feedback/ann.html").read_text(encoding="utf-8")
