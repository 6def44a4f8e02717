"""Seating, puzzles, the debrief and the sheets."""

import json
import re
from itertools import pairwise
from random import Random

import pytest
import reference
from conftest import ROOT

from eleusis import Card, Layout, compare, parse_rule
from eleusis.classroom.debrief import Choice, debrief
from eleusis.classroom.exercises import EXERCISES
from eleusis.classroom.exercises.plan import Plan
from eleusis.classroom.exercises.table import Standing
from eleusis.classroom.guesses import ruling_on
from eleusis.classroom.lesson.standings import ranked, top_of
from eleusis.classroom.lesson.start import start_event
from eleusis.classroom.pupils import Pupil
from eleusis.classroom.puzzles import make_puzzle
from eleusis.classroom.reviews import fair_rules, library, review_idea
from eleusis.classroom.sentences import (
    CONDITIONS,
    JOINTS,
    TESTS,
    Phrase,
    is_simple,
    joined,
    simple_rules,
)
from eleusis.grammar.analysis.walks import random_turns
from eleusis.grammar.cards import DECK

KIT = ROOT / "docs" / "kit"


@pytest.mark.parametrize("size", [3, 4, 6])
def test_tables_seat_three_to_six(size):
    for count in (3, 4, 5, 7, 8, 13, 31):
        pupils = {n: Pupil(str(n), "token") for n in range(1, count + 1)}
        plan = Plan(kind="tables", size=size, rule="card is red")
        tables = [table["pupils"] for table in start_event(plan, pupils, [], count)["tables"]]
        assert sorted(n for table in tables for n in table) == list(pupils)
        assert all(3 <= len(table) <= 6 for table in tables)


@pytest.mark.slow
@pytest.mark.parametrize("kind", EXERCISES)
def test_each_exercise_can_draw_its_rule(kind):
    pupils = {n: Pupil(str(n), "token") for n in (1, 2, 3)}
    start = start_event(Plan(kind=kind, players=["Ana", "Ben"]), pupils, [], 0)
    assert EXERCISES[kind](start | {"at": 0.0}).waiting()


@pytest.mark.slow
def test_a_class_gets_new_easy_rules_that_the_menus_can_say():
    used = []
    for seed in range(6):
        used.append(parse_rule(start_event(Plan(), {1: Pupil("Ana", "token")}, used, seed)["rule"]))
    assert len(set(used)) == 6 and all(map(is_simple, used))


@pytest.mark.parametrize(
    "text",
    ["card.color == last.color", "card.suit == next(last.suit)", "card.parity != line[-2].parity"],
)
def test_a_puzzle_refutes_every_simple_rival(text):
    secret = parse_rule(text)
    layout = make_puzzle(secret, 1)
    assert not secret.contradictions(layout) and 16 <= len(layout) <= 30
    for rival in simple_rules():
        assert (
            rival.rule.contradictions(layout)
            or compare(secret, rival.rule, layout).verdict == "equal"
        )


@pytest.mark.parametrize("text", ["card.color == last.color", "card is red xor last is even"])
def test_each_wrong_sentence_that_fits_a_puzzle_gets_a_counterexample(text):
    secret, rng = parse_rule(text), Random(0)
    layout, tests = make_puzzle(secret, 1), [test for group in TESTS.values() for test in group]
    answered = 0
    for _ in range(150):
        guess = joined(Phrase("", text), rng.choice(JOINTS), rng.choice(tests)).text
        if parse_rule(guess).contradictions(layout):
            continue
        judgement, shown = ruling_on(guess, secret, layout, explain=True)
        assert judgement.right == (shown is None)
        if shown:
            answered += 1
            assert shown.events[: len(layout)] == layout.events and not secret.contradictions(shown)
            assert [c.number for c in parse_rule(guess).contradictions(shown)] == [len(shown)]
    assert answered


def test_every_condition_in_the_menus_is_one():
    assert all(parse_rule(f"if {c.text} then card is red").machine.registers for c in CONDITIONS)


