"""From a text to its words and marks."""

import re
from itertools import takewhile
from typing import NamedTuple
from unicodedata import normalize

from ...cards import INVISIBLE, NUMBER_WORDS, RANK_WORDS, card_named
from ...language.syntax import CardName, Node, Number, Word

# Words that the lexicon cannot list. It names them as <digits>, <card_name> and so on.
OPEN_CLASSES = ("digits", "digits_plural", "digits_ordinal", "count", "card_name", "quoted_name")

_PIECE = re.compile(
    r"""(?P<comment>(?:^[ \t]*\#|\#\s).*)
      | ["“](?P<name>[^\W\d]\w*)["”]
      | (?:i\.e|e\.g)\b\.? | (?:etc|vs)\.(?!\.) | \d+\.\d+
      | [^\W_]+ [♣♦♥♠♧♢♡♤]? (?:['’](?:t|re|ve|ll|m|d)\b)? | ['’]s\b
      | \.{2,} | [-=]+> | [<>!=]= | [^\s"“”'‘’`]""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_MARKS = {"…": "...", "→": "->", "⇒": "->", "≤": "<=", "≥": ">=", "≠": "!=", "==": "=", "&": "and"}
_MARKS |= dict.fromkeys("‐‑–—−", "-") | dict.fromkeys("!?", ".") | {"×": "*", "↔": "/"}
_RANKS = {*RANK_WORDS, "j", "q", "k", "one", *NUMBER_WORDS, "<digits>"}
_LONGEST_NUMBER = 9


class Token(NamedTuple):
    text: str  # as the lexicon spells it, or the name of an open class
    typed: str
    at: int
    value: Node | None = None  # for an open class


def tokens(text: str) -> list[Token]:
    """
    >>> [token.text for token in tokens("Can't be non-prime, or A–7")]
    ['cant', 'be', 'non', 'prime', ',', 'or', 'ace', '-', '<digits>']
    """
    # Only now, with the text in capitals, do `AS`, `7S` and `A` stop being cards.
    shouted = text.isupper() and bool(re.search("[A-Z]{3}", text))
    pieces = [piece for piece in _PIECE.finditer(INVISIBLE.sub(" ", text)) if not piece["comment"]]
    found = [_token(piece, shouted) for piece in pieces]
    found = [
        token._replace(text=_sense_of_a(found, place, shouted)) if token.text == "a" else token
        for place, token in enumerate(found)
    ]
    return [token for place in range(len(found)) for token in _by_its_neighbours(found, place)]


def _token(piece: re.Match[str], shouted: bool) -> Token:
    typed, at = piece[0], piece.start()
    if piece["name"]:
        return Token("<quoted_name>", typed, at, Word(piece["name"].lower()))
    word = _MARKS.get(typed) or normalize("NFKC", typed).lower().replace("’", "'")
    if number := re.fullmatch(rf"([0-9]{{1,{_LONGEST_NUMBER}}})(s|st|nd|rd|th|)", word):
        kind = {"": "<digits>", "s": "<digits_plural>"}.get(number[2], "<digits_ordinal>")
        if shouted or not (typed.endswith("S") and card_named(word)):
            return Token(kind, typed, at, Number(int(number[1])))
    if (card := card_named(word)) and (word[-1] != "s" or (typed.isupper() and not shouted)):
        return Token("<card_name>", typed, at, CardName(card))
    if word.startswith(".."):
        word = "..."
    elif word.endswith(">") and word[0] in "-=":
        word = "->"
    elif word[0].isalpha():
        word = re.sub("[.']", "", word)
    return Token(word, typed, at)


def _sense_of_a(found: list[Token], place: int, shouted: bool) -> str:
    """It is the ace if it is a capital inside a sentence, or if no noun can follow."""
    before = found[place - 1].text if place else "."
    after = [token.text for token in found[place + 1 :]] or ["."]
    if found[place].typed == "A" and not shouted and before not in tuple(".;:(,"):
        return "ace"
    if after[0] in (*".,;-/=)", "to", "through", "or", "and", "is", "follows"):
        return "ace"
    ranks = [*takewhile(_RANKS.__contains__, after)]
    return "a_or_ace" if len(ranks) > 1 and "or" not in after[len(ranks) :][:1] else "a"


def _by_its_neighbours(found: list[Token], place: int) -> list[Token]:
    """A dash makes a range between ranks, joins words ("odd-ranked"), or parts clauses ("--")."""
    if found[place].text != "-" or not 0 < place < len(found) - 1:
        return [found[place]]
    before, dash, after = found[place - 1 : place + 2]
    if all(side.text in _RANKS for side in (before, after)):
        return [dash]
    touches = before.at + len(before.typed) == dash.at == after.at - 1
    if touches and before.typed[-1].isalnum() and after.typed[0].isalnum():
        return []
    return [dash if after.text == "<digits>" else dash._replace(text="--")]
