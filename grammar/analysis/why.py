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
    """Each part that can vary, under the part that it belongs to."""
    found = list(_parts(rule, rule.tree, 0, started=bool(trial.layout.line)))
    readings = readings_of(Battery([value.term for _, _, value in found]).values([trial]))
    return [
        Part(depth, text, name_of(value.kind, reading))
        for (depth, text, value), reading in zip(found, readings, strict=True)
    ]


def _parts(rule: Rule, node: s.Node, depth: int, started: bool) -> Iterator[tuple[int, str, Value]]:
    if isinstance(node, s.Starter) and started:
        return
    value = rule.compiled.values.get(id(node))
    if value and value.kind in SINGLE and not value.about_it:
        if not (isinstance(value.term, Const) and (depth or not s.children(node))):
            yield depth, show(node), value
            depth += 1
        if isinstance(node, s.Attribute) and node.subject == s.Word("card"):
            return
    for child in s.children(node):
        yield from _parts(rule, child, depth, started)
