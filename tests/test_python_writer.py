"""Rules written as Python, run by Python itself on both benchmarks' cards."""

from contextlib import suppress
from enum import Enum
from random import Random
from textwrap import indent
from types import SimpleNamespace

import pytest
from random_rules import WHOLE_LANGUAGE, random_rule, seeds

from eleusis import Layout, RuleError, compare, list_rules, load_rule, parse_rule
from eleusis.grammar.cards import DECK, SUITS
from eleusis.grammar.events import Accepted
from eleusis.grammar.python_writer.body import as_python

ALLOWED = [abs, all, any, int, len, max, min, range, reversed, sum]


class Suit(Enum):
    CLUBS, DIAMONDS, HEARTS, SPADES = SUITS

    @property
    def suit_name(self):
        return self.value


PACKS = [
    {card: SimpleNamespace(rank=card.rank, color=card.color, suit=suit(card.suit)) for card in DECK}
    for suit in (Suit, str)
]


def function_of(body):
    scope = {"__builtins__": {function.__name__: function for function in ALLOWED}}
    exec("def rule(card, mainline):\n" + indent(body, "    "), scope)
    return scope["rule"]


def lines_for(rule, rng):
    """The starts of lines of any cards, of a few cards, and of cards that the rule accepts."""
    for cards in (DECK, rng.sample(DECK, 3), None):
        line = []
        for _ in range(10):
            yield line
            fitting = cards or rule.playable(Layout.of(map(Accepted, line))) or DECK
            line = [*line, rng.choice(fitting)]


def assert_means_the_same(rule, rng, cards=12):
    body = as_python(rule)
    function = function_of(body)
    for line in lines_for(rule, rng):
        layout = Layout.of(map(Accepted, line))
        for pack in PACKS:
            mainline = [pack[card] for card in line]
            for card in rng.sample(DECK, cards):
                verdict = function(pack[card], mainline)
                assert verdict is rule.accepts(card, layout), (
                    f"{rule}: {card} after {layout}\n{body}"
                )


def without_previous(rule):
    return parse_rule(str(rule).replace("previous is refused", "latest(face) is red"))


WRITABLE = [name for name in list_rules() if "previous" not in str(load_rule(name))]


@pytest.mark.parametrize("name", WRITABLE)
def test_library_rules_mean_the_same(name):
    assert_means_the_same(load_rule(name), Random(name), cards=52)


@pytest.mark.parametrize("seed", seeds(30, quick=5))
def test_random_rules_mean_the_same(seed):
    rng = Random(seed)
    for _ in range(20):
        assert_means_the_same(without_previous(random_rule(rng)), rng)


@pytest.mark.slow
def test_library_rules_read_back():
    unread = []
    for name in WRITABLE:
        try:
            back = parse_rule(as_python(load_rule(name)))
        except RuleError:
            unread.append(name.partition("/")[2])
        else:
            assert compare(load_rule(name), back).verdict == "equal", name
    assert {*unread} <= {
        "waltz",
        "suit_cycle_in_pairs",
        "suit_loop_of_eight",
        "faces_at_prime_places",
    }


def widened(language, **templates):
    return language | {k: (language[k][0], [*language[k][1], *v]) for k, v in templates.items()}


# More of what is hard to write: the author's names, tables, and values that may be unknown.
AWKWARD = widened(
    WHOLE_LANGUAGE,
    rule=[
        "let c = <card>; let sum = <number>; c is <quality> or sum > c.rank xor (<test>)",
        "let suit = <suit>; let len = (<test>); len xor suit <sign> <suit>",
        "let rank = rank mod 3; let red = black; <card>.rank > sum(rank) or <card> is red",
        "let pts = {2..5: 1, K: <number>, hearts: rank}; <card>.pts <sign> highest(pts<window>)",
        "let class = {red: <quality>, 7: <each>}; count(class) > 1 or <card> is class",
        "aces high; let p = rank * <number>; <card>.p <sign> <card>.p; <test>",
        "starter: starter.rank > 4 or <each>; starter is <quality> xor (<test>)",
    ],
    test=[
        "<suit> in {diamonds..<suit>}",
        "<suit> is (red or clubs)",
        "<card> in {<number>..<number>, <suit>, <card>}",
        "<card> is [<quality>, <quality>][<number>]",
        "<card>.parity == next((<number>).parity, <number>)",
        "majority(<each><window>)",
        "majority(<test>, <test>, <test>)",
        "any(<test>, <test>) xor all(<test>, <test>)",
        "line repeats [<each>, <each>, anything] from starter",
        "line repeats [hearts, <quality>]",
    ],
    number=[
        "(<number> div <number>)",
        "(<number> mod <number>)",
        "{0: 4, 1..2: 5}[<number> mod 3]",
        "{red: 1, black: 2}[<suit>]",
        "{1: 2, 3: 4, else: 0}[<number>]",
        "{even: <number>, 3: <number>}[<number>]",
        "majority(rank<window>)",
        "majority({red: 1, face: 3, 2: rank}<window>)",
        "majority(<card>.rank, <card>.rank mod 3, 2)",
        "sum(<number>, <number>)",
        "sum(6 div (rank - 2)<window>)",
        "highest(rank mod (last.rank - 1)<window>)",
        "run(rank div 4)",
        "run(6 div (rank - 2) > 0)",
    ],
    card=["line[<number> mod 7 - 3]", "[last, AH, card][<number>]", "latest(6 mod (rank - 1) > 0)"],
    suit=["next(<suit>, <number>)", "min(<suit>, <suit>)", "[clubs, <suit>][<number>]"],
    color=["next(<color>, <number>)", "(<suit>).color", "majority(<color>, <color>)"],
)


