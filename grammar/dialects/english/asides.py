"""Words in brackets that say a thing again: "a face card (J, Q or K)".

An aside is lifted out and read by itself. A reading then stands only if the aside agrees with it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...analysis.explore import Budget
from ...language import syntax as s
from ...language.syntax import Binary, Call, If, Node, Unary, Word
from .actions import Action
from .completion import completed
from .holes import (
    CARD,
    IT,
    LAST,
    STARTER,
    mentions,
    put,
)
from .meaning import Judge
from .parsing import parse
from .phrases import items
from .pronouns import plain
from .statements import PERMISSIONS, combined
from .templates import evaluated
from .words import Token

_BELONGS_TO_THE_SENTENCE = Word("belongs")  # such as "(wrapping round)"

_PLAINLY: dict[str, Action] = {
    "without": lambda kind, exception: [Binary("and", kind, Unary("not", exception))],
    "allowed": lambda test: [test],
}


class Aside(NamedTuple):
    words: Sequence[Token]
    meanings: list[Node]

    def fits(self, test: Node, judge: Judge) -> bool:
        return any(agrees(meaning, test, judge) for meaning in self.meanings)


def lifted(words: Sequence[Token], budget: Budget) -> tuple[list[Token], list[Aside]]:
    """The words without their asides, and the asides. Other brackets group, and stay."""
    kept: list[Token] = []
    asides: list[Aside] = []
    for stretch in _stretches(words):
        if len(stretch) > 2 and kept and not _is_needed(kept, stretch, budget):
            meanings = parse(stretch[1:-1], "aside", budget)
            if meanings and _BELONGS_TO_THE_SENTENCE not in meanings:
                least = min(meanings.values())
                likely = [m for m, cost in meanings.items() if cost == least or len(items(m)) == 1]
                asides.append(Aside(stretch, likely))
                continue
        kept += stretch
    return kept, asides


def _stretches(words: Sequence[Token]) -> Iterator[list[Token]]:
    """Each word alone, or with all that its brackets hold."""
    stretch: list[Token] = []
    depth = 0
    for word in words:
        stretch.append(word)
        depth += (word.text == "(") - (word.text == ")")
        if depth <= 0:
            yield stretch
            stretch, depth = [], 0
    yield from ([word] for word in stretch)


def _is_needed(before: Sequence[Token], bracket: Sequence[Token], budget: Budget) -> bool:
    """Whether the words before a bracket need it: "either (…", "low (…", "ace (1)"."""
    if parse([before[-1], *bracket], "rank", budget):
        return True
    return any(parse(before[-n:], "before_brackets", budget) for n in (1, 2))


def agrees(aside: Node, test: Node, judge: Judge) -> bool:
    """Whether the aside says again what a part of the test says, or follows from the test."""
    (whole,) = evaluated(completed(plain(s.List(items(aside))), {}), _PLAINLY)
    said = items(whole)
    if any(isinstance(each, Call) and each.name == "rest" for each in said):
        return any(judge.equal(whole, test) for whole in combined(said, judge))
    return all(_agrees(each, test, judge) for each in said)


def _agrees(statement: Node, test: Node, judge: Judge) -> bool:
    if isinstance(statement, s.AcesHigh):
        return statement in judge.preamble
    if not isinstance(statement, Call):
        return statement == Word("stop")
    name, claim = statement.name, statement.arguments[0]
    if name == "after_but":
        return _agrees(claim, test, judge)
    if name == "remark":
        return True
    if name == "case":
        claim = If(*statement.arguments)
        if judge.excludes(claim.condition, test):  # it would follow, but only as nothing fits
            return False
    elif name in ("forbid", "ban"):
        claim = Unary("not", claim)
    elif name not in ("must", "also", *PERMISSIONS):
        return False
    if name in ("also", *PERMISSIONS):
        follows = judge.implies(claim, test)
    else:  # A wider list follows too, but "face cards (J, Q, K, A)" is a disagreement.
        follows = (name in ("case", "forbid", "ban") or _denies(claim)) and judge.implies(
            test, claim
        )
    return follows or any(judge.equal(part, claim) for part in _parts(test))


def _denies(claim: Node) -> bool:
    return all(isinstance(part, Unary) for part in s.chain(claim, "and"))


def _parts(test: Node) -> list[Node]:
    """The tests inside a test, each also as it would be said of the card."""
    found: list[Node] = []
    for node in s.walk(test):
        match node:
            case Binary("is", subject, quality) if subject != CARD:
                found += [node, Binary("is", CARD, quality)]
            case Binary("+" | "-" | "*" | "mod" | "div") | Unary("-"):
                continue
            case Binary() | Unary() | If() | s.Repeats() | Call("any" | "all"):
                as_card = put(node, dict.fromkeys((LAST, STARTER, IT), CARD))
                found += [node] if mentions(node, CARD) else [node, as_card]
            case _:
                continue
    return list(dict.fromkeys(found))
