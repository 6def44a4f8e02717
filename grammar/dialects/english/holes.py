"""The stand-ins that a meaning holds until the words round it say what they stand for."""

from collections.abc import Mapping
from functools import lru_cache

from ...language.syntax import Node, Word, children, rebuild

CARD, LAST, STARTER, IT = Word("card"), Word("last"), Word("starter"), Word("it")

THIS = Word("$this")  # what a phrase such as "higher" or "red" is said of
OTHER = Word("$other")  # what it is compared with
THAT = Word("$that")  # "that card", which the text must have named
BEFORE = Word("$before")  # "the one before it"
PRONOUN = Word("$pronoun")  # "it": mostly the card, but after an "if" perhaps the last card
THEY = Word("$they")  # the cards, unless it is the last few
UNSPOKEN = Word("$unspoken")  # the subject of "play a red card"
VERBLESS = Word("$verbless")  # the subject of a bare "red"
COMING = Word("$coming")  # "the next card", which makes an "it" before it the last card
EITHER_CARD = Word("$either_card")  # an "it" that may be the card or the last card
PAST = Word("$past")  # the "it" of "it was", which is not the card
FIRST = Word("$first")  # "the first card", of which a demand is one on the starter
LOW, HIGH = Word("$low"), Word("$high")  # the text must say what they are
NUMBER_CARD = Word("$number_card")  # with or without the ace
SILENT = Word("$silent")  # the meaning of words that fill no slot

SUBJECTS = (PRONOUN, THEY, UNSPOKEN, VERBLESS, COMING)  # each is the card, unless more is said
_ALL = (THIS, OTHER, THAT, BEFORE, *SUBJECTS, PAST, FIRST, LOW, HIGH, NUMBER_CARD)
HOLES = {hole.text[1:]: hole for hole in _ALL}


@lru_cache(4096)
def words_in(node: Node) -> frozenset[Word]:
    if isinstance(node, Word):
        return frozenset([node])
    return frozenset().union(*map(words_in, children(node)))


def mentions(node: Node, *words: Word) -> bool:
    return not words_in(node).isdisjoint(words)


def put(node: Node, values: Mapping[Word, Node]) -> Node:
    """The node with those words replaced, all at once."""
    if isinstance(node, Word):
        return values.get(node, node)
    return rebuild(node, lambda child: put(child, values)) if mentions(node, *values) else node
