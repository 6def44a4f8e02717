"""Rules in the notation of UMBC's course CMSC 671, translated into our syntax tree."""

import re
from itertools import pairwise
from typing import NamedTuple

from ...support.errors import did_you_mean, quoted
from ..cards import SUIT_SPELLINGS, SUITS, card_named
from ..errors import RuleError
from ..language import syntax as s
from ..language.kinds import Kind
from ..language.syntax import Attribute, Binary, Node, Number, Unary, Word
from ..language.words import RANK_NAMES

_ARITY: dict[str, int] = dict.fromkeys(("suit", "color", "value", "is_royal", "even", "odd"), 1)
_ARITY |= {"plus1": 1, "minus1": 1, "not": 1, "equal": 2, "less": 2, "greater": 2}
_ARITY |= {"and": 2, "or": 2, "if": 3}
_SPELLINGS = {"equals": "equal", "andf": "and", "orf": "or", "notf": "not", "iff": "if"}
_SPELLINGS |= {"colour": "color", "prev": "previous", "prev2": "previous2"}
_SPELLINGS |= {"r": "red", "b": "black", "t": "true", "f": "false"}
_CARDS = {"current": Word("card"), "previous": Word("last")}
_CARDS |= {"previous2": s.Index(Word("line"), Unary("-", Number(2)))}
_FEATURES = {"suit": Kind.SUIT, "color": Kind.COLOR, "value": Kind.NUMBER}
_TOKEN = re.compile(r"#.*|\w+|[^\s'\"‘’“”]")


class _Typed(NamedTuple):
    """A rank, a suit or a card keeps its steps apart until it is compared."""

    kind: Kind
    node: Node
    steps: tuple[int, ...] = ()  # how far it has moved after each plus1 or minus1


def looks_like_umbc(text: str) -> bool:
    """Whether it calls a function that only that notation has, or opens as only it can."""
    written = [word for word in _TOKEN.findall(text.lower()) if word[0] != "#"]
    words = [_SPELLINGS.get(word, word) for word in written]
    if {*written} - {"not", "notf", "(", ")"} in ({"t"}, {"f"}):
        return True
    if words[1:2] != ["("] or {"then", "is", "card", "last", "let"} & set(words):
        return False
    called = {word for word, after in pairwise(words) if after == "("}
    own = called & _ARITY.keys() - {"not", "and", "or", "if"}
    return bool(own) or words[0] in ("and", "or", "if") or "current" in words


def parse_umbc(text: str) -> Node:
    reader = _Reader(text)
    tree = reader.expect(reader.expression(0), Kind.TRUTH, 0)
    if reader.peek():
        raise RuleError("the rule has ended, but more follows", reader.place())
    return tree


class _Reader:
    def __init__(self, text: str) -> None:
        self.tokens = [token for token in _TOKEN.finditer(text) if token[0][0] != "#"]
        self.taken, self.end = 0, len(text.rstrip())

    def peek(self) -> str:
        return self.tokens[self.taken][0].lower() if self.taken < len(self.tokens) else ""

    def place(self) -> int:
        return self.tokens[self.taken].start() if self.taken < len(self.tokens) else self.end

    def take(self, sign: str) -> bool:
        if self.peek() != sign:
            return False
        self.taken += 1
        return True

    def expression(self, depth: int) -> _Typed:
        at, word = self.place(), _SPELLINGS.get(self.peek(), self.peek())
        if depth > s.DEEPEST:
            raise RuleError(f"the rule nests more than {s.DEEPEST} deep", at)
        if not word[:1].isalnum():
            raise RuleError("expected a function, a card or a constant", at)
        self.taken += 1
        if not self.take("("):
            return _constant(word, at)
        if word not in _ARITY:
            reason = f"the UMBC notation has no function {quoted(word)}"
            raise RuleError(reason, at, did_you_mean(word, _ARITY))
        arguments = [self.expression(depth + 1)]
        while self.take(","):
            empty_else = word == "if" and len(arguments) == 2 and self.peek() == ")"
            arguments.append(_constant("false", at) if empty_else else self.expression(depth + 1))
        if not self.take(")"):
            raise RuleError(f"expected , or the ) of {word}(", self.place())
        if word == "if" and len(arguments) == 2:  # unlike an empty else, a missing one is true
            arguments.append(_constant("true", at))
        if len(arguments) != _ARITY[word] and not (word in ("and", "or") and len(arguments) > 2):
            raise RuleError(f"{word} takes {_ARITY[word]}, not {len(arguments)}, arguments", at)
        return self.apply(word, arguments, at)

    def expect(self, value: _Typed, kind: Kind, at: int) -> Node:
        if value.kind is not kind:
            raise RuleError(f"this needs {kind.value}, not {value.kind.value}", at)
        return value.node

    def apply(self, name: str, arguments: list[_Typed], at: int) -> _Typed:
        first = arguments[0]
        if name in ("equal", "less", "greater"):
            return _Typed(Kind.TRUTH, _compare(name, first, arguments[1], at))
        if name in ("plus1", "minus1"):
            if first.kind is Kind.COLOR:
                return _Typed(Kind.COLOR, s.Call("next", (first.node,)))
            self.expect(first, Kind.CARD if first.kind is Kind.TRUTH else first.kind, at)
            step = (first.steps[-1] if first.steps else 0) + (1 if name == "plus1" else -1)
            return first._replace(steps=(*first.steps, step))
        if first.kind is _FEATURES.get(name):  # students write suit(C) for C
            return first
        if name in _FEATURES:
            if not (name == "color" and first.kind is Kind.SUIT and not first.steps):
                self.expect(first, Kind.CARD, at)
            return _feature(first, "rank" if name == "value" else name)
        if name in ("is_royal", "even", "odd"):
            if first.kind is not Kind.NUMBER:
                self.expect(first, Kind.CARD, at)
            rank = _feature(first, "rank") if first.steps and first.kind is Kind.CARD else first
            test = Binary("is", _stepped(rank), Word("face" if name == "is_royal" else name))
            return _Typed(Kind.TRUTH, s.joined("and", [*_on_the_scale(rank), test]))
        if name == "if":
            yes, no = arguments[1:]
            if yes.steps or no.steps:
                raise RuleError("put plus1 and minus1 outside an if, or inside a comparison", at)
            test, other = self.expect(first, Kind.TRUTH, at), self.expect(no, yes.kind, at)
            return _Typed(yes.kind, s.If(test, yes.node, other))
        tests = [self.expect(argument, Kind.TRUTH, at) for argument in arguments]
        node = Unary("not", tests[0]) if name == "not" else s.joined(name, tests)
        return _Typed(Kind.TRUTH, node)


