"""What the server promises, tried over HTTP."""

import csv
import io
import json
import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random

import pytest
from conftest import ROOT
from serving import SAME, SECRET, Client, Server

from eleusis import Layout, evaluate_records, parse_rule
from eleusis.classroom.web.actions import PUPIL_ACTIONS, TEACHER_ACTIONS
from eleusis.oracle.record_files import read_records

pytestmark = pytest.mark.slow

YES, NO, PASS = (
    {"move": "call", "accepted": True},
    {"move": "call", "accepted": False},
    {"move": "pass"},
)


def guess(rule):
    return {"move": "guess", "rule": rule}


def class_of(server, count):
    teacher = server.room()
    return teacher, [teacher.join(f"Pupil {n}") for n in range(1, count + 1)]


def step(pupil, solving):
    """Makes a move if one is due."""
    screen = pupil.listen()
    if not screen["me"]["to_move"] or screen["round"]["over"]:
        return
    view = screen["table"]["view"]
    if not view:
        pupil.act("deal", turn=screen["me"]["turn"], text=SECRET)
        return
    move = YES if view.get("card") else (screen["table"].get("legal") or [PASS])[0]
    rule = SAME if solving else "card is red"
    if view["may_guess"]:
        move = move | {"guess": rule} if "card" in move else guess(rule)
    pupil.move(move, expects=True)


@pytest.mark.parametrize(
    "plan",
    [
        {"kind": "delfy", "cards": 3},
        {"kind": "tables", "size": 3},
        {"kind": "tables", "size": 3, "game": "eleusis", "pupils_deal": True},
        {"kind": "solo"},
        {"kind": "puzzle"},
    ],
    ids=lambda plan: plan.get("game", plan["kind"]),
)
def test_no_screen_holds_a_secret_until_the_round_ends(server, folder, plan):
    teacher, pupils = class_of(server, 6)
    wall = teacher.projector()
    teacher.start(**plan)
    teacher.act("show", table=0)
    first_table = [p for p in pupils if p.listen()["table"]["number"] == 0][:3]
    for turn in range(8):
        for pupil in pupils:
            step(pupil, solving=turn > 1 and pupil in first_table)
        if plan["kind"] == "delfy" and turn == 2:
            break
    assert pupils[0].get("debrief/0")[0] == 400 and not teacher.listen()["round"]["over"]
    assert teacher.get("records.json")[0] == 400 and "77123" not in teacher.get("results.csv")[1]
    for viewer in (wall, *pupils):
        for screen in viewer.screens:
            deals = screen.get("me", {}).get("deals")
            text, view = json.dumps(screen), (screen.get("table") or {}).get("view") or {}
            assert deals or not re.search(r'77123|Sesame|colours|xor|seed|"deal"', text)
            assert not view.get("hand") or screen["table"]["names"][view["seat"]] == screen["name"]
            assert text.count('"hand"') <= 1 and server.key not in text
    teacher.act("end")
    for viewer in (wall, *pupils):
        assert "77123" in viewer.sees(lambda s: s["round"]["over"])["table"]["secret"]["text"]
    assert wall.get("debrief/0")[1]["steps"][0]["alive"] > 300
    if plan["kind"] != "puzzle":
        (folder / "class.json").write_text(json.dumps(teacher.get("records.json")[1]))
        assert evaluate_records("class.json", "random", workers=1)


def test_a_call_shows_on_no_other_screen(server):
    screens = []
    for call in (YES, NO):
        teacher, (ana, ben) = class_of(server, 2)
        teacher.start("delfy")
        ana.move(call)
        seen = json.dumps([ben.listen(), teacher.projector().screens[-1]])
        screens.append(re.sub(r'"(code|qr|card|layout)": "[^"]*"', "", seen))
    assert screens[0] == screens[1]


def test_the_teachers_actions_need_the_key(server):
    teacher, (ana, ben) = class_of(server, 2)
    teacher.start("delfy")
    names = TEACHER_ACTIONS.keys() - PUPIL_ACTIONS.keys()
    for viewer in (ana, teacher.projector()):
        assert {viewer.attempt(name, pupil=2)[0] for name in (*names, "_commit", "perform")} == {
            403
        }
        assert {viewer.get(name)[0] for name in ("results.csv", "records.json")} == {401}
        routes = [("desk", "GET"), ("library", "GET"), ("rooms", "POST"), ("address", "POST")]
        for path, method in [*routes, (f"rooms/{ana.code}", "DELETE")]:
            assert server.send(path, None, viewer.token, method)[0] == 401
    ana.act("move", move=YES, turn="1.0", pupil=2)
    assert ben.listen()["me"]["to_move"] and not ana.listen()["me"]["to_move"]
    assert server.send(f"rooms/{server.room().code}/act", {"do": "back"}, ana.token)[0] == 401


