from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from random_rules import WHOLE_LANGUAGE, random_text

from eleusis import Card, Layout, RuleError, compare, parse_rule
from eleusis.grammar.language.parser import build_parser


def test_the_grammar_has_no_conflicts():
    assert build_parser(strict=True).parse("card is red") == parse_rule("card is red").tree


@pytest.mark.parametrize(
    ("phrased", "plain"),
    [
        ("CARD.Colour ≠ Last.COLOUR", "card.color != last.color"),
        ("card.rank\u00a0≥ last.rank − 2 # note", "card.rank >= last.rank - 2"),
        ("card is ♥️ or a spade", "card is (hearts or spades)"),
        ("card is 10♥", "card is 10H"),
        ("count(kings) < 2", "count(king) < 2"),
        ("last is red and card is H or S", "last is red and card is (hearts or spades)"),
        ("card is red or 7 < card.rank", "(card is red) or (7 < card.rank)"),
        ("card is red or last is red", "(card is red) or (last is red)"),
        ("card is not red and not even", "card is ((not red) and (not even))"),
        ("card is a black face card", "card is (black and face)"),
        ("card is red but not face.", "card is (red and not face)"),
        ("any(red in the last three cards)", "any(red in last 3)"),
        ("card is a red king or a queen", "card is ((red and king) or queen)"),
        ("not (count(red) > 2)", "not count(red) > 2"),
        ("card.rank is in {1, 2}", "card.rank in {1, 2}"),
        ("if last is red, then true, otherwise false", "if last is red then true else false"),
        (
            "if last is red then card is odd\nif last is king then card is face",
            "(if last is red then card is odd); (if last is king then card is face)",
        ),
        ("let n = 3\n  + 4\ncard.rank > n", "let n = 3 + 4; card.rank > n"),
        ("card is anything but hearts", "card is not hearts"),
        ("card is anything, but not hearts", "card is not hearts"),
        ("card is any card but a red king", "card is not (red and king)"),
        ("card is anything except hearts or kings", "card is not (hearts or king)"),
        ("card is anything but 2, 3 and 4", "card is not (2 or 3 or 4)"),
        ("card is anything but face and last is red", "(card is not face) and (last is red)"),
        ("card.suit is anything but last.suit", "card.suit is not last.suit"),
        ("card is anything else\nbut face cards", "card is not face"),
        ("card is nothing but hearts", "card is hearts"),
        ("count(anything but H or S) < 5", "count(not (hearts or spades)) < 5"),
        ("line repeats [red, anything but face]", "line repeats [red, not face]"),
        ("card is a red card or black king", "card is (red or (black and king))"),
        ("card is hearts or black kings", "card is (hearts or (black and king))"),
        ("(1 < 2 or 2 < 3) but 3 < 4", "(1 < 2 or 2 < 3) and 3 < 4"),
        ("1 < 2 but 2 < 3 or 3 < 4 but 4 < 5", "1 < 2 and 2 < 3 or 3 < 4 and 4 < 5"),
        ("card is red but even", "card is (red and even)"),
        ("card is not hearts but spades", "card is (not hearts and spades)"),
        ("card is red but last is king", "(card is red) and (last is king)"),
        ("card is not sevens or sixes", "card is not (7 or 6)"),
        ("card is hearts, clubs, spades", "card is (hearts or clubs or spades)"),
        ("if last card is red then card is black", "if last is red then card is black"),
        (
            "If the previous card was red, then the next card is black",
            "if last is red then card is black",
        ),
        ("the card is the first card.suit", "card is starter.suit"),
        ("let x = last\ncard.rank > x.rank", "let x = last; card.rank > x.rank"),
        ("card is red\r\n  and last is odd;", "card is red and last is odd"),
    ],
)
def test_phrasing(phrased, plain):
    assert parse_rule(phrased) == parse_rule(plain)


