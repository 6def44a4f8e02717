"""The one weighted grammar of rules. It enumerates, samples and scores syntax trees.

>>> space = Space('''
...     a_rule:
...       3  card is a_color
...       1  card.suit == last.suit
...     a_color:
...       1  red | black
... ''')
>>> [(str(Rule(tree)), probability) for tree, probability in space.trees("a_rule")]
[('card is red', 0.375), ('card is black', 0.375), ('card.suit == last.suit', 0.25)]
>>> space.bits(parse("card.suit == last.suit"))
2.0
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from itertools import combinations, product
from math import inf, log2, prod
from random import Random
from typing import NamedTuple

from .language import syntax as s
from .language.parser import parse
from .language.syntax import Node, Word

ROOT = "a_rule"
ANY_SET, SET_MEMBERS = "a_set", range(14)  # a symbol with too many derivations to list
OPENING = 4  # on a line up to this long, a rule that looks back may lack a card to look at
_HOLE = re.compile(r"(an?_[a-z_]+?)(_\d+)?")
_ROW = re.compile(r"^(?:([$a-z_]+):)?\s*(.*)$")  # a symbol, an option, or both
_REPEATED = re.compile(r"(\w+) × (\d+)")
_NUMBERS = re.compile(r"<(spans of )?(-?\d+) to (\d+)>")
_parsed = cache(parse)


class Production(NamedTuple):
    probability: float
    template: Node
    holes: dict[str, str]  # each hole's name and its symbol, in reading order

    @staticmethod
    def of(text: str, probability: float = 1) -> "Production":
        template = parse(text)
        holes = {hole[0]: hole[1] for hole in map(_HOLE.fullmatch, _names(template)) if hole}
        return Production(probability, template, holes)

    def filled(self, fillings: Mapping[str, Node]) -> Node:
        def fill(node: Node) -> Node:
            if isinstance(node, Word):
                return fillings.get(node.text, node)
            if isinstance(node, s.Attribute) and isinstance(name := fillings.get(node.name), Word):
                node = replace(node, name=name.text)
            return s.rebuild(node, fill)

        return fill(self.template) if fillings else self.template

    def fillings(self, tree: Node) -> dict[str, Node] | None:
        """What the holes must hold for the template to be that tree."""
        found: dict[str, Node] = {}

        def fits(part: Node, node: Node) -> bool:
            if isinstance(part, Word) and part.text in self.holes:
                return found.setdefault(part.text, node) == node
            if type(part) is not type(node):
                return False
            if isinstance(part, s.Attribute) and isinstance(node, s.Attribute):
                return fits(Word(part.name), Word(node.name)) and fits(part.subject, node.subject)
            children = map(fits, s.children(part), s.children(node))
            return _own_fields(part) == _own_fields(node) and all(children)

        return found if fits(self.template, tree) else None


def _names(tree: Node) -> list[str]:
    named = [node for node in s.walk(tree) if isinstance(node, Word | s.Attribute)]
    return [node.text if isinstance(node, Word) else node.name for node in named]


def _fixed_parts(tree: Node) -> frozenset[object]:
    """What a tree must hold if it is to match this template: a quick first test."""
    nodes = list(s.walk(tree))
    names = [name for name in _names(tree) if not _HOLE.fullmatch(name)]
    operators = [node.operator for node in nodes if isinstance(node, s.Binary)]
    return frozenset([*names, *operators, *(n.value for n in nodes if isinstance(n, s.Number))])


def _own_fields(node: Node) -> list[object]:
    """A node's own fields, without what is in its children."""
    return [
        len(value) if type(value) is tuple else isinstance(value, Node) or value
        for name, value in vars(node).items()
        if name != "at"
    ]


