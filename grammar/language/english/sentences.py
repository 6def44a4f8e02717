"""Whole sentences, with the short ways to say taking turns and counting places."""

import re
from collections.abc import Iterator

from ...cards import SUITS
from .. import syntax as s
from ..syntax import Binary, Call, If, Node, Number, Word
from ..words import COLORS, PARITIES
from .clauses import Speaker
from .nouns import CARD, LAST, listed
from .spelling_out import is_fixed, negated, spelt_out

_ORDINALS = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_SORTS = [set(map(Word, words)) for words in (SUITS, COLORS, PARITIES)]
_STARTER = Word("starter")


def english(tree: Node) -> str:
    """
    >>> english(parse_rule("if position mod 2 == 0 then card is hearts").tree)
    'Every second card must be a heart.'
    >>> english(parse_rule("not (card is red or card.rank mod 3 == 0)").tree)
    "The card must not be red, and the card's rank must not be a multiple of 3."
    """
    speaker = Speaker()
    said = [text for part in spelt_out(tree) for text in _sentences(part, speaker)]
    return " ".join(re.sub(r"\w", lambda first: first[0].upper(), f"{t}.", count=1) for t in said)


def quality(node: Node) -> str:
    """What follows "is", for a quality that does not depend on other cards."""
    (test,) = spelt_out(Binary("is", CARD, node))
    return Speaker().described(test)


def _sentences(statement: Node, speaker: Speaker) -> Iterator[str]:
    match statement:
        case s.AcesHigh():
            yield "aces are high, and count 14"
        case s.Starter(test):
            yield f"for the starter, {speaker.demand(test)}"
        case s.Let(name, value):
            yield f'let "{name}" mean {speaker.definition(value)}'
            speaker.own.add(name)
        case Binary("is", subject, s.Index(s.Table() as table, key)) if _is_plain(table, speaker):
            for case in _cases(subject, table, key):
                yield speaker.statement(_with_starter_named(case))
        case _:
            yield _in_a_word(statement, speaker) or speaker.statement(
                _with_starter_named(statement)
            )


def _is_plain(table: s.Table, speaker: Speaker) -> bool:
    return all(speaker.plural(cell) or is_fixed(cell, speaker.own) for cell in s.children(table))


def _cases(subject: Node, table: s.Table, key: Node) -> list[Node]:
    """A sentence for each row if no card fits two. If one may, the first row that fits decides."""
    rows = zip(table.keys, table.values, strict=True)
    cases = [If(Binary("is", key, row), Binary("is", subject, value)) for row, value in rows]
    keys = set(table.keys)
    apart = all(isinstance(row, Number) for row in keys) or any(keys <= sort for sort in _SORTS)
    if apart and len(keys) == len(cases) and table.otherwise is None:
        return [*cases]
    chain = table.otherwise and Binary("is", subject, table.otherwise)
    for case in reversed(cases):
        chain = If(case.condition, case.then, chain)
    return [chain] if chain else []


def _with_starter_named(test: Node) -> Node:
    """ "The starter must be red" would limit the starter, which `starter is red` does not."""
    if isinstance(test, Binary) and test.operator == "and":
        return s.rebuild(test, _with_starter_named)
    if CARD in s.walk(test) or LAST in s.walk(test):
        return test
    if test == _STARTER:
        return Call("first_in_line", ())
    return s.rebuild(test, _with_starter_named)


def _in_a_word(test: Node, speaker: Speaker) -> str:
    """The short way to say a sentence that takes turns or counts places, if it is one."""
    match test:
        case Binary("!=", s.Attribute(one, name), s.Attribute(other, second)) if name == second:
            if {one, other} == {CARD, LAST} and name not in speaker.own:
                turns = {"color": "red and black", "parity": "odd and even"}
                return f"{turns[name]} cards must alternate" if name in turns else ""
        case Binary("xor", Binary("is", one, kind), Binary("is", other, second)) if kind == second:
            if {one, other} == {CARD, LAST} and (cards := speaker.plural(kind)):
                return f"the line must alternate between {cards} and other cards"
        case s.Repeats(s.List((first, second)), False) if first != second:
            kinds = [speaker.plural(first), speaker.plural(second)]
            if all(kinds):
                return f"the line must alternate between {listed(kinds)}"
        case Binary("or", Binary("is not", Word("card")) as ban, other) if CARD not in s.walk(
            other
        ):
            if len(s.chain(other, "or")) == 1:  # as of "not (card is red and last is red)"
                return speaker.statement(If(negated(other), ban))
        case If(condition, then, otherwise) if cards := _every_nth(condition):
            asked = [speaker.asked_of_the_card(part) for part in (then, otherwise) if part]
            if all(asked):
                return "; the other cards ".join([f"{cards} {asked[0]}", *asked[1:]])
        case _:
            pass
    return ""


def _every_nth(condition: Node) -> str:
    match condition:
        case Binary("is", Word("position"), Word("even")):
            return "every second card"
        case Binary("==" | "is", Binary("mod", Word("position"), Number(step)), Number(0)):
            return f"every {_ORDINALS[step - 2]} card" if 2 <= step <= 10 else ""
        case _:
            return ""
