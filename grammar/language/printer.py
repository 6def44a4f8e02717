"""From a syntax tree to one line of text that parses back to the same tree."""

from collections.abc import Iterable

from . import syntax as s
from .syntax import Binary, Node, Unary

SENTENCES, IF, UNLESS, OR, XOR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, ATOM = range(12)
_LEVELS = {"unless": UNLESS, "or": OR, "xor": XOR, "and": AND, "+": SUM, "-": SUM}
_LEVELS |= dict.fromkeys(("*", "mod", "div"), PRODUCT)


def level(node: Node) -> int:
    """How tightly a node binds."""
    match node:
        case s.Sentences():
            return SENTENCES
        case s.If():
            return IF
        case Binary(operator):
            return _LEVELS.get(operator, COMPARISON)
        case Unary(operator):
            return NOT if operator == "not" else SIGN
        case s.Repeats():
            return COMPARISON
        case _:
            return ATOM


def show(node: Node, least: int = SENTENCES) -> str:
    """The node's text, in brackets if it binds less tightly than `least`."""
    return f"({_bare(node)})" if level(node) < least else _bare(node)


def show_window(window: s.Window) -> str:
    return f"{window.end} {window.size}{' or fewer' if window.or_fewer else ''}"


def _bare(node: Node) -> str:
    match node:
        case s.Number(value):
            return str(value)
        case s.Word(text):
            return text.upper() if text in ("a", "j", "q", "k") else text
        case s.CardName(card):
            return str(card)
        case s.Attribute(subject, name):
            return f"{show(subject, ATOM)}.{name}"
        case s.Index(subject, key):
            return f"{show(subject, ATOM)}[{show(key, IF)}]"
        case s.Call(name, arguments, window):
            within = f" in {show_window(window)}" if window else ""
            return f"{name}({_commas(arguments, IF)}{within})"
        case Unary("not", operand):
            return f"not {show(operand, SUM)}"
        case Unary(operator, operand):
            return operator + show(operand, ATOM)
        case Binary():
            return _binary(node)
        case s.If(condition, then, otherwise):
            case = f"if {show(condition, OR)} then {show(then, UNLESS)}"
            if otherwise is None:
                return case
            return f"{case} else {show(otherwise, IF if isinstance(otherwise, s.If) else OR)}"
        case s.Range(low, high):
            return f"{show(low, SUM)}..{show(high, SUM)}"
        case s.Set(items):
            return f"{{{_commas(items, SUM)}}}"
        case s.List(items):
            return f"[{_commas(items, OR)}]"
        case s.Table(keys, values, otherwise):
            rows = [f"{show(k, SUM)}: {show(v, OR)}" for k, v in zip(keys, values, strict=True)]
            if otherwise:
                rows.append(f"else: {show(otherwise, OR)}")
            return f"{{{', '.join(rows)}}}"
        case s.Repeats(pattern, from_starter):
            return f"line repeats {show(pattern, ATOM)}{' from starter' if from_starter else ''}"
        case s.Let(name, value):
            return f"let {name} = {show(value, IF)}"
        case s.Starter(test):
            return f"starter: {show(test, IF)}"
        case s.AcesHigh():
            return "aces high"
        case _:
            return "; ".join(show(part, IF) for part in s.children(node))


def _commas(nodes: Iterable[Node], least: int) -> str:
    return ", ".join(show(node, least) for node in nodes)


def _binary(node: Binary) -> str:
    own = level(node)
    # How tightly each side must bind to go without brackets.
    left, right = (SUM, SUM) if own == COMPARISON else (own, own + 1)
    if own in (OR, XOR):  # brackets that the parser does not need, but a reader does
        left = own if level(node.left) == own else NOT
        right = NOT
    if own in (OR, XOR, AND) and _ends_in_is(node.left) and _starts_bare(node.right):
        left = ATOM  # or the right side would be read as one more quality
    return f"{show(node.left, left)} {node.operator} {show(node.right, right)}"


def _ends_in_is(node: Node) -> bool:
    if isinstance(node, Binary) and node.operator in s.LOGIC:
        return _ends_in_is(node.right)
    return isinstance(node, Binary) and node.operator in ("is", "is not")


def _starts_bare(node: Node) -> bool:
    if isinstance(node, Unary):
        return _starts_bare(node.operand)
    return isinstance(node, s.Word | s.Number | s.CardName)
