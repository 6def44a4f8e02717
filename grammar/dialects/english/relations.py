"""Actions that say what a phrase is about, and what it is compared with."""

from collections.abc import Callable, Iterator

from ...language import syntax as s
from ...language.syntax import Binary, Call, Node, Number, Unary, Word
from ...language.words import RANK_NAMES, is_rank
from .holes import BEFORE, IT, LAST, OTHER, PRONOUN, SILENT, THEY, THIS, mentions, put
from .joining import unmarked

# How many of several cards are meant: after "the same as", "different from" and "higher than".
_QUANTIFIERS = {
    "some": ("any", "all", "all"),  # any of
    "either": ("any", "all", "all any"),
    "one_of": ("any", "any", "any"),
    "every": ("all", "all", "all"),
    "cards": ("all any", "all", "all"),  # with no word for it
}
_THIRTEEN = Number(13)
_BEFORE_LAST = s.Index(Word("line"), Unary("-", Number(2)))


def missing(what: str) -> Node:
    return Call("missing", (Word(what),))


def of(phrase: Node, subject: Node) -> Iterator[Node]:
    """The phrase, said of that subject."""
    values = {THIS: subject}
    if mentions(subject, LAST) and not mentions(subject, Word("card"), PRONOUN, THIS):
        values |= {BEFORE: _BEFORE_LAST, OTHER: missing("cards")}
    # A gap or a sum is not "higher" or "one up" by itself.
    if not (mentions(phrase, OTHER) and isinstance(subject, Binary | Call)):
        yield put(phrase, values)


def about(clause: Node, card: Node) -> Iterator[Node]:
    """The clause, where "it" is that card."""
    yield put(clause, {PRONOUN: card})


def each(listed: Node, change: Callable[[Node], Node]) -> Node:
    """The change made to each item of "suit or rank", with the joints kept."""
    is_joint = isinstance(listed, Binary) and listed.operator in s.LOGIC
    if is_joint or isinstance(listed, Unary) or unmarked(listed) is not listed:
        return s.rebuild(listed, lambda item: each(item, change))
    return change(listed)


def same(features: Node) -> Iterator[Node]:
    yield each(features, lambda feature: Binary("==", feature, put(feature, {THIS: OTHER})))


def different(features: Node) -> Iterator[Node]:
    yield each(features, lambda feature: Binary("!=", feature, put(feature, {THIS: OTHER})))


def of_each(phrase: Node, subjects: Node) -> Iterator[Node]:
    """ "The suit and the number both change"."""
    yield each(subjects, lambda subject: put(phrase, {THIS: subject}))


def than(phrase: Node, other: Node) -> Iterator[Node]:
    """The phrase, with what it is compared with: one card, or several."""
    if not mentions(phrase, OTHER):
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


def relative(phrase: Node) -> Iterator[Node]:
    """The phrase, if it compares with another card."""
    if mentions(phrase, OTHER, LAST, BEFORE):
        yield phrase


def absolute(phrase: Node) -> Iterator[Node]:
    if not mentions(phrase, OTHER, LAST, BEFORE):
        yield phrase


def window(end: Node, size: Node, or_fewer: Node = s.FALSE) -> Iterator[Node]:
    """The last or the first few cards."""
    if isinstance(size, Number) and size.value > 0:
        span = s.Window("last" if end == LAST else "first", size.value, or_fewer == s.TRUE)
        yield Call("cards", (s.TRUE,), span)


def over(tally: Node, cards: Node) -> Iterator[Node]:
    """The tally, taken over those cards."""
    if isinstance(tally, Call) and isinstance(cards, Call):
        yield Call(tally.name, tally.arguments, cards.window)


