"""Multiplies the grammar's tests out into numbers and predicates, and compiles both."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ...grammar.core.operators import Array
from ...grammar.core.plays import Rows
from ...grammar.core.terms import Term, evaluate, ordered
from ...grammar.language.compiler import compile_values
from ...grammar.language.parser import parse
from ...grammar.language.syntax import Node, Unary, Word
from ...grammar.language.tallies import LENGTH
from ...grammar.space import Production, Space
from .claims import VALUES, Flags

NUMBER = "a_number"  # stands for the number in a predicate
_NUMBER_HOLE = "_number"
_NUMBERS_IN_A_STAGE = 64


class Derivations(NamedTuple):
    """Tests as the grammar derives them. Many are the same test in other words."""

    numbers: Rows
    predicates: Rows
    negated: Flags
    probabilities: Array

    @staticmethod
    def joined(parts: Iterable["Derivations"]) -> "Derivations":
        return Derivations._make(map(np.concatenate, zip(*parts, strict=True)))


class Deriver:
    """Gives each number and predicate a place in its lists when it first meets it."""

    def __init__(self, space: Space, done: Callable[[], None]) -> None:
        self._space, self._done = space, done
        self.terms: dict[Term, int] = {}
        self.number_trees: list[Node] = []
        self.predicates: list[Production] = []
        self.truths: list[Flags] = []
        self.of_symbol = cache(self._of_symbol)
        self._numbers_of = cache(lambda symbol: self._numbers(space.trees(symbol)))
        self._key = cache(lambda key: self._numbers([(key, 0)])[0])
        self._predicate = cache(self._new_predicate)

    def _of_symbol(self, symbol: str) -> Derivations:
        if not symbol.startswith(("a_", "an_")):  # a test that is written out
            return self._of_production(Production.of(symbol))
        return Derivations.joined(map(self._of_production, self._space.productions(symbol)))

    def _of_production(self, production: Production) -> Derivations:
        chance, template, holes = production
        negated = isinstance(template, Unary)
        inner = template.operand if isinstance(template, Unary) else template
        if isinstance(inner, Word) and inner.text in holes:
            found = self.of_symbol(holes[inner.text])
            return found._replace(
                negated=found.negated ^ negated, probabilities=found.probabilities * chance
            )
        if len(holes) == 1 and (name := next(iter(holes))).endswith(_NUMBER_HOLE):
            numbers, chances = self._numbers_of(holes[name])
            return self._applied(production.filled({name: Word(NUMBER)}), numbers, chances * chance)
        # Any other test is a number by itself, whose values are 0 and 1.
        return self._applied(Word(NUMBER), *self._numbers(list(self._space.trees_of(production))))

    def of_key(self, key: Node, values: Iterable[int]) -> Derivations:
        """The tests that the key has each of these values."""
        numbers = self._key(key)
        predicates = (_equals(value) for value in values)
        return Derivations.joined(self._applied(p, numbers, np.zeros(1)) for p in predicates)

    def _applied(self, predicate: Node, numbers: Rows, chances: Array) -> Derivations:
        predicates = np.full(len(numbers), self._predicate(predicate))
        return Derivations(numbers, predicates, np.zeros(len(numbers), bool), chances)

    def _numbers(self, trees: Sequence[tuple[Node, float]]) -> tuple[Rows, Array]:
        places = []
        terms = compile_values(self._space.definitions(), (tree for tree, _ in trees))
        for (tree, _), term in zip(trees, terms, strict=True):
            if term not in self.terms:
                if len(self.terms) % _NUMBERS_IN_A_STAGE == 0:
                    self._done()
                self.terms[term] = len(self.terms)
                self.number_trees.append(tree)
            places.append(self.terms[term])
        return np.array(places), np.array([chance for _, chance in trees], float)

    def _new_predicate(self, predicate: Node) -> int:
        self.predicates.append(Production(1, predicate, {NUMBER: NUMBER}))
        self.truths.append(_truths(self.predicates[-1]))
        return len(self.truths) - 1


@cache
def _equals(value: int) -> Node:
    return parse(f"{NUMBER} == {value}")


def _truths(predicate: Production) -> Flags:
    """At which VALUES it holds. The core works that out, with the position as the number."""
    (term,) = compile_values([], [predicate.filled({NUMBER: Word("position")})])
    return evaluate(ordered([term]), {LENGTH: VALUES.astype(float) - 1})[term] == 1
