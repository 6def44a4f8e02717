"""SymPy's proposals for shorter logic and arithmetic.

They take no account of unknown values, so none is used before `compare` has verified it.
"""

from collections.abc import Callable, Hashable, Iterator
from math import gcd
from typing import Any

import sympy
from sympy.logic import boolalg

from ..language import syntax as s
from ..language.syntax import Binary, Node, Number, Unary
from .explore import Budget
from .negation import negation

MOST_ATOMS, MOST_PRODUCTS = 7, 256
_PRODUCT = 600  # the work of expanding a sum, for each product that it comes to
_CONNECTIVES = {"and": sympy.And, "or": sympy.Or, "unless": sympy.Or, "xor": sympy.Xor}
_SIGNS = {"+": sympy.Add, "*": sympy.Mul, "-": lambda a, b: a - b}


class _Symbols:
    """Stands a symbol in for each part that SymPy need not look into, in reading order."""

    def __init__(self) -> None:
        self.by_key: dict[Hashable, Any] = {}
        self.nodes: dict[Any, Node] = {}

    def of(self, node: Node, key: Hashable) -> Any:
        if key not in self.by_key:
            self.by_key[key] = sympy.Symbol(f"x{len(self.by_key):04}")
            self.nodes[self.by_key[key]] = node
        return self.by_key[key]

    @staticmethod
    def in_order(parts: Any) -> list[Any]:
        """By their symbols, so in reading order. The "z" puts constants last."""
        return sorted(parts, key=lambda p: (sorted(map(str, p.free_symbols)) or ["z"], str(p)))


def logic(
    node: Node, meaning: Callable[[Node], tuple[Hashable, Hashable]], budget: Budget
) -> Iterator[Node]:
    """Other forms of a test. `meaning` gives keys for an atom and for its negation."""
    symbols = _Symbols()

    def formula(part: Node) -> Any:
        match part:
            case Binary(operator, left, right) if operator in _CONNECTIVES:
                return _CONNECTIVES[operator](formula(left), formula(right))
            case Unary("not", operand):
                return sympy.Not(formula(operand))
            case s.If(condition, then, otherwise):
                test = formula(condition)
                return (test & formula(then)) | (~test & formula(otherwise or s.TRUE))
            case s.Sentences(parts):
                return sympy.And(*map(formula, parts))
            case _ if part in (s.TRUE, s.FALSE):
                return sympy.true if part == s.TRUE else sympy.false
            case _:
                key, opposite = meaning(part)
                if opposite in symbols.by_key:
                    return ~symbols.by_key[opposite]
                return symbols.of(part, key)

    def tree(form: Any) -> Node:
        if form in (sympy.true, sympy.false):
            return s.TRUE if form == sympy.true else s.FALSE
        if isinstance(form, sympy.Not):
            return negation(tree(form.args[0]))
        if form in symbols.nodes:
            return symbols.nodes[form]
        operator = type(form).__name__.lower()
        return s.joined(operator, map(tree, symbols.in_order(form.args)))

    def shortest(form: Any) -> Node:
        forms = (boolalg.simplify_logic(form, normal, force=True) for normal in ("dnf", "cnf"))
        return min(map(tree, forms), key=s.size)

    if not budget.spend(_PRODUCT // 4 * s.size(node)):
        return
    whole = formula(node)
    # SymPy fills in a truth table and compares its rows in pairs. Those of an xor never merge.
    atoms = len(symbols.nodes)
    pairs = 4**atoms * (30 if whole.has(sympy.Xor) else 6)
    work = 3000 * atoms + 25 * 2**atoms * s.size(node) + pairs
    if atoms > MOST_ATOMS or work > budget.left or not budget.spend(work):
        return
    yield shortest(whole)
    # A case reads best when its condition is about the line.
    on_line = {k: atom for k, atom in symbols.nodes.items() if s.Word("card") not in s.walk(atom)}
    for symbol, atom in (on_line or symbols.nodes).items():
        yes, no = whole.subs(symbol, True), whole.subs(symbol, False)
        then, otherwise = shortest(yes), shortest(no)
        if shortest(yes ^ no) == s.TRUE:
            yield Binary("xor", atom, otherwise)
        yield s.If(atom, then, None if otherwise == s.TRUE else otherwise)
        yield s.If(negation(atom), otherwise, None if then == s.TRUE else then)


def arithmetic(node: Node, budget: Budget) -> Iterator[Node]:
    """Other forms of a sum or of a comparison of sums."""
    symbols = _Symbols()

    def expression(part: Node) -> Any:
        match part:
            case Number(value):
                return sympy.Integer(value)
            case Unary("-", operand):
                return -expression(operand)
            case Binary(operator, left, right) if operator in _SIGNS:
                return _SIGNS[operator](expression(left), expression(right))
            case _:
                return symbols.of(part, part)

    def product(term: Any) -> Node:
        number, rest = term.as_coeff_Mul()
        powers = rest.as_powers_dict()
        bases = symbols.in_order(base for base in powers if base != 1)
        factors = [symbols.nodes[base] for base in bases for _ in range(powers[base])]
        factors = factors if factors and abs(number) == 1 else [Number(int(abs(number))), *factors]
        return s.joined("*", factors)

    def total(plus: list[Any], minus: list[Any]) -> Node:
        first = s.joined("+", map(product, plus or [sympy.Integer(0)]))
        return s.joined("-", [first, *map(product, minus)])

    if not isinstance(node, Binary) or node.operator not in (*_SIGNS, *s.COMPARISONS):
        return
    products = sum(map(_products, s.children(node))) if node.operator != "*" else _products(node)
    if products > MOST_PRODUCTS or not budget.spend(_PRODUCT * (products + s.size(node) // 4)):
        return
    # Bring all to one side and expand it, then part the terms by their signs.
    compares = node.operator in s.COMPARISONS
    whole = expression(Binary("-", node.left, node.right) if compares else node)
    terms = symbols.in_order(sympy.Add.make_args(sympy.expand(whole)))
    if compares:
        common = gcd(*(int(term.as_coeff_Mul()[0]) for term in terms)) or 1
        terms = [term / common for term in terms]
    plus = [term for term in terms if term.as_coeff_Mul()[0] > 0]
    minus = [term for term in terms if term.as_coeff_Mul()[0] < 0]
    if compares:
        yield Binary(node.operator, total(plus, []), total(minus, []))
    else:
        yield total(plus, minus)


def _products(node: Node) -> int:
    """How many there are in a sum, once it is multiplied out."""
    if isinstance(node, Binary) and node.operator in _SIGNS:
        left, right = _products(node.left), _products(node.right)
        return left * right if node.operator == "*" else left + right
    return _products(node.operand) if isinstance(node, Unary) else 1
