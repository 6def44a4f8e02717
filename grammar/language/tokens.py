"""From the lexer's words to the grammar's tokens: the part of reading that is about phrasing."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TypeAlias

from lark import Token

from ...support.errors import quoted
from ..cards import SUITS, card_named
from ..errors import RuleError
from .chains import ANYTHING_BUT, bracket_qualities
from .words import RANK_NAMES, SPELLINGS, TALLIES

Tokens: TypeAlias = list[Token]

OPENERS, CLOSERS = ("LPAR", "LSQB", "LBRACE"), ("RPAR", "RSQB", "RBRACE")
ENDS = ("NAME", "NUMBER", "CARD", "AMONG", "FROM_STARTER", "ACES_HIGH", *CLOSERS)
STARTS = ("NAME", "NUMBER", "CARD", "NOT", *OPENERS)
_DECLARATIONS = ("LET", "STARTER", "ACES_HIGH")
_PART_ENDS = ("SEMICOLON", "COMMA", "COLON", "IF", "_THEN", "_ELSE", "UNLESS")
_SIGNS = {"≠": "!=", "≤": "<=", "≥": ">=", "−": "-", "–": "-", "×": "*"}
_MOST_DIGITS = 15

# Several words that make one token. They are matched against the words joined by spaces.
_PHRASES = {
    "WINDOW": r"(in|of) (the )?(line (?!\[)|(last|first) \d+ (cards? )?(or fewer (cards )?)?)",
    "CARD": rf"(\d+|{'|'.join(RANK_NAMES)}) of ({'|'.join(SUITS)}) ",
    "STARTER": r"starter : ",
    "ACES_HIGH": r"ace (is |are )?high ",
    "FROM_STARTER": r"from (the )?starter ",
}
# Everyday ways to say a word, in lower case, or a token, in capitals. They give way to the
# author's names.
_IDIOMS = {
    "last": r"(the )?(last|previous) card |the last ",
    "starter": r"(the )?(first|starter) card |the starter ",
    "card": r"(the )?(next|new|current) card |(the|this) card ",
    "EXCEPT": r"(anything( else)?|everything( else)?|all|any( card| rank| suit| color)?) (, )?"
    r"(but|except( for)?|other than|apart from) (not )?",
    "ONLY": r"(nothing( else)?|none) (, )?(but|except( for)?|other than|apart from) ",
}
_PHRASE, _IDIOM = (
    re.compile("|".join(f"(?P<{kind}>{words})" for kind, words in table.items()))
    for table in (_PHRASES, _IDIOMS)
)
_LONGEST_PHRASE = 8


class PostLexer:
    """Lark hands it all of the lexer's tokens, and parses what it gives back."""

    always_accept = ("WORD", "NEWLINE")

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        lexed = list(stream)
        after_break = {b.start_pos for a, b in pairwise(lexed) if a.type == "NEWLINE"}
        tokens = [token for token in lexed if token.type != "NEWLINE"]
        own = {b.lower() for a, b in pairwise(tokens) if a.type == "LET"}  # the author's names
        tokens = [_classified(token, own) for token in tokens]
        tokens = list(_idioms(list(_phrases(list(_full_stops(tokens)))), own))
        return _refusing_an_unclear_but(_punctuated(bracket_qualities(tokens, own), after_break))


def _classified(token: Token, own: set[str]) -> Token:
    """The token in its standard spelling, with a word marked as a number, a card or a name."""
    text = re.sub("[\ufe0e\ufe0f]", "", token.lower())
    if token.type != "WORD":
        return token.update(value=_SIGNS.get(text, text))
    text = text if text in own else SPELLINGS.get(text, text)
    if text.isdecimal():
        if len(text) > _MOST_DIGITS:
            raise RuleError(f"a number has at most {_MOST_DIGITS} digits", token.start_pos)
        return token.update("NUMBER", text)
    if text not in own and card_named(text):
        return token.update("CARD", token.value)  # its letter case tells `7S` from `7s`
    if not text.isidentifier():
        raise RuleError(f"{quoted(token.value)} is not a number, a card or a name", token.start_pos)
    if text == "but" and text not in own:
        return token.update("AND", text)
    return token.update({"is": "IS", "else": "_ELSE"}.get(text, "NAME"), text)


