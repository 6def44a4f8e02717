"""Python expressions as text, with no more brackets than they need.

>>> low = compare(Code("card.rank"), "<=", literal(7))
>>> print(either(negated(low), both(Code("red"), TRUE)))
card.rank > 7 or red
"""

import json
import operator
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ..errors import RuleError

LONGEST = 1_000_000  # characters
CHOICE, OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, ATOM = range(9)  # from loose to tight

_OPPOSITES = {"==": "!=", "<": ">=", ">": "<=", "in": "not in"}
_OPPOSITES |= {opposite: sign for sign, opposite in _OPPOSITES.items()}
_ON_LITERALS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
_ON_LITERALS |= {">": operator.gt, ">=": operator.ge}
_ON_LITERALS |= {"+": operator.add, "-": operator.sub, "*": operator.mul}


@dataclass(frozen=True)
class Code:
    text: str
    level: int = ATOM
    value: int | str | None = field(default=None, compare=False)  # of a literal
    opposite: "Code | None" = field(default=None, compare=False)  # if `not` can be done without
    parts: tuple["Code", ...] = field(default=(), compare=False)  # of an `and` or an `or`
    # The condition and the two results, if it can be written as an `if` statement.
    choice: "tuple[Code, Code, Code] | None" = field(default=None, compare=False)
    # For the name of a card's suit: the card's own `.suit`, which will do to compare two cards.
    plain: "Code | None" = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if len(self.text) > LONGEST:
            raise RuleError(f"in Python the rule would take more than {LONGEST:,} characters")

    def __str__(self) -> str:
        return self.text

    def at(self, level: int) -> str:
        """The text for a place that binds so tightly."""
        return self.text if self.level >= level else f"({self.text})"


def literal(value: int | str) -> Code:
    text = json.dumps(value) if isinstance(value, str) else str(value)
    return Code(text, SIGN if text.startswith("-") else ATOM, value)


TRUE, FALSE = literal(True), literal(False)


def listed(items: Iterable[Code]) -> str:
    return ", ".join(item.text for item in items)


def negated(test: Code) -> Code:
    if test.value is not None:
        return literal(not test.value)
    if not test.opposite and test.parts and all(part.opposite for part in test.parts):
        return (either if test.level == AND else both)(*map(negated, test.parts))  # De Morgan
    return replace(test.opposite or Code(f"not {test.at(SUM)}", NOT), opposite=test)


def both(*tests: Code) -> Code:
    return _joined("and", AND, tests, neutral=TRUE)


def either(*tests: Code) -> Code:
    return _joined("or", OR, tests, neutral=FALSE)


def _joined(word: str, level: int, tests: Iterable[Code], neutral: Code) -> Code:
    flat = (part for test in tests for part in (test.parts if test.level == level else (test,)))
    parts = dict.fromkeys(part for part in flat if part != neutral)
    if negated(neutral) in parts or any(part.opposite in parts for part in parts):
        return negated(neutral)
    if len(parts) <= 1:
        return next(iter(parts), neutral)
    return Code(f" {word} ".join(part.at(NOT) for part in parts), level, parts=tuple(parts))


def choose(condition: Code, yes: Code, no: Code) -> Code:
    if condition == TRUE or yes == no:
        return yes
    if condition == FALSE:
        return no
    if yes == TRUE:
        code = either(condition, no)
    elif yes == FALSE:
        code = both(negated(condition), no)
    elif no == TRUE:
        code = either(negated(condition), yes)
    elif no == FALSE:
        code = both(condition, yes)
    else:
        code = Code(f"{yes.at(OR)} if {condition.at(OR)} else {no}", CHOICE)
    return code if {yes, no} == {TRUE, FALSE} else replace(code, choice=(condition, yes, no))


def compare(left: Code, sign: str, right: Code) -> Code:
    if left.value is not None and right.value is not None:
        return literal(_ON_LITERALS[sign](left.value, right.value))
    if left.plain and right.plain:
        left, right = left.plain, right.plain
    test, opposite = (
        Code(f"{left.at(SUM)} {one} {right.at(SUM)}", COMPARISON)
        for one in (sign, _OPPOSITES[sign])
    )
    return replace(test, opposite=opposite)


def between(low: Code, middle: Code, high: Code) -> Code:
    return Code(" <= ".join(part.at(SUM) for part in (low, middle, high)), COMPARISON)


def among(subject: Code, items: Iterable[Code]) -> Code:
    distinct = list(dict.fromkeys(items))
    if len(distinct) <= 1 or subject.value is not None:
        return either(*(compare(subject, "==", item) for item in distinct))
    return compare(subject, "in", Code(f"({listed(distinct)})"))


def calculate(left: Code, sign: str, right: Code) -> Code:
    if left.value is not None and right.value is not None and sign in _ON_LITERALS:
        return literal(_ON_LITERALS[sign](left.value, right.value))
    level = SUM if sign in ("+", "-") else PRODUCT
    return Code(f"{left.at(level)} {sign} {right.at(level + 1)}", level)


def plus(number: Code, amount: int) -> Code:
    return calculate(number, "+" if amount > 0 else "-", literal(abs(amount))) if amount else number
