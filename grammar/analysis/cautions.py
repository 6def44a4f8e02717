"""Wordings that are valid, but often not what their author means."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from ..cards import SUITS
from ..core.registers import MISSING
from ..core.terms import Const, Term, look_of, table_of
from ..language import syntax as s
from ..language.completions import Completer
from ..language.kinds import Kind, plural_advice
from ..language.printer import show
from ..language.syntax import Binary, Node, Word
from ..language.words import QUALITIES, is_noun, is_rank
from ..rule import Rule
from .cases import open_conditions


def cautions(rule: Rule) -> list[str]:
    sentences = [part for part in s.statements(rule.tree) if s.is_sentence(part)]
    found = [*on_plurals(rule), *_loose_ends(sentences), *_on_the_starter(sentences)]
    for node in s.walk(rule.tree):
        found += [*_on_wording(node), *_on_values(node, rule)]
        if isinstance(node, Binary):
            found += [*_on_bare_qualities(node, rule), *_on_truth(node, rule)]
    return list(dict.fromkeys(found))


def cautions_on_each(rules: Mapping[str, Rule]) -> list[str]:
    return [f"Caution, for {name}: {one}" for name, rule in rules.items() for one in cautions(rule)]


def on_plurals(rule: Rule) -> list[str]:
    """These alone are lost when the rule is printed, since `7s` prints as `7S`."""
    names = (node for node in s.walk(rule.tree) if isinstance(node, s.CardName))
    return [plural_advice(name.card) for name in names if name.like_a_plural]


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


def _on_wording(node: Node) -> Iterator[str]:
    match node:
        case Binary("+" | "-", left, Binary("mod", right, s.Number() as size)):
            whole = show(Binary("mod", Binary(node.operator, left, right), size))
            yield f"In '{show(node)}' only the last term is divided. For the whole: {whole}"
        case Binary(_, _, s.Set((s.Range(s.Call("next")) | s.Range(_, s.Call("next")),))):
            yield f"The range in '{show(node)}' does not wrap round from king to ace."
        case Binary("is" | "in", _, s.Set(items) | s.List(items)) if len({*items}) < len(items):
            pattern = show(s.Repeats(s.List(items)))
            yield f"'{show(node)}' allows any of these at any time. For that order: {pattern}"
        case Binary("+", _, s.Unary("-", s.Number(step))):
            yield f"'{show(node)}' only subtracts. For either way: abs(… - …) == {step}"
        case Binary("and", s.Unary("not", a) | Binary("and", _, s.Unary("not", a)), b) if all(
            map(is_noun, (a, b))
        ):
            both = show(s.Unary("not", Binary("or", a, b)))
            yield f"'{show(node)}' demands {show(b)}. To leave both out: {both}"
        case Binary("or", s.Unary("not", a), b) if all(map(_is_quality, (a, b))):
            both = show(s.Unary("not", Binary("or", a, b)))
            yield f"'{show(node)}' allows {show(b)}. For neither: {both}"
        case Binary("and", a, b) if any(map(is_rank, (a, b))) and {a, b} & {*map(Word, SUITS)}:
            yield f"'{show(node)}' is one card. To allow both kinds of card, write or."
        case s.Repeats(s.List((s.Range() as step,))):
            yield f"'{show(step)}' is a single step, which any of its cards fits. List each step."


def _is_quality(node: Node) -> bool:
    parts = s.chain(node, "or")
    return all(is_noun(p) or (isinstance(p, Word) and p.text in QUALITIES) for p in parts)


def _on_values(node: Node, rule: Rule) -> Iterator[str]:
    def term(part: Node) -> Term | None:
        value = rule.compiled.values.get(id(part))
        return value.term if value else None

    match node:
        case Binary("unless", demand, test) if term(node) and term(node) is term(demand):
            refusal = show(Binary("and", demand, s.Unary("not", test)))
            yield f"An unless lifts a demand, and refuses nothing. To refuse cards: {refusal}"
        case s.Index(s.List(), Binary("mod", _, s.Number()) as key):
            place = show(Binary("+", key, s.Number(1)))
            yield f"A list counts from 1, so at place 0 any card fits. To count from 0: [{place}]"
        case Binary(_, s.Attribute(_, "rank"), s.Set((s.Range(s.Number(1)), *_))):
            if s.AcesHigh() in s.statements(rule.tree):
                yield f"With aces high, the 1 in '{show(node)}' is no ace."


def _on_bare_qualities(node: Binary, rule: Rule) -> Iterator[str]:
    if node.operator in ("and", "or"):
        for quality, meant in Completer(rule.compiled.values).left_behind(node):
            yield f"'{show(quality)}' is a test of its own here. To compare with it: {show(meant)}"


def _on_truth(node: Binary, rule: Rule) -> Iterator[str]:
    """A test that no card can change, unless that is only because of one of its parts."""
    if node.operator in s.LOGIC and any(_outcome(part, rule) for part in s.children(node)):
        return
    if outcome := _outcome(node, rule):
        yield f"'{show(node)}' is {outcome} true."


def _outcome(node: Node, rule: Rule) -> str:
    value = rule.compiled.values.get(id(node))
    if not value or value.kind is not Kind.TRUTH:
        return ""
    if not (isinstance(value.term, Const) or look_of(value.term)):
        return ""
    outcomes = set(table_of(value.term)[:MISSING])
    return "always" if outcomes == {1} else "never" if outcomes == {0} else ""
