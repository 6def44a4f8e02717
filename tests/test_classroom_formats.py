"""The names that classroom files and pages rely on, and a long lesson from the first release."""

import json
import lzma
import shutil
from contextlib import closing

import pytest
from conftest import ROOT

from eleusis.classroom.lesson.exports import records_json, results_csv
from eleusis.classroom.lesson.room import Room
from eleusis.classroom.lesson.screens import (
    projector_screen,
    pupil_screen,
    teacher_screen,
)
from eleusis.classroom.lesson.store import Store

LESSON = ROOT / "tests" / "samples" / "classroom_format_1_lesson"


@pytest.fixture
def events(tmp_path):
    """Each exercise, with latecomers, teams, a rival, a missing dealer and a refereed match."""
    shutil.copy(LESSON.with_suffix(".db"), tmp_path / "classroom.db")
    with closing(Store(tmp_path)) as store:
        (code,) = store.rooms(practice=False)
        return store.events(code)


def without_new_keys(found, released):
    if isinstance(found, dict) and isinstance(released, dict):
        return {key: without_new_keys(found[key], released[key]) for key in released}
    if isinstance(found, list) and isinstance(released, list):
        return [without_new_keys(*pair) for pair in zip(found, released, strict=True)]
    return found


@pytest.mark.slow
def test_a_released_lesson_gives_the_same_screens_and_exports(events):
    released = json.loads(lzma.decompress(LESSON.with_suffix(".json.xz").read_bytes()))
    room = Room("ROOM", practice=False)
    for event, expected in zip(events, released["screens"], strict=True):
        room.apply(event)
        screens = {"teacher": teacher_screen(room, {1}), "projector": projector_screen(room)}
        screens |= {pupil: pupil_screen(room, pupil) for pupil in room.present}
        for screen in expected.values():
            table = screen.get("table")
            if table and table["finished"] and table["view"]:
                table["view"].pop("hand", None)  # no page shows it, and a stopped Solo now has none
        assert without_new_keys(json.loads(json.dumps(screens)), expected) == expected, event
    assert results_csv(room) == released["results"]
    records = json.loads(records_json(room))
    assert without_new_keys(records, released["records"]) == released["records"]
