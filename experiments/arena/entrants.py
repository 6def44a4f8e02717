"""An entrant is a learner as the arena knows it: a name, where its code is, and its options."""

import json
import os
import shlex
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from ...inducer.players.language_model import Provider
from ...inducer.registry import PLAYERS, make_player
from ...support.errors import EleusisError, did_you_mean, missing_extra, quoted
from ...support.files import code_in, read_text
from ...support.processes import serving
from .sources import module_files, own_files, with_imports

PROGRAM, LLM = "program:", "llm"
_PACKAGE = Path(__file__).parents[2]


@dataclass(frozen=True)
class Entrant:
    """`learner` is `bayes`, `my.py:Mine`, `module:Class`, `program:COMMAND` or `llm`.

    It runs in `folder`. All of that folder is a `submission`'s own. `digest` stands for its code.
    """

    name: str
    learner: str
    folder: str
    options_json: str = "{}"
    prefix: tuple[str, ...] = ()
    python: str = ""
    submission: bool = False
    digest: str = ""

    @property
    def options(self) -> dict[str, Any]:
        return json.loads(self.options_json)

    @property
    def path(self) -> Path:
        return Path(self.folder)

    @property
    def kind(self) -> Literal["ours", "llm", "program", "python"]:
        if self.learner in PLAYERS:
            return "ours"
        if self.learner == LLM:
            return "llm"
        return "program" if self.learner.startswith(PROGRAM) else "python"

    @property
    def command(self) -> list[str]:
        prefix = [word.replace("{folder}", self.folder) for word in self.prefix]
        if self.kind == "program":
            return [*prefix, *split_command(self.learner.removeprefix(PROGRAM))]
        return [*prefix, *serving(f"{__package__}.host", self.python)]

    def to_json(self) -> dict[str, Any]:
        return {"learner": self.learner, "options": self.options, "digest": self.digest}


def make_entrant(
    name: str,
    learner: str,
    options: Mapping[str, Any],
    folder: Path,
    prefix: tuple[str, ...] = (),
    python: str = "",
) -> Entrant:
    """Checks what can be checked without running the entrant's code."""
    learner = learner.lower() if learner.lower() in (*PLAYERS, LLM) else learner
    entrant, options = Entrant(name, learner, str(folder.resolve())), dict(options)
    if entrant.kind == "ours":
        if options:
            make_player(learner, 0, **options)
    elif entrant.kind == "llm":
        if isinstance(options.get("prompt"), str):
            options["prompt"] = read_text(folder / Path(options["prompt"]).expanduser())
        Provider.of(options)
        if not find_spec("openai"):
            raise missing_extra("a language model", "llm")
    else:
        entrant = replace(entrant, prefix=prefix, python=python if prefix else "")
        _check_code(entrant)
    try:
        entrant = replace(entrant, options_json=json.dumps(options, sort_keys=True))
    except TypeError:
        raise EleusisError(f"the options of {name} must be numbers, text or lists") from None
    return replace(entrant, digest=digest(entrant))


def _check_code(entrant: Entrant) -> None:
    folder, (where, _) = entrant.path, split_reference(entrant.learner)
    if entrant.kind == "program" or entrant.prefix:
        check_program(entrant.command[:1], folder)
    if entrant.kind == "program":
        return
    if where.endswith(".py"):
        if not (folder / Path(where).expanduser()).is_file():
            raise EleusisError(f"there is no file {where} in {folder}")
    elif not entrant.prefix and not module_files(where, folder):
        advice = did_you_mean(where, PLAYERS) or (
            f"give one of {', '.join(PLAYERS)}, or my.py:Mine, module:Class, program:COMMAND or llm"
        )
        raise EleusisError(f"there is no learner or module called {quoted(where)}; {advice}")


def check_program(command: list[str], folder: Path) -> None:
    if not command:
        raise EleusisError("give a command after program:, as in 'program:node mine.js'")
    if not shutil.which(command[0]) and not (folder / command[0]).is_file():
        raise EleusisError(f"there is no program called {quoted(command[0])}")


def split_reference(learner: str) -> tuple[str, str]:
    """The file or module, and the name in it, if one is given."""
    where, _, name = learner.rpartition(":")
    return (where, name) if where and name.replace(".", "_").isidentifier() else (learner, "")


def split_command(command: str) -> list[str]:
    try:  # on Windows a backslash belongs to a path
        return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise EleusisError(f"cannot read the command {quoted(command)}: {error}") from None


def digest(entrant: Entrant) -> str:
    """It changes when the entrant's code does."""
    total = sha256(repr((entrant.prefix, entrant.python)).encode())
    for path in sorted(set(_files(entrant))):
        with suppress(OSError):
            total.update(os.fsencode(path.name) + sha256(path.read_bytes()).digest())
    return total.hexdigest()[:16]


def _files(entrant: Entrant) -> Iterable[Path]:
    folder = entrant.path
    if entrant.submission:
        return own_files(folder)
    if entrant.kind == "ours":
        return code_in(*(_PACKAGE / part for part in ("support", "grammar", "oracle", "inducer")))
    if entrant.kind == "llm":
        return [_PACKAGE / "inducer" / "players" / "prompt.txt"]
    if entrant.kind == "program":
        return [folder / word for word in entrant.command[len(entrant.prefix) :]]
    where, _ = split_reference(entrant.learner)
    if where.endswith(".py"):
        return with_imports(folder / Path(where).expanduser())
    return module_files(where, folder)
