"""All that a language model is told."""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from ...oracle.moves import Move
from ...oracle.views import View
from ...oracle.views.decisions import ToPlayString
from .replies import TOOL
from .style import Style

_TEMPLATE = Path(__file__).with_name("prompt.txt")
FILES = (Path(__file__), _TEMPLATE)  # a change to one of them may change how a model plays
_UNSAID = ("layout", "to_move", "may_guess", "news")  # of the view's fields
_as_json = json.JSONEncoder(ensure_ascii=False).encode
_LATER_TURN = "$news\n\nThe table: $layout\n\n$view\n\nYour possible moves: $moves"

# They are far-fetched on purpose: an example must never be the secret.
EXAMPLES = {
    "language": (
        "card.rank in {A, 4, J..K} or card is clubs and not odd",
        "if last is queen then card.suit in {hearts, spades} else card.color != line[-3].color",
        "abs(card.rank - starter.rank) <= 2 or position mod 5 == 0",
        "(card.rank + last.rank) mod 7 in {1..4} and card is not face",
        "card.suit == next(last.suit) xor line[-2] is prime",
        "count(black in last 5) < 2 or run(suit) is even",
    ),
    "python": ('not mainline or card.rank + mainline[-1].rank > 19 or card.suit == "clubs"',),
    "english": ("after a six play a black face card, otherwise play a different suit",),
}
_NOTATIONS = {
    "language": (
        "the rule language",
        "In the rule language, card is the card being played, last is the last card of the main "
        "line, line[-2] the one before it, starter the first, and position the place where the "
        "card would lie:",
    ),
    "python": (
        "Python",
        "Python is an expression over card and mainline, the list of accepted cards, or the body "
        "of a function in a block of code. A card has a rank (1 to 13), a color "
        '("red" or "black") and a suit (such as "hearts"):',
    ),
    "english": (
        "plain English",
        "English is one plain sentence. If a guess can be read in two ways, or not at all, you "
        "are asked again:",
    ),
}
_MOVE = "one of your possible moves"
_TENTATIVE = "the rule that you now think likeliest"
_CONFIDENCE = "how sure you are of it, from 0 to 10"


def prompt(style: Style, how: str, view: View, legal: Sequence[Move], remarks: list[str]) -> str:
    """A turn, for a model that knows nothing yet. The `remarks` are on its own last turn."""
    notation, form = _notation(style.notation), answer_format(style, view, legal)
    turn = _turn(view, legal, remarks)
    template = Template(style.prompt or _our_template())
    return template.safe_substitute(turn, how=how, notation=notation, format=form).strip()


def later_prompt(style: Style, view: View, legal: Sequence[Move], remarks: list[str]) -> str:
    """A turn of a conversation that goes on. A tool says for itself how to answer."""
    turn = Template(_LATER_TURN).substitute(_turn(view, legal, remarks), news=news_in(view))
    form = "" if style.answer == "tool" else answer_format(style, view, legal)
    return f"{turn}\n\n{form}".strip()


def news_in(view: View) -> str:
    def name(seat: re.Match[str]) -> str:
        return "You" if int(seat[1]) == view.seat else f"Seat {seat[1]}"

    return re.sub(r"\{(\d+)\}", name, view.news)


def earlier_secrets(rules: Sequence[str]) -> str:
    """For a model that has been shown the rules of its earlier rounds."""
    heading = "The secret rules of your latest rounds, oldest first, in the rule language:"
    return "\n".join(["", "", heading, *rules]) if rules else ""


@cache
def _our_template() -> str:
    return _TEMPLATE.read_text(encoding="utf-8")


@cache
def _notation(wanted: str) -> str:
    shown = [name for name in _NOTATIONS if wanted in (name, "any")]
    *others, last = (f"in {_NOTATIONS[name][0]}" for name in shown)
    ways = f"{', '.join(others)} or {last}" if others else last
    blocks = ("\n\n".join([_NOTATIONS[name][1], "\n".join(EXAMPLES[name])]) for name in shown)
    return "\n\n".join([f"Write a rule {ways}. The examples show only the form.", *blocks])


def _turn(view: View, legal: Sequence[Move], remarks: list[str]) -> dict[str, str]:
    seen = view.to_json()
    lines = [
        f"{name.replace('_', ' ')}: {_as_json(value)}"
        for name, value in seen.items()
        if name not in _UNSAID and value != ""
    ]
    due = view.decision
    asked = " ".join(getattr(due, name, "") for name in ("question", "remark")).strip()
    return {
        "layout": seen.get("layout", ""),
        "view": "\n".join(filter(None, [*lines, asked, *remarks])),
        "moves": ", ".join(move.word for move in legal),
    }


def answer_format(style: Style, view: View, legal: Sequence[Move]) -> str:
    has_strings = isinstance(view.decision, ToPlayString)
    move = f"{_MOVE}, or 2 to 4 cards for a string" if has_strings else _MOVE
    if style.answer == "tool":
        no_guess = "" if view.may_guess else " No guess counts on this turn."
        return f"Think if you wish, then call the tool {TOOL} once, with {move}.{no_guess}"
    if style.answer == "json":
        fields = _json_fields(move if len(legal) > 1 else "", view.may_guess, style.beliefs)
        return f"Think if you wish, then end your reply with this JSON object:\n\n{{{fields}}}"
    lines = {}  # each as it is shown, and what to put there
    if style.beliefs:
        lines["HYPOTHESIS: none"] = f"As your hypothesis give {_TENTATIVE}; that costs nothing."
        lines["CONFIDENCE: 0"] = f"Say {_CONFIDENCE}."
    if len(legal) > 1:
        lines[f"MOVE: {legal[0].word}"] = f"Your move is {move}."
    if view.may_guess:
        lines["GUESS: none"] = "To guess, put a rule in place of none."
    own = f"(That shows only the form. {' '.join(lines.values())})"
    return "\n".join(["Think if you wish, then end your reply like this:", "", *lines, own])


def _json_fields(move: str, may_guess: bool, beliefs: bool) -> str:
    fields = [f'"card": "<{move}>"'] if move else []
    if beliefs:
        fields += [f'"tentative_rule": "<{_TENTATIVE}>"', f'"confidence_level": <{_CONFIDENCE}>']
    if may_guess and beliefs:
        fields.append('"guess_rule": <true to guess that rule now, or false>')
    elif may_guess:
        fields.append('"rule": "<a rule if you want to guess, or else none>"')
    return ", ".join(fields)


def tools(style: Style) -> list[dict[str, Any]]:
    """What to offer with each request, in OpenAI's form."""
    if style.answer != "tool":
        return []
    rule = _TENTATIVE if style.beliefs else "your guess at the rule, or none"
    parameters = {"rule": ("string", rule), "card": ("string", f"the card to play: {_MOVE}")}
    if style.beliefs:
        parameters["confidence"] = "integer", _CONFIDENCE
        parameters["guess"] = "boolean", "true to guess that rule now; only then is it scored"
    schema = {
        "type": "object",
        "properties": {name: {"type": t, "description": d} for name, (t, d) in parameters.items()},
        "required": list(parameters),
    }
    function = {"name": TOOL, "description": "Make your move.", "parameters": schema}
    return [{"type": "function", "function": function}]
