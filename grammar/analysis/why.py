"""Explains a verdict from the values of the rule's parts."""

from collections.abc import Iterator
from typing import NamedTuple

from ..constraints import Trial
from ..core.plays import Battery
from ..core.registers import readings_of
from ..core.terms import Const
from ..language import syntax as s
from ..language.kinds import SINGLE, Value, name_of
from ..language.printer import show
from ..rule import Rule


class Part(NamedTuple):
    depth: int
    text: str
    value: str


def why(rule: Rule, trial: Trial) -> list[Part]:
    """Each part that can vary, once, under the part that it belongs to."""
    parts = s.statements(rule.tree)
    parts = [part for part in parts if not (isinstance(part, s.Starter) and trial.layout.line)]
    shown: set[s.Node] = {s.Word("card")}
    found = [found for part in parts for found in _parts(rule, part, 0, shown)]
    readings = readings_of(Battery([value.term for _, _, value in found]).values([trial]))
    return [
        Part(depth, text, name_of(value.kind, reading))
        for (depth, text, value), reading in zip(found, readings, strict=True)
    ]


def _parts(
    rule: Rule, node: s.Node, depth: int, shown: set[s.Node]
) -> Iterator[tuple[int, str, Value]]:
    value = rule.compiled.values.get(id(node))
    if value and value.kind in SINGLE and not value.about_it:
        if depth and (node in shown or isinstance(value.term, Const)):
            return
        shown.add(node)
        yield depth, show(node), value
        depth += 1
    elif not isinstance(node, s.Starter):
        depth = depth or 1  # only sentences stand at the margin
    for child in s.children(node):
        yield from _parts(rule, child, depth, shown)
