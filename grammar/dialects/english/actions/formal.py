"""The language's own lists, sets and tallies, from the words that `check` has for them."""

from collections.abc import Iterator

from ....language import syntax as s
from ....language.syntax import Call, Node, Unary, Word
from ..phrases import (
    items,
)
from .registry import action


@action
def with_commas(listed: Node) -> Iterator[Node]:
    """The items as a list that stays whole inside another."""
    yield Call("list_of", items(listed))


@action
def as_set(listed: Node) -> Iterator[Node]:
    members = (item.items if isinstance(item, s.Set) else [item] for item in items(listed))
    yield s.Set(tuple(member for some in members for member in some))


@action
def call(name: Node, listed: Node) -> Iterator[Node]:
    """A function of the language, with the items as its arguments."""
    if isinstance(name, Word):
        yield Call(name.text, items(listed))


@action
def as_tally(name: Node, cards: Node) -> Iterator[Node]:
    if isinstance(name, Word) and isinstance(cards, Call):
        yield Call(name.text, cards.arguments, cards.window)


@action
def quantified(quantifier: Node, test: Node) -> Iterator[Node]:
    """ "No card in the line", with what is said of each."""
    if isinstance(quantifier, Unary):
        yield from (Unary("not", tally) for tally in quantified(quantifier.operand, test))
    elif isinstance(quantifier, Call):
        yield Call(quantifier.name, (test,), quantifier.window)


@action
def stepped(value: Node, steps: Node) -> Iterator[Node]:
    yield Call("next", (value,) if steps == s.Number(1) else (value, steps))
