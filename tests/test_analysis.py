"""`compare`, `check` and the simplifier, against brute force and known values."""

import re
from contextlib import suppress
from itertools import combinations, islice
from random import Random

import pytest
import reference
from random_rules import (
    FOUR_KINDS,
    SMALL_LANGUAGE,
    WHOLE_LANGUAGE,
    random_layouts,
    random_rule,
    seeds,
)

from eleusis import Layout, RuleError, compare, generate_rules, load_rule, parse_rule, simplify
from eleusis.benchmarks.twins import TWINS
from eleusis.grammar.analysis.card_sets import card_test
from eleusis.grammar.analysis.cautions import cautions
from eleusis.grammar.analysis.check import check
from eleusis.grammar.analysis.explore import Budget
from eleusis.grammar.analysis.generate import fingerprint
from eleusis.grammar.analysis.prune import cuts
from eleusis.grammar.analysis.shortcut import equal_on_any_readings
from eleusis.grammar.analysis.split import settled_behaviours
from eleusis.grammar.analysis.survey import survey
from eleusis.grammar.analysis.walks import random_turns
from eleusis.grammar.cards import ALL, DECK, cards_in, mask_of, spell
from eleusis.grammar.language import syntax
from eleusis.grammar.rule import Rule
from eleusis.oracle.oracle import Oracle

DEPTH = 4


def brute_force(rule, depth=DEPTH, start=None):
    """Every layout that can arise, shortest first, with the kinds of card that fit next."""
    level = [start or Layout()]
    for _ in range(depth + 1):
        following = []
        for layout in level:
            fitting = [card for card in FOUR_KINDS if reference.accepts(rule, card, layout)]
            yield layout, fitting
            following += [layout.play(c, c in fitting) for c in (FOUR_KINDS if layout else fitting)]
        level = following


def first_difference(a, b, start=None):
    for layout, fitting in brute_force(a, start=start):
        if fitting != [card for card in FOUR_KINDS if reference.accepts(b, card, layout)]:
            return layout
    return None


def near_miss(rule, rng):
    edits = list(cuts(rule))
    for edit in rng.sample(edits, len(edits)):
        with suppress(RuleError):
            return Rule(syntax.swap(rule.tree, edit.old, edit.new))
    return random_rule(rng, SMALL_LANGUAGE)


@pytest.mark.parametrize("seed", seeds(120, quick=20))
def test_compare_against_brute_force(seed):
    rng = Random(seed)
    a = random_rule(rng, SMALL_LANGUAGE)
    b, start = near_miss(a, rng), rng.choice([None, Layout.parse("JD AC [AD]")])
    result, difference = compare(a, b, start), first_difference(a, b, start)
    assert result.verdict != "undecided"
    if difference is not None:
        assert result.verdict == "different" and len(result.layout) == len(difference)
    if result.verdict == "different":
        verdicts = {reference.accepts(rule, result.card, result.layout) for rule in (a, b)}
        assert verdicts == {True, False}
        assert difference is not None or len(result.layout) > DEPTH + len(start or ())
        assert start or not a.contradictions(result.layout)


@pytest.mark.parametrize("seed", seeds(60, quick=3))
def test_check_against_brute_force(seed):
    rule = random_rule(Random(seed), SMALL_LANGUAGE)
    report = check(rule)
    found = report.survey
    seen = [(at, fitting) for at, fitting in brute_force(rule) if at]
    counts = [sum(FOUR_KINDS[card] for card in fitting) for _, fitting in seen]
    assert report.exact
    assert all(found.fewest <= count <= found.most for count in counts)
    if seen and found.depth <= DEPTH:  # brute force has reached every state
        assert (found.fewest, found.most) == (min(counts), max(counts))
        never = set(FOUR_KINDS) - {card for _, fitting in seen for card in fitting}
        assert set(cards_in(found.never)) & set(FOUR_KINDS) == never
    stuck = [
        layout
        for layout, fitting in seen
        if not fitting
        and not any(reference.accepts(rule, c, layout.play(c, False)) for c in FOUR_KINDS)
    ]
    if stuck:
        assert len(found.dead_end) == len(stuck[0])
    else:
        assert found.dead_end is None or len(found.dead_end) > DEPTH
    for layout, fitting in seen:
        last = layout.line[-1].index
        assert mask_of(fitting) & ~found.may_follow[last] == 0
        assert mask_of(set(FOUR_KINDS) - set(fitting)) & found.must_follow[last] == 0
    assert not rule.contradictions(report.sample)
    assert first_difference(rule, report.shorter or rule) is None


