"""A shorter wording with the same meaning. SymPy proposes, and `compare` verifies."""

from collections.abc import Hashable, Iterator

from ..cards import ALL
from ..core.registers import MISSING, Back, Candidate, Nth
from ..core.terms import Const, apply, look_of
from ..errors import require
from ..language import syntax as s
from ..language.kinds import Kind, Value
from ..language.syntax import Binary, Node, Word
from ..language.words import FEATURES
from ..rule import Rule
from .card_sets import card_test
from .explore import BUDGET, Budget
from .prune import Edit, cuts, rewrite

_READING = 60  # the work of looking through one node for other forms


def simplify(rule: Rule, *, budget: int = BUDGET) -> Rule:
    """The shortest wording found that is proved equal to the rule; at worst, the rule itself."""
    work = Budget(budget)
    return rewrite(require(rule, Rule), lambda current: _proposals(current, work), work).rule


def _length(node: Node) -> tuple[int, int]:
    """Nodes, then negations. `card.rank` is one; `xor` is no easier than the `if` it replaces."""
    parts = [part for part in s.walk(node) if not isinstance(part, s.Attribute)]
    operators = [part.operator for part in parts if isinstance(part, Binary | s.Unary)]
    return len(parts) + 3 * operators.count("xor"), sum("not" in word for word in operators)


def _proposals(rule: Rule, budget: Budget) -> Iterator[Edit]:
    from .algebra import arithmetic, logic  # SymPy is slow to load

    values = rule.compiled.values

    def meaning(atom: Node) -> tuple[Hashable, Hashable]:
        value = values.get(id(atom))
        if value is None or value.kind is not Kind.TRUTH:
            return atom, None
        return value.term, apply("not", value.term)

    yield from cuts(rule)
    for node in s.walk(rule.tree):
        if not budget.spend(_READING * s.size(node)):
            return
        value = values.get(id(node))
        is_test = value.kind is Kind.TRUTH if value else node is rule.tree
        forms = [*arithmetic(node, budget), *_as_comparison(node)]
        if value and not value.about_it:
            forms += _from_table(value)
        is_logic = isinstance(node, Binary) and node.operator in s.LOGIC
        compound = is_logic or isinstance(node, s.If | s.Sentences | s.Unary)
        only_sentences = all(map(s.is_sentence, s.statements(node)))
        if is_test and compound and only_sentences:
            forms += logic(node, meaning, budget)
        for form in sorted(forms, key=_length):
            if _length(form) < _length(node):
                yield Edit(node, form)


def _from_table(value: Value) -> Iterator[Node]:
    """A test of one card is named by the cards that pass it."""
    term, look = value.term, look_of(value.term)
    if isinstance(term, Const) and term.value is not None:
        if value.kind is Kind.TRUTH:
            yield s.TRUE if term.value else s.FALSE
        elif value.kind is Kind.NUMBER and term.value >= 0:
            yield s.Number(term.value)
    if value.kind is not Kind.TRUTH or not isinstance(look, Candidate | Back | Nth):
        return
    mask = sum(1 << card for card in range(MISSING) if look.table[card])
    if 0 < mask < ALL:
        yield card_test(_card_named(look), mask)


def _card_named(look: Candidate | Back | Nth) -> Node:
    if isinstance(look, Candidate):
        return Word("card")
    if isinstance(look, Back):
        back = s.Index(Word("line"), s.Unary("-", s.Number(look.depth)))
        return Word("last") if look.depth == 1 else back
    return Word("starter") if look.position == 1 else s.Index(Word("line"), s.Number(look.position))


def _as_comparison(node: Node) -> Iterator[Node]:
    """A test that spells out the cases of two cards may be a plain comparison of them."""
    binaries = [part for part in s.walk(node) if isinstance(part, Binary)]
    subjects = [part.left for part in binaries if part.operator in s.MEMBERSHIP]
    pair = sorted(dict.fromkeys(subjects), key=lambda subject: subject != Word("card"))
    if len(pair) == 2:
        for feature in FEATURES:
            for operator in ("==", "!="):
                yield Binary(operator, *(s.Attribute(card, feature) for card in pair))
