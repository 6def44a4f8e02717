"""Rules that come to the classroom in English or in Python."""

import asyncio
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest
import reference
from serving import PATIENCE

from eleusis import Card, Layout, compare, load_rule, parse_rule
from eleusis.classroom.lesson.store import FILE, Store
from eleusis.classroom.reviews import review_english, review_secret
from eleusis.classroom.web.actions import Action, perform
from eleusis.classroom.web.live import LiveRoom
from eleusis.classroom.web.queues import WorkQueues

SUITS = "must be a different suit from the last card"
PYTHON = "  if not mainline:\n    return True\n  return card.suit != mainline[-1].suit"


def verdicts(text, trials):
    """Those that are shown, once the slow reference has agreed with them."""
    for trial in trials:
        card, layout = Card.parse(trial["card"]), Layout.parse(trial["layout"])
        assert reference.accepts(parse_rule(text), card, layout) == trial["fits"]
    return [trial["fits"] for trial in trials]


def test_one_reading_comes_with_a_card_that_fits_and_one_that_does_not():
    found = review_english(review_secret, f"hint: Look back.\n{SUITS}")
    (reading,) = found["readings"]
    assert verdicts("card.suit != last.suit", found["example"]) == [True, False]
    assert parse_rule(reading["rule"]).header.hint == "Look back." and found["fewest"] == 39


def test_several_readings_come_with_a_card_that_tells_them_apart():
    found = review_english(review_secret, "not red or even")
    first, second = (verdicts(one["rule"], one["trials"]) for one in found["readings"])
    assert first != second and "rule" not in found


@pytest.mark.slow
def test_english_never_counts_until_its_rule_is_sent(server):
    def refused(client, do, **fields):
        status, answer = client.attempt(do, **fields)
        return status == 400 and "confirm" in answer["error"]

    teacher = server.room()
    pupils = [teacher.join(name) for name in ("Ana", "Ben", "Cleo")]
    assert refused(teacher, "start", plan={"kind": "puzzle", "rule": SUITS})
    teacher.start("tables", pupils_deal=True)
    (dealer,) = (pupil for pupil in pupils if pupil.listen()["me"]["deals"])
    assert refused(dealer, "deal", turn="1.0", text=SUITS)
    dealer.act("deal", turn="1.0", text=dealer.act("review", text=SUITS)["readings"][0]["rule"])
    teacher.act("end")

    teacher.start("puzzle", rule=PYTHON)
    ana, ben, _ = pupils
    for text in (SUITS, "not red or even"):
        assert refused(ana, "note", text=text)
        assert refused(ana, "move", turn="2.0", move={"move": "guess", "rule": text})
    assert ana.attempt("check", text="it alternates")[0] == 400
    (reading,) = ana.act("check", text=SUITS)["readings"]
    ana.act("note", text=reading["rule"], typed=SUITS)
    ana.move({"move": "guess", "rule": reading["rule"]})
    ben.move({"move": "guess", "rule": PYTHON})
    assert ana.listen()["me"]["guesses"] == ben.listen()["me"]["guesses"] == [True]
    assert teacher.listen()["pupils"][0]["typed"] == SUITS

    with closing(sqlite3.connect(server.folder / FILE)) as file:
        rows = file.execute("SELECT event FROM events WHERE room = ?", [teacher.code]).fetchall()
    events = [json.loads(row) for (row,) in rows]
    stored = [rule for e in events if (rule := e.get("move", e).get("rule"))][1:]
    assert len(stored) == 5 and not any("mainline" in text for text in stored)
    suits = parse_rule("card.suit != last.suit")
    assert {compare(parse_rule(text), suits).verdict for text in stored} == {"equal"}


@pytest.mark.slow
def test_a_preview_is_the_same_whatever_the_secret(server):
    """Only the starter is on the table, and none of these ideas objects to a starter."""
    answers = []
    for secret in ("card.suit != last.suit", "card.parity == last.parity"):
        teacher = server.room()
        ana = teacher.join("Ana")
        teacher.start("solo", rule=secret)
        texts = SUITS, PYTHON, "card.parity == last.parity", "not red or even", "it alternates"
        answers.append([ana.attempt("check", text=text) for text in texts])
    assert answers[0] == answers[1] and [status for status, _ in answers[0]] == [200] * 4 + [400]


@pytest.mark.slow
def test_a_pupil_cannot_test_guesses_against_a_hint(server):
    secret = load_rule("classic/suit_cycle")
    hint, right, wrong = secret.header.hint, str(secret), "card.suit != last.suit"

    def keeps_hint(client, rule):
        return hint in client.act("review", text=f"hint: {hint}\n{rule}")["rule"]

    teacher = server.room()
    pupils = [teacher.join(name) for name in ("Ana", "Ben", "Cleo")]
    teacher.start("solo", rule=secret.file_text())
    teacher.act("hint")
    assert all(keeps_hint(pupils[0], rule) for rule in (right, wrong, SUITS))
    assert keeps_hint(teacher, right) and not keeps_hint(teacher, wrong)
    teacher.act("end")

    teacher.start("tables", pupils_deal=True)  # a secret that is dealt still loses a false hint
    (dealer,) = (pupil for pupil in pupils if pupil.listen()["me"]["deals"])
    dealer.act("deal", turn="2.0", text=f"hint: {hint}\n{wrong}")
    teacher.act("hint")
    assert dealer.listen()["table"]["hint"] not in ("", hint)


@pytest.mark.slow
def test_no_guess_waits_for_anothers_english(tmp_path):
    let_go = Event()

    async def lesson(live):
        for name in ("Ana", "Ben"):
            live.join(name, token=name)
        await perform(live, "teacher", Action(do="start", plan={"kind": "puzzle", "rule": PYTHON}))
        ThreadPoolExecutor.submit(live.queues._workers["english"], let_go.wait)
        reading = asyncio.create_task(perform(live, 1, Action(do="check", text=SUITS)))
        move = {"move": "guess", "rule": "card.suit != last.suit"}
        await perform(live, 2, Action(do="move", turn="1.0", move=move))
        assert live.room.exercise.tables[0].found(2) and not reading.done()
        let_go.set()
        assert (await reading)["objection"] is None

    with closing(Store(tmp_path)) as store, closing(WorkQueues()) as queues:
        try:
            asyncio.run(asyncio.wait_for(lesson(LiveRoom("ROOM", False, store, queues)), PATIENCE))
        finally:
            let_go.set()
