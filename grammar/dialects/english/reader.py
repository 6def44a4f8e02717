"""From English to its readings.

1. The text is cut into words, and small typos are mended (`words.py`, `spelling.py`).
2. Asides in brackets are lifted out (`asides.py`).
3. Each sentence is parsed in every way, and each parse has a meaning and a cost (`parsing.py`).
4. From the cheapest on, the holes are filled (`pronouns.py`, `completion.py`) and the statements
   are added up (`statements.py`), until some make sense as a rule.
5. Those must agree with the asides. Of several, those with idle parts go, and equal ones merge.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ....support.errors import quoted
from ...analysis.explore import Budget
from ...errors import NotUnderstood
from ...language import syntax as s
from ...language.parser import parse as parse_language
from ...language.printer import show
from ...language.syntax import FALSE, TRUE, Call, Node, Word
from . import advice
from .asides import Aside, agrees, lifted
from .completion import completed_statements
from .errors import UNSAID, TooIntricate, Unsaid
from .holes import CARD, NUMBER_CARD, OTHER, SUBJECTS, mentions
from .joining import items
from .meaning import Judge, proved_equal
from .parsing import first_misfit, parse
from .pronouns import settled
from .relations import wrapped
from .spelling import spellings
from .statements import PERMISSIONS, STOP, combined
from .templates import evaluated
from .tidying import tidied
from .words import Token, tokens

LONGEST_TEXT = 5_000
MOST_READINGS = 8
_WORK = 130_000  # about a second
_MOST_PARSES = 200
_WIDEST_MARGIN = (
    3  # beyond this, a parse is too far-fetched to stand in for one that makes no sense
)
_WRAPS = Word("wraps")


class Reading(NamedTuple):
    test: Node
    judge: Judge
    in_doubt: bool = False  # it is one way to group a mix of "and" and "or"

    @property
    def tree(self) -> Node:
        parts = s.chain(tidied(self.test), "and")
        has_cases = any(isinstance(part, s.If) for part in parts)
        if parts == [TRUE] and any(isinstance(p, s.Starter) for p in self.judge.preamble):
            has_cases = True
        sentences = parts if has_cases else [s.joined("and", parts)]
        return s.sentences(*map(tidied, self.judge.preamble), *sentences)


def readings_of(text: str) -> list[Node]:
    """One syntax tree, or several that differ in meaning. With none, it raises `NotUnderstood`.

    >>> [show(tree) for tree in readings_of("not red or even")]
    ['card is not {red, even}', 'card is not red or card is even']
    """
    if len(text.strip()) > LONGEST_TEXT:
        raise NotUnderstood(f"a rule in English has at most {LONGEST_TEXT:,} characters")
    words, budget = tokens(text), Budget(_WORK)
    try:
        readings = _distinct(_of_every_spelling(words, text, budget), budget)
    except RecursionError:
        raise TooIntricate from None
    except NotUnderstood as error:
        error.advice = error.advice or advice.near_phrase(words)
        raise
    return [parse_language(show(reading.tree)) for reading in readings]


def _of_every_spelling(words: Sequence[Token], text: str, budget: Budget) -> list[Reading]:
    readings: list[Reading] = []
    errors: list[NotUnderstood] = []
    for spelt in spellings(words):
        try:
            readings += _of_words(spelt, text, budget)
        except TooIntricate:
            raise
        except NotUnderstood as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    return readings


def _of_words(words: Sequence[Token], text: str, budget: Budget) -> list[Reading]:
    kept, asides = lifted(words, budget)
    by_cost: dict[int, list[list[Node]]] = defaultdict(list)
    for said, cost in _parses(kept, text, budget):
        # "The same suit or rank as the starter" compares both with the starter.
        cost += any(mentions(each, OTHER) for each in said)
        # "Two higher, and ace follows king" is a ring of ranks, not a case about kings.
        cost -= _WRAPS in said
        by_cost[cost].append(said)
    for cost in range(min(by_cost), min(by_cost) + _WIDEST_MARGIN + 1):
        readings: list[Reading] = []
        gaps: list[Unsaid] = []
        for said in by_cost[cost]:
            try:
                readings += _agreeing(said, asides, text, budget)
            except Unsaid as gap:
                gaps.append(gap)
        if readings:
            return readings
        if gaps:  # a dearer parse would only be a way round the gap
            raise gaps[0]
    raise NotUnderstood("the words are known, but together they make no rule")


def _parses(words: Sequence[Token], text: str, budget: Budget) -> list[tuple[list[Node], int]]:
    """The statements of the whole text, in each way that its sentences can be parsed."""
    parses: list[tuple[list[Node], int]] = [([], 0)]
    for sentence in _sentences(words):
        meanings = parse(sentence, "sentence", budget)
        if not meanings:
            place = len(sentence)
            with suppress(TooIntricate):
                place = first_misfit(sentence, "sentence", budget)
            raise advice.stuck(sentence, place, text)
        parses = [
            ([*said, *items(meaning), STOP], cost + more)
            for said, cost in parses
            for meaning, more in meanings.items()
        ]
        parses.sort(key=lambda parse: parse[1])
        if len(parses) > _MOST_PARSES:  # drop the dearest, but never some of those that tie
            parses = [each for each in parses if each[1] < parses[_MOST_PARSES][1]]
        if not parses:
            raise TooIntricate
    if not parses[0][0]:
        raise NotUnderstood("the rule is empty")
    return parses


def _sentences(words: Sequence[Token]) -> Iterator[list[Token]]:
    sentence: list[Token] = []
    for word in words:
        if word.text != ".":
            sentence.append(word)
        elif sentence:
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def _agreeing(said: list[Node], asides: list[Aside], text: str, budget: Budget) -> list[Reading]:
    """The readings of one parse. It is an error if it has some, and none agrees with an aside."""
    high = [s.AcesHigh() for aside in asides if s.AcesHigh() in items(aside.meanings[0])]
    claims = [each.arguments[0] for each in said if _is(each, "aside")]
    said = [*high, *(each for each in said if not _is(each, "aside"))]
    readings = [reading for filled in settled(said) for reading in _readings(filled, budget)]
    permits = any(
        _is(each, name) and TRUE not in s.children(each) for each in said for name in PERMISSIONS
    )
    whole = s.List(tuple(said))
    if permits or mentions(whole, *SUBJECTS):
        readings = [reading for reading in readings if not _has_nonsense(reading)]
    if permits or (mentions(whole, *SUBJECTS) and not mentions(whole, CARD, TRUE)):
        readings = [reading for reading in readings if not _is_empty(reading)]
    for claim in claims:
        readings = [reading for reading in readings if agrees(claim, reading.test, reading.judge)]
    for aside in asides:
        if readings and not (readings := [r for r in readings if _fits(aside, r)]):
            typed = quoted(advice.typed(aside.words, text))
            reason = f"{typed} does not say the same as the words before it"
            raise Unsaid(
                reason, aside.words[0].at, "Take it out, or make it a sentence of its own."
            )
    if all(mentions(s.List(tuple(said)), word) for word in (NUMBER_CARD, Word("face"))):
        # Beside face cards, the number cards are all the others.
        readings = [
            r for r in readings if s.Unary("not", Word("face")) in s.walk(r.test)
        ] or readings
    return readings


def _is(node: Node, name: str) -> bool:
    return isinstance(node, Call) and node.name == name


def _fits(aside: Aside, reading: Reading) -> bool:
    return any(agrees(meaning, reading.test, reading.judge) for meaning in aside.meanings)


def _has_nonsense(reading: Reading) -> bool:
    """Whether it compares a thing with itself, or has a case that never arises."""
    return any(
        (isinstance(part, s.Binary) and part.operator in s.COMPARISONS and part.left == part.right)
        or (isinstance(part, s.If) and reading.judge.is_impossible(part.condition))
        for part in s.walk(reading.test)
    )


def _is_empty(reading: Reading) -> bool:
    """Loose words that come to "anything" or "nothing" were not meant in that way."""
    test, judge, _ = reading
    is_plain = test in (TRUE, FALSE)
    return not is_plain and (judge.equal(test, TRUE) or judge.is_impossible(test))


def _readings(said: Sequence[Node], budget: Budget) -> Iterator[Reading]:
    """For statements that have no holes left."""
    definitions = [each.arguments for each in said if _is(each, "definition")]
    names = {name.text: value for name, value in definitions if isinstance(name, Word)}
    in_doubt = any(_is(node, "in_doubt") for node in s.walk(s.List(tuple(said))))
    said = completed_statements(said, names)
    preamble: list[Node] = [s.AcesHigh()] if s.AcesHigh() in said else []
    judge = Judge(preamble, budget)
    actions = {
        "nested": lambda inner: combined(items(inner), judge),
        "term": lambda term, _: [term],
    }
    statements: list[Node] = []
    for each in said:
        if _is(each, "definition") or isinstance(each, s.Starter):
            *name, value = s.children(each)
            values = evaluated(value, actions)
            if len(values) != 1:
                return
            preamble.append(s.Let(show(name[0]), values[0]) if name else s.Starter(values[0]))
        elif not (_is(each, "remark") or isinstance(each, s.AcesHigh)):
            statements.append(each)
    if not any(isinstance(each, Call) for each in statements):
        statements += [Call("must", (TRUE,)) for part in preamble if isinstance(part, s.Starter)][
            :1
        ]
    for listed in evaluated(s.List(tuple(statements)), actions):
        for test in combined(items(listed), judge):
            for final in wrapped(test) if _WRAPS in statements else [test]:
                final = evaluated(final, {"any_value": lambda _: [TRUE]})[0]
                for node in s.walk(s.List((*preamble, final))):
                    if _is(node, "missing"):
                        raise Unsaid(UNSAID[show(s.children(node)[0])])
                if judge.rule(final):
                    yield Reading(final, judge, in_doubt)


def _distinct(readings: Sequence[Reading], budget: Budget) -> list[Reading]:
    """One reading for each meaning, without those that have more idle parts than another."""
    worded = {reading.tree: reading for reading in readings}
    groups: list[list[Reading]] = []
    for _, reading in sorted(worded.items(), key=lambda pair: s.size(pair[0])):
        rule = reading.judge.rule(reading.test)
        for group in groups:
            other = group[0].judge.rule(group[0].test)
            if rule and other and proved_equal(rule, other, budget):
                group.append(reading)
                break
        else:
            groups.append([reading])
    if len(groups) > 1 and not any(reading.in_doubt for reading in readings):
        idle = [min(judge.idle_parts(test) for test, judge, _ in group) for group in groups]
        groups = [group for group, count in zip(groups, idle, strict=True) if count == min(idle)]
    if len(groups) > MOST_READINGS:
        raise TooIntricate
    return [group[0] for group in groups]