@pytest.mark.parametrize(
    ("own", "built_in"),
    [
        ("let face = {A, J..K}; card is face", "card.rank in {1, 11, 12, 13}"),
        ("let color = last.color; card.color != color", "card.color != last.color"),
        ("let d = card.rank - last.rank; d > 0", "card.rank > last.rank"),
        ("let but = 3; card.rank > but", "card.rank > 3"),
        ("let count = 3; card.rank > count", "card.rank > 3"),
        ("let even = last is red; card is odd or even", "(card is odd) or (last is red)"),
    ],
)
def test_own_names_shadow_built_in_ones(own, built_in):
    rule = parse_rule(own)
    assert compare(rule, parse_rule(built_in)).verdict == "equal"
    assert parse_rule(str(rule)) == rule


@pytest.mark.parametrize(
    ("text", "line", "column", "says"),
    [
        ("card.suite == hearts", 1, 6, "did you mean suit?"),
        ("card is red and\n  lsat is odd", 2, 3, "did you mean last?"),
        ("card.suit > 7", 1, 11, "is a suit and 7 is a number"),
        ("card > last", 1, 1, "card.rank"),
        ("card.rank mod 0 == 1", 1, 15, "mod 0"),
        ("card.rank = 3", 1, 11, "Write =="),
        ("last.rank % 2 == 0", 1, 11, "Write mod"),
        ("if last is red then if last is odd then true", 1, 21, "needs brackets"),
        ("card is red and if last is odd then true", 1, 17, "needs brackets"),
        ("if last is red card is black", 1, 16, "needs its then"),
        ("if last is red then true else false unless card is 8", 1, 37, "brackets"),
        ("card is red\ncard is odd", 2, 1, "Put ; between"),
        ("(card is red", 1, 1, "never closed"),
        ("3 < last.rank < 7", 1, 15, "use a range"),
        ("card.rank == 3 or 5", 1, 19, "card.rank in {3, 5}"),
        ("if last is red then black", 1, 21, "card is black"),
        ("card is neither H nor S and not face", 1, 33, "mix and with or"),
        ("card is hearts or spades, and even", 1, 31, "mix and with or"),
        ("card is red, even, not face", 1, 24, "and or or"),
        ("card is 2, 4 and 6", 1, 12, "no card is both"),
        ("card is the king or queen of spades", 1, 21, "in full"),
        ("card is the ace of hearts or spades", 1, 30, "in full"),
        ("card is a red king or queen", 1, 23, "in full"),
        ("card is a red or black king", 1, 18, "in full"),
        ("card is a heart or diamond face card", 1, 20, "in full"),
        ("card is anything but odd or prime hearts", 1, 29, "in full"),
        ("card is an even or red face card", 1, 20, "in full"),
        ("card is hearts and face cards", 1, 20, "write or"),
        ("card is neither red and even", 1, 9, "nor"),
        ("last is 2 red cards", 1, 9, "count(red in last 3)"),
        ("card is red or last is red but card.rank > 3", 1, 28, "how much"),
        ("card is red, red, black", 1, 9, "line repeats [red, red, black]"),
        ("card is odd, even", 1, 9, "line repeats [odd, even]"),
        ("card.suit is C, D, H, S", 1, 14, "line repeats [clubs, diamonds, hearts, spades]"),
        ("card is face, face, and not face", 1, 9, "line repeats [face, face, not face]"),
        ("card is red red black", 1, 13, "line repeats [red, red, black]"),
        ("line repeats {red, black}", 1, 15, "line repeats [red, black]"),
        ("card is red then black", 1, 13, "line repeats"),
        ("card is face but the king of hearts", 1, 22, "two ways"),
        ("count(red but hearts) < 3", 1, 15, "two ways"),
        ("card is anything but red and even", 1, 30, "several ways"),
        ("count(anything but rank > 3) < 3", 1, 25, "not a test"),
        ("card is red but face cards", 1, 17, "two ways"),
        ("card is (anything but last.suit or hearts)", 1, 10, "how much"),
        ("let x = anything but face or {2..5}; card is x", 1, 9, "how much"),
        ("card in {anything but hearts, spades}", 1, 10, "how much"),
        ("card is red, red, anything", 1, 9, "line repeats [red, red, …]"),
        ("card isnt red", 1, 6, "card is not red"),
        ("card.suit != hearts nor spades", 1, 21, "not in {hearts, spades}"),
        ("card.rank is not greater than last.rank", 1, 26, "not higher is <="),
        ("card is red except hearts", 1, 13, "but not"),
        ("card is not 7's", 1, 14, "no plural"),
        ("card.rank in {7s, 8s}", 1, 15, "7 of spades"),
        ("card is uneven", 1, 9, "did you mean not even?"),
        ("card is lower than last", 1, 15, "card.rank < last.rank"),
        ("card.rank > length", 1, 13, "position - 1"),
        ("card.rank in {10..A}", 1, 15, "aces high"),
        ("if last one is red then card is black", 1, 9, "did not expect 'one'"),
        ("card.rank in {2-9}", 1, 16, "two dots"),
        ("card.rank is between 5 and 9", 1, 14, "{5..9}"),
        ("let low = card.rank <= 7; card is low", 1, 35, "let low = rank <= 7"),
        ("isroyal(current)", 1, 1, "did you mean is_royal?"),
        ("rank > 3", 1, 1, "card.rank or last.rank"),
        ("count(card is red) > 1", 1, 12, "each card"),
        ("previous is red", 1, 13, "called last"),
        ("card.rank in {K..2}", 1, 15, "runs backwards"),
        ("line[0] is red", 1, 6, "line[1] is the starter"),
        ("let king = 3; true", 1, 5, "rank or a suit"),
        ("let x = 1; let x = 2; true", 1, 16, "already defined"),
        ("titel: Mine\ntrue", 1, 1, "did you mean title?"),
        ("format: 2\ntrue", 1, 9, "newer"),
        ("title: Mine\n\ncard is rde", 3, 9, "did you mean red?"),
        ("equal(color(current), X)", 1, 23, "UMBC"),
        ("and(odd(current))", 1, 1, "takes 2"),
    ],
)
def test_errors_say_where_and_why(text, line, column, says):
    with pytest.raises(RuleError) as caught:
        parse_rule(text)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert says in str(caught.value)
    assert f"\n    {' ' * (column - 1)}^" in str(caught.value)


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("card.suit != hearts or spades", ["card is clubs or diamonds"]),
        ("card.suit != hearts and spades and clubs", ["card is diamonds"]),
        ("not card.suit == hearts or spades", ["card is clubs or diamonds"]),
        ("last.suit == hearts or spades", ["last is hearts or spades"]),
        ("card.rank not in {2, 3} or 7", ["card is not 2, 3 or 7"]),
        (
            "card.rank is last.rank + 1 or 2",
            ["card.rank - last.rank in {1, 2}", "card is 2 or card.rank - last.rank == 1"],
        ),
        (
            "card.rank == last.rank + 1 or -1",
            ["abs(card.rank - last.rank) == 1", "card.rank == last.rank + 1"],
        ),
        ("if last is red then card is black else red", ["card.color != last.color"]),
        ("if last is red then card.rank > 5 else 2", []),
        ("abs(card.rank - last.rank) == 1 or 2", ["abs(card.rank - last.rank) in {1..2}"]),
        ("card.rank > last.rank or ace", ["card is ace or card.rank > last.rank"]),
        ("card.rank > last.rank and starter.rank", ["card.rank > max(last.rank, starter.rank)"]),
        ("card is not last.suit or last.rank", ["card is not (last.suit or last.rank)"]),
        ("card is last.suit and even", ["card.suit == last.suit and card is even"]),
        ("card.suit == hearts or spades and last is red", ["card is H or S; last is red"]),
        ("if last.rank == 2 or 3 then anything but H", ["last is not 2 or 3 or card is not H"]),
        ("if red then card is 5", ["last is black or card is 5", "card is black or 5"]),
        (
            "not card is last.suit or hearts",
            ["card is not (last.suit or hearts)", "card is hearts or card.suit != last.suit"],
        ),
        ("if last is red then not hearts or spades", ["last is black or card is C or D"]),
        ("not hearts and kings", ["card is not H or K", "card in {KC, KD, KS}"]),
        ("not face and red", ["card is red; card.rank <= 10"]),
        (
            "card.rank > last.rank and 7",
            ["card.rank > 7; card.rank > last.rank", "card is 7; card.rank > last.rank"],
        ),
        ("card.rank is 1 or 2 + last.rank", []),
        ("card.rank > last.rank + 1 or 2", []),
        ("card.suit == last.suit or card.rank", []),
        ("2 or 3 == card.rank - last.rank", []),
    ],
)
def test_advice_keeps_the_meaning(text, meanings):
    with pytest.raises(RuleError) as caught:
        parse_rule(text)
    offered = caught.value.advice.partition(":")[2].strip().splitlines()
    for advice, meaning in zip(offered, meanings, strict=True):
        assert compare(parse_rule(advice), parse_rule(meaning)).verdict == "equal"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "empty"),
        ("let x = 1", "no sentence"),
        ("not " * 5000 + "true", "nests"),
        ("not(" * 5000 + "True" + ")" * 5000, "nests"),
        ("true;" * 20_000, "characters"),
        ("card.rank > " + "9" * 5000, "digits"),
        ("position * position * position * position > 3", "too large"),
        ("line[-101] is red", "100 cards back"),
        ("any(red in last 61)", "window"),
        ("count(rank > position) > 1", "depends on too much"),
    ],
    ids=lambda value: value[:20],
)
def test_limits(text, says):
    with pytest.raises(RuleError, match=says):
        parse_rule(text)


