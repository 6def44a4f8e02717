"""Explains a verdict from the values of the rule's parts."""

from collections.abc import Iterator
from typing import NamedTuple

from ..cards import ALL, DECK, mask_of, spell
from ..constraints import Trial
from ..core.plays import BatchEvaluator
from ..core.registers import readings_of
from ..core.terms import Const
from ..language import syntax as s
from ..language.kinds import SINGLE, name_of
from ..language.printer import show, show_window
from ..rule import Rule
from .card_sets import quality_of


class Part(NamedTuple):
    depth: int
    text: str
    value: str


def why(rule: Rule, trial: Trial) -> list[Part]:
    """Each part that can vary, once, under the part that it belongs to."""
    # The value of every node, by its id, for each of the 52 cards.
    compiled = rule.compiled.values.items()
    values = {node: v for node, v in compiled if v.kind in SINGLE and not v.about_it}
    evaluator = BatchEvaluator([value.term for value in values.values()])
    by_card = evaluator.values([Trial(trial.layout, card) for card in DECK])
    readings = dict(zip(values, map(readings_of, by_card), strict=True))
    line = trial.layout.line
    shown: set[s.Node] = {s.Word("card")}

    def parts(node: s.Node, depth: int) -> Iterator[Part]:
        if value := values.get(id(node)):
            if depth and (node in shown or isinstance(value.term, Const)):
                return
            shown.add(node)
            yield Part(depth, show(node), name_of(value.kind, readings[id(node)][trial.card.index]))
            depth += 1
        elif not isinstance(node, s.Starter):
            depth = max(depth, 1)  # only sentences stand at the margin
        inside = s.children(node)
        match node:
            case s.If(condition, then, otherwise) if id(condition) in values:
                holds = readings[id(condition)][trial.card.index]
                taken = {1: then, 0: otherwise, None: None}[holds]
                inside = [condition, taken] if taken else [condition]
            case s.Call(window=s.Window(end, size) as window):
                cards = line[:size] if end == "first" else line[-size:]
                yield Part(depth, f"the {show_window(window)}", spell(cards) or "no cards")
            case s.Repeats():
                fit = mask_of(c for c in DECK if readings[id(node)][c.index] != 0)
                allowed = {0: "nothing", ALL: "anything"}.get(fit) or show(quality_of(fit))
                yield Part(depth, "what the pattern allows next", allowed)
        for child in inside:
            yield from parts(child, depth)

    told = [part for part in s.statements(rule.tree) if not (isinstance(part, s.Starter) and line)]
    return [part for statement in told for part in parts(statement, 0)]
