"""Options as they are typed: `bayes(noise=0|0.02)`."""

import ast
import re
from typing import Any

from ...support.errors import EleusisError, quoted
from .entrants import PROGRAM


def read_call(text: str) -> tuple[str, dict[str, Any], dict[str, list[Any]]]:
    """`bayes(noise=0|0.02)` as its name, its options, and the options that it sweeps over."""
    call = re.fullmatch(r"([^()]*?)\s*\((.*)\)", text.strip(), re.DOTALL)
    if not call or text.startswith(PROGRAM):
        return text.strip(), {}, {}
    try:
        node = ast.parse(f"f({call[2]})", mode="eval").body
        if not isinstance(node, ast.Call) or node.args:
            raise ValueError
        values = {str(keyword.arg): _values(keyword.value) for keyword in node.keywords}
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise EleusisError(
            f"cannot read the options in {quoted(text)}; write them like "
            "name(depth=3, kernel='rbf'), or name(depth=3|5|8) for a sweep"
        ) from None
    options = {name: some[0] for name, some in values.items() if len(some) == 1}
    return call[1], options, {name: some for name, some in values.items() if len(some) > 1}


def _values(node: ast.expr) -> list[Any]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        return _values(node.left) + _values(node.right)
    if isinstance(node, ast.Name):
        return [{"true": True, "false": False}.get(node.id, node.id)]
    return [ast.literal_eval(node)]
