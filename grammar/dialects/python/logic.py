"""Builds tests, as plainly as each step allows.

No step turns a test that is true or false into one that is unknown.
"""

from collections.abc import Iterable

from ...language.kinds import Kind
from .limits import Untranslatable, spend
from .terms import FALSE, LATE, POSITION, TRUE, Term, term, values_of

OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def constant(truth: object) -> Term:
    return TRUE if truth else FALSE


def among(key: Term, values: Iterable[int]) -> Term:
    """The test that a number with few values, a suit or the position is one of these."""
    possible = values_of(key)
    spend(len(possible) // 16)
    chosen = frozenset(values).intersection(possible)
    if len(chosen) in (0, len(possible)):
        return constant(chosen)
    if key.operator == "table":
        (inner,) = key.parts
        rows = zip(values_of(inner), key.detail, strict=True)
        return among(inner, (value for value, entry in rows if entry in chosen))
    if key.operator == "if" and all(part.is_constant for part in key.parts[1:]):
        test, yes, no = key.parts
        return either(test, among(yes, chosen), among(no, chosen))
    return term("among", Kind.TRUTH, key, detail=chosen)


def line_holds(cards: int) -> Term:
    """The test that the line has at least so many cards."""
    if cards >= LATE:
        raise Untranslatable("this looks too far into the line")
    return among(POSITION, range(cards + 1, LATE + 1))


def negate(test: Term) -> Term:
    match test.operator:
        case "constant":
            return constant(not test.detail)
        case "not":
            return test.parts[0]
        case "among":
            return among(test.parts[0], set(values_of(test.parts[0])) - test.detail)
        case "and":
            return any_of(*map(negate, test.parts))
        case "or":
            return all_of(*map(negate, test.parts))
        case "if":
            condition, yes, no = test.parts
            return term("if", Kind.TRUTH, condition, negate(yes), negate(no))
        case "compare":
            return term("compare", Kind.TRUTH, *test.parts, detail=OPPOSITES[test.detail])
        case "suits":
            pairs = frozenset((a, b) for a in range(4) for b in range(4))
            return term("suits", Kind.TRUTH, *test.parts, detail=pairs - test.detail)
        case _:
            return term("not", Kind.TRUTH, test)


def all_of(*tests: Term) -> Term:
    return _joined("and", tests)


def any_of(*tests: Term) -> Term:
    return _joined("or", tests)


def operands(test: Term, operator: str) -> tuple[Term, ...]:
    return test.parts if test.operator == operator else (test,)


def _joined(operator: str, tests: Iterable[Term]) -> Term:
    neutral, decisive = (TRUE, FALSE) if operator == "and" else (FALSE, TRUE)
    kept: dict[Term, Term] = {}  # tests of one key become one test, filed under that key
    for part in (part for test in tests for part in operands(test, operator)):
        spend()
        key = part.parts[0] if part.operator == "among" else part
        if part.operator == "among" and key in kept:
            a, b = kept[key].detail, part.detail
            part = among(key, a & b if operator == "and" else a | b)
        if part is decisive:
            return decisive
        if part is not neutral:
            kept[key] = part
    # Beside `a`, neither `a or b` in an and nor `a and b` in an or adds anything.
    inner, present = "or" if operator == "and" else "and", {*kept.values()}
    parts = [p for p in kept.values() if p.operator != inner or present.isdisjoint(p.parts)]
    if len(parts) < 2:
        return parts[0] if parts else neutral
    return term(operator, Kind.TRUTH, *parts)


def either(condition: Term, yes: Term, no: Term) -> Term:
    """One test if the condition holds, and the other if not."""
    if condition.is_constant or yes is no:
        return yes if condition is TRUE else no
    if yes is TRUE or yes is condition:
        return any_of(condition, no)
    if no is FALSE or no is condition:
        return all_of(condition, yes)
    if yes is FALSE:
        return all_of(negate(condition), no)
    if no is TRUE:
        return any_of(negate(condition), yes)
    tests = condition, yes, no
    if all(test.operator == "among" and test.parts == condition.parts for test in tests):
        values = (condition.detail & yes.detail) | (no.detail - condition.detail)
        return among(condition.parts[0], values)
    # What both sides share is said once, or a row of ifs would double it each time.
    for operator in ("and", "or"):
        sides = [operands(side, operator) for side in (yes, no)]
        if shared := set(sides[0]).intersection(sides[1]):
            rests = (_joined(operator, (p for p in side if p not in shared)) for side in sides)
            common = (part for part in sides[0] if part in shared)
            return _joined(operator, [*common, either(condition, *rests)])
    return term("if", Kind.TRUTH, *tests)


def suits_related(a: Term, b: Term, pairs: frozenset[tuple[int, int]]) -> Term:
    """The test that two suits are one of these pairs."""
    if a is b:
        return among(a, (one for one, other in pairs if one == other))
    if a.is_constant:
        return among(b, (other for one, other in pairs if one == a.detail))
    if b.is_constant:
        return among(a, (one for one, other in pairs if other == b.detail))
    return term("suits", Kind.TRUTH, a, b, detail=pairs)


def same_card(a: Term, b: Term) -> Term:
    return TRUE if a is b else term("same card", Kind.TRUTH, a, b)
