"""From text to a syntax tree."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from ..cards import Card
from ..errors import RuleError
from . import syntax
from .advice import explain
from .chains import ANYTHING_BUT
from .printer import AND, ATOM, COMPARISON, level, show
from .syntax import Binary, Call, Node, Unary, Window, Word
from .tokens import PostLexer
from .words import is_noun

LONGEST_RULE = 50_000
WIDEST_WINDOW = 60


def parse(text: str) -> Node:
    if len(text) > LONGEST_RULE:
        raise RuleError(f"a rule has at most {LONGEST_RULE:,} characters")
    text = _unquoted(text).replace("…", "..")
    if text.isupper() and re.search(
        "[A-Z]{3}", text
    ):  # then a capital S no longer marks a suit, as it does in `7S`
        text = text.replace("S", "s")
    try:
        tree: Any = _parser().parse(text)
    except UnexpectedInput as error:
        raise explain(error, text, lambda: _tokens(text)) from None
    return checked_depth(tree)


def _tokens(text: str) -> list[Token]:
    """As `Lark.lex` gives them, but that builds a new lexer at every call."""
    return list(_parser().parse_interactive(text).lexer_thread.lex(None))


def _unquoted(text: str) -> str:
    """Quotes round one word or the whole rule become spaces. Others might be meant as brackets."""
    opening, closing = "[\"'‘“„]", "[\"'’”“]"
    text = re.sub(rf"(?<!\w){opening}([\w♣♦♥♠]+){closing}(?!\w)", r" \1 ", text)
    return re.sub(rf"\A(\s*){opening}([^\"'‘’“”]*){closing}(\s*)\Z", r"\1 \2 \3", text)


def checked_depth(tree: Node) -> Node:
    """Refuses a tree that is deeper than the recursive passes can take."""
    level = [tree]
    for _ in range(syntax.DEEPEST):
        level = [child for node in level for child in syntax.children(node)]
        if not level:
            return tree
    advice = "Use a set, a table or several sentences for a long list of cases."
    raise RuleError(f"the rule nests more than {syntax.DEEPEST} deep", level[0].at, advice)


def build_parser(strict: bool = False) -> Lark:
    grammar = files(__name__.rpartition(".")[0]).joinpath("rule.lark").read_text(encoding="utf-8")
    return Lark(
        grammar,
        parser="lalr",
        lexer="basic",
        postlex=PostLexer(),
        transformer=_Builder(),
        strict=strict,
    )


_parser: Callable[[], Lark] = cache(build_parser)


def _window(token: Token | None) -> Window | None:
    words = token.split() if token else []
    size = next((int(word) for word in words if word.isdecimal()), None)
    if token is None or size is None:
        return None
    if not 1 <= size <= WIDEST_WINDOW:
        raise RuleError(f"a window holds from 1 to {WIDEST_WINDOW} cards", token.start_pos)
    return Window("first" if "first" in words else "last", size, "fewer" in words)


def _refuse_an_unclear_but(left: Node, right: Node) -> None:
    """ "Red but odd" adds a demand. "Red but the queen" may add one or make an exception."""
    noun = [*syntax.walk(right)][-1]
    is_quality = not isinstance(right, Call) and all(
        level(part) in (AND, ATOM) for part in syntax.walk(right)
    )
    if is_noun(noun) and is_quality and not isinstance(left, Unary):
        advice = "To leave those cards out, write but not. To demand both, write and."
        raise RuleError("this but reads two ways", noun.at, advice)


@v_args(inline=True)
class _Builder(Transformer[Token, Node]):
    """Makes a node of each match. The methods are named after the rules of rule.lark."""

    def sentences(self, *parts: Node) -> Node:
        if not parts:
            raise RuleError("the rule is empty", advice="An example: card.color != last.color")
        return syntax.sentences(*parts)

    def let(self, _: Token, name: Token, value: Node) -> Node:
        return syntax.Let(name.value, value, at=name.start_pos)

    def starter(self, keyword: Token, test: Node) -> Node:
        return syntax.Starter(test, at=keyword.start_pos)

    def aces_high(self, keyword: Token) -> Node:
        return syntax.AcesHigh(at=keyword.start_pos)

    def conditional(self, keyword: Token, test: Node, then: Node, otherwise: Node | None) -> Node:
        return syntax.If(test, then, otherwise, at=keyword.start_pos)

    def binary(self, left: Node, operator: Token, right: Node) -> Node:
        if isinstance(right, syntax.Range):
            right = syntax.Set((right,), at=right.at)
        if operator == "but":
            _refuse_an_unclear_but(left, right)
            operator = operator.update(value="and")
        return Binary(operator.value, left, right, at=operator.start_pos)

    def two_word_binary(self, left: Node, first: Token, second: Token, right: Node) -> Node:
        return self.binary(left, first.update(value=f"{first} {second}"), right)

    def among(self, quality: Node, window: Token) -> Node:
        return Call("any", (quality,), _window(window), at=quality.at)

    def not_among(self, quality: Node, keyword: Token, window: Token) -> Node:
        return self.unary(keyword, self.among(quality, window))

    def repeats(self, subject: Node, keyword: Token, pattern: Node, anchor: Token | None) -> Node:
        if subject != Word("line"):
            raise RuleError("only the line repeats", subject.at, "Write: line repeats [red, black]")
        if isinstance(pattern, syntax.Set):
            advice = f"Write: line repeats {show(syntax.List(pattern.items))}"
            raise RuleError("a pattern goes in square brackets", pattern.at, advice)
        return syntax.Repeats(pattern, anchor is not None, at=keyword.start_pos)

    def unary(self, operator: Token, operand: Node) -> Node:
        if operator == ANYTHING_BUT:
            if level(operand) == COMPARISON:
                advice = "Write the test by itself if it must hold, or after not if it must fail."
                raise RuleError("anything but takes a quality, not a test", operand.at, advice)
            operator = operator.update(value="not")
        return Unary(operator.value, operand, at=operator.start_pos)

    def attribute(self, subject: Node, name: Token) -> Node:
        return syntax.Attribute(subject, name.value, at=name.start_pos)

    def index(self, subject: Node, key: Node) -> Node:
        return syntax.Index(subject, key, at=subject.at)

    def number(self, token: Token) -> Node:
        return syntax.Number(int(token), at=token.start_pos)

    def card(self, token: Token) -> Node:
        plural = bool(re.fullmatch(r"\w\w?s", token))
        return syntax.CardName(Card.parse(token.value), at=token.start_pos, like_a_plural=plural)

    def word(self, token: Token) -> Node:
        return Word(token.value, at=token.start_pos)

    def call(self, name: Token, *rest: Any) -> Node:
        return Call(name.value, rest[:-1], _window(rest[-1]), at=name.start_pos)

    def set(self, *items: Node) -> Node:
        return syntax.Set(items, at=items[0].at)

    def list(self, *items: Node) -> Node:
        return syntax.List(items, at=items[0].at)

    def range(self, low: Node, high: Node) -> Node:
        return syntax.Range(low, high, at=low.at)

    def entry(self, key: Node, value: Node) -> tuple[Node | None, Node]:
        return key, value

    def last_entry(self, value: Node) -> tuple[Node | None, Node]:
        return None, value

    def table(self, *entries: tuple[Node | None, Node]) -> Node:
        for place, (key, value) in enumerate(entries, 1):
            if key is None and (place == 1 or place < len(entries)):
                raise RuleError("a table's else comes last, after its other entries", value.at)
        keys = tuple(key for key, _ in entries if key)
        values = tuple(value for _, value in entries)
        otherwise = values[-1] if len(values) > len(keys) else None
        return syntax.Table(keys, values[: len(keys)], otherwise, at=keys[0].at)
