"""What to tell someone whose English was not understood."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from ....support.errors import quoted
from ...errors import NotUnderstood
from ...language.english import listed
from .lexicon import examples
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
    """The example that has most in common with the words. Long words count for more."""
    said = [word.text for word in words]

    def likeness(example: str) -> float:
        theirs = [word.text for word in tokens(example)]
        shared = sum(len(word) ** 2 for word in set(theirs) & set(said))
        in_order = SequenceMatcher(None, said, theirs).ratio()
        return shared / sum(len(word) ** 2 for word in {*theirs, *said}) + in_order / 4

    return f"A near phrase that is understood: {max(examples(), key=likeness)}"
