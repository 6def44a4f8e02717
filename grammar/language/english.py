"""A syntax tree in plain English. Like the printer, this only renders; it evaluates nothing."""

import re
from collections.abc import Sequence

from ..cards import SUITS, WORD_FOR_RANK
from . import syntax as s
from .printer import NOT, SUM, level, show
from .syntax import Binary, Node, Unary, Word
from .words import FEATURES, QUALITIES, RANK_NAMES, TRUTHS, is_rank

_NOUNS = {"card": "the card", "last": "the last card", "starter": "the starter"}
_NOUNS |= {"position": "the card's position", "previous": "the previous play"}
_NOUNS |= {feature: f"its {feature.replace('color', 'colour')}" for feature in FEATURES}
_RELATIONS = {"==": "the same as", "!=": "different from", "<": "lower than", ">": "higher than"}
_RELATIONS |= {"<=": "at most", ">=": "at least"}
_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times"}
_SUMMARIES = {"sum": "total", "max": "highest", "min": "lowest", "majority": "commonest"}


def english(tree: Node) -> str:
    speaker = _Speaker({part.name for part in s.statements(tree) if isinstance(part, s.Let)})
    said = [speaker.statement(part) for part in s.statements(tree)]
    return " ".join(re.sub(r"\w", lambda first: first[0].upper(), f"{t}.", count=1) for t in said)


