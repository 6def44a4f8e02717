"""What the compiler has found out about each node of a rule."""

from dataclasses import replace

from ..language import syntax as s
from ..language.compiler import compile_tree
from ..language.kinds import Value
from ..language.qualities import Qualities
from ..language.syntax import Node, Word


class TypedTree:
    """A rule's statements, with the value of each node and the meaning of the author's names."""

    def __init__(self, tree: Node) -> None:
        tree = _unshared(tree)
        self.statements = s.statements(tree)
        self.aces_high = s.AcesHigh() in self.statements
        self.qualities = Qualities(self.aces_high)
        self._values = compile_tree(tree).values
        self._definitions: dict[int, Value] = {}
        own: dict[str, Value] = {}
        for statement in self.statements:
            for node in s.walk(statement):
                if isinstance(node, Word | s.Attribute):
                    name = node.text if isinstance(node, Word) else node.name
                    if name in own:
                        self._definitions[id(node)] = own[name]
            if isinstance(statement, s.Let):
                own[statement.name] = self.value(statement.value)

    def value(self, node: Node) -> Value:
        return self._values[id(node)]

    def definition(self, node: Node) -> Value | None:
        """What the author has defined a word or an attribute as, if anything."""
        return self._definitions.get(id(node))


def _unshared(node: Node) -> Node:
    """Values are kept by the id of their node, so no node may stand in two places."""
    if isinstance(node, s.If):
        node = replace(node, otherwise=node.otherwise or s.TRUE)
    return replace(s.rebuild(node, _unshared))
