"""The names that classroom files and pages rely on, and a long lesson from the first release."""

import json
import lzma
import shutil
import tomllib
from contextlib import closing
from typing import get_args

import pytest
from conftest import ROOT
from serving import Server

from eleusis.classroom.exercises import EXERCISES
from eleusis.classroom.exercises.plan import Plan
from eleusis.classroom.lesson.exports import records_json, results_sheet
from eleusis.classroom.lesson.room import CHANGES, EVENTS, Room
from eleusis.classroom.lesson.screens import (
    DECISIONS,
    projector_screen,
    pupil_screen,
    teacher_screen,
)
from eleusis.classroom.lesson.store import Store
from eleusis.classroom.selfpaced.plan import read_plan
from eleusis.classroom.web.actions import (
    PARTICIPANT_ACTIONS,
    PRACTICE_ACTIONS,
    PUPIL_ACTIONS,
    TEACHER_ACTIONS,
)

LESSON = ROOT / "tests" / "samples" / "classroom_format_1_lesson"
# Our English is made from the rule each time, and may get better.
REWORDED = {
    "The card's suit must be different from the last card's suit.": (
        "The card must be a different suit from the last card."
    ),
    "The card's colour must be different from the last card's colour or the card's rank": (
        "The card must be a different colour from the last card, or the card's rank"
    ),
    "call costs one.": "call costs one. If you make no call, you pass, and keep your tokens.",
    "loses them all.": "loses them all. If you make no call, you pass, and keep your tokens.",
}


@pytest.fixture
def events(tmp_path):
    """Each exercise, with latecomers, teams, a rival, a missing dealer and a refereed match."""
    shutil.copy(LESSON.with_suffix(".db"), tmp_path / "classroom.db")
    with closing(Store(tmp_path)) as store:
        (code,) = store.rooms(practice=False)
        return store.events(code)


def test_the_stored_names_of_events_and_exercises(events):
    kinds = {"join", "change", "lock", "start", "deal", "move", "appeal", "undo", "note"}
    kinds |= {"pause", "timer", "hint", "stop", "show"}
    assert kinds == {event["do"] for event in events}
    assert set(EVENTS) == kinds | {"change call", "mark", "turn card"}
    changed = {name for event in events for name in event.get("changes", ())}
    assert set(CHANGES) == {"name", "token", "away", "removed"} == changed
    started = {event["kind"] for event in events if event["do"] == "start"}
    assert set(EXERCISES) == {"delfy", "tables", "solo", "puzzle", "referee"} == started
    assert set(EXERCISES) == set(get_args(Plan.model_fields["kind"].annotation))


def test_the_actions_of_each_role():
    allowed = {"check", "note", "move", "review", "deal", "undo", "back", "call"}
    assert set(PUPIL_ACTIONS) == allowed
    allowed |= {"start", "hint", "end"}
    assert set(PRACTICE_ACTIONS) == allowed
    allowed |= {"stop", "pause", "timer", "lock", "skip", "move_on", "judge", "show"}
    allowed |= {"add_team", "add_rival", "rename", "remove", "away", "release", "mark", "unmark"}
    assert set(TEACHER_ACTIONS) == allowed
    assert set(PARTICIPANT_ACTIONS) == {"start", "check", "note", "move", "hint", "end"}


def test_the_decisions_that_pages_are_sent(events):
    room = Room("ROOM", practice=False)
    sent = []
    for event in events:
        room.apply(event)
        if (table := projector_screen(room).get("table")) and table["decision"]:
            sent.append(table["decision"])
            if "cards" in table["decision"]:  # then they lie face up, for all to see
                view = table["view"]
                assert table["decision"]["cards"] in [view.get("offered"), *view.get("piles", ())]
    kinds = {"play", "play string", "test", "call", "guess", "prophesy"}
    assert set(DECISIONS.values()) == kinds == {decision["kind"] for decision in sent}
    assert {decision.get("source") for decision in sent} == {None, "mistake pile", "shown hand"}


def without_new_keys(found, released):
    if isinstance(found, dict) and isinstance(released, dict):
        return {key: without_new_keys(found[key], released[key]) for key in released}
    if isinstance(found, list) and isinstance(released, list):
        return [without_new_keys(*pair) for pair in zip(found, released, strict=True)]
    return found


@pytest.mark.slow
def test_a_released_lesson_gives_the_same_screens_and_exports(events):
    text = lzma.decompress(LESSON.with_suffix(".json.xz").read_bytes()).decode()
    for then, now in REWORDED.items():
        text = text.replace(then, now)
    released = json.loads(text)
    room = Room("ROOM", practice=False)
    for event, expected in zip(events, released["screens"], strict=True):
        room.apply(event)
        screens = {"teacher": teacher_screen(room, {1}), "projector": projector_screen(room)}
        screens |= {pupil: pupil_screen(room, pupil) for pupil in room.present}
        screens = json.loads(json.dumps(screens))
        for viewer, screen in screens.items():
            # That release cut a tie for the last place on the list.
            scores, listed = screen.get("scores", []), len(expected[viewer].get("scores", []))
            assert all(row["points"] == scores[listed - 1]["points"] for row in scores[listed:])
            del scores[listed:]
        assert without_new_keys(screens, expected) == expected, event
    assert results_sheet(room).as_csv() == released["results"]
    records = json.loads(records_json(room))
    assert without_new_keys(records, released["records"]) == released["records"]


@pytest.mark.slow
def test_no_screen_changes_outside_an_events_audience(events):
    """Or a phone would be left with an old screen. The slow way is to share no standings."""
    room, before = Room("ROOM", practice=False), {}
    for event in events:
        audience = room.apply(event)
        now = {pupil: pupil_screen(room, pupil) for pupil in room.present}
        if audience is not None:
            afresh = room.up_to(len(room.exercises))
            assert now == {pupil: pupil_screen(afresh, pupil) for pupil in room.present}
            assert {pupil for pupil in now if now[pupil] != before[pupil]} <= set(audience)
        before = now


@pytest.mark.slow
def test_a_classroom_of_format_2(tmp_path):
    """A class with changed calls and a counterexample, and a study that is under way."""
    sample = ROOT / "tests" / "samples" / "classroom_format_2"
    shutil.copy(sample.with_suffix(".db"), tmp_path / "classroom.db")
    server = Server(tmp_path)
    try:
        for path, expected in json.loads(sample.with_suffix(".json").read_bytes()).items():
            assert server.send(path, token=server.key) == (200, expected)
    finally:
        server.kill()


def test_a_lesson_file_of_format_1():
    """It has every key."""
    text = (ROOT / "tests" / "samples" / "lesson_format_1.toml").read_text(encoding="utf-8")
    assert read_plan(text, "sample").model_dump() == tomllib.loads(text)
