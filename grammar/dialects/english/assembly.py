"""From the statements of one parse to the rules that they may make."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...analysis.explore import Budget
from ...language import syntax as s
from ...language.printer import show
from ...language.syntax import TRUE, Binary, Call, Node, Unary, Word
from ...rule import Rule
from .actions import Action
from .actions.numbers import wrapped
from .asides import Aside, agrees
from .completion import completed_statements
from .errors import UNSAID, Unsaid
from .holes import (
    NUMBER_CARD,
    SUBJECTS,
    mentions,
)
from .meaning import Judge
from .phrases import is_call, items
from .pronouns import WITH_THE_ACE, settled
from .reach import with_every_reach
from .sense import compares_with_itself, is_literal, makes_sense
from .statements import combined
from .templates import evaluated
from .tidying import tidied
from .words import Token

WRAPS = Word("wraps")


class Reading(NamedTuple):
    test: Node
    rule: Rule
    judge: Judge
    in_doubt: bool  # it is one of several that people may well mean, idle parts or not
    is_last_resort: bool = False  # it stands only if an aside rules out the others

    @property
    def tree(self) -> Node:
        """As an author would write it: each case is a sentence."""
        parts = s.chain(tidied(self.test), "and")
        has_cases = any(isinstance(part, s.If) for part in parts)
        sentences = parts if has_cases else [s.joined("and", parts)]
        return s.sentences(*map(tidied, self.judge.preamble), *sentences)


def assembled(
    said: Sequence[Node], asides: Sequence[Aside], words: Sequence[Token], budget: Budget
) -> list[Reading]:
    """Raises `Unsaid` if the statements leave out something that a rule needs."""
    claims = [each.arguments[0] for each in said if is_call(each, "aside")]
    aces_high = [s.AcesHigh() for aside in asides if s.AcesHigh() in items(aside.meanings[0])]
    said = [*aces_high, *(each for each in said if not is_call(each, "aside"))]
    literal, has_pronouns = is_literal(said, words), mentions(s.List(tuple(said)), *SUBJECTS)
    readings = [
        reading
        for statements in ([said] if literal else with_every_reach(said))
        for filled in settled(statements)
        for reading in _readings(filled, Judge([], budget, literal))
        if literal or makes_sense(reading.test, reading.judge)
        if not (has_pronouns and compares_with_itself(reading.test))
        if all(agrees(claim, reading.test, reading.judge) for claim in claims)
    ]
    if all(mentions(s.List(tuple(said)), word) for word in (NUMBER_CARD, Word("face"))):
        # Beside face cards, the number cards are all the others.
        return [r._replace(is_last_resort=WITH_THE_ACE not in s.walk(r.test)) for r in readings]
    return readings


def _readings(said: Sequence[Node], judge: Judge) -> Iterator[Reading]:
    """For statements that have no holes left. Their definitions go into the judge's preamble."""
    in_doubt = any(is_call(node, "in_doubt") for node in s.walk(s.List(tuple(said))))
    definitions = [each.arguments for each in said if is_call(each, "definition")]
    said = completed_statements(said, {show(name): value for name, value in definitions})
    _check_complete(s.List(tuple(said)))
    actions = _late_actions(judge)
    judge.preamble += [s.AcesHigh()] if s.AcesHigh() in said else []
    statements: list[Node] = []
    for each in said:
        if is_call(each, "definition") or isinstance(each, s.Starter):
            *name, value = s.children(each)
            values = evaluated(value, actions)
            if len(values) != 1:
                return
            judge.preamble.append(s.Let(show(name[0]), values[0]) if name else s.Starter(values[0]))
        elif not (is_call(each, "remark") or isinstance(each, s.AcesHigh)):
            statements.append(each)
    if any(isinstance(part, s.Starter) for part in said) and not any(map(s.children, statements)):
        statements.append(Call("must", (TRUE,)))
    for listed in evaluated(s.List(tuple(statements)), actions):
        for whole in combined(items(listed), judge):
            (whole,) = evaluated(whole, {"any_value": lambda _: [TRUE], "allowed": lambda x: [x]})
            _check_complete(whole)
            for test in wrapped(whole) if WRAPS in statements else [whole]:
                if rule := judge.rule(test):
                    yield Reading(test, rule, judge, in_doubt)


def _late_actions(judge: Judge) -> dict[str, Action]:
    """Those that need to know what their parts mean."""

    def without(kind: Node, exception: Node) -> list[Node]:
        # "Black cards, apart from the queen of hearts" takes nothing out: it meant something else.
        takes_nothing = judge.excludes(exception, kind)
        return [] if takes_nothing else [Binary("and", kind, Unary("not", exception))]

    return {
        "nested": lambda inner: combined(items(inner), judge),
        "term": lambda term, _: [term],
        "without": without,
    }


def _check_complete(tree: Node) -> None:
    for node in s.walk(tree):
        if is_call(node, "missing"):
            raise Unsaid(UNSAID[show(node.arguments[0])])
