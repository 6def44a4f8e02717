"""Random rules in Python, and real Python as the reference for what they mean."""

import math
import re
import textwrap
from dataclasses import dataclass

from eleusis.grammar.cards import DECK


class Suit(str):
    """A text, as one benchmark has it, with the other's attribute."""

    @property
    def suit_name(self):
        return str(self)


@dataclass(frozen=True)
class PythonCard:
    rank: int
    suit: Suit

    color = property(lambda self: "red" if self.suit in ("hearts", "diamonds") else "black")
    suit_symbol = property(lambda self: self.suit[0].upper())
    rank_label = property(
        lambda self: {1: "A", 11: "J", 12: "Q", 13: "K"}.get(self.rank, str(self.rank))
    )
    symbol = property(lambda self: self.rank_label + self.suit_symbol)
    is_face = property(lambda self: self.rank > 10)
    is_ace = property(lambda self: self.rank == 1)


CARDS = {card: PythonCard(card.rank, Suit(card.suit)) for card in DECK}


def reference(body):
    """From a line to the cards that Python accepts, or for which it raises."""
    scope = {"math": math}
    exec(f"def rule(card, mainline):\n{textwrap.indent(body, '    ')}", scope)

    def accepts(card, line):
        try:
            return bool(scope["rule"](CARDS[card], [CARDS[c] for c in line]))
        except Exception:
            return True

    return lambda line: [card for card in DECK if accepts(card, line)]


