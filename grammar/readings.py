"""Showing a person how a text was read, so that a misreading is seen before it does harm."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from .analysis.compare import compare
from .analysis.explore import example_card
from .analysis.survey import QUICK_BUDGET
from .analysis.walks import random_turns
from .cards import ALL, Card, mask_of
from .errors import RuleError
from .language.english import english
from .layout import Layout
from .rule import Rule, parse_rule

_SAMPLE_PLAYS = 30


class Example(NamedTuple):
    """After the layout, a card that fits and one that does not, where there are such."""

    layout: Layout
    fits: Card | None
    refused: Card | None

    def __str__(self) -> str:
        fits = f"{self.fits} fits" if self.fits else "no card fits"
        verdicts = f"{fits} and {self.refused} does not" if self.fits and self.refused else fits
        return f"{_after(self.layout)}, {verdicts if self.refused else 'every card fits'}."


class Difference(NamedTuple):
    """A card that some readings accept after the layout, and the others refuse."""

    layout: Layout
    card: Card
    accepted: bool  # by the reading that it is shown with

    def __str__(self) -> str:
        return f"{_after(self.layout)}, {self.card} {'fits' if self.accepted else 'does not fit'}."


class AmbiguousRule(RuleError):
    """A text with several readings. Its message shows each, and a card that tells them apart."""

    def __init__(self, readings: Sequence[Rule]) -> None:
        self.readings = tuple(readings)
        advice = f"{numbered(readings)}\nGive the one that you mean, in either form."
        super().__init__(f"this can be read in {len(readings)} ways", advice=advice)

    def __reduce__(self) -> tuple[object, ...]:
        return AmbiguousRule, (self.readings,), vars(self)


def only_reading(readings: Sequence[Rule]) -> Rule:
    """For where nobody can be asked."""
    if len(readings) > 1:
        raise AmbiguousRule(readings)
    return readings[0]


def reading_of(rule: Rule) -> str:
    """Our English for the rule, and on a second line a card that fits and one that does not."""
    example = str(example_of(rule))
    # "By this rule", or a player might take the example for a verdict of the secret.
    return f"{english(rule.tree)}\nBy this rule, {example[0].lower()}{example[1:]}"


def example_of(rule: Rule) -> Example:
    """From the first layout of a sample game where the rule accepts some cards and not all."""
    layouts = [at for at in random_turns(rule, Random(0), _SAMPLE_PLAYS) if at] or [Layout()]
    layout = next((at for at in [*layouts, Layout()] if 0 < rule.mask(at) < ALL), None)
    if layout is None:  # it seldom refuses a card, so search for where it does
        refusal = compare(rule, parse_rule("anything"), budget=QUICK_BUDGET)
        layout = layouts[0] if refusal.layout is None else refusal.layout
    masks = rule.mask(layout), ALL & ~rule.mask(layout)
    return Example(layout, *(example_card(m, mask_of(layout.line)) if m else None for m in masks))


def differences(readings: Sequence[Rule]) -> dict[Rule, list[Difference]]:
    """Each reading's verdicts on a few cards, which together tell any two readings apart."""
    trials: list[tuple[Layout, Card]] = []
    for number, rule in enumerate(readings):
        for other in readings[:number]:
            if all(rule.accepts(card, at) == other.accepts(card, at) for at, card in trials):
                found = compare(rule, other, budget=QUICK_BUDGET)
                if found.layout is not None and found.card:
                    trials.append((found.layout, found.card))
    return {
        rule: [Difference(at, card, rule.accepts(card, at)) for at, card in trials]
        for rule in readings
    }


def numbered(readings: Sequence[Rule]) -> str:
    """A list to choose from: each in English, by its verdicts, and in the rule language."""
    return "\n".join(
        "\n   ".join([f"{number}. {english(rule.tree)}", *map(str, found), str(rule)])
        for number, (rule, found) in enumerate(differences(readings).items(), 1)
    )


def _after(layout: Layout) -> str:
    return f"After {layout}" if layout else "As the starter"
