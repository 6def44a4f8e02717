"""Tests and values in English, from the form that `spelling_out.py` gives them.

Brackets go wherever a part's end would be unclear, to a person or to the English dialect.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ..cards import SUITS, WORD_FOR_RANK
from . import syntax as s
from .spelling_out import IT, OPPOSITES, is_fixed
from .syntax import FALSE, TRUE, Binary, Call, If, Node, Number, Unary, Word
from .words import FEATURES, RANK_NAMES, is_rank

CARD, LAST = Word("card"), Word("last")

_NOUNS = {"card": "the card", "last": "the last card", "starter": "the starter"}
_NOUNS |= {"position": "the card's position", "previous": "the previous play"}
_NOUNS |= {"it": "the given card", "true": "anything", "false": "nothing"}
_ORDERINGS = {"<": "lower than", ">": "higher than", "<=": "at most", ">=": "at least"}
_OF_RANKS = _ORDERINGS | {"<=": "at most as high as", ">=": "at least as high as"}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times"}
_SUMMARIES = {"sum": "total", "max": "highest", "min": "lowest", "majority": "commonest"}
_JOINTS = ("and", "or", "xor", "iff", "unless")


def listed(items: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def card_at(index: int) -> str:
    if abs(index) == 1:
        return "the starter" if index > 0 else "the last card"
    return f"card {index} of the line" if index > 0 else f"the card {-index} back"


def _with_article(noun: str) -> str:
    return f"{'an' if noun.startswith(('ace', '8')) or noun in ('11', '18') else 'a'} {noun}"


def _feature(name: str) -> str:
    return name.replace("color", "colour")


class Claim(NamedTuple):
    """A simple test: "the card" (is) "higher than the last card"."""

    subject: str
    rest: str
    denied: bool = False
    verb: str = "be"
    is_list: bool = False  # the rest has an "or" of its own

    def predicate(self, must: bool) -> str:
        if must:
            return f"must {'not ' if self.denied else ''}{self.verb} {self.rest}"
        if self.verb == "be":
            return f"is {'not ' if self.denied else ''}{self.rest}"
        third_person = self.verb + ("es" if self.verb == "match" else "s")
        return f"{f'does not {self.verb}' if self.denied else third_person} {self.rest}"

    @property
    def is_plain(self) -> bool:
        return self.verb == "be" and not self.denied and not self.is_list


class Speaker:
    def __init__(self) -> None:
        self.own: set[str] = set()  # the author's names so far

    # ---- Tests. With `must`, a clause says what has to be; without, what is so.

    def statement(self, test: Node, must: bool = True) -> str:
        match test:
            case If(condition, then, otherwise):
                case = f"if {self.clause(condition)}, {self.demand(then, must)}"
                if isinstance(otherwise, If):
                    closed = If(otherwise.condition, otherwise.then, otherwise.otherwise or TRUE)
                    rest = closed if otherwise.then == TRUE else otherwise
                    return f"{case}; otherwise, {self.statement(rest, must)}"
                if otherwise or then == TRUE:
                    return f"{case}; otherwise, {self.demand(otherwise or TRUE, must)}"
                return case
            case Binary("unless", left, right):
                return f"{self.part(left, must)}, unless {self.part(right)}"
            case Binary("iff", left, right):
                return f"{self.part(left, must)} if and only if {self.part(right)}"
            case Binary("and") if must:
                return self.clause(test, must)
            case _:
                return self.demand(test, must)

    def demand(self, test: Node, must: bool = True) -> str:
        """What follows "if A,". A comma before "and" might seem to end the case."""
        if must and test in (TRUE, FALSE):
            return f"{'any' if test == TRUE else 'no'} card is accepted"
        if isinstance(test, Binary) and test.operator == "and" and not self.claim(test):
            return self.joined(s.chain(test, "and"), "and", must, comma="")
        return self.clause(test, must)

    def part(self, test: Node, must: bool = False) -> str:
        """A clause inside another."""
        claim = self.claim(test)
        joins = isinstance(test, Binary) and test.operator in ("and", "or", "xor")
        return f"({self.clause(test, must)})" if joins and not claim else self.clause(test, must)

    def clause(self, test: Node, must: bool = False) -> str:
        if claim := self.claim(test):
            return f"{claim.subject} {claim.predicate(must)}"
        match test:
            case Word("true" | "false" as truth) if truth not in self.own:
                return f"{_NOUNS[truth]} holds"
            case If() | Binary("unless" | "iff"):
                return f"({self.statement(test, must)})"
            case Binary("and" | "or" as joint):
                return self.joined(s.chain(test, joint), joint, must)
            case Binary("xor", left, right):
                if both := self.together([left, right], "or", must):
                    return f"{both}, but not both"
                return f"either {self.option(left)} or {self.option(right)}, but not both"
            case Unary("not", operand):
                return self.about_the_line(operand, must, denied=True)
            case _:
                return self.about_the_line(test, must, denied=False)

    def option(self, test: Node) -> str:
        claim = self.claim(test)
        return f"({self.clause(test)})" if claim and claim.is_list else self.part(test)

    def joined(self, tests: Sequence[Node], joint: str, must: bool, comma: str = ",") -> str:
        """Neighbours with one subject say it once: "the card must be red and must not be a 7"."""
        said: list[str] = []
        for subject, neighbours in groupby(tests, self.subject_of):
            parts = list(neighbours)
            if not subject:
                said += [self.part(part, must) for part in parts]
            elif len(parts) > 1 and (together := self.together(parts, joint, must)):
                said.append(together)
            else:
                predicates = [claim.predicate(must) for claim in map(self.claim, parts) if claim]
                said.append(f"{subject} {f' {joint} '.join(predicates)}")
        return f"{comma} {joint} ".join(said)

    def subject_of(self, test: Node) -> str:
        claim = self.claim(test)
        return claim.subject if claim and claim.subject != _NOUNS["previous"] else ""

    def together(self, tests: Sequence[Node], joint: str, must: bool) -> str:
        """ "The card must be red and even", if the tests can share their subject and verb."""
        claims = [claim for test in tests if (claim := self.claim(test)) and claim.is_plain]
        if len(claims) < len(tests) or len({claim.subject for claim in claims}) > 1:
            return ""
        # "Hearts and spades" and "2 or at most 5" would be read as lists.
        if any(claim.rest[0].isdigit() or claim.rest.startswith("from") for claim in claims):
            return ""
        if joint == "and" and not all(
            self.is_card(s.children(test)[0]) or self.is_relation(test) for test in tests
        ):
            return ""
        rest = listed([*dict.fromkeys(claim.rest for claim in claims)], joint)
        return f"{claims[0].subject} {claims[0]._replace(rest=rest).predicate(must)}"

    def is_denied(self, test: Node) -> bool:
        claim = self.claim(test)
        return bool(claim and claim.denied)

    def is_relation(self, test: Node) -> bool:
        return isinstance(test, Binary) and test.operator not in ("is", "is not")

    def asked_of_the_card(self, test: Node) -> str:
        """ "Must be red", if that is the whole clause but for "the card"."""
        said = self.clause(test, must=True)
        is_whole = said.startswith("the card must") and said.count("must") == 1
        return said.removeprefix("the card ") if is_whole else ""

    def described(self, test: Node) -> str:
        """A test of one card, without its subject: "red and not a face card"."""
        if claim := self.claim(test):
            return f"not {claim.rest}" if claim.denied else claim.rest
        assert isinstance(test, Binary)
        # A "not" that came first would seem to cover the rest.
        parts = sorted(s.chain(test, test.operator), key=self.is_denied)
        said = [(self.described(part), self.claim(part)) for part in parts]
        enclosed = [text if claim and not claim.is_list else f"({text})" for text, claim in said]
        return listed(enclosed, test.operator)

    def about_the_line(self, test: Node, must: bool, denied: bool) -> str:
        match test:
            case Call("any" | "all" as name, (each,), window):
                claim = self.claim(each)
                which = {"any": ("some", "no"), "all": ("every", "not every")}[name][denied]
                # "Every card in the line must be red" would seem to speak of the card too.
                cards = f"{which} card {self.among(window) if window else 'already in the line'}"
                if not (claim and claim.subject == _NOUNS["it"]):
                    return f"for {cards}, ({self.statement(each, must=False)})"
                if must and denied and not claim.denied:
                    return f"{cards} may {claim.verb} {claim.rest}"
                return f"{cards} {claim.predicate(must and not denied)}"
            case s.Repeats(pattern, from_starter):
                verb = Claim("", "the pattern", denied, "repeat").predicate(must)
                start = "from the starter on" if from_starter else "starting at any step"
                steps = self.steps(pattern) if isinstance(pattern, s.List) else self.item(pattern)
                return f"the line {verb} {steps}, {start}"
            case _:
                verb = Claim("", "", denied, "hold").predicate(must).strip()
                return f"{self.operand(test)} {verb}"

    def claim(self, test: Node) -> Claim | None:
        """None if the test is not a simple one."""
        if not isinstance(test, Binary):
            return None
        sign, left, right = test.operator, test.left, test.right
        if sign in _JOINTS:
            return self.as_a_list(test)
        if sign in _MIRRORED and isinstance(left, Number) and not is_fixed(right, self.own):
            sign, left, right = _MIRRORED[sign], right, left
        return self.between_cards(sign, left, right) or self.of_a_value(sign, left, right)

    def as_a_list(self, test: Binary) -> Claim | None:
        """`card is not red and card is not face` has "neither", and its opposite "not both"."""
        sign, parts = "is not", s.chain(test, test.operator)
        claims = [
            self.claim(p) if isinstance(p, Binary) and p.operator in (sign, "!=") else None
            for p in parts
        ]
        plain = [claim._replace(denied=False) for claim in claims if claim and claim.denied]
        if len(plain) < len(parts) or not all(claim.is_plain for claim in plain):
            return None
        if len({claim.subject for claim in plain}) > 1 or any(
            " and " in claim.rest for claim in plain
        ):
            return None
        rests = [claim.rest for claim in plain]
        if test.operator == "and":
            return Claim(plain[0].subject, f"neither {listed(rests, 'nor')}", is_list=True)
        if test.operator == "or" and len(rests) == 2:
            return Claim(plain[0].subject, f"both {listed(rests)}", denied=True, is_list=True)
        return None

    def between_cards(self, sign: str, left: Node, right: Node) -> Claim | None:
        """ "The card is the same suit as the last card", "… is 2 higher than …"."""
        match left, right:
            case s.Attribute(one, name), s.Attribute(other, second) if name == second:
                if not (self.is_card(one) and self.is_card(other)) or name in self.own:
                    return None
                if sign in ("==", "!="):
                    same = "the same {} as" if sign == "==" else "a different {} from"
                    return Claim(
                        self.noun(one), f"{same.format(_feature(name))} {self.noun(other)}"
                    )
                if name == "rank" and sign in _OF_RANKS:
                    return Claim(self.noun(one), f"{_OF_RANKS[sign]} {self.noun(other)}")
            case s.Attribute(Word("card"), "suit"), Call("next_suit", (suit, *steps)) if (
                sign == "=="
            ):
                order = {(): SUITS, (Unary("-", Number(1)),): SUITS[::-1]}.get(tuple(steps))
                if (
                    order
                    and suit == s.Attribute(LAST, "suit")
                    and not self.own & {"card", "last", "suit"}
                ):
                    return Claim("the card", f"the next suit in the cycle ({', '.join(order)})")
            case s.Attribute(one, "rank"), Binary("+" | "-" as way, rank, Number() as steps):
                rise = Binary("-", left, rank) if way == "+" else Binary("-", rank, left)
                return self.step(rise, self.amount(sign, steps), one)
            case s.Attribute(one, "rank"), Call("next", (rank, *steps)):
                count = steps[0] if steps else Number(1)
                ranks = (rank, left) if isinstance(count, Unary) else (left, rank)
                rise = Binary("mod", Binary("-", *ranks), Number(13))
                count = count.operand if isinstance(count, Unary) else count
                return self.step(rise, self.amount(sign, count, most=12), one)
            case Call(
                "abs", (Binary("-", s.Attribute(one, "rank"), s.Attribute(other, "rank")),)
            ), _:
                amount = self.amount(sign, right) or (
                    sign in ("<=", ">=")
                    and isinstance(right, Number)
                    and f"{_ORDERINGS[sign]} {right.value}"
                )
                if amount and self.is_card(one) and self.is_card(other) and "rank" not in self.own:
                    ranks = "rank" if right == Number(1) else "ranks"
                    rest = f"{amount} {ranks} away from {self.noun(other)}"
                    return Claim(self.noun(one), rest, is_list=" or " in amount)
            case _:
                return self.step(left, self.amount(sign, right, most=12), CARD)
        return None

    def step(self, rise: Node, amount: str, subject: Node) -> Claim | None:
        wraps = isinstance(rise, Binary) and (rise.operator, rise.right) == ("mod", Number(13))
        match s.children(rise)[0] if wraps else rise:
            case Binary("-", s.Attribute(upper, "rank"), s.Attribute(lower, "rank")) if amount:
                if not (self.is_card(upper) and self.is_card(lower)) or "rank" in self.own:
                    return None
                one, way, other = (
                    (lower, "lower", upper) if lower == subject else (upper, "higher", lower)
                )
                rest = f"{amount} {way} than {self.noun(other)}"
                ending = " (going round from king to ace)" if wraps else ""
                return Claim(self.noun(one), rest + ending, is_list=wraps or " or " in amount)
            case _:
                return None

    def amount(self, sign: str, node: Node, most: int = 99) -> str:
        """ "Exactly 2", "1 or 2", "1 to 3"; nothing for any other test of a number."""
        numbers = [part for part in s.walk(node) if not isinstance(part, s.Set | s.Range)]
        if sign not in ("==", "is") or not all(
            isinstance(n, Number) and 0 < n.value <= most for n in numbers
        ):
            return ""
        match node:
            case Number(value):
                return f"exactly {value}"
            case s.Set((s.Range(low, high),)) | s.Range(low, high):
                return f"{self.noun(low)} to {self.noun(high)}"
            case s.Set(items) if all(isinstance(item, Number) for item in items):
                return listed([self.noun(item) for item in dict.fromkeys(items)], "or")
            case _:
                return ""

    def of_a_value(self, sign: str, left: Node, right: Node) -> Claim:
        denied = sign in ("!=", "is not")
        sign = OPPOSITES[sign] if denied else sign
        subject = self.subject(left)
        match left, right:
            case Binary("mod", whole, Number(by)), Number(rest) if sign in ("==", "is") and by:
                if rest == 0:
                    return Claim(self.subject(whole), f"a multiple of {by}", denied)
                leaves = f"a remainder of {rest} when divided by {by}"
                return Claim(self.subject(whole), leaves, denied, "leave")
            case _, Call("a_suit", (suit,)):
                way = "later" if sign in (">", "<=") else "earlier"
                rest = f"{way} in the alphabet than {self.operand(suit)}"
                return Claim(subject, rest, denied="=" in sign)
            case _ if sign in _ORDERINGS:
                return Claim(subject, f"{_ORDERINGS[sign]} {self.operand(right, loose=True)}")
            case _ if is_fixed(right, self.own):
                said = [*dict.fromkeys(self.fixed(right, self.is_card(left)))]
                if len(said) == 1:
                    return Claim(subject, said[0], denied)
                rest = f"neither {listed(said, 'nor')}" if denied else listed(said, "or")
                return Claim(subject, rest, is_list=True)
            case _, Word(name) if sign == "is" and name in self.own:
                return Claim(subject, f'"{name}"', denied)
            case _ if sign == "is" and self.is_card(right):
                return Claim(subject, f"the very same card as {self.noun(right)}", denied)
            case _ if sign == "is":
                return Claim(subject, self.item(right), denied, "fit")
            case _:
                return Claim(subject, f"equal to {self.operand(right, loose=True)}", denied)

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

    def fixed(self, quality: Node, of_a_card: bool) -> list[str]:
        """The alternatives that a built-in quality names."""
        match quality:
            case s.Set(items):
                return [said for item in items for said in self.fixed(item, of_a_card)]
            case s.Range(low, high) if is_rank(low):
                return [f"from {self.noun(low)} to {self.noun(high)}"]
            case s.Range(Word(low), Word(high)):
                suits = SUITS[SUITS.index(low) : SUITS.index(high) + 1]
                return self.fixed(s.Set(tuple(map(Word, suits))), of_a_card)
            case Word("face"):
                return ["a face card"] if of_a_card else ["11", "12", "13"]
            case Word(suit) if suit in SUITS and of_a_card:
                return [f"a {suit[:-1]}"]
            case s.CardName(card) if of_a_card:
                return [f"the {WORD_FOR_RANK.get(card.rank, card.rank)} of {card.suit}"]
            case _:
                said = self.noun(quality)
                return [_with_article(said) if of_a_card and is_rank(quality) else said]

    def plural(self, quality: Node) -> str:
        """ "Hearts" or "odd cards"; nothing for a quality that takes more than a word."""
        if not isinstance(quality, Word) or not (
            quality.text in self.own or is_fixed(quality, self.own)
        ):
            return ""
        if quality.text not in self.own and (is_rank(quality) or quality.text in SUITS):
            return f"{self.noun(quality).removesuffix('s')}s"
        return f"{self.noun(quality)} cards"

    # ---- Values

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
                return _NOUNS.get(word, word)
            case Number(value):
                return str(value)
            case s.CardName(card):
                return str(card)
            case s.Attribute(subject, name):
                name = _feature(name) if name in FEATURES and name not in self.own else f'"{name}"'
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
        if isinstance(value, s.Attribute) and value.subject == IT:
            if value.name in FEATURES and value.name not in self.own:
                return _feature(value.name)
        is_name = isinstance(value, Word) and value.text in self.own
        return self.noun(value) if is_name else f"value of ({self.item(value, loose=True)})"

    def cards(self, test: Node, where: str = "") -> str:
        """The cards that pass a test of `it`, in the plural."""
        if isinstance(test, Binary) and (test.operator, test.left) == ("is", IT):
            if plural := self.plural(test.right):
                return plural + where
        claim = self.claim(test)
        if claim and claim.subject == _NOUNS["it"] and claim.verb == "be":
            said = self.described(test)
            return f"cards{where} that are {said if claim.is_plain else f'({said})'}"
        return f"cards{where} such that ({self.statement(test, must=False)})"


def _starts_with_a_number(node: Node) -> bool:
    while isinstance(node, Binary):
        node = node.left
    return is_rank(node)