def step(amount: Node, rise: Node) -> Iterator[Node]:
    """ "Two higher". "At most two higher" may or may not allow the same rank, and lower ones."""
    test = put(amount, {THIS: rise})
    signs = {node.operator for node in s.walk(amount) if isinstance(node, Binary | Unary)}
    if signs & {"<", "<=", "not"} and "and" not in signs:
        yield from (Binary("and", Binary(sign, rise, Number(0)), test) for sign in (">", ">="))
        yield test
    elif "mod" in signs or mentions(amount, Word("even"), Word("odd")):
        yield Binary("and", Binary(">", rise, Number(0)), test)
    else:
        yield test


def wrapped(test: Node) -> Iterator[Node]:
    """The test with ranks in a ring, if it has a step or a gap to which that matters."""
    # "+1 or -4" would never be -4 in a ring.
    has_sign = any(isinstance(n, Binary) and _is_negative(n.right) for n in s.walk(test))
    if (ring := _in_a_ring(test)) != test and not has_sign:
        yield ring


def _is_negative(node: Node) -> bool:
    return isinstance(node, Unary) and node.operator == "-"


def _in_a_ring(node: Node) -> Node:
    match node:
        case Binary("mod", _, Number(13)):
            return node
        case Call("abs", (Binary("-", left, right),)):
            ways = Binary("-", left, right), Binary("-", right, left)
            return Call("min", tuple(Binary("mod", way, _THIRTEEN) for way in ways))
        case Binary("+" | "-" as sign, rank, Number() as steps) if not is_rank(rank):
            return Call("next", (rank, steps if sign == "+" else Unary("-", steps)))
        case Binary("-"):
            return Binary("mod", node, _THIRTEEN)
        case _:
            return s.rebuild(node, _in_a_ring)


def _value(rank: Node) -> int | None:
    if isinstance(rank, Word):
        return RANK_NAMES.get(rank.text)
    return rank.value if isinstance(rank, Number) else None


def agreeing(one: Node, other: Node) -> Iterator[Node]:
    """The first of two names for one rank: "jack = 11"."""
    if _value(one) == _value(other):
        yield one


def valued(rank: Node, number: Node) -> Iterator[Node]:
    """The remark "an ace counts 14"."""
    if _value(rank) == _value(number):
        yield Call("remark", (s.TRUE,))
    else:
        yield s.AcesHigh() if (_value(rank), _value(number)) == (1, 14) else missing("values")


def span(low: Node, high: Node) -> Iterator[Node]:
    """ "Five to nine". "Ten to ace" ends with the ace, wherever the rule puts it."""
    if _value(high) == 1 and _value(low) not in (0, 1):
        yield Binary("is", THIS, s.Set((s.Range(low, Word("king")), Word("ace"))))
    else:
        yield Binary("is", THIS, s.Set((s.Range(low, high),)))


def given(value: Node, *wanted: Node) -> Iterator[Node]:
    """The first, if the others are equal in pairs: for a phrasing that must hold a certain number."""
    if wanted[::2] == wanted[1::2]:
        yield value


def not_one(number: Node) -> Iterator[Node]:
    """ "The last one" is a card, and not a count of cards."""
    if number != Number(1):
        yield number


def of_numbers(bound: Node) -> Iterator[Node]:
    """A limit that can be on a gap or a sum, as "a jack or more" cannot."""
    if not mentions(bound, *map(Word, RANK_NAMES)):
        yield bound


def multiple(amounts: Node) -> Iterator[Node]:
    """ "A multiple of 3 or 5"."""
    numbers = [s.children(option)[-1] for option in s.chain(amounts, "or")]
    plain = all(
        Binary("is", THIS, n) == o for n, o in zip(numbers, s.chain(amounts, "or"), strict=True)
    )
    if plain and all(isinstance(number, Number) for number in numbers):
        remainders = [Binary("mod", _rank(THIS), number) for number in numbers]
        yield s.joined("or", (Binary("==", each, Number(0)) for each in remainders))


def _rank(card: Node) -> Node:
    return s.Attribute(card, "rank")


