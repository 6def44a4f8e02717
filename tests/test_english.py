"""The English dialect, and the English that we say."""

import pickle
from contextlib import suppress
from graphlib import TopologicalSorter
from pathlib import Path
from random import Random

import pytest
from random_english import random_sentence
from random_rules import random_rule, seeds

from eleusis import (
    Card,
    Layout,
    Rule,
    RuleError,
    compare,
    interpret,
    list_rules,
    load_rule,
    parse_rule,
)
from eleusis.benchmarks.reading import is_set_aside, outcome, phrasings
from eleusis.grammar.dialects.english.actions import ACTIONS
from eleusis.grammar.dialects.english.loading import examples, grammar
from eleusis.grammar.dialects.english.reader import LONGEST_TEXT, readings_of
from eleusis.grammar.errors import NotUnderstood
from eleusis.grammar.interpreting import interpretation_of
from eleusis.grammar.language import syntax
from eleusis.grammar.language.english import english
from eleusis.grammar.language.parser import parse
from eleusis.grammar.readings import AmbiguousRule, only_reading


def same(one, other):
    return compare(one, other).verdict == "equal"


def refusal(text):
    with pytest.raises(NotUnderstood) as caught:
        interpret(text)
    return caught.value


@pytest.mark.parametrize(
    "text, meaning",
    [
        ("goes red black red black", "card.color != last.color"),
        ("same suit or same number as the last card", "card is (last.suit or last.rank)"),
        ("neither the suit nor the number may match", "card is not (last.suit or last.rank)"),
        ("A card is accepted iff its rank is 7 or lower (A–7)", "card.rank <= 7"),
        ("same suit or same number as the first card", "card is (starter.suit or starter.rank)"),
        ("not a heart or a spade", "card is not {hearts, spades}"),
        ("hearts and kings only", "card is {hearts, king}"),
        ("red but even", "card is red and card is even"),
        ("red and even or black and odd", "card is red xor card is odd"),
        ("up 2 each time, going round", "card.rank == next(last.rank, 2)"),
        ("higher than the last card, aces high", "aces high; card.rank > last.rank"),
        ("higher, but after a king anything goes", "card.rank > last.rank or last is king"),
        ("follow suit, 8s are wild", "card.suit == last.suit or card is 8"),
        ("a spade only if the last card is red", "if card is spades then last is red"),
        ("a spade if the last card is red", "if last is red then card is spades"),
        ("only spades can go on hearts", "if last is hearts then card is spades"),
        ("spades can only go on hearts", "if card is spades then last is hearts"),
        ("red red black red red black", "line repeats [red, red, black]"),
        ("rrbb over and over", "line repeats [red, red, black, black]"),
        ("low high low high, low is ace to 6", "card.rank <= 6 xor last.rank <= 6"),
        ("max 2 of a colour in a row", "not all(card.color in last 2)"),
        ("the last two cards must add up to 14", "card.rank + last.rank == 14"),
        ("The first card must be an ace.", "starter: card is ace; anything"),
        ("the gcd of the card and the last card is 1", "gcd(card.rank, last.rank) == 1"),
        ("NO 7S OR KINGS", "card is not {7, king}"),
        ("anything but 7s", "card is not 7"),
        ("anything but 7S", "card is not 7S"),
        ("Rule: only hearts", "card is hearts"),
        ("\ufeffonly\u00a0hearts\r\n# so far\r\n", "card is hearts"),
    ],
)
def test_a_phrase_has_its_meaning(text, meaning):
    (reading,) = interpret(text)
    assert same(reading, parse_rule(meaning))


