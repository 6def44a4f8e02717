"""The shortest way to name a set of cards."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

from ..cards import ALL, DECK, RANK_WORDS, SUITS, WORD_FOR_RANK, Card, Mask, cards_in, mask_of
from ..language import syntax as s
from ..language.syntax import Binary, Node, Unary, Word

_LETTERS = {rank: word[0] for word, rank in RANK_WORDS.items()}
_NAMED_RANKS = {
    "even": (2, 4, 6, 8, 10, 12),
    "odd": (1, 3, 5, 7, 9, 11, 13),
    "face": (11, 12, 13),
    "prime": (2, 3, 5, 7, 11, 13),
}


@cache
def quality_of(mask: Mask) -> Node:
    """What to put after `card is`, with aces low. The set holds some cards, but not all."""
    options = [*_ways(mask), *(Unary("not", way) for way in _ways(ALL & ~mask))]
    return min(options, key=s.size)


def _ways(mask: Mask) -> Iterator[Node]:
    # Suit by suit, where suits with the same ranks go together.
    ranks_of = {suit: tuple(c.rank for c in cards_in(mask) if c.suit == suit) for suit in SUITS}
    groups: dict[tuple[int, ...], list[str]] = {}
    for suit, ranks in ranks_of.items():
        groups.setdefault(ranks, []).append(suit)
    yield s.joined("or", [_block(ranks, suits) for ranks, suits in groups.items() if ranks])
    # Card by card.
    yield _set([s.CardName(card) for card in cards_in(mask)])
    # The ranks that are there in every suit, and what is left.
    everywhere = tuple(r for r in range(1, 14) if all(r in ranks for ranks in ranks_of.values()))
    rest = mask & ~mask_of(card for card in DECK if card.rank in everywhere)
    whole = groups.get(tuple(range(1, 14)), [])
    if everywhere and rest:
        beside = mask_of(card for card in DECK if card.suit in whole)
        extra = _name_suits(whole) if not rest & ~beside else next(_ways(rest))
        yield s.joined("or", [extra, _name_ranks(everywhere)])


def _block(ranks: tuple[int, ...], suits: list[str]) -> Node:
    if len(suits) == len(SUITS):
        return _name_ranks(ranks)
    if len(ranks) == len(suits) == 1:
        return s.CardName(Card(ranks[0], suits[0]))
    return (
        _name_suits(suits)
        if len(ranks) == 13
        else Binary("and", _name_suits(suits), _name_ranks(ranks))
    )


def _name_suits(suits: list[str]) -> Node:
    if len(suits) == 3:
        return Unary("not", Word(next(suit for suit in SUITS if suit not in suits)))
    colors = {"diamonds hearts": ["red"], "clubs spades": ["black"]}
    return s.joined("or", [Word(word) for word in colors.get(" ".join(suits), suits)])


def _name_ranks(ranks: tuple[int, ...]) -> Node:
    for word, named in _NAMED_RANKS.items():
        if ranks == named:
            return Word(word)
    for word, named in _NAMED_RANKS.items():
        if sorted(ranks + named) == list(range(1, 14)):
            return Unary("not", Word(word))
    if len(ranks) == 1 and ranks[0] in WORD_FOR_RANK:
        return Word(WORD_FOR_RANK[ranks[0]])
    items: list[Node] = []
    # Along a run of consecutive ranks, a rank less its place stays the same.
    for _, places in groupby(enumerate(ranks), lambda pair: pair[1] - pair[0]):
        run = [Word(_LETTERS[r]) if r in _LETTERS else s.Number(r) for _, r in places]
        items += [s.Range(run[0], run[-1])] if len(run) > 2 else run
    return _set(items)


def _set(items: Sequence[Node]) -> Node:
    return items[0] if len(items) == 1 and not isinstance(items[0], s.Range) else s.Set((*items,))


def card_test(subject: Node, mask: Mask) -> Node:
    """The test that the subject is one of those cards."""
    quality = quality_of(mask)
    negated = isinstance(quality, Unary)
    quality = quality.operand if isinstance(quality, Unary) else quality
    if isinstance(quality, s.Set) and not isinstance(quality.items[0], s.CardName):
        return Binary("not in" if negated else "in", s.Attribute(subject, "rank"), quality)
    return Binary("is not" if negated else "is", subject, quality)