@pytest.mark.parametrize("seed", seeds(40, quick=8))
def test_simplify_keeps_the_meaning_of_any_rule(seed):
    rng = Random(seed)
    rule = random_rule(rng)
    shorter = parse_rule(str(simplify(rule, budget=150_000)))
    for layout in [Layout(), *(at for _ in range(3) for at in random_turns(rule, rng, 12))]:
        for card in rng.sample(DECK, 8):
            assert reference.accepts(shorter, card, layout) == reference.accepts(rule, card, layout)


@pytest.mark.parametrize(
    ("long", "short"),
    [
        ("not (card is not red)", "card is red"),
        ("card.rank > 10", "card.rank > 10"),
        ("card is H or card is D", "card is red"),
        ("card.rank + 3 - 1 > last.rank + 2", "card.rank > last.rank"),
        (
            "(card is red and last is black) or (card is black and last is red)",
            "card.color != last.color",
        ),
        (
            "(card is odd and position > 3) or (card is odd and last is red)",
            "card is odd and (position > 3 or last is red)",
        ),
        # In two-valued logic this would be `card is red`, but that restricts the starter.
        ("card is red or (last is odd and last is even)", None),
    ],
)
def test_simplify(long, short):
    rule = parse_rule(long)
    assert compare(simplify(rule), rule).verdict == "equal"
    assert str(simplify(rule)) == short if short else str(simplify(rule)) != "card is red"


def test_sets_of_cards_are_named_exactly():
    rng = Random(0)
    for _ in range(150):
        ranks, suits = rng.sample(range(1, 14), rng.randint(0, 13)), rng.sample("cdhs", 2)
        cards = [card for card in DECK if card.rank in ranks and card.suit[0] in suits]
        mask = mask_of(cards) ^ rng.choice([0, ALL, rng.getrandbits(52), 8191])
        if 0 < mask < ALL:
            named = parse_rule(str(Rule(card_test(syntax.Word("card"), mask))))
            assert named.mask(Layout()) == mask


@pytest.mark.parametrize(
    ("a", "b", "plays"),
    [
        ("card is red", "card is red xor position == 41", 40),
        ("true", "count(king) < 5", 5),
        ("card is red", "card is red or previous is refused", 0),
        ("card is red", "card is red or (position > 1 and previous is refused)", 2),
        ("position is prime or position == 1 or card is red", "position < 9 or card is red", 3),
    ],
)
def test_differences_far_down_the_line(a, b, plays):
    result = compare(parse_rule(a), parse_rule(b))
    assert (result.verdict, len(result.layout)) == ("different", plays)


def test_lines_that_neither_rule_allows_do_not_count():
    a, b = parse_rule("card is red"), parse_rule("card is red and not any(black)")
    assert compare(a, b).verdict == "equal"
    assert compare(a, b, after=Layout.parse("5S")).verdict == "different"


def test_past_the_budget_is_undecided_with_its_depth():
    a = parse_rule("card is red or position is prime")
    b = parse_rule("card is red or (position is prime and position != 1009)")
    result = compare(a, b, budget=20_000)
    assert result.verdict == "undecided" and 10 < result.depth < 1008
    assert len(compare(a, b).layout) == 1008


