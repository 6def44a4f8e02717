"""Counts in words."""


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def encodable(text: str) -> str:
    """JSON from outside may hold half a character, which no file or request can take."""
    return text.encode(errors="replace").decode()
