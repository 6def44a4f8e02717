"""The public functions that join several packages. The arena loads only when it is needed."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias
from warnings import warn

from .experiments.reports.results import Results
from .experiments.rounds import distinct, run_round
from .grammar.errors import require
from .grammar.layout import Layout
from .grammar.readers.files import read_layout
from .grammar.rule import Rule
from .inducer.learner import Learner
from .inducer.players.player import Player
from .oracle.game import Options
from .oracle.games import game_named
from .oracle.record_files import layouts_in
from .oracle.records import Record
from .support.errors import missing_extra
from .support.files import read_bytes

if TYPE_CHECKING:
    import gymnasium

    from .experiments.environments.text import TextEnv

File: TypeAlias = str | os.PathLike[str]


def play_round(
    game: str,
    rule: Rule | None,
    players: Sequence[Player | Learner | str],
    *,
    seed: int = 0,
    options: Options | None = None,
) -> Record:
    """Play one round of any game, seated from the dealer's left. Dominoes take None as rule.

    A player that is given as an instance is then shown the record, by `round_ended`.

    >>> play_round("solo", parse_rule("card is red"), ["sparc"], seed=1).guesses[-1][1]
    'card is red'
    """
    from .experiments.arena.naming import Variant, one_entrant
    from .experiments.seating import seated

    rule, found = rule and require(rule, Rule), game_named(game)
    players = [players] if isinstance(players, str) else players
    names = distinct([who if isinstance(who, str) else type(who).__name__ for who in players])
    named = [one_entrant(who) if isinstance(who, str) else who for who in players]
    variant = Variant(game, found.name, found.checked_options(options or {}))
    with seated(dict(zip(names, named, strict=True)), variant, seed) as table:
        record = run_round(game, rule, "dealer", table, seed, options)
    for who in players:
        if isinstance(who, Player | Learner):
            who.round_ended(record)
    return record


def run_experiment(
    experiment: File | Mapping[str, Any],
    out: File,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    update: bool = False,
    at_once: int | None = None,
) -> Results:
    """Run or resume an experiment, given as a TOML file or as a dictionary with the same keys."""
    from .experiments.arena.backends import AT_ONCE, RunOptions
    from .experiments.arena.coordinator import run
    from .experiments.arena.experiment import make_experiment
    from .experiments.arena.settings import read_settings

    if isinstance(experiment, Mapping):
        made = make_experiment(experiment)
    else:
        made = make_experiment(read_settings(experiment), Path(experiment).expanduser().parent)
    for reading in made.readings:
        warn(reading, stacklevel=2)
    at_once = AT_ONCE if at_once is None else at_once
    return run(made, out, RunOptions(workers, cluster, update, at_once=at_once))


def evaluate_records(
    records: File | Record | Sequence[File | Record],
    learners: str | Sequence[str | Mapping[str, Any]] = "bayes",
    *,
    seed: int = 0,
    workers: int | None = None,
) -> list[dict[str, Any]]:
    """Replay finished games to learners: a row for each learner and play.

    A file holds our own records, or is a `results.json` of the public benchmark.
    """
    from .experiments.arena.evaluating import evaluate, play_rows, read_games
    from .experiments.arena.naming import entrants_of
    from .experiments.arena.settings import listed

    entrants = [entrant for entry in listed(learners) for entrant in entrants_of(entry)]
    return play_rows(evaluate(read_games(listed(records)).named, entrants, seed, workers))


def make_solo_env(**settings: Any) -> "gymnasium.Env[dict[str, Any], Any]":
    """Solo for Gymnasium. It takes `rules`, `candidates`, `render_mode` and Solo's options."""
    try:
        import gymnasium
    except ImportError:
        raise missing_extra("the environment", "gym") from None
    from .experiments.environments.registration import ID, register

    register()
    return gymnasium.make(ID, **settings)


def make_text_env(game: str = "solo", rules: object = "benchmark/*", **settings: Any) -> "TextEnv":
    """One seat of a card game, for a language model: `reset` gives a prompt, `step` takes a reply.

    It takes `preset`, `deals`, `opponents`, the style of the prompts and the game's options.
    """
    from .experiments.environments.text import TextEnv

    return TextEnv(game, rules, **settings)


def load_layout(path: File, round: int | None = None) -> Layout:
    """From our notation, a UMBC board, a CSV, TSV or .xlsx log, or a round of a game record."""
    return read_layout(read_bytes(path), str(path), round, layouts_in)
