"""Gives each Python statement its flow."""

import ast
import builtins
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from ....support.errors import quoted
from . import desugaring
from .comparisons import compared
from .expressions import MATH_MODULE, SIGNS, Evaluator
from .flows import UNBOUND, Exit, Flow, Names, Unusable, going_on, in_turn, join, outcome, resumed
from .functions import FUNCTIONS, MATH, library_function, members
from .limits import Untranslatable, spend
from .logic import any_of, negate
from .loops import Carried, over_the_line, update
from .operators import operate
from .paths import Fault, Raised
from .scopes import MUTATORS, Scope, bound_in, mutated_in, own_nodes, shared_names
from .sequences import Items, aligned, one_by_one
from .source import Source
from .subscripts import entries_of, subscript
from .tables import as_cases, tabulate
from .terms import TRUE
from .values import Item, Lookup, Span, Value, cases_of, dictionary, kind_of

_DEEPEST_CALL, _MOST_PASSES = 16, 60
_NAMES = {ast.ClassDef: "class", ast.Delete: "del", ast.With: "with", ast.Match: "match"}


class Interpreter(Evaluator):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.shared = shared_names(source.tree)
        self.calls = 0

    def run(self, body: list[ast.stmt], names: Names, outer: Scope) -> Value:
        if self.calls == _DEEPEST_CALL:
            raise Untranslatable(f"calls nest more than {_DEEPEST_CALL} deep")
        caller, self.calls = self.scope, self.calls + 1
        self.scope = scope = Scope(dict.fromkeys(bound_in(body), UNBOUND) | names, outer)
        try:
            flow = self.block([*body, ast.Return(None)], scope.names)
        finally:
            self.scope, scope.has_ended, self.calls = caller, True, self.calls - 1
        if any(exit.ending != "return" for exit in flow):
            raise Untranslatable("break and continue belong in a loop")
        return outcome(flow)

    def block(self, statements: Sequence[ast.stmt], names: Names) -> Flow:
        return in_turn(self.path, (partial(self.statement, node) for node in statements), names)

    def statement(self, node: ast.stmt, names: Names) -> Flow:
        with self.placing(node):
            spend(2 + len(names) // 50)
            self.scope.names, self.scope.depth = names, len(self.path.tests)
            return self._statement(node) or going_on(self.scope.names)

    def _statement(self, node: ast.stmt) -> Flow | None:
        """Its flow, or nothing if it only goes on."""
        if (step := desugaring.accumulation(node)) and self._is_carried(step[0]):
            return self._accumulate(*step)
        if record := desugaring.record_keeping(node, self._is_carried):
            return self._statement(record)
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Return(value):
                return [Exit(TRUE, "return", self.kept(value) if value else None)]
            case ast.Break() | ast.Continue():
                ending = "break" if isinstance(node, ast.Break) else "continue"
                return [Exit(TRUE, ending, self.scope.names)]
            case ast.If(test, yes, no):
                condition, names = self.test(test), self.scope.names
                sides = (partial(self.block, side, names) for side in (yes, no))
                return self.path.branch(condition, *sides, join=join)
            case ast.Assign(targets, value):
                result = self.kept(value)
                for target in targets:
                    self._bind(target, result)
            case ast.AnnAssign(target, _, value) if value:
                self._bind(target, self.kept(value))
            case ast.AugAssign(target, sign, value) if type(sign) in SIGNS:
                old = self.value(target)
                if any(kind_of(case) in ("list", "set", "dict") for case in cases_of(old)):
                    self._own_name(target)
                self._bind(target, operate(self.path, SIGNS[type(sign)], old, self.value(value)))
            case ast.Expr(ast.Call(ast.Attribute(target, method), [value], [])) if (
                method in MUTATORS
            ):
                self._mutate(self._own_name(target), method, self.kept(value))
            case ast.Expr(ast.Call(ast.Name("print"))) if not self.holder("print"):
                raise Untranslatable("a rule cannot print", advice="Take this line out.")
            case ast.Expr(value):
                self.value(value)
            case ast.FunctionDef(name, parameters, body, []):
                self._set(name, self.function(parameters, body))
            case ast.For():
                return self._for(node)
            case ast.While(test, body, []):
                return resumed(
                    in_turn(self.path, self._passes(test, body), self.scope.names), "break"
                )
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.Assert(test):
                self.path.raise_if(negate(self.test(test)), AssertionError)
            case ast.Raise():
                self.path.fail(Exception)
            case ast.Try(body, handlers, [], []):
                return self._try(body, handlers)
            case _:
                what = _NAMES.get(type(node), f"this form of {type(node).__name__.lower()}")
                raise Untranslatable(f"{what} is not supported in a rule")
        return None

    def _set(self, name: str, value: Value) -> None:
        self.scope.names = self.scope.names | {name: value}

    def _bind(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self._set(name, value)
            case ast.Tuple(targets) | ast.List(targets):
                for place, own in enumerate(targets):
                    member = partial(self._unpacked, place, len(targets))
                    self._bind(own, self.path.spread(member, value))
            case ast.Subscript(whole, key):
                name, own = self._own_name(whole), self.value(key)
                self._set(
                    name, self.path.spread(partial(self._stored, own, value), self.load(name))
                )
            case _:
                raise Untranslatable("only a name or an entry of a dictionary can be assigned to")

    def _unpacked(self, place: int, size: int, whole: Value) -> Value:
        if isinstance(whole, Lookup) and all(
            isinstance(v, tuple | list) for v in whole.rows.values()
        ):
            self.path.raise_if(
                compared(self.path, "!=", tabulate(self.path, len, whole), size), ValueError
            )
            return subscript(self.path, whole, place)
        if isinstance(whole, Lookup):
            return self.path.spread(partial(self._unpacked, place, size), as_cases(whole))
        items = aligned(self.path, members(self.path, whole))
        if len(items) < size:
            self.path.fail(ValueError)
        if place == 0:
            extra = (item.test for item in items[size:])
            self.path.raise_if(any_of(negate(items[size - 1].test), *extra), ValueError)
        return items[place].value

    def _stored(self, key: Value, value: Value, whole: Value) -> Value:
        if kind_of(whole) != "dict" or isinstance(whole, Lookup):
            raise Untranslatable("only a name or an entry of a dictionary can be assigned to")
        return dictionary([*entries_of(whole), (key, value)])

    def _own_name(self, target: ast.expr) -> str:
        """The name of what is changed in place, which must be the only way to reach it."""
        if isinstance(target, ast.Name) and target.id in self.scope.names.keys() - self.shared:
            return target.id
        reason = "this changes a list, set or dictionary that may be in use elsewhere"
        raise Untranslatable(reason, advice="Make a new one, as in: cards = mainline + [card]")

    def _mutate(self, name: str, method: str, value: Value) -> None:
        if method in ("append", "add"):
            self._set(name, update(self.path, self.scope.names[name], method, value))
        else:
            kind, sign = ("list", "+") if method == "extend" else ("set", "|")
            more = library_function(self.path, FUNCTIONS[kind]).call(value)
            self._set(name, operate(self.path, sign, self.load(name), more))

    def _is_carried(self, name: str) -> bool:
        return any(isinstance(case, Carried) for case in cases_of(self.scope.names[name]))

    def _accumulate(self, name: str, how: str, operand: ast.expr) -> None:
        faults = len(self.path.faults)
        value = self.value(operand)
        skippable = how in ("or", "and") and len(self.path.faults) > faults
        if skippable or (how in ("max", "min") and self.holder(how)):
            raise Untranslatable(f"cannot follow {quoted(name)} from card to card")
        self._set(name, update(self.path, self.scope.names[name], how, value))

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        module = node.module if isinstance(node, ast.ImportFrom) else None
        for alias in node.names:
            if module == "math" and alias.name in MATH:
                value = library_function(self.path, MATH[alias.name])
            elif module is None and alias.name == "math":
                value = MATH_MODULE
            else:
                reason = f"{quoted(alias.name)} is imported, and only parts of math are supported"
                value = Unusable(Untranslatable(reason))
            self._set(alias.asname or alias.name, value)

    def _passes(self, test: ast.expr, body: list[ast.stmt]) -> Iterator[Callable[[Names], Flow]]:
        one_pass = ast.If(test, body, [ast.Break()])
        for _ in range(_MOST_PASSES):
            yield lambda names: resumed(self.statement(one_pass, names), "continue")
        raise Untranslatable(f"a while loop must surely end within {_MOST_PASSES} passes")

    def _for(self, node: ast.For) -> Flow:
        source = self.value(node.iter)
        sources = {part.id for part in own_nodes([node.iter]) if isinstance(part, ast.Name)}
        changed = sources.intersection(mutated_in(node.body))
        held = (case for name in changed for case in cases_of(self.scope.names.get(name)))
        if any(kind_of(case) not in ("int", "bool") for case in held):
            raise Untranslatable("a loop cannot change what it runs over")
        loop = partial(self._loop, node, self.scope.names)
        cases = as_cases(source) if isinstance(source, Lookup) else source
        return self.path.spread(loop, cases, join=join)

    def _loop(self, node: ast.For, names: Names, source: Value) -> Flow:
        items = members(self.path, source, ordered=not _only_searches(node))

        def passes(names: Names) -> Flow:
            flow = self._each(node, items, names)
            return [e._replace(ending="left the loop") if e.ending == "break" else e for e in flow]

        flow = in_turn(self.path, [passes, partial(self.block, node.orelse)], names)
        return resumed(flow, "left the loop")

    def _each(self, node: ast.For, items: Items, names: Names) -> Flow:
        steps = (partial(self._span if isinstance(i, Span) else self._pass, node, i) for i in items)
        return in_turn(self.path, steps, names)

    def _pass(self, node: ast.For, item: Item, names: Names) -> Flow:
        def body() -> Flow:
            self.scope.names = names
            self._bind(node.target, item.value)
            return resumed(self.block(node.body, self.scope.names), "continue")

        return self.path.branch(item.test, body, lambda: going_on(names), join)

    def _span(self, node: ast.For, span: Span, names: Names) -> Flow:
        """As tallies if it can be. Failing that, a few cards can be taken one by one."""
        targets = bound_in([node.target])
        changed = [
            n for n in (*targets, *bound_in(node.body), *mutated_in(node.body)) if n in names
        ]
        is_short = span.window or self.path.longest_line() is not None
        faults = len(self.path.faults)
        try:
            flow = over_the_line(self.path, span, names, changed, partial(self._pass, node))
            if not is_short or not _loses_a_name(flow):
                return flow
        except Untranslatable:
            if not is_short:
                raise
        del self.path.faults[faults:]
        return self._each(node, one_by_one(self.path, [span]), names)

    def _try(self, body: list[ast.stmt], handlers: list[ast.ExceptHandler]) -> Flow:
        names, flow = self.scope.names, None
        with self.path.catching() as faults, suppress(Raised):
            flow = self.block(body, names)
        lost = Unusable(Untranslatable("cannot tell what this holds when the exception is raised"))
        changed = [*bound_in(body), *mutated_in(body)]
        if len(body) == len(changed) == 1 and isinstance(body[0], ast.Assign):
            changed = []  # an assignment either raises or happens
        names = names | {name: lost for name in changed if name in names}

        def from_fault(number: int) -> Flow:
            if number == len(faults):
                return flow or self.path.fail(Exception)
            handled = partial(self._handled, faults[number], handlers, names)
            return self.path.branch(
                faults[number].test, handled, lambda: from_fault(number + 1), join
            )

        return from_fault(0)

    def _handled(self, fault: Fault, handlers: list[ast.ExceptHandler], names: Names) -> Flow:
        for handler in handlers:
            listed = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
            kinds = tuple(map(_exception_named, listed))
            if issubclass(fault.error, kinds):
                return self.block(handler.body, names)
            if fault.error is Exception:
                raise Untranslatable("cannot tell which exception is raised here")
        return self.path.fail(fault.error)


def _exception_named(node: ast.expr | None) -> type[BaseException]:
    kind = getattr(builtins, node.id, None) if isinstance(node, ast.Name) else node or Exception
    if not (isinstance(kind, type) and issubclass(kind, BaseException)):
        raise Untranslatable("except must name Python's own exceptions")
    return kind


def _loses_a_name(flow: Flow) -> bool:
    held = (value for exit in flow if exit.ending != "return" for value in exit.value.values())
    return any(isinstance(c, Unusable) and c.refusal for value in held for c in cases_of(value))


def _only_searches(loop: ast.For) -> bool:
    """Whether the order of its passes cannot matter, as a set's must not."""
    nodes = [*own_nodes(loop.body)]
    results = [node.value for node in nodes if isinstance(node, ast.Return)]
    constants = {repr(v.value) if isinstance(v, ast.Constant) else None for v in results}
    changes = bound_in(loop.body) or mutated_in(loop.body)
    breaks = any(isinstance(node, ast.Break) for node in nodes)
    return len(constants) == 1 and None not in constants and not changes and not breaks
