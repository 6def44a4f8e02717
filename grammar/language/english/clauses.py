"""Any test in English. With `must`, a clause says what has to be; without, what is so.

Brackets go wherever a part's end would be unclear, to a person or to the English dialect.
"""

from collections.abc import Sequence
from itertools import groupby

from .. import syntax as s
from ..syntax import FALSE, TRUE, Binary, Call, If, Node, Unary, Word
from .claims import Claim, Claims
from .nouns import NOUNS, listed

NO_CARD_IS_ACCEPTED = "no card is accepted"


class Speaker(Claims):
    def statement(self, test: Node, must: bool = True) -> str:
        match test:
            case If(condition, then, otherwise):
                case = f"if {self.clause(condition)}, {self.demand(then, must)}"
                if isinstance(otherwise, If):
                    closed = If(otherwise.condition, otherwise.then, otherwise.otherwise or TRUE)
                    rest = closed if otherwise.then == TRUE else otherwise
                    return f"{case}; otherwise, {self.statement(rest, must)}"
                if otherwise or then == TRUE:
                    return f"{case}; otherwise, {self.demand(otherwise or TRUE, must)}"
                return case
            case Binary("unless", left, right):
                return f"{self.part(left, must)}, unless {self.part(right)}"
            case Binary("iff", left, right):
                return f"{self.part(left, must)} if and only if {self.part(right)}"
            case Binary("and") if must:
                return self.clause(test, must)
            case _:
                return self.demand(test, must)

    def demand(self, test: Node, must: bool = True) -> str:
        """What follows "if A,". A comma before "and" might seem to end the case."""
        if must and test in (TRUE, FALSE):
            return "any card is accepted" if test == TRUE else NO_CARD_IS_ACCEPTED
        if isinstance(test, Binary) and test.operator == "and" and not self.claim(test):
            return self.joined(s.chain(test, "and"), "and", must, comma="")
        return self.clause(test, must)

    def part(self, test: Node, must: bool = False) -> str:
        """A clause inside another."""
        claim = self.claim(test)
        joins = isinstance(test, Binary) and test.operator in ("and", "or", "xor")
        return f"({self.clause(test, must)})" if joins and not claim else self.clause(test, must)

    def clause(self, test: Node, must: bool = False) -> str:
        if claim := self.claim(test):
            return f"{claim.subject} {claim.predicate(must)}"
        match test:
            case Word("true" | "false" as truth) if truth not in self.own:
                return f"{NOUNS[truth]} holds"
            case If() | Binary("unless" | "iff"):
                return f"({self.statement(test, must)})"
            case Binary("and" | "or" as joint):
                return self.joined(s.chain(test, joint), joint, must)
            case Binary("xor", left, right):
                if both := self.together([left, right], "or", must):
                    return f"{both}, but not both"
                return f"either {self.option(left)} or {self.option(right)}, but not both"
            case Unary("not", operand):
                return self.about_the_line(operand, must, denied=True)
            case _:
                return self.about_the_line(test, must, denied=False)

    def option(self, test: Node) -> str:
        claim = self.claim(test)
        return f"({self.clause(test)})" if claim and claim.is_list else self.part(test)

    def joined(self, tests: Sequence[Node], joint: str, must: bool, comma: str = ",") -> str:
        """Neighbours with one subject say it once: "the card must be red and must not be a 7"."""
        said: list[str] = []
        for subject, neighbours in groupby(tests, self.subject_of):
            parts = list(neighbours)
            if not subject:
                said += [self.beside_others(part, joint, must) for part in parts]
            elif len(parts) > 1 and (together := self.together(parts, joint, must)):
                said.append(together)
            else:
                # A "not" that came first would seem to cover the rest.
                claims = map(self.claim, sorted(parts, key=self.is_denied))
                predicates = [claim.predicate(must) for claim in claims if claim]
                said.append(f"{subject} {f' {joint} '.join(predicates)}")
        return f"{comma} {joint} ".join(said)

    def beside_others(self, test: Node, joint: str, must: bool) -> str:
        """ "The card must be red and even" needs no brackets before ", or"."""
        short = joint == "or" and self.together(s.chain(test, "and"), "and", must)
        return short or self.part(test, must)

    def subject_of(self, test: Node) -> str:
        claim = self.claim(test)
        return claim.subject if claim and claim.subject != NOUNS["previous"] else ""

    def together(self, tests: Sequence[Node], joint: str, must: bool) -> str:
        """ "The card must be red and even", if the tests can share their subject and verb."""
        claims = [claim for test in tests if (claim := self.claim(test)) and claim.is_plain]
        if len(claims) < len(tests) or len({claim.subject for claim in claims}) > 1:
            return ""
        # "Hearts and spades" and "2 or at most 5" would be read as lists.
        if any(claim.rest[0].isdigit() or claim.rest.startswith("from") for claim in claims):
            return ""
        if joint == "and" and not all(
            self.is_card(s.children(test)[0]) or self.is_relation(test) for test in tests
        ):
            return ""
        rest = listed([*dict.fromkeys(claim.rest for claim in claims)], joint)
        return f"{claims[0].subject} {claims[0]._replace(rest=rest).predicate(must)}"

    def is_denied(self, test: Node) -> bool:
        claim = self.claim(test)
        return bool(claim and claim.denied)

    def is_relation(self, test: Node) -> bool:
        return isinstance(test, Binary) and test.operator not in ("is", "is not")

    def asked_of_the_card(self, test: Node) -> str:
        """ "Must be red", if that is the whole clause but for "the card"."""
        said = self.clause(test, must=True)
        is_whole = said.startswith("the card must") and said.count("must") == 1
        return said.removeprefix("the card ") if is_whole else ""

    def described(self, test: Node) -> str:
        """A test of one card, without its subject: "red and not a face card"."""
        if claim := self.claim(test):
            return f"not {claim.rest}" if claim.denied else claim.rest
        assert isinstance(test, Binary)
        # A "not" that came first would seem to cover the rest.
        parts = sorted(s.chain(test, test.operator), key=self.is_denied)
        said = [(self.described(part), self.claim(part)) for part in parts]
        enclosed = [text if claim and not claim.is_list else f"({text})" for text, claim in said]
        return listed(enclosed, test.operator)

    def about_the_line(self, test: Node, must: bool, denied: bool) -> str:
        match test:
            case Call("any" | "all" as name, (each,), window):
                claim = self.claim(each)
                which = {"any": ("some", "no"), "all": ("every", "not every")}[name][denied]
                # "Every card in the line must be red" would seem to speak of the card too.
                cards = f"{which} card {self.among(window) if window else 'already in the line'}"
                if not (claim and claim.subject == NOUNS["it"]):
                    return f"for {cards}, ({self.statement(each, must=False)})"
                if must and denied and not claim.denied:
                    return f"{cards} may {claim.verb} {claim.rest}"
                return f"{cards} {claim.predicate(must and not denied)}"
            case s.Repeats(pattern, from_starter):
                verb = Claim("", "the pattern", denied, "repeat").predicate(must)
                start = "from the starter on" if from_starter else "starting at any step"
                steps = self.steps(pattern) if isinstance(pattern, s.List) else self.item(pattern)
                return f"the line {verb} {steps}, {start}"
            case _:
                verb = Claim("", "", denied, "hold").predicate(must).strip()
                return f"{self.operand(test)} {verb}"

    def cards(self, test: Node, where: str = "") -> str:
        """The cards that pass a test of `it`, in the plural."""
        match test:
            case Binary("is", Word("it"), quality) if self.plural(quality):
                return self.plural(quality) + where
        claim = self.claim(test)
        if claim and claim.subject == NOUNS["it"] and claim.verb == "be":
            said = self.described(test)
            return f"cards{where} that are {said if claim.is_plain else f'({said})'}"
        return f"cards{where} such that ({self.statement(test, must=False)})"
