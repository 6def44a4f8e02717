"""Finds a JSON object, or a call such as `play(card="5H")`, in a language model's answer."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from .replies import TOOL

_START = re.compile(rf"""\{{\s*["']|\b{TOOL}\(\s*\w+\s*=""")
_OPENS_ITS_LINE = re.compile(r"(?:</?\w+>|```\w*|[\s`>*\[-])*")
_CONSTANTS = {"true": True, "false": False, "null": None}
_LONGEST_SEARCHED = 30_000  # characters, from the end


class Written(NamedTuple):
    """An object or a call that is inside no other. If it is malformed, it has no `fields`."""

    text: str
    fields: dict[str, Any] | None
    start: int
    deliberate: bool  # it opens its line, and so is no passing remark


def objects_in(answer: str) -> Iterator[Written]:
    """In the order in which they stand.

    >>> answer = 'So {"card": "5H", "or": [{"card": "2C"}], "guess": true,}'
    >>> [one.fields for one in objects_in(answer)]
    [{'card': '5H', 'or': [{'card': '2C'}], 'guess': True}]
    """
    end = max(0, len(answer) - _LONGEST_SEARCHED)
    while found := _START.search(answer, end):
        start = found.start()
        try:
            fields, end = json.JSONDecoder(strict=False).raw_decode(answer, start)
        except (ValueError, RecursionError):
            end = _closing(answer, start)
            fields = _as_python(answer[start:end])
        before = answer[answer.rfind("\n", 0, start) + 1 : start]
        deliberate = len(before) < 40 and bool(_OPENS_ITS_LINE.fullmatch(before))
        yield Written(answer[start:end], _unwrapped(fields), start, deliberate)


def _closing(answer: str, start: int) -> int:
    """Where its brackets balance. If they never do, it ends with its line."""
    depth = 0
    for bracket in re.compile(r"[(){}]").finditer(answer, start):
        depth += 1 if bracket[0] in "({" else -1
        if not depth:
            return bracket.end()
    return (answer + "\n").index("\n", start)


class _JsonConstants(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(_CONSTANTS[node.id]) if node.id in _CONSTANTS else node


def _as_python(text: str) -> object:
    """Nothing is run. Python allows what models add to JSON: True, 'quotes' and a last comma."""
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        node = _JsonConstants().visit(ast.parse(text, mode="eval").body)
        if isinstance(node, ast.Call):
            return {keyword.arg: ast.literal_eval(keyword.value) for keyword in node.keywords}
        return ast.literal_eval(node)
    return None


def _unwrapped(fields: object) -> dict[str, Any] | None:
    """A server may leave a tool call as text, with the tool's name round the arguments."""
    if not isinstance(fields, dict):
        return None
    inner = next(filter(None, map(fields.get, ("function", "arguments", "parameters"))), None)
    if isinstance(inner, str) and "name" in fields:
        return next((one.fields for one in objects_in(inner)), None)
    return _unwrapped(inner) if isinstance(inner, dict) else {str(k): v for k, v in fields.items()}
