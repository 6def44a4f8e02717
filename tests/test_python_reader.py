"""Rules in Python mean what Python makes of them. Real Python is the reference."""

from random import Random

import pytest
from random_python import random_lines, random_program, reference

from eleusis import Layout, RuleError, compare, parse_rule
from eleusis.grammar.dialects.python import looks_like_python
from eleusis.grammar.events import Accepted


def assert_as_in_python(rule, body, lines):
    assert parse_rule(str(rule)) == rule
    accepted = reference(body)
    for line in lines:
        assert rule.playable(Layout.of(map(Accepted, line))) == accepted(line), (body, line)


def refusal(text):
    with pytest.raises(RuleError) as caught:
        parse_rule(text)
    return caught.value


BODIES = """
if card.is_ace:
    return True
---
return card.suit == "Hearts" or card.suit_symbol in "CS" and card.rank_label.isdigit()
---
return card.color < mainline[-1].color or card.suit.upper()[0] > mainline[0].suit_symbol
---
return f"{card.rank_label}{card.suit_symbol}" in ["10H", "QS"] or card.symbol.endswith("D")
---
return (card.rank - 7) % -3 == -1 or (card.rank - 9) // 4 == -2
---
return 20 % (card.rank - mainline[-1].rank) < 0
---
return mainline and mainline[len(mainline) - 2].rank > card.rank
---
return len(mainline) < 2 or mainline[-2].rank <= card.rank < mainline[-1].rank
---
if mainline:
    wanted = mainline[-1].suit
return card.suit == wanted and card.rank > 3
---
steps = {"red": (1, 2), "black": (-1, -2)}
low, high = sorted(steps[mainline[-1].color]) if mainline else (0, 0)
return not mainline or card.rank - mainline[-1].rank in range(low, high + 1)
---
def is_prime(n):
    if n < 2:
        return False
    for d in range(2, int(n ** 0.5) + 1):
        if n % d == 0:
            return False
    return True
return not mainline or is_prime(card.rank + mainline[-1].rank)
---
from math import gcd as g
return not mainline or g(card.rank, mainline[-1].rank) == 1
---
value = lambda c, ace=14: ace if c.rank == 1 else c.rank
return all(value(card) > value(c, ace=0) for c in mainline[-2:])
---
return bin(card.rank).count("1") % 2 == len(mainline) % 2 or card.rank & 2
---
return sum(int(digit) for digit in str(card.rank)) % 2 == len(mainline) % 2
---
if not mainline:
    return True
mean = sum(c.rank for c in mainline) / len(mainline)
return abs(card.rank - mean) <= 2 or card.rank == int(mean) + 4
---
return bool(mainline) and sum(c.color == "red" for c in mainline) / len(mainline) > 0.6
---
counts = {s: sum(1 for c in mainline if c.suit == s) for s in ("clubs", "hearts", "spades")}
return counts.get(card.suit, 9) == min(counts.values())
---
counts = {s: [c.color for c in mainline].count(s) for s in ("red", "black")}
return card.color == max(counts, key=counts.get)
---
run = 0
for c in reversed(mainline):
    if c.color != mainline[-1].color:
        break
    run += 1
return card.color == mainline[-1].color if run % 2 == 0 and mainline else True
---
run = 1
for c in reversed(mainline[:-1]):
    if c.color == mainline[-1].color:
        run += 1
    else:
        break
return card.rank > run * 3
---
streak = 0
for c in mainline:
    if c.rank > 4:
        streak += 1
    else:
        streak = 0
return card.rank > streak * 3
---
best = 0
for c in mainline:
    if c.suit == card.suit and c.rank > best:
        best = c.rank
return card.rank > best
---
faces = [c for c in mainline if c.is_face]
return not faces or card.suit == faces[-1].suit
---
ranks = [c.rank for c in mainline[-3:]] + [card.rank]
return all(ranks[i] != ranks[i + 1] for i in range(len(ranks) - 1))
---
ranks = sorted([card.rank, mainline[-1].rank, mainline[0].rank])
return ranks[2] - ranks[1] == ranks[1] - ranks[0]
---
block = mainline[len(mainline) - len(mainline) % 3:]
return not block or card.rank > block[0].rank
---
return len({c.suit for c in mainline[-2:]} | {card.suit}) == min(len(mainline), 2) + 1
---
return {c.color for c in mainline}.issubset([card.color])
---
return sum(map(lambda c: c.rank, mainline)) % 5 < len(list(filter(lambda c: c.is_face, mainline)))
---
target = card.rank + 20
while target > 13:
    target -= 13
return target > 6
---
try:
    place = [2, 3, 5].index(mainline[-1].rank)
except ValueError:
    return card.is_face
except IndexError:
    return card.is_ace
return card.rank == place + 4
---
assert card.rank != 5
return (gap := abs(card.rank - 7)) > 1 and gap < 5
---
limit: int = 7
return card.rank < limit
"""


