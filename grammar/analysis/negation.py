"""The plainest way to say the opposite of a test."""

from ..language import syntax as s
from ..language.syntax import Binary, Node, Unary

_OPPOSITES = {"==": "!=", "<": ">=", ">": "<=", "is": "is not", "in": "not in"}
_OPPOSITES |= {after: before for before, after in _OPPOSITES.items()}
_OPPOSITE_WORDS = {"red": "black", "even": "odd", "accepted": "refused"}
_OPPOSITE_WORDS |= {after: before for before, after in _OPPOSITE_WORDS.items()}


def negation(node: Node) -> Node:
    match node:
        case Unary("not", operand):
            return operand
        case Binary("is", subject, s.Word(word)) if word in _OPPOSITE_WORDS:
            return Binary("is", subject, s.Word(_OPPOSITE_WORDS[word]))
        case Binary(operator, left, right) if operator in _OPPOSITES:
            return Binary(_OPPOSITES[operator], left, right)
        case _:
            return Unary("not", node)