@pytest.mark.parametrize(
    "text, meanings",
    [
        ("not red or even", ["card is not {red, even}", "card is {black, even}"]),
        ("red kings or queens", ["card is {KH, KD, QH, QD}", "card is {KH, KD, queen}"]),
        (
            "if its red go higher",
            [f"if {card} is red then card.rank > last.rank" for card in ("card", "last")],
        ),
        (
            "every other card is a heart",
            [f"if position is {parity} then card is hearts" for parity in ("odd", "even")],
        ),
        ("number cards only", ["card is not face", "card is {2..10}"]),
    ],
)
def test_a_phrase_with_two_meanings_gives_both(text, meanings):
    readings = interpret(text)
    assert len(readings) == 2
    assert all(any(same(one, parse_rule(meant)) for one in readings) for meant in meanings)


def test_two_readings_are_shown_with_a_card_that_tells_them_apart():
    with pytest.raises(AmbiguousRule) as caught:
        only_reading(interpret("not red or even"))
    message = str(caught.value)
    assert "The card must be neither red nor even." in message
    assert "fits." in message and "does not fit." in message


@pytest.mark.parametrize(
    "text, said",
    [
        ("it alternates", "the colour, the suit or the number"),
        ("same as the last card", "the colour, the suit or the number"),
        ("close to the last number", "how near or how far"),
        ("they add up to 15", "which cards"),
        ("only high cards", "which cards are high"),
        ("aces are wild", "the other cards"),
        ("aces are 11, go higher", "an ace 1 or 14"),
        ("only shiny purple hearts", "'shiny' and 'purple' are not understood"),
        ("same suit as of than the last", "'of than the last' is not understood here"),
        ("a prime number (2, 3, 5, 7)", "'(2, 3, 5, 7)' does not say the same"),
        ("a face card (J, Q, K or A)", "does not say the same"),
        ("red and black", "no rule that can be played"),
        ("red " * LONGEST_TEXT, "at most 5,000 characters"),
        ("red and even or " * 60 + "black", "too many ways"),
        ("but if the last card is a king play red. " * 26, "too many ways"),
        ("it is red or (if it is odd, a club; if prime, a spade; else a 2). " * 8, "too many ways"),
    ],
)
def test_a_text_with_no_reading_is_told_why(text, said):
    error = refusal(text)
    assert said in error.reason
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


@pytest.mark.parametrize(
    "text, word",
    [
        ("it alternates", "alternate"),
        ("close to the last number", "within"),
        ("no purple suits", "suit"),
    ],
)
def test_a_near_phrase_is_offered(text, word):
    phrase = refusal(text).advice.removeprefix("A near phrase that is understood: ")
    assert word in phrase and len(interpret(phrase)) == 1


def test_an_unknown_word_is_pointed_at_below_a_header():
    error = refusal("title: Mine\n\nonly purple cards")
    assert (error.line, error.column) == (3, 6)


def test_a_header_stays_with_english():
    assert interpret("title: Mine\nonly hearts")[0].header.title == "Mine"


@pytest.mark.parametrize(
    "text", ["card.suite == hearts", "return card.rank >", "titel: x\nonly hearts"]
)
def test_a_slip_in_code_is_not_called_bad_english(text):
    with pytest.raises(RuleError) as caught:
        interpret(text)
    assert not isinstance(caught.value, NotUnderstood)


def test_what_parse_rule_takes_keeps_its_one_meaning():
    text = "card is not red or even"
    assert interpretation_of(text) == ((parse_rule(text),), False)


def test_parse_rule_takes_no_english():
    with pytest.raises(RuleError):
        parse_rule("only red cards")


@pytest.mark.parametrize("typo", ["dimonds", "diamnods", "diamondss", "diamomds"])
def test_a_small_typo_is_forgiven(typo):
    assert interpret(f"only {typo}") == interpret("only diamonds")


@pytest.mark.parametrize("text", ["only block cards", "power than the last card", "only old cards"])
def test_another_word_is_not_taken_for_a_typo(text):
    assert "not understood" in refusal(text).reason


@pytest.mark.parametrize("example", examples())
def test_every_word_is_accounted_for(example):
    words = example.split()
    assert len(interpret(example)) == 1
    words.insert(Random(example).randrange(len(words) + 1), "zebra")
    assert "'zebra'" in refusal(" ".join(words)).reason


