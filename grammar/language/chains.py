"""A dealer's shorthand after `is`: "a red king", "hearts or spades", "neither odd nor face".

The qualities are put in brackets, so that they stay with their `is` whatever surrounds it.
"""

from lark import Token

from .words import QUALITIES

# After one of these, a quality is the start of something longer: `… or 7 < card.rank`.
_GOES_ON = ("COMPARISON", "IS", "IN", "PLUS", "MINUS", "TIMES", "MOD", "DIV", "DOT")
_FILLERS = ("a", "an", "the", "either")


def bracket_qualities(tokens: list[Token], own: set[str]) -> list[Token]:
    reader = _Reader(tokens, own)
    done: list[Token] = []
    while token := reader.peek():
        reader.at += 1
        reader.depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token.type == "IS" and reader.after_not().type in ("IN", "WINDOW"):
            continue  # "is in" says no more than "in"
        done.append(token)
        if token.type == "IS":
            done += reader.chain(token)
    return done


class _Reader:
    def __init__(self, tokens: list[Token], own: set[str]) -> None:
        self.tokens, self.own = tokens, own
        self.at = self.depth = 0

    def peek(self, ahead: int = 0) -> Token:
        at = self.at + ahead
        return self.tokens[at] if at < len(self.tokens) else Token("EDGE", "")

    def after_not(self) -> Token:
        return self.peek(self.peek().type == "NOT")

    def take(self, *words: str) -> bool:
        found = self.peek() in words and self.peek() not in self.own
        self.at += found
        return found

    def chain(self, anchor: Token) -> list[Token]:
        def token(kind: str, text: str) -> Token:
            return anchor.update(kind, text)

        negated = [token("NOT", "not")] if self.take("not", "neither") else []
        qualities = self.quality(first=True)
        if not qualities:
            return negated
        links: list[list[Token]] = []
        while link := self.link():
            links.append(link)
        opening, closing = token("LPAR", "("), token("RPAR", ")")
        joints = [link[0].type for link in links if link[0].type != "COMMA"]
        # Commas stand for the word that ends the list.
        comma = token("AND", "and") if joints[-1:] == ["AND"] else token("OR", "or")
        rest = [comma if t.type == "COMMA" else t for link in links for t in link]
        if all(link[0].type != "AND" and link[1].type != "NOT" for link in links):
            return [*negated, opening, *qualities, *rest, closing]  # "not a or b" is neither
        return [opening, *negated, *qualities, *rest, closing]

    def link(self) -> list[Token]:
        """`or spades`, `and not a king` or `, clubs`; nothing if the chain ends here."""
        began = self.at
        joint = self.peek()
        # Inside brackets, a comma may just as well part two arguments.
        comma = self.depth == 0 and self.take(",")
        word = self.peek()
        if self.take("or", "nor", "and", "xor"):
            joint = word.update("OR", "or") if word == "nor" else word
        elif not comma:
            return []
        negation = [self.peek(-1)] if self.take("not") else []
        qualities = self.quality(first=False)
        if not qualities:
            self.at = began
        return [joint, *negation, *qualities] if qualities else []

    def quality(self, first: bool) -> list[Token]:
        """One or more adjectives, as in `a red face card`."""
        began = self.at
        while self.peek() in _FILLERS and self.peek() not in self.own and self.is_quality(1, first):
            self.at += 1
        words: list[Token] = []
        while self.is_quality(0, first and not words) and self.on_same_line(words):
            words += [self.peek().update("AND", "and"), self.peek()]
            self.at += 1
        if words and self.on_same_line(words) and self.peek(1).type not in _GOES_ON:
            self.take("card")
        follows = self.peek()
        bracket = follows in ("(", "[") and self.on_same_line(words)
        if not words or follows.type in _GOES_ON or bracket:
            self.at = began
            return []
        if len(words) == 2:
            return words[1:]
        return [words[0].update("LPAR", "("), *words[1:], words[0].update("RPAR", ")")]

    def on_same_line(self, words: list[Token]) -> bool:
        return not words or self.peek().line == words[-1].line

    def is_quality(self, ahead: int, any_name: bool) -> bool:
        """An author's name counts only straight after `is`: further on it may be a whole test."""
        token = self.peek(ahead)
        if token.type != "NAME":
            return token.type in ("NUMBER", "CARD")
        if ahead and token in _FILLERS[1:]:
            return True
        return any_name or (token in QUALITIES and token not in self.own)
