"""Replays finished games to learners, so that all of them see the same evidence."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import prod
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from ...grammar.analysis.survey import QUICK_BUDGET
from ...grammar.cards import spell
from ...grammar.constraints import constraints
from ...inducer.learner import behave_alike
from ...oracle.record_files import read_records
from ...oracle.records import Record, played_by
from ...support.errors import EleusisError
from ...support.files import read_text
from ...support.seeds import derived_seed
from ...support.workers import Workers
from ..published_results import PublishedRun, is_published, read_published
from .contestant import Limits
from .entrants import Entrant
from .measures import bits, entropy
from .naming import variants_of
from .protocol import Forfeit, Pending
from .remote import Remote
from .trial import try_seating
from .warm import RunContext, contestant_for, new_run


class Games(NamedTuple):
    named: list[tuple[str, Record]]
    runs: list[PublishedRun]  # the public benchmark's files, whose rounds are in `named` too


def read_games(sources: Sequence[str | os.PathLike[str] | Record]) -> Games:
    """A folder stands for the .json files in it."""
    games = Games([], [])
    for number, source in enumerate(sources, 1):
        if isinstance(source, Record):
            games.named.append((f"record {number}", source))
            continue
        folder = Path(source).expanduser()
        for file in sorted(folder.glob("*.json")) if folder.is_dir() else [source]:
            if is_published(text := read_text(file)):
                run = read_published(text, str(file), [other.player for other in games.runs])
                games.runs.append(run)
                games.named.extend((one.name, one.record) for one in run.rounds)
            else:
                rounds = enumerate(read_records(text, str(file)), 1)
                games.named.extend((f"{file}#{place}", record) for place, record in rounds)
    return games


def evaluate(
    games: Sequence[tuple[str, Record]], entrants: Sequence[Entrant], seed: int, workers: int | None
) -> Iterator[dict[str, Any]]:
    """For each learner and named game in turn, a summary with a row for each play under `plays`."""
    for name, record in games:
        if not record.rule:
            raise EleusisError(f"{name} is a game of {record.game}, which has no rule to learn")
    for entrant in entrants:
        if not entrant.may_hold_beliefs:
            raise EleusisError(f"{entrant.name} is a player: it has no beliefs to evaluate")
    try_seating(entrants, next(variants_of("delfy")), seats=1)
    work = partial(_evaluate, derived_seed(seed, "evaluate"), new_run(Limits()))
    with Workers(workers) as processes:
        tasks = [processes.submit(work, entrant, *game) for entrant in entrants for game in games]
        yield from (task.result() for task in tasks)


def _evaluate(
    seed: int, context: RunContext, entrant: Entrant, name: str, record: Record
) -> dict[str, Any]:
    plays, fault = [], None
    try:
        remote = Remote(contestant_for(entrant, context), seed, next(variants_of("delfy")))
        plays = list(_plays(remote, record))
    except Forfeit as error:
        fault = str(error)
    except Pending as left:
        raise EleusisError(f"{entrant.name} cannot go on: {left.reason}") from None
    return {
        "learner": entrant.name,
        "game": name,
        "log_loss": fmean(play["log_loss"] for play in plays) if plays else None,
        "first_had_rule": next((play["play"] for play in plays if play["has_rule"]), None),
        "fault": fault,
        "plays": plays,
    }


def _plays(remote: Remote, record: Record) -> Iterator[dict[str, Any]]:
    """The starter is play 0. A no-play has a row for each of its cards."""
    assert record.rule
    by = ["" if seat is None else record.players[seat] for seat in played_by(record)]
    for constraint in constraints(record.layout):
        before = constraint.trials[0].layout
        chances = remote.chances(before)
        if chances is None:
            raise Forfeit("protocol", "it is a player, and has no beliefs to evaluate")
        chance = prod(remote.predict(at, [card])[0] for at, card in constraint.trials)
        after = before.add(constraint.event)
        best = remote.hypotheses(after, 1)
        yield {
            "play": constraint.number - 1,
            "by": by[constraint.number - 1],
            "cards": spell(trial.card for trial in constraint.trials),
            "accepted": constraint.accepted,
            "chance": round(chance, 6),
            "log_loss": round(bits(chance if constraint.accepted else 1 - chance), 6),
            "information": round(entropy(chance), 6),
            "most_information": round(max(map(entropy, chances)), 6),
            "hypothesis": str(best[0].rule) if best else None,
            "has_rule": any(behave_alike(record.rule, h.rule, after, QUICK_BUDGET) for h in best),
        }


def play_rows(evaluated: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    rows = []
    for one in evaluated:
        if one["fault"]:
            raise EleusisError(f"{one['learner']} failed on {one['game']}; {one['fault']}")
        rows += [{"learner": one["learner"], "game": one["game"]} | play for play in one["plays"]]
    return rows
