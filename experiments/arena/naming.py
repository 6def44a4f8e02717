"""The one way to name a player or a game: `bayes(noise=0|0.02)`, or a table with the same parts."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field

from ...oracle.games import game_named
from ...support.errors import EleusisError, quoted
from ...support.validation import validated
from ..presets import NO_PRESET, Preset
from .entrants import PROGRAM, Entrant, kind_of, make_entrant
from .settings import Names, Settings
from .sources import patterns_to_watch


class Variant(NamedTuple):
    """A game with its options, under the name that the results give it."""

    name: str
    game: str
    options: dict[str, int]

    @property
    def edition(self) -> dict[str, int]:
        """Of the game's rulings, to be stored with a run. The first goes unsaid."""
        latest = getattr(game_named(self.game), "latest_edition", 1)
        return {"edition": latest} if latest > 1 else {}


class _Entry(BaseModel, extra="forbid"):
    name: str = ""
    options: dict[str, Any] = {}
    sweep: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}


class _Watching(BaseModel):
    watch: Names = []


def entrants_of(
    entry: object, folder: Path = Path(), prefix: tuple[str, ...] = (), python: str = ""
) -> Iterator[Entrant]:
    """One, or several for a sweep. Paths start from `folder`.

    >>> [entrant.name for entrant in entrants_of("bayes(noise=0|0.02)")]
    ['bayes(noise=0)', 'bayes(noise=0.02)']
    """
    watch: tuple[str, ...] = ()
    if isinstance(entry, Mapping):
        watch = patterns_to_watch(validated(_Watching, dict(entry)).watch, folder)
        entry = {key: value for key, value in entry.items() if key != "watch"}
    for named in _swept(entry, "learner", lambda head, given: kind_of(head).label(head, given)):
        yield replace(make_entrant(*named, folder, prefix, python if prefix else ""), watch=watch)


def one_entrant(entry: object) -> Entrant:
    first, *others = entrants_of(entry)
    if others:
        raise EleusisError("name one learner here; eleusis arena run takes a sweep")
    return first


def variants_of(entry: object, preset: Preset = NO_PRESET) -> Iterator[Variant]:
    """Each seat names the rule at the end, which scores nothing but is measured."""
    for name, head, options in _swept(entry, "game", lambda head, given: (head, given)):
        game = game_named(head)
        options = {**preset.options_of(game.name), **options}
        yield Variant(name, game.name, game.with_guesses(options))


def _swept(
    entry: object, what: str, label: Callable[[str, dict[str, Any]], tuple[str, Mapping[str, Any]]]
) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """For each point of the sweep: its name, the learner or game, and the options."""
    if not isinstance(entry, str | Mapping):
        raise EleusisError(f"a {what} is given as text, such as 'my.py:Mine' or 'solo', or a table")
    table = {what: entry} if isinstance(entry, str) else dict(entry)
    if misplaced := [key for key in table if key in Settings.model_fields]:
        raise EleusisError(f"move {misplaced[0]} above the first [[...]] line, or into options")
    text = table.pop(what, "")
    head, options, sweep = read_call(text if isinstance(text, str) else "")
    if not head:
        raise EleusisError(f'each of the {what}s needs a line that says which: {what} = "..."')
    given = validated(_Entry, table)
    options, sweep = options | given.options, sweep | given.sweep
    name, shown = (given.name, {}) if given.name else label(head, options)
    for values in product(*sweep.values()):
        point = dict(zip(sweep, values, strict=True))
        inside = ", ".join(f"{key}={value}" for key, value in {**shown, **point}.items())
        yield f"{name}({inside})" if inside else name, head, options | point


def read_call(text: str) -> tuple[str, dict[str, Any], dict[str, list[Any]]]:
    """`bayes(noise=0|0.02)` as its name, its options, and the options that it sweeps over."""
    call = re.fullmatch(r"([^()]*?)\s*\((.*)\)", text.strip(), re.DOTALL)
    if not call or text.startswith(PROGRAM):
        return text.strip(), {}, {}
    try:
        node = ast.parse(f"f({call[2]})", mode="eval").body
        if not isinstance(node, ast.Call) or node.args:
            raise ValueError
        values = {str(keyword.arg): _values(keyword.value) for keyword in node.keywords}
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise EleusisError(
            f"cannot read the options in {quoted(text)}; write them like "
            "name(depth=3, kernel='rbf'), or name(depth=3|5|8) for a sweep"
        ) from None
    options = {name: some[0] for name, some in values.items() if len(some) == 1}
    return call[1], options, {name: some for name, some in values.items() if len(some) > 1}


def _values(node: ast.expr) -> list[Any]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        return _values(node.left) + _values(node.right)
    if isinstance(node, ast.Name):
        return [{"true": True, "false": False}.get(node.id, node.id)]
    return [ast.literal_eval(node)]
