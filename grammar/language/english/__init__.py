"""A rule in plain English, which the English dialect reads back as the same rule."""

from .nouns import card_at, listed
from .sentences import english, quality

__all__ = ["card_at", "english", "listed", "quality"]
