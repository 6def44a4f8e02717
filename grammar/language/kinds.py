"""The types of the language, and what may be asked of each."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from ..cards import DECK, RANKS, SUITS, Card
from ..core.terms import UNKNOWN, Term
from ..errors import RuleError
from .printer import show
from .syntax import Call, CardName, Node, Word
from .words import COLORS, FEATURES, PARITIES, VERDICTS


class Kind(Enum):
    TRUTH = "a test"
    NUMBER = "a number"
    SUIT = "a suit"
    COLOR = "a colour"
    PARITY = "a parity"
    VERDICT = "the verdict on a play"
    CARD = "a card"
    # These exist only while a rule is compiled.
    PRIME = "a kind of number"
    RANGE = "a range"
    SET = "a set"
    LIST = "a list"
    TABLE = "a table"
    LINE = "the whole line"


# The words for the values 0, 1, … of each kind that has a few.
NAMES = {
    Kind.TRUTH: ("false", "true"),
    Kind.SUIT: SUITS,
    Kind.COLOR: COLORS,
    Kind.PARITY: PARITIES,
    Kind.VERDICT: VERDICTS,
}
SINGLE = (*NAMES, Kind.NUMBER, Kind.CARD)  # the kinds that one term can hold
FEATURE_KINDS = dict(zip(FEATURES, (Kind.NUMBER, Kind.SUIT, Kind.COLOR, Kind.PARITY), strict=True))


@dataclass(frozen=True)
class Value:
    """A typed node: its kind, and its meaning as a term of the core or as parts."""

    kind: Kind
    node: Node
    term: Term = UNKNOWN
    parts: tuple["Value", ...] = ()
    about_it: Node | None = None  # the part that speaks of a card without saying which


def made(kind: Kind, node: Node, term: Term, *sources: Value) -> Value:
    """A value worked out from others. It is about `it` if any of them is."""
    return Value(kind, node, term, about_it=next((v.about_it for v in sources if v.about_it), None))


def name_of(kind: Kind, reading: int | None) -> str:
    if reading is None:
        return "unknown"
    if kind is Kind.CARD:
        return str(DECK[reading])
    return NAMES[kind][reading] if kind in NAMES else str(reading)


def described(value: Value) -> str:
    text = show(value.node)
    return f"{text if len(text) <= 40 else text[:37] + '...'} is {value.kind.value}"


def expect(value: Value, *kinds: Kind) -> Value:
    if value.kind in kinds:
        return value
    wanted = " or ".join(kind.value for kind in kinds[:2])
    raise RuleError(f"{described(value)}, but {wanted} is needed", value.node.at, hint(value))


def mismatch(a: Value, b: Value, node: Node) -> RuleError:
    advice = hint(b) if b.kind is Kind.VERDICT else hint(a) or hint(b)
    if (a.kind, b.kind) == (Kind.CARD, Kind.TRUTH):
        advice = "A property does not say which card it is about: let low = rank <= 7"
    if b.kind is Kind.TRUTH and isinstance(b.node, Call) and b.node.name == "majority":
        advice = "Name the feature alone: majority(color in last 3)"
    return RuleError(f"{described(a)} and {described(b)}: they do not compare", node.at, advice)


def hint(value: Value) -> str:
    text = show(value.node)
    if isinstance(value.node, CardName) and value.node.like_a_plural:
        return plural_advice(value.node.card)
    return {
        Kind.CARD: f"Say which feature, as in {text}.rank, or use is: {text} is red",
        Kind.SUIT: "Suits compare with suits; next(last.suit) steps round C, D, H, S.",
        Kind.VERDICT: "previous is accepted or refused; the previous card is called last.",
        Kind.LINE: "Pick a card, as in line[-2], or tally them, as in count(red).",
        Kind.SET: "Test against a set with in or is.",
        Kind.RANGE: "Test against it with is.",
        Kind.PRIME: "Test against it with is.",
    }.get(value.kind, "")


def plural_advice(card: Card) -> str:
    rank = RANKS[card.rank - 1]
    return (
        f"{rank}s is one card, the {rank} of spades. "
        f"Write {rank} for all four cards of that rank, or {rank} of spades for the one."
    )


def closed(value: Value, readings: Iterable[Node] = ()) -> Value:
    """A value that says which card it is about. `readings` are advice, in case it does not."""
    node = value.about_it
    if node is None:
        return value
    if node == Word("it"):
        raise RuleError("it means a card only in a tally or a let", node.at, "Write card or last.")
    if isinstance(node, Word) and node.text in FEATURES:
        advice = f"Write card.{node.text} or last.{node.text}."
        raise RuleError(f"which card's {node.text}?", node.at, advice)
    advice = _one_of([show(reading) for reading in readings])
    raise RuleError(f"{show(node)} is not a test by itself", node.at, advice)


def _one_of(readings: list[str]) -> str:
    if len(readings) > 1:
        return "\n  ".join(["Write the sentence as you mean it:", *readings])
    if readings:
        return f"Write the sentence as: {readings[0]}"
    return "Say in full what each part is compared with."
