"""The built-in words and their other spellings."""

from ..cards import NUMBER_WORDS, RANK_WORDS, SUIT_SPELLINGS, SUITS
from .syntax import CardName, Node, Number, Word

RANK_NAMES = RANK_WORDS | {word[0]: rank for word, rank in RANK_WORDS.items()}
COLORS, PARITIES, VERDICTS = ("black", "red"), ("even", "odd"), ("refused", "accepted")
FEATURES = ("rank", "suit", "color", "parity")
TRUTHS = {"true": True, "anything": True, "false": False, "nothing": False}

QUALITIES = frozenset((*RANK_NAMES, *SUITS, *COLORS, *PARITIES, *VERDICTS, "face", "prime"))
TALLIES = ("count", "sum", "highest", "lowest", "max", "min", "majority", "any", "all")
TALLIES += ("run", "latest")
FUNCTIONS = ("abs", "gcd", "next", *TALLIES)
KEYWORDS = ("if", "then", "else", "unless", "and", "or", "xor", "not", "is", "in", "mod", "div")
KEYWORDS += ("let", "repeats")

# No author's name may take these.
RESERVED = frozenset((*RANK_NAMES, *SUITS, *(suit[:-1] for suit in SUITS)))

# A spelling gives way to an author's name, as the built-in words do.
SPELLINGS = {
    **SUIT_SPELLINGS,
    **{f"{word}s": word for word in (*RANK_WORDS, *COLORS, *PARITIES, "face", "prime")},
    **{word: str(number) for number, word in enumerate(("one", *NUMBER_WORDS), 1)},
    **{f"{word}{'es' if word == 'six' else 's'}": str(n) for n, word in enumerate(NUMBER_WORDS, 2)},
    "colour": "color",
    "rejected": "refused",
    "was": "is",
    "otherwise": "else",
}


def is_rank(node: Node) -> bool:
    """A number, or a word such as `queen`."""
    return isinstance(node, Number) or (isinstance(node, Word) and node.text in RANK_NAMES)


def is_noun(node: Node) -> bool:
    """Whether it names some cards, as "kings" and "hearts" do, rather than describing them."""
    named = isinstance(node, Word) and node.text in (*SUITS, "face")
    return named or is_rank(node) or isinstance(node, CardName)
