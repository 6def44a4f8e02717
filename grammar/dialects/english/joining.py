"""Lists, "and", "or" and "not": how far each reaches."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...cards import SUITS
from ...language import syntax as s
from ...language.syntax import Binary, Call, Node, Unary, Word
from ...language.words import COLORS, PARITIES, is_rank
from .holes import CARD, HIGH, LAST, LOW, NUMBER_CARD, OTHER, PRONOUN, SUBJECTS, THIS, mentions, put

_FEATURE_OF = dict.fromkeys((*SUITS, *COLORS), "suit") | dict.fromkeys((*PARITIES, "face"), "rank")
_FEATURE_OF |= {"prime": "rank", "rank": "rank", "parity": "rank", "suit": "suit", "color": "suit"}
MARKS = ("spoken_and", "after_a_comma", "in_brackets", "only_this", "in_doubt")
_COMMA = "comma"
_ADJECTIVES = (*map(Word, (*PARITIES, "prime", "face")), LOW, HIGH, NUMBER_CARD)


def features(test: Node) -> frozenset[str]:
    """Whether a test looks at ranks, at suits or at both."""
    found = {"rank"} if mentions(test, LOW, HIGH, NUMBER_CARD) else set()
    for node in s.walk(test):
        if isinstance(node, s.CardName):
            found |= {"rank", "suit"}
        elif is_rank(node):
            found.add("rank")
        elif isinstance(node, Word | s.Attribute):
            name = node.text if isinstance(node, Word) else node.name
            found |= {_FEATURE_OF[name]} if name in _FEATURE_OF else set()
    return frozenset(found)


def items(node: Node) -> tuple[Node, ...]:
    return node.items if isinstance(node, s.List) else (node,)


def row(*parts: Node) -> Iterator[Node]:
    """The parts in a flat list, for another action to group once it is whole."""
    yield s.List(tuple(item for part in parts for item in items(part)))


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


def described(adjective: Node, kind: Node) -> Iterator[Node]:
    """ "Red kings". Two words on the suit are rather a list or a pattern: "red black"."""
    if features(adjective) == {"rank"} and isinstance(s.children(kind)[-1], s.Number) and _is(kind):
        return  # "odd 1" is rather the end of one step and the start of another
    if "suit" not in features(adjective) & features(kind) and not _both_parities(adjective, kind):
        yield Binary("and", adjective, kind)


def _both_parities(*tests: Node) -> bool:
    return all(mentions(test, *map(Word, PARITIES), LOW, HIGH) for test in tests)


def grouped(listed: Node) -> Iterator[Node]:
    """The ways to group parts and the joints between them, such as `a and b , or c`."""
    parts = items(listed)
    joints = [joint.text for joint in parts[1::2] if isinstance(joint, Word)]
    if joints and joints[-1] == _COMMA:
        return
    # A bare comma stands for the joint that ends its list.
    spoken = list(joints)
    for place in reversed(range(len(joints) - 1)):
        if joints[place] == _COMMA:
            joints[place] = joints[place + 1]
    groupings = _groupings(parts[::2], joints)
    yield from groupings if len(groupings) == 1 else (Call("in_doubt", (g,)) for g in groupings)
    if _COMMA in spoken and spoken[0] != _COMMA:  # "red and a 2, a 3, or a 4"
        yield from _groupings(parts[::2], [joint.replace("comma_", "plain_") for joint in joints])


def _groupings(parts: Sequence[Node], joints: Sequence[str]) -> list[Node]:
    if not joints:
        return [parts[0]]
    loosest = {j for j in joints if j == "loose_and"} or {j for j in joints if j.startswith(_COMMA)}
    if not loosest and len(joints) > 2 and list(joints) == _and_or_and(len(joints)):
        loosest = {"plain_or"}  # "red and even or black and odd"
    found: list[Node] = []
    for joint in sorted(loosest or set(joints), reverse=True):
        cuts = [0, *(n for n, each in enumerate(joints, 1) if each == joint), len(parts)]
        sides = [_groupings(parts[a:b], joints[a : b - 1]) for a, b in pairwise(cuts)]
        operator = "or" if joint.endswith("or") else "and"
        trees = sides[0]
        for side in sides[1:]:
            trees = [Binary(operator, left, right) for left in trees for right in side]
        # Whoever takes the phrase may need to know how its parts were joined.
        mark = "after_a_comma" if joint.startswith(_COMMA) and len(sides) == 2 else "spoken_and"
        found += [
            tree if (operator, mark) == ("or", "spoken_and") else Call(mark, (tree,))
            for tree in trees
        ]
    return found


def _and_or_and(length: int) -> list[str]:
    return ["plain_or" if n % 2 else "plain_and" for n in range(length | 1)]


def deny(test: Node) -> Iterator[Node]:
    """ "Cannot be red and even" forbids both at once, or each."""
    yield Unary("not", test)
    if isinstance(test, Call) and test.name == "spoken_and":
        yield Unary("not", s.joined("or", s.chain(test.arguments[0], "and")))


def deny_all(test: Node) -> Iterator[Node]:
    """A "not" that reaches over a list. It stops short of a part with a "not" of its own."""
    if isinstance(test, Call) and test.name == "after_a_comma":
        return
    parts = [part for side in s.chain(unmarked(test), "or") for part in s.chain(side, "and")]
    if len(parts) == 1 or not any(isinstance(part, Unary) for part in parts[1:]):
        yield Unary("not", test)


def not_both(test: Node) -> Iterator[Node]:
    """ "A or B but not both"."""
    test = unmarked(test)
    if isinstance(test, Binary) and test.operator == "or" and len(s.chain(test, "or")) == 2:
        yield Binary("xor", test.left, test.right)


def or_both(test: Node) -> Iterator[Node]:
    if len(s.chain(unmarked(test), "or")) > 1:
        yield unmarked(test)


def with_commas(listed: Node) -> Iterator[Node]:
    """The items as a list that stays whole inside another."""
    yield Call("list_of", items(listed))


def call(name: Node, listed: Node) -> Iterator[Node]:
    """A function of the language, with the items as its arguments."""
    if isinstance(name, Word):
        yield Call(name.text, items(listed))


def as_set(listed: Node) -> Iterator[Node]:
    members = (item.items if isinstance(item, s.Set) else [item] for item in items(listed))
    yield s.Set(tuple(member for some in members for member in some))


def as_tally(name: Node, cards: Node) -> Iterator[Node]:
    if isinstance(name, Word) and isinstance(cards, Call):
        yield Call(name.text, cards.arguments, cards.window)


def quantified(quantifier: Node, test: Node) -> Iterator[Node]:
    """ "No card in the line", with what is said of each."""
    if isinstance(quantifier, Unary):
        yield from (Unary("not", tally) for tally in quantified(quantifier.operand, test))
    elif isinstance(quantifier, Call):
        yield Call(quantifier.name, (test,), quantifier.window)


def stepped(value: Node, steps: Node) -> Iterator[Node]:
    yield Call("next", (value,) if steps == s.Number(1) else (value, steps))


def described_list(adjective: Node, listing: Node) -> Iterator[Node]:
    """ "Red kings or queens": the queens may be red, or any."""
    if features(adjective) != features(listing) or features(adjective) == {"rank"}:
        yield from described(adjective, listing)
        first, *others = s.chain(listing, "or")
        if len(others) == 1:
            yield from (Binary("or", kind, others[0]) for kind in described(adjective, first))


def suit_pair(suits: Node, test: Node) -> Iterator[Node]:
    """ "Hearts or spades and even": the hearts may be even, or any."""
    one, other = items(suits)
    yield Call("in_doubt", (Binary("and", Binary("or", one, other), test),))
    yield Call("in_doubt", (Binary("or", one, Binary("and", other, test)),))


def only_grouped(listed: Node) -> Iterator[Node]:
    """After "both", an "and" leaves no doubt of how far a "not" reaches."""
    return map(unmarked, grouped(listed))


def bracketed(test: Node) -> Iterator[Node]:
    yield Call("in_brackets", (unmarked(test),))


def unmarked(test: Node) -> Node:
    return test.arguments[0] if isinstance(test, Call) and test.name in MARKS else test


def on_ranks(test: Node) -> Iterator[Node]:
    if features(test) <= {"rank"}:
        yield test


def on_suits(test: Node) -> Iterator[Node]:
    if features(test) == {"suit"}:
        yield test


def apart(one: Node, other: Node) -> Iterator[Node]:
    """ "A jack and a king": no card is both, so both are meant."""
    named = all(isinstance(kind, Binary) and kind.operator == "is" for kind in (one, other))
    if named and not any(mentions(kind, *_ADJECTIVES) for kind in (one, other)):
        yield from alternatives(s.List((one, other)))


def limits(one: Node, other: Node) -> Iterator[Node]:
    """ "More than 2 and less than 5", but not "2 and 5"."""
    if not any(isinstance(s.children(test)[-1], s.Number) and _is(test) for test in (one, other)):
        yield Binary("and", one, other)


def _is(test: Node) -> bool:
    return isinstance(test, Binary) and test.operator == "is"


def all_of(*tests: Node) -> Iterator[Node]:
    yield s.joined("and", tests)


def first_one(*parts: Node) -> Iterator[Node]:
    """For a phrasing whose later slots add nothing."""
    yield parts[0]


def last_one_denied(*parts: Node) -> Iterator[Node]:
    """ "Any suit except hearts and spades". What is named first says what is compared."""
    *feature, excepted = parts
    yield Unary("not", put(excepted, {THIS: feature[0]}) if feature else excepted)


def limited(demand: Node, condition: Node) -> Iterator[Node]:
    """ "A and B if C": the condition may be on both, or on B alone."""
    if isinstance(demand, Call) and demand.name == "after_a_comma":
        return
    if isinstance(demand, Call) and demand.name == "only_this":  # "you can only change suit if…"
        cards = dict.fromkeys(SUBJECTS, CARD)
        yield Call("case", (put(demand, cards), put(condition, cards)))
        return
    if demand not in (s.TRUE, s.FALSE) or not mentions(condition, PRONOUN):
        yield Call("case", (condition, demand))
    if isinstance(demand, Call) and demand.name == "spoken_and":
        first, second = s.children(demand.arguments[0])
        yield s.List((Call("must", (first,)), Call("case", (condition, second))))


def placed(demand: Node, last: Node) -> Iterator[Node]:
    """ "A after B". With "only" it may be a limit on what follows B, or on where A goes."""
    yield from limited(demand, last)
    if isinstance(demand, Call) and demand.name == "only_this":
        yield Call("case", (last, demand))


def exception(statement: Node) -> Iterator[Node]:
    """A statement after "but"."""
    yield s.List(
        tuple(Call("after_but", (each,)) if _has_test(each) else each for each in items(statement))
    )


def _has_test(statement: Node) -> bool:
    return isinstance(statement, Call) and statement.name not in ("remark", "aside", "definition")


def vice_versa(case: Node) -> Iterator[Node]:
    """ "Red after black, and vice versa": the two cards change places."""
    if isinstance(case, Call) and case.name == "case":
        condition, then = case.arguments
        cards = (CARD, *SUBJECTS)
        if not mentions(condition, *cards) and not mentions(then, LAST, OTHER):
            swapped = put(then, dict.fromkeys(cards, LAST)), put(condition, {LAST: CARD})
            yield s.List((case, Call("case", swapped)))


ACTIONS = (row, alternatives, described, grouped, deny, deny_all, not_both, or_both)
ACTIONS += (with_commas, call, described_list, suit_pair, only_grouped, bracketed, on_ranks)
ACTIONS += (on_suits, apart, limits, all_of, first_one, last_one_denied, limited, exception)
ACTIONS += (placed, vice_versa, as_set, as_tally, quantified, stepped)
