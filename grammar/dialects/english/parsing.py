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
from lark.grammar import NonTerminal, Rule, Symbol
from lark.parsers import earley
from lark.parsers.earley_forest import SymbolNode, TokenNode

from ...analysis.explore import Budget
from ...language.syntax import Node
from .errors import MOST_MEANINGS, TooIntricate
from .holes import (
    SILENT,
)
from .loading import grammar
from .phrases import items
from .templates import meanings
from .words import Token

# The meanings of some words, each with its least cost. A meaning has a part for each slot.
Costed: TypeAlias = dict[tuple[Node, ...], int]

WIDEST_MARGIN = 3  # a parse that costs more than this beyond its best rival is too far-fetched
# Work is counted in items of the chart, and ways to derive them.
_WORK_OF_A_WORD = 40
_LOOKS_IN_AN_ITEM = 70  # a finished item looks through all the items where it began
_WORK_OF_A_MEANING = 3  # and more if it spans many words or items


def parse(words: Sequence[Token], category: str, budget: Budget) -> dict[Node, int]:
    """What the words may mean, all together, as a phrase of that category."""
    if not budget.spend(_WORK_OF_A_WORD * len(words)):
        raise TooIntricate
    places = _predictions(words)
    if grammar().category(category) not in places[0]:
        return {}
    try:
        forest = _Parser(places, category, budget).parse(_lexer(words), category)
    except UnexpectedInput:
        return {}
    found = {parts[0]: cost for parts, cost in _Forest(words, budget).meanings(forest).items()}
    return dict(sorted(found.items(), key=lambda pair: (pair[1], repr(pair[0]))))  # a fixed order


def first_misfit(words: Sequence[Token], category: str, budget: Budget) -> int:
    """The place of the first word that no phrase can go on with; after the last, if all can."""
    if not budget.spend(5 * _WORK_OF_A_WORD * len(words)):
        raise TooIntricate
    try:
        _Parser(_predictions(words, may_go_on=True), category, budget).parse(
            _lexer(words), category
        )
    except UnexpectedInput as error:
        place = getattr(getattr(error, "token", None), "value", "")
        return place if isinstance(place, int) else len(words)
    return len(words)


def _lexer(words: Sequence[Token]) -> SimpleNamespace:
    return SimpleNamespace(lex=lambda _: (LarkToken(w.text, n) for n, w in enumerate(words)))


@cache
def _by_first_symbol() -> dict[Symbol, list[tuple[Rule, frozenset[Symbol], Symbol | None]]]:
    """Each rule, with the symbols that must come later, and the one that must come next."""
    rules = defaultdict(list)
    for rule in grammar().phrasings.values():
        first, *rest = rule.expansion
        rules[first].append((rule, frozenset(rest), rest[0] if rest and first.is_term else None))
    return dict(rules)


def _predictions(words: Sequence[Token], may_go_on: bool = False) -> list[dict[Symbol, list[Rule]]]:
    """For each place, the rules that can start with its word and end with the words after it."""
    rules = _by_first_symbol()
    later: set[Symbol] = set()
    at_next: set[Symbol | None] = {None}
    places: list[dict[Symbol, list[Rule]]] = [defaultdict(list)]
    for word in reversed(words):
        places.append(defaultdict(list))
        waiting = [grammar().terminal(word.text)]
        starts = set(waiting)
        while waiting:
            for rule, rest, second in rules.get(waiting.pop(), ()):
                if may_go_on or (rest <= later and second in at_next):
                    places[-1][rule.origin].append(rule)
                    if rule.origin not in starts:
                        starts.add(rule.origin)
                        waiting.append(rule.origin)
        later |= starts
        at_next = {None, *starts}
    return places[::-1]


@cache
def _symbols(terminal: bool) -> set[Symbol]:
    return {symbol for symbol in grammar().symbols.values() if symbol.is_term == terminal}


class _Parser(earley.Parser):
    """Lark predicts every rule at every word, which takes seconds with a lexicon of this size."""

    def __init__(self, places: list[dict[Symbol, list[Rule]]], start: str, budget: Budget) -> None:
        super().__init__(
            LexerConf([], re),
            ParserConf([], {}, []),
            term_matcher=lambda terminal, token: terminal.name == token.type,
            tree_class=None,  # the forest as it is
            ordered_sets=False,
        )
        self.TERMINALS, self.NON_TERMINALS = _symbols(terminal=True), _symbols(terminal=False)
        self.places, self.budget = places, budget
        self.predictions = {NonTerminal(start): places[0][grammar().category(start)]}

    def predict_and_complete(self, i: int, to_scan: Any, columns: Any, *rest: Any) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        self.predictions = self.places[i]
        super().predict_and_complete(i, to_scan, columns, *rest)
        found = (*columns[i], *to_scan)
        derivations = sum(len([*item.node]) for item in found if item.node)
        looks = sum(len(columns[item.start]) for item in columns[i] if item.is_complete)
        if not self.budget.spend(len(found) + derivations + looks // _LOOKS_IN_AN_ITEM):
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
        work = _WORK_OF_A_MEANING + (node.end - node.start) // 4
        for family in node:
            for last, last_cost in self.meanings(family.right).items():
                for earlier, earlier_cost in self.meanings(family.left).items():
                    slots, cost = earlier + last, earlier_cost + last_cost
                    if slots and not self.budget.spend(
                        work + 3 * sum(len(items(s)) - 1 for s in slots)
                    ):
                        raise TooIntricate
                    if node.is_intermediate:
                        yield slots, cost
                        continue
                    for sense in family.rule.senses:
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
    for margin in range(WIDEST_MARGIN, -1, -1):
        costs = {meaning: cost for meaning, cost in costs.items() if cost <= least + margin}
        if len(costs) <= MOST_MEANINGS:
            return costs
    raise TooIntricate
