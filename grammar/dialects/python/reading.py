"""The steps from a rule in Python to our syntax tree."""

import ast

from ...analysis.card_sets import card_test
from ...cards import Mask
from ...compiled_rule import CompiledRule
from ...core.meters import metered
from ...errors import RuleError
from ...language import syntax as s
from ...language.parser import LONGEST_RULE, checked_depth
from ...language.printer import show
from ...layout import Layout
from .comparisons import truth
from .limits import MOST_NODES, MOST_STEPS, TOO_LARGE
from .logic import any_of, line_holds
from .paths import Raised
from .scopes import own_nodes
from .sequences import whole_line
from .simplifying import learn, simplified
from .source import Source, source_of
from .statements import Interpreter
from .terms import CARD, TRUE, Term
from .wording import sentence

_STEPS_TO_TIDY = 3000
_NOT_IN_A_RULE = {ast.Yield: "yield", ast.YieldFrom: "yield", ast.Await: "await"}
_NOT_IN_A_RULE |= {ast.Global: "global", ast.Nonlocal: "nonlocal"}


def parse_python(text: str) -> s.Node:
    """An expression, a function's body, a `def` or a `lambda`, over `card` and `mainline`.

    >>> print(Rule(parse_python("not mainline or card.color != mainline[-1].color")))
    card.color != last.color
    """
    source = source_of(text)
    if len(source.nodes) > MOST_NODES:
        raise RuleError("this Python is too long to translate")
    try:
        with metered(MOST_STEPS, TOO_LARGE):
            verdict = _verdict(source)
            after_the_starter = simplified(verdict, learn({}, line_holds(1)))
            trees = [checked_depth(sentence(test)) for test in (verdict, after_the_starter)]
    except RecursionError:
        raise RuleError("this Python nests too deeply") from None
    tree = trees[0] if verdict is after_the_starter else _with_a_starter(*trees)
    if len(show(tree)) > LONGEST_RULE:
        raise RuleError(TOO_LARGE)
    return tree


def _verdict(source: Source) -> Term:
    """True where the Python gives a true value, and also where it raises."""
    for node in source.nodes:
        if word := _NOT_IN_A_RULE.get(type(node)):  # these matter even where they are not reached
            raise RuleError(f"{word} is not supported in a rule", source.place(node))
    reader = Interpreter(source)
    try:
        result = reader.run(_body(source), {"card": CARD, "mainline": whole_line()}, reader.scope)
    except Raised as raised:
        raise RuleError(f"this always raises {raised}", raised.at) from None
    raises = any_of(*(fault.test for fault in reader.path.faults))
    verdict = any_of(raises, truth(reader.path, result))
    if verdict.its:
        raise RuleError("a function that is made in a loop cannot be used after it")
    if raises is TRUE:
        raise RuleError("this raises an exception for every card and every line")
    return simplified(verdict, {})


def _body(source: Source) -> list[ast.stmt]:
    """The text as the body of a function, whichever form it has."""
    body = source.tree.body
    if any(isinstance(node, ast.Return) for node in own_nodes(body)):
        return body
    match body[-1:]:
        case [ast.Expr(ast.Lambda(parameters) as function)]:
            return [*body[:-1], _call(source, function, parameters)]
        case [ast.Expr(ast.Tuple() as listed)]:
            raise RuleError(
                "in Python a list of tests is always true",
                source.place(listed),
                "Join them with and or or.",
            )
        case [ast.Expr(value)] if len(body) == 1 or not isinstance(value, ast.Constant):
            unused = [
                n
                for n in body[:-1]
                if isinstance(n, ast.Expr) and not isinstance(n.value, ast.Constant | ast.Call)
            ]
            if unused:
                raise RuleError(
                    "Python would ignore this line",
                    source.place(unused[0]),
                    "Join it to the next, in brackets.",
                )
            return [*body[:-1], ast.Return(value)]
    functions = _outermost_functions(body)
    if len(functions) != 1:
        reason = (
            "several functions could be the rule" if functions else "this never returns a verdict"
        )
        advice = "Write an expression, a body with return, or one def rule(card, mainline)."
        raise RuleError(reason, source.place(body[-1]) if body else None, advice)
    ((name, parameters),) = functions.items()
    return [*body, _call(source, ast.Name(name, ast.Load()), parameters)]


def _outermost_functions(body: list[ast.stmt]) -> dict[str, ast.arguments]:
    """The functions that nothing else in the text uses."""
    functions, used = {}, set()
    for statement in body:
        names = {n.id for n in ast.walk(statement) if isinstance(n, ast.Name)}
        match statement:
            case ast.FunctionDef(name, parameters) | ast.Assign(
                [ast.Name(name)], ast.Lambda(parameters)
            ):
                functions[name] = parameters
                names.discard(name)
        used |= names
    return {name: parameters for name, parameters in functions.items() if name not in used}


def _call(source: Source, function: ast.expr, parameters: ast.arguments) -> ast.stmt:
    names = [parameter.arg for parameter in (*parameters.posonlyargs, *parameters.args)]
    order = (
        ["mainline", "card"]
        if names[:1] == ["mainline"] or names[1:2] == ["card"]
        else ["card", "mainline"]
    )
    if not names or len(names) - len(parameters.defaults) > 2:
        raise RuleError("the rule's function takes card and mainline", source.place(function))
    return ast.Return(
        ast.Call(function, [ast.Name(n, ast.Load()) for n in order[: len(names)]], [])
    )


def _with_a_starter(whole: s.Node, after_the_starter: s.Node) -> s.Node:
    """The rule with no test for the empty line, where our own way with missing cards will do."""
    try:
        with metered(_STEPS_TO_TIDY, TOO_LARGE):
            wanted, allowed = _starters(whole), _starters(after_the_starter)
    except RuleError:
        return whole
    if wanted == allowed:
        return after_the_starter
    if wanted & ~allowed:
        return whole
    return s.Sentences(
        (s.Starter(card_test(s.Word("card"), wanted) if wanted else s.FALSE), after_the_starter)
    )


def _starters(tree: s.Node) -> Mask:
    return CompiledRule(tree).mask(Layout())