def test_nothing_is_doubled(server):
    teacher = server.room()
    sam, twin = teacher.join("Sam"), teacher.join(" sam\u202e ")
    assert teacher.join("Sam", sam.token).screens[0]["name"] == "Sam"
    assert teacher.listen()["names"] == ["Sam", "sam 2"]
    teacher.start("delfy")
    twin.move(NO)
    with ThreadPoolExecutor() as fingers:
        taps = fingers.map(lambda n: sam.attempt("move", move=YES, turn="1.0", id=n)[0], "abc")
    assert sorted(taps) == [200, 409, 409]
    for _ in range(2):  # the answer was lost, so the phone asks again
        sam.act("move", move=YES, turn="1.1", id="again")
    assert teacher.listen()["table"]["view"]["cards_left"] == 14 and twin.listen()["me"]["to_move"]


def test_latecomers_and_absentees_at_delfy(server):
    teacher, (ana, ben) = class_of(server, 2)
    teacher.start("delfy", cards=4, rule="true")
    ana.move(YES)
    teacher.act("move_on", step=1)
    assert teacher.attempt("move_on", step=1)[0] == 409
    ana.move(YES)
    late = teacher.join("Late")
    teacher.act("away", pupil=2)
    late.move(NO)
    screen = teacher.sees(lambda s: s["table"]["view"]["cards_left"] == 2)
    assert [row["points"] for row in screen["scores"]] == [2, 0, -1]
    assert screen["table"]["votes"] == [1, 1]
    teacher.act("release", pupil=1)
    assert teacher.join("pupil 1").screens[0]["table"]["tokens"] == 2
    teacher.act("remove", pupil=2)
    assert ben.attempt("back")[0] == ana.attempt("back")[0] == 401
    teacher.act("timer", seconds=1)
    late.sees(lambda screen: screen["round"]["over"])
    assert read_records(json.dumps(teacher.get("records.json")[1]))[0].scores.players == (5, -1, -4)


def test_the_server_deals_for_a_missing_dealer(server):
    teacher, pupils = class_of(server, 3)
    teacher.start("tables", pupils_deal=True)
    (dealer,) = (n for n, pupil in enumerate(pupils, 1) if pupil.listen()["me"]["deals"])
    status, answer = pupils[dealer - 1].attempt("deal", turn="1.0", text="card.rank > last.rank")
    assert status == 400 and "dead ends" in answer["error"]
    teacher.act("skip", pupil=dealer, turn="1.0")
    assert "77123" not in json.dumps([pupil.listen() for pupil in pupils])
    assert teacher.listen()["table"]["view"]["hand_sizes"] == [12, 12]


def test_names_and_notes_stay_text_in_the_csv(server):
    teacher = server.room()
    pupil = teacher.join('=1+1,"Zoë"')
    teacher.start("puzzle")
    pupil.act("note", text="@SUM(A1)\nred", words=True)
    pupil.move(guess("+they swap"), words=True)
    teacher.act("judge", pupil=1, turn="1.0", on=True)
    (row,) = csv.DictReader(io.StringIO(teacher.get("results.csv")[1]))
    assert (row["name"], row["notes"]) == ('\'=1+1,"Zoë"', "'@SUM(A1) red")
    assert (row["found_rule"], row["score"]) == ("yes, in words", "10")


def test_a_flood_hurts_only_its_sender(tmp_path):
    """The limits' clock stands still, so that these requests are a flood however slow they are."""
    frozen = "from eleusis.classroom.web import guard; guard.monotonic = lambda: 0.0"
    server = Server(tmp_path, setup=frozen)
    try:
        teacher, (ana, ben) = class_of(server, 2)
        teacher.start("delfy")
        assert ana.attempt("note", text="x" * 20_000)[0] == 413
        assert {
            server.send(f"rooms/{ana.code}/act", b, ana.token)[0] for b in ("[", "[" * 9999)
        } == {400}
        assert [ana.attempt("back")[0] for _ in range(60)][-1] == 429
        assert [server.send("rooms/AAAA/join", "{}")[0] for _ in range(61)][-2:] == [404, 429]
        ben.move(YES)
        assert all(teacher.join("Late") for _ in range(30))
    finally:
        server.kill()