# Each $word is replaced by one of its forms. The first two of each are the simplest.
FORMS = {
    "card": [
        "card", "mainline[-1]", "card", "mainline[-1]", "mainline[-2]", "mainline[0]",
        "mainline[1]", "mainline[len(mainline) - $small]", "mainline[-(len(mainline) % 3)]",
        "mainline[len(mainline) // 2 * 2 - 1]", "$cards[$int]", "($card if $test else $card)",
        "max($few, key=lambda c: c.rank)", "next((c for c in reversed($cards) if $each), card)",
    ],
    "few": [
        "mainline[-2:]", "mainline[:2]", "mainline[-3:]", "mainline[-3:-1]", "mainline[1:3]",
        "(mainline + [card])[-3:]", "[$card, $card]", "mainline[max(0, len(mainline) - 2):]",
        "mainline[:-3:-1]", "[c for c in $few if $each]", "$few[$int:]", "$few[:$int]",
    ],
    "cards": [
        "mainline", "$few", "mainline", "mainline[:-1]", "mainline[1:]", "mainline[::-1]",
        "(mainline + [card])", "[c for c in $cards if $each]", "$cards[$int:]", "$cards[:$int]",
    ],
    "small": ["1", "2", "3", "4"],
    "int": ["0", "1", "-1", "-2", "2"],
    "number": [
        "$card.rank", "$small", "card.rank", "7", "len(mainline)", "x", "y", "-$number",
        "($number + $number)", "($number - $number)", "($number * $small)", "($number % $small)",
        "($number % $number)", "($number // $number)", "($number % -3)", "abs($number)",
        "max($number, $number)", "min($number, $number)", "($number if $test else $number)",
        "len($cards)", "sum($numbers)", "max($numbers)", "min($numbers, default=$number)",
        "$numbers[$int]", "$numbers.count($number)", "len(set($numbers))", "int($test)",
        "len({c.suit for c in $cards})", "['clubs', 'hearts', 'spades'].index($suit)",
        "{'hearts': 1, 'spades': -2}.get($suit, $number)", "{1: 5, 2: $number, 3: 0}[$number]",
        "[3, 1, 4][$number]", "math.gcd($number, $number)", "int($number / 2)", "($test + $test)",
        "math.ceil($number / 3)", "sorted([$number, $number, 5])[1]", "($number or $number)",
        "sum(i for i, c in enumerate($few) if $each)", "$card.rank ** 2",
    ],
    "numbers": [
        "[c.rank for c in $cards]", "[$number, $number]", "[c.rank % 3 for c in $cards if $each]",
    ],
    "suit": [
        "$card.suit", "'hearts'", "$card.suit.suit_name", "'Hearts'", "'clubs'", "$card.color",
        "['hearts', 'spades', 'clubs', 'diamonds'][$number % 4]", "($suit if $test else $suit)",
        "{'hearts': 'spades', 'clubs': 'hearts'}[$suit]", "{'red': 'black'}.get($suit)",
    ],
    "sign": ["==", "!=", "<", "<=", ">", ">="],
    "each": [
        "c.color == 'red'", "c.rank > 6", "c.suit == card.suit", "c.rank $sign $card.rank",
        "c.is_face", "c.rank % 2", "c.color != $card.color", "($each and $test)", "not $each",
        "c == card", "12 // (c.rank - 3) > 1", "($each or $each)",
    ],
    "test": [
        "(card.rank > 6)", "(not mainline)", "($number $sign $number)", "($number $sign $number)",
        "($suit == $suit)", "($card.suit $sign $card.suit)", "($card.color $sign $card.color)",
        "(len(mainline) $sign $small)", "($test and $test)", "($test or $test)", "(not $test)",
        "($number < $number <= $number)", "($number in (1, 2, 5))", "($number in $numbers)",
        "($suit in {'hearts', 'clubs'})", "any($each for c in $cards)",
        "all($each for c in $cards)",
        "any([$each for c in $cards])", "bool($cards)", "$card.is_face", "($test != $test)",
        "($card in $cards)", "(($number, $suit) in {(1, 'hearts'), (2, 'clubs')})", "(z is None)",
        "(z == $number)", "(z > $small)", "($numbers == $numbers)", "($number / 2 $sign $number)",
        "(sum($numbers) / len($cards) $sign card.rank)", "({card.rank, 2} <= set($numbers))",
        "($card.symbol in ('10H', 'AS'))", "all(a.rank < b.rank for a, b in zip($few, $few))",
        "($test if $test else $test)", "(($number, $number) $sign ($number, $number))", "flag",
    ],
    "step": [
        "x += 1", "flag = True", "x += c.rank", "y = c.rank", "z = c.rank", "x = 0", "break",
        "y = max(y, c.rank)", "flag = not flag", "flag = flag or $each", "continue", "x += y",
        "return $test", "return False", "return c.rank > card.rank", "seen.append(c.rank)",
        "if c.rank < y:\n    y = c.rank", "z = c.rank\nbreak", "flag = True\nbreak",
    ],
    "pass": [
        "$step", "if $each:\n    $step", "if $each:\n    $step\nelse:\n    $step", "$pass\n$pass",
        "if $each:\n    x += 1\nelse:\n    break",
    ],
    "loop": [
        "for c in $cards:", "for c in reversed($cards):", "for c in reversed(mainline):",
        "for i in range(len(mainline) - 1, -1, -1):\n    c = mainline[i]",
        "for i in range(1, len(mainline) + 1):\n    c = mainline[-i]",
        "for y, c in enumerate($cards):",
    ],
    "statement": [
        "if $test:\n    return $test", "x = $number", "if not mainline:\n    return $test",
        "y += $number", "z = $number", "x, y = y, $number", "flag = $test", "$loop\n    $pass",
        "if $test:\n    $statement", "if $test:\n    $statement\nelse:\n    $statement",
        "$loop\n    $pass", "$loop\n    $pass\nelse:\n    $statement", "$statement\n$statement",
        "try:\n    x = $number\nexcept IndexError:\n    $statement", "x, y = $numbers",
        "for i in range($number % 4):\n    x += i", "seen.append($number)",
        "if $test and (y := $number) > 3:\n    x = 2",
    ],
    "verdict": [
        "$test", "(x + y) % 3 == card.rank % 3", "card.rank in seen or flag", "$number",
        "z is None or card.rank > z", "flag != (card.rank > x)", "seen and seen[-1] > card.rank",
    ],
}  # fmt: skip
START = "x, y, z, flag = 0, 5, None, False\nseen = []\n"


def expand(rng, word, depth):
    form = rng.choice(
        FORMS[word] if depth > 0 or word in ("small", "int", "sign", "step") else FORMS[word][:2]
    )
    rows = []
    for row in form.split("\n"):
        indent = "\n" + " " * (len(row) - len(row.lstrip()))
        rows.append(
            re.sub(
                r"\$(\w+)", lambda m, i=indent: expand(rng, m[1], depth - 1).replace("\n", i), row
            )
        )
    return "\n".join(rows)


def random_program(rng):
    statements = (expand(rng, "statement", rng.randint(1, 3)) for _ in range(rng.randint(0, 2)))
    return START + "\n".join([*statements, f"return {expand(rng, 'verdict', rng.randint(1, 4))}"])


def random_lines(rng):
    """Short ones above all. Some draw on a few cards, so that ranks and suits repeat."""
    for length in (0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 8):
        yield rng.choices(rng.sample(DECK, rng.choice([3, 52])), k=length)
