"""Runs: the same results however they are run, stopped or resumed."""

import json
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import psutil
import pytest
from conftest import PATIENCE, ROOT, wait_for

from eleusis import EleusisError, Results, run_experiment
from eleusis.experiments.arena.experiment import make_experiment
from eleusis.experiments.arena.schedule import count_rounds, schedule
from eleusis.experiments.arena.settings import read_settings
from eleusis.experiments.benchmark import preset, suite_rules
from eleusis.oracle.games.solo import Solo

pytestmark = pytest.mark.usefixtures("folder")
posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs Unix signals and limits")

# It draws from the global generator, and logs each round that it starts. While there is a file
# "hold", it goes no further than its sixth round, so a test can act in the midst of a run.
LEARNER = """
import os, random, time
from eleusis import Learner
from helper import LOG

class Mine(Learner):
    def __init__(self):
        with open(LOG, "a") as file:
            file.write("x")
        while os.path.getsize(LOG) > 6 and os.path.exists("hold"):
            time.sleep(0.02)

    def predict(self, layout, cards):
        return [random.random() for card in cards]
"""
EXPERIMENT = """
learners = ["mine.py", "random"]
games = "solo(turns=5)"
repeats = 4
seed = 3
seconds = 600
"""
COMMAND = [sys.executable, "-m", "eleusis", "arena", "run", "run.toml", "--workers", "2"]


def set_up(folder, hold=False):
    if hold:
        (folder / "hold").touch()
    (folder / "mine.py").write_text(LEARNER)
    (folder / "helper.py").write_text("LOG = 'started.txt'")
    (folder / "run.toml").write_text(EXPERIMENT)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    set_up(folder)
    results = run_experiment(folder / "run.toml", folder / "run.db", workers=1)
    assert results.finished == 64 and not any(row["forfeit"] for row in results.rows())
    return results


def same(results, other):
    return all(results.export(kind) == other.export(kind) for kind in ("json", "records"))


def stored(least=0):
    with suppress(EleusisError):
        return Results("run.db").finished > least


@posix
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
@pytest.mark.slow
def test_a_stopped_run_resumes(folder, undisturbed, stop):
    set_up(folder, hold=True)
    with subprocess.Popen(COMMAND, stderr=subprocess.PIPE, text=True) as process:
        wait_for(lambda: stored(4))
        with pytest.raises(EleusisError, match="another run is writing"):
            run_experiment("run.toml", "run.db")
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(getattr(signal, stop))
        told = process.stderr.read()
    assert "Traceback" not in told and (stop == "SIGKILL" or "same command resumes" in told)
    wait_for(lambda: not any(map(running, children)))
    kept = sum(row["learner"] == "mine.py" for row in Results("run.db").rows())
    (folder / "started.txt").write_text("")
    (folder / "hold").unlink()
    assert same(run_experiment("run.toml", "run.db", workers=2), undisturbed)
    practised = 1
    assert kept < 32 and len((folder / "started.txt").read_text()) == 32 - kept + practised


def running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.slow
def test_a_local_worker_is_killed(folder, undisturbed):
    set_up(folder, hold=True)
    with subprocess.Popen(COMMAND, stdout=subprocess.DEVNULL) as process:
        wait_for(stored)
        psutil.Process(process.pid).children()[0].kill()
        (folder / "hold").unlink()
    assert process.returncode == 0 and same(Results("run.db"), undisturbed)


@posix
@pytest.mark.slow
def test_a_full_disk_stops_the_run_resumably(folder, undisturbed):
    import resource

    set_up(folder)
    ran = subprocess.run(
        COMMAND,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (70_000, 70_000)),
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 2 and "make room" in ran.stderr and "Traceback" not in ran.stderr
    assert 0 < Results("run.db").finished < 64
    assert same(run_experiment("run.toml", "run.db"), undisturbed)


@pytest.mark.slow
def test_a_dask_worker_is_killed(folder, undisturbed):
    from distributed import Client

    set_up(folder, hold=True)
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    local += ["--scheduler-file", "scheduler.json"]
    alone = ["--no-nanny", "--nthreads", "1", "--local-directory", "."]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *role, *local], stderr=subprocess.DEVNULL)
        for role in (["scheduler", "--port", "0"], ["worker", *alone], ["worker", *alone])
    ]
    try:
        with Client(scheduler_file="scheduler.json", timeout=PATIENCE) as client:
            client.wait_for_workers(2, timeout=PATIENCE)
            address = client.scheduler.address
        run = subprocess.Popen([*COMMAND, "--cluster", address], stdout=subprocess.DEVNULL)
        processes.append(run)
        wait_for(lambda: stored(4) and psutil.Process(processes[1].pid).children())
        processes[1].kill()
        assert not stored(63)
        (folder / "hold").unlink()
        assert run.wait(PATIENCE) == 0 and same(Results("run.db"), undisturbed)
        assert not psutil.Process(processes[2].pid).children()
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.slow
def test_a_script_needs_no_main_guard_under_spawn(folder):
    (folder / "script.py").write_text(
        "import multiprocessing, eleusis\n"
        "multiprocessing.set_start_method('spawn')\n"
        "settings = {'learners': 'random', 'repeats': 1}\n"
        "print(eleusis.run_experiment(settings, 'run.db', workers=2).finished)\n"
    )
    assert subprocess.check_output([sys.executable, "script.py"], text=True) == "8\n"


