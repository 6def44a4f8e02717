"""The shape of the source: its layers, its packaging, and the examples in its docstrings."""

import ast
import doctest
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib import import_module
from importlib.util import resolve_name

import pytest
from conftest import ROOT

import eleusis

LAYERS = ["support", "grammar", "oracle", "inducer", "experiments", "api", "classroom", "cli"]
FILES = [*ROOT.glob("*.py"), *(file for layer in LAYERS for file in (ROOT / layer).rglob("*.py"))]


def dotted(path):
    return ".".join(["eleusis", *path.relative_to(ROOT).parts])


MODULES = {dotted(file.with_suffix("")).removesuffix(".__init__"): file for file in FILES}


def imports_of(module):
    """Our own modules that it imports, also inside a function or only for the type checker."""
    file, found = MODULES[module], set()
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), dotted(file.parent))
            for alias in node.names:
                found.add(name if (name := f"{base}.{alias.name}") in MODULES else base)
    return found & MODULES.keys()


IMPORTS = {module: imports_of(module) for module in MODULES}


def reached_from(package):
    waiting = [module for module in MODULES if module.startswith(f"eleusis.{package}")]
    reached = set()
    while waiting:
        new = IMPORTS[waiting.pop()] - reached
        reached |= new
        waiting += new
    return {module.removeprefix("eleusis.") for module in reached}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_up_the_list_only(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    assert {module.split(".")[0] for module in reached_from(layer)} <= set(allowed)


def test_no_import_goes_in_a_circle():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(MODULES)


def test_the_classroom_does_not_need_the_arena():
    assert not any(module.startswith("experiments") for module in reached_from("classroom"))


def test_learners_reach_neither_the_library_nor_a_secret():
    reached = reached_from("inducer")
    assert not any(module.startswith("grammar.library") for module in reached)
    of_the_oracle = {module.split(".")[1] for module in reached if module.startswith("oracle.")}
    assert of_the_oracle == {"views", "moves"}


def test_every_folder_is_packaged_and_says_what_it_is_for():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    packages = {dotted(file.parent) for file in FILES}
    assert set(project["tool"]["setuptools"]["packages"]) == packages
    assert all(import_module(package).__doc__ for package in packages)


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


@pytest.mark.parametrize(
    "module", [name for name, file in MODULES.items() if ">>>" in file.read_text(encoding="utf-8")]
)
def test_the_examples_in_the_source(module, folder):
    """An example may use the public names without importing them."""
    public = {name: getattr(eleusis, name) for name in eleusis.__all__}
    found = import_module(module)
    failed, tried = doctest.testmod(found, globs=public | vars(found))
    assert tried and not failed
