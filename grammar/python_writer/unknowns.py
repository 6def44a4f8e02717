"""Values that may be unknown, as Python that never meets an unknown value.

A value comes with a test of whether it is known, and its code is run only if it is. A test also
has two readings that can always be run: whether it is surely true, and whether it possibly is.
A rule accepts a card if it is possibly true.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..core.operators import LARGEST, Bounds
from ..language.kinds import NAMES, Kind
from .code import FALSE, TRUE, Code, among, both, calculate, choose, either, literal, negated

OF_A_CARD = (Kind.NUMBER, Kind.SUIT, Kind.COLOR)
_NOTHING = Code("None")


@dataclass(frozen=True)
class Maybe:
    kind: Kind
    code: Code = _NOTHING
    known: Code = TRUE
    surely: Code = FALSE
    possibly: Code = TRUE
    features: tuple["Maybe", ...] = ()  # a card has no code, but these, in the order of OF_A_CARD
    bounds: Bounds = (-LARGEST, LARGEST)


def unknown(kind: Kind) -> Maybe:
    return Maybe(kind, known=FALSE)


def maybe(kind: Kind, code: Code, known: Code = TRUE) -> Maybe:
    if known == FALSE:
        return unknown(kind)
    if kind is not Kind.TRUTH:
        return Maybe(kind, code, known)
    return Maybe(kind, code, known, both(known, code), choose(negated(known), TRUE, code))


def constant(kind: Kind, reading: int) -> Maybe:
    """A value of the core. Suits and colours are their names in Python, and a parity is 0 or 1."""
    if kind is Kind.TRUTH:
        return maybe(kind, literal(bool(reading)))
    named = kind in (Kind.SUIT, Kind.COLOR)
    code = literal(NAMES[kind][reading] if named else reading)
    return Maybe(kind, code, bounds=(reading, reading))


def strict(kind: Kind, write: Callable[..., Code], *values: Maybe) -> Maybe:
    """What is unknown if any of the values is. `write` takes their code."""
    known = both(*(value.known for value in values))
    if known == FALSE:
        return unknown(kind)
    return maybe(kind, write(*(value.code for value in values)), known)


def only_if(condition: Code, value: Maybe) -> Maybe:
    """The value, which is unknown unless the condition holds."""
    return branch(maybe(Kind.TRUTH, condition), value, unknown(value.kind))


def truth(surely: Code, possibly: Code) -> Maybe:
    known = TRUE if surely == possibly else either(surely, negated(possibly))
    return Maybe(Kind.TRUTH, surely, known, surely, possibly)


def opposite(test: Maybe) -> Maybe:
    surely, possibly = negated(test.possibly), negated(test.surely)
    return replace(test, code=negated(test.code), surely=surely, possibly=possibly)


def joined(join: Callable[..., Code], tests: Sequence[Maybe]) -> Maybe:
    """`join` is `both` or `either`."""
    return truth(join(*(test.surely for test in tests)), join(*(test.possibly for test in tests)))


def branch(test: Maybe, yes: Maybe, no: Maybe) -> Maybe:
    known = both(test.known, choose(test.code, yes.known, no.known))
    if known == FALSE:
        return unknown(yes.kind)
    surely = both(test.known, choose(test.code, yes.surely, no.surely))
    possibly = choose(negated(test.known), TRUE, choose(test.code, yes.possibly, no.possibly))
    if FALSE in (yes.known, no.known):
        chosen = no if yes.known == FALSE else yes
        return replace(chosen, known=known, surely=surely, possibly=possibly)
    decided = maybe(Kind.TRUTH, test.code)
    features = (branch(decided, a, b) for a, b in zip(yes.features, no.features, strict=True))
    return Maybe(
        yes.kind, choose(test.code, yes.code, no.code), known, surely, possibly, (*features,)
    )


def seen_as(subject: Maybe, kind: Kind) -> Maybe:
    """A card's colour, a number's parity and so on. The compiler has checked that it has one."""
    if subject.kind is kind:
        return subject
    if subject.known == FALSE:
        return unknown(kind)
    if kind is Kind.PARITY:
        number = seen_as(subject, Kind.NUMBER)
        return strict(kind, lambda code: calculate(code, "%", literal(2)), number)
    if subject.kind is Kind.SUIT:
        reds = (literal("diamonds"), literal("hearts"))
        return strict(
            kind, lambda c: choose(among(c, reds), literal("red"), literal("black")), subject
        )
    return replace(subject.features[OF_A_CARD.index(kind)], known=subject.known)
