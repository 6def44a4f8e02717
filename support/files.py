"""The one place where users' files are read and written."""

import math
import os
import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from charset_normalizer import CharsetMatch, from_bytes

from .errors import EleusisError

LARGEST_FILE = 30_000_000  # bytes
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "utf_16_le"]
_CODE = (".py", ".txt", ".lark", ".so", ".pyd")


def is_file(name: str | os.PathLike[str]) -> bool:
    """Whether a name that may just as well be a rule or a layout is something to read."""
    try:
        path = Path(name).expanduser()
        return path.exists() and not path.is_dir()
    except (OSError, RuntimeError):
        return False


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            return read_stream(file, str(path))
    except (OSError, RuntimeError) as error:
        raise EleusisError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None


def read_stream(stream: IO[bytes], name: str) -> bytes:
    data = stream.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise EleusisError(f"{name} is too large: a file holds at most {LARGEST_FILE // 10**6} MB")
    return data


def read_text(path: str | os.PathLike[str]) -> str:
    return decode(read_bytes(path), str(path))


def decode(data: bytes, name: str) -> str:
    """Text as editors save it, with its line endings as \\n and without DOS's closing Ctrl-Z."""
    # The library ranks by likeness to prose, which a table of ♥ and ✓ lacks, so we take our order.
    found = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    ranked = sorted(found, key=lambda match: _ENCODINGS.index(match.encoding))
    text = next((str(match) for match in ranked if _is_text(match)), None)
    if text is None:
        raise EleusisError(f"{name} is not a text file; save it as plain text in UTF-8")
    return re.sub(r"\r\n?", "\n", text).removesuffix("\x1a")


def _is_text(match: CharsetMatch) -> bool:
    """Nearly any bytes are UTF-16, so without its BOM it must look like words."""
    return "\0" not in str(match) and (match.encoding != "utf_16_le" or match.chaos < 0.01)


def parse_toml(text: str, name: str) -> dict[str, Any]:
    with suppress(tomllib.TOMLDecodeError, RecursionError):
        return tomllib.loads(text)
    try:  # with the quotes and spaces of a word processor made plain
        return tomllib.loads(text.translate(str.maketrans("“”‘’\xa0", "\"\"'' ")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise EleusisError(f"{name} is not a TOML file: {error}") from None


def write_file(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write the whole file or leave the old one."""
    target = Path(path).expanduser()
    draft = target.parent / f".{target.name}.{os.getpid()}.part"
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(target)
    except OSError as error:
        raise EleusisError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def make_folder(path: Path) -> None:
    try:
        path.expanduser().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EleusisError(f"cannot make the folder {path}: {error.strerror}") from None


def code_in(*folders: Path) -> list[Path]:
    """Every file under these folders that can change what a program does."""
    return sorted(path for folder in folders for path in folder.rglob("*") if path.suffix in _CODE)