@pytest.mark.parametrize("body", [body.strip() for body in BODIES.split("---")])
def test_a_body_means_what_it_does_in_python(body):
    rng = Random(body)
    lines = [line for _ in range(4) for line in random_lines(rng)]
    assert_as_in_python(parse_rule(body), body, lines)


@pytest.mark.parametrize("seed", range(8))
def test_random_programs_mean_what_they_do_in_python(seed):
    rng, read = Random(seed), 0
    for _ in range(40):
        body = random_program(rng)
        try:
            rule = parse_rule(body)
        except RuleError:
            continue
        read += 1
        assert_as_in_python(rule, body, random_lines(rng))
    assert read >= 30


@pytest.mark.parametrize(
    "text",
    [
        "not mainline or card.rank > mainline[-1].rank",
        "`card.rank > mainline[-1].rank`",
        "lambda card, mainline: not mainline or card.rank > mainline[-1].rank",
        "rule = lambda new, old: not old or new.rank > old[-1].rank",
        "    if not mainline:\n        return True\n\n    return card.rank > mainline[-1].rank",
        "```python\nreturn len(mainline) == 0 or card.rank > mainline[-1].rank\n```\n",
        "```\ndef rule(mainline, card):\n\treturn card.rank > mainline[-1].rank\n```",
        "from typing import List\ndef top(cards):\n    return cards[-1].rank\n\n"
        'def rule(card: Card, mainline: List[Card]) -> bool:\n    """Up."""\n'
        "    return mainline == [] or card.rank > top(mainline)",
        "last = mainline[-1]\r\ncard.rank > last.rank",
        "try:\n    return card.rank > mainline[-1].rank\nexcept IndexError:\n    return True",
    ],
)
@pytest.mark.parametrize("title", ["", "Up"])
def test_every_form_is_read_with_or_without_a_header(text, title):
    rule = parse_rule(f"title: {title}\n\n{text}" if title else text)
    assert (str(rule), rule.header.title) == ("card.rank > last.rank", title)


@pytest.mark.parametrize(
    ("python", "ours"),
    [
        ("card.rank % 2 == 0", "card is even"),
        ("card.rank % 3 == 0", "card.rank mod 3 == 0"),
        ("mainline[-1].rank % 4", "last.rank mod 4 != 0"),
        ("3 < card.rank < 7", "card.rank in {4..6}"),
        ("card.suit.suit_name in ('hearts', 'diamonds')", "card is red"),
        ("card.rank_name == 'King'", "card is king"),
        ("card.rank_name in ('K', 'Q', 'J')", "card is face"),
        ("(card.rank, card.suit) in {(1, 'clubs'), (9, 'hearts')}", "card in {AC, 9H}"),
        (
            "return card.rank > 1 and all(card.rank % d for d in range(2, card.rank))",
            "card is prime",
        ),
        ("card.rank % 2 != mainline[-1].rank % 2", "card.parity != last.parity"),
        ("card.is_face != mainline[-1].is_face", "card is face xor last is face"),
        ("len(mainline) % 2 == 0 or card.is_ace", "if position is even then card is ace"),
        ("card.rank not in [c.rank for c in mainline]", "not any(it.rank == card.rank)"),
        (
            "s = 'CDHS'\nreturn (s.index(card.suit_symbol) - s.index(mainline[-1].suit_symbol))"
            " % 4 == 1",
            "card.suit == next(last.suit)",
        ),
        (
            "if not mainline: return card.rank == 1\nreturn card.rank >= mainline[-1].rank",
            "starter: card is ace; card.rank >= last.rank",
        ),
        (
            "not mainline or (card.color == 'red' and card.rank > mainline[-1].rank)",
            "if position > 1 then card is red and card.rank > last.rank",
        ),
    ],
)
def test_a_rule_is_worded_as_a_person_would(python, ours):
    assert str(parse_rule(python)) == ours