def _full_stops(tokens: Tokens) -> Iterator[Token]:
    """A dot at the end of a line, or before a new sentence, is a full stop."""
    # The comma of "otherwise, …" says nothing.
    commas = {id(b) for a, b in pairwise(tokens) if (a.type, b.type) == ("_ELSE", "COMMA")}
    tokens = [token for token in tokens if id(token) not in commas]
    for token, after in pairwise([*tokens, Token("EDGE", "", line=0)]):
        ends = after.type in ("EDGE", "IF", "LET") or after.line != token.line
        if token.type == "DOT" and after.type == "_ELSE":
            continue  # "… is red. Otherwise, …" is one sentence
        yield token.update("SEMICOLON", ";") if token.type == "DOT" and ends else token


def _phrases(tokens: Tokens) -> Iterator[Token]:
    """Each of the `_PHRASES` becomes one token."""
    taken = 0
    while taken < len(tokens):
        token, words = tokens[taken], tokens[taken : taken + _LONGEST_PHRASE]
        phrase = _PHRASE.match(" ".join(words) + " ")
        if phrase and not (phrase.lastgroup == "CARD" and not card_named(phrase[0])):
            taken += phrase[0].count(" ")
            yield token.update(phrase.lastgroup, phrase[0].strip())
        else:
            taken += 1
            yield token


def _idioms(tokens: Tokens, own: set[str]) -> Iterator[Token]:
    """Each of the `_IDIOMS` becomes one token. "Nothing but hearts" says no more than "hearts"."""
    taken = 0
    while taken < len(tokens):
        token, ahead = tokens[taken], tokens[taken : taken + _LONGEST_PHRASE]
        # A `card` on the next line starts the sentence after `let x = last`.
        words = [word if word != "card" or word.line == token.line else ";" for word in ahead]
        idiom = _IDIOM.match(" ".join(words) + " ")
        if not idiom or own & {*idiom[0].split()}:
            taken += 1
            yield token
            continue
        taken += idiom[0].count(" ")
        if idiom.lastgroup == "EXCEPT":
            yield token.update("EXCEPT", ANYTHING_BUT)
        elif idiom.lastgroup != "ONLY":
            yield token.update("NAME", idiom.lastgroup)


def _refusing_an_unclear_but(tokens: Iterator[Token]) -> Iterator[Token]:
    """In speech, the `but` of "a or b but c" limits both. As an `and`, it would limit only b."""
    joints: list[list[str]] = [[]]  # for each open bracket, the words that join its latest part
    for token in tokens:
        if token.type in OPENERS:
            joints.append([])
        elif token.type in CLOSERS:
            joints = joints[:-1] or [[]]
        elif token.type in _PART_ENDS:
            joints[-1] = []
        elif token.type in ("AND", "OR", "XOR"):
            if token == "but" and {"or", "xor"} & {*joints[-1]} and "but" not in joints[-1]:
                advice = "Add brackets: (… or …) but …, or else: … or (… but …)"
                raise RuleError("it is unclear how much this but limits", token.start_pos, advice)
            joints[-1].append(token)
        yield token


def _punctuated(tokens: Tokens, after_break: set[int | None]) -> Iterator[Token]:
    """Mark where sentences start, and tell a tally's window from `card.rank in last 3`."""
    tallies: list[bool] = []  # for each open bracket, whether it is a tally's
    declaring = False
    before = edge = Token("EDGE", "")
    for token, after in zip(tokens, [*tokens[1:], edge], strict=False):
        if token.type == "COMMA" and after.type in ("_THEN", "_ELSE") and not tallies:
            continue
        # An if or a declaration starts a sentence, and so does a new line after a declaration.
        line_ends = declaring and not tallies and token.start_pos in after_break
        starts = token.type in ("IF", *_DECLARATIONS) or (line_ends and token.type in STARTS)
        if starts and before.type in ENDS:
            yield (before := token.update("SEMICOLON", ";"))
        if before.type in ("EDGE", "SEMICOLON") and not tallies:
            declaring = token.type in _DECLARATIONS
        # A window is a tally's only just before the tally's closing bracket.
        if token.type in OPENERS:
            tallies.append(token.type == "LPAR" and before in TALLIES)
        elif token.type in CLOSERS and tallies:
            tallies.pop()
        elif token.type == "WINDOW":
            ends_tally = tallies[-1:] == [True] and after.type == "RPAR" and before.type != "NOT"
            token = token if ends_tally else token.update("AMONG")
        yield (before := token)
