"""The functions: their arguments' kinds, and their meaning."""

from collections.abc import Sequence

from ...support.errors import did_you_mean, quoted
from ..core.terms import apply, const, fill
from ..errors import RuleError
from .kinds import NAMES, SINGLE, Kind, Value, expect, made
from .printer import show
from .qualities import Qualities
from .syntax import Call
from .tallies import card_at, over_line, over_values, over_window
from .words import FUNCTIONS

_OF_TESTS = {"count": Kind.NUMBER, "any": Kind.TRUTH, "all": Kind.TRUTH}
_OF_TESTS |= {"run": Kind.NUMBER, "latest": Kind.CARD}


def call(node: Call, arguments: Sequence[Value], qualities: Qualities) -> Value:
    name = node.name
    if name not in FUNCTIONS:
        advice = did_you_mean(name, FUNCTIONS, 0.8) or f"The functions: {', '.join(FUNCTIONS)}."
        raise RuleError(f"there is no function called {quoted(name)}", node.at, advice)
    if name == "gcd" and (len(arguments) != 2 or node.window):
        raise RuleError("gcd takes two numbers", node.at, "Write gcd(card.rank, last.rank).")
    most = {"abs": 1, "next": 2, "run": 1, "latest": 1}.get(name, len(arguments))
    if len(arguments) > (1 if node.window else most):
        raise RuleError(f"too many arguments for {name}", node.at)
    arguments = [qualities.single(argument) for argument in arguments]
    if name in ("abs", "gcd"):
        numbers = [expect(argument, Kind.NUMBER) for argument in arguments]
        return made(Kind.NUMBER, node, apply(name, *(n.term for n in numbers)), *numbers)
    if name == "next":
        return _next(node, arguments, qualities)
    if len(arguments) == 1:
        return _tally(node, arguments[0], qualities)
    values = [_tallied(name, argument, qualities) for argument in arguments]
    terms = [expect(value, values[0].kind).term for value in values]
    return made(_OF_TESTS.get(name, values[0].kind), node, over_values(name, terms), *values)


def _next(node: Call, arguments: Sequence[Value], qualities: Qualities) -> Value:
    """So many steps on, going round: after the king comes the ace."""
    value = expect(arguments[0], Kind.NUMBER, Kind.SUIT, Kind.COLOR, Kind.PARITY)
    steps = expect(arguments[1], Kind.NUMBER).term if len(arguments) > 1 else const(1)
    first, size = (0, len(NAMES[value.kind])) if value.kind in NAMES else (qualities.lowest, 13)
    stepped = apply("+", apply("-", value.term, const(first)), steps)
    term = apply("+", apply("mod", stepped, const(size)), const(first))
    return made(value.kind, node, term, *arguments)


def _tallied(name: str, value: Value, qualities: Qualities) -> Value:
    """The value as the kind that this tally takes."""
    if name in _OF_TESTS:
        return qualities.test(value)
    if name == "majority":
        return expect(value, *(kind for kind in SINGLE if kind is not Kind.CARD))
    return expect(value, Kind.NUMBER) if name == "sum" else expect(value, Kind.NUMBER, Kind.SUIT)


def _tally(node: Call, each: Value, qualities: Qualities) -> Value:
    """A function of one argument, which is asked of each card of the line."""
    name = node.name
    # run(color) is the run of cards with the last card's colour.
    if name == "run" and each.about_it and each.kind in SINGLE and each.kind is not Kind.TRUTH:
        same_as_last = apply("==", each.term, fill(each.term, card_at(-1)))
        each = made(Kind.TRUTH, node, same_as_last, each)
    if name == "majority" and not each.about_it:
        each = qualities.test(each)
    each = _tallied(name, each, qualities)
    if not each.about_it:
        example = f"{name}(red) or {name}(rank > 7)" if name in _OF_TESTS else f"{name}(rank)"
        raise RuleError(
            f"{show(each.node)} says nothing about each card of the line",
            each.node.at,
            f"Write {example}; inside a tally, each card is called it.",
        )
    if node.window and name in ("run", "latest"):
        raise RuleError(f"{name} takes no window", node.at)
    term = over_window(name, each.term, node.window) if node.window else over_line(name, each.term)
    return Value(_OF_TESTS.get(name, each.kind), node, term)
