"""The built-in words and their other spellings."""

from ..cards import RANK_WORDS, SUIT_SPELLINGS, SUITS

RANK_NAMES = RANK_WORDS | {word[0]: rank for word, rank in RANK_WORDS.items()}
COLORS, PARITIES, VERDICTS = ("black", "red"), ("even", "odd"), ("refused", "accepted")
FEATURES = ("rank", "suit", "color", "parity")
TRUTHS = {"true": True, "anything": True, "false": False, "nothing": False}

QUALITIES = frozenset((*RANK_NAMES, *SUITS, *COLORS, *PARITIES, *VERDICTS, "face", "prime"))
TALLIES = ("count", "sum", "highest", "lowest", "max", "min", "majority", "any", "all")
TALLIES += ("run", "latest")
FUNCTIONS = ("abs", "next", *TALLIES)
KEYWORDS = ("if", "then", "else", "unless", "and", "or", "xor", "not", "is", "in", "mod", "div")
KEYWORDS += ("let", "repeats")

# No author's name may take these.
RESERVED = frozenset((*RANK_NAMES, *SUITS, *(suit[:-1] for suit in SUITS)))

_NUMBERS = "one two three four five six seven eight nine ten"

# A spelling gives way to an author's name, as the built-in words do.
SPELLINGS = {
    **SUIT_SPELLINGS,
    **{f"{word}s": word for word in (*RANK_WORDS, *COLORS, *PARITIES, "face", "prime")},
    **{word: str(number) for number, word in enumerate(_NUMBERS.split(), 1)},
    "colour": "color",
    "but": "and",
    "rejected": "refused",
    "was": "is",
    "otherwise": "else",
}
