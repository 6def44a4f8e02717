"""Actions that let a meaning through as it is, or refuse it."""

from collections.abc import Iterator

from ....language import syntax as s
from ....language.syntax import Binary, Call, Node, Number, Unary, Word
from ....language.words import RANK_NAMES, is_rank
from ..holes import (
    BEFORE,
    LAST,
    OTHER,
    SILENT,
    mentions,
)
from ..phrases import (
    features,
    is_call,
    unmarked,
)
from .registry import action


@action
def relative(phrase: Node) -> Iterator[Node]:
    """The phrase, if it compares with another card."""
    if mentions(phrase, OTHER, LAST, BEFORE):
        yield phrase


@action
def absolute(phrase: Node) -> Iterator[Node]:
    if not mentions(phrase, OTHER, LAST, BEFORE):
        yield phrase


@action
def explicit(phrase: Node) -> Iterator[Node]:
    """In "every second card is the same colour", the other card need not be the last."""
    if not mentions(phrase, OTHER):
        yield phrase


@action
def of_the_line(phrase: Node) -> Iterator[Node]:
    """A phrase that says how cards follow each other."""
    if mentions(phrase, OTHER, LAST) or not any(unpatterned(phrase)):
        yield phrase


@action
def closed(test: Node) -> Iterator[Node]:
    """A phrase with no list that may have run on into the next phrase."""
    if not any(is_call(part, "open_list") for part in s.walk(test)):
        yield test


@action
def deniable(test: Node) -> Iterator[Node]:
    """ "No jacks, queens, kings" bans them all, but "no kings, red cards" may not."""
    lists = [part for part in s.walk(test) if is_call(part, "open_list")]
    if all(len(features(part)) == 1 for part in lists):
        yield test


@action
def on_ranks(test: Node) -> Iterator[Node]:
    if features(test) <= {"rank"}:
        yield test


@action
def on_suits(test: Node) -> Iterator[Node]:
    if features(test) == {"suit"}:
        yield test


@action
def on_a_card(test: Node) -> Iterator[Node]:
    """A test that picks some cards, as "card" and "higher" do not."""
    if test != s.TRUE and not mentions(test, OTHER):
        yield test


@action
def no_rank(step: Node) -> Iterator[Node]:
    if not any(map(is_rank, s.walk(step))):
        yield step


@action
def no_list(test: Node) -> Iterator[Node]:
    inner = unmarked(test)
    if not (isinstance(inner, Binary) and inner.operator in s.LOGIC):
        yield test


@action
def not_one(number: Node) -> Iterator[Node]:
    """ "The last one" is a card, and not a count of cards."""
    if number != Number(1):
        yield number


@action
def of_numbers(bound: Node) -> Iterator[Node]:
    """A limit that can be on a gap or a sum, as "a jack or more" cannot."""
    if not mentions(bound, *map(Word, RANK_NAMES)):
        yield bound


@action
def simple(value: Node) -> Iterator[Node]:
    """A value that can stand in a sum with no brackets."""
    if not isinstance(value, Binary):
        yield value


@action
def compound(value: Node) -> Iterator[Node]:
    """A gap or a sum, which a later "it" may stand for."""
    if isinstance(value, Binary | Call):
        yield value


@action
def either_way(test: Node) -> Iterator[Node]:
    """Words that only confirm that a gap has no direction."""
    if any(isinstance(node, Call) and node.name == "abs" for node in s.walk(test)):
        yield test


@action
def several_features(features: Node) -> Iterator[Node]:
    if not isinstance(features, s.Attribute):
        yield features


@action
def none_of(features: Node) -> Iterator[Node]:
    """ "Neither the suit nor the rank may match": after "neither", "may" is a demand."""
    if isinstance(features, Unary):
        yield features


@action
def unpatterned(test: Node) -> Iterator[Node]:
    """A pattern runs through the whole line, so it cannot be asked of some places only."""
    if not any(isinstance(part, s.Repeats) for part in s.walk(test)):
        yield test


@action
def given(value: Node, found: Node, wanted: Node) -> Iterator[Node]:
    """The first, if the other two are equal: for a phrasing that needs a certain number."""
    if found == wanted:
        yield value


@action
def just(number: Node, wanted: Node) -> Iterator[Node]:
    """Lets a class of words hold a number, in digits or not."""
    if number == wanted:
        yield SILENT
