"""From text to Python's own syntax tree, and whether a text is meant as Python at all."""

import ast
import keyword
import re
import warnings
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

from ...cards import RANK_WORDS, RANKS, WORD_FOR_RANK
from ...errors import RuleError
from ...language.parser import LONGEST_RULE

_CARD_ONLY_HERE = "suit_name|rank_name|suit_symbol|rank_label|is_face|is_ace"
_BUILT_INS = {"len", "range", "int", "str", "bool", "round", "sorted", "set", "list", "tuple"}
_BUILT_INS |= {"math", "pow", "divmod", "bin"}
_SHARED_WORDS = {"card", "mainline", "abs", "min", "max", "any", "all", "sum", "next", "gcd"}
# For texts with a syntax error: the start of a statement, and a piece of an expression.
_STATEMENT = re.compile(
    r"^[ \t]*(def \w+ ?\(|lambda card\b|return (True|False)\b[ \t]*$|if not mainline\b[ :]*$"
    r"|return\b.*\b(card\.\w|mainline\[)|(if|elif|for) .*\bmainline\b.*:[ \t]*(return\b.*)?$)",
    re.M,
)
_EXPRESSION = re.compile(rf"\bmainline\[|\blen\(mainline|\.({_CARD_ONLY_HERE})\b")


class Source:
    """A text with its syntax tree. Code fences and a common indentation do no harm."""

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST_RULE:
            raise RuleError(f"a rule has at most {LONGEST_RULE:,} characters")
        self._rows = _unfenced(text).replace("\xa0", " ").split("\n")
        self._starts = [0, *accumulate(len(row) + 1 for row in self._rows)]
        code = (row for row in self._rows if row.strip() and not row.lstrip().startswith("#"))
        self._added_rows = int(next(code, "").startswith((" ", "\t")))
        self.tree = self._parsed()
        self.nodes = [*ast.walk(self.tree)]

    def _parsed(self) -> ast.Module:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse("if 1:\n" * self._added_rows + "\n".join(self._rows))
        except SyntaxError as error:
            row = self._row(error.lineno or 1)
            at = self._starts[row] + min(max((error.offset or 1) - 1, 0), len(self._rows[row]))
            reason = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
            raise RuleError(f"this is not valid Python: {reason}", at) from None
        except (RecursionError, MemoryError):
            raise RuleError("this Python nests too deeply") from None
        except ValueError:
            raise RuleError("this Python holds a character that is not text") from None
        if self._added_rows:
            block, *rest = tree.body
            assert isinstance(block, ast.If)
            if rest or block.orelse:
                at = self.place([*block.orelse, *rest][0])
                raise RuleError("this line is indented less than the first", at)
            tree.body = block.body
        return tree

    def _row(self, line: int) -> int:
        return min(max(line - 1 - self._added_rows, 0), len(self._rows) - 1)

    def place(self, node: ast.AST) -> int | None:
        """Where in the text the node starts. Nodes that we made up have no place."""
        if not isinstance(node, ast.expr | ast.stmt) or not hasattr(node, "lineno"):
            return None
        row = self._row(node.lineno)  # `ast` counts a column in bytes
        before = self._rows[row].encode(errors="replace")[: node.col_offset]
        return self._starts[row] + len(before.decode(errors="ignore"))

    @cached_property
    def rank_names(self) -> list[str]:
        """What `.rank_name` gives: "King" if the text names such a rank in full, and else "K"."""
        texts = (node.value for node in self.nodes if isinstance(node, ast.Constant))
        if not any(isinstance(text, str) and text.lower() in RANK_WORDS for text in texts):
            return [*RANKS]
        return [WORD_FOR_RANK.get(rank, str(rank)).title() for rank in range(1, 14)]


@lru_cache(maxsize=1)
def source_of(text: str) -> Source:
    """A text is parsed once, though it is first sniffed and then read."""
    return Source(text)


def _unfenced(text: str) -> str:
    """The text with its Markdown fence blanked out, so that places stay as they were."""
    inner = text.strip()
    opening = re.match(r"`{3,} ?(?i:python3?\b|py\b)?|`", inner)
    if not opening or not inner.endswith("`"):
        return text
    start, code = text.index("`") + opening.end(), inner[opening.end() :].rstrip("`")
    return re.sub(".", " ", text[:start]) + code


def looks_like_python(body: str) -> bool:
    """Whether the text is evidently meant as Python, though it may have mistakes.

    >>> looks_like_python("return card.rank > mainline[-1].rank and")
    True
    >>> looks_like_python("card.rank % 2 == 0"), looks_like_python("card.rank % 2 is even")
    (True, False)
    >>> looks_like_python("a higher card than mainline[-1]")
    False
    """
    if re.match(r"\s*`{3,} ?(?i:py)", body):
        return True
    try:
        nodes = source_of(body).nodes
    except RuleError:
        return _has_python_pieces(_unfenced(body[:LONGEST_RULE]))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    used = {name.id for name in names}
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    if any(isinstance(node, ast.Return | ast.FunctionDef | ast.Lambda) for node in nodes):
        return True
    if _EXPRESSION.search(re.sub("#.*", "", body)):
        return True
    # What is left may be our own language with a slip in it, which has words of its own.
    if used - own - _SHARED_WORDS - _BUILT_INS:
        return False
    return "mainline" in used or ("card" in used and any(map(_is_python_only, nodes)))


def _is_python_only(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr() | ast.BitXor(), right):
            return isinstance(left, ast.Compare) and isinstance(right, ast.Compare)
        case ast.BinOp(_, sign):
            return isinstance(sign, ast.Mod | ast.FloorDiv | ast.Div | ast.Pow)
        case ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Tuple()]) | ast.Compare(ast.Tuple()):
            return True
        case ast.Compare(_, signs):  # `a == b | c == d` is a slip for `or`, not a chain
            slips = (part for part in ast.walk(node) if isinstance(part, ast.BitAnd | ast.BitOr))
            return len(signs) > 1 and not any(slips)
        case ast.Call(ast.Name(name)):
            return name in _BUILT_INS
        case ast.Attribute(_, name):
            return name == "symbol"
        case _:
            return isinstance(node, ast.IfExp | ast.comprehension | ast.Call)


def _has_python_pieces(text: str) -> bool:
    rows = [row[:200] for row in re.sub("#.*", "", text).split("\n")]
    if _STATEMENT.search("\n".join(rows)):
        return True
    # Two names in a row are prose.
    words = re.findall(r"\w+|\S", "\n".join(rows))
    is_name = [word.isidentifier() and not keyword.iskeyword(word) for word in words]
    is_marked = _EXPRESSION.search(text) or re.search(r"(?m)^[ \t]*return\b", text)
    return bool(is_marked) and (True, True) not in pairwise(is_name)
