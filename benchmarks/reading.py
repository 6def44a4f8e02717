"""How much English is read rightly, and how fast English and Python are read."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from random import Random
from statistics import median, quantiles
from time import process_time

from eleusis.grammar.analysis.walks import random_line
from eleusis.grammar.dialects.english.reader import LONGEST_TEXT
from eleusis.grammar.errors import RuleError
from eleusis.grammar.interpreting import interpretation_of
from eleusis.grammar.language.parser import LONGEST_RULE
from eleusis.grammar.rule import Rule, parse_rule

from .timing import measure_python, report

_PHRASINGS = Path(__file__).with_name("phrasings.tsv")

PYTHON = [
    "not mainline or card.color != mainline[-1].color",
    "return card.suit.suit_name in {'hearts', 'spades'} and 3 < card.rank <= 9",
    "if not mainline:\n    return True\nr = mainline[-1].rank\nreturn abs(card.rank - r) <= 2",
    "order = ['clubs', 'hearts', 'spades', 'diamonds']\nif not mainline:\n    return True\n"
    "return order.index(card.suit) == (order.index(mainline[-1].suit) + 1) % 4",
    "return all(c.suit != card.suit for c in mainline[-2:])",
    "reds = 0\nfor c in mainline:\n    if c.color == 'red':\n        reds += 1\n"
    "return card.rank % 2 == reds % 2",
    "return card.rank in {1: [2, 3], 2: [5]}.get(mainline[-1].rank, [1]) if mainline else True",
]

# Each is repeated up to the limit on length. They are ambiguous, deep or long in some way.
_AWKWARD_ENGLISH = [
    "red and even or ",
    "red black ",
    "2, ",
    "1 2 ",
    "king ",
    "if it is red ",
    "not ",
    "(",
    "if the last card is red play black, ",
    "same suit. ",
    "but if the last card is a king play red. ",
    "it is red or (if it is odd, it is a club; if it is prime, it is a spade; else a 2). ",
    "after a heart play a spade and ",
    "hearts are fine. kings are banned. ",
    "the card must be red (hearts or diamonds) and ",
    "dimonds harts ",
    "xqzzyvwqk ",
]
_AWKWARD_PYTHON = [
    "x = card.rank\nx = x + x if x > 3 else x * x\n",
    "if card.rank == 3 and mainline[-1].rank == 4:\n    return True\n",
    "y = sum(c.rank for c in mainline if c.rank > card.rank)\n",
]


def phrasings(path: Path = _PHRASINGS) -> list[tuple[str, str]]:
    """Each text with its rule, or with "?"."""
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return [(row[0], row[1]) for row in rows if len(row) == 2]


def is_set_aside(text: str) -> bool:
    """A third of the texts. Do not read them, or tune the grammar on them."""
    return int(sha256(text.encode()).hexdigest(), 16) % 3 == 0


def outcome(text: str, meaning: str) -> str:
    """Whether the text is "right", "asked" about, "refused" or "misread"."""
    try:
        reading, *others = interpretation_of(text).readings
    except RuleError:
        return "refused"
    if others:
        return "asked"
    is_right = meaning != "?" and _agree(reading, parse_rule(meaning), Random(text))
    return "right" if is_right else "misread"


def _agree(reading: Rule, meant: Rule, rng: Random) -> bool:
    """On lines that the meant rule allows. People seldom say what holds for the starter."""
    layouts = (at for _ in range(12) for at in random_line(meant, rng, 8) if at)
    return all(reading.mask(at) == meant.mask(at) for at in layouts)


def shares(rows: Sequence[tuple[str, str]]) -> None:
    print("Phrasings: read rightly, asked about, refused, misread")
    for aside, part in ((True, "set aside"), (False, "tuned on")):
        for clear, sort in ((True, "with one meaning"), (False, "with none")):
            chosen = [
                row for row in rows if (is_set_aside(row[0]), row[1] != "?") == (aside, clear)
            ]
            counts = Counter(outcome(*row) for row in chosen)
            figures = [str(counts[name]) for name in ("right", "asked", "refused", "misread")]
            report(f"{part}, {len(chosen):,} {sort}", ", ".join(figures))


def _time(read: Callable[[str], object], text: str) -> float:
    began = process_time()
    with suppress(RuleError):
        read(text)
    return process_time() - began


def _up_to(longest: int, piece: str, ending: str) -> list[str]:
    """A few lengths, since a reader may give up sooner on the longest."""
    counts = {min(count, (longest - len(ending)) // len(piece)) for count in (5, 20, 80, 50_000)}
    return [piece * count + ending for count in sorted(counts)]


def times(rows: Sequence[tuple[str, str]]) -> None:
    print("Milliseconds to read a text: median, 95th percentile, longest")
    interpretation_of("only red cards")  # loads the grammar
    awkward = {
        "English": [t for piece in _AWKWARD_ENGLISH for t in _up_to(LONGEST_TEXT, piece, "red")],
        "Python": [t for piece in _AWKWARD_PYTHON for t in _up_to(LONGEST_RULE, piece, "return 1")],
    }
    for label, texts in {
        f"{len(rows):,} phrasings in English": [text for text, _ in rows],
        "  baseline: their rules, in the rule language": [r for _, r in rows if r != "?"],
        f"{len(PYTHON)} rules in Python": PYTHON,
        **{f"{len(texts)} awkward texts in {name}": texts for name, texts in awkward.items()},
    }.items():
        taken = [1000 * seconds for seconds in map(partial(_time, interpretation_of), texts)]
        high = quantiles(taken, n=20, method="inclusive")[-1]
        report(label, f"{median(taken):.1f}, {high:.0f}, {max(taken):.0f}")
    print("Seconds for a whole program that reads one rule")
    for label, text in (
        ("in English", "only red cards"),
        ("baseline: the language", "card is red"),
    ):
        took, _ = measure_python("-c", f"import eleusis; eleusis.interpret({text!r})")
        report(label, f"{took:.2f}")


def reading() -> None:
    rows = phrasings()
    times(rows)
    shares(rows)
