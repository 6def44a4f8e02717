"""Python in simpler Python: a comprehension as the loop that it stands for, and the like."""

import ast
from collections.abc import Callable

from .limits import spend

OUTERMOST, RESULT = "<outermost>", "<result>"  # no text can use these names
_ORDER_FREE = ("sum", "len", "min", "max", "sorted", "set", "frozenset")
_CONSUMERS = (*_ORDER_FREE, "list", "tuple", "dict", "join")

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _loops(node: Comprehension, innermost: ast.stmt) -> ast.stmt:
    for number, clause in reversed([*enumerate(node.generators)]):
        for test in reversed(clause.ifs):
            innermost = ast.If(test, [innermost], [])
        source = clause.iter if number else _name(OUTERMOST)
        innermost = ast.For(clause.target, source, [innermost], [])
    return innermost


def building(node: Comprehension) -> list[ast.stmt]:
    """The body of a function that returns what the comprehension makes."""
    if isinstance(node, ast.DictComp):
        empty = ast.Dict([], [])
        step = ast.Assign([ast.Subscript(_name(RESULT), node.key, ast.Store())], node.value)
    else:
        as_set = isinstance(node, ast.SetComp)
        empty = ast.Set([]) if as_set else ast.List([], ast.Load())
        method = ast.Attribute(_name(RESULT), "add" if as_set else "append", ast.Load())
        step = ast.Expr(ast.Call(method, [node.elt], []))
    start = ast.Assign([ast.Name(RESULT, ast.Store())], empty)
    return [start, _loops(node, step), ast.Return(_name(RESULT))]


def searching(name: str, node: ast.GeneratorExp) -> list[ast.stmt]:
    """The same for `any`, `all` or `next` of a generator, which stop as soon as they can.

    The default of `next`, if it has one, is to be found under the name `RESULT`.
    """
    if name == "next":
        return [_loops(node, ast.Return(node.elt)), ast.Return(_name(RESULT))]
    test = node.elt if name == "any" else ast.UnaryOp(ast.Not(), node.elt)
    step = ast.If(test, [ast.Return(ast.Constant(name == "any"))], [])
    return [_loops(node, step), ast.Return(ast.Constant(name != "any"))]


def as_generator(node: ast.expr) -> ast.expr:
    """`map(f, xs)` and `filter(f, xs)` as generator expressions."""
    match node:
        case ast.Call(ast.Name("map" | "filter" as name), [function, source], []):
            member = _name("<member>")
            is_none = isinstance(function, ast.Constant) and function.value is None
            called = member if is_none and name == "filter" else ast.Call(function, [member], [])
            value = called if name == "map" else member
            tests: list[ast.expr] = [] if name == "map" else [called]
            clause = ast.comprehension(ast.Name(member.id, ast.Store()), source, tests, 0)
            return ast.copy_location(ast.GeneratorExp(value, [clause]), node)
        case _:
            return node


def consumes(name: str) -> bool:
    """Whether the function takes all of a generator at once."""
    return name in _CONSUMERS


def ignores_order(call: ast.Call, name: str) -> bool:
    return name in _ORDER_FREE and all(keyword.arg != "key" for keyword in call.keywords)


def accumulation(statement: ast.stmt) -> tuple[str, str, ast.expr] | None:
    """For `total += x`, `best = max(best, x)` and the like: the name, the operation and `x`."""
    match statement:
        case ast.AugAssign(ast.Name(name), operator, operand):
            value = ast.BinOp(_name(name), operator, operand)
        case ast.Assign([ast.Name(name)], value):
            pass
        case _:
            return None
    match value:
        case ast.BinOp(ast.Name(same), ast.Sub(), operand) if same == name:
            return name, "+", ast.UnaryOp(ast.USub(), operand)
        case ast.BinOp(ast.Name(same), operator, operand) if same == name:
            how = {ast.Add: "+", ast.BitOr: "or", ast.BitAnd: "and", ast.BitXor: "^"}
            return (name, how[type(operator)], operand) if type(operator) in how else None
        case ast.BoolOp(operator, [ast.Name(same), operand]) if same == name:
            return name, "or" if isinstance(operator, ast.Or) else "and", operand
        case ast.UnaryOp(ast.Not(), ast.Name(same)) if same == name:
            return name, "^", ast.Constant(True)
        case ast.Call(ast.Name("max" | "min" as how), [ast.Name(same), operand], []) if (
            same == name
        ):
            return name, how, operand
        case ast.Call(ast.Name("max" | "min" as how), [operand, ast.Name(same)], []) if (
            same == name
        ):
            return name, how, operand
        case _:
            return None


def record_keeping(statement: ast.stmt, wanted: Callable[[str], bool]) -> ast.stmt | None:
    """`if x > best: best = x` as `best = max(best, x)`, if that is wanted for the name."""
    match statement:
        case ast.If(test, [ast.Assign([ast.Name(name) as target], value)], []) if wanted(name):
            is_and = isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And)
            *others, last = test.values if isinstance(test, ast.BoolOp) and is_and else [test]
        case _:
            return None
    match last:
        case ast.Compare(left, [ast.Gt() | ast.GtE()], [right]):
            high, low = ast.dump(left), ast.dump(right)
        case ast.Compare(left, [ast.Lt() | ast.LtE()], [right]):
            high, low = ast.dump(right), ast.dump(left)
        case _:
            return None
    spend((len(high) + len(low)) // 50)
    new, old = ast.dump(value), ast.dump(_name(name))
    if {high, low} != {new, old}:
        return None
    best = ast.Call(_name("max" if high == new else "min"), [_name(name), value], [])
    kept: ast.stmt = ast.Assign([target], best)
    for other in reversed(others):
        kept = ast.If(other, [kept], [])
    return kept
