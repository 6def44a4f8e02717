"""A dealer's shorthand after `is`: "a red king", "hearts or spades", "anything but a face card".

The qualities are put in brackets, so that they stay with their `is` whatever surrounds it. A chain
that two readers could take in two ways is refused.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from lark import Token

from ..cards import SUITS
from ..errors import RuleError
from .words import COLORS, PARITIES, QUALITIES, RANK_NAMES

# After one of these, a quality is the start of something longer: `… or 7 < card.rank`.
_GOES_ON = ("COMPARISON", "IS", "IN", "NOT", "PLUS", "MINUS", "TIMES", "MOD", "DIV", "DOT")
ANYTHING_BUT = "anything but"
BETWEEN = "Put a range after in, or after not in. It includes both its ends: {5..9}"
_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_PART_ENDS = (",", ";", "if", "then", "else", "unless")
_ARTICLES = ("a", "an", "the", "either")
_CONNECTIVES = {"or": "or", "nor": "or", "and": "and", "but": "but", "xor": "xor"}
# A card has only one value of each feature.
_FEATURES = {"rank": RANK_NAMES, "suit": SUITS, "colour": COLORS, "parity": PARITIES}
_ADJECTIVES = (*COLORS, *PARITIES, "prime")


class _Item(NamedTuple):
    connective: str  # what stands before it: nothing, a comma, and, but, or, xor
    negated: bool
    has_article: bool
    words: list[Token]
    noun: str  # card, cards or nothing


def bracket_qualities(tokens: list[Token], own: set[str]) -> list[Token]:
    """The tokens, with each chain after `is` in brackets. `own` holds the author's names."""
    reader = _Reader(tokens, own)
    done: list[Token] = []
    while token := reader.peek():
        reader.at += 1
        reader.depth += _NESTING.get(token.value, 0)
        following = reader.peek(1) if reader.peek() == "not" else reader.peek()
        if token.type == "IS" and following.type in ("IN", "WINDOW"):
            continue  # "is in" says no more than "in"
        if token.type == "EXCEPT":
            items, after_is = reader.items(), done[-1:] == ["is"]
            if done[-1:] == ["{"] or (not after_is and reader.list_goes_on()):
                advice = "Put brackets round all that is left out: anything but (last.suit or low)"
                raise RuleError("it is unclear how much this leaves out", token.start_pos, advice)
            done += _excepted(items, token, after_is)
            continue
        done.append(token)
        if token.type == "IS" and (items := reader.items()):
            if following == "neither" and [item.connective for item in items[1:2]] == ["and"]:
                raise RuleError("neither goes with nor", following.start_pos)
            _refuse_if_a_sequence(items, goes_on=reader.peek() == ",")
            done += _bracketed(items, _connective(items), token)
    return done


def _excepted(items: list[_Item], anchor: Token, after_is: bool) -> list[Token]:
    """ "Anything but hearts or spades" is "not hearts or spades", wherever it stands."""
    if not items:
        return [anchor.update("NOT", "not" if after_is else ANYTHING_BUT)]
    first, *rest = items
    if added := [item for item in rest if item.connective in ("and", "but") and not item.negated]:
        if len({_feature(word) for item in items for word in item.words}) > 1:
            a, b = _said(first), _said(added[0])
            advice = f"Write not ({a} or {b}), or not ({a} and {b}), or ({b} and not {a})."
            raise RuleError("this reads in several ways", added[0].words[0].start_pos, advice)
        # In "anything but hearts and spades", both are left out.
        rest = [item._replace(connective="or") if item in added else item for item in rest]
    items = [first._replace(negated=True), *rest]
    tokens = _bracketed(items, _connective(items), anchor)
    return tokens if after_is else [anchor.update("LPAR", "("), *tokens, anchor.update("RPAR", ")")]


def _said(item: _Item) -> str:
    """The item in words that keep their meaning outside a chain."""
    words = " and ".join(item.words)
    words = f"({words})" if len(item.words) > 1 else words
    return f"not {words}" if item.negated else words


