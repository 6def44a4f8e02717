"""The forms that a rule can take, as the grammar gives them. Their holes take tests from pools."""

from typing import NamedTuple

from ...grammar.language.printer import show
from ...grammar.language.syntax import Binary, If, Node, Unary
from ...grammar.space import Production

TEST, BRANCH, CONDITION = "a_test", "a_branch", "a_condition"
CHOICE, TABLE, KEY = "a_choice", "a_table", "a_key"

# The templates of a_rule, beside CHOICE and TABLE.
SINGLE = TEST
NESTED = "if a_condition then a_branch else a_choice"
SWITCHED_BY_SET = "if a_key in a_set then a_test else not a_test"
CHOSEN_BY_SET = "if a_key in a_set then a_branch else a_branch_2"
TWO_CLASSES = "card.rank in a_set xor last.rank in a_set"


class Choice(NamedTuple):
    """A form that says `if condition then ... else ...`, in these or other words, and its pools."""

    form: Production
    condition: str
    then: str
    otherwise: str  # empty if that is the opposite of `then`
    is_and: bool = False

    @staticmethod
    def of(form: Production) -> "Choice":
        def pool(part: Node) -> str:
            """A test that is written out is a pool of one."""
            return form.holes.get(show(part), show(part))

        match form.template:
            case Binary("and", first, second):
                return Choice(form, pool(first), pool(second), "false", is_and=True)
            case Binary("or", first, second):
                return Choice(form, pool(first), "true", pool(second))
            case If(condition, then, Node() as otherwise):
                is_opposite = otherwise == Unary("not", then)
                return Choice(
                    form, pool(condition), pool(then), "" if is_opposite else pool(otherwise)
                )
            case _:
                raise ValueError(f"the search has no way to fill {show(form.template)}")

    def filled(self, condition: Node, then: Node, otherwise: Node) -> Node:
        """A part that the form fixes by itself is left out."""
        parts = [(condition, self.condition), (then, self.then), (otherwise, self.otherwise)]
        pools = self.form.holes.values()
        return filled(self.form, *(part for part, pool in parts if pool in pools))


def filled(form: Production, *parts: Node) -> Node:
    """The form's template, with the parts in its holes in reading order."""
    return form.filled(dict(zip(form.holes, parts, strict=True)))
