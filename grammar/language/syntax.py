"""The syntax tree. Nodes are values: two rules that are worded alike have equal trees.

>>> tree = parse_rule("card.rank > 7").tree
>>> tree.operator, tree.left, tree.right
('>', Attribute(subject=Word(text='card'), name='rank'), Number(value=7))
>>> print(Rule(swap(tree, tree.right, Number(10))))
card.rank > 10
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, Literal, NamedTuple

from ..cards import Card

DEEPEST = 100
LOGIC = ("and", "xor", "or", "unless")
MEMBERSHIP = ("is", "is not", "in", "not in")
ORDERINGS = ("<", "<=", ">", ">=")
COMPARISONS = ("==", "!=", *ORDERINGS)


@dataclass(frozen=True)
class Node:
    at: int | None = field(default=None, compare=False, repr=False, kw_only=True)  # in the text


@dataclass(frozen=True)
class Number(Node):
    value: int


@dataclass(frozen=True)
class Word(Node):
    """A built-in word or an author's own name, in lower case."""

    text: str


@dataclass(frozen=True)
class CardName(Node):
    card: Card
    # Written as `7s`, which is the seven of spades but reads as "sevens".
    like_a_plural: bool = field(default=False, compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Attribute(Node):
    subject: Node
    name: str


@dataclass(frozen=True)
class Index(Node):
    subject: Node
    key: Node


class Window(NamedTuple):
    end: Literal["first", "last"]
    size: int
    or_fewer: bool = False


@dataclass(frozen=True)
class Call(Node):
    name: str
    arguments: tuple[Node, ...]
    window: Window | None = None


@dataclass(frozen=True)
class Unary(Node):
    operator: str
    operand: Node


@dataclass(frozen=True)
class Binary(Node):
    operator: str
    left: Node
    right: Node


@dataclass(frozen=True)
class If(Node):
    condition: Node
    then: Node
    otherwise: Node | None = None


@dataclass(frozen=True)
class Range(Node):
    low: Node
    high: Node


@dataclass(frozen=True)
class Set(Node):
    items: tuple[Node, ...]


@dataclass(frozen=True)
class List(Node):
    items: tuple[Node, ...]


@dataclass(frozen=True)
class Table(Node):
    keys: tuple[Node, ...]
    values: tuple[Node, ...]
    otherwise: Node | None = None


@dataclass(frozen=True)
class Repeats(Node):
    pattern: Node
    from_starter: bool = False


@dataclass(frozen=True)
class Let(Node):
    name: str
    value: Node


@dataclass(frozen=True)
class Starter(Node):
    test: Node


@dataclass(frozen=True)
class AcesHigh(Node):
    pass


@dataclass(frozen=True)
class Sentences(Node):
    """Two or more parts, of which every sentence must hold."""

    parts: tuple[Node, ...]


TRUE, FALSE = Word("true"), Word("false")


def sentences(*parts: Node) -> Node:
    return parts[0] if len(parts) == 1 else Sentences(parts, at=parts[0].at)


def joined(operator: str, parts: Iterable[Node]) -> Node:
    """`a and b and c`, grouped from the left as the parser does."""
    return reduce(lambda left, right: Binary(operator, left, right), parts)


def chain(node: Node, operator: str) -> list[Node]:
    """The parts of `a or b or c`, however they are grouped."""
    if isinstance(node, Binary) and node.operator == operator:
        return [*chain(node.left, operator), *chain(node.right, operator)]
    return [node]


def statements(tree: Node) -> tuple[Node, ...]:
    return tree.parts if isinstance(tree, Sentences) else (tree,)


def _holds_nodes(value: object) -> bool:
    # A Window is a tuple too, but of a subclass.
    return type(value) is tuple or isinstance(value, Node)


def children(node: Node) -> list[Node]:
    fields = filter(_holds_nodes, vars(node).values())
    return [child for value in fields for child in (value if type(value) is tuple else (value,))]


def rebuild(node: Node, change: Callable[[Node], Node]) -> Node:
    """The node with each of its children changed."""
    changed: dict[str, Any] = {
        name: tuple(map(change, value)) if type(value) is tuple else change(value)
        for name, value in vars(node).items()
        if _holds_nodes(value)
    }
    return replace(node, **changed) if changed else node


def walk(node: Node) -> Iterator[Node]:
    """The node and everything in it, in reading order."""
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack += reversed(children(node))


def swap(tree: Node, old: Node, new: Node) -> Node:
    """The tree with that very node replaced, and not its look-alikes."""
    return new if tree is old else rebuild(tree, lambda child: swap(child, old, new))


def size(tree: Node) -> int:
    return sum(1 for _ in walk(tree))


def is_sentence(statement: Node) -> bool:
    return not isinstance(statement, Let | Starter | AcesHigh)