def listed(items: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def card_at(index: int) -> str:
    if abs(index) == 1:
        return "the starter" if index > 0 else "the last card"
    return f"card {index} of the line" if index > 0 else f"the card {-index} back"


def quality(node: Node) -> str:
    """What follows "is"."""
    return _Speaker(set()).quality(node)


def _with_article(noun: str) -> str:
    return f"{'an' if noun.startswith(('ace', '8')) or noun in ('11', '18') else 'a'} {noun}"


class _Speaker:
    def __init__(self, own: set[str]) -> None:
        self.own = own

    def statement(self, node: Node) -> str:
        match node:
            case s.AcesHigh():
                return "aces are high, and count 14"
            case s.Starter(test):
                return f"for the starter, {self.test(test, must=True)}"
            case s.Let(name, value):
                meaning = f"that {self.test(value)}" if self.is_test(value) else self.noun(value)
                return f'let "{name}" mean {meaning}'
            case _:
                return self.test(node, must=True)

    def is_test(self, node: Node) -> bool:
        if isinstance(node, s.If):
            return self.is_test(node.then)
        if isinstance(node, s.Call):
            return node.name in ("any", "all")
        return level(node) < SUM

    def test(self, node: Node, must: bool = False) -> str:
        """A clause: what is so or, with `must`, what has to be."""
        be = "must be" if must else "is"
        match node:
            case Word(word) if word in TRUTHS and word not in self.own:
                if must:
                    return "the card is accepted" if TRUTHS[word] else "the card is refused"
                return "anything holds" if TRUTHS[word] else "nothing holds"
            case s.If(condition, then, otherwise):
                case = f"if {self.test(condition)}, {self.inner(then, must, s.If)}"
                return f"{case}; otherwise, {self.test(otherwise, must)}" if otherwise else case
            case s.Sentences(parts):
                return "; and ".join(self.inner(part, must, s.If) for part in parts)
            case Binary("unless", left, right):
                return f"{self.inner(left, must, s.If)}, unless {self.inner(right, False, s.If)}"
            case Binary("xor", left, right):
                sides = f"{self.inner(left, False)} or {self.inner(right, False)}"
                return f"either {sides}, but not both"
            case Binary("and" | "or" as joint):
                return f" {joint} ".join(self.inner(part, must) for part in s.chain(node, joint))
            case Unary("not", s.Call("any", (each,), window)):
                may = "may be" if must else "is"
                return f"no card {self.among(window)} {may} {self.quality(each)}"
            case Unary("not", operand):
                return f"it {be} false that {self.inner(operand, False)}"
            case Binary("is", left, s.Index(s.Table(keys, values, otherwise), key)):
                tests = tuple(Binary("is", left, value) for value in values)
                rest = otherwise and Binary("is", left, otherwise)
                return self.test(s.Index(s.Table(keys, tests, rest), key), must)
            case Binary(operator, left, right) if operator in s.MEMBERSHIP:
                if "not" in operator:
                    be = "must not be" if must else "is not"
                    if isinstance(right, Binary) and right.operator == "and":
                        be += " at once"
                counted = not (isinstance(left, Word | s.Index) and left != Word("position"))
                return f"{self.noun(left)} {be} {self.quality(right, counted)}"
            case Binary(operator, left, right) if operator in s.COMPARISONS:
                return self.comparison(operator, left, right, be)
            case s.Call("any" | "all" as name, (each,), window):
                which = "some" if name == "any" else "every"
                return f"{which} card {self.among(window)} {be} {self.quality(each)}"
            case s.Call("any" | "all" as name, tests):
                joint = " or " if name == "any" else " and "
                return joint.join(self.inner(test, must) for test in tests)
            case s.Repeats(pattern, from_starter):
                steps = pattern.items if isinstance(pattern, s.List) else (pattern,)
                verb = "must repeat" if must else "repeats"
                start = "from the starter on" if from_starter else "starting at any step"
                return f"the line {verb} the pattern {', '.join(map(self.part, steps))}, {start}"
            case Word(word) if word in self.own:
                return f'"{word}" {"must hold" if must else "holds"}'
            case s.Index(s.Table(keys, values, otherwise), key) if all(map(self.is_test, values)):
                tree = otherwise
                for row, then in reversed(list(zip(keys, values, strict=True))):
                    tree = s.If(Binary("is", key, row), then, tree)
                return self.test(tree or s.TRUE, must)
            case s.Attribute() | s.Index() | s.Call():
                return f"{self.noun(node)} {be} true"
            case _:
                return f"it {be} {self.quality(node)}"

    def inner(self, node: Node, must: bool, bracketed: type | None = None) -> str:
        """A clause inside another, in brackets where its end would be unclear."""
        loose = isinstance(node, s.If | s.Sentences) or (not bracketed and level(node) < NOT)
        return f"({self.test(node, must)})" if loose else self.test(node, must)

    def comparison(self, operator: str, left: Node, right: Node, be: str) -> str:
        if self.is_test(left) or self.is_test(right):
            both = f"both or neither of these hold: {self.inner(left, False)}, and "
            if operator == "==":
                return both + self.inner(right, False)
            return self.test(Binary("xor", left, right))
        literal = isinstance(right, s.Number | s.CardName) or (
            isinstance(right, Word) and right.text not in (*_NOUNS, *self.own)
        )
        if (literal or isinstance(right, Binary | s.Call)) and operator in ("==", "!="):
            be = be if operator == "==" else "must not be" if be != "is" else "is not"
            return f"{self.noun(left)} {be} {self.noun(right)}"
        return f"{self.noun(left)} {be} {_RELATIONS[operator]} {self.noun(right)}"

    def quality(self, node: Node, counted: bool = False) -> str:
        """`counted`: the subject is a number or a suit, not a card."""
        match node:
            case Word(word) if word in self.own:
                return f'"{word}"'
            case Word("face"):
                return "11, 12 or 13" if counted else "a face card"
            case Word(word) if word in SUITS and not counted:
                return f"a {word[:-1]}"
            case s.Number() | Word() if not counted and is_rank(node):
                return _with_article(self.noun(node))
            case s.Range(low, high):
                return f"from {self.noun(low)} to {self.noun(high)}"
            case s.Set(items) | s.List(items):
                return listed([self.quality(item, counted) for item in items], "or")
            case Unary("not", operand):
                return f"not {self.part(operand, counted)}"
            case Binary("xor", left, right):
                return f"{self.part(left, counted)} or {self.part(right, counted)} but not both"
            case Binary("and" | "or" as joint):
                # A "not" that came first would seem to cover the rest.
                parts = sorted(s.chain(node, joint), key=lambda part: isinstance(part, Unary))
                return listed([self.part(part, counted) for part in parts], joint)
            case s.If(condition, then, otherwise):
                rest = self.quality(otherwise, counted) if otherwise else "anything"
                return f"{self.quality(then, counted)} if {self.test(condition)}, otherwise {rest}"
            case s.Attribute(subject, name) if name in FEATURES and not counted:
                return f"of the same {name.replace('color', 'colour')} as {self.noun(subject)}"
            case Binary() if self.is_test(node):
                return f"such that {self.test(node)}"
            case _:
                return self.noun(node)

    def part(self, node: Node, counted: bool = False) -> str:
        several = level(node) < NOT or (isinstance(node, s.Set) and len(node.items) > 1)
        return f"({self.quality(node, counted)})" if several else self.quality(node, counted)

    def entry(self, node: Node) -> str:
        return self.part(node, counted=node != Word("face"))

    def among(self, window: s.Window | None) -> str:
        if window is None:
            return "in the line"
        fewer = " (or all, if fewer)" if window.or_fewer else ""
        return f"among the {window.end} {window.size}{fewer}"

    def noun(self, node: Node) -> str:
        match node:
            case Word(word) if word in self.own:
                return f'"{word}"'
            case Word(word) if word in RANK_NAMES:
                return WORD_FOR_RANK[RANK_NAMES[word]]
            case Word(word):
                return _NOUNS.get(word, word)
            case s.CardName(card):
                rank = WORD_FOR_RANK.get(card.rank, card.rank)
                return f"the {rank} of {card.suit}"
            case s.Attribute(subject, name):
                name = name.replace("color", "colour") if name in FEATURES else f'"{name}"'
                if subject == Word("it"):
                    return f"its {name}"
                if isinstance(subject, Word):
                    return f"{self.noun(subject)}'s {name}"
                return f"the {name} of {self.noun(subject)}"
            case s.Index(Word("line"), s.Number(place)):
                return card_at(place)
            case s.Index(Word("line"), Unary("-", s.Number(back))):
                return card_at(-back)
            case s.Index(Word("line"), key):
                return f"the card at place ({self.noun(key)})"
            case s.Index(subject, key):
                return f"the entry for {self.operand(key)} in {self.noun(subject)}"
            case s.Table(keys, values, otherwise):
                rows = zip(keys, values, strict=True)
                said = [f"{self.entry(v)} for {self.entry(k)}" for k, v in rows]
                said += [f"otherwise {self.quality(otherwise, True)}"] if otherwise else []
                return f"the table ({', '.join(said)})"
            case s.List(items):
                return f"the list ({', '.join(self.part(item, True) for item in items)})"
            case s.Set() | s.Range():
                return self.quality(node)
            case s.Call():
                return self.call(node)
            case Unary("-", operand):
                return f"minus {self.operand(operand)}"
            case Binary("mod", left, right):
                return f"the remainder of {self.operand(left)} divided by {self.operand(right)}"
            case Binary("div", left, right):
                return f"{self.operand(left)} divided by {self.operand(right)} (rounded down)"
            case Binary(operator, left, right) if operator in _ARITHMETIC:
                in_a_row = level(left) == SUM == level(node)
                first = self.noun(left) if in_a_row else self.operand(left)
                return f"{first} {_ARITHMETIC[operator]} {self.operand(right)}"
            case s.If() if not self.is_test(node):
                return f"({self.quality(node, counted=True)})"
            case _:
                return f"whether {self.inner(node, False)}" if self.is_test(node) else show(node)

    def operand(self, node: Node) -> str:
        return f"({self.noun(node)})" if isinstance(node, Binary) else self.noun(node)

    def call(self, node: s.Call) -> str:
        name, (first, *rest), among = node.name, node.arguments, self.among(node.window)
        if name == "abs":
            if isinstance(first, Binary) and first.operator == "-":
                return f"the gap between {self.operand(first.left)} and {self.operand(first.right)}"
            return f"the size of {self.operand(first)}"
        if name == "gcd":
            return (
                f"the greatest common divisor of {self.operand(first)} and {self.operand(rest[0])}"
            )
        if name == "next":
            back = rest and isinstance(rest[0], Unary)
            steps = self.operand(s.children(rest[0])[0] if back else rest[0]) if rest else "1"
            steps = steps if steps.isdecimal() else f"({steps})"
            way = f"{'one step' if steps == '1' else f'{steps} steps'} {'back' if back else 'on'}"
            return f"what comes {way} from {self.operand(first)} (going round)"
        if name in ("any", "all"):
            return f"whether {self.test(node)}"
        if rest and name == "count":
            return f"the number that hold of ({'; '.join(map(self.test, node.arguments))})"
        summary = _SUMMARIES.get(name, name)
        if rest:
            return f"the {summary} of {listed([self.operand(a) for a in node.arguments])}"
        feature = isinstance(first, Word) and first.text in FEATURES and first.text not in self.own
        of_each = self.noun(first).removeprefix("its ") if feature else self.operand(first)
        if name == "count":
            return f"the number of {self.cards(first, f' {among}')}"
        if name == "latest":
            return f"the latest card that is {self.part(first)}"
        if name == "run" and feature:
            return f"the length of the current run of one {of_each}"
        if name == "run":
            return f"the length of the current run of {self.cards(first)}"
        return f"the {summary} {of_each} {among}"

    def cards(self, quality: Node, where: str = "") -> str:
        """The cards that have a quality, in the plural."""
        if isinstance(quality, Word) and quality.text not in self.own:
            if is_rank(quality) or quality.text in SUITS:
                return f"{self.noun(quality).removesuffix('s')}s{where}"
            if quality.text in QUALITIES:
                return f"{quality.text} cards{where}"
        return f"cards{where} that are each {self.part(quality)}"
