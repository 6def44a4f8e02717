"""Why a text that is made of known words has no reading."""

from ...errors import NotUnderstood

MOST_MEANINGS = 64  # of any part of a text


class TooIntricate(NotUnderstood):
    def __init__(self, *_: object) -> None:
        advice = "Say it in shorter sentences, with brackets round parts that go together."
        super().__init__("this is too long, or can be read in too many ways", advice=advice)


class Unsaid(NotUnderstood):
    """The words make a sentence, but it leaves out something that a rule needs."""


# By the word that the lexicon gives to `missing(…)`.
UNSAID = {
    "feature": "this does not say whether it is about the colour, the suit or the number",
    "amount": "this does not say how near or how far, in ranks",
    "cards": "this does not say which cards it is about",
    "other": "this does not say what is compared with what",
    "suits": "this does not say which suits take turns, or that the suit must just change",
    "others": "this does not say what holds for the other cards",
    "values": "in English a jack is 11, a queen 12, a king 13, and an ace 1 or 14",
}