@pytest.mark.slow
@settings(
    max_examples=300,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
@given(st.text(max_size=30))
def test_any_text_is_a_rule_or_a_rule_error(text):
    try:
        rule = parse_rule(text)
    except RuleError as error:
        assert error.reason
    else:
        assert parse_rule(str(rule)) == rule


@pytest.mark.parametrize("seed", range(2))
def test_a_rule_with_a_slip_is_a_rule_or_a_rule_error(seed):
    rng = Random(seed)
    for _ in range(400):
        words = random_text(rng, WHOLE_LANGUAGE, depth=2).replace("(", " ( ").split()
        others = random_text(rng, WHOLE_LANGUAGE, depth=2).split()
        words[rng.randrange(len(words))] = rng.choice(["", rng.choice(others)])
        try:
            rule = parse_rule(" ".join(words))
        except RuleError as error:
            assert error.reason
        else:
            assert parse_rule(str(rule)) == rule


@pytest.mark.parametrize(
    ("umbc", "ours"),
    [
        ("not(is_royal(current))", "card is not face"),
        ("EQUALS(Color(current), 'B')", "card is black"),
        ('andf(even(current), orf(equal(suit(current), "S"), False))', "card is even and spades"),
        ("iff(odd(prev), odd(current),)", "if last is odd then card is odd else false"),
        ("equal(color(current), plus1(color(previous)))", "card.color != last.color"),
        ("equal(value(current), minus1(value(previous)))", "card.rank == last.rank - 1"),
        ("equal(current, plus1(10H))", "card is JH"),
        ("less(current, 3D)", "card is clubs or AD or 2D"),
        ("greater(color(current), black)", "card is red"),
        ("less(plus1(suit(current)), S)", "card is clubs or diamonds"),
        ("greater(plus1(value(current)), 12)", "card is queen"),
        ("equal(minus1(plus1(value(current))), value(current))", "card is not king"),
        ("if(even(current), False)", "card is odd"),
        ("iff(odd(prev), odd(current))", "if last is odd then card is odd"),
        ("if(equal(color(prev), color(R)), F, T)", "last is black"),
        ("and(T, equal(suit(current), suit(C)))", "card is clubs"),
        ("not(F)", "true"),
        ("equal(suit(previous2), suit(current))", "card.suit == line[-2].suit"),
    ],
)
def test_umbc_rules(umbc, ours):
    assert compare(parse_rule(umbc), parse_rule(ours)).verdict == "equal"


def test_a_header_is_kept_apart_from_the_rule():
    rule = parse_rule("# mine\nTitle: Red #1\nlevel: Easy\nstarter: ace\ncard is red")
    assert (rule.header.title, rule.header.level) == ("Red #1", "easy")
    assert rule.playable(Layout()) == [Card.parse("AD"), Card.parse("AH")]
    assert parse_rule(rule.file_text()).header == rule.header
