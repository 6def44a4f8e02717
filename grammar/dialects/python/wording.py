"""From terms to our syntax tree, in the words that a person would choose."""

from collections.abc import Iterable
from itertools import groupby

from ...analysis.card_sets import card_test
from ...cards import DECK, SUITS, WORD_FOR_RANK, Card, mask_of
from ...language import syntax as s
from ...language.kinds import Kind
from ...language.syntax import Attribute, Binary, Call, Node, Number, Unary, Word
from . import arithmetic as a
from .logic import negate
from .tables import SUIT_RELATIONS
from .terms import CARD, IT, ONE, POSITION, TALLIES, ZERO, Term, number, values_of


def sentence(test: Term) -> Node:
    """As `worded`, but "the line is short, or …" becomes "if the line is long enough, then …"."""
    if test.operator == "or" and test.parts[0].inputs == (POSITION,):
        first, *rest = test.parts
        return s.If(worded(negate(first)), s.joined("or", map(worded, rest)))
    return worded(test)


def worded(whole: Term) -> Node:
    parts = whole.parts
    match whole.operator:
        case "constant":
            return (
                Word(str(whole.detail).lower())
                if whole.kind is Kind.TRUTH
                else _number(whole.detail)
            )
        case "card" | "it" | "position":
            return Word(whole.operator)
        case "line":
            named = {-1: Word("last"), 1: Word("starter")}
            return named.get(whole.detail) or s.Index(Word("line"), _number(whole.detail))
        case "rank" | "suit":
            return Attribute(worded(parts[0]), whole.operator)
        case "among":
            return _among(parts[0], whole.detail)
        case "and" | "or":
            return _joined(whole)
        case "not" if parts[0].operator == "same card":
            return Binary("!=", *map(worded, parts[0].parts))
        case "not":
            return Unary("not", worded(parts[0]))
        case "if":
            return _if(whole)
        case "same card":
            return Binary("==", *map(worded, parts))
        case "compare":
            return _comparison(whole.detail, *parts)
        case "suits":
            return _suits(whole)
        case "+":
            return _sum(whole)
        case "*" | "div" | "mod":
            return Binary(whole.operator, *map(worded, parts))
        case "table":
            return _table(parts[0], whole.detail)
        case name:
            return Call(name, (*map(worded, parts),), whole.detail if name in TALLIES else None)


def _joined(test: Term) -> Node:
    """With `card is 9C` for a rank and a suit, and one set for several such cards."""
    inner = "or" if test.operator == "and" else "and"
    named: dict[Term, list[Node]] = {}
    rest = []
    if found := _one_card(test):
        return Binary("is" if inner == "or" else "is not", worded(found[0]), found[1])
    for part in test.parts:
        if part.operator == inner and (found := _one_card(part)):
            named.setdefault(found[0], []).append(found[1])
        else:
            rest.append(worded(part))
    one, several = ("is", "in") if inner == "and" else ("is not", "not in")
    sets = [
        Binary(several, worded(card), s.Set((*names,)))
        if names[1:]
        else Binary(one, worded(card), names[0])
        for card, names in named.items()
    ]
    return s.joined(test.operator, sets + rest)


def _one_card(test: Term) -> tuple[Term, Node] | None:
    """For an `and` that only one card passes, or an `or` that only one fails: whose, and which."""
    if len(test.parts) != 2 or any(part.operator != "among" for part in test.parts):
        return None
    parts = test.parts if test.operator == "and" else map(negate, test.parts)
    by_feature = {part.parts[0].operator: part for part in parts if len(part.detail) == 1}
    rank, suit = by_feature.get("rank"), by_feature.get("suit")
    if not rank or not suit or rank.parts[0].parts != suit.parts[0].parts:
        return None
    return rank.parts[0].parts[0], s.CardName(Card(min(rank.detail), SUITS[min(suit.detail)]))


def _if(whole: Term) -> Node:
    test, yes, no = whole.parts
    if whole.kind is Kind.TRUTH and yes is negate(no):
        return Binary("xor", worded(test), worded(no))
    condition = worded(test)
    is_negative = isinstance(condition, Unary) or getattr(condition, "operator", "") == "is not"
    if is_negative and no.operator != "if":
        return s.If(worded(negate(test)), worded(no), worded(yes))
    return s.If(condition, worded(yes), worded(no))


def _number(value: int) -> Node:
    return Number(value) if value >= 0 else Unary("-", Number(-value))


def _set(values: Iterable[int]) -> Node:
    items: list[Node] = []
    # Along a run of consecutive numbers, a number less its place stays the same.
    for _, places in groupby(enumerate(sorted(values)), lambda pair: pair[1] - pair[0]):
        run = [_number(value) for _, value in places]
        items += [s.Range(run[0], run[-1])] if len(run) > 2 else run
    return s.Set((*items,))


