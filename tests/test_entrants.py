"""Every way to enter the arena, and every way to go wrong there, with real processes."""

import json
import re
import shlex
import shutil
import sys

import pytest
from conftest import ROOT
from providers import KEY

from eleusis import EleusisError, run_experiment
from eleusis.experiments.arena import contestant
from eleusis.experiments.arena.experiment import make_experiment
from eleusis.experiments.arena.referee import referee
from eleusis.experiments.arena.schedule import schedule
from eleusis.experiments.arena.warm import dismiss, new_run

pytestmark = pytest.mark.usefixtures("folder")

EXAMPLES = ROOT / "docs" / "examples"
SHORT = {"rules": "classic/alternate_*", "games": "solo(turns=3)", "repeats": 1}


def run(learners, **settings):
    return run_experiment(SHORT | {"learners": learners} | settings, "run.db", workers=1)


@pytest.mark.parametrize("name", ["learner.py", "player.py", "classifier.py", "program.js"])
@pytest.mark.slow
def test_example(eleusis, folder, name):
    if name.endswith(".js") and not shutil.which("node"):
        pytest.skip("there is no node")
    shutil.copy(EXAMPLES / name, folder)
    command = re.search(r'eleusis (arena [^"\n]*)', (folder / name).read_text())[1]
    rule = "benchmark/only_red_cards" if name == "player.py" else "classic/alternate_colors"
    ran = eleusis(*shlex.split(command), "--rules", rule, "--repeats", 1, "--workers", 1, "--json")
    ranking = json.loads(ran.out)["ranking"]
    figure, least = ("accuracy", 0.9) if name == "classifier.py" else ("score", 15)
    assert ranking and all(row[figure] > least and not row["forfeits"] for row in ranking)


PYTHON_FAULTS = [
    ("Faulty(fault=raises)", "error", r"KeyError: 'lost' \(misbehaving.py, line \d+\)"),
    ("Faulty(fault=hoards)", "memory", "more than 200 MB"),
    ("Faulty(fault=delegates)", "memory", "more than 200 MB"),
    ("Faulty(fault=exits)", "exit", "exit code was 3"),
    ("Faulty(fault=asks)", "error", "EOFError"),
    ("Faulty(fault=exaggerates)", "protocol", "from 0 to 1, not 7"),
    ("Faulty(fault=chatters)", None, None),
    ("Cheat(fault=card)", "illegal", "cannot make the move"),
    ("Cheat(fault=guess)", "illegal", "column 8"),
    ("Cheat(fault=none)", "illegal", "returned None"),
]


@pytest.mark.slow
def test_a_python_entrant_forfeits_alone(folder):
    shutil.copy(ROOT / "tests" / "misbehaving.py", folder)
    learners = [f"misbehaving.py:{learner}" for learner, *_ in PYTHON_FAULTS]
    results = run([*learners, "random"], rules="card is red", memory=200, practice=False)
    rows = results.rows()
    assert [row["forfeit"] for row in rows] == [*(kind for _, kind, _ in PYTHON_FAULTS), None]
    for row, (learner, forfeit, cause) in zip(rows, PYTHON_FAULTS, strict=False):
        assert not forfeit or (re.search(cause, row["cause"]) and row["score"] == 0), learner
        assert len(results.record(row["round"]).moves) == 3
        if learner.startswith("Faulty"):
            log = results.logs(row["round"])[0]["log"]
            assert ("thinking 2" if forfeit else '{"id": 1}') in log, learner


@pytest.mark.slow
def test_an_entrant_that_hangs_forfeits_each_round_alone(folder, monkeypatch):
    """The clock stands still until the learner hangs, so no other answer can be too slow."""
    shutil.copy(ROOT / "tests" / "misbehaving.py", folder)
    (hung := folder / "hung.txt").touch()
    monkeypatch.setattr(contestant, "monotonic", lambda: 1 + 2 * hung.stat().st_size)
    settings = {"learners": ["misbehaving.py:Faulty(fault=hangs)", "random"], "seconds": 1.5}
    experiment = make_experiment(SHORT | settings)
    context = new_run(experiment.limits)
    played = [referee(fixture, context) for fixture in schedule(experiment)]
    dismiss(context.run)
    assert [one.seats[0].forfeit for one in played] == ["time", None] * 2
    for record, _, (seat,) in played[::2]:
        assert "more than 1.5 s" in seat.cause and "thinking 2" in seat.log
        assert seat.score == 0 and len(record["moves"]) == 3


PROGRAM = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    reply = {"id": request["id"], "protocol": 1} if request["type"] == "hello" else {"id": request["id"]}
    if request["type"] == sys.argv[1]:
        exec(sys.argv[2])
    print(json.dumps(reply), flush=True)
