"""The forms that a rule can take, as the grammar gives them. Their holes take tests from pools."""

from functools import cache
from typing import NamedTuple

from ...grammar.language import syntax as s
from ...grammar.language.printer import show
from ...grammar.language.syntax import Node
from ...grammar.space import ROOT, Production, rule_space

TEST, BRANCH, CONDITION = "a_test", "a_branch", "a_condition"
CHOICE, TABLE, KEY = "a_choice", "a_table", "a_key"

# The templates of a_rule.
SINGLE = TEST
NESTED = "if a_condition then a_branch else a_choice"
SWITCHED_BY_SET = "if a_key in a_set then a_test else not a_test"
CHOSEN_BY_SET = "if a_key in a_set then a_branch else a_branch_2"
TWO_CLASSES = "card.rank in a_set xor last.rank in a_set"


class Form(NamedTuple):
    """A template as text, which is quick to load, and the pool of each of its holes."""

    probability: float
    template: str
    pools: tuple[str, ...]

    @staticmethod
    def of(production: Production) -> "Form":
        pools = tuple(production.holes.values())
        return Form(production.probability, show(production.template), pools)

    def filled(self, *parts: Node) -> Node:
        return filled(self.template, *parts)


class Choice(NamedTuple):
    """A form that says `if condition then ... else ...`, in these or other words."""

    form: Form
    condition: str
    then: str
    otherwise: str  # empty if that is the opposite of `then`
    is_and: bool = False

    @staticmethod
    def of(production: Production) -> "Choice":
        form = Form.of(production)
        condition, first, *second = form.pools
        match production.template:
            case s.Binary("and"):
                return Choice(form, condition, first, "false", is_and=True)
            case s.Binary("or"):
                return Choice(form, condition, "true", first)
            case _:
                return Choice(form, condition, first, second[0] if second else "")


def filled(template: str, *parts: Node) -> Node:
    """The template, with the parts in its holes in reading order."""
    production = _production(template)
    return production.filled(dict(zip(production.holes, parts, strict=True)))


def form_probabilities() -> dict[str, float]:
    return {show(p.template): p.probability for p in rule_space().productions(ROOT)}


_production = cache(Production.of)
