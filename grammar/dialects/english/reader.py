"""From English to its readings.

1. The text is cut into words, and small typos are mended (`words.py`, `spelling.py`).
2. Asides in brackets are lifted out (`asides.py`).
3. Each sentence is parsed in every way, and each parse has a meaning and a cost (`parsing.py`).
4. From the cheapest on, each parse is made into rules (`assembly.py`), until some make sense and
   agree with the asides.
5. Of several, equal ones merge, and those with idle parts go.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ....support.errors import quoted
from ...analysis.explore import Budget
from ...errors import NotUnderstood
from ...language import syntax as s
from ...language.parser import parse as parse_language
from ...language.printer import show
from ...language.syntax import Node, Word
from . import advice
from .asides import Aside, lifted
from .assembly import WRAPS, Reading, assembled
from .errors import TooIntricate, Unsaid
from .holes import (
    LAST,
    NUMBER_CARD,
    OTHER,
    mentions,
)
from .meaning import proved_equal
from .parsing import WIDEST_MARGIN, first_misfit, parse
from .phrases import items
from .pronouns import named_cards
from .spelling import spellings
from .statements import STOP
from .words import Token, tokens

LONGEST_TEXT = 5_000
MOST_READINGS = 8
_WORK = 125_000  # about a second
_MOST_PARSES = 200


def readings_of(text: str) -> list[Node]:
    """One syntax tree, or several that differ in meaning. With none, it raises `NotUnderstood`.

    >>> [show(tree) for tree in readings_of("not red or even")]
    ['card is not {red, even}', 'card is not red or card is even']
    """
    if len(text.strip()) > LONGEST_TEXT:
        raise NotUnderstood(f"a rule in English has at most {LONGEST_TEXT:,} characters")
    words, budget = tokens(text), Budget(_WORK)
    try:
        readings = _distinct(_of_the_best_spellings(words, text, budget), budget)
        return [parse_language(show(reading.tree)) for reading in readings]
    except RecursionError:
        raise TooIntricate from None
    except NotUnderstood as error:
        error.advice = error.advice or advice.near_phrase(words)
        raise


def _of_the_best_spellings(words: Sequence[Token], text: str, budget: Budget) -> list[Reading]:
    by_cost: dict[int, list[Reading]] = defaultdict(list)
    errors: list[NotUnderstood] = []
    for spelt in spellings(words):
        try:
            cost, readings = _cheapest(spelt, text, budget)
            by_cost[cost] += readings
        except TooIntricate:
            raise
        except NotUnderstood as error:
            errors.append(error)
    if not by_cost:
        raise errors[0]
    return by_cost[min(by_cost)]


def _cheapest(words: Sequence[Token], text: str, budget: Budget) -> tuple[int, list[Reading]]:
    kept, asides = lifted(words, budget)
    by_cost: dict[int, list[list[Node]]] = defaultdict(list)
    for said, cost in _parses(kept, text, budget):
        # "The same suit or rank as the starter" compares both with the starter.
        whole = s.List(tuple(said))
        cost += mentions(whole, OTHER) and any(card != LAST for card in named_cards(whole))
        # "Two higher, and ace follows king" is a ring of ranks, not a case about kings.
        cost -= WRAPS in said
        # Beside face cards, "a red number" is no face card.
        cost -= mentions(whole, NUMBER_CARD) and mentions(whole, Word("face"))
        by_cost[cost].append(said)
    for cost in range(min(by_cost), min(by_cost) + WIDEST_MARGIN + 1):
        readings: list[Reading] = []
        gaps: list[Unsaid] = []
        for said in by_cost[cost]:
            try:
                readings += _agreeing(assembled(said, asides, words, budget), asides, text)
            except Unsaid as gap:
                gaps.append(gap)
        if readings:
            return cost, readings
        if gaps:  # a dearer parse would only be a way round the gap
            raise gaps[0]
    raise NotUnderstood("the words are known, but together they make no rule that can be played")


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
        if not parses or not budget.spend(len(parses) * len(parses[0][0])):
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


def _agreeing(readings: list[Reading], asides: Sequence[Aside], text: str) -> list[Reading]:
    """It is an error if there are readings, and none agrees with an aside."""
    for aside in asides:
        if readings and not (readings := [r for r in readings if aside.fits(r.test, r.judge)]):
            typed = quoted(advice.typed(aside.words, text))
            reason = f"{typed} does not say the same as the words before it"
            raise Unsaid(reason, aside.words[0].at, "Take it out, or make it a sentence.")
    return [reading for reading in readings if not reading.is_last_resort] or readings


def _distinct(readings: Sequence[Reading], budget: Budget) -> list[Reading]:
    """One reading for each meaning, without those that have more idle parts than another."""
    worded = {reading.tree: reading for reading in readings}
    groups: list[list[Reading]] = []
    for _, reading in sorted(worded.items(), key=lambda pair: s.size(pair[0])):
        for group in groups:
            if proved_equal(reading.rule, group[0].rule, budget):
                group.append(reading)
                break
        else:
            groups.append([reading])
        if len(groups) > MOST_READINGS:
            raise TooIntricate
    if len(groups) > 1 and not any(reading.in_doubt for reading in readings):
        idle = [min(each.judge.idle_parts(each.test) for each in group) for group in groups]
        groups = [group for group, count in zip(groups, idle, strict=True) if count == min(idle)]
    return [group[0] for group in groups]
