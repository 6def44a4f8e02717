"""What a card, a layout or a rule raises when it cannot be read."""

from typing import TypeVar

from ..support.errors import EleusisError

SHOWN_WIDTH = 70

_T = TypeVar("_T")


class LayoutError(EleusisError):
    """A card or a layout that cannot be read."""


class RuleError(EleusisError):
    """A rule that cannot be read. `line` and `column` count from 1, where there is a place."""

    def __init__(self, reason: str, at: int | None = None, advice: str = "") -> None:
        super().__init__(reason, at, advice)
        self.reason, self.at, self.advice = reason, at, advice
        self.line: int | None = None
        self.column: int | None = None
        self.excerpt = ""
        self.file = ""

    def locate(self, text: str) -> "RuleError":
        """Turn the offset into a line, a column and a caret, once the text is at hand."""
        if self.at is not None:
            begin = text.rfind("\n", 0, self.at) + 1
            self.line, self.column = text.count("\n", 0, self.at) + 1, self.at - begin + 1
            # Of a long line, show the part that ends a little after the caret.
            hidden = max(0, self.column - SHOWN_WIDTH + 10)
            row = text[begin:].split("\n", 1)[0][hidden : hidden + SHOWN_WIDTH]
            row = "".join(letter if letter.isprintable() else " " for letter in row)
            self.excerpt = f"    {row.rstrip()}\n    {' ' * (self.column - 1 - hidden)}^"
        return self

    def __str__(self) -> str:
        place = [self.file, f"line {self.line}, column {self.column}" if self.line else ""]
        where = ", ".join(filter(None, place))
        heading = f"{where}: {self.reason}" if where else self.reason
        return "\n".join(filter(None, [heading, self.excerpt, self.advice]))


class NotUnderstood(RuleError):
    """A text that was taken for English, and has no reading."""


def require(value: object, kind: type[_T]) -> _T:
    """For public functions, where the text of a card, a layout or a rule is an easy slip."""
    if not isinstance(value, kind):
        maker = "parse_rule" if kind.__name__ == "Rule" else f"{kind.__name__}.parse"
        given = type(value).__name__
        raise TypeError(f"expected a {kind.__name__}, not {given}; {maker}(text) makes one")
    return value
