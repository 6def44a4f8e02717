"""Turns a rule as the weighted grammar derives it into one as a dealer would write it.

>>> from eleusis.grammar.language.parser import parse
>>> print(worded(parse("if last.height >= 12 then true else card.height > last.height")))
aces high; if last.rank < Q then card.rank > last.rank
>>> print(worded(parse("not (card.pips + last.pips > 15)")))
let pips = {face: 10, else: rank}; card.pips + last.pips <= 15

The wording means the same on every layout that has a starter.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from ..cards import ALL, RANK_WORDS
from ..errors import RuleError
from ..language import syntax as s
from ..language.syntax import Attribute, Binary, Node, Number, Word
from ..layout import Layout
from ..rule import Rule
from ..space import rule_space
from .card_sets import card_test
from .negation import negation

_CARD = Word("card")
_LONGEST_LIST = 18  # past this, a list of cards hides the pattern in them
_PICKED = ("guide", "second_guide")  # names for cards that a rule picks out of the line
_LETTERS = {rank: Word(word[0]) for word, rank in RANK_WORDS.items()}


@lru_cache(maxsize=1024)
def worded(tree: Node) -> Rule:
    tree = _tidy(tree)
    rule = _whole(tree)
    cards = rule.mask(Layout())
    if not rule.machine.registers and 0 < cards < ALL:  # a test of the card alone
        named = card_test(_CARD, cards)
        if s.size(named) < min(s.size(rule.tree), _LONGEST_LIST):
            return Rule(named)
    return _with_aces_high(tree, rule) or rule


def _whole(tree: Node, *first: Node) -> Rule:
    """With its definitions, among them a name for each card that it picks by an `if`."""
    subjects = [
        node.subject if isinstance(node, Attribute) else node.left
        for node in s.walk(tree)
        if isinstance(node, Attribute) or (isinstance(node, Binary) and node.operator[:2] == "is")
    ]
    picked = dict.fromkeys(node for node in subjects if _picks_a_card(node))
    names = dict(zip(picked, _PICKED, strict=False))

    def named(node: Node) -> Node:
        return Word(names[node]) if node in names else s.rebuild(node, named)

    lets = [s.Let(name, node) for node, name in names.items()]
    return Rule(s.sentences(*first, *rule_space().definitions(tree), *lets, named(tree)))


def _picks_a_card(node: Node) -> bool:
    return isinstance(node, s.If) and node.then == Word("last")


def _with_aces_high(tree: Node, rule: Rule) -> Rule | None:
    """The grammar's scale `height` is the rank with aces high. Say so, if the rest is unchanged."""

    def as_rank(node: Node) -> Node:
        if isinstance(node, Attribute) and node.name == "height":
            node = replace(node, name="rank")
        return Word("rank") if node == Word("height") else s.rebuild(node, as_rank)

    if (high := as_rank(tree)) == tree:
        return None
    try:
        found = _whole(_lettered(high, ace=14), s.AcesHigh())
    except RuleError:  # a range such as {A..4} would now run backwards
        return None
    return found if found.compiled.verdict is rule.compiled.verdict else None


def _lettered(node: Node, ace: int) -> Node:
    """With A, J, Q and K for the numbers that a card's rank is compared with."""
    letters = {ace if rank == 1 else rank: letter for rank, letter in _LETTERS.items()}

    def spelled(part: Node) -> Node:
        if isinstance(part, Number):
            return letters.get(part.value, part)
        return s.rebuild(part, spelled) if isinstance(part, s.Set | s.Range) else part

    match node:
        case Binary(operator, Attribute(name="rank"), right) if operator in _RELATIONS:
            return replace(node, right=spelled(right))
    return s.rebuild(node, lambda child: _lettered(child, ace))


_RELATIONS = (*s.COMPARISONS, *s.MEMBERSHIP)


