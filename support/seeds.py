"""One seed as the source of many."""

from hashlib import sha256


def derived_seed(seed: int, *purpose: object) -> int:
    """A seed for one purpose, from which the others cannot be worked out."""
    return int.from_bytes(sha256(repr((seed, *purpose)).encode()).digest()[:4])