class Space:
    """Read from text, whose form space.txt explains."""

    def __init__(self, text: str) -> None:
        weighted: dict[str, list[tuple[float, str]]] = {}
        options: list[tuple[float, str]] = []
        self._definitions: dict[str, str] = {}
        for row in filter(None, (line.partition("#")[0].strip() for line in text.splitlines())):
            if row.startswith("let "):
                self._definitions[row.split()[1]] = row
                continue
            symbol, option = _ROW.findall(row)[0]
            if symbol:
                options = weighted[symbol] = []
            if option:
                weight, templates = option.split(maxsplit=1)
                options += [(float(weight), template.strip()) for template in templates.split("|")]
        self._options = {
            symbol: [(weight / sum(w for w, _ in options), text) for weight, text in options]
            for symbol, options in weighted.items()
        }
        self.productions = cache(self._productions)
        self.trees = cache(self._trees)
        self._needs = cache(lambda s: [(p, _fixed_parts(p.template)) for p in self.productions(s)])
        self._cached_probability = lru_cache(maxsize=4096)(self.probability)

    def _productions(self, symbol: str) -> list[Production]:
        return [
            Production.of(text, chance)
            for probability, template in self._options[symbol]
            for chance, text in self._expanded(probability, template)
        ]

    def _expanded(self, probability: float, text: str) -> Iterator[tuple[float, str]]:
        """The templates that `$name`, `<1 to 6>` and `hole × 3` stand for."""
        if macro := re.search(r"\$[a-z]+", text):
            for chance, value in self._options[macro[0]]:
                chosen = re.sub(rf"\{macro[0]}(?![a-z])", value, text)
                yield from self._expanded(probability * chance, chosen)
        elif numbers := _NUMBERS.search(text):
            values = _numbers_or_spans(numbers)
            for value in values:
                chosen = text.replace(numbers[0], value)
                yield from self._expanded(probability / len(values), chosen)
        else:
            yield probability, _REPEATED.sub(_numbered_holes, text)

    def _trees(self, symbol: str) -> list[tuple[Node, float]]:
        """Every derivation from the symbol, with its probability."""
        return [found for option in self.productions(symbol) for found in self.trees_of(option)]

    def trees_of(self, production: Production) -> Iterator[tuple[Node, float]]:
        for choice in product(*map(self.trees, production.holes.values())):
            fillings = dict(zip(production.holes, (tree for tree, _ in choice), strict=True))
            yield production.filled(fillings), production.probability * prod(p for _, p in choice)

    def definitions(self, tree: Node | None = None) -> list[Node]:
        """The `let`s that this tree uses, or all of them."""
        used = _names(tree) if tree else self._definitions
        return [_parsed(text) for name, text in self._definitions.items() if name in used]

    def sample(self, rng: Random, symbol: str = ROOT) -> Node:
        if symbol == ANY_SET:
            return set_of([member for member in SET_MEMBERS if rng.random() < 0.5])
        options = self.productions(symbol)
        (production,) = rng.choices(options, [option.probability for option in options])
        holes = production.holes.items()
        return production.filled({name: self.sample(rng, inner) for name, inner in holes})

    def probability(self, tree: Node, symbol: str = ROOT) -> float:
        """The chance that `sample` gives this tree, by any derivation."""
        if symbol == ANY_SET:
            members = [member for member in SET_MEMBERS if s.Number(member) in s.children(tree)]
            return 2.0 ** -len(SET_MEMBERS) if tree == set_of(members) else 0.0
        total, parts = 0.0, _fixed_parts(tree)
        for production, needed in self._needs(symbol):
            if needed <= parts and (fillings := production.fillings(tree)) is not None:
                holes = production.holes.items()
                chances = (self._cached_probability(fillings[name], inner) for name, inner in holes)
                total += production.probability * prod(chances)
        return total

    def bits(self, tree: Node) -> float:
        """The rule's length: the fewer bits, the simpler."""
        probability = self.probability(tree)
        return -log2(probability) if probability else inf


def set_of(members: Iterable[int]) -> Node:
    return s.Set(tuple(map(s.Number, members)))


def _numbers_or_spans(found: re.Match[str]) -> list[str]:
    numbers = range(int(found[2]), int(found[3]) + 1)
    if found[1]:
        return [f"{{{low}..{high}}}" for low, high in combinations(numbers, 2)]
    return list(map(str, numbers))


def _numbered_holes(repeated: re.Match[str]) -> str:
    return ", ".join(f"{repeated[1]}_{n + 1}" for n in range(int(repeated[2])))


@cache
def rule_space() -> Space:
    return Space(files(__name__.rpartition(".")[0]).joinpath("space.txt").read_text("utf-8"))