def test_past_the_budget_a_difference_may_still_be_found():
    a, b = parse_rule("card != line[-4]"), parse_rule("card != line[-5]")
    result = compare(a, b, budget=200_000)
    assert result.verdict == "different" and result.depth == 2
    assert a.accepts(result.card, result.layout) != b.accepts(result.card, result.layout)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("card is red or position is prime", "position is prime unless card is not black"),
        (
            "card.suit == line[-5].suit or card.rank == line[-5].rank",
            "if card.suit != line[-5].suit then card.rank == line[-5].rank",
        ),
    ],
)
def test_rewordings_are_proved_without_visiting_every_state(a, b):
    assert compare(parse_rule(a), parse_rule(b), budget=100_000).verdict == "equal"


@pytest.mark.parametrize("seed", seeds(6, quick=2))
def test_the_shortcut_proves_nothing_false(seed):
    rng, proved = Random(seed), 0
    for _ in range(60):
        a = random_rule(rng, rng.choice([SMALL_LANGUAGE, WHOLE_LANGUAGE]))
        b = near_miss(a, rng)
        if equal_on_any_readings(a.compiled.verdict, b.compiled.verdict, Budget()):
            proved += 1
            assert all(a.mask(at) == b.mask(at) for at in random_layouts(rng, 40)), (a, b)
    assert proved


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("if last is K then card is red if last is Q then card is odd else card is 5", "else if"),
        ("card.rank == last.rank + 1 mod 13", "(last.rank + 1) mod 13"),
        ("aces high; card.rank == 1 or card is red", "'card.rank == 1' is never true"),
        ("starter is ace; card.rank > last.rank", "lets any card start"),
        ("count(Ks) < 2", "Ks is one card, the K of spades"),
        ("card is red but not aces and face cards", "not (ace or face)"),
        ("card.rank == last.rank +- 1", "only subtracts"),
        ("CARD IS NOT 10S", "10s is one card"),
        ("card is [hearts, hearts, spades]", "line repeats [hearts, hearts, spades]"),
        ("card.suit != hearts or card.suit != spades", "is always true"),
        ("anything unless card is hearts", "not (card is hearts)"),
        ("card is face unless card is king", "card is face and not (card is king)"),
        ("let safe = not hearts or spades; card is safe", "not (hearts or spades)"),
        ("line repeats [not (2 or 3) or 4, red]", "not (2 or 3 or 4)"),
        ("line repeats [A..K]", "a single step"),
        ("card is aces and spades", "is one card"),
        ("card is [red, black][position mod 2]", "[position mod 2 + 1]"),
        ("aces high; card.rank in {1..5}", "no ace"),
        ("count(suit != hearts or spades) < 3", "suit not in {hearts, spades}"),
        ("any(rank == last.rank + 1 or 2)", "rank in {last.rank + 1, last.rank + 2}"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*is one card")
def test_cautions(text, says):
    (caution,) = check(parse_rule(text)).cautions
    assert says in caution


@pytest.mark.parametrize(
    "text",
    [
        "card is not 7S or 8S",
        "card is the 7 of spades",
        "count(rank == 1 or 2) < 3",
        "card is red unless card is king",
        "line repeats [A..7, 8..K]",
        "card is [red, black][position mod 2 + 1]",
    ],
)
def test_plain_wording_gets_no_caution(text):
    assert not cautions(parse_rule(text))


def test_a_lookup_with_no_entry_is_an_open_case():
    (case,) = check(parse_rule("card is [C, D, H, S][last.rank mod 4]")).open_cases
    assert {card.rank for card in cards_in(case.last_cards)} == {4, 8, 12}
    assert not check(parse_rule("position < 3 and card.rank == [3, 1][position]")).open_cases


def test_the_benchmark_rules_are_all_decided():
    rules = {name: load_rule(f"benchmark/{name}") for name in TWINS}
    assert {compare(a, b).verdict for a, b in combinations(rules.values(), 2)} == {"different"}
    assert {compare(r, parse_rule(TWINS[name])).verdict for name, r in rules.items()} == {"equal"}


def test_the_mean_is_that_of_a_pack_of_random_turns():
    # Until a face card is played, which is 12 in 52 each turn, all 52 fit; then only those 12 do.
    rule = parse_rule("starter: not face; if last is face then card is face")
    expected = sum(12 + 40 * (40 / 52) ** turn for turn in range(51)) / 51
    assert survey(rule).mean == pytest.approx(expected)


def test_check_finds_what_an_author_overlooks():
    text = (
        "if last is red then card.rank > last.rank and card is not ace; if last is S then card is H"
    )
    report = check(parse_rule(text))
    assert str(report.survey.dead_end) == "KD"
    assert report.idle == ["card is not ace"]
    assert cards_in(report.open_cases[0].last_cards) == list(DECK[:13])
    assert spell(cards_in(check(parse_rule("card.rank > last.rank")).survey.never)) == "AC AD AH AS"


def test_nothing_playable_until_a_refusal_is_unfair_but_no_dead_end():
    found = survey(parse_rule("previous is refused"))
    assert (found.fewest, found.dead_end, found.mark) == (0, None, "unfair")


def test_a_dead_end_past_the_budget_is_still_found():
    found = survey(parse_rule("count(card.rank) < 2"), 50_000)
    assert not found.exact and len(found.dead_end) == 26 and not found.dead_end_is_shortest


@pytest.mark.parametrize(
    ("text", "reads"),
    [
        ("card.color != last.color", "the colour of the card; the colour of the last card"),
        ("card is face or position is even", "the rank of the card; the position"),
        ("card is red or (card is hearts and last is odd)", None),
        ("previous is refused", "whether the previous play was accepted"),
    ],
)
def test_what_a_rule_depends_on(text, reads):
    assert "; ".join(check(parse_rule(text)).depends_on) == (reads or "the colour of the card")


@pytest.mark.slow
@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_generated_rules_are_fair_distinct_and_repeatable(level):
    rules = list(generate_rules(8, level, seed=3))
    assert rules[:2] == list(generate_rules(2, level, seed=3))
    assert rules[:2] != list(generate_rules(2, level, seed=4))
    assert {compare(a, b).verdict for a, b in combinations(rules, 2)} == {"different"}
    for rule in rules:
        assert parse_rule(rule.file_text()).header.level == level
        for layout in islice(random_turns(rule, Random(0), 30), 0, None, 6):
            assert sum(reference.accepts(rule, card, layout) for card in DECK) >= 10


@pytest.mark.slow
def test_no_generated_rule_chooses_between_equal_branches():
    for rule in generate_rules(40, "medium"):
        assert not re.search(r"then (.*) else \1$", str(rule))


@pytest.mark.slow
def test_no_training_rule_answers_a_test_rule():
    train = list(generate_rules(40, "easy", seed=0, split="train"))
    for secret in generate_rules(20, "easy", seed=0, split="test"):
        for turns in (0, 5, 30):
            *_, layout = random_turns(secret, Random(turns), turns)
            assert not any(Oracle(secret).judge(str(guess), layout).right for guess in train)


@pytest.mark.parametrize(
    ("guess", "secret", "layout"),
    [
        ("card.suit == last.suit", "card is diamonds", "2D"),
        ("card.color == starter.color", "card is black", "2S"),
        ("card.color != last.color", "card is red xor position is even", "2H"),
        ("card is odd", "card is odd or position < 4", "2H 4H 6H"),
        # Only on a line that it would not itself allow does this guess come to "card is even".
        (
            "if any(king) then card is even else card is not king",
            "card is even or position == 1",
            "KH",
        ),
    ],
)
def test_a_right_guess_shares_a_settled_behaviour_with_its_secret(guess, secret, layout):
    assert Oracle(parse_rule(secret)).judge(guess, Layout.parse(layout)).right
    assert settled_behaviours(parse_rule(guess)) & settled_behaviours(parse_rule(secret))


def test_wording_changes_neither_a_fingerprint_nor_a_split():
    for name, text in TWINS.items():
        rule, twin = load_rule(f"benchmark/{name}"), parse_rule(text)
        assert fingerprint(rule) == fingerprint(twin)
        assert settled_behaviours(rule) == settled_behaviours(twin)
