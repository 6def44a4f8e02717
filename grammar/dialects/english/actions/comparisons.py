"""What a phrase is said of, and what that is compared with."""

from collections.abc import Iterator

from ....language import syntax as s
from ....language.syntax import Binary, Call, Node, Number, Unary, Word
from ..holes import (
    BEFORE,
    CARD,
    COMING,
    FIRST,
    IT,
    LAST,
    OTHER,
    PAST,
    PRONOUN,
    SUBJECTS,
    THEY,
    THIS,
    mentions,
    put,
)
from ..phrases import (
    each,
    missing,
    rank_of,
)
from .registry import action

# How many of several cards are meant: after "the same as", "different from" and "higher than".
_QUANTIFIERS = {
    "some": ("any", "all", "all"),  # any of
    "either": ("any", "all", "all any"),
    "one_of": ("any", "any", "any"),
    "every": ("all", "all", "all"),
    "cards": ("all any", "all", "all"),  # with no word for it
}
_BEFORE_LAST = s.Index(Word("line"), Unary("-", Number(2)))


@action
def of(phrase: Node, subject: Node) -> Iterator[Node]:
    """The phrase, said of that subject."""
    values = {THIS: subject}
    if mentions(subject, FIRST) and mentions(phrase, OTHER):
        return  # the starter follows no card
    if mentions(subject, LAST, BEFORE, PAST) and not mentions(subject, CARD, THIS, *SUBJECTS):
        values |= {BEFORE: _BEFORE_LAST, OTHER: missing("cards")}
    # A gap or a sum is not "higher" or "one up" by itself.
    if not (mentions(phrase, OTHER) and isinstance(subject, Binary | Call)):
        yield put(phrase, values)


@action
def about(clause: Node, card: Node) -> Iterator[Node]:
    """The clause, where "it" is that card."""
    yield put(clause, {PRONOUN: card})


@action
def of_each(phrase: Node, subjects: Node) -> Iterator[Node]:
    """ "The suit and the number both change"."""
    yield each(subjects, lambda subject: put(phrase, {THIS: subject}))


@action
def of_each_than(features: Node, phrase: Node, other: Node = OTHER) -> Iterator[Node]:
    """ "Has the suit or the number the same as the last card"."""
    for test in of_each(phrase, features):
        yield from than(test, other)


@action
def same(features: Node) -> Iterator[Node]:
    yield each(features, lambda feature: Binary("==", feature, put(feature, {THIS: OTHER})))


@action
def different(features: Node) -> Iterator[Node]:
    yield each(features, lambda feature: Binary("!=", feature, put(feature, {THIS: OTHER})))


@action
def fresh(feature: Node) -> Iterator[Node]:
    """ "A new number" may be new to the whole line. New suits and colours would soon run out."""
    yield from different(feature)
    if feature == rank_of(THIS):
        yield Unary("not", Call("seen", (feature,)))


@action
def opposite(features: Node) -> Iterator[Node]:
    yield each(features, lambda feature: Call("is_opposite", (feature, OTHER)))


@action
def than(phrase: Node, other: Node) -> Iterator[Node]:
    """The phrase, with what it is compared with: one card, or several."""
    if not mentions(phrase, OTHER) or mentions(other, COMING):
        return
    if not (isinstance(other, Call) and other.name in _QUANTIFIERS):
        # In "higher than it", "it" is the other card.
        is_other = not mentions(other, OTHER, LAST)
        yield put(phrase, {OTHER: put(other, {PRONOUN: OTHER, THEY: OTHER}) if is_other else other})
        return
    cards = other if other.name == "cards" else other.arguments[0]
    test = put(phrase, {OTHER: IT})
    signs = {node.operator for node in s.walk(test) if isinstance(node, Binary)}
    sort = 0 if "==" in signs or not signs & {"!=", *s.ORDERINGS} else 1 if "!=" in signs else 2
    for name in _QUANTIFIERS[other.name][sort].split():
        yield from over(Call(name, (test,)), cards)


@action
def window(end: Node, size: Node, or_fewer: Node = s.FALSE) -> Iterator[Node]:
    """The last or the first few cards."""
    if isinstance(size, Number) and size.value > 0:
        span = s.Window("last" if end == LAST else "first", size.value, or_fewer == s.TRUE)
        yield Call("cards", (s.TRUE,), span)


@action
def over(tally: Node, cards: Node) -> Iterator[Node]:
    """The tally, taken over those cards."""
    if isinstance(tally, Call) and isinstance(cards, Call):
        yield Call(tally.name, tally.arguments, cards.window)
