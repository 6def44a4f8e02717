"""Rewrites a rule so that every test names its subject, and a `not` is on one simple test.

`card is (red and not face)` becomes `card is red and card is not face`. English is made from this
form. The meaning stays the same, also where a part is unknown.

The form has a few calls of its own, for what English says in a way that depends on a type:
`whether`, `a_suit`, `next_suit`, `opposite_of` and `run_of_one`. Its `iff` is `==` between tests.
"""

from .. import syntax as s
from ..compiler import compile_tree
from ..kinds import FEATURE_KINDS, Kind, Value
from ..syntax import FALSE, TRUE, Binary, Call, If, Node, Unary, Word
from ..words import FEATURES, QUALITIES, TALLIES, TRUTHS

IT = Word("it")
OPPOSITES = {"==": "!=", "<": ">=", ">": "<=", "is": "is not"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}
_FEATURE_OF = {kind: name for name, kind in FEATURE_KINDS.items()}
_OF_TESTS = ("count", "any", "all", "latest")


def spelt_out(tree: Node) -> list[Node]:
    """The rule's statements in that form."""
    speller = _Speller(compile_tree(tree).values)
    return [speller.statement(part) for part in s.statements(tree)]


def is_fixed(quality: Node, own: set[str]) -> bool:
    """Whether it is made of built-in qualities alone, as `{red, 2..5}` is."""
    if isinstance(quality, s.Set | s.Range):
        return all(is_fixed(part, own) for part in s.children(quality))
    if isinstance(quality, Word):
        return quality.text in QUALITIES and quality.text not in own
    return isinstance(quality, s.Number | s.CardName)


def negated(test: Node) -> Node:
    match test:
        case Word("true" | "false"):
            return FALSE if test == TRUE else TRUE
        case Unary("not", operand):
            return operand
        case Binary("and" | "or" | "unless" as joint, left, right):
            return Binary("or" if joint == "and" else "and", negated(left), negated(right))
        case Binary("xor" | "iff" as joint, left, right):
            return Binary("iff" if joint == "xor" else "xor", left, right)
        case Binary(sign, left, right) if sign in OPPOSITES:
            return Binary(OPPOSITES[sign], left, right)
        case If(condition, then, otherwise):
            return If(condition, negated(then), negated(otherwise or TRUE))
        case _:
            return Unary("not", test)


def said_of(node: Node, card: Node) -> Node:
    """The node with that card for `it`. A tally has an `it` of its own."""
    if node == IT:
        return card
    is_tally = isinstance(node, Call) and node.name in TALLIES and len(node.arguments) == 1
    return node if is_tally else s.rebuild(node, lambda child: said_of(child, card))


