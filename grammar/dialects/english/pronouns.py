"""Settles what each "it" and each unnamed "other" card is, and what "low" and "high" are."""

from collections.abc import Iterator, Sequence
from itertools import product

from ...language import syntax as s
from ...language.syntax import Binary, Call, Node, Number, Unary, Word
from .errors import Unsaid
from .holes import (
    BEFORE,
    CARD,
    COMING,
    FIRST,
    HIGH,
    LAST,
    LOW,
    NUMBER_CARD,
    OTHER,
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
from .relations import missing

_THE_SAME = Word("the_same")  # "if the last card is red, yours must be too"
_IN_DOUBT = Word("$in_doubt")
_WITH_THE_ACE = Unary("not", Word("face"))
_WITHOUT_THE_ACE = s.Set((s.Range(Number(2), Number(10)),))


def settled(said: Sequence[Node]) -> Iterator[list[Node]]:
    """The statements with no holes left, in each way that they can be filled."""
    for statements in dict.fromkeys([tuple(said), tuple(_with_not_carried_on(said))]):
        yield from _filled(statements)


def _with_not_carried_on(said: Sequence[Node]) -> Iterator[Node]:
    """In "no hearts on spades, clubs on diamonds" the "no" may reach the second case too."""
    denying = False
    for statement in said:
        if not (isinstance(statement, Call) and statement.name == "case"):
            denying = False
            yield statement
            continue
        condition, then = statement.arguments
        if denying and mentions(then, VERBLESS) and not isinstance(then, Unary):
            statement = Call("case", (condition, then := Unary("not", then)))
        denying = isinstance(then, Unary)
        yield statement


def _filled(said: Sequence[Node]) -> Iterator[list[Node]]:
    text: Node = s.List(tuple(map(_on_the_starter, _with_conditions_settled(said))))
    text = put(text, _lows_and_highs(text))
    named = _named_cards(s.List(tuple(p for p in s.children(text) if not isinstance(p, s.Starter))))
    choices: dict[Word, list[Node]] = {
        _IN_DOUBT: [LAST, CARD],
        OTHER: [*dict.fromkeys([LAST, *named])],
        THAT: named or [missing("cards")],
        NUMBER_CARD: [_WITH_THE_ACE, _WITHOUT_THE_ACE],
    }
    choices = {hole: values for hole, values in choices.items() if mentions(text, hole)}
    for values in product(*choices.values()):
        yield s.children(plain(put(text, dict(zip(choices, values, strict=True)))))


def plain(node: Node) -> Node:
    """The node with each hole filled in the usual way."""
    cards = dict.fromkeys((THIS, *SUBJECTS), CARD)
    return put(
        node,
        cards | {OTHER: LAST, THAT: LAST, BEFORE: LAST, FIRST: STARTER, NUMBER_CARD: _WITH_THE_ACE},
    )


def _named_cards(text: Node) -> list[Node]:
    """The cards of the line that are spoken of."""
    placed = [n for n in s.walk(text) if isinstance(n, s.Index) and n.subject == Word("line")]
    named = [
        card
        for card, words in ((LAST, [LAST, BEFORE]), (STARTER, [FIRST]))
        if mentions(text, *words)
    ]
    return [*named, *dict.fromkeys(placed)]


def _on_the_starter(statement: Node) -> Node:
    """ "The first card must be red" limits the starter, and not the cards after it."""
    if isinstance(statement, Call) and statement.name == "must" and mentions(statement, FIRST):
        test = statement.arguments[0]
        if not mentions(test, CARD, THIS, *SUBJECTS, OTHER, LAST):
            return s.Starter(put(test, {FIRST: CARD}))
    return statement


def _with_conditions_settled(said: Sequence[Node]) -> Iterator[Node]:
    topic: Node | None = None  # the card that the statement before was about

    def settle(node: Node) -> Node:
        nonlocal topic
        if not (isinstance(node, Call) and node.name == "case"):
            return s.rebuild(node, settle)
        condition, then = node.arguments
        they = missing("cards") if mentions(condition, OTHER) else PRONOUN
        condition, then = (
            put(condition, {THEY: they, VERBLESS: UNSPOKEN}),
            put(then, {THEY: PRONOUN}),
        )
        if mentions(condition, PRONOUN, UNSPOKEN):
            card = _subject_of(condition, then, topic)
            condition = put(condition, {PRONOUN: card, UNSPOKEN: card})
        if not mentions(condition, OTHER):
            named = [
                *(c for c in (CARD, _IN_DOUBT) if mentions(condition, c)),
                *_named_cards(condition),
            ]
            topic = missing("cards") if not named else named[0] if len(named) == 1 else None
        then = put(then, {_THE_SAME: put(condition, {LAST: CARD, BEFORE: CARD})})
        return Call("case", (condition, settle(then)))

    for statement in said:
        yield settle(statement)
        if isinstance(statement, Call) and statement.name in ("must", "defines"):
            topic = CARD if mentions(statement, CARD) else topic
        elif isinstance(statement, Call) and statement.name == "remark":  # "look at the last card"
            topic = next(iter(_named_cards(statement)), topic)


def _subject_of(condition: Node, then: Node, topic: Node | None) -> Node:
    """What the "it" of "if it is red" is: the card, or the last card."""
    if mentions(condition, OTHER):
        return CARD
    if _named_cards(condition):  # "if the last card is red and it is odd"
        compares = any(
            isinstance(part, Binary)
            and part.operator not in s.LOGIC
            and _named_cards(part)
            and mentions(part, PRONOUN, UNSPOKEN)
            for part in s.walk(condition)
        )
        return CARD if compares else _IN_DOUBT
    if topic and topic != CARD:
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
    return CARD if is_sure else _IN_DOUBT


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
