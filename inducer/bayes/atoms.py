"""The grammar's tests, compiled once, with equal ones merged."""

from collections.abc import Hashable
from functools import cache
from math import log2
from typing import NamedTuple

from ...grammar.core.terms import Term
from ...grammar.language.compiler import compile_tree
from ...grammar.language.syntax import Binary, Node, Number, size, walk
from ...grammar.space import rule_space


class Atom(NamedTuple):
    tree: Node
    term: Term
    probability: float

    @property
    def bits(self) -> float:
        return -log2(self.probability)


@cache
def atoms(*symbols: str) -> list[Atom]:
    """All that the symbols derive, likeliest first, but for tests that only seem to test."""
    wordings: dict[Term, list[tuple[Node, float]]] = {}
    for symbol in symbols:
        for tree, probability in rule_space().trees(symbol):
            if term := _compiled(tree):
                wordings.setdefault(term, []).append((tree, probability / len(symbols)))
    merged = [
        Atom(min(same, key=lambda w: (size(w[0]), -w[1]))[0], term, sum(p for _, p in same))
        for term, same in wordings.items()
    ]
    return sorted(merged, key=lambda atom: -atom.probability)


_terms: dict[Hashable, Term | None] = {}


def _compiled(tree: Node) -> Term | None:
    key: Hashable = tree
    if isinstance(tree, Binary) and tree.operator in ("and", "or", "xor"):
        key = tree.operator, frozenset((tree.left, tree.right))
    if key not in _terms:
        _terms[key] = None if any(map(_is_impossible, walk(tree))) else compile_tree(tree).verdict
    return _terms[key]


def _is_impossible(node: Node) -> bool:
    match node:
        case Binary("==" | "!=", Binary("mod", _, Number(modulus)), Number(remainder)):
            return remainder >= modulus
        case Binary("and" | "or" | "xor", left, right):
            return left == right
        case _:
            return False
