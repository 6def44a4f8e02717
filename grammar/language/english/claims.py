"""Simple tests in English: a subject, a verb and the rest."""

from abc import ABC
from typing import NamedTuple

from ...cards import SUITS, WORD_FOR_RANK
from .. import syntax as s
from ..syntax import Binary, Call, Node, Number, Unary, Word
from ..words import is_rank
from .nouns import CARD, LAST, Nouns, feature_name, listed
from .spelling_out import OPPOSITES, is_fixed

_ORDERINGS = {"<": "lower than", ">": "higher than", "<=": "at most", ">=": "at least"}
_OF_RANKS = _ORDERINGS | {"<=": "lower than or equal to", ">=": "at least as high as"}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}
_JOINTS = ("and", "or", "xor", "iff", "unless")


class Claim(NamedTuple):
    """A simple test: "the card" (is) "higher than the last card"."""

    subject: str
    rest: str
    denied: bool = False
    verb: str = "be"
    is_list: bool = False  # the rest has an "or" of its own

    def predicate(self, must: bool) -> str:
        if must:
            return f"must {'not ' if self.denied else ''}{self.verb} {self.rest}"
        if self.verb == "be":
            return f"is {'not ' if self.denied else ''}{self.rest}"
        third_person = self.verb + ("es" if self.verb == "match" else "s")
        return f"{f'does not {self.verb}' if self.denied else third_person} {self.rest}"

    @property
    def is_plain(self) -> bool:
        return self.verb == "be" and not self.denied and not self.is_list


