"""Settles what each "it" and each unnamed "other" card is, and what "low" and "high" are."""

from collections.abc import Iterator, Sequence
from itertools import product

from ...language import syntax as s
from ...language.syntax import Binary, Call, Node, Number, Unary, Word
from ...language.words import is_rank
from .errors import Unsaid
from .holes import (
    BEFORE,
    CARD,
    COMING,
    EITHER_CARD,
    FIRST,
    HIGH,
    IT,
    LAST,
    LOW,
    NUMBER_CARD,
    OTHER,
    PAST,
    PRONOUN,
    STARTER,
    SUBJECTS,
    THAT,
    THEY,
    THIS,
    UNSPOKEN,
    VERBLESS,
    mentions,
    put,
)
from .phrases import is_call, missing

_THE_SAME = Word("the_same")  # "if the last card is red, yours must be too"
WITH_THE_ACE = Unary("not", Word("face"))
_WITHOUT_THE_ACE = s.Set((s.Range(Number(2), Number(10)),))


def settled(said: Sequence[Node]) -> Iterator[list[Node]]:
    """The statements with no holes left, in each way that they can be filled."""
    text: Node = s.List(tuple(map(_without_the_card, _with_conditions_settled(said))))
    text = put(text, _lows_and_highs(text))
    named = named_cards(s.List(tuple(p for p in s.children(text) if not isinstance(p, s.Starter))))
    choices: dict[Word, list[Node]] = {
        EITHER_CARD: [LAST, CARD],
        OTHER: [*dict.fromkeys([LAST, *named])],
        THAT: named or [missing("cards")],
        NUMBER_CARD: [WITH_THE_ACE, _WITHOUT_THE_ACE],
    }
    choices = {hole: values for hole, values in choices.items() if mentions(text, hole)}
    if any(len(choices.get(hole, [])) > 1 for hole in (EITHER_CARD, OTHER)):
        text = s.List((*s.children(text), Call("remark", (Call("in_doubt", (s.TRUE,)),))))
    for values in product(*choices.values()):
        yield s.children(plain(put(text, dict(zip(choices, values, strict=True)))))


def plain(node: Node) -> Node:
    """The node with each hole filled in the usual way."""
    cards = dict.fromkeys((THIS, *SUBJECTS), CARD)
    return put(
        node,
        cards
        | {
            OTHER: LAST,
            THAT: LAST,
            PAST: LAST,
            BEFORE: LAST,
            FIRST: STARTER,
            NUMBER_CARD: WITH_THE_ACE,
        },
    )


def named_cards(text: Node) -> list[Node]:
    """The cards of the line that are spoken of."""
    placed = [n for n in s.walk(text) if isinstance(n, s.Index) and n.subject == Word("line")]
    named = [
        card
        for card, words in ((LAST, [LAST, BEFORE, PAST]), (STARTER, [FIRST, STARTER]))
        if mentions(text, *words)
    ]
    return [*named, *dict.fromkeys(placed)]


def _without_the_card(statement: Node) -> Node:
    """What a demand means that does not speak of the card.

    "The first card must be red" limits the starter. "The last two cards must add up to 10" counts
    the card among the two.
    """
    if not is_call(statement, "must"):
        return statement
    test = statement.arguments[0]
    if mentions(test, CARD, THIS, *SUBJECTS, OTHER):
        return statement
    if any(is_call(part, "recent") for part in s.walk(test)):
        return Call("must", (_one_card_later(test),))
    if mentions(test, FIRST) and not mentions(test, LAST):
        return s.Starter(put(test, {FIRST: CARD}))
    return statement


def _one_card_later(node: Node) -> Node:
    """A tally of the last few cards, as it will be once the card is down."""
    if not (is_call(node, "sum", "all", "any") and node.window and node.window.size > 1):
        return s.rebuild(node, _one_card_later)
    each = put(node.arguments[0], {LAST: CARD})
    earlier = Call(node.name, (each,), node.window._replace(size=node.window.size - 1))
    if node.window.size == 2:
        earlier = put(each, {IT: LAST})
    own = put(each, {IT: CARD})
    if isinstance(own, Binary) and own.left == own.right:
        return earlier
    return Binary({"sum": "+", "all": "and", "any": "or"}[node.name], own, earlier)


