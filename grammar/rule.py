"""A rule: its wording, its header and its compiled meaning."""

import re

from .compiled_rule import CompiledRule
from .constraints import Constraint, constraints
from .dialects.python import looks_like_python, parse_python
from .dialects.umbc import looks_like_umbc, parse_umbc
from .errors import RuleError
from .events import Accepted
from .language.header import Header, split_header
from .language.parser import checked_depth, parse
from .language.syntax import Node
from .layout import Layout

_PYTHON_WITH_A_COLON = re.compile(r"[ \t]*(try[ \t]*:|\w+[ \t]*:[^=\n]+=)")


class Rule(CompiledRule):
    """Made by `parse_rule` or `load_rule`. `str(rule)` is one line that parses back to it.

    Rules are `==` when they are worded alike; `compare` says whether they mean the same.

    >>> rule = parse_rule("card.color != last.color")
    >>> rule.accepts(Card.parse("6C"), Layout.parse("5H"))
    True
    >>> [str(fault.event) for fault in rule.contradictions(Layout.parse("5H 6C 7S"))]
    ['7S']
    """

    def __init__(self, tree: Node, header: Header | None = None) -> None:
        super().__init__(tree)
        self.header = header or Header()

    def judged_from(self, layout: Layout) -> Layout:
        """Where a guess at this rule is judged from. At a dead end, "nothing fits" will not do."""
        if not self.is_dead_end(layout):
            return layout
        opening = Layout.of(map(Accepted, layout.line[:1]))
        return Layout() if self.is_dead_end(opening) else opening

    def contradictions(self, layout: Layout) -> list[Constraint]:
        """The verdicts in the layout that this rule would not have given."""
        return [constraint for constraint in constraints(layout) if not self.meets(constraint)]

    def meets(self, constraint: Constraint) -> bool:
        return all(self.accepts(card, at) for at, card in constraint.trials) == constraint.accepted

    def file_text(self) -> str:
        """The rule with its header, as a .rule file holds it."""
        return f"{self.header}\n{self}\n"

    def _repr_png_(self) -> bytes:
        """Jupyter shows which card may follow which."""
        from .analysis.plot import plot  # matplotlib is slow to load

        return plot(self, "png")

    def __repr__(self) -> str:
        return f"parse_rule({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return self.tree == other.tree if isinstance(other, Rule) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.tree)

    def __reduce__(self) -> tuple[object, ...]:
        return parse_rule, (self.file_text(),)


def parse_rule(text: str) -> Rule:
    """Read a rule in our language, the UMBC notation or Python, with or without a header."""
    text = with_plain_lines(text)
    try:
        header, body = header_and_body(text)
        return _read(body, header)
    except RuleError as error:
        raise error.locate(text) from None


def with_plain_lines(text: str) -> str:
    """Word breaks lines in several ways, and Notepad starts a file with a mark."""
    return re.sub("\r\n|[\r\x0b\u2028\u2029]", "\n", text.removeprefix("\ufeff"))


def header_and_body(text: str) -> tuple[Header, str]:
    """As `split_header`, but Python may open with `try:` or `limit: int = 7`."""
    try:
        return split_header(text)
    except RuleError as error:
        start = error.at or 0
        if not _PYTHON_WITH_A_COLON.match(text, start) or not looks_like_python(text[start:]):
            raise
    header, blank = split_header(text[:start])
    return header, blank + text[start:]


def _read(body: str, header: Header) -> Rule:
    """Python comes last, so a text that is valid in our language too has our meaning."""
    words = set(re.findall(r"\w+", re.sub("#.*", "", body)))
    could_be_ours = "return" not in words or "let" in map(str.lower, words)
    if could_be_ours or not looks_like_python(body):  # a long text is slow to fail
        try:
            tree = checked_depth(parse_umbc(body)) if looks_like_umbc(body) else parse(body)
            return Rule(tree, header)
        except RuleError:
            if not looks_like_python(body):
                raise
    return Rule(parse_python(body), header)
