"""An entrant is a learner or a player as a user names it. Each kind of entrant is one class."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any, ClassVar, Self, TypeAlias

from ...grammar.layout import Layout
from ...inducer.learner import Learner
from ...inducer.players.language_model import LanguageModel, Relay, directly, read_options
from ...inducer.players.learner_player import learner_of
from ...inducer.players.player import Player
from ...inducer.players.provider import KEY_VARIABLE, require_client
from ...inducer.registry import DOMINO_PLAYERS, PLAYERS, make_player
from ...inducer.text import prompts
from ...oracle.games import has_secret
from ...support.errors import EleusisError, did_you_mean, located, quoted
from ...support.files import code_in, read_text
from ...support.processes import serving
from ...support.programs import check_program, find_program, split_command
from ..presets import PRESETS
from .loading import load
from .sources import module_files, own_files, split_reference, watched_files, with_imports

PROGRAM = "program:"
_PACKAGE = Path(__file__).parents[2]

# Makes a new one for each round, from a seed and the game in words.
Maker: TypeAlias = Callable[[int, str], Learner | Player]


@dataclass(frozen=True)
class Entrant:
    """`learner` says where its code is, and it runs in `folder`, under any `prefix`.

    In a `submission`, all of that folder is its own. `digest` stands for its code in a run, and for
    the files that match the patterns in `watch`.

    >>> entrant = make_entrant("careful", "bayes", {"noise": 0.02}, Path())
    >>> type(entrant).__name__, entrant.options, entrant.has_provider
    ('BuiltIn', {'noise': 0.02}, False)
    """

    name: str
    learner: str
    folder: str
    options_json: str = "{}"
    prefix: tuple[str, ...] = ()
    python: str = ""
    submission: bool = False
    digest: str = ""
    watch: tuple[str, ...] = ()

    is_ours: ClassVar[bool] = False  # outside the arena, it needs no process of its own
    is_hosted: ClassVar[bool] = True  # host.py speaks the protocol for it
    has_provider: ClassVar[bool] = False  # which it waits on, in the referee's own process
    may_improve: ClassVar[bool] = True  # so in a series its rounds must be played in order
    may_hold_beliefs: ClassVar[bool] = True
    costs_money: ClassVar[bool] = False  # so a check of it is kept short
    is_users_code: ClassVar[bool] = True  # which may be broken, and may read the user's files

    @staticmethod
    def label(learner: str, options: Mapping[str, Any]) -> tuple[str, Mapping[str, Any]]:
        """What to call it if the user does not: a name, and the options to show beside that."""
        return learner.removeprefix(PROGRAM).strip(), options

    @property
    def options(self) -> dict[str, Any]:
        return json.loads(self.options_json)

    @property
    def deciding_options(self) -> dict[str, Any]:
        """Those that may change how it plays."""
        return self.options

    @property
    def path(self) -> Path:
        return Path(self.folder)

    @property
    def working_folder(self) -> str | None:
        """None if any will do, as on a cluster's worker that does not have the user's."""
        return self.folder if self.is_users_code or self.prefix else None

    @property
    def file(self) -> str:
        """The Python file that it names, if any."""
        where, _ = split_reference(self.learner)
        return where if self.is_hosted and where.endswith(".py") else ""

    @property
    def key_variables(self) -> tuple[str, ...]:
        """The environment variables that only this entrant may read."""
        return ()

    @property
    def command(self) -> list[str]:
        return [*(word.replace("{folder}", self.folder) for word in self.prefix), *self._command()]

    def _command(self) -> list[str]:
        return serving(f"{__package__}.host", self.python)

    def checked(self) -> Self:
        """Checks what can be checked without running a user's code, and gives it ready to run."""
        raise NotImplementedError

    def check_games(self, games: Sequence[str]) -> None:
        """Refuses if it is known to play none of them."""

    def caution_at(self, game: str) -> str:
        """A warning, if it is known to have no strategy for that game."""
        return ""

    def code(self) -> Iterable[Path]:
        """The files that decide how it plays."""
        raise NotImplementedError

    def with_style(self, style: Mapping[str, Any]) -> Self:
        """With these defaults for its prompts, if it is prompted."""
        return self

    def load(self, relay: Relay = directly) -> Maker:
        """Runs its code in this process. The `relay` is for its requests to a provider."""
        raise NotImplementedError

    def warm_up(self, make: Maker) -> None:
        """Does what is slow only the first time, outside the limit for a move."""

    def notes(self, player: Player) -> dict[str, Any]:
        """What to store with the move that its player has just made."""
        return {}

    def with_digest(self) -> Self:
        """The digest changes when the entrant's code does, or a file that is watched."""
        total = sha256(repr((self.prefix, self.python)).encode())
        code = sorted(set(own_files(self.path) if self.submission else self.code()))
        for name, path in [*((path.name, path) for path in code), *watched_files(self.watch)]:
            with suppress(OSError), path.open("rb") as file:
                total.update(os.fsencode(name) + file_digest(file, "sha256").digest())
        return replace(self, digest=total.hexdigest()[:16])

    def to_json(self) -> dict[str, Any]:
        return {"learner": self.learner, "options": self.deciding_options, "digest": self.digest}


