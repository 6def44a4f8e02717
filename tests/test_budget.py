"""All of an analysis is charged to its budget, and a rare difference is still looked for."""

from random import Random

import pytest
import reference
from random_rules import random_rule, seeds

from eleusis import Layout, RuleError, compare, parse_rule, simplify
from eleusis.classroom.paper.state_tables import REFUSED, state_table
from eleusis.classroom.puzzles import LONGEST_PUZZLE, make_puzzle
from eleusis.classroom.reviews import review_secret
from eleusis.grammar.analysis import algebra
from eleusis.grammar.analysis.check import check
from eleusis.grammar.analysis.explore import BUDGET, Budget, Exploration
from eleusis.grammar.analysis.nearness import distances, is_test
from eleusis.grammar.analysis.probes import find_difference
from eleusis.grammar.analysis.survey import survey
from eleusis.grammar.analysis.walks import random_turns
from eleusis.grammar.cards import DECK
from eleusis.grammar.core.machine import Machine
from eleusis.grammar.core.terms import ordered
from eleusis.oracle.oracle import Oracle

SUITS_CHANGE = "card.suit != last.suit"
MANY_STATES = "card.rank != line[-3].rank or card.suit != line[-4].suit"


@pytest.mark.slow
def test_a_guess_that_fails_only_on_seven_equal_ranks_is_wrong():
    guess = f"{SUITS_CHANGE} and not all(card.rank in last 6)"
    assert Oracle(parse_rule(SUITS_CHANGE)).judge(guess, Layout.parse("5H 6C")) == (False, None)


@pytest.mark.parametrize(
    "secret", [SUITS_CHANGE, pytest.param(MANY_STATES, marks=pytest.mark.slow)]
)
@pytest.mark.parametrize(
    "rare",
    [
        "all(card.rank in last 9)",
        "sum(rank in last 8) == 100",
        "sum(rank in last 8) < 12",
        "highest(rank in last 12) < 3",
        "all(card.rank in last 6) and previous is refused and position > 30",
        "count(king) == 40",
        "run(color) > 30",
        "count(red) - count(black) > 150",
        " and ".join(f"line[-{n}].rank > line[-{n + 1}].rank" for n in range(1, 9)),
        "position == 100 and last is king and line[-2] is 7",
        pytest.param("position == 5000", marks=pytest.mark.slow),
    ],
)
def test_probes_reach_what_random_play_does_not(secret, rare):
    a, b = parse_rule(secret), parse_rule(f"{secret}; not ({rare})")
    start = Layout.parse("5H [6H] 6C")
    layout = find_difference(a.compiled.verdict, b.compiled.verdict, start, Budget(BUDGET // 2))
    assert layout.events[: len(start)] == start.events
    assert all(fault.number <= len(start) for fault in a.contradictions(layout))
    card = next(card for card in DECK if a.accepts(card, layout) != b.accepts(card, layout))
    assert reference.accepts(a, card, layout) != reference.accepts(b, card, layout)


def test_probes_keep_to_lines_that_can_arise():
    rising = "(card.rank - last.rank) mod 13 in {1..6}"
    a, b = parse_rule(rising), parse_rule(f"{rising}; not all(card.rank in last 6)")
    assert compare(a, b, budget=300_000).verdict == "undecided"


@pytest.mark.parametrize("seed", seeds(20, quick=5))
def test_a_test_that_holds_is_no_distance_from_holding(seed):
    rng = Random(seed)
    rule = random_rule(rng)
    layouts = [Layout(), *random_turns(rule, rng, 8)]
    values = rule.machine.values([rule.machine.state(layout) for layout in layouts])
    for test in filter(is_test, ordered([rule.compiled.verdict])):
        for outcome, distance in enumerate(distances(ordered([test]), values)):
            assert ((distance == 0) == (values[test] == outcome)).all()


@pytest.mark.slow
def test_a_window_is_one_register_and_its_neighbour_is_told_apart():
    a, b = (parse_rule(f"card.rank != majority(rank in last {n})") for n in (60, 59))
    assert sum(register.width for register in a.machine.registers) == 13 * 60
    result = compare(a, b)
    assert result.verdict == "different" and result.states < 10_000
    assert a.accepts(result.card, result.layout) != b.accepts(result.card, result.layout)


def test_a_wide_state_costs_more_than_a_narrow_one():
    def stored(text):
        list(
            search := Exploration(
                Machine(parse_rule(text).compiled.verdict), Layout(), Budget(100_000)
            )
        )
        return len(search.states)

    assert stored("card != line[-100]") < stored("card != line[-4]") / 2


def test_states_with_nothing_playable_are_not_each_played_out(monkeypatch):
    built, layout_to = [], Exploration.layout_to
    monkeypatch.setattr(Exploration, "layout_to", lambda *a: built.append(a) or layout_to(*a))
    found = survey(parse_rule("previous is refused or position is prime"), 200_000)
    assert found.states > 500 and found.dead_end is None and len(built) == 1


@pytest.mark.parametrize(
    "text",
    [
        "previous is refused or position is prime",
        "count(card.rank) < 9 or (if last is red then card is odd)",
        "if last is red then card.rank != line[-2].rank if last is odd then card is not QS",
    ],
)
def test_check_shares_one_budget_among_its_searches(monkeypatch, text):
    rule, done, pay = parse_rule(text), [], Budget.pay

    def counted(budget, machine, more=0):
        done.append(machine.work + more)
        return pay(budget, machine, more)

    monkeypatch.setattr(Budget, "pay", counted)
    check(rule, budget=600_000)
    assert 0 < sum(done) < 2.2 * 600_000  # random play adds 400,000 at most, whatever the budget


def test_sympy_is_not_asked_to_multiply_out_a_huge_product(monkeypatch):
    sizes, expand = [], algebra.sympy.expand

    def counted(formula):
        sizes.append(len((expanded := expand(formula)).args))
        return expanded

    monkeypatch.setattr(algebra.sympy, "expand", counted)
    sums = (" + ".join(f"line[-{n}].rank" for n in range(4 * k + 1, 4 * k + 5)) for k in range(8))
    simplify(parse_rule(" * ".join(f"({one})" for one in sums) + " > card.rank"), budget=900_000)
    assert 0 < max(sizes) <= algebra.MOST_PRODUCTS


def test_the_steps_of_compiling_are_counted_alike_each_time_and_bounded():
    text = "card.rank != majority(rank + card.rank + last.rank in last 60)"
    assert parse_rule(text).compiled.steps == parse_rule(text).compiled.steps > 10_000
    with pytest.raises(RuleError, match="too many parts for a class"):
        review_secret(text)
    with pytest.raises(RuleError, match="too many parts"):
        parse_rule("; ".join([text] * 12))


@pytest.mark.slow
def test_a_long_chain_of_states_still_gets_its_referee_and_a_short_puzzle():
    rule = parse_rule("if position < 2900 then card is red")
    table, state, black, red = state_table(rule), 0, 0, 13
    for _ in range(2899):
        assert table[state][black] == REFUSED
        state = table[state][red]
    assert table[state][black] != REFUSED
    assert len(make_puzzle(rule, seed=0)) <= LONGEST_PUZZLE


def test_large_primes():
    rule = parse_rule("position * 1000 + card.rank + 4194000 is prime")
    assert {card.rank for card in rule.playable(Layout())} == {
        rank for rank in range(1, 14) if all((4195000 + rank) % d for d in range(2, 2049))
    }
    assert Machine(rule.compiled.verdict).weight > 100
