"""The grammar's rules laid out as arrays, so that millions can be weighed at once.

A *shape* is a template with its selectors filled in. It divides all plays among its *cells*, and
each cell takes one atom from a *pool*. In a cell's plain region the atom's verdict is the rule's,
and in its flipped region the opposite is. The core works the regions out from the template.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...grammar.core.operators import Array
from ...grammar.core.plays import BatchEvaluator, Rows
from ...grammar.core.terms import FALSE, TRUE, Term, apply, fold
from ...grammar.language import syntax
from ...grammar.language.compiler import compile_tree
from ...grammar.language.parser import parse
from ...grammar.language.printer import show
from ...grammar.space import ROOT, Production, rule_space
from .atoms import Atom, atoms
from .cache import cached

Bits: TypeAlias = NDArray[np.uint64]
_Cell: TypeAlias = tuple[str, tuple[int, ...], tuple[int, ...]]  # pool, selectors, regions

USUAL, RARE = "a_usual_rule", "a_rare_rule"
WORD = 64
_FIXED = ""  # the pool of the cell for plays that the template decides by itself
_CLASSES_IN_A_BIT = 2


class Pool(NamedTuple):
    """Atoms in slots, likeliest first. The 64 in a word weigh much the same; gaps weigh 0."""

    slots: slice
    cells: slice
    word_weights: Array


class Catalogue:
    def __init__(self, root: str) -> None:
        space = rule_space()
        share = next(p.probability for p in space.productions(ROOT) if root in p.holes)
        self._rows: dict[Term, int] = {TRUE: 0, FALSE: 1}
        self.texts: dict[int, str] = {}  # for the rows that are atoms
        productions = space.productions(root)
        self.templates = [show(production.template) for production in productions]
        self.depth = max(1, *(len(_selectors(production)) for production in productions))
        cells: dict[_Cell, int] = {}
        shapes = [
            (number, share * prior, selectors, [cells.setdefault(c, len(cells)) for c in its_cells])
            for number, production in enumerate(productions)
            for prior, selectors, its_cells in self._shapes(production)
        ]
        by_pool = sorted(cells)
        renumbered = np.argsort([cells[cell] for cell in by_pool])
        self.shape_templates = np.array([shape[0] for shape in shapes])
        self.shape_priors = np.array([shape[1] for shape in shapes])
        self.shape_selectors = np.array([shape[2] for shape in shapes])
        self.shape_starts = np.cumsum([0, *(len(shape[3]) for shape in shapes)])
        self.shape_cells = renumbered[[cell for shape in shapes for cell in shape[3]]]
        # Cells of different pools often cover the same plays.
        areas = {area: n for n, area in enumerate(dict.fromkeys(cell[1:] for cell in by_pool))}
        self.cell_areas = np.array([areas[cell[1:]] for cell in by_pool])
        self._selectors = np.array([selectors for selectors, _ in areas]).T.copy()
        self._regions = np.array([terms for _, terms in areas]).T.reshape(-1, 2, len(areas)).copy()
        self._lay_out_pools([cell[0] for cell in by_pool])
        # float32 is exact for such small numbers.
        self.evaluator = BatchEvaluator(list(self._rows), np.float32)
        del self._rows

    def _row(self, term: Term, tree: syntax.Node | None = None) -> int:
        row = self._rows.setdefault(term, len(self._rows))
        if tree and row not in self.texts:
            self.texts[row] = show(tree)
        return row

    def _shapes(self, production: Production) -> Iterator[tuple[float, list[int], list[_Cell]]]:
        selectors = _selectors(production)
        regions = [
            (pool, tuple(map(self._row, terms)))
            for pool, terms in _regions(production, selectors, self.depth)
        ]
        choices = [
            [(self._row(atom.term, atom.tree), atom.probability) for atom in atoms(symbol)]
            for symbol in map(production.holes.__getitem__, selectors)
        ]
        for chosen in product(*choices):
            rows = [row for row, _ in chosen] + [0] * (self.depth - len(chosen))
            prior = production.probability * prod(probability for _, probability in chosen)
            yield prior, rows, [(pool, tuple(rows), terms) for pool, terms in regions]

    def _lay_out_pools(self, pool_of_cell: list[str]) -> None:
        self.pools: list[Pool] = []
        slots: list[tuple[int, float]] = []
        for symbol in dict.fromkeys(pool_of_cell):
            first, before = len(slots), None
            members = atoms(symbol) if symbol else [Atom(syntax.TRUE, TRUE, 1)]
            for atom in members:
                weight_class = int(atom.bits * _CLASSES_IN_A_BIT)
                if weight_class != before:
                    slots += [(0, 0.0)] * (-len(slots) % WORD)
                slots.append((self._row(atom.term, atom.tree), atom.probability))
                before = weight_class
            slots += [(0, 0.0)] * (-len(slots) % WORD)
            weights = np.array([weight for _, weight in slots[first:]]).reshape(-1, WORD)
            cell = pool_of_cell.index(symbol)
            self.pools.append(
                Pool(
                    slice(first, len(slots)),
                    slice(cell, cell + pool_of_cell.count(symbol)),
                    weights.sum(axis=1) / np.count_nonzero(weights, axis=1),
                )
            )
        self.slot_rows = np.array([row for row, _ in slots])
        self.slot_weights = np.array([weight for _, weight in slots])

    def regions(self, areas: Rows | slice, truths: "Truths") -> tuple[Bits, Bits]:
        """The plain and the flipped region of each of these `cell_areas`."""
        cases = [~np.zeros((), np.uint64)]
        for rows in self._selectors[:, areas]:
            false, true = truths.false[rows], truths.true[rows]
            cases = [case & value for case in cases for value in (false, true, ~(false | true))]
        found = truths.true[self._regions[:, :, areas]] & np.stack(cases)[:, None]
        plain, flipped = np.bitwise_or.reduce(found)
        return plain, flipped

    def rows_read(self, cells: Rows, slots: Rows) -> Rows:
        areas = self.cell_areas[cells]
        parts = self._selectors[:, areas], self._regions[:, :, areas], self.slot_rows[slots]
        return np.unique(np.concatenate([part.ravel() for part in parts]))

    def tree(self, shape: int, slots: Sequence[int]) -> syntax.Node:
        production = _production(self.templates[self.shape_templates[shape]])
        selectors = _selectors(production)
        cells = [name for name in production.holes if name not in selectors]
        rows = [*zip(selectors, self.shape_selectors[shape], strict=False)]
        rows += zip(cells, self.slot_rows[list(slots)], strict=False)
        return production.filled({name: _parsed(self.texts[int(row)]) for name, row in rows})


class Truths(NamedTuple):
    """For each row of an evaluator, as bits: the cards or plays on which it is true or false."""

    true: Bits
    false: Bits

    @staticmethod
    def of(values: Array) -> "Truths":
        """The last axis, of up to 64, becomes the bits."""
        return Truths(packed(values == 1), packed(values == 0))


def packed(flags: NDArray[np.bool_]) -> Bits:
    padded = np.zeros((*flags.shape[:-1], WORD), bool)
    padded[..., : flags.shape[-1]] = flags
    return np.packbits(padded, bitorder="little").view("<u8").reshape(flags.shape[:-1])


def unpacked(bits: Bits) -> NDArray[np.uint8]:
    flags = np.unpackbits(bits.astype("<u8").reshape(-1).view(np.uint8), bitorder="little")
    return flags.reshape(*bits.shape, WORD)


@cache
def load_catalogue(root: str) -> Catalogue:
    return cached(root, lambda: Catalogue(root))


_production, _parsed = cache(Production.of), cache(parse)


def _selectors(production: Production) -> list[str]:
    return [name for name, symbol in production.holes.items() if symbol.endswith("condition")]


def _regions(
    production: Production, selectors: list[str], depth: int
) -> Iterator[tuple[str, list[Term]]]:
    """For each cell, its pool and its two regions under each truth value of the selectors."""
    unknown = _parsed("1 div (1 - 1) == 0")
    cells = [name for name in production.holes if name not in selectors]
    found: dict[str, list[Term]] = {name: [] for name in (*cells, _FIXED)}
    for values in product((syntax.FALSE, syntax.TRUE, unknown), repeat=depth):
        blank = dict.fromkeys(cells, unknown) | dict(zip(selectors, values, strict=False))
        anyway = _refuses(production.filled(blank))
        decided = [anyway]
        for name, value in product(cells, (syntax.FALSE, syntax.TRUE)):
            refuses = _refuses(production.filled(blank | {name: value}))
            decided.append(apply("and", refuses, apply("not", anyway)))
            found[name].append(decided[-1])
        found[_FIXED] += [apply("not", fold("or", decided)), anyway]
    for name, terms in found.items():
        if name or set(terms) != {FALSE}:
            yield production.holes.get(name, _FIXED), terms


@cache
def _refuses(tree: syntax.Node) -> Term:
    return apply("known or", apply("not", compile_tree(tree).verdict), FALSE)