def _feature(word: Token) -> str:
    """Which feature of a card the word names, if any."""
    if word.type == "NAME":
        return next((feature for feature, words in _FEATURES.items() if word in words), "")
    return "rank" if word.type == "NUMBER" else "card"


def _connective(items: list[_Item]) -> str:
    """The one word that joins the items. Commas stand for it."""
    connectives = {item.connective.replace("but", "and") for item in items[1:]} - {","}
    at = items[-1].words[0].start_pos
    if items[0].words[0] == "between" and len(items[0].words) > 1:
        raise RuleError("there is no between", items[0].words[0].start_pos, BETWEEN)
    if len(connectives) > 1:
        advice = "Add brackets, as in: card is ((hearts or spades) and even)"
        raise RuleError(f"these qualities mix {' with '.join(sorted(connectives))}", at, advice)
    features = {_feature(word) for item in items for word in item.words}
    if not connectives and len(items) > 1 and len(features) > 1:
        raise RuleError("a list of qualities needs and or or before its last", at)
    connective = connectives.pop() if connectives else "or"
    for before, item in pairwise(items):
        _refuse_if_unclear(before, connective, item)
    return connective


def _refuse_if_a_sequence(items: list[_Item], goes_on: bool) -> None:
    """ "Red, red, black" and "red black" are what the line does, not what one card may be."""
    for item in items:
        for left, right in pairwise(item.words):
            if _feature(left) == _feature(right) != "":
                advice = f"Put or between alternatives. {_as_a_pattern(item.words)}"
                raise RuleError(f"no card is both {left} and {right}", right.start_pos, advice)
    joints = {item.connective for item in items}
    if "," not in joints:
        return
    named = [" ".join(item.words).lower() for item in items]
    repeats = len(set(named)) < len(named)
    every_card = any(set(values) <= set(named) for values in (SUITS, COLORS, PARITIES))
    if repeats or (every_card and "or" not in joints):
        steps = [*map(_said, items), *(["…"] if goes_on else [])]
        reason = "after is, a list names the alternatives for one card, not an order"
        raise RuleError(reason, items[0].words[0].start_pos, _as_a_pattern(steps))


def _as_a_pattern(steps: Sequence[str]) -> str:
    return f"For cards that follow in this order, write: line repeats [{', '.join(steps)}]"


def _refuse_if_unclear(before: _Item, connective: str, item: _Item) -> None:
    left, right = before.words[-1], item.words[0]
    same_feature = _feature(left) == _feature(right) != ""
    rather = before.negated and item.connective == "but"  # not hearts but spades
    if connective == "and" and same_feature and not item.negated and not rather:
        raise RuleError(f"no card is both {left} and {right}", right.start_pos, "Write or.")
    plain_and = item.connective == "and" and not (before.negated or item.negated)
    if plain_and and "cards" in (before.noun, item.noun):
        advice = "To allow both kinds of card, write or. To demand both qualities, drop 'cards'."
        raise RuleError("this and reads two ways", right.start_pos, advice)
    if not item.has_article and _may_share_a_word(before, connective, item):
        raise RuleError(
            "it is unclear whether these two share a word",
            right.start_pos,
            "Say each in full: a red king or a red queen; a red card or a black king; KS or QS",
        )


def _may_share_a_word(before: _Item, connective: str, item: _Item) -> bool:
    left, right = before.words[-1], item.words[0]
    same_feature = _feature(left) == _feature(right) != ""
    if len(before.words) > 1 and len(item.words) == 1 and same_feature:  # a red king or queen
        return True
    if len(before.words) == 1 and len(item.words) > 1 and connective != "and" and not before.noun:
        alike = same_feature or {left, right} <= {*PARITIES, "prime"}  # red or black kings
        if alike or (before.has_article and left in _ADJECTIVES):  # an even or red face card
            return True
    shares_rank = " of " in left and _feature(right) == "suit"  # the ace of hearts or spades
    shares_suit = " of " in right and _feature(left) == "rank"  # the king or queen of spades
    return shares_rank or shares_suit


