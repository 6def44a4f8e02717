"""Keeps what is slow to build in the user's cache folder. Any trouble there means building anew."""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import numpy as np
from platformdirs import user_cache_path

from ...support.errors import EleusisError
from ...support.files import code_in, write_file

_T = TypeVar("_T")


def cached(name: str, build: Callable[[], _T]) -> _T:
    folder = Path(os.environ.get("ELEUSIS_CACHE") or user_cache_path("eleusis-lab", False))
    path, source = folder / f"{name}.pickle", _source()
    with suppress(OSError):
        stored = memoryview(path.read_bytes())
        if stored[:32] == _seal(source, stored[32:]):  # neither stale nor damaged
            return pickle.loads(stored[32:])
    built = build()
    content = pickle.dumps(built)
    with suppress(OSError, EleusisError):
        folder.mkdir(parents=True, exist_ok=True)
        write_file(path, _seal(source, content) + content)
    return built


def _seal(source: bytes, content: bytes | memoryview) -> bytes:
    return sha256(source + sha256(content).digest()).digest()


def _source() -> bytes:
    """All that could change what is built."""
    bayes = Path(__file__).parent
    files = code_in(bayes, bayes.parents[1] / "grammar")
    versions = f"{sys.version_info[:2]} {np.__version__}".encode()
    return sha256(b"".join([versions, *(path.read_bytes() for path in files)])).digest()