def test_every_room_goes_on_after_kill_9(tmp_path):
    server = Server(tmp_path)
    try:
        rooms = [class_of(server, 3) for _ in range(4)]
        for (teacher, pupils), kind in zip(
            rooms, ("delfy", "tables", "solo", "puzzle"), strict=True
        ):
            teacher.start(kind)
            pupils[0].act("note", text="card is red")
            for pupil in Random(0).choices(pupils, k=8):
                step(pupil, solving=False)
        everyone = [pupil for _, pupils in rooms for pupil in pupils]
        before, key = [pupil.listen() for pupil in everyone], server.key
        server.kill()
        server.start()
        assert [pupil.listen() for pupil in everyone] == before and server.key == key
        for pupil in everyone:
            step(pupil, solving=True)
        rooms[3][0].listen()
        rooms[3][0].sees(lambda screen: screen["round"]["over"])
        for teacher, _ in rooms:
            assert server.send(f"rooms/{teacher.code}", None, key, "DELETE")[0] == 200
        assert not any(b"Pupil" in file.read_bytes() for file in tmp_path.iterdir())
    finally:
        server.kill()


def test_a_classroom_of_format_1(tmp_path):
    shutil.copy(ROOT / "tests" / "samples" / "classroom_format_1.db", tmp_path / "classroom.db")
    server = Server(tmp_path, "--public-url", "https://school.example/cards")
    try:
        (code,) = server.send("desk", token=server.key)[1]["rooms"]
        teacher = Client(server, code, server.key)
        assert teacher.screens[0]["address"] == "https://school.example/cards/"
        expected = ROOT / "tests" / "samples" / "classroom_format_1.csv"
        assert teacher.get("results.csv")[1] == expected.read_text(encoding="utf-8")
        for record in read_records(json.dumps(teacher.get("records.json")[1])):
            assert not parse_rule(SAME).contradictions(Layout.parse(str(record.layout)))
    finally:
        server.kill()


def test_what_keeps_the_server_from_starting(server, eleusis, folder):
    assert "this computer only" in server.said
    assert "another eleusis serve" in eleusis("serve", "--data", server.folder).err
    assert "try another --port" in eleusis("serve", "--data", "new", "--port", server.port).err
    with closing(sqlite3.connect("new/classroom.db")) as newer:
        newer.execute("PRAGMA user_version = 3")
    assert "newer format" in eleusis("serve", "--data", "new").err
    assert "https://" in eleusis("serve", "--public-url", "school").err


def test_what_each_exercise_refuses(server):
    teacher, (ana, *_) = class_of(server, 3)

    def refusal(client, do, **fields):
        status, answer = client.attempt(do, **fields)
        assert status == 400
        return answer["error"]

    plan = {"kind": "puzzle", "rule": "card.rank > last.rank"}
    assert "another rule. This rule has dead ends" in refusal(teacher, "start", plan=plan)
    teacher.start("puzzle")
    assert refusal(ana, "deal", turn="1.0", text="?") == "you are not the dealer"
    assert refusal(ana, "undo", turn="1.0") == "only the referee can undo"
    assert refusal(ana, "move", turn="1.0", move=YES) == "a puzzle takes only guesses"
    assert refusal(teacher, "skip", pupil=1, turn="1.0") == "nobody is waiting for that pupil"
    teacher.act("end")
    teacher.start("referee", game="solo", referee=2)
    assert refusal(ana, "undo", turn="2.0") == "it is not your turn"
    assert refusal(teacher, "skip", pupil=2, turn="2.0") == "nobody is waiting for that pupil"


def test_a_guess_in_words_is_judged_before_the_bell_scores(server):
    teacher, (ana, ben, _) = class_of(server, 3)
    teacher.start("puzzle")
    for pupil in (ana, ben):
        pupil.move(guess("they swap"), words=True)
    teacher.act("timer", seconds=1)
    teacher.sees(lambda screen: screen["round"]["paused"])
    teacher.act("judge", pupil=1, turn="1.0")
    teacher.act("end")
    rows = list(csv.DictReader(io.StringIO(teacher.get("results.csv")[1])))
    assert (rows[0]["score"], rows[1]["notes"]) == ("10", "they swap")


def test_a_removed_name_leaves_the_screens(server):
    teacher, (ana, *_) = class_of(server, 3)
    teacher.start("tables")
    teacher.act("remove", pupil=2)
    assert "Pupil 2" not in json.dumps([ana.listen(), teacher.projector().screens])


def rows_of(teacher, name):
    return list(csv.DictReader(io.StringIO(teacher.get(name)[1].removeprefix("\ufeff"))))


