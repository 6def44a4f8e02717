"""Finds the files that hold someone's code, without running it."""

import re
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import find_spec
from modulefinder import ModuleFinder
from pathlib import Path

from ...support.files import code_in

_CLUTTER = re.compile(r"\..*|__pycache__|__MACOSX|Thumbs\.db|desktop\.ini")


def own_files(folder: Path) -> list[Path]:
    """Without what editors, archivers and Python leave behind."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return [f for f in files if not any(map(_CLUTTER.fullmatch, f.relative_to(folder).parts))]


def module_files(module: str, folder: Path) -> list[Path]:
    """The code of its whole package, found without importing it."""
    top = module.partition(".")[0]
    spec = top.isidentifier() and (PathFinder.find_spec(top, [str(folder)]) or find_spec(top))
    if not spec:
        return []
    places = spec.submodule_search_locations
    if places:
        return code_in(*map(Path, places))
    own = Path(spec.origin or top)
    return with_imports(own) if own.parent == folder else [own]


def with_imports(file: Path) -> list[Path]:
    """The file, and those beside it that it imports."""
    finder = ModuleFinder([str(file.parent)])
    with suppress(Exception):  # broken code is found out when it is run
        finder.run_script(str(file))
    found = (vars(module)["__file__"] for module in finder.modules.values())
    return [file, *(Path(name) for name in found if name)]


def split_reference(learner: str) -> tuple[str, str]:
    """The file or module, and the name in it, if one is given."""
    where, _, name = learner.rpartition(":")
    return (where, name) if where and name.replace(".", "_").isidentifier() else (learner, "")
