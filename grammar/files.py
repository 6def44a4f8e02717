"""The one place where users' files are read and written."""

import codecs
import os
from contextlib import suppress
from pathlib import Path
from typing import IO

from .errors import EleusisError

LARGEST_FILE = 30_000_000  # bytes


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
    """Text as editors save it: UTF-8, UTF-16 or Windows-1252, with any line ending."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            if "\0" not in text:
                return text.removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    raise EleusisError(f"{name} is not a text file; save it as plain text")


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