@pytest.mark.slow
def test_a_change_is_noticed(eleusis, folder):
    set_up(folder)
    command = "arena", "run", "run.toml", "--rules", "classic/alternate_*", "--repeats", 1
    assert eleusis(*command).code == 0
    before = Results("run.db").rows()
    ran = eleusis(*command, "--seed", 4)
    assert ran.code == 2 and "seed was 3 and is 4" in ran.err
    (folder / "unrelated.py").write_text("print()")
    ran = eleusis(*command, "--learners", "sparc,random,mine.py")
    assert "the learner sparc is new" in ran.err and "4 rounds kept, 2 played" in ran.err
    assert all(row in Results("run.db").rows() for row in before)
    (folder / "helper.py").write_text("LOG = 'other.txt'")
    ran = eleusis(*command, "--learners", "sparc,random,mine.py")
    assert ran.code == 2 and "the learner mine.py has changed" in ran.err and "2 of 6" in ran.err
    ran = eleusis(*command, "--learners", "sparc,random,mine.py", "--update")
    assert ran.code == 0 and "4 rounds kept, 2 played" in ran.err


@pytest.mark.slow
def test_rounds_under_different_rulings_are_not_mixed(monkeypatch):
    settings = {"learners": "random", "games": "solo(turns=1)", "rules": "card is red"}
    run_experiment(settings, "run.db", workers=1)
    monkeypatch.setattr(Solo, "latest_edition", Solo.latest_edition + 1)
    with pytest.raises(EleusisError, match=r"the game solo.* has changed.*3 of 3"):
        run_experiment(settings, "run.db", workers=1)


@pytest.mark.parametrize("table", [False, 2, 3])
def test_everyone_meets_the_same_deals(folder, table):
    def fixtures(*learners):
        settings = {"learners": learners, "games": ["solo", "delfy", "eleusis"], "table": table}
        experiment = make_experiment(settings, folder)
        found = list(schedule(experiment))
        assert len({fixture.id for fixture in found}) == len(found) == count_rounds(experiment)
        return found

    few, more = fixtures("tree", "bayes", "random"), fixtures("sparc", "random", "bayes", "tree")
    assert [f for f in more if "sparc" not in [p.entrant.name for p in f.seats]] != more
    assert {(f.id, f.stamp) for f in few} < {(f.id, f.stamp) for f in more}
    assert len({(f.game.name, f.rule, f.repeat, f.seed) for f in more}) == 3 * 8 * 3
    assert len({fixture.seed for fixture in more}) == 3 * 8 * 3
    seats = [
        n for f in more if f.seats[1:] for n, p in enumerate(f.seats) if p.entrant.name == "tree"
    ]
    assert len({seats.count(seat) for seat in range(table or 3)}) == 1


def test_the_benchmark_deals_as_the_arena_does_with_published_deals(folder):
    settings = {"learners": "bayes", "rules": "benchmark/*", "deals": "published", "seed": 5}
    benchmark = preset("bayes", suite_rules("benchmark", 5, "*"), 3, 5, {})
    assert list(schedule(benchmark)) == list(schedule(make_experiment(settings, folder)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("repeat = 2", "did you mean repeats"),
        ("repeats = 0", "at least 1"),
        ("seed = '1'", "takes a whole number"),
        ("workers = 2", "--workers"),
        ("games = 'solo(turn=3)'", "did you mean turns"),
        ("games = ['solo', 'solo']", "two games"),
        ("rules = 'classics/*'", "no library rule matches"),
        ("rules = 'card.suite > 2'", "did you mean suit"),
        ("rules = 'false'", "no card as the starter"),
        ("table = 3", "needs that many"),
        ("[[games]]\ngame = 'solo'\nsweep = { turns = 3 }", "list of values"),
        ("[[games]]\ngame = 'solo'\nrepeats = 3", "move repeats above"),
        ("seed = ", "not a TOML file"),
        ("seconds = 0", "seconds takes a number above 0"),
        ("seconds = 'long'", "seconds takes a number, not 'long'"),
        ("table = -1", "table is at least 1"),
        ("deals = 'publish'", "did you mean published"),
        ("prefix = 3", "prefix takes text, not '3'"),
        ("rules = { generate = 'ten' }", "generate takes a whole number, not 'ten'"),
        ("rules = { levle = 'easy' }", "did you mean level"),
        ("games = { game = 'solo', option = {} }", "did you mean options"),
        ("games = { game = 'solo', options = 3 }", "options takes a table"),
        ("games = { game = 'solo', sweep = { turns = [] } }", "list of values that is not empty"),
        ("games = { name = 'mine' }", "needs a line that says which"),
    ],
)
def test_a_bad_experiment(eleusis, folder, text, message):
    (folder / "run.toml").write_text(f"learners = 'random'\n{text}")
    with pytest.raises(EleusisError, match=message):
        run_experiment("run.toml", "run.db")


