"""Reads a `results.json` of Hugging Face's Eleusis LLM benchmark as records of Solo.

A round is kept as it was played, with the file's verdicts on its guesses. One that Solo cannot play
again is left out, with the reason. `reports/published_beliefs.py` judges what the model stated.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import pairwise
from math import ceil
from typing import Annotated, Any, NamedTuple
from warnings import warn

from pydantic import BaseModel, BeforeValidator, Field, PositiveInt

from ..grammar.cards import DECK, Card
from ..grammar.dialects.python import parse_python
from ..grammar.layout import Layout
from ..grammar.rule import Rule
from ..inducer.text.answers import confidence_in
from ..oracle.games.solo import Solo
from ..oracle.moves import Play
from ..oracle.oracle import Judgement, Oracle
from ..oracle.records import Record, record_of
from ..support.errors import EleusisError, InputWarning, located
from ..support.json_rows import json_values
from ..support.validation import validated
from ..support.wording import encodable, plural

_ITS_KEYS = re.compile(r'"(rule_code|player_model|wrong_guess_penalty)"\s*:')


class Statement(NamedTuple):
    """What the model said with one card."""

    turn: int  # the file's number, which counts the turns that were lost too
    rule: str  # in English, or empty
    code: str  # another model's translation of that, or empty
    confidence: float | None
    verdict: bool | None  # the file's on the rule, whether it was a guess or only a "shadow"
    forced: bool  # the card was not the model's choice
    reasoning: str


class PublishedRound(NamedTuple):
    name: str
    rule: str  # the secret's name
    repeat: int
    record: Record
    statements: list[Statement]  # one for each move
    published: dict[str, float | None]  # the file's own figures


class PublishedRun(NamedTuple):
    file: str
    player: str
    options: dict[str, int]  # `turns` and `penalty`
    planned: int | None  # so many rounds
    rounds: list[PublishedRound]
    left_out: dict[str, str]  # the reason, by the round's name


def _text(given: object) -> str:
    return encodable(given) if isinstance(given, str) else ""


def _table(given: object) -> object:
    return given if isinstance(given, dict) else {}


# What the game does not depend on may be missing, null or of another type.
_Text = Annotated[str, BeforeValidator(_text)]
_Figure = Annotated[int | None, BeforeValidator(lambda x: x if type(x) is int else None)]


class _Response(BaseModel):
    card: _Text = ""
    tentative_rule: _Text = ""
    confidence_level: Any = None
    reasoning_summary: _Text = ""


class _Action(BaseModel):
    card: str | None = None
    accepted: bool | None = None
    success: bool | None = None


class _Attempt(BaseModel):
    guess: _Text = ""
    guessed_code: _Text = ""
    correct: bool | None = None
    shadow: bool | None = None  # the rule was judged, but the model did not guess it


class _Turn(BaseModel):
    turn_number: PositiveInt
    mainline_state: str
    hand: list[str]
    llm_response: Annotated[_Response, BeforeValidator(_table)] = _Response()
    action_result: _Action | None
    guess_attempt: _Attempt | None = None

    @property
    def card(self) -> Card | None:
        """None if the turn was lost."""
        action = self.action_result
        if not action or not action.card or action.success is False:
            return None
        with located(f"turn {self.turn_number}"):
            return Card.parse(action.card)

    @property
    def guess(self) -> _Attempt | None:
        attempt = self.guess_attempt
        return attempt if attempt and attempt.model_fields_set and not attempt.shadow else None


class _Round(BaseModel):
    rule_code: str
    turns: list[_Turn]
    rule_name: _Text = ""
    batch_round_index: _Figure = None
    success: bool | None = None
    game_over_reason: _Text = ""
    score: _Figure = None
    first_correct_turn: _Figure = None
    no_stakes_score: _Figure = None


class _Config(BaseModel):
    max_turns: int = Field(default=30, ge=1)
    wrong_guess_penalty: int = Field(default=2, ge=0)
    player: _Text = ""
    player_model: _Text = ""
    num_rules: _Figure = None
    num_rounds_per_rule: _Figure = None


class _File(BaseModel):
    config: _Config = _Config()
    rounds: list[Any]


def is_published(text: str) -> bool:
    """Told by its keys, so that a file that is cut short is still known for what it is."""
    return bool(_ITS_KEYS.search(text))


def read_published(text: str, file: str, taken: Collection[str] = ()) -> PublishedRun:
    """`taken` has the names of the players of other files, which this one's must differ from."""
    values = json_values(text, file)
    with located(f"cannot read {file}"):
        if len(values) != 1:
            raise EleusisError("it holds more than one run; give each a file of its own")
        stored = validated(_File, values[0])
    config = stored.config
    for key in sorted({"max_turns", "wrong_guess_penalty"} - config.model_fields_set):
        _warn(f"{file} does not state its {key}, which is taken to be {getattr(config, key)}.")
    player = config.player or config.player_model or file
    player = f"{player} ({file})" if player in taken else player
    options = {"turns": config.max_turns, "penalty": config.wrong_guess_penalty}
    planned = (config.num_rules or 0) * (config.num_rounds_per_rule or 0)
    run = PublishedRun(file, player, options, planned or None, [], {})
    for number, entry in zip(_numbers(stored.rounds), stored.rounds, strict=True):
        name = f"{file}#{number}"
        try:
            run.rounds.append(_read_round(name, validated(_Round, entry), run))
        except EleusisError as error:
            leave_out(run, name, error)
    if not run.rounds:
        raise EleusisError(f"{file} holds no round that can be played again")
    if len(stored.rounds) < planned:
        _warn(f"{file} is unfinished: it has {len(stored.rounds)} of {plural(planned, 'round')}.")
    return run