def _constant(word: str, at: int) -> _Typed:
    if word in _CARDS:
        return _Typed(Kind.CARD, _CARDS[word])
    if word in ("true", "false", "red", "black"):
        return _Typed(Kind.TRUTH if word in ("true", "false") else Kind.COLOR, Word(word))
    if word in SUIT_SPELLINGS:
        return _Typed(Kind.SUIT, Word(SUIT_SPELLINGS[word]))
    if word in RANK_NAMES:
        return _Typed(Kind.NUMBER, Word(word))
    if word.isdecimal() and len(word) < 10:
        return _Typed(Kind.NUMBER, Number(int(word)))
    if card := card_named(word):
        return _Typed(Kind.CARD, s.CardName(card))
    raise RuleError(f"the UMBC notation has no {quoted(word)}", at, did_you_mean(word, _CARDS))


def _feature(card: _Typed, name: str) -> _Typed:
    kind = {"rank": Kind.NUMBER, "suit": Kind.SUIT, "color": Kind.COLOR}[name]
    return _Typed(kind, Attribute(card.node, name), card.steps if name == "rank" else ())


def _stepped(value: _Typed) -> Node:
    step = value.steps[-1] if value.steps else 0
    if not step:
        return value.node
    if value.kind is Kind.SUIT:
        steps = Number(step) if step > 0 else Unary("-", Number(-step))
        return s.Call("next", (value.node,) if step == 1 else (value.node, steps))
    return Binary("+" if step > 0 else "-", value.node, Number(abs(step)))


def _on_the_scale(value: _Typed) -> list[Node]:
    """The tests that no step fell off the end."""
    scale = [*map(Word, SUITS)] if value.kind is Kind.SUIT else [*map(Number, range(1, 14))]
    up, down = max((0, *value.steps)), -min((0, *value.steps))
    if max(up, down) >= len(scale):
        return [s.FALSE]
    # To go up n steps, it must start below the highest n values; and likewise down.
    tests: list[Node] = [Binary("<", value.node, scale[-up])] if up else []
    return tests + ([Binary(">", value.node, scale[down - 1])] if down else [])


def _compare(name: str, a: _Typed, b: _Typed, at: int) -> Node:
    if Kind.CARD in (a.kind, b.kind) and a.kind is not b.kind:  # students write less(current, 7)
        other = b.kind if a.kind is Kind.CARD else a.kind
        feature = {Kind.NUMBER: "rank", Kind.SUIT: "suit", Kind.COLOR: "color"}.get(other)
        a, b = (_feature(v, feature) if v.kind is Kind.CARD and feature else v for v in (a, b))
    if a.kind is not b.kind or (a.kind is Kind.TRUTH and name != "equal"):
        raise RuleError(f"{name} cannot compare {a.kind.value} with {b.kind.value}", at)
    if b.node in (s.TRUE, s.FALSE):
        return a.node if b.node == s.TRUE else Unary("not", a.node)
    sign = {"equal": "==", "less": "<", "greater": ">"}[name]
    if a.kind is Kind.COLOR and name != "equal":
        low, high = (a, b) if name == "less" else (b, a)
        is_black = Binary("==", low.node, Word("black"))
        return Binary("and", is_black, Binary("==", high.node, Word("red")))
    if a.kind is not Kind.CARD or (name == "equal" and not a.steps and not b.steps):
        test = Binary(sign, _stepped(a), _stepped(b))
        return s.joined("and", [*_on_the_scale(a), *_on_the_scale(b), test])
    # Cards compare by suit, and within a suit by rank.
    suit_a, suit_b = (_feature(card, "suit").node for card in (a, b))
    ranks = [_feature(card, "rank") for card in (a, b)]
    test = Binary("and", Binary("==", suit_a, suit_b), Binary(sign, *map(_stepped, ranks)))
    if name != "equal":
        test = Binary("or", Binary(sign, suit_a, suit_b), test)
    return s.joined("and", [*_on_the_scale(ranks[0]), *_on_the_scale(ranks[1]), test])
