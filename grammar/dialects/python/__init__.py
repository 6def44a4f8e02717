"""Rules in Python, as both public benchmarks write them, translated into our syntax tree.

Nothing is run. `statements` and `expressions` follow every way through the program with the card
and the line left open, which gives one term for the verdict. `wording` puts that in our language.
"""

from .reading import parse_python
from .source import looks_like_python

__all__ = ["looks_like_python", "parse_python"]
