"""From the words as they were typed to the words of the lexicon."""

from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from itertools import product
from math import prod
from string import ascii_lowercase

from ...cards import NUMBER_WORDS
from ...language.syntax import Number
from .advice import unknown_words
from .loading import grammar
from .words import Token

_MOST_SPELLINGS = 16
_VOWELS = "aeiou"
_SMALL_NUMBERS = {word: Number(value) for value, word in enumerate(NUMBER_WORDS[:3], 2)}


def spellings(words: Sequence[Token]) -> list[list[Token]]:
    """Each way to read the words as those of the lexicon. It is an error if a word has none."""
    words = _with_pairs_joined(words)
    has_initials = grammar().initials.keys() <= {word.text for word in words}
    options = [_options(word, has_initials) for word in words]
    if unknown := [word for word, found in zip(words, options, strict=True) if not found]:
        raise unknown_words(unknown)
    if prod(map(len, options)) > _MOST_SPELLINGS:
        raise unknown_words([w for w, found in zip(words, options, strict=True) if len(found) > 1])
    spelt = ([word for option in choice for word in option] for choice in product(*options))
    return [[*_with_counts_marked(_with_pairs_joined(each))] for each in spelt]


def _options(word: Token, has_initials: bool) -> list[list[Token]]:
    lexicon = grammar()
    known = lexicon.words | lexicon.spellings.keys()
    if set(word.text) <= lexicon.initials.keys() and (has_initials or word.text not in known):
        meant = [tuple(lexicon.initials[letter] for letter in word.text)]
    elif word.text in known or word.text in lexicon.lists["inseparable"]:
        meant = [(word.text,)]
    else:
        meant = [] if word.text in lexicon.lists["no slips"] else corrections(word.text, known)
    return [
        [word._replace(text=text) for texts in choice for text in texts]
        for option in meant
        for choice in product(*(lexicon.spellings.get(each, [[each]]) for each in option))
    ]


def _with_pairs_joined(words: Sequence[Token]) -> list[Token]:
    """ "Red only if…" must not be read as "red only", "if…"."""
    joined: list[Token] = []
    for word in words:
        if joined and (pair := f"{joined[-1].text} {word.text}") in grammar().lists["inseparable"]:
            joined[-1] = joined[-1]._replace(text=pair, typed=f"{joined[-1].typed} {word.typed}")
        else:
            joined.append(word)
    return joined


def _with_counts_marked(words: Sequence[Token]) -> Iterator[Token]:
    """In "after two red cards" the two is a count, and must not be taken for a rank."""
    texts = ["", *(word.text for word in words), ""]
    lists = grammar().lists
    for word, before, after in zip(words, texts, texts[2:], strict=False):
        number = word.value if word.text == "<digits>" else _SMALL_NUMBERS.get(word.text)
        counts = after in lists["after a count"] and before not in lists["before a rank"]
        counts |= before == "after" and after not in ("or", "to", ",", "-", "and", "<digits>")
        is_count = counts and number in (Number(1), *_SMALL_NUMBERS.values())
        yield word._replace(text="<count>", value=number) if is_count else word


def corrections(word: str, known: Collection[str]) -> list[tuple[str, ...]]:
    """What a word that is not known may be a slip for: one letter wrong, or a space left out.

    A short word is near to too many others, so less is forgiven there: mostly its vowels.
    Nor may the first letter be wrong, as "power" is no slip for "lower".

    >>> corrections("dimonds", {"diamonds"}), corrections("atleast", {"at", "least"})
    ([('diamonds',)], [('at', 'least')])
    """
    if not word.isalpha() or not 3 <= len(word) <= 20:
        return []
    cuts = [(word[:n], word[n:]) for n in range(len(word) + 1)]
    near = {a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1}
    near |= {a + b[1:] for a, b in cuts[1:] if b and (len(word) > 4 or a[-1] == b[0])}
    added = ascii_lowercase if len(word) > 3 else _VOWELS
    near |= {a + letter + b for a, b in cuts[1:] for letter in added}
    for a, b in cuts[1:-1]:
        letters = ascii_lowercase if len(word) > 4 else _VOWELS if b[0] in _VOWELS else ""
        near |= {a + letter + b[1:] for letter in letters if len(word) > 3}
    found = sorted(near.intersection(known))
    if not found and len(word) >= 8:  # a long word may have two slips
        alike = sorted(other for other in known if other[:3] == word[:3])
        found = get_close_matches(word, alike, n=1, cutoff=0.8)
    whole: list[tuple[str, ...]] = [(other,) for other in found]
    return whole or [(a, b) for a, b in cuts[2:-2] if a in known and b in known]
