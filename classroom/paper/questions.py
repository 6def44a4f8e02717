"""What a dealer must know of the layout, to tell which cards a rule accepts next."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias

from ...grammar.analysis.card_sets import quality_of
from ...grammar.cards import ALL, DECK, Mask, cards_in, labels, mask_of
from ...grammar.core.registers import MISSING, Back, Candidate, Look, Nth, Reading
from ...grammar.core.terms import Apply, Const, Term, look_of, ordered, table_of
from ...grammar.language import syntax as s
from ...grammar.language.english import card_at, listed, quality
from ...grammar.language.english.clauses import Speaker
from ...grammar.language.english.spelling_out import spelt_out
from ...grammar.language.kinds import SINGLE, Kind, name_of
from ...grammar.rule import Rule

Answer: TypeAlias = tuple[Reading, ...]  # the value of each of a question's terms
UNKNOWN = "unknown"


def in_words(cards: Mask) -> str:
    if cards in (0, ALL):
        return "any card" if cards else "no card"
    return labels(cards_in(cards)) if cards.bit_count() <= 3 else quality(quality_of(cards))


@dataclass(frozen=True)
class WhichCard:
    """One card of the line. The terms are all that the rule reads of it."""

    place: int  # from the starter, or below 0 from the end
    terms: tuple[Term, ...]

    @property
    def title(self) -> str:
        return "The last accepted card" if self.place == -1 else card_at(self.place).capitalize()

    def words(self, answers: Collection[Answer]) -> str:
        looks = list(zip(*map(table_of, self.terms), strict=True))
        cards = mask_of(card for card in DECK if looks[card.index] in answers)
        # Once the starter is down, there is a first card and a last.
        if abs(self.place) == 1 or looks[MISSING] not in answers:
            return in_words(cards)
        return f"{in_words(cards)}; or not there yet" if cards else "not there yet"


@dataclass(frozen=True)
class WhichValue:
    """A part of the rule in which the card in play has no say, such as a count."""

    title: str
    kind: Kind
    terms: tuple[Term]

    def words(self, answers: Collection[Answer]) -> str:
        known = sorted(value for (value,) in answers if value is not None)
        if self.kind is Kind.TRUTH:
            said = ["yes" if value else "no" for value in known]
        elif self.kind is Kind.NUMBER:
            said = _in_ranges(known)
        else:
            said = [name_of(self.kind, value) for value in known]
        return listed([*said, UNKNOWN] if (None,) in answers else said, "or")


Question: TypeAlias = WhichCard | WhichValue


def questions_for(rule: Rule) -> list[Question] | None:
    """Their answers and the card settle the verdict. It is None if some have no words."""
    verdict = rule.compiled.verdict
    with_card: set[Term] = set()
    for term in ordered([verdict]):
        parts = term.arguments if isinstance(term, Apply) else ()
        if isinstance(look_of(term), Candidate) or with_card.intersection(parts):
            with_card.add(term)

    # Go down from the verdict, and stop at the first parts that can be asked about.
    nodes, wanted = _nodes_by_term(rule), {verdict}
    looks: dict[int, list[Term]] = {}
    values: list[Question] = []
    for term in reversed(ordered([verdict])):
        look = look_of(term)
        if term not in wanted or isinstance(term, Const) or isinstance(look, Candidate):
            continue
        if place := _place(look):
            looks.setdefault(place, []).append(term)
        elif term in nodes and term not in with_card:
            node, definitions = nodes[term]
            kind = rule.compiled.values[id(node)].kind
            values.append(WhichValue(_title(node, definitions), kind, (term,)))
        elif isinstance(term, Apply):
            wanted.update(term.arguments)
        else:
            return None
    return [*values, *(WhichCard(place, tuple(looks[place])) for place in sorted(looks))]


def _place(look: Look | None) -> int | None:
    if isinstance(look, Back):
        return -look.depth
    return look.position if isinstance(look, Nth) else None


def _nodes_by_term(rule: Rule) -> dict[Term, tuple[s.Node, list[s.Node]]]:
    """The first part of the rule that has each meaning, and the definitions before that part."""
    found: dict[Term, tuple[s.Node, list[s.Node]]] = {}
    definitions: list[s.Node] = []
    for statement in s.statements(rule.tree):
        for node in s.walk(statement):
            value = rule.compiled.values.get(id(node))
            if value and value.kind in SINGLE and not value.about_it:
                found.setdefault(value.term, (node, definitions))
        if isinstance(statement, s.Let | s.AcesHigh):
            definitions = [*definitions, statement]
    return found


def _title(node: s.Node, definitions: Sequence[s.Node]) -> str:
    """In the words that the rule's English would define it with."""
    *_, spelt, _ = spelt_out(s.Sentences((*definitions, s.Let("the answer", node), s.TRUE)))
    assert isinstance(spelt, s.Let)
    speaker = Speaker()
    speaker.own = {part.name for part in definitions if isinstance(part, s.Let)}
    words = speaker.definition(spelt.value).removeprefix("that ")
    return words[0].upper() + words[1:]


def _in_ranges(numbers: Sequence[int]) -> list[str]:
    """
    >>> _in_ranges([1, 2, 4, 5, 6])
    ['1', '2', '4 to 6']
    """
    said = []
    # Along a run of consecutive numbers, a number less its place stays the same.
    for _, places in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in places]
        said += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return said
