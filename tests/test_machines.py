"""What differs from machine to machine: processes, locales, paths and programs."""

import csv
import io
import os
import shlex
import sqlite3
import subprocess
import sys
from contextlib import suppress
from pathlib import Path, PureWindowsPath

import psutil
import pytest
from conftest import wait_for

from eleusis import EleusisError, Results, run_experiment
from eleusis.classroom.lesson.store import Store
from eleusis.experiments.arena.store import FORMAT
from eleusis.support import processes
from eleusis.support.databases import open_database
from eleusis.support.programs import find_program, with_full_path

pytestmark = pytest.mark.usefixtures("folder")
posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs Unix scripts or locales")

SHORT = {"rules": "card is red", "games": "solo(turns=1)", "repeats": 1}
FLAGS = ["--rules", "card is red", "--game", "solo(turns=1)", "--repeats", "1", "--workers", "1"]
LEARNER = "import eleusis\nclass Mine(eleusis.Learner): pass"
# The sum holds the GIL for days.
STUCK = """
import os, pathlib
pathlib.Path("pid.part").write_text(str(os.getpid()))
os.rename("pid.part", "pid")
sum(range(10**15))
"""


def running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.slow
@pytest.mark.parametrize(
    "learner", ["stuck.py", f"program:{shlex.join([sys.executable, 'stuck.py'])}"], ids=len
)
def test_a_learner_in_a_long_c_call_dies_with_its_killed_worker(folder, learner):
    (folder / "stuck.py").write_text(STUCK)
    command = [sys.executable, "-m", "eleusis", "arena", "run", "--learners", learner, *FLAGS]
    with subprocess.Popen([*command, "--seconds", "600"]) as run:
        wait_for((folder / "pid").exists)
        stuck = psutil.Process(int((folder / "pid").read_text()))
        coordinator, everyone = psutil.Process(run.pid), processes.process_tree(run.pid)
        try:
            coordinator.suspend()  # or it would tidy up after its worker
            parents = stuck.parents()
            parents[parents.index(coordinator) - 1].kill()
            wait_for(lambda: not running(stuck))
            coordinator.kill()
            wait_for(lambda: not any(map(running, everyone)))
        finally:
            for process in filter(running, everyone):
                process.kill()


def test_a_child_is_ended_without_process_groups_as_on_windows(monkeypatch):
    monkeypatch.delattr(os, "killpg", raising=False)
    before = set(psutil.Process().children())
    child = processes.Child([sys.executable, "-c", "sum(range(10**15))"], os.environ)
    child.close()
    assert child.exit_code() and set(psutil.Process().children()) <= before


def in_locale(*arguments, **variables):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "eleusis", *arguments]
    return subprocess.run(command, env=os.environ | (variables or ascii_only), capture_output=True)


@posix
@pytest.mark.slow
def test_an_ascii_locale_loses_no_accent(folder):
    (folder / "cours" / "Zoë Łącka").mkdir(parents=True)
    (folder / "cours" / "Zoë Łącka" / "learner.py").write_text(LEARNER)
    (folder / "été.py").write_text(LEARNER)
    assert "été.py" in in_locale("arena", "run", "--learners", "été.py", *FLAGS).stdout.decode()
    assert "\nété.py," in in_locale("arena", "export", "run.db").stdout.decode()
    assert "là.db" in in_locale("arena", "export", "là.db").stderr.decode()
    assert "Zoë Łącka" in in_locale("arena", "grade", "cours", *FLAGS).stdout.decode()
    assert "Zoë Łącka" in (folder / "grades" / "grades.csv").read_text(encoding="utf-8")
    assert (folder / "grades" / "feedback" / "Zoë Łącka.html").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("encoding", "shown"), [("ascii", "Łé".encode()), ("cp1252", b"\\u0141\xe9")]
)
def test_a_narrow_pipe_gets_no_question_marks(encoding, shown):
    run_experiment(SHORT | {"learners": {"learner": "random", "name": "Łé"}}, "run.db", workers=1)
    exported = in_locale("arena", "export", "run.db", PYTHONIOENCODING=encoding).stdout.decode()
    assert next(csv.DictReader(io.StringIO(exported)))["learner"] == "Łé"
    assert shown in in_locale("arena", "export", "Łé", PYTHONIOENCODING=encoding).stderr


@pytest.mark.parametrize(
    "name", [r"\\server\share\a #1 100%.db", r"\\?\UNC\server\share\run.db", r"Z:\run.db"]
)
def test_sqlite_is_given_a_windows_path_as_it_is(monkeypatch, name):
    class OnWindows(PureWindowsPath):
        def absolute(self):
            return self

    given, connect = [], sqlite3.connect
    monkeypatch.setattr(
        sqlite3, "connect", lambda *a, **k: given.append((a, k)) or connect(":memory:")
    )
    with open_database(OnWindows(name), FORMAT, create=True):
        assert given == [((name,), {})]


@posix
@pytest.mark.slow
def test_any_name_will_do_for_a_database(folder):
    name = "file:a b?mode=ro#1 %41"
    (folder / name).mkdir()
    run_experiment(SHORT | {"learners": "random"}, f"{name}/{name}", workers=1)
    assert Results(f"{name}/{name}").finished == 1
    (first := Store(Path(name))).close()
    (again := Store(Path(name))).close()
    assert first.key == again.key and [path.name for path in folder.iterdir()] == [name]
    assert {name, "classroom.db"} <= {path.name for path in (folder / name).iterdir()}


def script(path, text=""):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


@pytest.mark.parametrize("name", ["./mine.exe", "mine.exe", "./mine", "mine"])
def test_a_program_is_found_in_the_entrants_folder_and_started_by_its_full_path(
    folder, monkeypatch, name
):
    monkeypatch.setenv("PATHEXT", ".COM;.EXE")
    script(folder / "mine.exe")
    assert find_program(name, folder / "lab") is None
    own = script(folder / "lab" / "mine.exe")
    assert with_full_path([name, "./data"], folder / "lab") == [str(own), "./data"]


def test_a_program_beside_the_user_does_not_stand_in_for_the_experiments(folder):
    script(folder / "mine.exe")
    (folder / "lab").mkdir()
    (folder / "lab" / "run.toml").write_text("learners = 'program:./mine.exe'")
    with pytest.raises(EleusisError, match=r"no program called './mine.exe' .*lab"):
        run_experiment("lab/run.toml", "run.db")


@posix
@pytest.mark.slow
@pytest.mark.parametrize("entry", ["program:./mine", "program:mine"])
def test_each_submission_runs_its_own_program(eleusis, folder, entry):
    (folder / "course" / "absent").mkdir(parents=True)
    script(folder / "course" / "garbled" / "mine", "no program")
    reply = """while read _; do n=$((n+1)); [ $n = 1 ] && more=', "protocol": 1' || more=
    echo "{\\"id\\": $n$more}"; done"""
    script(folder / "course" / "sound" / "mine", f"#!/bin/sh\n{reply}")
    assert eleusis("arena", "grade", "course", "--entry", entry, *FLAGS).code == 0
    assert [row["forfeit"] for row in Results("grades/results.db").rows()] == ["exit", "exit", None]
