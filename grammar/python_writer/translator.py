"""Walks a rule as the compiler does, and writes each part as Python.

The compiler has found the kind and the bounds of every part, and which parts are constant.
Throughout, `it` is the card that a quality or a property is being asked about.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ..core.registers import MISSING
from ..core.terms import Const, fold, look_of, table_of
from ..language import syntax as s
from ..language.kinds import SINGLE, Kind, Value
from ..language.qualities import IT
from ..language.syntax import Binary, Node, Unary, Word
from . import line, numbers
from .code import FALSE, TRUE, Code, among, both, either, listed, plus
from .scope import LONG, Scope
from .typed_tree import TypedTree
from .unknowns import (
    Maybe,
    branch,
    constant,
    joined,
    maybe,
    only_if,
    opposite,
    seen_as,
    strict,
    unknown,
)

_WIDEST_LISTED_RANGE = 13
_LISTED = (Kind.NUMBER, Kind.SUIT, Kind.COLOR, Kind.PARITY)
_NO_CARD = unknown(Kind.CARD)


class Translator:
    def __init__(self, tree: TypedTree, scope: Scope) -> None:
        self.tree, self.scope, self.qualities = tree, scope, tree.qualities
        self._written: dict[tuple[int, Maybe], Maybe] = {}

    def verdict(self) -> Code:
        """Whether the sentences accept the card. A `starter:` is not among them."""
        tests = []
        for statement in self.tree.statements:
            if isinstance(statement, s.Let):
                value = self.tree.value(statement.value)
                if value.kind in SINGLE and not value.about_it:  # now, lest names nest too deep
                    self.named(statement.name, value)
            elif s.is_sentence(statement):
                tests.append(self.test(self.tree.value(statement), _NO_CARD).possibly)
        return both(*tests)

    def named(self, name: str, value: Value) -> Maybe:
        return self.scope.named(name, self.single(value, _NO_CARD))

    def single(self, value: Value, it: Maybe) -> Maybe:
        if value.kind is Kind.TABLE:
            bounds = self.qualities.single(value).term.bounds
            return replace(self.entry(value, IT, it), bounds=bounds)
        if isinstance(value.term, Const):
            return self.scope.constant(value.kind, value.term.value)
        key = id(value.node), it if value.about_it else _NO_CARD
        if key not in self._written:
            written = self.write(value, it)
            if not value.about_it and _is_too_long_to_repeat(written):
                written = self.scope.named("part", written)
            self._written[key] = replace(written, bounds=value.term.bounds)
        return self._written[key]

    def test(self, value: Value, it: Maybe) -> Maybe:
        """Where a test is needed, a bare quality asks about `it`."""
        if self.qualities.single(value).kind is Kind.TRUTH:
            return self.single(value, it)
        return self.matches(it, value, it)

    def as_kind(self, kind: Kind, value: Value, it: Maybe) -> Maybe:
        return self.test(value, it) if kind is Kind.TRUTH else self.single(value, it)

    def about(self, card: Maybe, value: Value, kind: Kind = Kind.TRUTH) -> Maybe:
        """A test or a property, asked about a card."""
        if card.known == FALSE:
            return unknown(kind)
        return only_if(card.known, self.as_kind(kind, value, replace(card, known=TRUE)))

    def write(self, value: Value, it: Maybe) -> Maybe:
        node, of = value.node, self.tree.value
        match node:
            case Word():
                return self.word(node, value, it)
            case s.Attribute():
                return self.attribute(node, value.kind, it)
            case s.Index(subject, key) if of(subject).kind is Kind.TABLE:
                return self.entry(of(subject), of(key), it)
            case s.Index(subject, key) if of(subject).kind is Kind.LIST:
                return self.item(of(subject), self.single(of(key), it), it)
            case s.Index(_, key):
                place = self.single(of(key), it)
                if isinstance(place.code.value, int) and place.code.value and place.known == TRUE:
                    return self.scope.card_at(place.code.value)
                return line.card_at(self.scope, place)
            case s.Call():
                return self.call(node, value.kind, it)
            case Unary("not", operand):
                return opposite(self.test(of(operand), it))
            case Unary(_, operand):
                return numbers.negative(self.single(of(operand), it))
            case Binary():
                return self.binary(node, it)
            case s.If():
                condition, *results = map(of, s.children(node))
                yes, no = (self.as_kind(value.kind, result, it) for result in results)
                return branch(self.test(condition, it), yes, no)
            case s.Repeats(pattern, from_starter):
                return self.repeats(of(pattern).parts, from_starter)
            case _:
                return joined(both, [self.test(of(part), it) for part in s.children(node)])

    def word(self, node: Word, value: Value, it: Maybe) -> Maybe:
        if own := self.tree.definition(node):
            return self.single(own, it) if own.about_it else self.named(node.text, own)
        if value.about_it:  # `it`, or one of its features
            return seen_as(it, value.kind)
        match node.text:
            case "card":
                return self.scope.in_play
            case "last" | "starter":
                return self.scope.card_at(-1 if node.text == "last" else 1)
            case "position":
                return maybe(Kind.NUMBER, self.scope.position())
            case _:  # `previous`, in a rule that does not depend on it
                return unknown(value.kind)

    def attribute(self, node: s.Attribute, kind: Kind, it: Maybe) -> Maybe:
        subject, own = self.tree.value(node.subject), self.tree.definition(node)
        written = self.single(subject, it)
        if own and own.kind is Kind.TABLE:
            entry = self.qualities.entry(own, self.qualities.single(subject), node)
            if not entry.about_it or entry.kind is Kind.TRUTH or written.kind is not Kind.CARD:
                return self.entry(own, subject, it, node.name)
            return self.about(written, own, kind)
        return self.about(written, own, kind) if own and own.about_it else seen_as(written, kind)

    def binary(self, node: Binary, it: Maybe) -> Maybe:
        operator, left = node.operator, self.tree.value(node.left)
        if operator in s.MEMBERSHIP:
            test = self.is_(self.single(left, it), node.right, it)
            return opposite(test) if "not" in operator else test
        right = self.tree.value(node.right)
        if operator in s.LOGIC:
            return self.logic(self.test(left, it), operator, self.test(right, it))
        a, b = self.single(left, it), self.single(right, it)
        if operator in s.COMPARISONS:
            return numbers.comparison(self.scope, a, operator, b)
        return numbers.arithmetic(a, operator, b)

    def logic(self, left: Maybe, operator: str, right: Maybe) -> Maybe:
        if operator == "xor":
            return numbers.comparison(self.scope, left, "!=", right)
        return joined(both if operator == "and" else either, [left, right])

    def is_(self, subject: Maybe, quality: Node, it: Maybe) -> Maybe:
        """Carries the subject through `not`, `and` and `or`."""
        if subject.kind is not Kind.TRUTH:
            if isinstance(quality, Binary) and quality.operator in s.LOGIC:
                options = s.chain(quality, "or")
                if not any(isinstance(option, Binary | Unary) for option in options):
                    return self.one_of(subject, [*map(self.tree.value, options)], it)
                left, right = (self.is_(subject, side, it) for side in s.children(quality))
                return self.logic(left, quality.operator, right)
            if isinstance(quality, Unary) and quality.operator == "not":
                return opposite(self.is_(subject, quality.operand, it))
        return self.matches(subject, self.tree.value(quality), it)

    def matches(self, subject: Maybe, quality: Value, it: Maybe) -> Maybe:
        value = self.qualities.single(quality)
        match value.kind:
            case Kind.SET | Kind.LIST:
                return self.one_of(subject, value.parts, it)
            case Kind.RANGE:
                low, high = (self.single(end, it) for end in value.parts)
                return numbers.in_range(self.scope, seen_as(subject, low.kind), low, high)
            case Kind.PRIME:
                return numbers.is_prime(seen_as(subject, Kind.NUMBER))
            case Kind.TRUTH if subject.kind is Kind.CARD:
                return self.about(subject, quality)
            case kind:
                wanted = self.single(quality, it)
                return numbers.comparison(self.scope, seen_as(subject, kind), "==", wanted)

    def one_of(self, subject: Maybe, qualities: Sequence[Value], it: Maybe) -> Maybe:
        constants = _constants(qualities)
        if len(qualities) == 1 or not constants:
            return joined(either, [self.matches(subject, quality, it) for quality in qualities])
        items = [item.code for item in constants]
        return strict(Kind.TRUTH, lambda c: among(c, items), seen_as(subject, constants[0].kind))

    def entry(self, table: Value, key: Value, it: Maybe, name: str = "") -> Maybe:
        """The value of the first row whose quality the key has."""
        rows, results = (column.parts for column in table.parts)
        kind = self.qualities.unified(results)[0].kind
        options = [self.as_kind(kind, result, it) for result in results]
        subject = it if key is IT else self.single(key, it)
        has_else, is_whole = len(options) > len(rows), self.covers(rows, key)
        keys = _constants(rows)
        if keys and (has_else or is_whole) and all(map(_is_literal, options)):
            entries = self.constant_data(name or _name_of(table), _dictionary(rows, options))
            look_up = f"{entries}.get($, {options[-1].code})" if has_else else f"{entries}[$]"
            wanted = seen_as(subject, keys[0].kind)
            return strict(kind, lambda code: Code(look_up.replace("$", code.text)), wanted)
        tests = [self.matches(subject, row, it) for row in rows]
        value = options.pop() if has_else else unknown(kind)
        if is_whole and not has_else:
            value = only_if(tests.pop().known, options.pop())
        for test, option in reversed(list(zip(tests, options, strict=True))):
            value = branch(test, option, value)
        return value

    def constant_data(self, name: str, code: Code) -> Code:
        """A table or a list keeps the name that its author gave it."""
        return self.scope.variables.assign(name, code) if name else code

    def covers(self, rows: Sequence[Value], key: Value) -> bool:
        """Whether the core can tell that no key misses every row."""
        key = self.qualities.single(key)
        fits = fold("or", (self.qualities.matches(key, row, row.node).term for row in rows))
        return bool(isinstance(fits, Const) or look_of(fits)) and 0 not in table_of(fits)

    def item(self, items: Value, place: Maybe, it: Maybe) -> Maybe:
        """A list counts from 1."""
        kind = self.qualities.unified(items.parts)[0].kind
        options = [self.as_kind(kind, part, it) for part in items.parts]
        ends = (self.scope.constant(Kind.NUMBER, end) for end in (1, len(options)))
        if kind is not Kind.CARD and all(option.known == TRUE for option in options):
            whole = Code(f"[{listed(option.code for option in options)}]")
            if all(map(_is_literal, options)):
                whole = self.constant_data(_name_of(items), whole)
            found = strict(kind, lambda at: Code(f"{whole}[{plus(at, -1)}]"), place)
            return only_if(numbers.in_range(self.scope, place, *ends).surely, found)
        value = unknown(kind)
        for number, option in reversed(list(enumerate(options, 1))):
            wanted = self.scope.constant(Kind.NUMBER, number)
            value = branch(numbers.comparison(self.scope, place, "==", wanted), option, value)
        return value

    def call(self, node: s.Call, kind: Kind, it: Maybe) -> Maybe:
        name, scope, values = node.name, self.scope, [*map(self.tree.value, node.arguments)]
        if len(values) == 1 and name not in ("abs", "next"):
            return self.tally(node, values[0], kind)
        ask = self.test if name in ("count", "any", "all") else self.single
        arguments = [ask(value, it) for value in values]
        if name == "abs":
            return numbers.size(*arguments)
        if name == "gcd":
            return numbers.gcd(scope, *arguments)
        if name == "next":
            steps = arguments[1] if len(arguments) > 1 else scope.constant(Kind.NUMBER, 1)
            return numbers.following(scope, arguments[0], steps)
        return line.over_values(scope, name, arguments)

    def tally(self, node: s.Call, each: Value, kind: Kind) -> Maybe:
        name, scope, typed = node.name, self.scope, self.qualities.single(each)
        if name == "latest":
            return line.latest(scope, partial(self.test, each))
        if name == "run" and typed.about_it and typed.kind in SINGLE and typed.kind != Kind.TRUTH:
            of_last = self.about(scope.card_at(-1), each, typed.kind)
            return line.run(
                scope, numbers.comparison(scope, self.single(each, scope.each), "==", of_last)
            )
        if name == "run":
            return line.run(scope, self.test(each, scope.each))
        written = self.as_kind(Kind.TRUTH if name == "count" else kind, each, scope.each)
        return line.over_line(scope, name, written, node.window)

    def repeats(self, pattern: Sequence[Value], from_starter: bool) -> Maybe:
        steps = [partial(self.test, step) for step in pattern]
        if from_starter:
            return line.from_starter(self.scope, steps)
        tables = [table_of(self.qualities.test(step).term) for step in pattern]
        fitting = [sum(table[card] != 0 for table in tables) for card in range(MISSING)]
        return line.from_anywhere(self.scope, steps, fitting)


def _is_too_long_to_repeat(value: Maybe) -> bool:
    """A test that is always known is never repeated. Other code may be, at each level above it."""
    if value.kind is Kind.TRUTH and value.known == TRUE:
        return False
    codes = (value.code, value.known, *(feature.code for feature in value.features))
    return any(len(code.text) > LONG for code in codes)


def _constants(qualities: Sequence[Value]) -> list[Maybe]:
    """The values that the qualities name, if they are a few constants of one kind."""
    found: list[Maybe] = []
    for quality in qualities:
        ends = quality.parts if quality.kind is Kind.RANGE else (quality, quality)
        low, high = (end.term.value if isinstance(end.term, Const) else None for end in ends)
        if quality.kind in (Kind.SET, Kind.LIST):
            values = _constants(quality.parts)
        elif ends[0].kind in _LISTED and low is not None and high is not None:
            is_few = high - low < _WIDEST_LISTED_RANGE
            values = [constant(ends[0].kind, n) for n in range(low, high + 1)] if is_few else []
        else:
            values = []
        if not values:
            return []
        found += values
    return found if len({value.kind for value in found}) == 1 else []


def _is_literal(value: Maybe) -> bool:
    return value.code.value is not None and value.known == TRUE


def _name_of(value: Value) -> str:
    return value.node.text if isinstance(value.node, Word) else ""


def _dictionary(rows: Sequence[Value], options: Sequence[Maybe]) -> Code:
    entries: dict[Code, Code] = {}
    for row, option in zip(rows, options, strict=False):
        for key in _constants([row]):
            entries.setdefault(key.code, option.code)
    return Code("{" + ", ".join(f"{key}: {value}" for key, value in entries.items()) + "}")
