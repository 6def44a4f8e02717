"""What to tell someone whose English was not understood."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from ....support.errors import quoted
from ...errors import NotUnderstood
from ...language.english import listed
from .loading import examples
from .words import Token, tokens

_MOST_WORDS_SHOWN = 6


def unknown_words(words: Sequence[Token]) -> NotUnderstood:
    typed = [quoted(word) for word in dict.fromkeys(word.typed for word in words)]
    shown = typed[:_MOST_WORDS_SHOWN] + ["others"] * (len(typed) > _MOST_WORDS_SHOWN)
    verb = "are" if len(typed) > 1 else "is"
    return NotUnderstood(f"{listed(shown)} {verb} not understood", words[0].at)


def stuck(words: Sequence[Token], place: int, text: str) -> NotUnderstood:
    """The words are known, but from `place` on they make no phrase."""
    if place < len(words):
        reason = f"{quoted(typed(words[place:], text))} is not understood here"
        return NotUnderstood(reason, words[place].at)
    return NotUnderstood(f"{quoted(typed(words, text))} is not a whole rule", words[0].at)


def typed(words: Sequence[Token], text: str) -> str:
    return " ".join(text[words[0].at : words[-1].at + len(words[-1].typed)].split())


def near_phrase(words: Sequence[Token]) -> str:
    """The example that has most in common with the words. Rare words count for more."""
    said = _stems(words)
    spread = Counter(stem for stems in _examples().values() for stem in stems)

    def likeness(example: str) -> float:
        theirs = _examples()[example]
        return sum(1 / spread[stem] for stem in said & theirs) / (len(theirs) + 3) ** 0.5

    return f"A near phrase that is understood: {max(_examples(), key=likeness)}"


@cache
def _examples() -> dict[str, set[str]]:
    return {example: _stems(tokens(f"{example} {cues}")) for example, cues in examples().items()}


def _stems(words: Sequence[Token]) -> set[str]:
    """Enough of each word to match "alternates" with "alternate". Short words say too little."""
    return {word.text.removesuffix("s")[:5] for word in words if len(word.text) > 2}
