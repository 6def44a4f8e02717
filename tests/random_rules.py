"""Random well-typed rule texts and layouts, for property tests."""

import re

import pytest

from eleusis import Card, Layout, RuleError, parse_rule
from eleusis.grammar.cards import DECK
from eleusis.grammar.events import NoPlay, Refused

# For each symbol: templates that end there, then templates that go deeper.
WHOLE_LANGUAGE = {
    "rule": (
        [],
        [
            *["<test>"] * 4,
            "if <test> then <test> if <test> then <test>",
            "aces high; <test>",
            "starter: <quality>; <test>",
            "let mine = <each>; (<card> is mine) xor count(mine<window>) > 1 or <test>",
            "let worth = {A: 11, red: rank, else: 0}; <card>.worth + sum(worth) > <number>",
            "let n = <number>; n > 3 or n mod 3 == 1",
        ],
    ),
    "test": (
        [
            "<card> is <quality>",
            "<card> is not <quality>",
            "previous is refused",
            "card is <quality>",
        ],
        [
            *["<number> <sign> <number>", "card.rank <sign> <number>"] * 2,
            "(<test>) <joint> (<test>)",
            "card is <quality> <joint> (<test>)",
            "not (<test>)",
            "not <number> > 2",
            "(if <test> then <test>)",
            "(if <test> then <test> else (<test>))",
            "((<test>); (<test>))",
            "(<test>) == (<test>)",
            "<suit> <sign> <suit>",
            "card.color == <color>",
            "<card> == <card>",
            "<number> is <numeric>",
            "<number> in {1, 3..<number>}",
            "any(<each><window>)",
            "all(<each><window>)",
            "card is {hearts: <quality>, black: <quality>}[<card>]",
            "line repeats [<quality>, <quality>, <quality>]",
            "line repeats [<quality>, last.suit] from starter",
        ],
    ),
    "number": (
        ["<card>.rank", "position", "2", "7", "K", "count(<quality>)", "run(color)", "sum(rank)"],
        [
            "(<number> <sum> <number>)",
            "(<number> mod <small>)",
            "(<number> div <small>)",
            "(position mod (<card>.rank - 3))",
            "abs(<number> - <small>)",
            "-(<number>)",
            "count(<each><window>)",
            "count(<test>, <test>)",
            "run(<each>)",
            "sum(rank - 7<window>)",
            "highest(rank<window>)",
            "lowest(rank<window>)",
            "max(<number>, <number>)",
            "min(<number>, <small>)",
            "next(<card>.rank, <number>)",
            "(if <test> then <number> else <number>)",
            "[3, 1, <number>, 4][<number>]",
        ],
    ),
    "card": (
        ["card", "last", "last", "starter", "line[-2]", "line[3]"],
        ["latest(<each>)", "(if <test> then last else card)", "line[position mod 3 - 1]", "QS"],
    ),
    "each": (
        ["<quality>", "card.suit", "last.color", "rank > 7", "rank < card.rank"],
        ["<quality> or it.rank == line[-2].rank", "rank mod 2 == position mod 2"],
    ),
    "quality": (
        ["red", "even", "face", "prime", "hearts", "ace", "{2..6, Q}", "KD"],
        ["(<quality> or <quality>)", "(<quality> and not <quality>)"],
    ),
    "suit": (["<card>.suit", "hearts"], ["next(<suit>)", "majority(suit<window>)", "max(suit)"]),
    "color": (["<card>.color", "red"], ["next(<color>)", "majority(color<window>)"]),
    "window": (["", "", " in last 2", " of first 3", " in last 3 or fewer"], []),
    "numeric": (["even", "prime", "(odd or face)"], []),
    "small": (["2", "3", "5", "-4"], []),
    "sign": (["==", "!=", "<", "<=", ">", ">="], []),
    "joint": (["and", "or", "xor", "unless"], []),
    "sum": (["+", "-", "*"], []),
}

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


def random_text(rng, language, symbol="rule", depth=4):
    ending, deeper = language[symbol]
    goes_on = deeper and (not ending or (depth > 0 and rng.random() < 0.65))
    template = rng.choice(deeper if goes_on else ending)
    return re.sub(r"<(\w+)>", lambda hole: random_text(rng, language, hole[1], depth - 1), template)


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
