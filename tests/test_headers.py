"""A secret is stated from its rule, and a wording that may mislead is pointed out everywhere."""

import html
import json

import pytest

from eleusis import generate_rules, list_rules, load_rule, parse_rule
from eleusis.classroom.exercises.plan import Plan
from eleusis.classroom.lesson.room import Room
from eleusis.classroom.lesson.screens import projector_screen
from eleusis.classroom.lesson.start import start_event
from eleusis.classroom.pupils import Pupil
from eleusis.classroom.reviews import review_idea, review_secret
from eleusis.grammar.analysis.cautions import cautions
from eleusis.grammar.language.header import Header
from eleusis.grammar.layout import Layout

ORIGINAL = load_rule("classic/alternate_colors")
EDITED = ORIGINAL.file_text().replace("card.color != last.color", "card.rank != last.rank")
STALE = ("Red and black take turns", "Ranks do not matter", "Alternate colours")
SAID = "The card must be a different rank from the last card."
SLOW = pytest.mark.slow
SEVENS = "card is not 7s or 8s"


@pytest.mark.parametrize("name", list_rules()[::7])
def test_a_library_header_goes_when_its_rule_changes(name):
    rule = load_rule(name)
    assert parse_rule(rule.file_text()).header == rule.header
    assert parse_rule(f"{rule.header}card is 5H").header == Header()


def test_a_header_stays_on_a_rewording_and_the_authors_own_lines_always_do():
    assert parse_rule(f"{ORIGINAL.header}card is red xor last is red").header == ORIGINAL.header
    partly_own = EDITED.replace(ORIGINAL.header.description, "No pairs.")
    assert parse_rule(partly_own).header == Header(description="No pairs.")
    own = "title: Mine\nhint: Ranks do not matter.\nlevel: easy\n"
    true_of_it = Header("Mine", hint="Ranks do not matter.", level="easy")
    assert parse_rule(f"{own}card is red").header == true_of_it
    assert parse_rule(f"{own}card.rank > last.rank").header == Header("Mine", level="easy")


def test_a_library_hint_goes_even_if_every_other_line_is_rewritten():
    hint = load_rule("benchmark/only_aces").header.hint
    assert parse_rule(f"title: Mine\nhint: {hint}\ncard is not ace").header == Header("Mine")
    assert parse_rule(f"title: Mine\nhint: {hint}\ncard.rank == 1").header.hint == hint


def test_an_edited_generated_rule_gets_its_own_hint():
    rule = next(generate_rules(1, "easy"))
    assert parse_rule(rule.file_text()).header == rule.header
    edited = parse_rule(f"{rule.header}card.suit != line[-3].suit")
    assert edited.header.hint == "Watch the suit of the card 3 back."


@pytest.mark.parametrize(
    "text", [EDITED, "description: Red and black take turns!\ncard.rank != last.rank"]
)
def test_the_sheets_and_the_terminal_state_the_rule_that_is_judged(eleusis, folder, text):
    (folder / "mine.rule").write_text(text)
    eleusis("sheets", "mine.rule")
    for page in ("rule-cards", "cribs", "puzzle-key", "referee"):
        shown = html.unescape((folder / "sheets" / f"{page}.html").read_text(encoding="utf-8"))
        assert "must be a different rank" in shown and not any(words in shown for words in STALE)
    game = "play solo --rule mine.rule --hint --hand any --turns 1"
    played = eleusis(*game.split(), typed="5H\n\n").out
    assert SAID in played and not any(words in played for words in STALE)


def secret_on_the_projector(text):
    room = Room("ROOM", practice=False)
    room.apply({"do": "join", "name": "Ana", "token": "hers"})
    start = start_event(Plan(kind="delfy", rule=text), {1: Pupil("Ana", "hers")}, [], 0)
    for event in (start | {"at": 0.0}, {"do": "hint"}, {"do": "stop", "for_good": True}):
        room.apply(event)
    return projector_screen(room)["table"]


def test_the_projector_states_the_rule_that_is_judged():
    table = secret_on_the_projector(EDITED)
    assert table["secret"]["english"] == SAID
    assert table["hint"] == "Watch the rank of the last card."
    assert not any(words in json.dumps(table) for words in STALE)
    assert secret_on_the_projector(ORIGINAL.file_text())["secret"]["in_short"].startswith(STALE[0])


@pytest.mark.parametrize(
    ("arguments", "typed"),
    [
        (["check", SEVENS], ""),
        (["judge", SEVENS, "5H 6C"], ""),
        (["compare", "true", SEVENS, "--json"], ""),
        (["rules", "show", SEVENS], ""),
        (["rules", "--rules", SEVENS], ""),
        (["sheets", SEVENS], ""),
        (["play", "solo", "--rule", SEVENS], "quit\n"),
        (["play", "delfy", "--as", "dealer", "--against", "random"], f"{SEVENS}\n"),
        (["play", "solo", "--hand", "any"], f"5H\n{SEVENS}\nquit\n"),
        pytest.param(["arena", "run", "--learners", "random", "--rules", SEVENS], "", marks=SLOW),
        pytest.param(["benchmark", "--learner", "random", "--rules", SEVENS], "", marks=SLOW),
        (["match", "delfy", "--players", "random,random", "--rules", SEVENS], ""),
    ],
)
def test_every_command_that_takes_a_rule_gives_its_cautions(eleusis, arguments, typed):
    ran = eleusis(*arguments, typed=typed)
    assert "7s is one card, the 7 of spades" in ran.out + ran.err


def test_a_caution_does_not_give_a_secret_away(eleusis, folder):
    (folder / "mine.rule").write_text(SEVENS)
    ran = eleusis("play", "solo", "--rule", "mine.rule", typed="quit\n")
    assert "Caution" in ran.err and "spades" not in ran.err


def test_the_classroom_and_python_give_them_too():
    for review in (review_secret(SEVENS), review_idea(SEVENS, [Layout()])):
        assert [caution[:14] for caution in review["cautions"]] == [
            "7s is one card",
            "8s is one card",
        ]
    with pytest.warns(UserWarning, match="s is one card"):
        parse_rule(SEVENS)


def test_no_library_rule_has_a_caution():
    assert [name for name in list_rules() if cautions(load_rule(name))] == []
