"""A text as a person gives it, in any dialect: which rules may it mean?"""

import re
from typing import NamedTuple

from .dialects.python import looks_like_python
from .dialects.umbc import looks_like_umbc
from .errors import NotUnderstood, RuleError
from .language.header import Header, split_header
from .rule import Rule, parse_rule, with_plain_lines

# Marks that English has no use for, and openings that are more likely our language than English.
_CODE = re.compile(r"(?:\b(?:card|last|starter|it)|[\])])\.[a-z]|[=!]=|\w[\[(]\S|\.\.\w", re.I)
_OPENING = re.compile(r"\s*(?:if\s+)?(?:(?:card|last|position)\s+(?:is|in|not)|let|line)\b")


class Interpretation(NamedTuple):
    readings: tuple[Rule, ...]  # one, or several that differ in meaning
    in_english: bool = False


def interpretation_of(text: str) -> Interpretation:
    """What `parse_rule` takes has its one meaning. Anything else is read as English.

    If that fails too, the error is that of the dialect which the text looks most like.
    """
    try:
        return Interpretation((parse_rule(text),))
    except RuleError as error:
        as_code = error
    text = with_plain_lines(text)
    try:
        header, body = split_header(text)
    except RuleError:  # "Rule: only hearts"
        header, body = Header(), text
        looks_like_code = "\n" in text.strip()
    else:
        looks_like_code = not body.strip() or bool(_CODE.search(body) or _OPENING.match(body))
    if looks_like_umbc(body) or looks_like_python(body):
        raise as_code
    from .dialects.english.reader import readings_of  # most programs never need it

    try:
        trees = readings_of(body)
    except NotUnderstood as error:
        raise as_code if looks_like_code else error.locate(text) from None
    return Interpretation(tuple(Rule(tree, header) for tree in trees), in_english=True)