def _among(key: Term, values: frozenset[int]) -> Node:
    possible, subject = values_of(key), worded(key)
    inside, outside = sorted(values), sorted(set(possible) - values)
    if key.operator == "suit":
        return card_test(worded(key.parts[0]), mask_of(c for c in DECK if c.index // 13 in values))
    if _halved(key):
        return Binary("is", worded(key.parts[0]), Word("odd" if 1 in values else "even"))
    for sign, few in (("==", inside), ("!=", outside)):
        if len(few) == 1 and key.operator == "rank" and few[0] in WORD_FOR_RANK:
            verb = "is" if sign == "==" else "is not"
            return Binary(verb, worded(key.parts[0]), Word(WORD_FOR_RANK[few[0]]))
        if len(few) == 1 and not (key is POSITION and few == [possible[-1]]):
            if key is POSITION and (sign, few) == ("!=", [1]):
                return Binary(">", subject, Number(1))
            return Binary(sign, subject, _number(few[0]))
    is_face = key.operator == "rank" and [11, 12, 13] in (inside, outside)
    if inside[-1] < outside[0] and not is_face:
        return Binary("<=", subject, _number(inside[-1]))
    if inside[0] > outside[-1] and not is_face:
        return Binary(">=", subject, _number(inside[0]))
    if key.operator == "rank":
        for divisor in (3, 4):  # the multiples of a larger one are as quickly listed
            if (multiples := [*range(divisor, 14, divisor)]) in (inside, outside):
                remainder = Binary("mod", subject, Number(divisor))
                return Binary("==" if multiples == inside else "!=", remainder, Number(0))
        return card_test(worded(key.parts[0]), mask_of(c for c in DECK if c.rank in values))
    # The last of the positions stands for all later ones, so it is never listed.
    excluding = possible[-1] in values if key is POSITION else len(outside) < len(inside)
    return Binary("not in" if excluding else "in", subject, _set(outside if excluding else inside))


def _halved(value: Term) -> bool:
    return value.operator == "mod" and value.parts[1] is number(2)


def _comparison(sign: str, left: Term, right: Term) -> Node:
    if _prominence(right) > _prominence(left):
        sign, left, right = a.MIRRORED.get(sign, sign), right, left
    ranks = all(_halved(side) and side.parts[0].operator == "rank" for side in (left, right))
    if ranks and sign in ("==", "!="):
        cards = (worded(side.parts[0].parts[0]) for side in (left, right))
        return Binary(sign, *(Attribute(card, "parity") for card in cards))
    return Binary(sign, worded(left), worded(right))


def _prominence(side: Term) -> tuple[bool, bool]:
    """A comparison starts with the card that it is about: `it` in a tally, and else `card`."""
    cards = [found.parts for found in side.inputs]
    return (IT,) in cards, (CARD,) in cards


def _suits(test: Term) -> Node:
    suits, pairs = test.parts, test.detail
    if _prominence(suits[1]) > _prominence(suits[0]):
        suits, pairs = suits[::-1], frozenset((second, first) for first, second in pairs)
    feature, sign, steps = SUIT_RELATIONS[pairs]
    left, right = (Attribute(worded(suit.parts[0]), feature) for suit in suits)
    if steps:
        right = Call("next", (right,) if steps == 1 else (right, _number(steps)))
    return Binary(sign, left, right)


def _sum(whole: Term) -> Node:
    factors, offset = a.summands(whole)
    counted = [
        p
        for p, n in factors.items()
        if n == 1 and p.operator == "if" and p.parts[1:] == (ONE, ZERO)
    ]
    addends: list[tuple[bool, Node]] = []  # each with whether it is added
    if len(counted) > 1:
        addends.append((True, Call("count", (*(worded(part.parts[0]) for part in counted),))))
        factors = {part: factor for part, factor in factors.items() if part not in counted}
    for part, factor in factors.items():
        size = abs(factor)
        addends.append(
            (factor > 0, worded(part) if size == 1 else Binary("*", Number(size), worded(part)))
        )
    if offset:
        addends.append((offset > 0, Number(abs(offset))))
    if not addends[0][0]:
        addends.sort(key=lambda addend: not addend[0])
    (is_added, first), *rest = addends
    total = first if is_added else Unary("-", first)
    for is_added, addend in rest:
        total = Binary("+" if is_added else "-", total, addend)
    return total


def _table(key: Term, entries: tuple[int, ...]) -> Node:
    rows: dict[int, list[int]] = {}
    for value, entry in zip(values_of(key), entries, strict=True):
        rows.setdefault(entry, []).append(value)
    commonest = max(rows, key=lambda entry: len(rows[entry]))
    otherwise = _number(commonest) if len(rows[commonest]) > 2 else None
    if otherwise:
        del rows[commonest]

    def named(values: list[int]) -> Node:
        names = [Word(SUITS[v]) if key.operator == "suit" else _number(v) for v in values]
        return names[0] if len(names) == 1 else s.Set((*names,))

    table = s.Table((*map(named, rows.values()),), (*map(_number, rows),), otherwise)
    return s.Index(table, worded(key))
