"""What a model believed in a run of the public benchmark, by the arena's own measures."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from ...grammar.errors import RuleError
from ...oracle.games.solo import Solo
from ...oracle.records import Record
from ...support.errors import EleusisError
from ..beliefs import judge_beliefs, rule_in
from ..published_results import PublishedRound, PublishedRun, Statement, leave_out, rule_of_code
from ..turns import Turn, turns_of
from .beliefs import belief_figures, information_figures, place_in_sample
from .summary import Row, forecasts_in
from .turn_rows import played_turns

# Those of the arena's columns that the file has the facts for.
_PLAYED = ("layout", "hand", "move", "accepted", "guess", "guess_right")
_WEIGHED = ("information", "best_information")


class _Reading(NamedTuple):
    read_as: str | None = None  # in our language
    read_from: str | None = None


def model_beliefs(run: PublishedRun, every_turn: bool = False) -> Row:
    """The run's figures, with each round's under `games` and each turn's under its `turns`.

    With `every_turn`, a turn also has its play and its information, which is slow to weigh.
    """
    kept, games = [], []
    for one in run.rounds:
        try:
            games.append(_game(run, one, every_turn))
            kept.append(one)
        except EleusisError as error:
            leave_out(run, one.name, error)
    if not games:
        raise EleusisError(f"{run.file} holds no round that can be judged")
    seats = [game | {"beliefs": game, "forecasts": forecasts_in(game["turns"])} for game in games]
    turns = [turn for game in games for turn in game["turns"]]
    sample = sorted(kept, key=lambda one: place_in_sample(one.rule, one.repeat))
    return (
        {"learner": run.player, "file": run.file, "options": run.options}
        | belief_figures(seats)
        | information_figures(map(_chosen_turns, sample))
        | {
            "verdicts_checked": sum(turn["disputed"] is not None for turn in turns),
            "verdicts_disputed": sum(bool(turn["disputed"]) for turn in turns),
            "planned": run.planned,
            "left_out": run.left_out,
            "games": games,
        }
    )


def model_turns(models: Sequence[Row]) -> list[Row]:
    return [
        {"learner": model["learner"], "game": game["game"], "rule": game["rule"]} | turn
        for model in models
        for game in model["games"]
        for turn in game["turns"]
    ]


def _game(run: PublishedRun, one: PublishedRound, every_turn: bool) -> Row:
    record, readings = one.record, [_reading(said, one.statements) for said in one.statements]
    stated = [
        {"tentative_rule": reading.read_as or said.rule, "confidence": said.confidence}
        for said, reading in zip(one.statements, readings, strict=True)
    ]
    beliefs, figures = judge_beliefs(record, 0, stated)
    if figures.first_had_rule:  # by the file's count, in which lost turns have a number
        first = one.statements[figures.first_had_rule - 1].turn
        no_stakes = Solo.no_stakes_score(Solo.checked_options(run.options), first)
        figures = figures._replace(first_had_rule=first, no_stakes_score=no_stakes)
    turns = []
    plays = _plays(record) if every_turn else [{}] * len(beliefs)
    for said, play, reading, belief in zip(one.statements, plays, readings, beliefs, strict=True):
        is_checked = said.verdict is not None and belief.right is not None
        turns.append(
            {"turn": said.turn}
            | play
            | {"forced": said.forced, "guessed": record.moves[len(turns)][1].guessed is not None}
            | belief._replace(tentative_rule=said.rule or None)._asdict()
            | reading._asdict()
            | {"published_right": said.verdict}
            | {"disputed": said.verdict != belief.right if is_checked else None}
            | {"reasoning": said.reasoning or None}
        )
    return {
        "game": one.name,
        "rule": one.rule,
        "score": record.scores.players[0],
        "wrong_guesses": sum(not judgement.right for judgement in record.judgements),
        **figures._asdict(),
        "turns_lost": run.options["turns"] - record.options["turns"],
        "published": one.published,
        "turns": turns,
    }


def _reading(said: Statement, statements: Sequence[Statement]) -> _Reading:
    """The turn's own code, or else that for the same words on another turn, or else the English."""
    alike = [other.code for other in statements if said.rule and other.rule == said.rule]
    for code in filter(None, [said.code, *alike]):
        if rule := _read_code(code):
            return _Reading(rule, "Python")
    rule = _read_english(said.rule) if said.rule else None
    return _Reading(rule, "English") if rule else _Reading()


@lru_cache(maxsize=256)
def _read_code(code: str) -> str | None:
    with suppress(RuleError):
        return str(rule_of_code(code))
    return None


@lru_cache(maxsize=256)
def _read_english(text: str) -> str | None:
    rule = rule_in(text)
    return str(rule) if rule else None


def _plays(record: Record) -> list[Row]:
    rows = played_turns(record, [[]], record.scores.players)
    return [{key: row[key] for key in (*_PLAYED, *_WEIGHED)} for row in rows]


def _chosen_turns(one: PublishedRound) -> Iterator[Turn]:
    pairs = zip(turns_of(one.record), one.statements, strict=True)
    return (turn for turn, said in pairs if not said.forced)
