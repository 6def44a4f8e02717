"""Random well-typed rule texts and layouts, for property tests."""

import re

import pytest

from eleusis import Card, Layout, RuleError, parse_rule
from eleusis.benchmarks.random_texts import WHOLE_LANGUAGE, random_text
from eleusis.grammar.cards import DECK
from eleusis.grammar.events import NoPlay, Refused

# These rules see only a card's colour and whether it is a face, so four cards stand for all 52.
FOUR_KINDS = {Card.parse(name): n for name, n in [("AC", 20), ("JC", 6), ("AD", 20), ("JD", 6)]}
SMALL_LANGUAGE = {
    "rule": ([], ["<test>", "if <past> then <now> else <now>", "if <past> then <now>; <test>"]),
    "test": (
        ["<now>", "<now>", "<past>"],
        ["(<test>) <joint> (<test>)", "not (<test>)", "(if <past> then <test>)"],
    ),
    "now": (["card is <quality>", "card.color == <card>.color", "card.color != last.color"], []),
    "past": (
        [
            "<card> is <quality>",
            "last is <quality>",
            "previous is accepted",
            "position + 1 > <small> + 1",
            "position mod <small> == 1",
            "count(<quality>) >= <small>",
            "2 * run(color) < 2 * <small>",
            "any(<quality> in last 2)",
        ],
        [],
    ),
    "card": (["last", "starter", "line[-2]"], []),
    "quality": (["red", "black", "face", "(red or face)"], []),
    "joint": (["and", "or", "xor"], []),
    "small": (["2", "3"], []),
}


def seeds(count, quick):
    """For `parametrize`. Many seeds add up, so only the first few are not marked slow."""
    return [*range(quick), *(pytest.param(n, marks=pytest.mark.slow) for n in range(quick, count))]


def random_rule(rng, language=WHOLE_LANGUAGE):
    while True:
        try:
            return parse_rule(random_text(rng, language))
        except RuleError as error:
            if not re.search("too large|depends on too much|runs backwards", error.reason):
                raise


def random_layouts(rng, plays):
    """Longer and longer layouts with every kind of event, whatever any rule says."""
    layout, cards = Layout(), rng.sample(DECK, rng.choice([3, 52]))
    for _ in range(plays):
        yield layout
        event = rng.choice([NoPlay, Refused, *[None] * 12])
        if event:
            layout = layout.add(event(tuple(rng.sample(DECK, 2))))
        else:
            layout = layout.play(rng.choice(cards), rng.random() < 0.8)