class _Speller:
    def __init__(self, values: dict[int, Value]) -> None:
        self.values = values
        self.own: set[str] = set()
        self.tables: set[str] = set()

    def kind(self, node: Node) -> Kind | None:
        value = self.values.get(id(node))
        return value.kind if value else None

    def is_about_it(self, node: Node) -> bool:
        value = self.values.get(id(node))
        return bool(value and value.about_it)

    def statement(self, node: Node) -> Node:
        match node:
            case s.AcesHigh():
                return node
            case s.Starter(test):
                return s.Starter(said_of(self.test(test), Word("card")))
            case s.Let(name, value):
                spelt = s.Let(name, self.value(value))
                self.own.add(name)
                if self.kind(value) is Kind.TABLE:
                    self.tables.add(name)
                return spelt
            case _:
                return self.test(node)

    def test(self, node: Node) -> Node:
        if self.kind(node) is not Kind.TRUTH:
            return self.has(IT, node, Kind.CARD)
        match node:
            case Word(word) if word in TRUTHS and word not in self.own:
                return TRUE if TRUTHS[word] else FALSE
            case Unary("not", operand):
                return negated(self.test(operand))
            case Binary(joint, left, right) if joint in s.LOGIC:
                return Binary(joint, self.test(left), self.test(right))
            case s.Sentences(parts):
                return s.joined("and", map(self.test, parts))
            case Call("any" | "all" as name, (_, _, *_) as tests):
                return s.joined("or" if name == "any" else "and", map(self.test, tests))
            case If(condition, then, otherwise):
                return If(self.test(condition), self.test(then), otherwise and self.test(otherwise))
            case Binary(sign, left, right) if sign in s.MEMBERSHIP:
                test = self.has(self.value(left), right, self.kind(left))
                return negated(test) if "not" in sign else test
            case Binary(sign, left, right) if self.kind(left) is Kind.TRUTH:
                return Binary("iff" if sign == "==" else "xor", self.test(left), self.test(right))
            case Binary(sign, left, right) if self.kind(left) is Kind.CARD:
                return Binary(
                    "is" if sign == "==" else "is not", self.value(left), self.value(right)
                )
            case Binary(sign, left, right) if sign in s.ORDERINGS and self.kind(left) is Kind.SUIT:
                return Binary(sign, self.value(left), Call("a_suit", (self.value(right),)))
            case Word() | s.Index() if self.is_about_it(node):
                return Binary("is", IT, self.parts(node))
            case s.Attribute(card, name) if (
                self.kind(card) is Kind.CARD and name not in self.tables
            ):
                return Binary("is", self.value(card), Word(name))
            case _:
                return self.parts(node)

    def has(self, subject: Node, quality: Node, kind: Kind | None) -> Node:
        """`subject is quality`, where the subject is of that kind."""
        own_kind = self.kind(quality)
        if kind is Kind.TRUTH and own_kind is Kind.TRUTH:
            return Binary("iff", subject, self.test(quality))
        if is_fixed(quality, self.own) or (isinstance(quality, Word) and quality.text in self.own):
            return Binary("is", subject, quality)
        match quality:
            case Unary("not", operand):
                return negated(self.has(subject, operand, kind))
            case Binary(joint, left, right) if joint in s.LOGIC:
                return Binary(joint, self.has(subject, left, kind), self.has(subject, right, kind))
            case s.Set(items) | s.List(items):
                return s.joined("or", (self.has(subject, item, kind) for item in items))
            case If(condition, then, otherwise):
                rest = otherwise and self.has(subject, otherwise, kind)
                return If(self.test(condition), self.has(subject, then, kind), rest)
            case s.Index(s.Table() | s.List()):
                return Binary("is", subject, self.parts(quality))
            case _ if own_kind is Kind.TRUTH:
                return said_of(self.test(quality), subject)
            case _ if own_kind in _FEATURE_OF:
                seen = subject if kind is own_kind else s.Attribute(subject, _FEATURE_OF[own_kind])
                return Binary("==", seen, self.value(quality))
            case _:
                return Binary("is", subject, self.value(quality))

    def value(self, node: Node) -> Node:
        """A test in the place of a value is marked: `whether(test)`."""
        if self.kind(node) is Kind.TRUTH and not isinstance(node, Word):
            return Call("whether", (self.test(node),))
        return self.parts(node)

    def parts(self, node: Node) -> Node:
        match node:
            case Word(name) if name in FEATURES and name not in self.own:
                return s.Attribute(IT, name)
            case If(condition, then, otherwise):
                return If(
                    self.test(condition), self.value(then), otherwise and self.value(otherwise)
                )
            case Call(name, arguments, window) if self.takes_tests(node):
                return Call(name, tuple(map(self.test, arguments)), window)
            case Call("next", (value,)) if self.kind(value) in (Kind.COLOR, Kind.PARITY):
                return Call("opposite_of", (self.value(value),))
            case Call("next", arguments) if self.kind(node) is Kind.SUIT:
                return Call("next_suit", tuple(map(self.value, arguments)))
            case Call("run", (value,)):
                return Call("run_of_one", (self.value(value),))
            case _:
                return s.rebuild(node, self.value)

    def takes_tests(self, call: Call) -> bool:
        first = call.arguments[0]
        if call.name == "run":
            return self.kind(first) is Kind.TRUTH or not self.is_about_it(first)
        return call.name in _OF_TESTS
