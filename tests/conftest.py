import io
import os
import shutil
import signal
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pytest
from classes import device, spare_pages  # noqa: F401 (fixtures)
from providers import provider  # noqa: F401 (a fixture)
from serving import Server

from eleusis.cli.app import main
from eleusis.cli.output import console

ROOT = Path(__file__).resolve().parent.parent
PATIENCE = 300  # seconds; only there so that a test that hangs will end


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class RootIsNoPackage:
    """The root holds an __init__.py, but it is imported as `eleusis`, not by its folder's name."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path, parent):
        return pytest.Dir.from_parent(parent, path=path) if path == ROOT else None


def pytest_configure(config):
    # The learners' cache stays in the checkout, where it also spares the next run.
    os.environ["ELEUSIS_CACHE"] = str(ROOT / ".pytest_cache" / "learners")
    # The test workers fill the cores already.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # A background job ignores Ctrl-C, and so would the commands that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.pluginmanager.register(RootIsNoPackage())


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def folder(monkeypatch, tmp_path):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def chromium():
    found = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chrome")
    if not found:
        refuse = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        refuse("there is no chromium on the PATH or in CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=["--disable-gpu"])


@pytest.fixture
def browser(chromium):
    """Opens a page on a device of its own. An error in any page's script fails the test."""
    devices, errors = [], []

    def open_page(width=1280, height=720):
        devices.append(chromium.new_context(viewport={"width": width, "height": height}))
        page = devices[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        return page

    yield open_page
    for context in devices:
        context.close()
    assert not errors


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("classes"))
    yield running
    running.kill()


@pytest.fixture
def eleusis(monkeypatch, capsys, folder):
    """Runs the command in an empty folder."""
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(*arguments, typed=""):
        console.cache_clear()
        monkeypatch.setattr(sys, "argv", ["eleusis", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), "utf-8"))
        with pytest.raises(SystemExit) as exit_:
            main()
        return Ran(exit_.value.code or 0, *capsys.readouterr())

    return run
