"""The kinds of decision that a game can put to a seat. Screens and players switch on these."""

from typing import NamedTuple, TypeAlias

from ...grammar.cards import Card
from ..moves import Tile

# Where the cards of `ToPlay` may lie, in the words that a person is told.
HAND, MISTAKE_PILE, SHOWN_HAND = "your hand", "your mistake pile", "the shown hand"


class ToPlay(NamedTuple):
    """`Play` one of the cards, hoping that it fits; or, where allowed, `ShowHand`."""

    cards: tuple[Card, ...]
    source: str = HAND
    may_show_hand: bool = False
    remark: str = ""  # for a person


class ToPlayString(NamedTuple):
    """`Play` a card, `PlayString` several, or `ShowHand`. In sudden death a wrong play expels."""

    cards: tuple[Card, ...]
    sudden_death: bool


class ToTest(NamedTuple):
    """`Play` one of the cards to learn its verdict; if the view allows, with a guess.

    A right guess now scores `worth`, and a wrong one costs `penalty`.
    """

    cards: tuple[Card, ...]
    worth: int
    penalty: int
    remark: str = ""


class Stake(NamedTuple):
    """A right call earns a token. A wrong one `loses_all` the tokens, or else costs one."""

    tokens: int
    loses_all: bool
    later_calls: int  # after this one; only the tokens that are left after the last will count


class ToCall(NamedTuple):
    """`Call` whether the cards fit in this order or, for a `no_play`, that none of them does.

    Where a `Pass` is legal, it leaves the `stake` as it is.
    """

    cards: tuple[Card, ...]
    question: str = "Will it be accepted?"
    no_play: bool = False
    remark: str = ""
    stake: Stake | None = None


class ToGuess(NamedTuple):
    """`Guess` the rule, or `Pass`. A `closing` guess comes when the cards are done with."""

    closing: bool = True


class ToProphesy(NamedTuple):
    """`Prophesy` or `Pass`. The numbers are the sizes of the hands that are still in."""

    own: int
    others: tuple[int, ...]


class ToPlace(NamedTuple):
    """One of the legal moves with tiles. A tile that its owner has not seen is None."""

    tiles: tuple[Tile | None, ...]
    line: tuple[Tile, ...]


Decision: TypeAlias = ToPlay | ToPlayString | ToTest | ToCall | ToGuess | ToProphesy | ToPlace
