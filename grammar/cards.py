"""The 52 cards. A `Mask` is a set of cards: bit i stands for `DECK[i]`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias
from unicodedata import normalize

from ..support.errors import quoted
from .errors import LayoutError

Mask: TypeAlias = int

SUITS = ("clubs", "diamonds", "hearts", "spades")
SYMBOLS: dict[str, str] = dict(zip(SUITS, "♣♦♥♠", strict=True))
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
RANK_WORDS = {"ace": 1, "jack": 11, "queen": 12, "king": 13}
WORD_FOR_RANK = {rank: word for word, rank in RANK_WORDS.items()}

SUIT_SPELLINGS = {
    spelling: suit
    for suit, hollow in zip(SUITS, "♧♢♡♤", strict=True)
    for spelling in (suit, suit[:-1], suit[0], SYMBOLS[suit], hollow)
} | {"❤": "hearts"}
_RANK_SPELLINGS = {name.lower(): rank for rank, name in enumerate(RANKS, 1)} | RANK_WORDS
NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RANK_SPELLINGS |= {"t": 10} | {word: rank for rank, word in enumerate(NUMBER_WORDS, 2)}


@dataclass(frozen=True, slots=True, order=True, repr=False)
class Card:
    """A playing card. Cards sort by suit (clubs, diamonds, hearts, spades), then ace to king.

    >>> card = Card.parse("queen of hearts")
    >>> card.rank, card.suit, card.color, str(card)
    (12, 'hearts', 'red', 'QH')
    """

    index: int = field(init=False)
    rank: int = field(compare=False)
    suit: str = field(compare=False)

    def __post_init__(self) -> None:
        if self.rank not in range(1, 14) or self.suit not in SUITS:
            raise LayoutError(f"a card has a rank from 1 to 13 and one of {', '.join(SUITS)}")
        object.__setattr__(self, "rank", int(self.rank))
        object.__setattr__(self, "index", SUITS.index(self.suit) * 13 + self.rank - 1)

    @staticmethod
    def parse(text: str) -> "Card":
        """Read `10H`, `th`, `10♥`, `H10`, `10-H`, `10 of hearts` or `🂺`. Ace to king is 1 to 13."""
        if card := card_written(text):
            return card
        if "joker" in text.lower() or "🃏" in text:
            raise LayoutError("jokers are not used: take them out of the pack")
        raise LayoutError(
            f"{quoted(text)} is not a card; write a rank (A, 2 to 10, J, Q, K) "
            "and a suit (C, D, H, S), as in 10H"
        )

    @property
    def color(self) -> str:
        return "red" if self.suit in ("diamonds", "hearts") else "black"

    @property
    def parity(self) -> str:
        return "odd" if self.rank % 2 else "even"

    @property
    def label(self) -> str:
        """As printed on the card: `10♥`."""
        return RANKS[self.rank - 1] + SYMBOLS[self.suit]

    def __str__(self) -> str:
        return _NAMES[self.index]

    def __repr__(self) -> str:
        return f"Card.parse('{self}')"


DECK = tuple(Card(rank, suit) for suit in SUITS for rank in range(1, 14))
_NAMES = tuple(RANKS[card.rank - 1] + card.suit[0].upper() for card in DECK)
ALL: Mask = (1 << len(DECK)) - 1

# Rank and suit, with or without "of". A suit's symbol may also come first.
_SPELLINGS = {
    spelling: DECK[Card(rank, suit).index]
    for r, rank in _RANK_SPELLINGS.items()
    for s, suit in SUIT_SPELLINGS.items()
    for spelling in (r + s, f"{r}of{s}", *(() if s.isalpha() else (s + r,)))
    if len(r) < 3 or len(s) > 1 or not s.isalpha()  # "kings" is no king of spades
}

# Unicode has a row of 16 for each suit, with a knight between the jack and the queen.
_PICTURED = {
    chr(0x1F0A0 + 16 * row + rank + (rank > 11)): Card(rank, suit)
    for row, suit in enumerate(("spades", "hearts", "diamonds", "clubs"))
    for rank in range(1, 14)
}
_RANKS_WRITTEN = _RANK_SPELLINGS | {str(rank): rank for rank in range(1, 14)}
_WRITTEN = _PICTURED | {
    spelling: Card(rank, suit)
    for r, rank in _RANKS_WRITTEN.items()
    for s, suit in SUIT_SPELLINGS.items()
    for spelling in (r + s, s + r)
}
_RANK, _SUIT = "|".join(_RANKS_WRITTEN), "|".join(SUIT_SPELLINGS)
_JOINT = r"(?:[ \t]+|[-_])?"
_PLURAL = "|".join(rf"{word}s\b" for word in (*RANK_WORDS, *NUMBER_WORDS))  # these are no spades
WRITTEN_CARD = (
    rf"(?ai:(?!{_PLURAL})(?:{_RANK}){_JOINT}(?:of{_JOINT})?(?:{_SUIT})"
    rf"|(?:{_SUIT}){_JOINT}(?:{_RANK})|[{''.join(_PICTURED)}])"
)
INVISIBLE = re.compile(r"[\ufe0e\ufe0f\ufeff\u200b]")  # phones add the first two to a suit symbol


def card_named(text: str) -> Card | None:
    """The spellings that a rule may use too, where `h1` is a name and `11s` are jacks."""
    return _SPELLINGS.get("".join(INVISIBLE.sub("", text).lower().split()))


def card_written(text: str) -> Card | None:
    """Any spelling: also with the suit first, a hyphen, a number for the rank, or as a picture."""
    if card := card_named(text):
        return card
    text = normalize("NFKC", INVISIBLE.sub("", text)).strip().lower()
    if not re.fullmatch(WRITTEN_CARD, text):
        return None
    return _WRITTEN[re.sub(r"[-_ \t]|of", "", text)]


def cards_in(mask: Mask) -> list[Card]:
    return [card for card in DECK if mask >> card.index & 1]


def mask_of(cards: Iterable[Card]) -> Mask:
    return sum({1 << card.index for card in cards})


def spell(cards: Iterable[Card]) -> str:
    """As typed: `10H QS`."""
    return " ".join(map(str, cards))


def labels(cards: Iterable[Card]) -> str:
    """As printed: `10♥ Q♠`."""
    return " ".join(card.label for card in cards)
