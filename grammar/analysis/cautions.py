"""Wordings that are valid, but often not what their author means."""

from collections.abc import Iterator
from itertools import pairwise

from ..core.registers import MISSING
from ..core.terms import Const, look_of, table_of
from ..language import syntax as s
from ..language.printer import show
from ..language.syntax import Binary, Node, Word
from ..rule import Rule
from .cases import open_conditions


def cautions(rule: Rule) -> list[str]:
    sentences = [part for part in s.statements(rule.tree) if s.is_sentence(part)]
    found = [*_loose_ends(sentences), *_on_the_starter(sentences), *_on_parts(rule)]
    return list(dict.fromkeys(found))


def _loose_ends(sentences: list[Node]) -> Iterator[str]:
    for before, case in pairwise(sentences):
        if open_conditions(before) and isinstance(case, s.If):
            own = f"belongs to 'if {show(case.condition)}' alone"
            if not open_conditions(case):
                yield f"The else {own}, so it binds the other cases too. To chain them: else if"
            elif isinstance(case.then, Binary) and case.then.operator == "unless":
                yield f"The unless {own}. To cover all the cases, put them in brackets."


def _on_the_starter(sentences: list[Node]) -> Iterator[str]:
    for sentence in sentences:
        words = {part.text for part in s.walk(sentence) if isinstance(part, Word)}
        if "starter" in words and not words & {"card", "last", "line", "position", "previous"}:
            yield f"'{show(sentence)}' lets any card start. To restrict that: starter: card is …"


def _on_parts(rule: Rule) -> Iterator[str]:
    for node in s.walk(rule.tree):
        if not isinstance(node, Binary):
            continue
        match node:
            case Binary("+" | "-", left, Binary("mod", right, s.Number() as size)):
                whole = show(Binary("mod", Binary(node.operator, left, right), size))
                yield f"In '{show(node)}' only the last term is divided. For the whole: {whole}"
            case Binary(_, _, s.Set((s.Range(s.Call("next")) | s.Range(_, s.Call("next")),))):
                yield f"The range in '{show(node)}' does not wrap round from king to ace."
        value = rule.compiled.values.get(id(node))
        tests = node.operator in (*s.COMPARISONS, *s.MEMBERSHIP)
        if tests and value and (isinstance(value.term, Const) or look_of(value.term)):
            outcomes = set(table_of(value.term)[:MISSING])
            if outcomes in ({0}, {1}):
                yield f"'{show(node)}' is {'always' if outcomes == {1} else 'never'} true."