def test_the_debrief_counts_as_the_slow_reference_does():
    secret, idea = parse_rule("card is red"), parse_rule("card is hearts or card is 9")
    layout, hand = Layout.parse("5H 6H [2S] 3D"), [Card.parse("7H"), Card.parse("9S")]
    start = Layout.parse("5H")
    steps = debrief(secret, layout, [Choice(cards=hand)] * 4, [idea])
    alive, before = (
        [
            idea,
            *(r.rule for r in simple_rules() if compare(secret, r.rule, start).verdict != "equal"),
        ],
        Layout.parse("5H"),
    )
    for step, (name, fits) in zip(
        steps[1:], [("6H", True), ("2S", False), ("3D", True)], strict=True
    ):
        alive = [
            rule for rule in alive if reference.accepts(rule, Card.parse(name), before) == fits
        ]
        before = before.play(Card.parse(name), fits)
        assert step["alive"] == len(alive)
    assert steps[3]["dead"][0]["ours"]


@pytest.mark.parametrize("seed", range(4))
def test_the_debrief_advises_only_a_new_card_that_tells_more(seed):
    secret = parse_rule("card.suit != last.suit")
    *_, layout = random_turns(secret, Random(seed), 12)
    steps, advised = debrief(secret, layout, [], []), 0
    for number, (before, step) in enumerate(pairwise(steps), 1):
        split, best = step["split"], step["best"]
        for votes in filter(None, (split, best)):
            assert votes["accept"] + votes["refuse"] == before["alive"]
        if split:
            assert step["killed"] == split["refuse" if split["fits"] else "accept"]
        if best and best != split:
            advised += 1
            assert best["card"] not in re.findall(r"\w+", str(Layout.of(layout.events[:number])))
            smaller, played = (min(votes["accept"], votes["refuse"]) for votes in (best, split))
            assert smaller > played or step["killed"] == 0
    assert advised


def test_no_tie_is_cut_in_the_top_five():
    rng = Random(0)
    for _ in range(300):
        count, spread = rng.randrange(1, 40), rng.randrange(1, 12)
        ranking = ranked(Standing(n, "", rng.randrange(spread), "") for n in range(count))
        named, tied = top_of(ranking, 5)
        left_out = ranking[len(named) + len(tied) :]
        assert named + tied + left_out == ranking and len(named) <= 10
        assert len(named + tied) >= min(5, count) and len({row.score for row in tied}) <= 1
        groups = [{row.score for row in part} for part in (named, tied, left_out)]
        assert sum(map(len, groups)) == len(set().union(*groups))


def test_an_idea_is_checked_against_the_table():
    found = review_idea("card is red", [Layout.parse("5S 6H 7S")])
    assert (found["objection"], found["event"]) == ("The 7♠ contradicts this: it was accepted.", 2)


def test_sheets_keep_a_rule_as_text(eleusis, folder):
    (folder / "mine.rule").write_text("description: </script><b>Up\ncard.rank > last.rank")
    ran = eleusis("sheets", "mine.rule")
    assert ran.code == 0 and "dead ends" in ran.out
    for page in (folder / "sheets").iterdir():
        text = page.read_text(encoding="utf-8")
        assert "</script><b>" not in text and not re.search(r'(src|href)="(?!data:)', text)
        if page.stem in ("lesson", "games", "scores"):  # or the kit is stale: run make docs
            assert text == (KIT / page.name).read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_teachers_library_lists_the_fair_rules():
    shelf = library()
    assert len(shelf) == len(fair_rules()) and shelf[0]["title"].startswith("Easy 1: ")
    assert parse_rule(shelf[0]["text"]) == fair_rules()["Easy 1"]


@pytest.mark.slow
def test_the_kits_state_tables_give_the_oracles_verdicts():
    page = (KIT / "referee.html").read_text(encoding="utf-8")
    tables, rng = json.loads(re.search(r'application/json">(.*?)</script>', page)[1]), Random(0)
    assert len(tables) > 0.9 * len(fair_rules())
    for table in tables:
        rule, state, layout = fair_rules()[table["label"]], 0, Layout()
        for _ in range(60):
            row = [ord(letter) - 49 for letter in table["states"][state]]
            assert [card for card in DECK if row[card.index] >= 0] == rule.playable(layout)
            card = rng.choice(DECK if layout else rule.playable(layout))
            layout = layout.play(card, row[card.index] >= 0)
            state = row[card.index] if row[card.index] >= 0 else row[-1]
