"""From an experiment file, flags or a dictionary to an experiment."""

import os
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from ...oracle.games import game_named
from ...support.errors import EleusisError, quoted, unknown
from ...support.files import read_text
from .calls import read_call
from .contestant import Limits
from .entrants import PROGRAM, Entrant, make_entrant, split_command
from .experiment import Experiment, Variant
from .rules import read_rules

DEFAULTS: dict[str, Any] = {
    "learners": [],
    "rules": ["classic/*"],
    "skip": "nothing",
    "games": ["solo"],
    "repeats": 3,
    "seed": 0,
    "table": False,
    "opponents": [],
    "deals": "seeded",
    **Limits()._asdict(),
    "prefix": "",
    "python": "",
}
_ONLY_FLAGS = ("workers", "out", "cluster")
_KINDS = {int: "a whole number", str: "text", dict: "a table, such as { depth = 3 }"}

_T = TypeVar("_T")


def read_settings(path: str | os.PathLike[str]) -> dict[str, Any]:
    text = read_text(path)
    with suppress(tomllib.TOMLDecodeError, RecursionError):
        return tomllib.loads(text)
    try:  # with the quotes and spaces of a word processor made plain
        return tomllib.loads(text.translate(str.maketrans("“”‘’\xa0", "\"\"'' ")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise EleusisError(f"{path} is not a TOML file: {error}") from None


def make_experiment(
    settings: Mapping[str, Any],
    folder: Path,
    entries: Sequence[Entrant] = (),
    flagged: Sequence[str] = (),
) -> Experiment:
    """`entries` play beside the learners of the settings.

    Paths start from `folder`; in settings that are `flagged` as typed, from the working folder.
    """
    home = {key: Path() if key in flagged else folder for key in DEFAULTS}
    for key in settings:
        if key in _ONLY_FLAGS:
            raise EleusisError(f"{key} changes no result, so it is a flag: --{key}")
    given = DEFAULTS | known_keys(settings, DEFAULTS, "setting")
    under = prefix_of(given), of_kind(given, "python", str)
    learners, opponents = (
        tuple(e for entry in listed(given[key]) for e in entrants_of(entry, home[key], *under))
        for key in ("learners", "opponents")
    )
    learners += tuple(entries)
    games = tuple(game for entry in listed(given["games"]) for game in variants_of(entry))
    for what, some in (("learner", learners), ("game", games)):
        _check_names(what, [one.name for one in some])
    table = given["table"]
    if given["deals"] not in ("seeded", "published"):
        raise unknown("kind of deals", str(given["deals"]), ("seeded", "published"))
    experiment = Experiment(
        learners=learners,
        games=games,
        repeats=_at_least(given, "repeats", 1),
        seed=of_kind(given, "seed", int),
        table=len(learners) if table is True else _at_least(given, "table", 1) if table else 1,
        opponents=opponents or (make_entrant("random", "random", {}, folder),),
        fill=not opponents,
        published_deals=given["deals"] == "published",
        limits=Limits(_seconds(given["seconds"]), _at_least(given, "memory", 1)),
        rules=read_rules(listed(given["rules"]), of_kind(given, "skip", str), home["rules"]),
    )
    _check_tables(experiment)
    return experiment


def prefix_of(settings: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(split_command(of_kind(DEFAULTS | dict(settings), "prefix", str)))


def _check_names(what: str, names: list[str]) -> None:
    if not names:
        raise EleusisError(f"name at least one {what}, in the experiment file or with --{what}s")
    for name, count in Counter(names).items():
        if count > 1:
            raise EleusisError(f"two {what}s are called {quoted(name)}; give each its own name")


def _check_tables(experiment: Experiment) -> None:
    if experiment.table > len(experiment.learners):
        raise EleusisError(f"a table of {experiment.table} needs that many learners")
    for game in experiment.games:
        alone = len(experiment.opponents_at(game)) + 1
        game_named(game.game).pack(experiment.table if experiment.shares_a_table(game) else alone)


def entrants_of(
    entry: object, folder: Path, prefix: tuple[str, ...] = (), python: str = ""
) -> Iterator[Entrant]:
    for name, learner, options in _swept(entry, "learner"):
        yield make_entrant(name, learner, options, folder, prefix, python)


def variants_of(entry: object) -> Iterator[Variant]:
    for name, given, options in _swept(entry, "game"):
        game = game_named(given)
        # Each seat names the rule at the end, which scores nothing but is measured.
        asked = {"guesses": True} if "guesses" in dict(game.defaults) else {}
        yield Variant(name, game.name, game.checked_options(asked | options))


def _swept(entry: object, what: str) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """The name, the learner or game, and the options, for each point of the sweep."""
    if not isinstance(entry, str | Mapping):
        raise EleusisError(f"a {what} is given as text, such as 'my.py:Mine' or 'solo', or a table")
    blank = {what: "", "name": "", "options": {}, "sweep": {}}
    given = blank | known_keys({what: entry} if isinstance(entry, str) else entry, blank, "key")
    head, options, sweep = read_call(of_kind(given, what, str))
    if not head:
        raise EleusisError(f"each of the {what}s needs a line that says which: {what} = ...")
    options |= of_kind(given, "options", dict)
    sweep |= of_kind(given, "sweep", dict)
    for key, values in sweep.items():
        if not isinstance(values, list) or not values:
            raise EleusisError(f"a sweep takes a list of values, as in {key} = [1, 2, 3]")
    name, shown = of_kind(given, "name", str), {}
    if not name and head.lower() == "llm":
        name = str(options.get("model", head))
    elif not name:
        name, shown = head.removeprefix(PROGRAM).strip(), options
    for values in product(*sweep.values()):
        point = dict(zip(sweep, values, strict=True))
        label = ", ".join(f"{key}={value}" for key, value in (shown | point).items())
        yield f"{name}({label})" if label else name, head, options | point


def listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def known_keys(given: Mapping[str, Any], known: Iterable[str], what: str) -> dict[str, Any]:
    for key in given:
        if key not in known:
            if what == "key" and key in DEFAULTS:
                raise EleusisError(f"move {key} above the first [[...]] line, or into options")
            raise unknown(what, str(key), known)
    return dict(given)


def of_kind(given: Mapping[str, Any], key: str, kind: type[_T]) -> _T:
    if type(given[key]) is not kind:
        raise EleusisError(f"{key} takes {_KINDS[kind]}, not {quoted(str(given[key]))}")
    return given[key]


def _at_least(given: Mapping[str, Any], key: str, least: int) -> int:
    if of_kind(given, key, int) < least:
        raise EleusisError(f"{key} is at least {least}")
    return given[key]


def _seconds(value: object) -> float:
    if not isinstance(value, int | float) or not 0 < value < 1e9:
        raise EleusisError("seconds takes a number above 0")
    return float(value)
