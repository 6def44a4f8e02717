"""Turns a parser's complaint into what the author most likely got wrong."""

import re
from collections.abc import Callable, Sequence

from lark import Token, UnexpectedInput, UnexpectedToken

from ...support.errors import did_you_mean, quoted
from ..errors import RuleError
from .chains import BETWEEN
from .tokens import CLOSERS, ENDS, OPENERS, STARTS
from .words import KEYWORDS

_CHARACTERS = {
    "%": "Write mod for the remainder.",
    "/": "Write div to divide, rounding down; a comment starts with #.",
    "&": "Write and.",
    "|": "Write or, or abs(…) for a distance.",
    "!": "Write not, or != for 'differs from'.",
    "^": "Write xor for one or the other. For a power, multiply.",
    **dict.fromkeys("'\"‘’“”`", "Words need no quotes: card.suit == hearts"),
}
_CASE = "A case starts with its condition: if last is even then card is red"
_PATTERN = "For cards that follow in an order, write: line repeats [red, red, black]"
_HIGHER = "Higher is >, as in card.rank > last.rank; higher or equal is >=; not higher is <=."
_LOWER = "Lower is <, as in card.rank < last.rank; lower or equal is <=; not lower is >=."
_SAME = "The same is ==, as in card.suit == last.suit; not the same is !=."
_DIFFERENT = "Different is !=, as in card.color != last.color; not different is ==."
# Words of everyday speech that the language lacks. Each has advice that says the same.
_PHRASINGS = {
    word: advice
    for words, advice in {
        "higher greater above bigger larger": _HIGHER,
        "lower less below smaller": _LOWER,
        "same equal equals matches": _SAME,
        "different differs opposite alternates changes": _DIFFERENT,
        "between": BETWEEN,
        "nor": "For neither, write: card is neither hearts nor spades, or not in {hearts, spades}",
        "isnt arent doesnt cant cannot": "Write it out in full, as in: card is not red",
        "except excluding without": "To leave cards out, write: but not",
        "length": "The length of the line is position - 1.",
        "number": "A card's number is its rank. The number cards are {2..10}, or {A..10}.",
    }.items()
    for word in words.split()
}
_OTHER_WORDS = {"value": "rank", "number": "rank", "current": "card", "first": "starter"}
_OTHER_WORDS |= {"prev": "last", "royal": "face", "picture": "face"}


def explain(error: UnexpectedInput, text: str, lex: Callable[[], list[Token]]) -> RuleError:
    if not isinstance(error, UnexpectedToken):
        at = error.pos_in_stream or 0
        if text[at - 1 : at + 2].lower() in ("n't", "n’t"):
            return RuleError("write it out in full", at, "As in: card is not red")
        if re.match(r"(?i)\w['’]s\b", text[max(at - 1, 0) :]):
            advice = "A rank needs no plural: card is 7. A feature follows a dot: last.suit"
            return RuleError("there is no 's in a rule", at, advice)
        advice = _CHARACTERS.get(text[at], "")
        return RuleError(f"{quoted(text[at])} has no meaning in a rule", at, advice)
    token, tokens = error.token, lex()
    ended, rest = token.type == "$END", []
    if not ended:  # keep the tokens before the one that was not expected
        same = [(t.type, t.start_pos) == (token.type, token.start_pos) for t in tokens]
        tokens, rest = tokens[: same.index(True)], tokens[same.index(True) :]
    at = (token.end_pos or len(text.rstrip())) if ended else token.start_pos
    unclosed = _unclosed(tokens)
    if unclosed and (ended or token.type in CLOSERS) and tokens[-1].type in ENDS:
        return RuleError(f"this {unclosed} is never closed", unclosed.start_pos)
    if _lacks_then(tokens, rest) and tokens[-1].type in ENDS and token.type != "EQUAL":
        return RuleError("this if needs its then", at, _slip(token, tokens, KEYWORDS) or _CASE)
    if ended or token.type == "SEMICOLON":
        after = f" after {quoted(tokens[-1].value)}" if tokens else ""
        return RuleError(f"something is missing{after}", at)
    shown = text[token.start_pos : token.end_pos]
    return RuleError(f"did not expect {quoted(shown)} here", at, _advice(token, tokens))


def _unclosed(tokens: list[Token]) -> Token | None:
    opened: list[Token] = []
    for token in tokens:
        if token.type in OPENERS:
            opened.append(token)
        elif token.type in CLOSERS and opened:
            opened.pop()
    return opened[-1] if opened else None


def _lacks_then(before: list[Token], after: list[Token]) -> bool:
    """Whether the place between them is in a condition that no `then` ends."""
    latest = next((t.type for t in reversed(before) if t.type in ("IF", "_THEN")), None)
    coming = next((t.type for t in after if t.type in ("IF", "_THEN", "SEMICOLON")), None)
    return latest == "IF" and coming != "_THEN"


def phrasing_advice(word: str) -> str:
    """For a word of everyday speech that the language lacks."""
    return _PHRASINGS.get(word, "")


def nearest_word(word: str, known: list[str]) -> str:
    """A guess at a misspelt word. `uneven` is near `even`, and means the opposite."""
    opposite = re.fullmatch(r"(?:un|non|not|no)_?(\w+)", word)
    if opposite and opposite[1] in known:
        return f"did you mean not {opposite[1]}?"
    return did_you_mean(_OTHER_WORDS.get(word, word), known)


def _slip(token: Token, before: list[Token], keywords: Sequence[str]) -> str:
    """Advice on a word of everyday speech nearby, or on a misspelt keyword."""
    for word in [*before[-5:], token.value]:
        if advice := phrasing_advice(word):
            return advice
    if before and before[-1] == "ace" and token == "low":
        return "Aces are low unless the rule says: aces high"
    return did_you_mean(token.value, keywords) if token.type == "NAME" else ""


def _advice(token: Token, before: list[Token]) -> str:
    last = before[-1] if before else Token("EDGE", "")
    if last.type == "LET":
        return "A name cannot be a keyword, a number or a card."
    if token.type == "IF":
        return (
            f"An if after {quoted(last.value)} needs brackets: {last} (if … then …). "
            "To start another case, end this sentence first."
        )
    if token.type == "UNLESS":
        return "Put brackets round the part that unless applies to."
    if token.type == "_ELSE":
        return "An else follows its if … then … in the same sentence, with no ; between."
    if token.type == "_THEN":
        return f"{_CASE}\n{_PATTERN}"
    if token.type == "NOT" and last.type == "COMPARISON":
        return "For a difference write != or is not."
    if token.type == "EQUAL":
        return "Write ==, <= or >= to compare, or let name = … to name something."
    if token.type in ("COMPARISON", "IS") and last.type in ENDS:
        return "Join two comparisons with and, or use a range, which includes both its ends."
    if token.type == "NUMBER" and last.type == "DOT":
        return "Numbers are whole; a range is written {3..7}."
    if token.type == "DOTDOT" or token == "..":
        return "A range goes in a set: card.rank in {3..7}"
    if token.type == "COMMA":
        joints = "Join tests with and or or, sentences with ; and list values in a set: {2, 3, 5}"
        return f"{joints}\n{_PATTERN}"
    if token.type in CLOSERS and not _unclosed(before):
        return "No bracket is open."
    if token.type in STARTS and last.type in ENDS:
        if token.line != last.line:
            return "Put ; between two sentences, or and if they are one."
        others = [keyword for keyword in KEYWORDS if keyword != "then"]  # none is missing
        slip = _slip(token, before, others)
        return slip or "An operator such as and, or, == or is seems to be missing."
    return ""
