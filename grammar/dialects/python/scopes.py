"""What the text alone shows about names: which are local, and which may be changed in place."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .flows import Names
from .limits import spend

MUTATORS = ("append", "add", "extend", "update")
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_MAKERS = ("list", "set", "dict", "sorted")
_READERS = (*_MAKERS, "len", "sum", "any", "all", "max", "min", "bool", "tuple", "frozenset")


@dataclass
class Scope:
    names: Names  # all of its local names, bound or not
    outer: "Scope | None" = None
    has_ended: bool = False
    depth: int = 0  # how many tests were on the path when its latest statement began


def own_nodes(statements: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Everything in them but the insides of functions and comprehensions."""
    stack = [*statements][::-1]
    while stack:
        spend()
        yield (node := stack.pop())
        if not isinstance(node, (ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)):
            stack += [*ast.iter_child_nodes(node)][::-1]


def bound_in(statements: Iterable[ast.AST]) -> list[str]:
    names = []
    for node in own_nodes(statements):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name):
                names.append(name)
            case ast.alias(name, alias):
                names.append(alias or name)
    return names


def mutated_in(statements: Iterable[ast.AST]) -> list[str]:
    names = []
    for node in own_nodes(statements):
        match node:
            case ast.Attribute(ast.Name(name), method) if method in MUTATORS:
                names.append(name)
            case ast.Subscript(ast.Name(name), _, ast.Store()) | ast.AugAssign(ast.Name(name)):
                names.append(name)
    return names


def shared_names(tree: ast.AST) -> set[str]:
    """The names whose list, set or dictionary may go by another name too.

    A change in place is translated as an assignment, which is right only for the other names.
    """
    shared: set[str] = set()
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef):  # what it returns may be its caller's own
            own = bound_in(function.body)
            results = (n.value for n in own_nodes(function.body) if isinstance(n, ast.Return))
            shared |= {name for value in results for name in _passed_on(value) if name not in own}
    for node in ast.walk(tree):
        match node:
            case ast.arg(name):
                shared.add(name)
            case ast.Assign(targets, value) if len(targets) > 1 or not _is_new(targets[0], value):
                shared |= {*bound_in(targets)}
            case ast.AnnAssign(target, _, value) if value and not _is_new(target, value):
                shared |= {*bound_in([target])}
            case ast.For(target) | ast.NamedExpr(target):
                shared |= {*bound_in([target])}
        shared |= {name for kept in _kept_by(node) for name in _passed_on(kept)}
    return shared


def _is_new(target: ast.expr, value: ast.expr) -> bool:
    match target, value:
        case ast.Tuple(names), ast.Tuple(values) if len(names) == len(values):
            return all(map(_is_new, names, values))
        case ast.Name(), ast.Call(ast.Name(name)):
            return name in _MAKERS
        case ast.Name(), ast.Subscript(_, ast.Slice()) | ast.Call(ast.Attribute(_, "copy")):
            return True
        case _:
            makers = (ast.List, ast.Set, ast.Dict, ast.BinOp, ast.Constant, *COMPREHENSIONS)
            return isinstance(target, ast.Name) and isinstance(value, makers)


def _kept_by(node: ast.AST) -> list[ast.expr | None]:
    """The parts of a node whose very values may live on after it."""
    match node:
        case ast.Call(ast.Name(name), [_], []) if name in _READERS:
            return []
        case ast.Call(_, arguments, keywords):
            return [*arguments, *(keyword.value for keyword in keywords)]
        case ast.Assign(value=value) | ast.AnnAssign(value=value) | ast.NamedExpr(value=value):
            return [value]
        case ast.List(members) | ast.Tuple(members) | ast.Dict(values=members):
            return [*members]
        case ast.Lambda(body=value) | ast.DictComp(value=value):
            return [value]
        case ast.ListComp(value) | ast.GeneratorExp(value):
            return [value]
        case ast.arguments(defaults=defaults):
            return [*defaults]
        case _:
            return []


def _passed_on(value: ast.expr | None) -> list[str]:
    """The names whose very value the expression may have, or be a method of."""
    match value:
        case ast.Name(name, ast.Load()) | ast.Attribute(ast.Name(name)):
            return [name]
        case ast.IfExp(_, yes, no):
            return _passed_on(yes) + _passed_on(no)
        case ast.BoolOp(_, values):
            return [name for part in values for name in _passed_on(part)]
        case _:
            return []