@pytest.mark.slow
def test_flags(eleusis):
    flags = ["--learners", "random,bayes(noise=0|0.1)", "--rules", "card.rank in {1, 2}"]
    assert eleusis("arena", "run", *flags, "--game", "solo(turns=1, hand=3)").code == 0
    experiment = Results("run.db").experiment
    assert list(experiment["learners"]) == ["random", "bayes(noise=0)", "bayes(noise=0.1)"]
    assert list(experiment["rules"]) == ["card.rank in {1, 2}"]
    assert list(experiment["games"]) == ["solo(turns=1, hand=3)"]


@pytest.mark.parametrize("name", ["benchmark", "blind"])
def test_the_shipped_experiments_can_be_read(name):
    folder = ROOT / "experiments"
    experiment = make_experiment(read_settings(folder / f"{name}.toml"), folder)
    assert count_rounds(experiment) == {"benchmark": 7 * 78, "blind": 7 * 100}[name]


def test_a_file_that_is_not_ours_is_left_alone(eleusis, folder):
    (folder / "notes.db").write_text("my notes " * 50)
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE mine (x)")
    shutil.copy(ROOT / "tests" / "samples" / "results_format_1.db", "newer.db")
    with closing(sqlite3.connect("newer.db")) as newer:
        newer.execute("PRAGMA user_version = 3")
    for name, message in [("notes.db", "not"), ("other.db", "not"), ("newer.db", "a newer")]:
        before = (folder / name).read_bytes()
        for command in (["run", "--learners", "random", "--out"], ["report"]):
            ran = eleusis("arena", *command, name)
            assert ran.code == 2 and message in ran.err
        assert (folder / name).read_bytes() == before


@pytest.mark.slow
def test_grading(eleusis, folder):
    learner = "from eleusis import *\nfrom model import IDEA\nclass L(Learner):\n"
    learner += "    def hypotheses(self, layout, count=5):\n        print(layout)\n"
    learner += "        return [Hypothesis(parse_rule(IDEA), 0.9)]\n"
    leaky = learner.replace("print(layout)", "raise ValueError(f'saw {layout}')")
    entries = {
        "Zoë A": (learner, "card.rank > 6 or card is clubs"),
        "=cmd/unzipped": (learner, "card is red"),
        "broken": ("def (", ""),
        "leaky": (leaky, ""),
    }
    for name, (code, idea) in entries.items():
        (folder / "course" / name).mkdir(parents=True)
        (folder / "course" / name / "learner.py").write_text(code)
        (folder / "course" / name / "model.py").write_text(f"IDEA = {idea!r}")
    (folder / "course" / "empty").mkdir()
    (folder / "hidden_name.rule").write_text("title: Sesame\ncard is clubs or card.rank >= 7")
    (folder / "box.py").write_text(
        "import subprocess, sys\nopen(sys.argv[1], 'a').write(sys.argv[2] + '\\n')\n"
        "sys.exit(subprocess.call(sys.argv[3:]))"
    )
    box = shlex.join([sys.executable, f"{folder}/box.py", f"{folder}/boxed.txt", "{folder}"])
    command = ["arena", "grade", "course", "--rules", "*.rule", "--repeats", 1, "--json"]
    command += ["--game", "solo(turns=4)", "--prefix", box]
    marks = {row["entrant"]: row for row in json.loads(eleusis(*command).out)}
    assert {name: (row["score"], row["forfeits"]) for name, row in marks.items()} == {
        "=cmd": (0, 0),
        "Zoë A": (4, 0),
        "broken": (0, 1),
        "empty": (0, 1),
        "leaky": (0, 1),
    }
    assert "unzipped" in (folder / "boxed.txt").read_text()
    assert "\n'=cmd," in (folder / "grades" / "grades.csv").read_text(encoding="utf-8")
    pages = {p.stem: p.read_text(encoding="utf-8") for p in folder.glob("grades/feedback/*")}
    assert "SyntaxError" in pages["broken"] and "no file learner.py" in pages["empty"]
    for secret in ("Sesame", "hidden_name", "clubs", marks["leaky"]["first_fault"]):
        assert not any(secret in page for page in pages.values())

    (folder / "course" / "broken" / "learner.py").write_text(learner)
    (folder / "course" / "broken" / "model.py").write_text(
        "IDEA = 'card is clubs or card.rank > 6'"
    )
    ran = eleusis(*command)
    assert "4 rounds kept, 1 played" in ran.err and json.loads(ran.out)[2]["score"] == 4
    ran = eleusis(*command[:-1], shlex.join([sys.executable, "-c", "raise SystemExit(125)"]))
    assert ran.code == 2 and "does not start under this prefix" in ran.err
