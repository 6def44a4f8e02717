"""Checks the types of a syntax tree and lowers it to the core, in one pass."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ...support.errors import quoted
from ..core.meters import metered
from ..core.registers import WHOLE_CARD, Candidate, Previous
from ..core.terms import FALSE, TRUE, Const, Term, apply, branch, const, fill, fold, gather, read
from ..errors import RuleError
from . import patterns
from . import syntax as s
from .advice import nearest_word, phrasing_advice
from .completions import Completer
from .functions import call
from .kinds import FEATURE_KINDS, NAMES, SINGLE, Kind, Value, closed, expect, made, mismatch
from .printer import show
from .qualities import IT, Qualities
from .syntax import Binary, Node, Unary, Word
from .tallies import LENGTH, card_at, is_there
from .words import FUNCTIONS, RANK_NAMES, RESERVED, TRUTHS, is_rank

FARTHEST_BACK = 100
MOST_STEPS = 100_000
_CARD = read(Candidate(WHOLE_CARD))


class Compiled(NamedTuple):
    verdict: Term
    values: dict[int, Value]  # by the id of each node of the tree
    steps: int  # how many it took to compile


def compile_tree(tree: Node) -> Compiled:
    parts = s.statements(tree)
    compiler = _Compiler(aces_high=s.AcesHigh() in parts)
    with metered(MOST_STEPS, "written out in full, the rule has too many parts") as meter:
        tests = [test for part in parts if (test := compiler.statement(part))]
    if not tests:
        raise RuleError("the rule has no sentence", parts[-1].at, "Add one, such as: card is red")
    return Compiled(fold("and", tests), compiler.values, meter.steps)


def compile_values(definitions: Iterable[Node], trees: Iterable[Node]) -> Iterator[Term]:
    """The terms of many numbers or tests, which may all use these definitions."""
    compiler = _Compiler(aces_high=False)
    for definition in definitions:
        compiler.statement(definition)
    for tree in trees:
        compiler.values, compiler.parts = {}, {}
        yield closed(compiler.single(tree)).term


@cache
def _built_in(aces_high: bool) -> tuple[Qualities, dict[str, Value]]:
    qualities = Qualities(aces_high)
    terms: dict[str, tuple[Kind, Term]] = {
        "card": (Kind.CARD, _CARD),
        "last": (Kind.CARD, card_at(-1)),
        "starter": (Kind.CARD, card_at(1)),
        "position": (Kind.NUMBER, apply("+", LENGTH, const(1))),
        "previous": (Kind.VERDICT, read(Previous())),
        "line": (Kind.LINE, FALSE),
        "prime": (Kind.PRIME, FALSE),
        "it": (Kind.CARD, IT.term),
    }
    terms |= {w: (kind, const(i)) for kind, words in NAMES.items() for i, w in enumerate(words)}
    terms |= {word: (Kind.TRUTH, const(int(truth))) for word, truth in TRUTHS.items()}
    ranks = {word: qualities.ace if rank == 1 else rank for word, rank in RANK_NAMES.items()}
    terms |= {word: (Kind.NUMBER, const(rank)) for word, rank in ranks.items()}
    terms |= {w: (kind, qualities.feature(IT, kind) or FALSE) for w, kind in FEATURE_KINDS.items()}
    words = {
        word: Value(kind, Word(word), term, about_it=Word(word) if term.has_it else None)
        for word, (kind, term) in terms.items()
    }
    words["face"] = Value(Kind.RANGE, Word("face"), parts=(words["jack"], words["king"]))
    return qualities, words


class _Compiler:
    def __init__(self, aces_high: bool) -> None:
        self.qualities, self.built_in = _built_in(aces_high)
        self.own: dict[str, Value] = {}  # the author's names
        self.values: dict[int, Value] = {}
        self.parts: dict[Term, None] = {}  # counted, to refuse a rule that grows too large

    def statement(self, node: Node) -> Term | None:
        match node:
            case s.AcesHigh():
                return None
            case s.Let(name, value):
                if name in RESERVED or name in self.own:
                    what = "is already defined" if name in self.own else "is a rank or a suit"
                    raise RuleError(f"{name} {what}; choose another name", node.at)
                self.own[name] = self.value(value)
                return None
            case s.Starter(test):
                # Here the starter is the card in play, whichever way the author names it.
                usual = self.built_in
                self.built_in = usual | {"starter": usual["card"]}
                allowed = fill(self.test(test).term, _CARD)
                self.built_in = usual
                return branch(is_there(card_at(-1)), TRUE, allowed)
            case _:
                value = self.value(node)
                if value.kind in (Kind.NUMBER, Kind.CARD) and not isinstance(value.term, Const):
                    expect(closed(value), Kind.TRUTH)
                return closed(self.qualities.test(value), self.completions(node)).term

    def completions(self, sentence: Node) -> Iterator[Node]:
        """The valid sentences that one with a bare quality may stand for."""
        readings = Completer(self.values).readings(sentence)
        for reading in readings:
            with suppress(RuleError):
                closed(self.test(reading))
                yield reading

    def value(self, node: Node) -> Value:
        try:
            value = self.values[id(node)] = self.lower(node)
            if isinstance(node, s.Call):  # tallies are what grows, so refuse before the next
                gather([value.term], self.parts)
        except RuleError as error:
            error.at = node.at if error.at is None else error.at
            raise
        return value

    def single(self, node: Node) -> Value:
        return self.qualities.single(self.value(node))

    def test(self, node: Node) -> Value:
        return self.qualities.test(self.value(node))

    def quality(self, node: Node) -> Value:
        if isinstance(node, Binary) and _is_hyphenated(node):
            meant = show(s.Set((s.Range(node.left, node.right),)))
            raise RuleError("this would subtract", node.at, f"A range has two dots: {meant}")
        return self.value(node)

    def lower(self, node: Node) -> Value:
        match node:
            case s.Number(number):
                return Value(Kind.NUMBER, node, const(number))
            case s.CardName(card):
                return Value(Kind.CARD, node, const(card.index))
            case Word():
                return self.word(node)
            case s.Attribute():
                return self.attribute(node)
            case s.Index():
                return self.index(node)
            case s.Call(_, arguments):
                return call(node, [self.value(argument) for argument in arguments], self.qualities)
            case Unary("not", operand):
                test = self.test(operand)
                return made(Kind.TRUTH, node, apply("not", test.term), test)
            case Unary(_, operand):
                number = expect(self.single(operand), Kind.NUMBER)
                return made(Kind.NUMBER, node, apply("-", const(0), number.term), number)
            case Binary():
                return self.binary(node)
            case s.If(condition, then, otherwise):
                test = self.test(condition)
                yes, no = self.qualities.unified(
                    [self.value(then), self.value(otherwise or s.TRUE)]
                )
                return made(yes.kind, node, branch(test.term, yes.term, no.term), test, yes, no)
            case s.Range():
                return self.range(node)
            case s.Set(items) | s.List(items):
                kind = Kind.SET if isinstance(node, s.Set) else Kind.LIST
                return Value(kind, node, parts=tuple(map(self.quality, items)))
            case s.Table(keys, values, otherwise):
                results = (*values, otherwise) if otherwise else values
                return _table(node, map(self.quality, keys), map(self.quality, results))
            case s.Repeats(pattern, from_starter):
                items = expect(self.value(pattern), Kind.LIST).parts
                repeat = patterns.from_starter if from_starter else patterns.from_anywhere
                return Value(Kind.TRUTH, node, repeat([*map(self.qualities.test, items)], _CARD))
            case _:
                tests = [self.test(part) for part in s.children(node)]
                return made(Kind.TRUTH, node, fold("and", (test.term for test in tests)), *tests)

    def word(self, node: Word) -> Value:
        value = self.own.get(node.text) or self.built_in.get(node.text)
        if value:
            return replace(value, node=node, about_it=node if value.about_it else None)
        if node.text in FUNCTIONS:
            raise RuleError(f"{node.text} needs its argument: {node.text}(…)", node.at)
        advice = phrasing_advice(node.text) or nearest_word(node.text, [*self.own, *self.built_in])
        advice = advice or f"A name of your own is defined before its use: let {node.text} = …"
        raise RuleError(f"{quoted(node.text)} is not a word of the language", node.at, advice)

    def attribute(self, node: s.Attribute) -> Value:
        subject, name = self.single(node.subject), node.name
        # The author's own table or property comes before a built-in feature.
        own = self.own.get(name)
        if own and own.kind is Kind.TABLE:
            entry = self.qualities.entry(own, subject, node)
            if not entry.about_it or entry.kind is Kind.TRUTH or subject.kind is not Kind.CARD:
                return entry
            # Its values speak of the card too: {A: 11, else: rank}
            own = self.qualities.single(own)
        if own and own.about_it:
            card = expect(subject, Kind.CARD).term
            return made(own.kind, node, fill(own.term, card), subject)
        if name not in FEATURE_KINDS:
            if own or (name in self.built_in and self.built_in[name].kind is not Kind.CARD):
                advice = f"Test it with is: card is {name}"
            else:
                advice = nearest_word(name, [*FEATURE_KINDS, *self.own])
            advice = advice or "A card has a rank, a suit, a color and a parity."
            raise RuleError(f"a card has no {quoted(name)}", node.at, advice)
        term = self.qualities.feature(subject, FEATURE_KINDS[name])
        return made(FEATURE_KINDS[name], node, term or expect(subject, Kind.CARD).term, subject)

    def index(self, node: s.Index) -> Value:
        subject = expect(self.value(node.subject), Kind.LIST, Kind.TABLE, Kind.LINE)
        key = self.single(node.key)
        if subject.kind is Kind.TABLE:
            return self.qualities.entry(subject, key, node)
        # A list, or the part of the line that the key can reach, is a table of places.
        low, high = expect(key, Kind.NUMBER).term.bounds
        if subject.kind is Kind.LIST:
            items = dict(enumerate(subject.parts, 1))
        elif low == high == 0:
            raise RuleError("there is no line[0]", key.node.at, "line[1] is the starter.")
        elif low < -FARTHEST_BACK or high - low > FARTHEST_BACK:
            reason = f"line[…] looks at most {FARTHEST_BACK} cards back, among as many places"
            raise RuleError(reason, key.node.at, "To count from the end, write line[-2].")
        else:
            items = {n: Value(Kind.CARD, node, card_at(n)) for n in range(low, high + 1) if n}
        places = [Value(Kind.NUMBER, node, const(place)) for place in items]
        return self.qualities.entry(_table(node, places, items.values()), key, node)

    def range(self, node: s.Range) -> Value:
        low = expect(self.single(node.low), Kind.NUMBER, Kind.SUIT)
        high = expect(self.single(node.high), low.kind)
        if isinstance(low.term, Const) and low.term.bounds[0] > high.term.bounds[1]:
            advice = "Put the lower end first. To wrap round, use two ranges: {Q..K, A..2}"
            if high.kind is Kind.NUMBER and self.qualities.ace in (
                *low.term.bounds,
                *high.term.bounds,
            ):
                advice = (
                    f"Here the ace counts {self.qualities.ace}; aces high makes it 14. {advice}"
                )
            raise RuleError("this range runs backwards", node.at, advice)
        return Value(Kind.RANGE, node, parts=(low, high))

    def binary(self, node: Binary) -> Value:
        operator = node.operator
        if operator in s.LOGIC:
            return _joined(node, self.test(node.left), self.test(node.right))
        left = self.single(node.left)
        if operator in s.MEMBERSHIP:
            test = self.matches(expect(left, *SINGLE), node.right)
            term = apply("not", test.term) if "not" in operator else test.term
            return made(Kind.TRUTH, node, term, test)
        right = self.single(node.right)
        if operator in s.COMPARISONS:
            if left.kind is not right.kind or left.kind not in SINGLE:
                raise mismatch(left, right, node)
            if operator not in ("==", "!="):
                expect(left, Kind.NUMBER, Kind.SUIT)
            return made(Kind.TRUTH, node, apply(operator, left.term, right.term), left, right)
        terms = [expect(side, Kind.NUMBER).term for side in (left, right)]
        if operator in ("mod", "div") and node.right == s.Number(0):
            raise RuleError(f"{operator} 0 has no value", node.right.at)
        return made(Kind.NUMBER, node, apply(operator, *terms), left, right)

    def matches(self, subject: Value, quality: Node) -> Value:
        """Carry the subject through `not`, `and` and `or`, so that it need not be a card."""
        if subject.kind is not Kind.TRUTH:
            if isinstance(quality, Binary) and quality.operator in s.LOGIC:
                sides = (self.matches(subject, side) for side in (quality.left, quality.right))
                return _joined(quality, *sides)
            if isinstance(quality, Unary) and quality.operator == "not":
                test = self.matches(subject, quality.operand)
                return made(Kind.TRUTH, quality, apply("not", test.term), test)
        return self.qualities.matches(subject, self.quality(quality), quality)


def _table(node: Node, keys: Iterable[Value], values: Iterable[Value]) -> Value:
    columns = (Value(Kind.LIST, node, parts=tuple(column)) for column in (keys, values))
    return Value(Kind.TABLE, node, parts=tuple(columns))


def _is_hyphenated(node: Binary) -> bool:
    """`2-9` or `J-K`, where a range is meant."""
    return node.operator == "-" and all(map(is_rank, s.children(node)))


def _joined(node: Binary, left: Value, right: Value) -> Value:
    operator = "or" if node.operator == "unless" else node.operator
    return made(Kind.TRUTH, node, apply(operator, left.term, right.term), left, right)