@pytest.mark.parametrize("seed", seeds(30, quick=5))
def test_awkward_rules_mean_the_same(seed):
    rng = Random(seed)
    rules = []
    while len(rules) < 20:
        with suppress(RuleError):  # a name that hides a built-in word may spoil the types
            rules.append(without_previous(random_rule(rng, AWKWARD)))
    for rule in rules:
        assert_means_the_same(rule, rng)


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("card is red and card.rank <= 7", 'return card.color == "red" and card.rank <= 7'),
        ("count(card.suit) < 3", "return sum(1 for c in mainline if c.suit == card.suit) < 3"),
        (
            "starter: card is ace; card.rank >= last.rank",
            "if not mainline:\n    return card.rank == 1\n"
            "last = mainline[-1]\nreturn card.rank >= last.rank",
        ),
        ("let unused = previous; card is even", "return card.rank % 2 == 0"),
    ],
)
def test_simple_rules_come_out_simple(text, body):
    assert as_python(parse_rule(text)) == body


def test_a_rule_about_refusals_is_refused():
    with pytest.raises(RuleError, match="mainline holds only the accepted cards"):
        as_python(load_rule("lab/say_sorry"))


@pytest.mark.parametrize(
    "text",
    [
        "let mainline = 3 + last.rank; let größe = mainline * 2; card.rank < größe mod 9",
        "let last = line[-2]; let suits = count(red); card.suit > last.suit or suits > 2",
        "let true = card is red; if last is face then card is odd",
        "gcd(card.rank * 1000003 * 999983, last.rank * 1000003 * 999979) > 1000003",
        "sum(rank in last 60) > 400 or card.rank == line[-100].rank or card is red",
        "[2, 3][card.rank] == 2 xor 12 div (card.rank - last.rank) > 1",
    ],
)
def test_odd_names_and_large_numbers(text):
    assert_means_the_same(parse_rule(text), Random(0))


def test_a_chain_of_names_is_not_written_out():
    steps = [f"let n{n + 1} = (n{n} xor latest(face) is red) and n{n}" for n in range(300)]
    rule = parse_rule("; ".join(["let n0 = card.rank > latest(odd).rank", *steps, "n300"]))
    assert len(as_python(rule)) < 100 * len(str(rule))
    assert_means_the_same(rule, Random(0), cards=2)


@pytest.mark.parametrize(
    ("step", "count", "reason"),
    [("(p# + p#) mod 7", 40, "more than 1,000,000 characters"), ("abs(p# - 3)", 300, "too deep")],
)
def test_a_rule_too_large_for_python_is_refused(step, count, reason):
    steps = [f"let p{n + 1} = {step.replace('#', str(n))}" for n in range(count)]
    rule = parse_rule("; ".join(["let p0 = rank", *steps, f"card.p{count} > last.rank"]))
    with pytest.raises(RuleError, match=reason):
        as_python(rule)


def test_the_command_prints_only_code(eleusis):
    ran = eleusis("check", "--python", "card is 7s")
    assert (ran.code, ran.out) == (0, as_python(parse_rule("card is 7 of spades")) + "\n")
    assert "Caution" in ran.err


@pytest.mark.parametrize("more", [["lab/say_sorry"], ["card is red", "--json"]])
def test_the_command_prints_no_code_with_an_error(eleusis, more):
    ran = eleusis("check", "--python", *more)
    assert (ran.code, ran.out) == (2, "") and ran.err.startswith("Error: ")