def test_a_changed_call_is_the_one_that_is_scored_and_recorded(server):
    teacher, (ana, ben) = class_of(server, 2)
    teacher.act("add_team", text="Owls")
    teacher.start("delfy", cards=2, rule="true")
    for on in (True, False):
        for pupil in (ana, ben):
            pupil.act("call", step=1, on=on)
        teacher.act("mark", pupil=3, step=1, on=not on)
    ana.act("call", step=1, on=True)
    late = teacher.join("Late")
    late.act("call", step=1, on=False)
    late.act("call", step=1, on=True)
    teacher.act("move_on", step=1)
    assert ana.attempt("call", step=1, on=False)[0] == 409  # not a call on the next card
    teacher.act("mark", pupil=3, step=2, on=False)
    teacher.act("stop")  # that card never turns, and the mark is no guess
    teacher.act("end")
    tokens = [(row["tokens"], row["wrong_guesses"]) for row in rows_of(teacher, "results.csv")]
    assert tokens == [("1", "0"), ("-1", "0"), ("1", "0"), ("1", "0")]
    (record,) = read_records(json.dumps(teacher.get("records.json")[1]))
    assert [move.accepted for _, move in record.moves[:4]] == [True, False, True, True]
    hers = [row for row in rows_of(teacher, "moves.csv") if row["name"] == "Pupil 1"]
    assert [(row["move"], row["expectation"], row["verdict"]) for row in hers] == [
        ("call", "accepted", "accepted"),
        ("changed call", "refused", "accepted"),
        ("changed call", "accepted", "accepted"),
    ]


def test_the_moves_say_what_was_changed_and_what_the_server_played(server):
    teacher, _ = class_of(server, 1)
    teacher.act("add_team", text="Owls")
    teacher.start("delfy", cards=1)
    teacher.act("skip", pupil=1, turn="1.0")
    for do, on in [("mark", True), ("mark", False), ("unmark", False)]:
        teacher.act(do, pupil=2, step=1, on=on)
    teacher.act("move_on", step=1)
    teacher.act("rename", pupil=2, text="Bats")
    for on in (True, False):
        teacher.act("mark", pupil=2, step=2, on=on)
    found = [(row["name"], row["move"], row["stand_in"]) for row in rows_of(teacher, "moves.csv")]
    by_the_team = "call", "changed call", "withdrawn call", "guess", "changed guess"
    assert found[:2] == [("", "start", ""), ("Pupil 1", "pass", "yes")]
    assert found[2:] == [("Bats", move, "") for move in by_the_team]
    assert teacher.listen()["table"]["votes"] == [0, 0]


def test_a_referees_moves_are_exported_under_the_players_names(server):
    teacher = server.room()
    teacher.start("referee", game="express", players=["Ana", "Ben"])
    teacher.act("deal", turn="1.0", text="5H")
    for card in ("6C", "7C"):
        teacher.move({"move": "play", "card": card})
    rows = rows_of(teacher, "moves.csv")[1:]
    found = [(row["name"], row["card"], row["verdict"]) for row in rows]
    assert found == [("Ana", "6C", "accepted"), ("Ben", "7C", "refused")]


def test_the_moves_give_the_verdict_on_strings_and_shown_hands(server):
    teacher = server.room()
    blacks, reds = ([rank + suit for rank in "A234567" for suit in two] for two in ("CS", "DH"))
    moves = [
        ({"move": "play string", "cards": ["6C", "7D"]}, "accepted"),
        ({"move": "play string", "cards": ["6C", "7C"]}, "refused"),
        ({"move": "show hand", "cards": blacks}, "false no-play"),
        ({"move": "show hand", "cards": reds}, "true no-play"),
    ]
    for move, verdict in moves:
        teacher.start("referee", game="new-eleusis", players=["Ana", "Ben", "Cleo"])
        teacher.act("deal", turn=teacher.listen()["me"]["turn"], text="5H")
        teacher.move(move)
        assert rows_of(teacher, "moves.csv")[-1]["verdict"] == verdict
        teacher.act("end")


def test_a_counterexample_goes_to_the_guesser_alone(server):
    teacher, pupils = class_of(server, 3)
    wall = teacher.projector()
    teacher.start("tables", rule="true", counterexamples=True)
    (mover,) = (pupil for pupil in pupils if pupil.listen()["me"]["to_move"])
    mover.move(mover.listen()["table"]["legal"][0])
    mover.move(guess("position != 9"))
    (judged,) = mover.listen()["me"]["judged"]
    assert len(Layout.parse(judged["counterexample"]).line) == 9
    others = [one.listen() for one in (wall, *pupils) if one is not mover]
    assert judged["counterexample"] not in json.dumps(others)


def test_a_room_seats_400(server):
    teacher = server.room()
    answers = [
        server.send(f"rooms/{teacher.code}/join", {"text": f"P{n}"}, f"{n:020}") for n in range(401)
    ]
    assert [status for status, _ in answers] == [200] * 400 + [400]
    assert answers[-1][1]["error"] == "this room is full: it seats 400"