class Claims(Nouns, ABC):
    def claim(self, test: Node) -> Claim | None:
        """None if the test is not a simple one."""
        if not isinstance(test, Binary):
            return None
        sign, left, right = test.operator, test.left, test.right
        if sign in _JOINTS:
            return self.as_a_list(test)
        if sign in _MIRRORED and isinstance(left, Number) and not is_fixed(right, self.own):
            sign, left, right = _MIRRORED[sign], right, left
        return self.between_cards(sign, left, right) or self.of_a_value(sign, left, right)

    def as_a_list(self, test: Binary) -> Claim | None:
        """`card is not red and card is not face` has "neither", and its opposite "not both"."""
        sign, parts = "is not", s.chain(test, test.operator)
        claims = [
            self.claim(p) if isinstance(p, Binary) and p.operator in (sign, "!=") else None
            for p in parts
        ]
        plain = [claim._replace(denied=False) for claim in claims if claim and claim.denied]
        if len(plain) < len(parts) or not all(claim.is_plain for claim in plain):
            return None
        if len({claim.subject for claim in plain}) > 1 or any(
            " and " in claim.rest for claim in plain
        ):
            return None
        rests = [claim.rest for claim in plain]
        if test.operator == "and":
            return Claim(plain[0].subject, f"neither {listed(rests, 'nor')}", is_list=True)
        if test.operator == "or" and len(rests) == 2:
            return Claim(plain[0].subject, f"both {listed(rests)}", denied=True, is_list=True)
        return None

    def between_cards(self, sign: str, left: Node, right: Node) -> Claim | None:
        """ "The card is the same suit as the last card", "… is 2 higher than …"."""
        match left, right:
            case s.Attribute(one, name), s.Attribute(other, second) if name == second:
                if not (self.is_card(one) and self.is_card(other)) or name in self.own:
                    return None
                if sign in ("==", "!="):
                    same = "the same {} as" if sign == "==" else "a different {} from"
                    return Claim(
                        self.noun(one), f"{same.format(feature_name(name))} {self.noun(other)}"
                    )
                if name == "rank" and sign in _OF_RANKS:
                    return Claim(self.noun(one), f"{_OF_RANKS[sign]} {self.noun(other)}")
            case s.Attribute(Word("card"), "suit"), Call("next_suit", (suit, *steps)) if (
                sign == "=="
            ):
                order = {(): SUITS, (Unary("-", Number(1)),): SUITS[::-1]}.get(tuple(steps))
                if (
                    order
                    and suit == s.Attribute(LAST, "suit")
                    and not self.own & {"card", "last", "suit"}
                ):
                    return Claim("the card", f"the next suit in the cycle ({', '.join(order)})")
            case s.Attribute(one, "rank"), Binary("+" | "-" as way, rank, Number() as steps):
                rise = Binary("-", left, rank) if way == "+" else Binary("-", rank, left)
                return self.step(rise, self.amount(sign, steps), one)
            case s.Attribute(one, "rank"), Call("next", (rank, *steps)):
                count = steps[0] if steps else Number(1)
                ranks = (rank, left) if isinstance(count, Unary) else (left, rank)
                rise = Binary("mod", Binary("-", *ranks), Number(13))
                count = count.operand if isinstance(count, Unary) else count
                return self.step(rise, self.amount(sign, count, most=12), one)
            case Call(
                "abs", (Binary("-", s.Attribute(one, "rank"), s.Attribute(other, "rank")),)
            ), _:
                amount = self.amount(sign, right) or (
                    sign in ("<=", ">=")
                    and isinstance(right, Number)
                    and f"{_ORDERINGS[sign]} {right.value}"
                )
                if amount and self.is_card(one) and self.is_card(other) and "rank" not in self.own:
                    ranks = "rank" if right == Number(1) else "ranks"
                    rest = f"{amount} {ranks} away from {self.noun(other)}"
                    return Claim(self.noun(one), rest, is_list=" or " in amount)
            case _:
                return self.step(left, self.amount(sign, right, most=12), CARD)
        return None

    def step(self, rise: Node, amount: str, subject: Node) -> Claim | None:
        wraps = isinstance(rise, Binary) and (rise.operator, rise.right) == ("mod", Number(13))
        match s.children(rise)[0] if wraps else rise:
            case Binary("-", s.Attribute(upper, "rank"), s.Attribute(lower, "rank")) if amount:
                if not (self.is_card(upper) and self.is_card(lower)) or "rank" in self.own:
                    return None
                one, way, other = (
                    (lower, "lower", upper) if lower == subject else (upper, "higher", lower)
                )
                rest = f"{amount} {way} than {self.noun(other)}"
                ending = " (going round from king to ace)" if wraps else ""
                return Claim(self.noun(one), rest + ending, is_list=wraps or " or " in amount)
            case _:
                return None

    def amount(self, sign: str, node: Node, most: int = 99) -> str:
        """ "Exactly 2", "1 or 2", "1 to 3"; nothing for any other test of a number."""
        numbers = [part for part in s.walk(node) if not isinstance(part, s.Set | s.Range)]
        if sign not in ("==", "is") or not all(
            isinstance(n, Number) and 0 < n.value <= most for n in numbers
        ):
            return ""
        match node:
            case Number(value):
                return f"exactly {value}"
            case s.Set((s.Range(low, high),)) | s.Range(low, high):
                return f"{self.noun(low)} to {self.noun(high)}"
            case s.Set(items) if all(isinstance(item, Number) for item in items):
                return listed([self.noun(item) for item in dict.fromkeys(items)], "or")
            case _:
                return ""

    def of_a_value(self, sign: str, left: Node, right: Node) -> Claim:
        denied = sign in ("!=", "is not")
        sign = OPPOSITES[sign] if denied else sign
        subject = self.subject(left)
        match left, right:
            case Binary("mod", whole, Number(by)), Number(rest) if sign in ("==", "is") and by:
                if rest == 0:
                    return Claim(self.subject(whole), f"a multiple of {by}", denied)
                leaves = f"a remainder of {rest} when divided by {by}"
                return Claim(self.subject(whole), leaves, denied, "leave")
            case _, Call("a_suit", (suit,)):
                way = "later" if sign in (">", "<=") else "earlier"
                rest = f"{way} in the alphabet than {self.operand(suit)}"
                return Claim(subject, rest, denied="=" in sign)
            case _ if sign in _ORDERINGS:
                return Claim(subject, f"{_ORDERINGS[sign]} {self.operand(right, loose=True)}")
            case _ if is_fixed(right, self.own):
                said = [*dict.fromkeys(self.fixed(right, self.is_card(left)))]
                if len(said) == 1:
                    return Claim(subject, said[0], denied)
                rest = f"neither {listed(said, 'nor')}" if denied else listed(said, "or")
                return Claim(subject, rest, is_list=True)
            case _, Word(name) if sign == "is" and name in self.own:
                return Claim(subject, f'"{name}"', denied)
            case _ if sign == "is" and self.is_card(right):
                return Claim(subject, f"the very same card as {self.noun(right)}", denied)
            case _ if sign == "is":
                return Claim(subject, self.item(right), denied, "fit")
            case _:
                return Claim(subject, f"equal to {self.operand(right, loose=True)}", denied)

    def fixed(self, quality: Node, of_a_card: bool) -> list[str]:
        """The alternatives that a built-in quality names."""
        match quality:
            case s.Set(items):
                return [said for item in items for said in self.fixed(item, of_a_card)]
            case s.Range(low, high) if is_rank(low):
                return [f"from {self.noun(low)} to {self.noun(high)}"]
            case s.Range(Word(low), Word(high)):
                suits = SUITS[SUITS.index(low) : SUITS.index(high) + 1]
                return self.fixed(s.Set(tuple(map(Word, suits))), of_a_card)
            case Word("face"):
                return ["a face card"] if of_a_card else ["11", "12", "13"]
            case Word(suit) if suit in SUITS and of_a_card:
                return [f"a {suit[:-1]}"]
            case s.CardName(card) if of_a_card:
                return [f"the {WORD_FOR_RANK.get(card.rank, card.rank)} of {card.suit}"]
            case _:
                said = self.noun(quality)
                return [_with_article(said) if of_a_card and is_rank(quality) else said]


def _with_article(noun: str) -> str:
    return f"{'an' if noun.startswith(('ace', '8')) or noun in ('11', '18') else 'a'} {noun}"