def _bracketed(items: list[_Item], connective: str, anchor: Token) -> list[Token]:
    opening, closing = anchor.update("LPAR", "("), anchor.update("RPAR", ")")
    negation, conjunction = anchor.update("NOT", "not"), anchor.update("AND", "and")
    # "not a or b" is neither.
    of_all = items[0].negated and not any(item.negated or connective == "and" for item in items[1:])
    tokens = [negation, opening] if of_all else [opening]
    for item in items:
        if item.connective:
            word = "but" if item.connective == "but" else connective
            tokens.append(item.words[0].update(connective.upper(), word))
        if item.negated and not of_all:
            tokens.append(negation)
        # "red king" is (red and king).
        adjectives = [token for word in item.words for token in (conjunction, word)]
        tokens += [opening, *adjectives[1:], closing]
    return [*tokens, closing]


class _Reader:
    def __init__(self, tokens: list[Token], own: set[str]) -> None:
        self.tokens, self.own = tokens, own
        self.at = self.depth = 0

    def peek(self, ahead: int = 0) -> Token:
        at = self.at + ahead
        return self.tokens[at] if at < len(self.tokens) else Token("EDGE", "")

    def take(self, *words: str) -> str:
        word = self.peek().value
        if word not in words or word in self.own:
            return ""
        self.at += 1
        return word

    def list_goes_on(self) -> bool:
        """Whether `and` or `or` follows, on this line and in this part of the sentence."""
        depth, line = 0, self.peek(-1).line
        for token in self.tokens[self.at :]:
            depth += _NESTING.get(token.value, 0)
            if depth < 0 or (depth == 0 and (token in _PART_ENDS or token.line != line)):
                return False
            if depth == 0 and token in _CONNECTIVES:
                return True
        return False

    def items(self) -> list[_Item]:
        found: list[_Item] = []
        while item := self.item(first=not found):
            found.append(item)
        return found

    def item(self, first: bool) -> _Item | None:
        """`or spades`, `and not a red king` or `, clubs`; nothing if the chain ends here."""
        began, connective = self.at, ""
        if not first:
            # Inside brackets, a comma may just as well part two arguments.
            comma = self.take(",") if self.depth == 0 else ""
            connective = _CONNECTIVES.get(self.take(*_CONNECTIVES), comma)
        negated = bool(self.take("not", "neither") if first else self.take("not"))
        before_articles = self.at
        while self.is_quality(1, first) and self.take(*_ARTICLES):
            pass
        has_article = self.at > before_articles
        words: list[Token] = []
        while self.is_quality(0, first and not words) and self.on_line_of(words):
            words.append(self.peek())
            self.at += 1
        may_end = self.on_line_of(words) and self.peek(1).type not in _GOES_ON
        noun = self.take("card", "cards") if may_end else ""
        bracket = self.peek() in ("(", "[") and self.on_line_of(words)
        if not words or not (first or connective) or self.peek().type in _GOES_ON or bracket:
            self.at = began
            return None
        if words[0].type == "NUMBER" and len(words) > 1 and noun == "cards":
            advice = "To count cards, use a tally: count(red in last 3) == 2"
            raise RuleError("after is, a number is a rank", words[0].start_pos, advice)
        return _Item(connective, negated, has_article, words, noun)

    def on_line_of(self, words: list[Token]) -> bool:
        return not words or self.peek().line == words[-1].line

    def is_quality(self, ahead: int, any_name: bool) -> bool:
        """An author's name counts only straight after `is`: further on it may be a whole test."""
        token = self.peek(ahead)
        if token.type != "NAME":
            return token.type in ("NUMBER", "CARD")
        if ahead and token in _ARTICLES:
            return True
        return any_name or (token in QUALITIES and token not in self.own)
