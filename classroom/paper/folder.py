"""Saves the sheets in a folder, and loses nothing that the user keeps there."""

from collections.abc import Sequence
from itertools import count
from os.path import lexists
from pathlib import Path

from ...support.errors import EleusisError
from ...support.files import make_folder, read_bytes, write_file
from .sheets import Sheet
from .stamps import is_unedited, may_be_unedited


def save_sheets(sheets: Sequence[Sheet], folder: Path) -> list[str]:
    """All of them, or none if a file is in the way. Returns what the user should know."""
    paths = [folder / sheet.file for sheet in sheets]
    there = {path: _text(path) for path in paths if lexists(path.expanduser())}
    doubtful = [path for path, text in there.items() if not is_unedited(path.name, text)]
    if in_the_way := [
        path.name for path in doubtful if not may_be_unedited(path.name, there[path])
    ]:
        raise EleusisError(
            f"{folder} holds {', '.join(in_the_way)}, which sheets did not write or you have "
            "edited since; nothing was written. Move what you want to keep, or choose another --out"
        )
    make_folder(folder)
    copies = [_keep_a_copy(path).name for path in doubtful]
    for path, sheet in zip(paths, sheets, strict=True):
        write_file(path, sheet.html)
    if not copies:
        return []
    return [f"An earlier version's pages are kept, in case you edited them: {', '.join(copies)}."]


def _text(path: Path) -> str:
    """Empty for what cannot be a page. Git or a copy to Windows may change the line endings."""
    try:
        is_file = path.expanduser().is_file()
        return read_bytes(path).decode().replace("\r\n", "\n") if is_file else ""
    except (EleusisError, OSError, UnicodeDecodeError):
        return ""


def _keep_a_copy(path: Path) -> Path:
    names = (path.with_suffix(f".old{number or ''}.html") for number in count())
    copy = next(name for name in names if not lexists(name.expanduser()))
    write_file(copy, read_bytes(path))
    return copy
