import io
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from eleusis.cli.app import main
from eleusis.cli.output import console

ROOT = Path(__file__).resolve().parent.parent


class RootIsNoPackage:
    """The root holds an __init__.py, but it is imported as `eleusis`, not by its folder's name."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_collect_directory(self, path, parent):
        return pytest.Dir.from_parent(parent, path=path) if path == ROOT else None


def pytest_configure(config):
    # The learners' cache stays in the checkout, where it also spares the next run.
    os.environ["ELEUSIS_CACHE"] = str(ROOT / ".pytest_cache" / "learners")
    config.pluginmanager.register(RootIsNoPackage())


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def eleusis(monkeypatch, capsys, tmp_path):
    """Runs the command in an empty folder."""
    monkeypatch.chdir(tmp_path)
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