def distance(amounts: Node) -> Iterator[Node]:
    """ "Differs by 2" is either way, but "by +1 or -4" has its directions."""
    rise = Binary("-", _rank(THIS), _rank(OTHER))
    signed = any(isinstance(n, Unary) and n.operator == "-" for n in s.walk(amounts))
    yield put(amounts, {THIS: rise if signed else Call("abs", (rise,))})


def gap(pair: Node) -> Iterator[Node]:
    yield Call("abs", (Binary("-", *map(_rank, s.children(pair))),))


def total(pair: Node) -> Iterator[Node]:
    """Of two cards, or of a card and the last few."""
    yield Binary("+", *map(_rank_or_total, s.children(pair)))


def _rank_or_total(cards: Node) -> Node:
    if isinstance(cards, Call) and cards.name == "cards":
        return Call("sum", (_rank(IT),), cards.window)
    return _rank(cards)


def by_so_much(comparison: Node, amounts: Node) -> Iterator[Node]:
    """ "Higher, but by no more than 4"."""
    if isinstance(comparison, Binary) and comparison.operator in s.ORDERINGS:
        sides = s.children(comparison)[:: 1 if ">" in comparison.operator else -1]
        yield Binary("and", comparison, put(amounts, {THIS: Binary("-", *sides)}))


def either_way(test: Node) -> Iterator[Node]:
    """Words that only confirm that a gap has no direction."""
    if any(isinstance(node, Call) and node.name == "abs" for node in s.walk(test)):
        yield test


def product(pair: Node) -> Iterator[Node]:
    yield Binary("*", *map(_rank, s.children(pair)))


def divisor(pair: Node) -> Iterator[Node]:
    yield Call("gcd", tuple(map(_rank, s.children(pair))))


def first_of(pair: Node) -> Iterator[Node]:
    yield s.children(pair)[0]


def second_of(pair: Node) -> Iterator[Node]:
    yield s.children(pair)[1]


def simple(value: Node) -> Iterator[Node]:
    """A value that can stand in a sum with no brackets."""
    if not isinstance(value, Binary):
        yield value


def several_features(features: Node) -> Iterator[Node]:
    if not isinstance(features, s.Attribute):
        yield features


def none_of(features: Node) -> Iterator[Node]:
    """ "Neither the suit nor the rank may match": after "neither", "may" is a demand."""
    if isinstance(features, Unary):
        yield features


def of_each_than(features: Node, phrase: Node, other: Node = OTHER) -> Iterator[Node]:
    """ "Has the suit or the number the same as the last card"."""
    for test in of_each(phrase, features):
        yield from than(test, other)


def halves(one: Node, other: Node) -> Iterator[Node]:
    """ "A to 7 or 8 to K", as a feature: which of the two a card is in."""
    (low, middle), (above, high) = ([*s.walk(half)][-2:] for half in (one, other))
    if (_value(low), _value(high)) == (1, 13) and _value(above) == (_value(middle) or 0) + 1:
        yield one


def on_a_card(test: Node) -> Iterator[Node]:
    """A test that picks some cards, as "card" and "higher" do not."""
    if test != s.TRUE and not mentions(test, OTHER):
        yield test


def unpatterned(test: Node) -> Iterator[Node]:
    """A pattern runs through the whole line, so it cannot be asked of some places only."""
    if not any(isinstance(part, s.Repeats) for part in s.walk(test)):
        yield test


def no_list(test: Node) -> Iterator[Node]:
    if not (isinstance(test, Binary) and test.operator in s.LOGIC):
        yield test


def just(number: Node, wanted: Node) -> Iterator[Node]:
    """Lets a class of words hold a number, in digits or not."""
    if number == wanted:
        yield SILENT


ACTIONS = (just, of, about, same, different, of_each, than, relative, absolute, window, over, step)
ACTIONS += (wrapped, agreeing, valued, span, given, not_one, of_numbers, multiple, distance, gap)
ACTIONS += (total, product, divisor, first_of, second_of, simple, several_features, none_of)
ACTIONS += (by_so_much, either_way, of_each_than, halves, on_a_card, unpatterned, no_list)