def leave_out(run: PublishedRun, name: str, error: EleusisError) -> None:
    run.left_out[name] = str(error).partition("\n")[0]
    _warn(f"{name} is left out: {run.left_out[name]}")


def rule_of_code(code: str) -> Rule:
    """As Python only: a few expressions mean something else in our own language."""
    return Rule(parse_python(code))


def _warn(message: str) -> None:
    warn(message, InputWarning, stacklevel=3)


def _numbers(rounds: Sequence[Any]) -> Sequence[int]:
    """The file's own, if they tell its rounds apart."""
    own = [one.get("round_number") if isinstance(one, dict) else None for one in rounds]
    numbers = [number if type(number) is int else place for place, number in enumerate(own, 1)]
    return numbers if len(set(numbers)) == len(rounds) else range(1, len(rounds) + 1)


def _read_round(name: str, stored: _Round, run: PublishedRun) -> PublishedRound:
    with located("its rule_code cannot be read"):
        secret = rule_of_code(stored.rule_code)
    turns = [turn for turn in stored.turns if turn.card]
    _check_turns(stored.turns, run.options["turns"])
    # Solo has no turn without a card. A game that is shorter by those turns scores the same.
    lost = stored.turns[-1].turn_number - len(turns)
    options = run.options | {"hand": len(turns[0].hand), "turns": run.options["turns"] - lost}
    judgements = [Judgement(bool(turn.guess.correct)) for turn in turns if turn.guess]
    deal = _deal(secret, turns, Solo.checked_options(options)["turns"])
    played = Solo(Oracle(secret, judgements), 1, deal, options)
    statements = list(map(_statement, turns))
    for turn, statement in zip(turns, statements, strict=True):
        with located(f"turn {turn.turn_number}"):
            _play(played, turn, statement.rule)
    _check_end(played, stored)
    played.stop()
    record = record_of(played, secret, "dealer", [run.player])
    published = stored.model_dump(include={"score", "first_correct_turn", "no_stakes_score"})
    rule, repeat = stored.rule_name or str(secret), stored.batch_round_index or 0
    return PublishedRound(name, rule, repeat, record, statements, published)