class BuiltIn(Entrant):
    """One of ours, such as `bayes`."""

    is_ours, is_users_code, may_improve = True, False, False

    def checked(self) -> Self:
        if self.options:
            make_player(self.learner, 0, **self.options)
        return replace(self, learner=self.learner.lower(), prefix=(), python="")

    def check_games(self, games: Sequence[str]) -> None:
        if self.learner in DOMINO_PLAYERS and all(map(has_secret, games)):
            raise EleusisError(f"{self.name} cannot play {games[0]}: it plays only dominoes")

    def caution_at(self, game: str) -> str:
        if self.learner in DOMINO_PLAYERS and has_secret(game):
            return f"At {game}, {self.name} only makes the first legal move."
        if self.learner not in (*DOMINO_PLAYERS, "random") and not has_secret(game):
            return f"At {game}, {self.name} only moves at random."
        return ""

    def code(self) -> Iterable[Path]:
        return code_in(*(_PACKAGE / part for part in ("support", "grammar", "oracle", "inducer")))

    def load(self, relay: Relay = directly) -> Maker:
        return lambda seed, how: make_player(self.learner, seed, **self.options)

    def warm_up(self, make: Maker) -> None:
        if learner := learner_of(make(0, "")):
            learner.hypotheses(Layout.parse("5H 6C [KS]"), 1)


class PythonCode(Entrant):
    """A user's learner, player or classifier: `my.py:Mine` or `module:Class`."""

    def checked(self) -> Self:
        where, _ = split_reference(self.learner)
        if self.prefix:
            check_program(self.command[0], self.path)
        if self.file and not (self.path / Path(self.file).expanduser()).is_file():
            raise EleusisError(f"there is no file {self.file} in {self.path}")
        if not (self.file or self.prefix or module_files(where, self.path)):
            ways = f"{', '.join(PLAYERS)}, or my.py:Mine, module:Class, program:COMMAND or llm"
            advice = did_you_mean(where, PLAYERS) or f"give one of {ways}"
            raise EleusisError(f"there is no learner or module called {quoted(where)}; {advice}")
        return self

    def code(self) -> Iterable[Path]:
        if self.file:
            return with_imports(self.path / Path(self.file).expanduser())
        return module_files(split_reference(self.learner)[0], self.path)

    def load(self, relay: Relay = directly) -> Maker:
        make = load(self.learner, self.options)
        return lambda seed, how: make(seed)


class Program(Entrant):
    """`program:COMMAND`, in any language. It speaks the protocol itself."""

    is_hosted = False

    def _command(self) -> list[str]:
        return split_command(self.learner.removeprefix(PROGRAM))

    def checked(self) -> Self:
        if not self._command():
            raise EleusisError("give a command after program:, as in 'program:node mine.js'")
        check_program(self.command[0], self.path)
        return self

    def code(self) -> Iterable[Path]:
        words = self._command()
        program = find_program(words[0], self.path)  # on Windows, ./mine may be mine.exe
        own = [program] if program and program.parent == (self.path / words[0]).parent else []
        return [*own, *(self.path / word for word in words)]


class Model(Entrant):
    """`llm(address=..., model=...)`. Its provider has a time-out of its own."""

    may_hold_beliefs = is_users_code = False
    has_provider = costs_money = True

    @staticmethod
    def label(learner: str, options: Mapping[str, Any]) -> tuple[str, Mapping[str, Any]]:
        return str(options.get("model", learner)), {}

    @property
    def key_variables(self) -> tuple[str, ...]:
        return (self.options.get("key_variable", KEY_VARIABLE),)

    @property
    def deciding_options(self) -> dict[str, Any]:
        """So that more patience, or another key, costs no round that has been paid for."""
        connection = ("timeout", "retries", "key_variable")
        return {name: value for name, value in self.options.items() if name not in connection}

    def with_style(self, style: Mapping[str, Any]) -> Self:
        return replace(self, options_json=json.dumps({**style, **self.options}, sort_keys=True))

    def checked(self) -> Self:
        options = self.options
        if options.get("preset") in list(PRESETS):  # any other may be the provider's own
            raise EleusisError("a preset sets the game too, so give it to arena run as --preset")
        if isinstance(options.get("prompt"), str):
            options["prompt"] = read_text(self.path / Path(options["prompt"]).expanduser())
        with located("llm"):
            read_options(options)
        require_client()
        return replace(self, learner="llm", options_json=json.dumps(options), prefix=(), python="")

    def code(self) -> Iterable[Path]:
        return prompts.FILES

    def load(self, relay: Relay = directly) -> Maker:
        require_client()
        provider, style = read_options(self.options)
        return lambda seed, how: LanguageModel(provider, style, how, relay)

    def notes(self, player: Player) -> dict[str, Any]:
        return player.notes if isinstance(player, LanguageModel) else {}


_BY_NAME: dict[str, type[Entrant]] = {"llm": Model, **dict.fromkeys(PLAYERS, BuiltIn)}


def kind_of(learner: str) -> type[Entrant]:
    return Program if learner.startswith(PROGRAM) else _BY_NAME.get(learner.lower(), PythonCode)


def make_entrant(
    name: str,
    learner: str,
    options: Mapping[str, Any],
    folder: Path,
    prefix: tuple[str, ...] = (),
    python: str = "",
) -> Entrant:
    try:
        stored = json.dumps(options, sort_keys=True)
    except TypeError:
        raise EleusisError(f"the options of {name} must be numbers, text or lists") from None
    return kind_of(learner)(name, learner, str(folder.resolve()), stored, prefix, python).checked()
