"""Values in English, from the form that `spelling_out.py` gives them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ...cards import SUITS, WORD_FOR_RANK
from .. import syntax as s
from ..syntax import TRUE, Binary, Call, If, Node, Number, Unary, Word
from ..words import FEATURES, RANK_NAMES, is_rank
from .spelling_out import IT, is_fixed

CARD, LAST = Word("card"), Word("last")

NOUNS = {"card": "the card", "last": "the last card", "starter": "the starter"}
NOUNS |= {"position": "the card's position", "previous": "the previous play"}
NOUNS |= {"it": "the given card", "true": "anything", "false": "nothing"}
_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times"}
_SUMMARIES = {"sum": "total", "max": "highest", "min": "lowest", "majority": "commonest"}


def listed(items: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def card_at(index: int) -> str:
    if abs(index) == 1:
        return "the starter" if index > 0 else "the last card"
    return f"card {index} of the line" if index > 0 else f"the card {-index} back"


def feature_name(name: str) -> str:
    return name.replace("color", "colour")


class Nouns(ABC):
    """A value may hold a test, as a count does. `Speaker` says those."""

    def __init__(self) -> None:
        self.own: set[str] = set()  # the author's names so far

    @abstractmethod
    def statement(self, test: Node, must: bool = True) -> str: ...

    @abstractmethod
    def demand(self, test: Node, must: bool = True) -> str: ...

    @abstractmethod
    def part(self, test: Node, must: bool = False) -> str: ...

    @abstractmethod
    def cards(self, test: Node, where: str = "") -> str: ...

    def definition(self, node: Node) -> str:
        if isinstance(node, Call) and node.name == "whether":
            return f"that {self.demand(node.arguments[0], must=False)}"
        if isinstance(node, s.Set) and len(node.items) > 1:
            return listed([self.item(item) for item in node.items], "or")
        return self.item(node, loose=True)

    def subject(self, node: Node) -> str:
        is_bare = is_fixed(node, self.own) or isinstance(node, Unary)
        return f"({self.noun(node)})" if is_bare else self.noun(node)

    def operand(self, node: Node, loose: bool = False) -> str:
        """A value inside another. A loose one ends its clause, so it needs fewer brackets."""
        is_short = isinstance(node, Word | Number | s.CardName | If) or self.is_named_card(node)
        is_short |= isinstance(node, s.Attribute) and (
            isinstance(node.subject, Word) or self.is_named_card(node.subject)
        )
        said = self.noun(node)
        if loose and isinstance(node, Binary | Call):
            is_short |= not _starts_with_a_number(node) and " that are " not in said
        return said if is_short else f"({said})"

    def is_card(self, node: Node) -> bool:
        match node:
            case Word(name):
                return name in ("card", "last", "starter", "it") and name not in self.own
            case s.Index(Word("line")) | Call("latest" | "first_in_line"):
                return True
            case If(_, then):
                return self.is_card(then)
            case _:
                return False

    def is_named_card(self, node: Node) -> bool:
        is_far = isinstance(node, Call) and node.name == "latest"
        return self.is_card(node) and not is_far and not self.noun(node).startswith("the card at")

    def item(self, node: Node, loose: bool = False) -> str:
        """A row of a table, a step of a pattern or the like: a value or a quality."""
        match node:
            case s.Range(low, high):
                return f"from {self.operand(low)} to {self.operand(high)}"
            case s.Set((s.Range() as only,)):
                return self.item(only)
            case s.Set(items):
                return f"any of {self.steps(s.List(items))}"
            case Unary(_, Number()):
                return self.noun(node)
            case Call("whether", (test,)):
                return f"such that ({self.statement(test, must=False)})"
            case _:
                return self.noun(node) if loose else self.operand(node)

    def steps(self, node: s.List) -> str:
        return f"({', '.join(map(self.item, node.items))})"

    def among(self, window: s.Window | None) -> str:
        if window is None:
            return "in the line"
        cards = "card" if window.size == 1 else "cards"
        fewer = " (or all, if fewer)" if window.or_fewer else ""
        return f"among the {window.end} {window.size} {cards}{fewer}"

    def noun(self, node: Node) -> str:
        match node:
            case Word(word) if word in self.own:
                return f'"{word}"'
            case Word(word) if word in RANK_NAMES:
                return WORD_FOR_RANK[RANK_NAMES[word]]
            case Word(word):
                return NOUNS.get(word, word)
            case Number(value):
                return str(value)
            case s.CardName(card):
                return str(card)
            case s.Attribute(subject, name):
                name = (
                    feature_name(name) if name in FEATURES and name not in self.own else f'"{name}"'
                )
                if isinstance(subject, Word) and self.is_card(subject):
                    return f"{self.noun(subject)}'s {name}"
                return f"the {name} of {self.operand(subject)}"
            case s.Index(Word("line"), Number(place)) if place > 1:
                return card_at(place)
            case s.Index(Word("line"), Unary("-", Number(back))):
                return card_at(-back)
            case s.Index(Word("line"), key):
                return f"the card at place ({self.noun(key)})"
            case s.Index(subject, key):
                return f"the entry for {self.operand(key)} in {self.noun(subject)}"
            case s.Table(keys, values, otherwise):
                rows = [
                    f"{self.item(v)} for {self.item(k)}" for k, v in zip(keys, values, strict=True)
                ]
                rows += [f"otherwise {self.item(otherwise)}"] if otherwise else []
                return f"the table ({', '.join(rows)})"
            case s.List():
                return f"the list {self.steps(node)}"
            case If(condition, then, otherwise):
                rest = self.item(otherwise or TRUE)
                return f"({self.item(then)} if {self.part(condition)}, otherwise {rest})"
            case Call():
                return self.call(node)
            case Unary(_, Number(value)):
                return f"-{value}"
            case Unary(_, operand):
                return f"minus {self.operand(operand)}"
            case Binary("mod", left, right):
                return (
                    f"the remainder when {self.operand(left)} is divided by {self.operand(right)}"
                )
            case Binary("div", left, right):
                return f"{self.operand(left)} divided by {self.operand(right)} (rounded down)"
            case Binary(operator, left, right):
                in_a_row = isinstance(left, Binary) and {operator, left.operator} <= {"+", "-"}
                first = self.noun(left) if in_a_row else self.operand(left)
                return f"{first} {_ARITHMETIC[operator]} {self.operand(right)}"
            case _:
                return self.item(node)

    def call(self, node: Call) -> str:
        among = self.among(node.window)
        match node.name, node.arguments:
            case "first_in_line", _:
                return "card 1 of the line"
            case "whether", (test,):
                return f"whether ({self.statement(test, must=False)})"
            case "abs", (Binary("-", left, right),):
                return f"the gap between {self.operand(left)} and {self.operand(right)}"
            case "abs", (value,):
                return f"the size of {self.operand(value)}"
            case "gcd", (left, right):
                return (
                    f"the greatest common divisor of {self.operand(left)} and {self.operand(right)}"
                )
            case "opposite_of", (value,):
                return f"the opposite of {self.operand(value)}"
            case "next" | "next_suit" as name, (value, *steps):
                ring = "round" if name == "next" else f"round {', '.join(SUITS)}"
                return f"{self.stepped(value, steps[0] if steps else Number(1))} (going {ring})"
            case "count", (test,):
                return f"the number of {self.cards(test, f' {among}')}"
            case "count", tests:
                said = ", ".join(f"({self.statement(test, must=False)})" for test in tests)
                return f"the number that hold of ({said})"
            case "latest", (test,):
                return f"the latest of the {self.cards(test, ' in the line')}"
            case "run", (test,):
                return f"the length of the current run of {self.cards(test)}"
            case "run_of_one", (value,):
                return f"the length of the current run of one {self.of_each(value)}"
            case name, (value,):
                return f"the {_SUMMARIES.get(name, name)} {self.of_each(value)} {among}"
            case name, values:
                return f"the {_SUMMARIES.get(name, name)} of {self.steps(s.List(values))}"

    def stepped(self, value: Node, steps: Node) -> str:
        way = "back" if isinstance(steps, Unary) else "on"
        count = steps.operand if isinstance(steps, Unary) else steps
        number = self.noun(count) if isinstance(count, Number) else f"({self.noun(count)})"
        said = "one step" if count == Number(1) else f"{number} steps"
        return f"what comes {said} {way} from {self.operand(value)}"

    def of_each(self, value: Node) -> str:
        if isinstance(value, s.Attribute) and value.subject == IT and value.name not in self.own:
            return feature_name(value.name)
        is_name = isinstance(value, Word) and value.text in self.own
        return self.noun(value) if is_name else f"value of ({self.item(value, loose=True)})"

    def plural(self, quality: Node) -> str:
        """ "Hearts" or "odd cards"; nothing for a quality that takes more than a word."""
        if not isinstance(quality, Word) or not (
            quality.text in self.own or is_fixed(quality, self.own)
        ):
            return ""
        if quality.text not in self.own and (is_rank(quality) or quality.text in SUITS):
            return f"{self.noun(quality).removesuffix('s')}s"
        return f"{self.noun(quality)} cards"


def _starts_with_a_number(node: Node) -> bool:
    while isinstance(node, Binary):
        node = node.left
    return is_rank(node)
