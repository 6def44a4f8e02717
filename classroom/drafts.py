"""What the authors' page does with a rule that is being written. This runs in a worker.

Nothing here takes a room, a layout or the library, so it is of no help against a class's secret.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..grammar.analysis.survey import QUICK_BUDGET, survey
from ..grammar.analysis.why import why
from ..grammar.cards import Card
from ..grammar.constraints import Trial
from ..grammar.language.english import english
from ..grammar.layout import Layout
from ..grammar.rule import Rule, parse_rule
from ..inducer.players.learner_player import LearnerPlayer
from ..inducer.registry import DEFAULT_LEARNER, make_learner
from ..oracle.games.solo import Solo
from ..oracle.moves import Move
from ..oracle.oracle import Judgement, Oracle
from .pupils import clean_text
from .reviews import as_a_secret, exact_rule

_JUDGING_BUDGET = 50_000


def review_draft(text: str) -> dict[str, Any]:
    rule = exact_rule(text)
    found = survey(rule, QUICK_BUDGET)
    follows = ["".join(map(str, row)) for row in found.follows]
    return as_a_secret(rule) | {"follows": follows, "exact": found.exact}


def try_cards(text: str, cards: Sequence[Card]) -> dict[str, Any]:
    """The layout that the cards make, the reasons for the last verdict, and what fits next."""
    rule, layout = exact_rule(text), Layout()
    latest = None
    for card in cards:
        latest = Trial(layout, card)
        fits = rule.accepts(card, layout)
        if fits or layout:  # a refused starter has nowhere to lie
            layout = layout.play(card, fits)
    return {
        "layout": str(layout),
        "playable": [str(card) for card in rule.playable(layout)],
        "latest": latest and _verdict(rule, latest),
    }


def _verdict(rule: Rule, trial: Trial) -> dict[str, Any]:
    return {
        "card": str(trial.card),
        "after": str(trial.layout.line[-1]) if trial.layout else None,
        "fits": rule.accepts(trial.card, trial.layout),
        "parts": [part._asdict() for part in why(rule, trial)],
    }


def rule_file(text: str, header: Mapping[str, str], typed: str = "") -> str:
    """`header` adds to any that the text has. What the author `typed` is kept as a comment."""
    rule = exact_rule(text)
    lines = {key: words for key, value in header.items() if (words := clean_text(value))}
    written = Rule(rule.tree, replace(rule.header, **lines)).file_text()
    rows = typed.rstrip().splitlines()
    if not rows or str(rule) in rows:  # as when a saved file is saved again
        comments = [row for row in rows if row.startswith("#")]
    else:
        comments = [f"# {row}".rstrip() for row in ["Written as:", *rows]]
    return written + "".join(f"{comment}\n" for comment in comments)


class Turn(NamedTuple):
    """One of the computer's turns at Solo."""

    move: Move
    judgement: Judgement | None
    told: dict[str, Any]  # for the page


def next_turn(text: str, seed: int, earlier: Sequence[Turn]) -> Turn:
    """A turn at a time, so that games take turns at the worker, and one that is left stops.

    The learner gets a player's view of the game, which does not hold the rule.
    """
    rule = exact_rule(text)
    oracle = Oracle(rule, [turn.judgement for turn in earlier if turn.judgement])
    game = Solo(oracle, 1, Solo.shuffled(oracle, 1, seed, {}), {})
    for turn in earlier:
        game.apply(0, turn.move)

    player = LearnerPlayer(make_learner(DEFAULT_LEARNER, seed), seed)
    move = player.move(game.view(0), game.legal(0))
    (card,) = move.laid
    after = game.layout.play(card, rule.accepts(card, game.layout))
    judgement = Oracle(rule).judge(move.guessed, after, _JUDGING_BUDGET) if move.guessed else None
    oracle.expect(judgement)
    game.apply(0, move)

    told: dict[str, Any] = {"layout": str(game.layout), "over": not game.to_move()}
    if move.guessed and judgement:
        told["guess"] = english(parse_rule(move.guessed).tree)
        told |= {"right": judgement.right, "proved": judgement.depth is None}
    if told["over"] and not told.get("right"):
        best = next(iter(player.learner.hypotheses(game.layout, 1)), None)
        told["idea"] = english(best.rule.tree) if best and best.probability else None
    return Turn(move, judgement, told)
