"""From a text to its words and marks, and from a mistyped word to those it may be."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from string import ascii_lowercase
from typing import NamedTuple
from unicodedata import normalize

from ...cards import INVISIBLE, NUMBER_WORDS, RANK_WORDS, card_named
from ...language.syntax import CardName, Node, Number, Word

# Words that the lexicon cannot list. It names them as <digits>, <card_name> and so on.
OPEN_CLASSES = ("digits", "digits_plural", "digits_ordinal", "card_name", "quoted_name")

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
        token._replace(text="ace") if _is_ace(found, place, shouted) else token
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


def _is_ace(found: list[Token], place: int, shouted: bool) -> bool:
    """An "a" that is no article: a capital inside a sentence, or one that no noun can follow."""
    if found[place].text != "a":
        return False
    before = found[place - 1].text if place else "."
    after = found[place + 1].text if place + 1 < len(found) else "."
    is_capital = found[place].typed == "A" and not shouted and before not in ".;:(,"
    return is_capital or after in (*".,;-/=)", "to", "through", "or", "and", "is", "follows")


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


def corrections(word: str, known: Collection[str]) -> list[tuple[str, ...]]:
    """What a word that is not known may be a slip for: one letter wrong, or a space left out.

    A short word is near to too many others, so there only a swapped or doubled letter is forgiven.
    Nor may the first letter be wrong, as "power" is no slip for "lower".

    >>> corrections("dimonds", {"diamonds"}), corrections("atleast", {"at", "least"})
    ([('diamonds',)], [('at', 'least')])
    """
    if not word.isalpha() or not 3 <= len(word) <= 20:
        return []
    cuts = [(word[:n], word[n:]) for n in range(len(word) + 1)]
    near = {a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1}
    near |= {a + b[1:] for a, b in cuts[1:] if b and (len(word) > 4 or a[-1] == b[0])}
    if len(word) > 3:
        near |= {a + letter + b for a, b in cuts[1:] for letter in ascii_lowercase}
    if len(word) > 4:
        near |= {a + letter + b[1:] for a, b in cuts[1:] if b for letter in ascii_lowercase}
    found = sorted(near.intersection(known))
    if not found and len(word) >= 8:  # a long word may have two slips
        alike = sorted(other for other in known if other[:3] == word[:3])
        found = get_close_matches(word, alike, n=1, cutoff=0.8)
    whole: list[tuple[str, ...]] = [(other,) for other in found]
    return whole or [(a, b) for a, b in cuts[2:-2] if a in known and b in known]
