"""Random rule texts that use the whole language, for the benchmarks and the property tests."""

import re
from random import Random
from typing import TypeAlias

Language: TypeAlias = dict[str, tuple[list[str], list[str]]]

# For each symbol: templates that end there, then templates that go deeper.
WHOLE_LANGUAGE: Language = {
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
            "gcd(<number>, <number>)",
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


def random_text(rng: Random, language: Language, symbol: str = "rule", depth: int = 4) -> str:
    ending, deeper = language[symbol]
    goes_on = deeper and (not ending or (depth > 0 and rng.random() < 0.65))
    template = rng.choice(deeper if goes_on else ending)
    return re.sub(r"<(\w+)>", lambda hole: random_text(rng, language, hole[1], depth - 1), template)
