"""The grammar's tests, compiled once, with equal ones pooled."""

from functools import cache
from math import log2
from typing import NamedTuple

from ..grammar.core.terms import Term
from ..grammar.language.compiler import compile_tree
from ..grammar.language.syntax import Node, size
from ..grammar.space import rule_space


class Atom(NamedTuple):
    tree: Node
    term: Term
    bits: float


@cache
def atoms(*symbols: str) -> list[Atom]:
    """All that the symbols derive, shortest first."""
    wordings: dict[Term, list[tuple[Node, float]]] = {}
    for symbol in symbols:
        for tree, probability in rule_space().trees(symbol):
            term = compile_tree(tree).verdict
            wordings.setdefault(term, []).append((tree, probability / len(symbols)))
    pooled = [
        Atom(min(same, key=lambda w: (size(w[0]), -w[1]))[0], term, -log2(sum(p for _, p in same)))
        for term, same in wordings.items()
    ]
    return sorted(pooled, key=lambda atom: atom.bits)