"""  # noqa: E501


PROGRAM_FAULTS = [
    ("move", "print('hello')", "protocol", "'hello' is no JSON object"),
    ("move", "print(json.dumps(reply))", "protocol", "repeat the id"),
    ("move", "print('x' * 5_000_000)", "protocol", "longer than"),
    ("move", "reply['move'] = 'dance'", "protocol", "is not a move"),
    ("move", "reply['move'] = 'pass'", "illegal", "cannot make"),
    ("move", "reply['error'] = 'tired \\ud800'", "error", "tired"),
    ("move", "reply |= {'error': 'x', 'cause': 'provider'}", "error", "x"),
    ("move", "sys.exit()", "exit", "code was 0"),
    ("move", "while 1: pass", "time", "more than"),
    ("predict", "reply['chances'] = [0.5]", "protocol", "each card"),
    ("predict", "reply['chances'] = [float('nan')] * 52", "protocol", "not nan"),
    (
        "hypotheses",
        "reply['hypotheses'] = [{'rule': '?', 'probability': 1}]",
        "protocol",
        "read",
    ),
]


@pytest.mark.parametrize("slow", [False, True])
@pytest.mark.slow
def test_a_program_forfeits(folder, slow):
    (folder / "p.py").write_text(PROGRAM)
    # Only the one that hangs gets a short limit, which a busy machine could make others pass.
    faults = [fault for fault in PROGRAM_FAULTS if (fault[2] == "time") == slow]
    programs = [f"program:{shlex.join([sys.executable, 'p.py', *fault[:2]])}" for fault in faults]
    rows = run(programs, seconds=1 if slow else 60, practice=False).rows()
    for row, (*_, forfeit, cause) in zip(rows, faults * 2, strict=True):
        assert row["forfeit"] == forfeit and cause in row["cause"], row


@pytest.mark.slow
def test_a_classifier_may_refuse_a_small_sample():
    learner = "sklearn.neighbors:KNeighborsClassifier"
    (near,) = run(learner, games="delfy(cards=30)", rules="card is red").rows()
    assert near["accuracy"] > 0.6 and near["hypothesis"] is None


@pytest.mark.slow
def test_a_forfeit_never_pays_and_the_table_plays_on(folder):
    (folder / "bad.py").write_text(
        "import eleusis\nclass Bad(eleusis.Player):\n    def move(self, view, legal): 1 / 0"
    )
    settings = {"games": "delfy(cards=20)", "rules": "card is red", "table": True}
    rows = run(["bad.py", "sparc"], practice=False, **settings).rows()
    assert [(row["learner"], row["seat"]) for row in rows] == [
        (name, seat) for name in ("bad.py", "sparc") for seat in (0, 1)
    ]
    assert all(row["score"] < 0 for row in rows[:2]) and all(row["found"] for row in rows[2:])


@pytest.mark.slow
def test_neither_the_secret_nor_the_deal_nor_a_key_reaches_a_learner(folder, monkeypatch):
    monkeypatch.setenv("ELEUSIS_API_KEY", KEY)
    shutil.copy(ROOT / "tests" / "misbehaving.py", folder)
    settings = {"rules": "card.rank + 77123 > last.rank", "seed": 9081726354}
    settings |= {"learners": "misbehaving.py:Spy", "games": "solo(turns=1)", "repeats": 1}
    assert not run_experiment(settings, "run.db").rows()[0]["forfeit"]
    (fixture,) = schedule(make_experiment(settings, folder))
    seen = (folder / "seen.txt").read_text(encoding="utf-8")
    assert str(fixture.seats[0].seed) in seen
    assert not re.findall(rf"\b(?:77123|9081726354|{fixture.seed}|{KEY})\b", seen)


@pytest.mark.slow
def test_verify(eleusis, folder):
    shutil.copy(ROOT / "tests" / "misbehaving.py", folder)
    ran = eleusis("arena", "verify", "misbehaving.py:Careless", "--game", "solo(turns=2)", "--json")
    failed = [check["name"] for check in json.loads(ran.out)["checks"] if not check["passed"]]
    assert ran.code == 1 and "answers depend on the layout alone" in failed
    ran = eleusis("arena", "verify", "misbehaving.py:Faulty(fault=raises)", "--game", "solo")
    assert ran.code == 1 and 'raise KeyError("lost")' in ran.out


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        ("llm(model='m')", "needs an address"),
        ("llm(address='http://127.0.0.1:1', model='m', api_key='x')", "never stored"),
        ("llm(address='http://me:key@127.0.0.1:1', model='m')", "may hold no key"),
        ("llm(address='http://127.0.0.1:PORT/v1', model='m')", "is no address: invalid port"),
        ("llm(address='http://127.0.0.1:80800/v1', model='m')", "is no address: invalid port"),
        ("llm(address='http://[::1/v1', model='m')", "is no address: invalid IPv6"),
        ("llm(address='http://127.0.0.256/v1', model='m')", "is no address: invalid IPv4"),
        ("llm(address='http://127.0.0.1:1', model=3)", "llm: model takes text, not '3'"),
        (
            "llm(address='http://127.0.0.1:1', model='m', timeout=0)",
            "timeout takes a number above 0",
        ),
        ("llm(url='http://127.0.0.1:1', model='m')", "choose from address"),
        ("llm(address='http://127.0.0.1:1', model='m', temprature=0)", "did you mean temperature"),
        ("bayse", "did you mean bayes"),
        ("bayes(nois=1)", "did you mean noise"),
        ("tree(3)", "write them like"),
        ("gone.py:Mine", "no file gone.py"),
        ("program:no-such-thing", "no program called"),
    ],
)
def test_a_slip_is_caught_before_the_run(folder, learner, message):
    with pytest.raises(EleusisError, match=message):
        run(learner)
    assert not list(folder.iterdir())
