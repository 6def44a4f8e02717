"""Kinds of card: "red kings", "jacks and queens", "5 to 9"."""

from collections.abc import Iterator

from ....language import syntax as s
from ....language.syntax import Binary, Call, Node, Number, Word
from ....language.words import COLORS, PARITIES
from ..holes import (
    HIGH,
    LOW,
    NUMBER_CARD,
    OTHER,
    THIS,
    mentions,
)
from ..phrases import (
    features,
    is_membership,
    items,
    missing,
    quality_in,
    rank_of,
    unmarked,
    value_of,
)
from .registry import action

_ADJECTIVES = (*map(Word, (*PARITIES, "prime", "face")), LOW, HIGH, NUMBER_CARD)


@action
def alternatives(listed: Node) -> Iterator[Node]:
    """ "Jacks, queens and kings": items of one sort, of which a card is any one."""
    kinds = items(listed)
    if len(set(kinds)) == len(kinds) and len({features(kind) for kind in kinds}) == 1:
        if sum(mentions(kind, *_ADJECTIVES, OTHER) for kind in kinds) > 0 and not _both_parities(
            *kinds
        ):
            return  # "odd and prime", "even 4": these may describe one card
        if len({mentions(kind, *map(Word, COLORS)) for kind in kinds}) == 1:
            yield s.joined("or", kinds)


@action
def open_list(listed: Node) -> Iterator[Node]:
    """A list with no "and" or "or" to end it. In "no hearts, clubs only" it is no list at all."""
    whole = [listed] if not isinstance(listed, s.List) else alternatives(listed)
    return (Call("open_list", (kinds,)) for kinds in whole)


@action
def apart(one: Node, other: Node) -> Iterator[Node]:
    """ "A jack and a king": no card is both, so both are meant."""
    named = all(isinstance(kind, Binary) and kind.operator == "is" for kind in (one, other))
    if named and not any(mentions(kind, *_ADJECTIVES) for kind in (one, other)):
        yield from alternatives(s.List((one, other)))


@action
def described(adjective: Node, kind: Node) -> Iterator[Node]:
    """ "Red kings". Two words on the suit are rather a list or a pattern: "red black"."""
    if (
        features(adjective) == {"rank"}
        and isinstance(quality_in(kind), s.Number)
        and is_membership(kind)
    ):
        return  # "odd 1" is rather the end of one step and the start of another
    if "suit" not in features(adjective) & features(kind) and not _both_parities(adjective, kind):
        yield Binary("and", adjective, kind)


@action
def described_list(adjective: Node, listing: Node) -> Iterator[Node]:
    """ "Red kings or queens": the queens may be red, or any."""
    if features(adjective) != features(listing) or features(adjective) == {"rank"}:
        yield from described(adjective, listing)
        first, *others = s.chain(unmarked(listing), "or")
        if len(others) == 1:
            yield from (Binary("or", kind, others[0]) for kind in described(adjective, first))


def _both_parities(*tests: Node) -> bool:
    return all(mentions(test, *map(Word, PARITIES), LOW, HIGH) for test in tests)


@action
def span(low: Node, high: Node) -> Iterator[Node]:
    """ "Five to nine". "Ten to ace" ends with the ace, wherever the rule puts it."""
    if high == Word("ace") and value_of(low) not in (0, 1):
        yield Binary("is", THIS, s.Set((s.Range(low, Word("king")), Word("ace"))))
    else:
        yield Binary("is", THIS, s.Set((s.Range(low, high),)))


@action
def between(low: Node, high: Node) -> Iterator[Node]:
    """With its ends or without, unless one is an end of the pack."""
    yield from span(low, high)
    if not {value_of(low), value_of(high)} & {1, 13}:
        yield Binary("and", Binary(">", rank_of(THIS), low), Binary("<", rank_of(THIS), high))


@action
def multiple(amounts: Node) -> Iterator[Node]:
    """ "A multiple of 3 or 5"."""
    numbers = [s.children(option)[-1] for option in s.chain(amounts, "or")]
    plain = all(
        Binary("is", THIS, n) == o for n, o in zip(numbers, s.chain(amounts, "or"), strict=True)
    )
    if plain and all(isinstance(number, Number) for number in numbers):
        remainders = [Binary("mod", rank_of(THIS), number) for number in numbers]
        yield s.joined("or", (Binary("==", each, Number(0)) for each in remainders))


@action
def halves(one: Node, other: Node) -> Iterator[Node]:
    """ "A to 7 or 8 to K", as a feature: which of the two a card is in."""
    (low, middle), (above, high) = ([*s.walk(half)][-2:] for half in (one, other))
    if (value_of(low), value_of(high)) == (1, 13) and value_of(above) == (
        value_of(middle) or 0
    ) + 1:
        yield one


@action
def agreeing(one: Node, other: Node) -> Iterator[Node]:
    """The first of two names for one rank: "jack = 11"."""
    if value_of(one) == value_of(other):
        yield one


@action
def valued(rank: Node, number: Node) -> Iterator[Node]:
    """The remark "an ace counts 14"."""
    if value_of(rank) == value_of(number):
        yield Call("remark", (s.TRUE,))
    else:
        yield s.AcesHigh() if (value_of(rank), value_of(number)) == (1, 14) else missing("values")
