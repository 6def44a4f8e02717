"""Finds the files that hold someone's code or data, without running anything."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import find_spec
from modulefinder import ModuleFinder
from pathlib import Path

from ...support.errors import EleusisError
from ...support.files import code_in

_CLUTTER = re.compile(r"\..*|__pycache__|__MACOSX|Thumbs\.db|desktop\.ini")


def own_files(folder: Path) -> list[Path]:
    """Without what editors, archivers and Python leave behind."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return [f for f in files if not any(map(_CLUTTER.fullmatch, f.relative_to(folder).parts))]


def _linked_files(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Its own files, and those of the folders that it links to, as `checkpoints/latest` does."""
    yield from own_files(folder)
    above = (*above, folder.resolve())
    for link in (path for path in folder.rglob("*") if path.is_symlink() and path.is_dir()):
        if not any(one.is_relative_to(link.resolve()) for one in above):  # or it would never end
            yield from _linked_files(link, above)


def patterns_to_watch(names: Iterable[str], folder: Path) -> tuple[str, ...]:
    """Files, folders or patterns, as patterns that hold in any working folder."""
    patterns = []
    for name in names:
        given = Path(os.path.expanduser(name))  # noqa: PTH111 (it leaves ~nobody as it is)
        inside = glob.escape(str(given)) if os.path.lexists(folder / given) else given
        patterns.append(str(Path(glob.escape(str(folder.resolve())), inside)))
        files = [file for _, file in watched_files(patterns[-1:])]
        if not name or not files:
            raise EleusisError(f"watch: no file matches {name!r} in {folder.resolve()}")
        if locked := [file for file in files if not os.access(file, os.R_OK)]:
            raise EleusisError(f"watch: cannot read {locked[0]}")
    return tuple(patterns)


def watched_files(patterns: Iterable[str]) -> Iterator[tuple[str, Path]]:
    """Each file, with a name that stays the same when the experiment's folder moves."""
    # Path.glob takes no absolute pattern.
    matches = (glob.glob(pattern, recursive=True) for pattern in patterns)  # noqa: PTH207
    for match in sorted({Path(name) for some in matches for name in some}):
        if match.is_dir() and match.name != "__pycache__":
            files = sorted(_linked_files(match))
            yield from ((file.relative_to(match).as_posix(), file) for file in files)
        elif match.is_file() and match.parent.name != "__pycache__":
            yield match.name, match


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
