"""What a reply says: a move, a guess, a tentative rule and a confidence.

They may come as labelled lines, as a JSON object or as a call of the tool `play`, whichever was
asked for. Both public benchmarks' names for them are understood.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ...grammar.cards import Card
from ...grammar.errors import RuleError
from ...grammar.layout import Layout
from ...grammar.readings import only_reading
from ...grammar.rule import Rule
from ...grammar.translations import dialect_of, readings_of
from ...oracle.moves import LONGEST_STRING, Move, PlayString
from ...support.errors import EleusisError, quoted
from .labels import Line, code_block, first_line, labelled_lines, unadorned, with_colons
from .objects import Written, objects_in
from .replies import TOOL, Reply, arguments_of

# No rule: "none", "none yet" or "no (too early)". Not "no spades", nor "none, except hearts".
_NO = re.compile(
    r"(?:none|no guess|no|not yet|false|pass|n/a|null|unknown|-|)"
    r"(?: yet| for now| so far| this turn| at this (?:time|point))?"
    r"(?:$|(?<=\w)(?:[.,;:!]| \(| [-–—] )(?!.*\b(?:except|unless|but)\b))",
    re.IGNORECASE,
)
_YES = ("yes", "true", "hypothesis", "my hypothesis")
_MOVE_KEYS = ("card", "move", "cards")
_TENTATIVE_KEYS = ("tentative_rule", "hypothesis")
_GUESS_KEYS = ("guess", "guess_rule", "rule_guess", "guessed_rule", "final_guess", "my_guess")
_KEYS = (*_MOVE_KEYS, *_TENTATIVE_KEYS, "rule", "guess")
_HAS_A_KEY = re.compile(rf"""\b(?:{"|".join(_KEYS)})["']?\s*[:=]""", re.IGNORECASE)
# After a move, as in "7C (to test the colour)". After a comma, another card is no remark.
_REMARK = re.compile(r" \(| [-–—] | (?:to|because|since) |[.,;:] (?=[A-Za-z]{3}|I )")
# After a rule, a line of this kind is a new sentence, and no further part of it.
_CHAT = re.compile(r"(?!(?:And|Or|But|Unless|Except|Otherwise|Else|If|When|Also)\b)[A-Z][a-z']* ")
_CONFIDENCE = re.compile(r"(\d{1,3}(?:[.,]\d+)?|\.\d+)\s*(?:(%)|(?:/|out of|of)\s*([1-9]\d*))?")


class Answer(NamedTuple):
    """Each is None if it is not given. The confidence is from 0 to 1."""

    move: str | None = None
    guess: str | None = None
    tentative_rule: str | None = None
    confidence: float | None = None


def answer_in(reply: Reply) -> Answer:
    """Of several calls the first counts, and of several answers in the text the last.

    >>> answer_in(Reply("HYPOTHESIS: card is red\\nCONFIDENCE: 7\\nMOVE: 5H\\nGUESS: none"))
    Answer(move='5H', guess=None, tentative_rule='card is red', confidence=0.7)
    >>> answer_in(Reply('{"card": "5H", "rule": "card is red"}')).guess
    'card is red'
    """
    if reply.is_still_thinking:
        raise EleusisError("it ends before its thinking does")
    if reply.tool_calls:
        name, fields = reply.tool_calls[0]["function"]["name"], arguments_of(reply.tool_calls[0])
        if name.rpartition(".")[2] != TOOL:
            raise EleusisError(f"the only tool is {TOOL}, not {quoted(name)}")
        if fields is None:
            raise EleusisError(f"the arguments of {TOOL} are no JSON object")
        return _from_fields(fields)
    text = reply.answer
    written = [one for one in objects_in(text) if _is_an_answer(one)]
    # Beside an object, a heading such as "## Move" only opens an explanation.
    lines = labelled_lines(text if written else with_colons(text))
    # What is set out as an answer comes before any passing remark.
    last = max(
        [*written, *(_named(lines, "MOVE") or _named(lines, "GUESS"))],
        key=lambda one: (one.deliberate, one.start),
        default=None,
    )
    if not isinstance(last, Written):
        return _from_lines(lines)
    if last.fields is None:
        raise EleusisError(f"{quoted(last.text)} is not well formed; check its quotes")
    return _from_fields(last.fields)


def _is_an_answer(written: Written) -> bool:
    if written.fields is None:
        return bool(_HAS_A_KEY.search(written.text))
    return any(key.lower() in _KEYS for key in written.fields)


def _named(lines: list[Line], *labels: str) -> list[Line]:
    return [line for line in lines if line.label.upper().replace("_", " ") in labels]


