"""The sentences that a pupil taps together, and the simple rules among them."""

from functools import cache
from itertools import combinations, product
from random import Random
from typing import NamedTuple

from ..grammar.analysis.walks import random_turns
from ..grammar.cards import SUITS
from ..grammar.rule import Rule, parse_rule


class Phrase(NamedTuple):
    words: str
    text: str  # in the rule language


def _halves(words: str, text: str, other_words: str, other_text: str) -> tuple[Phrase, Phrase]:
    return Phrase(words, text), Phrase(other_words, other_text)


def _kept(feature: str, word: str) -> tuple[Phrase, Phrase]:
    same, other = (f"card.{feature} {sign} last.{feature}" for sign in ("==", "!="))
    return _halves(f"the same {word} as the last", same, f"a different {word} from the last", other)


_OWN = (
    _halves("red", "card is red", "black", "card is black"),
    _halves("even", "card is even", "odd", "card is odd"),
    _halves("low (A to 7)", "card.rank <= 7", "high (8 to K)", "card.rank > 7"),
    _halves("a face card", "card is face", "not a face card", "card is not face"),
)
_RELATIVE = (
    _kept("color", "colour"),
    _kept("parity", "parity (odd or even)"),
    _kept("suit", "suit"),
    _halves(
        "higher than the last",
        "card.rank > last.rank",
        "no higher than the last",
        "card.rank <= last.rank",
    ),
)
_SUITS = [Phrase(f"a {suit[:-1]}", f"card is {suit}") for suit in SUITS]
TESTS: dict[str, list[Phrase]] = {
    "The card itself": [
        *(phrase for halves in _OWN for phrase in halves),
        *_SUITS,
        *(Phrase(f"not a {suit[:-1]}", f"card is not {suit}") for suit in SUITS),
        Phrase("an ace", "card is ace"),
        Phrase("prime", "card is prime"),
        Phrase("anything", "anything"),
    ],
    "Compared with the last card of the line": [
        *(phrase for halves in _RELATIVE for phrase in halves),
        Phrase("lower than the last", "card.rank < last.rank"),
        Phrase("no lower than the last", "card.rank >= last.rank"),
        Phrase("the same rank as the last", "card.rank == last.rank"),
        Phrase("low after high, high after low", "(card.rank > 7) != (last.rank > 7)"),
        Phrase("the next suit: ♣ ♦ ♥ ♠ ♣", "card.suit == next(last.suit)"),
        Phrase("the suit before: ♠ ♥ ♦ ♣ ♠", "card.suit == next(last.suit, -1)"),
        Phrase("1 to 3 higher, with A after K", "(card.rank - last.rank) mod 13 in {1..3}"),
        *(
            Phrase(
                f"at {side} {gap} ranks from the last", f"abs(card.rank - last.rank) {is_} {gap}"
            )
            for side, is_ in (("most", "<="), ("least", ">="))
            for gap in (2, 3, 4)
        ),
    ],
}
_SPLITS = [
    *(Phrase(f"the last card is {h.words}", h.text.replace("card", "last")) for h, _ in _OWN),
    Phrase("the previous play was accepted", "previous is accepted"),
    Phrase("its place in the line is even", "position is even"),
]
CONDITIONS = [
    *_SPLITS,
    *(Phrase(f"the last card is {p.words}", p.text.replace("card", "last")) for p in _SUITS),
    *(Phrase(f"the last card is {h.words}", h.text.replace("card", "last")) for _, h in _OWN),
]


class Rival(NamedTuple):
    words: str
    rule: Rule


@cache
def simple_rules() -> tuple[Rival, ...]:
    """Each test alone, two features joined, and a feature that swaps with a condition."""
    features = (*_OWN, *_RELATIVE)
    phrases = [test for tests in TESTS.values() for test in tests]
    phrases += [
        Phrase(
            f"{a.words} if {split.words}, otherwise {b.words}",
            f"if {split.text} then {a.text} else {b.text}",
        )
        for (m, split), (n, halves) in product(enumerate(_SPLITS), enumerate(features))
        if m != n or m >= len(_OWN)  # "red if the last is red" is a test already
        for a, b in (halves, halves[::-1])
    ]
    phrases += [
        Phrase(f"{a.words}, {joint} {b.words}", f"({a.text}) {joint} ({b.text})")
        for pair in combinations(features, 2)
        for a, b, joint in product(*pair, ("and", "or"))
    ]
    return tuple(
        Rival(f"The card must be {phrase.words}.", parse_rule(phrase.text)) for phrase in phrases
    )


def is_simple(rule: Rule) -> bool:
    """Whether a sentence from the menus gives its verdicts, on a few sample games."""
    layouts = [at for seed in range(3) for at in random_turns(rule, Random(seed), 40)]
    return any(all(r.rule.mask(at) == rule.mask(at) for at in layouts) for r in simple_rules())
