"""Fills in what English leaves to the listener: "higher than the last card" is about ranks."""

from collections.abc import Mapping, Sequence

from ...cards import SUITS
from ...language import syntax as s
from ...language.syntax import Binary, Call, Node, Number, Unary, Word
from ...language.words import COLORS, FEATURES, PARITIES, is_rank
from .actions.patterns import blocks
from .holes import (
    CARD,
    LAST,
    THIS,
    mentions,
    put,
)
from .phrases import MARKS, is_call, missing

# What sort of thing a value is: a card, or a feature. Every number is a "rank" here.
_SORTS = dict.fromkeys(("card", "last", "starter", "it"), "card") | {"position": "rank"}
_SORTS |= dict.fromkeys(SUITS, "suit") | dict.fromkeys(COLORS, "color")
_SORTS |= dict.fromkeys(PARITIES, "parity") | {feature: feature for feature in FEATURES}
_FUNCTION_SORTS = dict.fromkeys(("abs", "gcd", "count", "sum", "run"), "rank") | {"latest": "card"}


def sort_of(node: Node, names: Mapping[str, Node]) -> str | None:
    """`names` has the value of each of the author's own names."""
    match node:
        case Word(name) if name in names:
            return sort_of(names[name], {n: value for n, value in names.items() if n != name})
        case s.Attribute(_, name):
            return sort_of(Word(name), names)
        case Word(name) if name in _SORTS:
            return _SORTS[name]
        case s.CardName() | s.Index(Word("line")):
            return "card"
        case s.Index(subject) | s.If(_, subject):
            return sort_of(subject, names)
        case s.Table(_, values) | s.List(values):
            return sort_of(values[0], names)
        case Call(name, arguments):
            return _FUNCTION_SORTS.get(name) or sort_of(arguments[0], names)
        case Unary("-") | Binary("+" | "-" | "*" | "mod" | "div"):
            return "rank"
        case _:
            return "rank" if is_rank(node) else None


def completed_statements(said: Sequence[Node], names: Mapping[str, Node]) -> list[Node]:
    """In "keep the colour after an even, change it after an odd", one case lends its feature."""
    whole = completed(s.List(tuple(said)), names)
    compared = {
        node.left.name
        for node in s.walk(whole)
        if isinstance(node, Binary) and node.operator in ("==", "!=")
        if isinstance(node.left, s.Attribute) and isinstance(node.right, s.Attribute)
    }
    feature = compared.pop() if len(compared) == 1 else None
    return [completed(each, names, feature if _is_case(each) else _beside(each)) for each in said]


def _beside(statement: Node) -> str | None:
    """In "higher or the same", the same is the rank."""
    joints = [
        node for node in s.walk(statement) if isinstance(node, Binary) and node.operator == "or"
    ]
    options = [part for joint in joints for part in s.chain(joint, "or")]
    signs = {getattr(part, "operator", None) for part in options if mentions(part, LAST)}
    return "rank" if signs & {*s.ORDERINGS} else None


def _is_case(statement: Node) -> bool:
    has_case = any(isinstance(node, s.If) for node in s.walk(statement))
    return has_case or is_call(statement, "case", "rest", "after_but")


def completed(node: Node, names: Mapping[str, Node], feature: str | None = None) -> Node:
    """`feature` is the one to compare two cards in, where none is named."""
    node = s.rebuild(node, lambda child: completed(child, names, feature))
    match node:
        case s.Attribute(subject, name) if name in FEATURES and sort_of(subject, names) == name:
            return subject  # the rank of a rank
        case Call("is_opposite", (value, other)):
            if feature and sort_of(value, names) == "card":
                value = s.Attribute(value, feature)
            # Ranks and suits alternate in many ways, and have no one opposite.
            if (sort := sort_of(value, names)) in ("color", "parity"):
                return completed(Binary("!=", value, s.Attribute(other, sort)), names)
            return missing("suits" if sort == "suit" else "feature")
        case Call("opposite_of", (value,)):
            has_one = sort_of(value, names) in ("color", "parity")
            return Call("next", (value,)) if has_one else missing("feature")
        case Call("seen", (s.Attribute(_, name) as value,)):
            return Call("any", (Binary("==", s.Attribute(Word("it"), name), value),))
        case Call("times_seen", (s.Attribute(_, name) as value,)):
            return Call("count", (Binary("==", s.Attribute(Word("it"), name), value),))
        case Call("times_running", (s.Attribute(_, name) as value, Number(times))) if times > 1:
            alike = Binary("==", s.Attribute(Word("it"), name), value)
            return Call("all", (alike,), s.Window("last", times - 1))
        case Call("in_blocks", (s.Attribute(_, name), size)):
            return next(blocks(s.Attribute(THIS, name), size), missing("feature"))
        case Call("alphabetical", (s.Attribute(_, "suit") as suit,)):
            return Binary("==", suit, Call("next", (s.Attribute(LAST, "suit"),)))
        case Call("seen" | "times_seen" | "times_running" | "in_blocks" | "alphabetical"):
            return missing("feature")
        case Call("named", (subject, Word(name))):
            return s.Attribute(subject, name)
        case Call("list_of", values):
            return s.List(values)
        case Call("table_of", (s.List(cells), *otherwise)):
            return s.Table(cells[::2], cells[1::2], *otherwise)
        case Call(name, (test,)) if name in MARKS:
            return test
        case Binary("==" | "!=" as sign, left, right):
            sorts = sort_of(left, names), sort_of(right, names)
            if sorts == ("card", "card") and feature:
                return Binary(sign, s.Attribute(left, feature), s.Attribute(right, feature))
            if sorts == ("card", "card"):
                return missing("feature")  # "the same as the last card"
            if sorts[0] == "card" and sorts[1]:
                return Binary(sign, s.Attribute(left, sorts[1]), right)
            if sorts[1] == "card" and isinstance(left, Binary) and not mentions(left, LAST):
                return Binary(sign, left, put(left, {CARD: right}))  # "its rank mod 3 must match"
            if sorts[1] == "card" and sorts[0]:
                return Binary(sign, left, s.Attribute(right, sorts[0]))
            return node
        case _:
            return node