def _from_lines(lines: list[Line]) -> Answer:
    if any(line.deliberate for line in _named(lines, "MOVE") or lines):
        lines = [line for line in lines if line.deliberate]

    def last(*labels: str) -> str | None:
        return next((line.value for line in reversed(_named(lines, *labels))), None)

    tentative, guess = _rule(last("HYPOTHESIS", "TENTATIVE RULE") or last("RULE")), last("GUESS")
    if guess is not None and _is_a_draft(_named(lines, "GUESS")[-1], _named(lines, "MOVE")):
        guess = None
    guess = _required(tentative) if first_line(guess or "").lower() in _YES else _rule(guess)
    return Answer(last("MOVE"), guess, tentative, confidence_in(last("CONFIDENCE")))


def _is_a_draft(guess: Line, moves: list[Line]) -> bool:
    """It went with a move that was then changed, or it was a note along the way."""
    if not moves or moves[-1].block <= guess.block:
        return False
    return not guess.label.isupper() or any(move.block == guess.block for move in moves)


def _from_fields(given: Mapping[str, Any]) -> Answer:
    """A `rule` is a guess unless the model says that it is not. A tentative one, only if so."""
    fields = {str(key).lower(): value for key, value in given.items()}

    def first(*keys: str) -> Any:
        return next((fields[key] for key in keys if fields.get(key) is not None), None)

    switches = (key for key, value in fields.items() if "guess" in key and type(value) is bool)
    move, flag = first(*_MOVE_KEYS), first(*_GUESS_KEYS, *switches)
    rule, tentative = _rule(first("rule")), _rule(first(*_TENTATIVE_KEYS))
    if flag is None:
        guess = rule
    elif str(flag).strip().lower() in ("1", *_YES):
        guess = _required(rule or tentative)
    else:
        guess = None if str(flag).strip() == "0" else _rule(flag)
    if isinstance(move, list):  # a string of cards
        move = " ".join(map(str, move))
    elif isinstance(move, bool):  # a call
        move = "yes" if move else "no"
    confidence = confidence_in(first("confidence", "confidence_level"))
    return Answer(None if move is None else str(move), guess, tentative or rule, confidence)


def _rule(given: object) -> str | None:
    text = "" if given is None or isinstance(given, bool) else str(given).replace("\r\n", "\n")
    text = code_block(text) or (text.strip("\n") if "\n" in text else unadorned(text))
    return None if _NO.match(first_line(text.strip())) else text


def _required(rule: str | None) -> str:
    if rule is None:
        raise EleusisError("it says that you guess, but names no rule")
    return rule


def confidence_in(given: object) -> float | None:
    """It is asked for out of 10. A decimal up to 1.0 is a probability, and above 10 a percentage.

    >>> [confidence_in(said) for said in (7, "7/10", "70%", 0.7, 1, "high")]
    [0.7, 0.7, 0.7, 0.7, 0.1, None]
    """
    found = _CONFIDENCE.match(str(given).strip())
    if not found:
        return None
    digits, percent, out_of = found.groups()
    number = float(digits.replace(",", "."))
    if out_of:
        scale = float(out_of)
    elif percent or number > 10:
        scale = 100
    elif number <= 1 and not digits.isdigit():
        scale = 1
    else:
        scale = 10
    return round(number / scale, 6) if number <= scale else None


def read_move(said: str | None, legal: Sequence[Move], strings: bool = False) -> Move:
    """With `strings`, the last legal move shows the hand that they may be made from."""
    if len(legal) == 1:
        return legal[0]
    if said is None:
        raise EleusisError("there is no line that starts with MOVE:, and no move in another form")
    word = unadorned(_REMARK.split(first_line(said), maxsplit=1)[0]).strip("\"'[]<>")
    word = re.sub(r"(?i)^(?:I )?play (?:the )?", "", word)
    moves = {move.word.lower(): move for move in legal}
    if word.lower() in moves:
        return moves[word.lower()]
    with suppress(EleusisError):
        cards = Layout.parse(word).line
        held = Counter(legal[-1].laid if strings else ())
        if 1 < len(cards) <= LONGEST_STRING and Counter(cards) <= held:
            return PlayString(cards)
    with suppress(EleusisError, KeyError):
        return moves[str(Card.parse(word)).lower()]
    raise EleusisError(f"{quoted(word)} is not one of {', '.join(move.word for move in legal)}")


def read_rule(said: str) -> Rule:
    """In any notation. With no reading or several, it raises `RuleError`."""
    try:
        readings = readings_of(said)
    except RuleError:
        # The further lines may be chat. But one line of English or Python may be half a rule.
        with suppress(RuleError):
            is_chat = _CHAT.match(said.partition("\n")[2])
            if is_chat and not dialect_of(rule := readings_of(first_line(said))[0]):
                return rule
        raise
    return only_reading(readings)