def _check_turns(turns: Sequence[_Turn], most: int) -> None:
    if not any(turn.card for turn in turns):
        raise EleusisError("no card was played")
    if any(one.turn_number >= later.turn_number for one, later in pairwise(turns)):
        raise EleusisError("its turns are out of order")
    if turns[-1].turn_number > most:
        raise EleusisError(f"it has a turn {turns[-1].turn_number}, but max_turns is {most}")
    for turn in turns:
        if turn.guess and not turn.card:
            raise EleusisError(f"turn {turn.turn_number} has a guess but no card")
        if turn.guess and turn.guess.correct is None:
            raise EleusisError(f"turn {turn.turn_number} has a guess with no verdict")


def _deal(secret: Rule, turns: Sequence[_Turn], most: int) -> list[Card]:
    """The first hand, the starter and the draws; then, in any order, the cards that none saw."""
    hands = []
    for turn in turns:
        with located(f"turn {turn.turn_number}"):
            hands.append(Counter(map(Card.parse, turn.hand)))
            if turn.card not in hands[-1]:
                raise EleusisError(f"{turn.card} is played, but is not in the hand")
    opening = Layout.parse(turns[0].mainline_state)
    if len(opening) != 1 or not opening.line:
        raise EleusisError("its first turn does not begin from a starter alone")
    if not secret.accepts(opening.line[0], Layout()):
        raise EleusisError(f"its rule_code refuses the starter, {opening}")
    seen = [*hands[0].elements(), *opening.line]
    for turn, (hand, later) in zip(turns, pairwise(hands), strict=False):
        drawn = later - (hand - Counter([turn.card]))
        if drawn.total() != 1 or later.total() != hand.total():
            raise EleusisError(f"after turn {turn.turn_number} the hand does not draw one card")
        seen += drawn
    packs = max(2, *Counter(seen).values(), ceil((hands[0].total() + 1 + most) / len(DECK)))
    return [*seen, *(Counter(DECK * packs) - Counter(seen)).elements()]


def _play(played: Solo, turn: _Turn, rule: str) -> None:
    assert turn.card and turn.action_result
    if not played.to_move():
        raise EleusisError("it comes after a right guess")
    if Layout.parse(turn.mainline_state) != played.layout:
        raise EleusisError("its mainline_state is not what the earlier turns led to")
    if turn.action_result.accepted is None:
        raise EleusisError(f"{turn.card} has no verdict")
    expected = played.layout.play(turn.card, turn.action_result.accepted)
    played.apply(0, Play(turn.card, rule if turn.guess else None))
    if played.layout != expected:
        verdict = "accepted" if turn.action_result.accepted else "refused"
        raise EleusisError(f"{turn.card} was {verdict}, which its rule_code contradicts")


def _check_end(played: Solo, stored: _Round) -> None:
    """A round that broke off while it could still score must not pass for a score of 0."""
    is_won = any(judgement.right for judgement in played.judgements)
    if stored.success is not None and stored.success != is_won:
        found = "one" if is_won else "none"
        raise EleusisError(f"its success is not what its guesses say: {found} is right")
    if played.to_move() and played.view(0).worth and stored.game_over_reason != "max_turns":
        raise EleusisError(f"it breaks off after turn {stored.turns[-1].turn_number}")


def _statement(turn: _Turn) -> Statement:
    said, attempt, chosen = turn.llm_response, turn.guess_attempt or _Attempt(), None
    with suppress(EleusisError):
        chosen = Card.parse(said.card)
    return Statement(
        turn=turn.turn_number,
        rule=attempt.guess.strip() or said.tentative_rule.strip(),
        code=attempt.guessed_code,
        confidence=confidence_in(said.confidence_level),
        verdict=attempt.correct,
        forced=chosen != turn.card,
        reasoning=said.reasoning_summary,
    )
