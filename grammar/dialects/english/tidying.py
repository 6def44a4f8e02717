"""Words a reading as an author would write it. Nothing here changes a meaning."""

from itertools import groupby

from ...cards import SUITS, card_named
from ...language import syntax as s
from ...language.english.spelling_out import OPPOSITES
from ...language.printer import show
from ...language.syntax import FALSE, TRUE, Binary, Call, Node, Number, Unary, Word
from ...language.words import QUALITIES
from .holes import (
    IT,
    mentions,
    put,
)


def tidied(node: Node) -> Node:
    node = s.rebuild(node, tidied)
    match node:
        case Unary("not", Unary("not", test)):
            return test
        case Unary("not", Word("true" | "false") as truth):
            return FALSE if truth == TRUE else TRUE
        case Unary("not", Binary(sign, left, right)) if sign in OPPOSITES:
            return Binary(OPPOSITES[sign], left, right)
        case Binary("is", subject, Unary("not", quality)):
            return tidied(Unary("not", Binary("is", subject, quality)))
        case Binary("is", subject, Binary() as test) if mentions(test, IT):
            return tidied(put(test, {IT: subject}))  # what the text says that "low" is
        case Binary("is", card, s.Set(members)) if _is_card(card) and any(
            map(_is_no_rank, members)
        ):
            ranks = tuple(member for member in members if not _is_no_rank(member))
            return Binary("is", card, s.Set(ranks or members))  # the squares, say, up to 13
        case Binary("is", s.Attribute(card, "rank" | "suit" | "color"), quality) if _is_card(card):
            return tidied(Binary("is", card, quality)) if _is_fixed(quality) else node
        case Binary("is", Binary() | Call() as value, Number() as number) if _is_number(value):
            return Binary("==", value, number)
        case Binary("and" | "or" as joint):
            return _joined(joint, s.chain(node, joint))
        case s.If(condition, then, Word("true")):
            return s.If(condition, then)
        case s.Repeats(s.List(steps), from_starter):
            return s.Repeats(s.List(tuple(map(_bare, steps))), from_starter)
        case Call("any" | "all" | "count" | "latest" | "run" as name, (test,), window):
            return Call(name, (_bare(test),), window)
        case _:
            return node


def _is_card(node: Node) -> bool:
    return node in (Word("card"), Word("last"), Word("starter"), IT)


def _is_no_rank(node: Node) -> bool:
    return isinstance(node, Number) and not 1 <= node.value <= 14


def _is_number(node: Binary | Call) -> bool:
    return isinstance(node, Binary) or node.name != "latest"


def _is_fixed(quality: Node) -> bool:
    if isinstance(quality, s.Set | s.Range):
        return all(map(_is_fixed, s.children(quality)))
    named = isinstance(quality, Word) and quality.text in QUALITIES
    return named or isinstance(quality, Number | s.CardName)


def _bare(test: Node) -> Node:
    """`red` for `it is red`."""
    if isinstance(test, Binary) and (test.operator, test.left) == ("is", IT):
        return test.right if _is_fixed(test.right) else test
    return test


def _joined(joint: str, parts: list[Node]) -> Node:
    neutral = TRUE if joint == "and" else FALSE
    kept = [part for part in dict.fromkeys(parts) if part != neutral] or [neutral]
    if joint == "and":
        return _as_one_card(*kept) or s.joined(joint, kept)
    merged: list[Node] = []
    for subject, neighbours in groupby(kept, _subject):
        tests = list(neighbours)
        if subject is None or len(tests) == 1:
            merged += tests
        else:
            qualities = [s.children(test)[1] for test in tests]
            members = [m for q in qualities for m in (q.items if isinstance(q, s.Set) else [q])]
            merged.append(Binary("is", subject, s.Set(tuple(members))))
    return s.joined(joint, merged)


def _as_one_card(*tests: Node) -> Node | None:
    """`card is KD` for `card is king and card is diamonds`."""
    match tests:
        case Binary("is", card, rank), Binary("is", same, Word(suit)) if card == same:
            named = suit in SUITS and rank != Number(1) and card_named(f"{show(rank)} of {suit}")
            return Binary("is", card, s.CardName(named)) if named and _is_card(card) else None
        case _:
            return None


def _subject(test: Node) -> Node | None:
    """Of a test such as `card is 7`, which can join others in a set."""
    if isinstance(test, Binary) and _is_fixed(test.right):
        is_number = test.operator == "==" and isinstance(test.right, Number)
        return test.left if test.operator == "is" or is_number else None
    return None
