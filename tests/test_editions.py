"""Rulings that were corrected: new rounds follow the rule book, and stored ones still replay."""

import json

import pytest
from conftest import ROOT

from eleusis import EleusisError, Prophesy, parse_rule, play_round
from eleusis.classroom.exercises.plan import Plan
from eleusis.classroom.lesson.room import Room
from eleusis.classroom.lesson.start import start_event
from eleusis.oracle.games import deal_round
from eleusis.oracle.record_files import read_records, write_records

RED = parse_rule("card is red")


def sample(name):
    return (ROOT / "tests" / "samples" / f"{name}.json").read_text(encoding="utf-8")


def test_nobody_goes_out_of_eleusis_while_hands_remain():
    played = deal_round("eleusis", RED, 3, 1, {})
    for seat, color in enumerate(["red", "black", "black"]):
        played.apply(seat, next(move for move in played.legal(seat) if move.card.color == color))
    played.stop()
    assert played.scores().players == (2, 0, 0)
    assert played.scores().players_working[0].startswith("blocked")
    assert "nobody went out" in played.view(None).status("abc").lines[0]


def test_eleusis_stopped_at_once_scores_nothing():
    played = deal_round("eleusis", RED, 3, 1, {})
    played.stop()
    assert (played.scores().dealer, played.scores().players) == (0, (0, 0, 0))


@pytest.mark.parametrize("rule", ["card is red", "position == 1"], ids=["false", "true"])
def test_one_may_become_prophet_after_a_no_play(rule):
    played = deal_round("new-eleusis", parse_rule(rule), 3, 1, {})
    (seat,) = played.to_move()
    played.apply(seat, played.legal(seat)[-1])
    played.apply(seat, Prophesy())
    assert played.view(None).prophet == seat


@pytest.mark.parametrize(
    ("name", "version", "scores", "prophet"),
    [("record_format_1_rulings", 1, (8, 0, 0), False), ("record_format_2", 2, (2, 0, 0), True)],
)
def test_a_record_replays_under_its_own_edition(name, version, scores, prophet):
    stopped, with_no_plays = records = read_records(sample(name))
    assert stopped.scores.players == scores
    assert (Prophesy() in [move for _, move in with_no_plays.moves]) == prophet
    assert json.loads(write_records(records)) == json.loads(sample(name))
    assert json.loads(sample(name))["format"] == version


def test_a_later_edition_asks_for_a_newer_version():
    with pytest.raises(EleusisError, match="edition 3 of Eleusis needs a newer"):
        read_records(sample("record_format_2").replace('"edition": 2', '"edition": 3'))


def test_a_game_that_has_not_changed_is_still_written_in_format_1():
    assert json.loads(write_records([play_round("delfy", RED, ["random"])]))["format"] == 1


@pytest.mark.parametrize(("stored_edition", "points"), [(False, 6), (True, 0)])
def test_a_classroom_round_keeps_its_edition(stored_edition, points):
    plan = Plan(kind="referee", game="eleusis", rule="card is red", players=["a", "b"])
    start = start_event(plan, {}, used=[], seed=0)
    if not stored_edition:
        del start["tables"][0]["edition"]
    room = Room("ROOM", practice=False)
    room.apply(start | {"at": 0.0})
    deal = room.exercise.shuffled(RED, 2, seed=0)
    room.apply({"do": "deal", "pupil": 0, "rule": str(RED), "deal": deal, "at": 0.0})
    room.apply({"do": "stop", "for_good": True})
    assert [row.score for row in room.exercise.tables[0].standings({})] == [points, points]
