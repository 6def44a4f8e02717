"""Gives each Python expression its value."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from ....support.errors import did_you_mean, quoted
from ...errors import RuleError
from . import desugaring
from .attributes import attribute
from .comparisons import as_floats, compared, contains, identical, truth
from .flows import UNBOUND, Names, Unusable
from .functions import FUNCTIONS, MATH, library_function, members
from .limits import Untranslatable, spend
from .logic import all_of, negate
from .loops import CARRIED, Carried
from .operators import operate
from .paths import Path, Raised
from .scopes import Scope
from .source import Source
from .subscripts import slice_of, subscript
from .tables import as_cases, tabulate
from .terms import TRUE, Term
from .values import (
    Function,
    Item,
    Lookup,
    Open,
    Value,
    cases_of,
    collection,
    dictionary,
    is_truth,
    kind_of,
    merge,
    settled,
    weight,
)

SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"}
SIGNS |= {ast.Pow: "**", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"}
SIGNS |= {ast.LShift: "<<", ast.RShift: ">>"}
_COMPARISONS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
MATH_MODULE = Open()
BUILT_IN = (*FUNCTIONS, "next", "map", "filter", "math", "gcd")


class Evaluator(ABC):
    """Follows every way through the program at once. It runs none of it."""

    def __init__(self, source: Source) -> None:
        self.source, self.path, self.scope = source, Path(), Scope({})

    @abstractmethod
    def run(self, body: list[ast.stmt], names: Names, outer: Scope) -> Value:
        """What the body of a function returns."""

    @contextmanager
    def placing(self, node: ast.AST) -> Iterator[None]:
        """An error inside it that has no place yet is at this node."""
        try:
            yield
        except (RuleError, Raised) as error:
            error.at = self.source.place(node) if error.at is None else error.at
            raise

    def value(self, node: ast.expr) -> Value:
        with self.placing(node):
            spend(2)
            value = self._value(node)
            return settled(value) if isinstance(value, Term) else value

    def test(self, node: ast.expr) -> Term:
        with self.placing(node):
            return self.path.simplified(truth(self.path, self.value(node)))

    def _value(self, node: ast.expr) -> Value:
        path = self.path
        match node:
            case ast.Constant(value):
                weight(value)
                return value
            case ast.Name(name):
                return self.load(name)
            case ast.NamedExpr(ast.Name(name), value):
                return self._assigned(name, self.kept(value))
            case ast.Attribute(whole, name):
                return path.spread(partial(self._attribute, name), self.value(whole))
            case ast.Subscript(whole, ast.Slice(start, stop, step)):
                ends = [self.value(part) if part else None for part in (whole, start, stop, step)]
                return slice_of(path, *ends)
            case ast.Subscript(whole, key):
                return subscript(path, self.value(whole), self.value(key))
            case ast.UnaryOp(ast.Not(), operand):
                return negate(self.test(operand))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                how = "-" if isinstance(sign, ast.USub) else "+"
                return operate(path, how, 0, self.value(operand))
            case ast.BinOp(left, sign, right) if type(sign) in SIGNS:
                return operate(path, SIGNS[type(sign)], self.value(left), self.value(right))
            case ast.BoolOp(sign, operands):
                return self._joined(isinstance(sign, ast.And), operands)
            case ast.Compare(left, signs, operands):
                return self._chain(self.value(left), signs, operands)
            case ast.IfExp(test, yes, no):
                return path.branch(self.test(test), lambda: self.value(yes), lambda: self.value(no))
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                items = [item for part in parts for item in self._items(part)]
                return collection(type(node).__name__.lower(), items)
            case ast.Dict(keys, values) if None not in keys:
                pairs = zip(keys, values, strict=True)
                return dictionary((self.value(k), self.kept(v)) for k, v in pairs if k)
            case ast.JoinedStr(parts):
                return tabulate(path, lambda *all: "".join(map(str, all)), *map(self.value, parts))
            case ast.FormattedValue(value, -1, None):
                return as_floats(path, self.value(value))
            case ast.ListComp() | ast.SetComp() | ast.DictComp():
                return self._comprehension(
                    node, desugaring.building(node), isinstance(node, ast.SetComp)
                )
            case ast.GeneratorExp():
                advice = "Write a list, in square brackets."
                raise Untranslatable("a generator must go straight into a function", advice=advice)
            case ast.Lambda(parameters, body):
                return self.function(parameters, [ast.Return(body)])
            case ast.Call():
                return self._call(node)
            case _:
                raise Untranslatable("this kind of Python expression is not supported")

    def kept(self, node: ast.expr) -> Value:
        """A value that is stored. An iterator would be used up, and a view would change."""
        value = self.value(node)
        if any(kind_of(case) in ("iterator", "view") for case in cases_of(value)):
            at = self.source.place(node)
            raise Untranslatable("this must be used at once", at, "Or keep list(…) of it.")
        return value

    def _items(self, node: ast.expr) -> Sequence[Item]:
        if isinstance(node, ast.Starred):
            return members(self.path, self.value(node.value))
        return [Item(TRUE, self.kept(node))]

    def holder(self, name: str) -> Scope | None:
        scope = self.scope
        while scope and name not in scope.names:
            scope = scope.outer
        return scope

    def load(self, name: str) -> Value:
        scope = self.holder(name)
        if scope is None:
            return self._built_in(name)
        if scope.has_ended:
            raise Untranslatable(f"{quoted(name)} belongs to a function that has returned")
        return self.path.spread(partial(self._usable, name), scope.names[name])

    def _usable(self, name: str, value: Value) -> Value:
        if isinstance(value, Carried):
            raise Untranslatable(CARRIED)
        if isinstance(value, Unusable) and value.refusal:
            raise Untranslatable(value.refusal.reason, advice=value.refusal.advice)
        if isinstance(value, Unusable):
            self.path.fail(StopIteration if name == desugaring.RESULT else UnboundLocalError)
        return self.path.simplified(value) if isinstance(value, Term) else value

    def _built_in(self, name: str) -> Value:
        if name == "math":
            return MATH_MODULE
        if name in FUNCTIONS or name == "gcd":
            return library_function(self.path, (FUNCTIONS | MATH)[name])
        if name in BUILT_IN:
            raise Untranslatable(f"{name} is supported only where its result is used at once")
        advice = did_you_mean(name, [*self.scope.names, "card", "mainline", *BUILT_IN])
        advice = advice or "A rule in Python can use card, mainline and the simpler built-ins."
        raise Untranslatable(f"{quoted(name)} is not defined, or not supported", advice=advice)

    def _assigned(self, name: str, value: Value) -> Value:
        """`name := value`, which happens only on the way that leads here."""
        if desugaring.OUTERMOST in self.scope.names or name not in self.scope.names:
            raise Untranslatable("this := is not supported", advice="Use a statement of its own.")
        here = all_of(*self.path.tests[self.scope.depth :])
        self.scope.names = self.scope.names | {name: merge(here, value, self.scope.names[name])}
        return value

    def _attribute(self, name: str, whole: Value) -> Value:
        if whole is not MATH_MODULE:
            return attribute(self.path, name, self.source.rank_names, whole)
        if name not in MATH:
            raise Untranslatable(f"of math, only {', '.join(MATH)} are supported")
        return library_function(self.path, MATH[name])

    def _joined(self, is_and: bool, operands: Sequence[ast.expr]) -> Value:
        first = self.value(operands[0])
        if len(operands) == 1:
            return first
        test = truth(self.path, first)
        decided = (not is_and) if is_truth(first) else first
        sides = [lambda: self._joined(is_and, operands[1:]), lambda: decided]
        return self.path.branch(test, *(sides if is_and else sides[::-1]))

    def _chain(self, left: Value, signs: Sequence[ast.cmpop], rest: Sequence[ast.expr]) -> Value:
        sign, right = signs[0], self.value(rest[0])
        if isinstance(sign, ast.In | ast.NotIn):
            test = contains(self.path, right, left)
        elif isinstance(sign, ast.Is | ast.IsNot):
            test = identical(self.path, left, right)
        else:
            test = compared(self.path, _COMPARISONS[type(sign)], left, right)
        test = negate(test) if isinstance(sign, ast.NotIn | ast.IsNot) else test
        if len(signs) == 1:
            return self.path.simplified(test)
        return self.path.branch(
            test, lambda: self._chain(right, signs[1:], rest[1:]), lambda: False
        )

    def _comprehension(
        self, node: desugaring.Comprehension, body: list[ast.stmt], any_order: bool, **more: Value
    ) -> Value:
        def over(source: Value) -> Value:
            if any_order and kind_of(source) == "set":
                source = collection("list", members(self.path, source, ordered=False))
            return self.run(body, {desugaring.OUTERMOST: source} | more, self.scope)

        source = self.value(node.generators[0].iter)
        return self.path.spread(over, as_cases(source) if isinstance(source, Lookup) else source)

    def _call(self, node: ast.Call) -> Value:
        name = self._library_name(node.func)
        arguments = [self._as_generator(argument) for argument in node.args]
        first = arguments[0] if arguments else None
        if name in ("any", "all", "next") and isinstance(first, ast.GeneratorExp):
            if len(arguments) > 1 + (name == "next") or node.keywords:
                raise Untranslatable(f"too many arguments for {name}")
            default = {desugaring.RESULT: self.kept(arguments[1]) if arguments[1:] else UNBOUND}
            return self._comprehension(
                first, desugaring.searching(name, first), name != "next", **default
            )
        function = self.value(node.func)
        values = []
        for argument in arguments:
            lazy = isinstance(argument, ast.GeneratorExp)
            if isinstance(argument, ast.GeneratorExp | ast.ListComp) and desugaring.consumes(name):
                any_order = len(arguments) == 1 and desugaring.ignores_order(node, name)
                with self.placing(argument):
                    made = self._comprehension(argument, desugaring.building(argument), any_order)
                if lazy and (argument is not first or name == "len"):
                    raise Untranslatable(f"{name} does not take a generator there")
                values.append(made)
            else:
                values.append(self.value(argument) if name else self.kept(argument))
        if any(keyword.arg is None for keyword in node.keywords):
            raise Untranslatable("** in a call is not supported")
        options = {
            keyword.arg: self.kept(keyword.value) for keyword in node.keywords if keyword.arg
        }
        return self.path.spread(lambda case: self.call(case, values, options), function)

    def _library_name(self, function: ast.expr) -> str:
        """The name of a method, or of a built-in that the text has not defined anew."""
        if isinstance(function, ast.Attribute):
            return function.attr if function.attr not in BUILT_IN else "a method"
        return (
            function.id if isinstance(function, ast.Name) and not self.holder(function.id) else ""
        )

    def _as_generator(self, node: ast.expr) -> ast.expr:
        built_in = isinstance(node, ast.Call) and self._library_name(node.func)
        return desugaring.as_generator(node) if built_in else node

    def call(self, function: Value, values: Sequence[Value], options: Names) -> Value:
        if not isinstance(function, Function):
            self.path.refuse("call", function)
        return function.call(*values, **options)

    def function(self, parameters: ast.arguments, body: list[ast.stmt]) -> Function:
        if parameters.vararg or parameters.kwarg or parameters.kwonlyargs:
            raise Untranslatable("a function's parameters must be plain names")
        names = [parameter.arg for parameter in (*parameters.posonlyargs, *parameters.args)]
        spend(len(names))
        defaults = [self.kept(default) for default in parameters.defaults]
        given, outer = dict(zip(names[::-1], defaults[::-1], strict=False)), self.scope

        def call(*values: Value, **options: Value) -> Value:
            bound = given | dict(zip(names, values, strict=False)) | options
            if (
                len(values) > len(names)
                or {*bound} != {*names}
                or {*names[: len(values)]} & {*options}
            ):
                raise Untranslatable(f"the function takes {', '.join(names) or 'no arguments'}")
            return self.run(body, bound, outer)

        return Function(call)