def _with_conditions_settled(said: Sequence[Node]) -> Iterator[Node]:
    context = _Context()
    for statement in said:
        yield context.settle(statement)
        if is_call(statement, "must", "defines") and mentions(statement, CARD):
            context.topic = CARD
        elif is_call(statement, "remark"):  # "look at the last card"
            context.topic = next(iter(named_cards(statement)), context.topic)


class _Context:
    """What the statements so far were about, which a later "if it is…" goes on from."""

    def __init__(self) -> None:
        self.topic: Node | None = None
        self.condition: Node | None = None  # of the case before

    def settle(self, node: Node) -> Node:
        if not is_call(node, "case"):
            return s.rebuild(node, self.settle)
        then = put(node.arguments[1], {THEY: PRONOUN})
        self.condition = condition = self.settled(node.arguments[0], then)
        if not mentions(condition, OTHER):
            named = [card for card in (CARD, EITHER_CARD) if mentions(condition, card)]
            named += named_cards(condition)
            self.topic = missing("cards") if not named else named[0] if len(named) == 1 else None
        then = put(then, {_THE_SAME: put(condition, {LAST: CARD, BEFORE: CARD})})
        return Call("case", (condition, self.settle(then)))

    def settled(self, condition: Node, then: Node) -> Node:
        if mentions(condition, OTHER) and (mentions(condition, THEY) or self.lends_the_other()):
            return missing("other")
        if mentions(condition, FIRST) and mentions(then, COMING):  # the first of any two?
            return missing("cards")
        earlier = self.topic if self.topic and named_cards(self.topic) else LAST
        condition = put(condition, {THEY: PRONOUN, VERBLESS: UNSPOKEN, PAST: earlier})
        if not mentions(condition, OTHER) and not named_cards(condition):
            if mentions(then, COMING):  # "if a card is red, the next must be black"
                condition = put(condition, {CARD: LAST})
            elif mentions(then, UNSPOKEN):  # "if the card is red, play a black one"
                condition = put(condition, {CARD: EITHER_CARD})
        card = _subject_of(condition, then, self.topic, after_a_case=bool(self.condition))
        return put(condition, {PRONOUN: card, UNSPOKEN: card})

    def lends_the_other(self) -> bool:
        """After "if it is over 7", "if it is less" is not about the last card."""
        return self.condition is not None and any(
            is_call(part, "recent")
            or (isinstance(part, Binary) and part.operator in s.ORDERINGS and is_rank(part.right))
            for part in s.walk(self.condition)
        )


def _subject_of(condition: Node, then: Node, topic: Node | None, after_a_case: bool) -> Node:
    """What the "it" of "if it is red" is: the card, or the last card."""
    if mentions(condition, OTHER):
        return CARD
    if named_cards(condition):  # "if the last card is red and it is odd"
        compares = any(
            isinstance(part, Binary)
            and part.operator not in s.LOGIC
            and named_cards(part)
            and mentions(part, PRONOUN, UNSPOKEN)
            for part in s.walk(condition)
        )
        return CARD if compares else EITHER_CARD
    if topic and (topic != CARD or after_a_case):
        return topic
    if mentions(then, COMING):
        return LAST
    is_verdict = not mentions(then, CARD, *SUBJECTS, OTHER)  # "if it is red it is wrong"
    same_subject = mentions(then, PRONOUN, CARD) and not mentions(then, OTHER)
    is_sure = (
        same_subject
        or (is_verdict and topic in (None, CARD))
        or (topic and mentions(then, PRONOUN))
    )
    return CARD if is_sure else EITHER_CARD


def _lows_and_highs(text: Node) -> dict[Word, Node]:
    """What the text says that "low" and "high" are. If it says only one, the other is the rest."""
    meant: dict[Word, Node] = {}
    for node in s.walk(text):
        if isinstance(node, Call) and node.name == "term" and isinstance(node.arguments[0], Word):
            meant[node.arguments[0]] = node.arguments[1]
    for one, other in ((LOW, HIGH), (HIGH, LOW)):
        if one in meant:
            meant.setdefault(other, Unary("not", meant[one]))
        elif other not in meant and mentions(text, one):
            advice = "Add it, as in: where low is ace to 7 and high is 8 to king"
            raise Unsaid(f"this does not say which cards are {one.text[1:]}", advice=advice)
    return meant