def test_where_python_raises_the_card_is_accepted():
    rule = parse_rule("{'hearts': 'spades'}[mainline[-1].suit] == card.suit and card.rank > 5")
    ours = "if position > 1 and last is hearts then card is spades and card.rank > 5"
    assert compare(rule, parse_rule(ours)).verdict == "equal"


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("x = 1\nreturn card.rank > limit", 2, "'limit' is not defined"),
        ("title: A\n\n# é\nreturn card.value > 3", 4, "a card has no 'value'"),
        ("if not mainline\n    return True", 1, "not valid Python"),
        ("```python\nx = 1\nreturn card.rank >\n```", 3, "not valid Python"),
        ("  x = 1\nreturn x", 2, "indented less"),
        ("import os\nreturn os.getcwd()", 2, "only parts of math"),
        ("return open('notes.txt')", 1, "'open' is not defined"),
        ("return card.__class__", 1, "a card has no"),
        ("return card.suit > 3", 1, "would raise TypeError"),
        ("return card.rank is 5", 1, "is goes only with None"),
        ("return card.rank // 0", 1, "always raises ZeroDivisionError"),
        ("return card.rank % 2 == 0 or 2 ** 99", 1, "too large"),
        ("return mainline[len(mainline) // 2] == card", 1, "counting a few from an end"),
        ("return [c for c in mainline if c.is_face][0] == card", 1, "only the latest"),
        ("return list({'clubs', 'hearts'})[0] == card.suit", 1, "a set has no order"),
        ("a = []\nb = a\nb.append(1)\nreturn a", 3, "in use elsewhere"),
        ("a = [1]\nb = [a]\na += [2]\nreturn b[0][-1]", 3, "in use elsewhere"),
        ("a = [1]\nfor x in a:\n    a.append(x)\nreturn a", 2, "what it runs over"),
        ("r = reversed(mainline)\nreturn list(r) == list(r)", 1, "used at once"),
        ("def f(n):\n    return lambda: n\nreturn f(1)()", 2, "has returned"),
        ("x = None\nfor c in mainline:\n    x += 1\nreturn card.is_ace", 2, "cannot follow 'x'"),
        ("return len({mainline[-2:], card.rank})", 1, "a set cannot hold"),
        ("return False\nyield", 2, "yield is not supported"),
        ("x = 1\nfor c in mainline:\n    x = x * 2 % 7\nreturn x", 3, "count, add up"),
        ("return all(mainline[i] != mainline[i - 1] for i in range(len(mainline)))", 1, "neighb"),
        ("return any(a == b for a in mainline for b in mainline)", 1, "another loop"),
        ("card.rank % 2 == 0, card.is_face", 1, "always true"),
        ("card.rank % 2 == 0\ncard.is_face", 1, "would ignore"),
        ("if mainline:\n    verdict = True", 1, "never returns"),
        ("def a(card): return 1\ndef b(card): return 0", 2, "several functions"),
    ],
)
def test_a_refusal_has_its_line_and_its_reason(text, line, reason):
    error = refusal(text)
    assert error.line == line and reason in error.reason


@pytest.mark.parametrize(
    "text",
    [
        "x = card.rank\n" + "x = abs(x - 3) - abs(x - mainline[-1].rank)\n" * 80 + "return x",
        "a = [1]\n" + "a = [a, a]\n" * 80 + "return a == a",
        "return 1" + " + card.rank" * 4000,
        "return " + "(" * 5000 + "1" + ")" * 5000,
        "return 9 ** 9 ** 9 ** 9",
        "return [card] * 10 ** 13",
        "return 0x" + "f" * 40_000,
        "return f'{1:999999999999}'",
        "return sum(i * j * k for i in range(999) for j in range(999) for k in range(999))",
        "def f(n):\n    return f(n) + f(n)\nreturn f(1)",
        "while True:\n    pass\nreturn 1",
        "return '\ud800' == card.suit",
        "return card.rank\0",
    ],
    ids=range(13),
)
def test_what_would_never_end_is_refused(text):
    assert refusal(text).reason


@pytest.mark.filterwarnings("error")
def test_pythons_warnings_are_not_shown():
    assert str(parse_rule(r"return card.suit != '\d' and card.rank == 2")) == "card.rank == 2"


@pytest.mark.parametrize(
    ("text", "ours", "python"),
    [
        ("card.suit == 'Hearts'", "card is hearts", "false"),
        ("[5, 7][card.rank - 1] == 5", "card is not 3", "card is not 2"),
        ("not card.rank == 5", "card is not 5", "card is not 5"),
    ],
)
def test_a_text_that_is_valid_in_both_languages_has_our_meaning(text, ours, python):
    assert compare(parse_rule(text), parse_rule(ours)).verdict == "equal"
    assert compare(parse_rule(f"return {text}"), parse_rule(python)).verdict == "equal"


@pytest.mark.parametrize(
    "text",
    [
        "card.rank % 2 == last.rank % 2",
        "card.suit == 'hearts' or 'spades'",
        "card.rank > 3 & card.rank < 7",
        "card.rank = 5",
        "card.suite == hearts",
        "if last is red: card is black",
        "return to the suit of the first card",
        "the card must differ from the last mainline card",
        "suit not in mainline",
        "Accepted if len(mainline) is even and the card is red",
        "same colour as mainline[-1]",
    ],
)
def test_english_and_slips_in_our_language_are_not_taken_for_python(text):
    assert not looks_like_python(text)
    assert "Python" not in str(refusal(text))
