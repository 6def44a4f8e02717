"""Runs Lark's Earley parser over some words, and works out the meaning of every parse."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any, TypeAlias

from lark import Token as LarkToken
from lark import UnexpectedInput
from lark.common import LexerConf, ParserConf
from lark.grammar import Rule, Symbol
from lark.parsers import earley
from lark.parsers.earley_forest import SymbolNode, TokenNode

from ...analysis.explore import Budget
from ...language.syntax import Node
from .errors import TooIntricate
from .holes import SILENT
from .lexicon import grammar
from .templates import meanings
from .words import Token

# The meanings of some words, each with its least cost. A meaning has a part for each slot.
Costed: TypeAlias = dict[tuple[Node, ...], int]

_WIDEST_MARGIN = 3  # a part that costs so much more than its best rival is given up
_MOST_MEANINGS = 64
_WORK_OF_A_MEANING = 10  # beside 1 for an item of the chart


def parse(words: Sequence[Token], category: str, budget: Budget) -> dict[Node, int]:
    """What the words may mean, all together, as a phrase of that category."""
    parser = _Parser(_predictions(words), budget)
    if grammar().category(category) not in parser.predictions:
        return {}
    try:
        forest = parser.parse(_lexer(words), category)
    except UnexpectedInput:
        return {}
    return {parts[0]: cost for parts, cost in _Forest(words, budget).meanings(forest).items()}


def first_misfit(words: Sequence[Token], category: str, budget: Budget) -> int:
    """The place of the first word that no phrase can go on with; after the last, if all can."""
    try:
        _Parser(_predictions(words, may_go_on=True), budget).parse(_lexer(words), category)
    except UnexpectedInput as error:
        place = getattr(getattr(error, "token", None), "value", "")
        return place if isinstance(place, int) else len(words)
    return len(words)


def _lexer(words: Sequence[Token]) -> SimpleNamespace:
    return SimpleNamespace(lex=lambda _: (LarkToken(w.text, n) for n, w in enumerate(words)))


@cache
def _rules_by_first_symbol() -> dict[str, list[tuple[Rule, frozenset[str], str]]]:
    """Each rule, with the symbols that must come later, and the category that it makes."""
    rules = defaultdict(list)
    for rule in grammar().senses:
        first, *rest = map(_key, rule.expansion)
        rules[first].append((rule, frozenset(rest), _key(rule.origin)))
    return dict(rules)


def _key(symbol: Symbol) -> str:
    return symbol.name if symbol.is_term else f"= {symbol.name}"


def _predictions(words: Sequence[Token], may_go_on: bool = False) -> list[dict[Symbol, list[Rule]]]:
    """For each place, the rules that can start with its word and end with the words after it."""
    later: set[str] = set()
    places: list[dict[Symbol, list[Rule]]] = [defaultdict(list)]
    for word in reversed(words):
        places.append(defaultdict(list))
        starts, waiting = {word.text}, [word.text]
        while waiting:
            for rule, rest, category in _rules_by_first_symbol().get(waiting.pop(), ()):
                if may_go_on or rest <= later:
                    places[-1][rule.origin].append(rule)
                    if category not in starts:
                        starts.add(category)
                        waiting.append(category)
        later |= starts
    return places[::-1]


@cache
def _symbols(terminal: bool) -> set[Symbol]:
    return {symbol for symbol in grammar().symbols.values() if symbol.is_term == terminal}


class _Parser(earley.Parser):
    """Lark predicts every rule at every word, which takes seconds with a lexicon of this size."""

    def __init__(self, places: list[dict[Symbol, list[Rule]]], budget: Budget) -> None:
        super().__init__(
            LexerConf([], re),
            ParserConf([], {}, []),
            term_matcher=lambda terminal, token: terminal.name == token.type,
            tree_class=None,  # the forest as it is
        )
        self.TERMINALS, self.NON_TERMINALS = _symbols(terminal=True), _symbols(terminal=False)
        self.places, self.predictions, self.budget = places, places[0], budget

    def predict_and_complete(self, i: int, to_scan: Any, columns: Any, *rest: Any) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        self.predictions = self.places[i]
        super().predict_and_complete(i, to_scan, columns, *rest)
        if not self.budget.spend(len(columns[i]) + len(to_scan)):
            raise TooIntricate


class _Forest:
    def __init__(self, words: Sequence[Token], budget: Budget) -> None:
        self.words, self.budget = words, budget
        self.known: dict[int, Costed] = {}

    def meanings(self, node: SymbolNode | TokenNode | None) -> Costed:
        if not isinstance(node, SymbolNode):
            value = self.words[node.token.value].value if node else None
            return {(value,) if value else (): 0}
        if id(node) not in self.known:
            self.known[id(node)] = _cheapest(self._derivations(node))
        return self.known[id(node)]

    def _derivations(self, node: SymbolNode) -> Iterator[tuple[tuple[Node, ...], int]]:
        """The forest is binary: a rule's symbols so far on the left, and one more on the right."""
        for family in node:
            for last, last_cost in self.meanings(family.right).items():
                for earlier, earlier_cost in self.meanings(family.left).items():
                    slots, cost = earlier + last, earlier_cost + last_cost
                    if slots and not self.budget.spend(_WORK_OF_A_MEANING):
                        raise TooIntricate
                    if node.is_intermediate:
                        yield slots, cost
                        continue
                    for sense in grammar().senses[family.rule]:
                        if sense.template:
                            found = meanings(sense.template, slots)
                            for meaning in found:
                                yield () if meaning == SILENT else (meaning,), cost + sense.cost
                        else:
                            yield slots, cost + sense.cost


def _cheapest(found: Iterable[tuple[tuple[Node, ...], int]]) -> Costed:
    costs: Costed = {}
    for meaning, cost in found:
        costs[meaning] = min(cost, costs.get(meaning, cost))
    least = min(costs.values(), default=0)
    for margin in range(_WIDEST_MARGIN, -1, -1):
        costs = {meaning: cost for meaning, cost in costs.items() if cost <= least + margin}
        if len(costs) <= _MOST_MEANINGS:
            return costs
    raise TooIntricate
