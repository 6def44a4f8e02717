"""Finds the labelled lines of a language model's answer, such as `MOVE: 5H`."""

import re
from textwrap import dedent
from typing import NamedTuple

NAMES = "MOVE|GUESS|HYPOTHESIS|TENTATIVE[ _]RULE|CONFIDENCE|(?-i:RULE)"
# What may stand before a label that opens its line: a list's number, marks, tags, and "My final".
_OPENING = re.compile(r"(?:\d+[.)]|</?\w+>|[\W_])*(?:(?:my|final)\s+)*[*_`]*", re.IGNORECASE)
# A blank line ends a value, unless code goes on after it. So does a closing tag or fence.
_CODE_GOES_ON = r"[ \t]+\S|return\b|(?:if|elif|else|for)\b.*:|\w+ = "
_END = re.compile(rf"\n\s*\n(?!{_CODE_GOES_ON})|</[A-Za-z]\w*>|\n```\s*\n")
# A line such as "in Python:" may lead up to the block.
_FENCED = re.compile(
    rf"(?:(?:(?!{NAMES}|none)[^\n`])*:)?[\s*_]*(```|~~~)(?:\w*[^\S\n]*\n)?(.*?)\1",
    re.DOTALL | re.IGNORECASE,
)
# A label as a tag, as a heading, or before a dash or the like.
_WITHOUT_A_COLON = re.compile(
    rf"<(?P<tag>{NAMES})>"
    r"|^(?![ \t]*(?-i:[a-z]))"  # such a line may be code
    r"(?P<opening>(?:\d\.|[ \t#>*_-]|my |final ){0,20})"
    rf"(?P<label>{NAMES})[*_]*(?:[ \t]*$| +(?:[-–—=→]|[-=]>) )",
    re.IGNORECASE | re.MULTILINE,
)
_QUOTED = re.compile(r"""(["'])((?:(?!\1).)*)\1""", re.DOTALL)


class Line(NamedTuple):
    """A label and what follows it: a block of code, or else all up to a blank line or a label.

    One that is `deliberate` opens its line, or is in capitals, or follows such a one on its line.
    Any other may be a passing remark, as in "my last wrong guess: reds". The lines of one `block`
    have no other text between them.
    """

    label: str  # as it is written
    value: str
    start: int
    deliberate: bool
    block: int


def labelled_lines(answer: str, names: str = NAMES) -> list[Line]:
    """In the order in which they stand.

    >>> [line[:2] for line in labelled_lines("**GUESS:** `card.color == 'red'`. MOVE: 5H")]
    [('GUESS', "card.color == 'red'"), ('MOVE', '5H')]
    """
    uses, lines, block, read_up_to = _uses(answer, names), list[Line](), 0, 0
    for place, (use, deliberate) in enumerate(uses):
        if use.start() < read_up_to:  # inside a block of code
            continue
        between = answer[read_up_to : use.start()].strip()
        if not all(map(_OPENING.fullmatch, between[-200:].splitlines())):
            block += 1
        if fenced := _FENCED.match(answer, use.end()):
            value, read_up_to = dedent(fenced[2]).strip(), fenced.end()
        else:
            following = (later.start() for later, counts in uses[place + 1 :] if counts)
            text = _own_text(answer[use.end() : next(following, len(answer))])
            value = unadorned(text)
            # What follows a passing remark is still prose, and may hold the next label.
            read_up_to = use.end() + (len(text) if deliberate else 0)
        lines.append(Line(use[1], value, use.start(), deliberate, block))
    return lines


def with_colons(answer: str) -> str:
    """Gives a colon to each label that is set off in another way, unless it has one elsewhere.

    >>> with_colons("## Move\\nA red one.\\nMOVE: 5H\\nGUESS - only reds")
    '## Move\\nA red one.\\nMOVE: 5H\\nGUESS: only reds'
    """
    if not _WITHOUT_A_COLON.search(answer):
        return answer
    have_one = {use[1].upper() for use, deliberate in _uses(answer, NAMES) if deliberate}

    def rewritten(found: re.Match[str]) -> str:
        label = found["label"] or found["tag"].upper()  # in capitals, it counts as deliberate
        return found[0] if label.upper() in have_one else f"{found['opening'] or ''}{label}: "

    return _WITHOUT_A_COLON.sub(rewritten, answer)


def _uses(answer: str, names: str) -> list[tuple[re.Match[str], bool]]:
    """The last few hundred, as a model may repeat itself without end. A table's cell counts too."""
    label = rf"(?<![A-Za-z])({names})(?:[ _](?:rule|level)| ?\(\w+\))?[*_`]* *(?:[:：]|\|(?= ))"
    uses: list[tuple[re.Match[str], bool]] = []
    for use in list(re.finditer(label, answer, re.IGNORECASE))[-300:]:
        start = answer.rfind("\n", 0, use.start()) + 1
        before = answer[start : use.start()]
        runs_on = bool(uses) and uses[-1][1] and uses[-1][0].start() >= start
        deliberate = (
            use[1].isupper()
            or (len(before) < 40 and _OPENING.fullmatch(before))
            or (runs_on and re.search(r"[,;.|][\s*_`]*$", before[-10:]))
        )
        uses.append((use, bool(deliberate)))
    return uses


def _own_text(text: str) -> str:
    """Up to a blank line, and without what opens the line of the next label."""
    start = len(text) - len(text.lstrip(" \t\n*_"))
    if end := _END.search(text, start):
        return text[: end.start()]
    body, _, last = text.rpartition("\n")
    return body if body and len(last) < 40 and _OPENING.fullmatch(last) else text


def code_block(text: str) -> str | None:
    """What is inside the block that the text opens with, if it opens with one."""
    fenced = _FENCED.match(text)
    return dedent(fenced[2]).strip() if fenced else None


def first_line(text: str) -> str:
    return unadorned(text.partition("\n")[0])


def unadorned(text: str) -> str:
    """Without the model's emphasis, or quotes round it all. Python's own quotes stay."""
    text = text.lstrip(" \t\r\n*`|").removeprefix("__").lstrip(" *`").rstrip(" \t\r\n.,;*_`|")
    in_quotes = _QUOTED.fullmatch(text)
    return in_quotes[2].strip(" .`") if in_quotes else text
