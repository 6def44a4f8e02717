"""The tests that lead to the place being translated, and the cases in which Python raises."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, NoReturn, TypeAlias

from .limits import Untranslatable, spend
from .logic import all_of, negate, operands
from .simplifying import Facts, learn, simplified, substitute
from .terms import FALSE, LATE, POSITION, TRUE, Term, number
from .values import Either, Value, described, merge

Join: TypeAlias = Callable[[Term, Value, Value], Value]

_FEW_POSITIONS, _MOST_CASES, _LARGEST_SEARCHED = 4, 40, 300


class Raised(Exception):
    """Python raises whenever it gets here, so there is no value to go on with."""

    at: int | None = None


class Fault(NamedTuple):
    test: Term
    error: type[Exception]


class Path:
    def __init__(self) -> None:
        self.tests: tuple[Term, ...] = ()
        self.facts: Facts = {}
        self.faults: list[Fault] = []  # in the order in which Python would meet them

    def simplified(self, value: Term) -> Term:
        return simplified(value, self.facts)

    def longest_line(self) -> int | None:
        """The most cards that the line can have here, if there is a limit."""
        latest = max(self.facts.get(POSITION) or [LATE])
        return None if latest == LATE else latest - 1

    def assume(self, test: Term) -> None:
        """It holds until the end of the enclosing `assuming`."""
        if test is not TRUE:
            self.tests, self.facts = (*self.tests, test), learn(self.facts, test)

    @contextmanager
    def assuming(self, test: Term = TRUE) -> Iterator[None]:
        before = self.tests, self.facts
        try:
            self.assume(test)
            yield
        finally:
            self.tests, self.facts = before

    @contextmanager
    def catching(self) -> Iterator[list[Fault]]:
        """Keeps the faults inside it apart. Their tests start from here."""
        before = self.tests, self.faults
        self.tests, self.faults = (), []
        try:
            yield self.faults
        finally:
            self.tests, self.faults = before

    def raise_if(self, test: Term, error: type[Exception]) -> None:
        test = self.simplified(test)
        if test is not FALSE and _can_hold(whole := all_of(*self.tests, test)):
            self.faults.append(Fault(whole, error))
        if test is TRUE:
            raise Raised(error.__name__)

    def fail(self, error: type[Exception]) -> NoReturn:
        self.raise_if(TRUE, error)
        raise AssertionError

    def refuse(self, action: str, *values: Value) -> NoReturn:
        """For operands that an operation cannot take. With None among them, Python raises."""
        if any(value is None for value in values):
            self.fail(TypeError)
        raise Untranslatable(f"cannot {action} {' and '.join(map(described, values))}")

    def branch(
        self,
        test: Term,
        yes: Callable[[], Value],
        no: Callable[[], Value],
        join: Join = merge,
    ) -> Value:
        """Follows each side that can be reached, and joins what they give."""
        test = self.simplified(test)
        if test.is_constant:
            return yes() if test is TRUE else no()
        results = []
        with self.assuming(test), suppress(Raised):
            results.append(yes())
        with self.assuming(negate(test)):
            try:
                results.append(no())
            except Raised:
                if not results:
                    raise
        return join(test, *results) if len(results) == 2 else results[0]

    def spread(self, operation: Callable[..., Value], *values: Value, join: Join = merge) -> Value:
        """The operation, done for each case of the values."""
        spend()
        place = next((n for n, value in enumerate(values) if isinstance(value, Either)), None)
        if place is None:
            return operation(*values)
        before, (value, *after) = values[:place], values[place:]
        return self.branch(
            value.test,
            lambda: self.spread(operation, *before, value.yes, *after, join=join),
            lambda: self.spread(operation, *before, value.no, *after, join=join),
            join,
        )


def _can_hold(test: Term) -> bool:
    """False if the test is found to contradict itself. The search tries only a few cases."""
    cases = [test]
    for _ in range(_MOST_CASES):
        if not cases:
            break
        case = cases.pop()
        if case is TRUE or case.size > _LARGEST_SEARCHED:
            return True
        cases += (narrower for narrower in _narrowed(case) if narrower is not FALSE)
    return bool(cases)


def _narrowed(test: Term) -> list[Term]:
    """The test in each of a few cases that cover it: by early positions, or by one of its parts."""
    for part in operands(test, "and"):
        early = part.operator == "among" and part.parts[0] is POSITION and LATE not in part.detail
        if early and len(part.detail) <= _FEW_POSITIONS:
            return [substitute(test, {POSITION: number(n)}) for n in sorted(part.detail)]
    part = test
    while part.operator in ("and", "or", "if"):
        part = min(part.parts, key=lambda p: p.size) if part.operator == "and" else part.parts[0]
    return [simplified(test, learn({}, case)) for case in (part, negate(part))]
