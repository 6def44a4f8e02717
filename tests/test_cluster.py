"""Real Dask clusters on loopback that lack something."""

import json
import subprocess
import sys
from contextlib import suppress

import pytest
from conftest import PATIENCE, wait_for
from providers import KEY

from eleusis import EleusisError, Results, run_experiment
from eleusis.experiments.arena import cluster as cluster_module

pytestmark = pytest.mark.slow

# It stays in its third round, the practice round included, while there is a file "hold".
LEARNER = """
import os, time
from eleusis import Learner

class Mine(Learner):
    rounds = 0

    def __init__(self):
        Mine.rounds += 1
        while Mine.rounds == 3 and os.path.exists("hold"):
            time.sleep(0.02)
"""
SETTINGS = {"rules": "card is red", "games": "solo(turns=2)", "repeats": 4, "seconds": 600}
WITHOUT_US = "sys.modules['eleusis'] = None"


class Cluster:
    """Its scheduler cannot import Eleusis Lab, and never needs to."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.scheduler = self._dask(WITHOUT_US, "scheduler", "--port", "0")
        wait_for(self._listens)

    def _listens(self):
        with suppress(OSError, ValueError):
            self.address = json.loads((self.folder / "scheduler.json").read_text())["address"]
            return True

    def _dask(self, first, *role):
        code = f"import sys; {first}; from dask.__main__ import main; main()"
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return self._start("-c", code, *role, *local, "--scheduler-file", "scheduler.json")

    def _start(self, *arguments, stderr=subprocess.DEVNULL):
        streams = {"stdout": subprocess.DEVNULL, "stderr": stderr, "text": True}
        process = subprocess.Popen([sys.executable, *arguments], cwd=self.folder, **streams)
        self.processes.append(process)
        return process

    def worker(self, first="pass"):
        return self._dask(
            first, "worker", "--no-nanny", "--nthreads", "1", "--local-directory", "."
        )

    def run(self, learner, wait=PATIENCE):
        """The experiment's folder is lab/."""
        settings = SETTINGS | {"learners": learner}
        lines = (f"{key} = {json.dumps(value)}" for key, value in settings.items())
        (self.folder / "lab" / "run.toml").write_text("\n".join(lines))
        command = ["arena", "run", "lab/run.toml", "--cluster", self.address, "--wait", str(wait)]
        return self._start("-m", "eleusis", *command, stderr=subprocess.PIPE)


@pytest.fixture
def cluster(folder):
    (folder / "lab").mkdir()
    (folder / "lab" / "my.py").write_text(LEARNER)
    started = Cluster(folder)
    yield started
    for process in started.processes:
        with process:
            process.kill()


def ending(run):
    told = run.stderr.read()
    assert "Traceback" not in told
    return run.wait(), told


def until_told(run, words):
    assert any(words in line for line in run.stderr)


def stored():
    with suppress(EleusisError):
        return Results("run.db").finished


def test_our_learners_need_no_folder_and_a_users_say_that_they_do(cluster, folder):
    ours = cluster.run("sparc")
    until_told(ours, "has no workers")
    (folder / "lab").rename(folder / "gone")
    worker = cluster.worker()
    assert ending(ours)[0] == 0
    local = run_experiment(SETTINGS | {"learners": "sparc"}, "local.db", workers=1)
    assert Results("run.db").rows() == local.rows()

    worker.kill()
    (folder / "run.db").unlink()
    (folder / "gone").rename(folder / "lab")
    mine = cluster.run("my.py")
    until_told(mine, "has no workers")
    (folder / "lab").rename(folder / "gone")
    cluster.worker()
    code, told = ending(mine)
    assert code == 2 and "my.py cannot play: there is no folder" in told


def test_a_worker_without_the_package_or_with_another_version(cluster, monkeypatch):
    def run():
        run_experiment(SETTINGS | {"learners": "random"}, "run.db", cluster=cluster.address)

    worker = cluster.worker(WITHOUT_US)
    code, told = ending(cluster.run("random"))
    assert code == 2 and "lacks this version of Eleusis Lab" in told
    worker.kill()
    cluster.worker()
    monkeypatch.setattr(cluster_module, "_code_digest", lambda: "another")
    with pytest.raises(EleusisError, match="has another version of Eleusis Lab"):
        run()


def test_no_worker_ever_comes(cluster):
    code, told = ending(cluster.run("random", wait=0))
    assert code == 2 and "has no workers. Start one" in told


@pytest.mark.parametrize("lost", ["worker", "scheduler"])
def test_the_last_worker_or_the_scheduler_is_lost(cluster, folder, lost):
    from distributed import Client

    (folder / "lab" / "hold").touch()
    processes = {"worker": cluster.worker(), "scheduler": cluster.scheduler}
    with Client(cluster.address, timeout=PATIENCE) as client:
        client.wait_for_workers(1, timeout=PATIENCE)
    run = cluster.run("my.py", wait=0)
    wait_for(lambda: stored() == 2)
    processes[lost].kill()
    code, told = ending(run)
    assert code == 2 and "the same command resumes" in told
    (folder / "lab" / "hold").unlink()
    resumed = run_experiment("lab/run.toml", "run.db", workers=1)
    assert [row["forfeit"] for row in resumed.rows()] == [None] * 4


def test_a_workers_paid_replies_are_kept_when_its_round_is_left_pending(cluster, provider):
    cluster.worker(f"import os; os.environ['ELEUSIS_API_KEY'] = {KEY + '-there'!r}")
    learner = f"llm(address='{provider.address}', model='m', retries=0)"
    settings = SETTINGS | {"learners": learner, "repeats": 1}
    provider.script = ["MOVE: CARD", 500, "MOVE: CARD\nGUESS: card is red"]
    assert run_experiment(settings, "run.db", cluster=cluster.address).pending
    assert run_experiment(settings, "run.db", cluster=cluster.address).rows()[0]["score"] == 1
    assert [request["key"] for request in provider.requests] == [f"Bearer {KEY}-there"] * 3
