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


def _same_or_not(feature: str, word: str) -> tuple[Phrase, Phrase]:
    return (
        Phrase(f"the same {word} as the last card", f"card.{feature} == last.{feature}"),
        Phrase(f"a different {word} from the last card", f"card.{feature} != last.{feature}"),
    )


def _of_the_last(test: Phrase) -> Phrase:
    return Phrase(f"the last card is {test.words}", test.text.replace("card", "last"))


# Each feature is a test and its opposite.
_OWN = (
    (Phrase("red", "card is red"), Phrase("black", "card is black")),
    (Phrase("even", "card is even"), Phrase("odd", "card is odd")),
    (Phrase("low (A to 7)", "card.rank <= 7"), Phrase("high (8 to K)", "card.rank > 7")),
    (Phrase("a face card", "card is face"), Phrase("a number card (A to 10)", "card is not face")),
)
_HIGHER = Phrase("higher than the last card", "card.rank > last.rank")
_RELATIVE = (
    _same_or_not("color", "colour"),
    _same_or_not("parity", "parity (odd or even)"),
    _same_or_not("suit", "suit"),
    (_HIGHER, Phrase("no higher than the last card", "card.rank <= last.rank")),
)
_GAP = "abs(card.rank - last.rank)"
_SUITS = [Phrase(f"a {suit[:-1]}", f"card is {suit}") for suit in SUITS]
TESTS: dict[str, list[Phrase]] = {
    "The card itself": [
        *(phrase for feature in _OWN for phrase in feature),
        *_SUITS,
        *(Phrase(f"anything but a {suit[:-1]}", f"card is not {suit}") for suit in SUITS),
        Phrase("an ace", "card is ace"),
        Phrase("prime", "card is prime"),
        Phrase("anything", "anything"),
    ],
    "Compared with the last card of the line": [
        *(phrase for feature in _RELATIVE for phrase in feature),
        Phrase("lower than the last card", "card.rank < last.rank"),
        Phrase("no lower than the last card", "card.rank >= last.rank"),
        Phrase("the same rank as the last card", "card.rank == last.rank"),
        Phrase(
            "in a different half (A to 7 or 8 to K) from the last card",
            "(card.rank > 7) != (last.rank > 7)",
        ),
        Phrase("the next suit in the order ♣ ♦ ♥ ♠ ♣", "card.suit == next(last.suit)"),
        Phrase("the next suit in the order ♠ ♥ ♦ ♣ ♠", "card.suit == next(last.suit, -1)"),
        Phrase(
            "1 to 3 higher than the last card (A follows K)",
            "(card.rank - last.rank) mod 13 in {1..3}",
        ),
        *(Phrase(f"at most {n} ranks from the last card", f"{_GAP} <= {n}") for n in (2, 3, 4)),
        *(Phrase(f"at least {n} ranks from the last card", f"{_GAP} >= {n}") for n in (2, 3, 4)),
    ],
}
_SPLITS = [
    *(_of_the_last(test) for test, _ in _OWN),
    Phrase("the previous play was accepted", "previous is accepted"),
    Phrase("its place in the line is even", "position is even"),
]
CONDITIONS = [*_SPLITS, *map(_of_the_last, _SUITS), *(_of_the_last(other) for _, other in _OWN)]
# Each part has its own verb, so that a "but" or an "or" in the first cannot reach into the second.
JOINTS = [Phrase("and it must be", "and"), Phrase("or it must be", "or")]


def joined(first: Phrase, joint: Phrase, second: Phrase) -> Phrase:
    words = f"{first.words}, {joint.words} {second.words}"
    return Phrase(words, f"({first.text}) {joint.text} ({second.text})")


def depending(first: Phrase, condition: Phrase, second: Phrase) -> Phrase:
    words = f"{first.words} if {condition.words}, otherwise {second.words}"
    return Phrase(words, f"if {condition.text} then {first.text} else {second.text}")


def sentence(phrase: Phrase) -> str:
    return f"The card must be {phrase.words}."


class Rival(NamedTuple):
    words: str
    rule: Rule


@cache
def simple_rules() -> tuple[Rival, ...]:
    """Each test alone, two features joined, and a feature that swaps with a condition."""
    features = (*_OWN, *_RELATIVE)
    phrases = [test for tests in TESTS.values() for test in tests]
    phrases += [
        depending(a, split, b)
        for (m, split), (n, feature) in product(enumerate(_SPLITS), enumerate(features))
        if m != n or m >= len(_OWN)  # "red if the last is red" is a test already
        for a, b in (feature, feature[::-1])
    ]
    phrases += [
        joined(a, joint, b)
        for pair in combinations(features, 2)
        for a, b, joint in product(*pair, JOINTS)
    ]
    return tuple(Rival(sentence(phrase), parse_rule(phrase.text)) for phrase in phrases)


def is_simple(rule: Rule) -> bool:
    """Whether a sentence from the menus gives its verdicts, on a few sample games."""
    layouts = [at for seed in range(3) for at in random_turns(rule, Random(seed), 40)]
    return any(all(r.rule.mask(at) == rule.mask(at) for at in layouts) for r in simple_rules())