def _tidy(tree: Node) -> Node:
    match node := s.rebuild(tree, _tidy):
        case s.Unary("not", operand):
            return _opposite(operand)
        case s.If(condition, then, Node() as otherwise):
            return _without_constants(condition, then, otherwise)
        case s.Call("next", (value, Number(1))):
            return s.Call("next", (value,))
        case Binary("in" | "not in", subject, s.Set(items)) if _all_numbers(items):
            return _membership(node.operator, subject, items)
        case Binary(operator, Attribute(name="rank")) if operator in _RELATIONS:
            return _lettered(node, ace=1)
        case s.Index(s.List(steps), Binary("+")):  # by the position
            if len(set(steps)) == 1:
                return steps[0]
            return s.Repeats(s.List(tuple(_quality(step) or step for step in steps)), True)
        case s.Index(s.List(tests), Attribute(subject, "rank")):
            return _tidy(s.Index(_by_rank(tests), subject))
        case s.Index(s.Table(keys, values, otherwise), key):
            qualities = tuple(filter(None, map(_quality, values)))
            if len(qualities) == len(values) and bool(otherwise) == bool(_quality(otherwise)):
                table = s.Table(keys, qualities, _quality(otherwise))
                return Binary("is", _CARD, s.Index(table, key))
    return node


def _opposite(test: Node) -> Node:
    match test:
        case Word("true" | "false"):
            return s.FALSE if test == s.TRUE else s.TRUE
        case Binary("and" | "or" as operator, left, right):
            return Binary("or" if operator == "and" else "and", _opposite(left), _opposite(right))
        case Binary("xor", left, right):
            return Binary("==", left, right)
        case _:
            return negation(test)


def _without_constants(condition: Node, then: Node, otherwise: Node) -> Node:
    """An `if` whose condition is unknown accepts, so it is an `and` only if that cannot happen."""
    if otherwise == s.TRUE:
        return s.If(condition, then)
    if then == s.TRUE:
        if isinstance(otherwise, s.If):
            return s.If(condition, Word("anything"), otherwise)
        if any(node == _CARD for node in s.walk(condition)):
            return Binary("or", condition, otherwise)
        return s.If(_opposite(condition), otherwise)
    if s.FALSE in (then, otherwise) and not any(map(_may_be_unknown, s.walk(condition))):
        if otherwise == s.FALSE:
            return Binary("and", condition, then)
        return Binary("and", _opposite(condition), otherwise)
    return s.If(condition, then, otherwise)


def _may_be_unknown(node: Node) -> bool:
    if isinstance(node, s.Call):
        return node.name in ("latest", "majority") or bool(node.window and not node.window.or_fewer)
    return node == Word("line")


def _all_numbers(items: tuple[Node, ...]) -> bool:
    return all(isinstance(item, Number) for item in items)


def _membership(operator: str, subject: Node, items: tuple[Node, ...]) -> Node:
    """In order, and with ranges for runs."""
    is_rank = isinstance(subject, Attribute) and subject.name == "rank"
    members = sorted({item.value for item in items if isinstance(item, Number)})
    members = [member for member in members if member or not is_rank] or [0]
    return _lettered(Binary(operator, subject, _runs(members)), ace=1)


def _runs(members: list[int]) -> Node:
    items: list[Node] = []
    # Along a run, a member less its place stays the same.
    for _, places in groupby(enumerate(members), lambda pair: pair[1] - pair[0]):
        run = [Number(member) for _, member in places]
        items += [s.Range(run[0], run[-1])] if len(run) > 2 else run
    return s.Set(tuple(items))


def _by_rank(tests: tuple[Node, ...]) -> Node:
    """A list with a test for each rank, as a table with a row for each test."""
    ranks: dict[Node, list[Node]] = {}
    for rank, test in enumerate(tests, 1):
        ranks.setdefault(test, []).append(_LETTERS.get(rank, Number(rank)))
    keys = (s.Set(tuple(some)) if len(some) > 1 else some[0] for some in ranks.values())
    return s.Table(tuple(keys), tuple(ranks))


def _quality(test: Node | None) -> Node | None:
    is_quality = isinstance(test, Binary) and (test.operator, test.left) == ("is", _CARD)
    return test.right if is_quality and isinstance(test, Binary) else None
