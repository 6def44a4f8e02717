"""The function's body: the lines that are too short for some part of the rule first, then the rest.

>>> print(as_python(parse_rule("if last is even then card is red else card.rank > last.rank")))
if not mainline:
    return True
last = mainline[-1]
if last.rank % 2 == 0:
    return card.color == "red"
return card.rank > last.rank
"""

import ast
from itertools import groupby
from textwrap import indent

from ..analysis.card_sets import card_test
from ..cards import ALL
from ..compiled_rule import CompiledRule
from ..core.registers import Previous
from ..core.terms import Read, ordered
from ..errors import RuleError
from ..language import syntax as s
from ..layout import Layout
from .code import AND, Code, literal, negated
from .scope import Scope, Variables
from .translator import Translator
from .typed_tree import TypedTree

_WIDTH = 80  # a longer `and` becomes a row of early returns


def as_python(rule: CompiledRule) -> str:
    """Statements that return whether `card` may follow `mainline`, a list of the accepted cards."""
    terms = ordered([rule.compiled.verdict])
    if any(isinstance(term, Read) and isinstance(term.source, Previous) for term in terms):
        raise RuleError(
            "the rule cannot be written in Python: it asks whether the previous play was refused, "
            "and mainline holds only the accepted cards"
        )
    try:
        body = "\n".join(_body(rule))
        ast.parse(body)
    except (RecursionError, MemoryError, SyntaxError):  # the ways in which Python meets its limits
        raise RuleError("with its names written out, the rule nests too deep for Python") from None
    return body


def _body(rule: CompiledRule) -> list[str]:
    tree, variables = TypedTree(rule.tree), Variables()
    usual = Scope(variables, None, tree.aces_high)
    if any(isinstance(statement, s.Starter) for statement in tree.statements):
        usual.has(1)
    verdict = Translator(tree, usual).verdict()
    verdicts = [_of_starter(rule, variables)] if usual.shortest else []
    for length in range(1, usual.shortest):
        verdicts.append(Translator(tree, Scope(variables, length, tree.aces_high)).verdict())
    while verdicts and verdicts[-1] == verdict:
        verdicts.pop()

    lines, shorter_than = [], 0
    for short, lengths in groupby(verdicts):
        shorter_than += len(list(lengths))
        returns = _returns(short)
        needed = variables.needed_by(returns)
        lines.append(
            f"if len(mainline) < {shorter_than}:" if shorter_than > 1 else "if not mainline:"
        )
        lines += [indent(line, "    ") for line in (*needed, *returns)]
    returns = _returns(verdict)
    return [*lines, *variables.needed_by(returns), *returns]


def _of_starter(rule: CompiledRule, variables: Variables) -> Code:
    starters = rule.mask(Layout())
    if starters in (0, ALL):
        return literal(bool(starters))
    tree = TypedTree(card_test(s.Word("card"), starters))
    return Translator(tree, Scope(variables, 0, aces_high=False)).verdict()


def _returns(verdict: Code) -> list[str]:
    lines = []
    while verdict.choice:
        condition, then, verdict = verdict.choice
        lines += [f"if {condition}:", *(indent(line, "    ") for line in _returns(then))]
    if verdict.level == AND and len(verdict.text) > _WIDTH:
        *first, verdict = verdict.parts
        for part in first:
            lines += [f"if {negated(part)}:", "    return False"]
        return [*lines, *_returns(verdict)]
    return [*lines, f"return {verdict}"]
