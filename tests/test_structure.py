import ast
import subprocess
import sys
import tomllib
from importlib.util import resolve_name

from conftest import ROOT

import eleusis
from eleusis.experiments import public

LAYERS = ["grammar", "oracle", "inducer", "experiments", "classroom", "cli"]
SOURCES = [path.relative_to(ROOT) for layer in LAYERS for path in (ROOT / layer).rglob("*.py")]


def imports_of(source):
    """Our own modules that a file imports, without the leading `eleusis.`."""
    package = ".".join(["eleusis", *source.parent.parts])
    for node in ast.walk(ast.parse((ROOT / source).read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom | ast.Import):
            base = "." * getattr(node, "level", 0) + (getattr(node, "module", "") or "")
            for alias in node.names:
                name = f"{resolve_name(base, package)}.{alias.name}" if base else alias.name
                if name.split(".")[0] == "eleusis":
                    yield name.removeprefix("eleusis.")


def test_imports_point_up_the_list_only():
    for source in SOURCES:
        allowed = LAYERS[: LAYERS.index(source.parts[0]) + 1]
        assert {name.split(".")[0] for name in imports_of(source)} <= set(allowed), source


def test_learners_reach_neither_the_library_nor_a_secret():
    modules = {".".join(source.with_suffix("").parts): source for source in SOURCES}
    reached = {name for name in modules if name.startswith("inducer.")}
    waiting = list(reached)
    while waiting:
        for name in imports_of(modules[waiting.pop()]):
            assert not name.startswith("grammar.library")
            for module in {name, name.rpartition(".")[0]} & modules.keys() - reached:
                reached.add(module)
                waiting.append(module)
    assert {name for name in reached if "oracle" in name} == {"oracle.views", "oracle.moves"}


def test_every_folder_is_packaged():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    folders = {".".join(["eleusis", *source.parent.parts]) for source in SOURCES}
    assert set(project["tool"]["setuptools"]["packages"]) == {"eleusis", *folders}


def test_all_lists_what_the_root_exports():
    exported = {name for name, value in vars(public).items() if callable(value)}
    assert exported == set(eleusis.__all__)


def test_heavy_libraries_load_on_first_use(tmp_path):
    code = (
        "import sys, eleusis.cli.app as a; from eleusis import *; a.make_app(); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=tmp_path).split()
    assert not {"sklearn", "sympy", "matplotlib", "scipy", "fastapi", "openpyxl"} & set(loaded)


def test_the_list_of_commands_loads_none_of_them(tmp_path):
    code = "import sys, eleusis.cli.app as a; a.make_app([]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=tmp_path).split()
    assert not {"numpy", "lark"} & set(loaded)