def test_an_aside_settles_what_a_number_card_is():
    ace = Card.parse("AS"), Layout()
    assert interpret("a number card (A-10)")[0].accepts(*ace)
    assert not interpret("a number card (2-10)")[0].accepts(*ace)


@pytest.mark.slow
def test_texts_that_are_easily_misread_are_not():
    rows = phrasings(Path(__file__).parent / "samples" / "easily_misread.tsv")
    assert len(rows) > 400
    assert [text for text, meaning in rows if outcome(text, meaning) == "misread"] == []


@pytest.mark.slow
def test_most_phrasings_are_read_and_none_wrongly():
    rows = [row for row in phrasings() if row[1] != "?" and not is_set_aside(row[0])]
    outcomes = {text: outcome(text, meaning) for text, meaning in rows}
    assert [text for text, found in outcomes.items() if found == "misread"] == []
    assert [*outcomes.values()].count("right") > 0.9 * len(rows)


@pytest.mark.parametrize("seed", seeds(8, 1))
def test_any_sentence_of_the_grammar_gets_rules_or_a_message(seed):
    rng, read = Random(seed), 0
    for _ in range(50):
        with suppress(NotUnderstood):
            text = random_sentence(rng, grammar().category("statement"), depth=12)
            readings = map(Rule, readings_of(text))
            assert all(parse_rule(str(rule)) == rule and english(rule.tree) for rule in readings)
            read += 1
    assert read


def test_the_lexicon_is_whole():
    rules = grammar().phrasings.values()
    defined = {rule.origin for rule in rules}
    used = {part for rule in rules for part in rule.expansion if not part.is_term}
    assert not used - defined
    starts = {"sentence", "aside", "before_brackets"}
    assert {symbol.name for symbol in defined - used} <= starts
    templates = {sense.template.replace("...", "x") for rule in rules for sense in rule.senses}
    trees = [parse(template) for template in templates if template]
    called = {getattr(node, "name", "") for tree in trees for node in syntax.walk(tree)}
    assert not ACTIONS.keys() - called


def test_no_category_is_its_own_only_part():
    sorter = TopologicalSorter()
    for rule in grammar().phrasings.values():
        if len(rule.expansion) == 1:
            sorter.add(rule.origin, *rule.expansion)
    assert len([*sorter.static_order()]) > 100


# ---- The English that we say


@pytest.mark.parametrize(
    "rule, said",
    [
        ("card.rank mod 3 == 0", "The card's rank must be a multiple of 3."),
        ("if position is even then card is hearts", "Every second card must be a heart."),
        ("card.color != last.color", "Red and black cards must alternate."),
        (
            "card is face xor last is face",
            "The line must alternate between face cards and other cards.",
        ),
        ("not (card is red or card is even)", "The card must be neither red nor even."),
        ("not (card is red and card is even)", "The card must not be both red and even."),
        (
            "(card is face) == (last is red)",
            "The card must be a face card if and only if the last card is red.",
        ),
        (
            "abs(card.rank - last.rank) <= 3",
            "The card must be at most 3 ranks away from the last card.",
        ),
        (
            "card.rank == next(last.rank, 2)",
            "The card must be exactly 2 higher than the last card (going round from king to ace).",
        ),
    ],
)
def test_a_rule_is_said_plainly(rule, said):
    assert english(parse_rule(rule).tree) == said


def assert_reads_back(rule):
    (reading,) = interpretation_of(english(rule.tree)).readings
    assert compare(rule, reading, budget=100_000).verdict != "different", english(rule.tree)


@pytest.mark.slow
def test_the_library_reads_back():
    for name in list_rules():
        assert_reads_back(load_rule(name))


@pytest.mark.parametrize("seed", seeds(10, 1))
def test_any_rule_reads_back(seed):
    rng = Random(seed)
    for _ in range(25):
        assert_reads_back(random_rule(rng))
