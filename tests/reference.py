"""The slow and obvious meaning of a rule: it walks the tree, and looks at the whole layout.

Values are cards, numbers, words, truth values, and None for unknown.
"""

import math
import operator
from collections import Counter
from functools import reduce

from eleusis import Card
from eleusis.grammar.events import Accepted, NoPlay
from eleusis.grammar.language import syntax as s

SUITS = ["clubs", "diamonds", "hearts", "spades"]
CYCLES = [SUITS, ["black", "red"], ["even", "odd"]]
COLORS = dict(zip(SUITS, ["black", "red", "red", "black"], strict=True))
TRUTHS = {"true": True, "anything": True, "false": False, "nothing": False}
RANKS = {"a": 1, "ace": 1, "j": 11, "jack": 11, "q": 12, "queen": 12, "k": 13, "king": 13}


def both(a, b):
    return False if a is False or b is False else None if None in (a, b) else True


def either(a, b):
    return True if a is True or b is True else None if None in (a, b) else False


def negated(a):
    return None if a is None else not a


def strict(function):
    return lambda *values: None if None in values else function(*values)


def place(value):
    return SUITS.index(value) if value in SUITS else value


def ordering(test):
    return strict(lambda a, b: test(place(a), place(b)))


LOGIC = {"and": both, "or": either, "unless": either, "xor": strict(operator.ne)}
OPERATORS = {
    "+": strict(operator.add),
    "-": strict(operator.sub),
    "*": strict(operator.mul),
    "mod": strict(lambda a, b: a % abs(b) if b else None),
    "div": strict(lambda a, b: a // b if b else None),
    "==": strict(operator.eq),
    "!=": strict(operator.ne),
    "<": ordering(operator.lt),
    "<=": ordering(operator.le),
    ">": ordering(operator.gt),
    ">=": ordering(operator.ge),
}


def accepts(rule, card, layout):
    return Reading(rule.tree, card, layout).verdict() is not False


class Reading:
    def __init__(self, tree, card, layout):
        self.parts, self.card, self.line = s.statements(tree), card, list(layout.line)
        self.names = {part.name: part.value for part in self.parts if isinstance(part, s.Let)}
        self.ace = 14 if s.AcesHigh() in self.parts else 1
        plays = [event for event in layout.events if not isinstance(event, NoPlay)]
        self.previous = None
        if self.line:
            self.previous = "accepted" if isinstance(plays[-1], Accepted) else "refused"

    def verdict(self):
        tests = [self.test(part, None) for part in self.parts if s.is_sentence(part)]
        if not self.line:
            tests += [self.test(p.test, self.card) for p in self.parts if isinstance(p, s.Starter)]
        return reduce(both, tests, True)

    def at(self, index):
        if index and -len(self.line) <= index <= len(self.line):
            return self.line[index - 1 if index > 0 else index]
        return None

    def feature(self, subject, name):
        if subject is None:
            return None
        if isinstance(subject, Card):
            rank = self.ace if subject.rank == 1 else subject.rank
            return self.feature(rank if name in ("rank", "parity") else subject.suit, name)
        if name == "parity" and isinstance(subject, int):
            return "odd" if subject % 2 else "even"
        return COLORS.get(subject, subject) if name == "color" else subject

    def meaning(self, node):
        """Through any of the author's names."""
        while isinstance(node, s.Word) and node.text in self.names:
            node = self.names[node.text]
        return node

    def test(self, node, it):
        return self.matches(it, node, it, bare=True)

    def matches(self, subject, quality, it, bare=False):
        """With `bare`, the quality may be a whole test, which ignores the subject."""
        named, quality = quality, self.meaning(quality)

        def inner(part):
            return self.matches(subject, part, it, bare)

        if named is not quality and not bare and not isinstance(quality, s.Set):
            return None if subject is None else self.matches(subject, quality, subject, True)
        match quality:
            case s.Binary(joint, left, right) if joint in LOGIC:
                return LOGIC[joint](inner(left), inner(right))
            case s.Unary("not", operand):
                return negated(inner(operand))
            case s.Set(items):
                return reduce(either, map(inner, items))
            case s.Range(low, high):
                low, high = self.value(low, it), self.value(high, it)
                seen = self.feature(subject, "suit" if low in SUITS else "rank")
                return both(OPERATORS[">="](seen, low), OPERATORS["<="](seen, high))
            case s.Word("face" | "prime" as word):
                n = self.feature(subject, "rank")
                if n is None or word == "face":
                    return None if n is None else 11 <= n <= 13
                return n > 1 and all(n % d for d in range(2, n))
            case s.If() | s.Index(s.Table()):
                chosen = self.chosen(quality, it)
                return None if chosen is None else inner(chosen)
        value = self.value(quality, it)
        if value is None or isinstance(value, bool):
            return value
        if subject is None or isinstance(value, Card) or value in ("accepted", "refused"):
            return OPERATORS["=="](subject, value)
        kinds = dict(zip(["suit", "color", "parity"], CYCLES, strict=True))
        name = next((name for name, words in kinds.items() if value in words), "rank")
        return self.feature(subject, name) == value

    def chosen(self, node, it):
        """The branch of an `if`, or the row of a table, that applies."""
        if isinstance(node, s.If):
            condition = self.test(node.condition, it)
            return (
                None if condition is None else node.then if condition else node.otherwise or s.TRUE
            )
        return self.row(self.meaning(node.subject), self.value(node.key, it), it)

    def row(self, table, key, it):
        for quality, value in zip(table.keys, table.values, strict=True):
            fits = self.matches(key, quality, it)
            if fits is not False:
                return value if fits else None
        return table.otherwise

    def value(self, node, it):
        match node := self.meaning(node):
            case None:
                return None
            case s.Number(number):
                return number
            case s.CardName(card):
                return card
            case s.Word(word):
                return self.word(word, it)
            case s.Attribute(subject, name):
                card = self.value(subject, it)
                if name not in self.names:
                    return self.feature(card, name)
                return None if card is None else self.value(s.Word(name), card)
            case s.Table():
                return self.value(self.row(node, it, it), it)
            case s.Index(subject, key):
                subject, index = self.meaning(subject), self.value(key, it)
                if isinstance(subject, s.Table):
                    return self.value(self.chosen(node, it), it)
                if isinstance(subject, s.List):
                    return self.value(dict(enumerate(subject.items, 1)).get(index), it)
                return self.at(index)
            case s.If():
                return self.value(self.chosen(node, it), it)
            case s.Unary("-", operand):
                return OPERATORS["-"](0, self.value(operand, it))
            case s.Binary(joint, left, right) if joint in OPERATORS:
                return OPERATORS[joint](self.value(left, it), self.value(right, it))
            case s.Binary(joint, left, right) if joint in s.MEMBERSHIP:
                fits = self.matches(self.value(left, it), right, it)
                return negated(fits) if "not" in joint else fits
            case s.Sentences(parts):
                return reduce(both, (self.test(part, it) for part in parts))
            case s.Repeats(pattern, from_starter):
                return self.repeats(self.meaning(pattern).items, from_starter)
            case s.Call():
                return self.call(node, it)
        return self.test(node, it)

    def word(self, word, it):
        if word in ("rank", "suit", "color", "parity"):
            return self.feature(it, word)
        if word in RANKS:
            return self.ace if RANKS[word] == 1 else RANKS[word]
        if word in ("face", "prime"):
            return self.test(s.Word(word), it)
        cards = {"card": self.card, "it": it, "last": self.at(-1), "starter": self.at(1)}
        return (cards | TRUTHS | {"position": len(self.line) + 1, "previous": self.previous}).get(
            word, word
        )

    def repeats(self, steps, from_starter):
        if from_starter:
            return self.test(steps[len(self.line) % len(steps)], self.card)
        everywhere = alive = set(range(len(steps)))
        for card in self.line:
            fits = {step for step in everywhere if self.test(steps[step], card) is not False}
            alive = {(step + 1) % len(steps) for step in alive & fits or fits or everywhere}
        return any(self.test(steps[step], self.card) is not False for step in alive)

    def call(self, node, it):
        name, first = node.name, node.arguments[0]
        if name == "abs":
            return strict(abs)(self.value(first, it))
        if name == "gcd":
            return strict(math.gcd)(*(self.value(argument, it) for argument in node.arguments))
        if name == "next":
            return strict(self.next)(*(self.value(argument, it) for argument in node.arguments))
        if name == "run" and first in map(s.Word, ("rank", "suit", "color", "parity")):
            first = s.Attribute(s.Word("last"), first.text)
        ask = self.test if name in ("count", "any", "all", "run", "latest") else self.value
        if len(node.arguments) > 1:
            return summary(name, [ask(argument, it) for argument in node.arguments])
        cards = self.line
        if window := node.window:
            sign = 1 if window.end == "first" else -1
            cards = [self.at(sign * n) for n in range(1, window.size + 1)]
            cards = [card for card in cards if card or not window.or_fewer]
        values = [card and ask(first, card) for card in cards]
        if name == "latest":
            passed = [(card, v) for card, v in zip(cards, values, strict=True) if v is not False]
            return passed[-1][0] if passed and passed[-1][1] else None
        return summary(name, values)

    def next(self, value, steps=1):
        cycle = next((cycle for cycle in CYCLES if value in cycle), None)
        if cycle:
            return cycle[(cycle.index(value) + steps) % len(cycle)]
        lowest = 2 if self.ace == 14 else 1
        return (value - lowest + steps) % 13 + lowest


def summary(name, values):
    if name in ("any", "all"):
        return reduce(either, values, False) if name == "any" else reduce(both, values, True)
    while name == "run" and False in values:
        values = values[values.index(False) + 1 :]
    if None in values:
        return None
    if name in ("count", "sum", "run"):
        return sum(values)
    if not values:
        return None
    if name == "majority":
        (winner, votes), *rest = Counter(values).most_common()
        return None if rest and rest[0][1] == votes else winner
    return (max if name in ("max", "highest") else min)(values, key=place)
