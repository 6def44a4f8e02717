"""Self-paced lessons: the file, the assignment of participants, and a study over HTTP."""

import csv
import io
import json
import re
import secrets
from base64 import b64encode
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from itertools import pairwise

import pytest
from conftest import ROOT
from openpyxl import load_workbook
from serving import SAME, SECRET, Client, Server

from eleusis import Card, EleusisError, Layout, evaluate_records, parse_rule
from eleusis.classroom.selfpaced.lesson import Lesson, balanced_orders, deal_lesson
from eleusis.classroom.selfpaced.plan import plan_of, read_plan

SUITS = "title: Barley\nhint: Mind the suits.\ncard.suit != last.suit or card.rank == 88456"
ROUNDS = [{"kind": "solo", "rule": SECRET, "turns": 5}, {"kind": "puzzle", "rule": SUITS}]
MARKS = ["77123|Sesame|colours", "88456|Barley|the suits"]  # by which each rule would show


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """With no limit on requests: these tests try many doors, and faster than any person."""
    lift = "from eleusis.classroom.web import guard; guard.RateLimit.spend = lambda *_: None"
    running = Server(tmp_path_factory.mktemp("lessons"), setup=lift)
    yield running
    running.kill()


def test_the_manuals_study_can_be_dealt():
    dealt = deal_lesson(read_plan((ROOT / "docs/examples/study.toml").read_text("utf-8"), "study"))
    assert [start["kind"] for start in dealt.starts] == ["solo", "solo", "puzzle"]
    assert not dealt.notes and deal_lesson(dealt.plan) == dealt


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = 'x'", "rounds is missing"),
        ("title = ' '\nrounds = [{}]", "title is empty"),
        ("rounds = [{rule = 'classic/zzzzzzzzzzzzzzzzzzzzz'}]", "; eleusis rules lists them"),
        ("rounds = []", "rounds takes a list of values that is not empty"),
        ("[[rounds]", "is not a TOML file"),
        ("format = 2\nrounds = [{}]", "reads lessons of format 1, not 2"),
        ("rounds = [{}, {rul = 'x'}]", "round 2: there is no key called 'rul'; did you mean rule?"),
        ("rounds = [{kind = 'delfy'}]", "round 1: there is no value of kind called 'delfy'"),
        ("rounds = [{turns = 500}]", "round 1: turns is at most 100"),
        ("rounds = [{}]\nconditions = [{}]", "condition 1: name is missing"),
        ("rounds = [{}]\nconditions = [{name = 'a', rounds = [2]}]", "there is no round 2"),
        ("rounds = [{}]\nconditions = [{name = 'a', rounds = [1, 1]}]", "lists round 1 twice"),
        ("rounds = [{}]\nconditions = [{name = 'a'}, {name = 'a'}]", "is also called 'a'"),
        ("rounds = [{}]\ncompletion_address = 'javascript:a()'", "begins with https://"),
        ("rounds = [{}]\nid_parameter = 'lesson'", "id_parameter takes a word"),
        ("rounds = [{rule = 'not red or even'}]", "round 1: this can be read in 2 ways"),
        ("rounds = [{rule = 'classic/alternate_colours'}]", "mean classic/alternate_colors?"),
        ("rounds = [{rule = 'card is red'}, {rule = 'card is not black'}]", "the same rule"),
        ("rounds = [{kind = 'puzzle', rule = 'card.rank > last.rank'}]", "has dead ends"),
    ],
)
def test_a_faulty_file_gets_one_message(text, message):
    with pytest.raises(EleusisError, match=re.escape(message)):
        deal_lesson(read_plan(text, "study.toml"))


def test_a_rule_is_never_read_from_the_servers_disk(folder):
    (folder / "mine.rule").write_text("card is red")
    with pytest.raises(EleusisError):
        deal_lesson(plan_of({"rounds": [{"rule": "mine.rule"}]}))


@pytest.mark.slow
def test_drawn_rules_differ_from_each_other_and_from_those_given():
    rounds = [*[{}] * 11, {"rule": "classic/alternate_colors"}]
    dealt = deal_lesson(plan_of({"rounds": rounds, "seed": 1}))
    assert len({parse_rule(start["rule"]) for start in dealt.starts}) == 12


@pytest.mark.parametrize("count", range(1, 8))
def test_balanced_orders_balance_places_and_neighbours(count):
    orders = balanced_orders(range(count))
    assert all(sorted(order) == list(range(count)) for order in orders)
    places = Counter(pair for order in orders for pair in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert len(places) == count**2 and len(set(places.values())) == 1
    assert len(neighbours) == count * (count - 1) and len(set(neighbours.values())) <= 1


def test_conditions_and_orders_are_even_after_every_participant():
    conditions = [{"name": "all"}, {"name": "two", "rounds": [1, 3]}, {"name": "c"}]
    plan = plan_of({"rounds": [{}] * 4, "order": "balanced", "conditions": conditions})
    lesson, taken = Lesson("CODE", plan, 0, []), []
    for _ in range(50):
        taken.append(lesson.next_group(taken))
        sizes = [[taken.count(g) for g in lesson.groups() if g.condition == c] for c in range(3)]
        assert all(max(own) - min(own) <= 1 for own in [*sizes, list(map(sum, sizes))])
    assert {group.rounds for group in taken if group.condition == 1} == {(0, 2), (2, 0)}


class Study:
    def __init__(self, server, code=None, **plan):
        self.server = server
        body = {"plan": {"rounds": ROUNDS} | plan, "confirmed": True}
        self.code = code or server.send("lessons", body, server.key)[1]["code"]

    def ask(self, path, body=None, method=None):
        status, answer = self.server.send(
            f"lessons/{self.code}{path}", body, self.server.key, method
        )
        assert status == 200, answer
        return answer

    def attempt(self, name, token, consents=True):
        body = {"text": name, "consents": consents}
        return self.server.send(f"lessons/{self.code}/join", body, token)

    def join(self, name, token=None):
        token = token or secrets.token_hex(16)
        status, answer = self.attempt(name, token)
        assert status == 200, answer
        return Client(self.server, answer["code"], token)

    def rows(self, name):
        return list(csv.DictReader(io.StringIO(self.ask(f"/{name}.csv").removeprefix("\ufeff"))))


def play(pupil, guess=None, expects=True):
    move = pupil.listen()["table"]["legal"][0]
    pupil.move(move | ({"guess": guess} if guess else {}), expects=expects)
    return move["card"]


def solve(pupil):
    pupil.act("start")
    if pupil.listen()["round"]["kind"] == "solo":
        play(pupil, SAME)
    else:
        pupil.move({"move": "guess", "rule": "card.suit != last.suit"})


@pytest.mark.slow
def test_everyone_meets_the_same_deals_at_their_own_pace(server):
    study = Study(server)
    ana = study.join("Ana")
    solve(ana)
    solve(ana)
    for taken, message in [("ana", "someone has begun"), ("Dealer", "nobody else")]:
        assert message in study.attempt(taken, secrets.token_hex(16))[1]["error"]
    ben = study.join("Ben")
    ben.act("start")
    first = next(screen["table"]["view"] for screen in ana.screens if screen["table"])
    assert ben.listen()["table"]["view"] == first
    play(ben, "card is red")
    found = study.ask("")["participants"]
    assert [(p["name"], p["scores"], p["finished"]) for p in found] == [
        ("Ana", [5, 10], True),
        ("Ben", [], False),
    ]
    assert (found[1]["playing"]["plays"], found[1]["playing"]["wrong"]) == (1, 1)
    assert ben.attempt("start")[1]["error"] == "end this round first"
    assert ana.attempt("start")[1]["error"] == "you have played every round"

    solo, puzzle = (ana.get(f"bayes?round={number}")[1] for number in (1, 2))
    theirs = Layout.parse(solo["layout"])
    assert str(theirs.line[0]) == first["layout"] and not parse_rule(SAME).contradictions(theirs)
    assert str(theirs.events[1]) in first["hand"] and solo["plays"] == len(theirs) - 1
    assert puzzle["found"] and puzzle["score"] == 10 - 2 * (len(puzzle["guesses"]) - 1)
    assert len(ana.get("debrief/0?round=1")[1]["steps"]) == 2


@pytest.mark.slow
@pytest.mark.parametrize("debrief", ["after each round", "at the end", "when closed"])
def test_nothing_reveals_a_rule_before_its_time(server, debrief):
    conditions = [{"name": "Placebo"}]
    study = Study(server, debrief=debrief, conditions=conditions, completion_code="DONE42")
    ana = study.join("Ana")

    def known():
        """Which rules, and whether the code, can be had by any request of hers."""
        paths = [f"{path}{n}" for n in (1, 2, 3) for path in ("rounds/", "bayes?round=")]
        answers = [ana.get(path) for path in [*paths, "screen", "moves.csv", "records.json"]]
        paths = "", "/welcome", "/moves.csv", "/results.xlsx", "/records.json"
        answers += [server.send(f"lessons/{study.code}{p}", token=ana.token) for p in paths]
        text = json.dumps([answers, ana.listen(), ana.screens])
        assert not re.search('Placebo|"deal"|seed', text)
        shown = [bool(re.search(mark, text)) for mark in MARKS]
        for number, is_shown in enumerate(shown, 1):
            for path in ("debrief/0", "bayes"):
                assert (ana.get(f"{path}?round={number}")[0] == 200) == is_shown
        return [*shown, "DONE42" in text]

    assert known() == [False, False, False]
    ana.act("start")
    assert ana.attempt("hint")[1]["error"] == "this round has no hint"
    assert {ana.attempt(name)[0] for name in ("review", "deal", "show", "release")} == {403}
    ana.act("end")
    ana.act("start")
    assert known() == [debrief == "after each round", False, False]
    ana.act("end")
    assert known() == [debrief != "when closed"] * 2 + [True]
    ben = study.join("Ben")
    ben.act("start")
    study.ask("/closed", {"closed": True})
    assert known() == [True, True, True]
    assert ben.attempt("end")[1]["error"] == "this lesson has been closed"
    assert not re.search("|".join(MARKS), json.dumps([ben.listen(), ben.get("rounds/1")]))
    assert "closed" in study.attempt("Cleo", secrets.token_hex(16))[1]["error"]


@pytest.mark.slow
def test_a_study_takes_consent_and_ids_and_assigns_evenly(server):
    conditions = [{"name": "told", "counterexamples": True, "hint": True}, {"name": "untold"}]
    study = Study(
        server,
        consent="We store your moves.",
        id_parameter="PID",
        order="balanced",
        conditions=conditions,
        completion_address="https://panel.example/done?who={id}",
    )
    token = secrets.token_hex(16)
    assert "consent" in study.attempt("p0", token, consents=False)[1]["error"]
    assert "participant's id" in study.attempt("{{%PID%}}", token)[1]["error"]
    assert study.ask("")["participants"] == []
    with ThreadPoolExecutor() as crowd:
        people = list(crowd.map(study.join, [f"p+{n}" for n in range(8)]))
    groups = Counter((row["condition"], row["order"]) for row in study.rows("participants"))
    assert groups == {(name, order): 2 for name in ("told", "untold") for order in ("1 2", "2 1")}
    for person in people:
        solve(person)
        person.act("start")
    told = {row["name"] for row in study.rows("participants") if row["condition"] == "told"}
    for screen in (person.listen() for person in people):
        is_told, is_puzzle = screen["name"] in told, screen["round"]["kind"] == "puzzle"
        assert screen["lesson"]["offers_hint"] == is_told
        assert screen["round"]["counterexamples"] == (is_told or is_puzzle)

    first = people[0]
    assert study.attempt("p+0", first.token)[1]["code"] == first.code
    assert study.attempt("p+0", token)[0] == 409
    Client(server, first.code, server.key).act("release", pupil=1)
    moved = study.join("p+0", token)
    assert moved.code == first.code and first.attempt("end")[0] == 401
    moved.act("end")
    address = moved.listen()["lesson"]["completion"]["address"]
    assert address == "https://panel.example/done?who=p%2B0"


@pytest.mark.slow
def test_a_row_for_each_move_also_in_mid_round(server, folder):
    study = Study(server)
    ana = study.join("=Zoë;1,2")
    ana.act("start")
    layout = Layout.parse(ana.listen()["table"]["view"]["layout"])
    first = play(ana, expects=False)
    ana.act("note", text="card is red", typed="only reds")
    second = play(ana, "card is odd")
    rows = study.rows("moves")
    fits = parse_rule(SAME).accepts(Card.parse(first), layout)
    keys = "move", "card", "expectation", "stated_rule", "typed", "guess"
    assert [tuple(row[key] for key in keys) for row in rows] == [
        ("start", "", "", "", "", ""),
        ("play", first, "refused", "", "", ""),
        ("note", "", "", "card is red", "only reds", ""),
        ("play", second, "accepted", "card is odd", "", "wrong"),
    ]
    assert rows[1]["verdict"] == ("accepted" if fits else "refused")
    assert rows[3]["layout_before"] == str(layout.play(Card.parse(first), fits))
    times = [datetime.fromisoformat(row["time"]).timestamp() for row in rows]
    assert float(rows[3]["seconds"]) == pytest.approx(times[3] - times[0], abs=0.002)
    assert times == sorted(times) and {row["name"] for row in rows} == {"'=Zoë;1,2"}

    titles, *cells = load_workbook(io.BytesIO(study.ask("/moves.xlsx"))).active.rows
    assert [title.value for title in titles] == list(rows[0]) and len(cells) == 4
    cell = dict(zip(rows[0], cells[1], strict=True))
    assert (cell["name"].value, cell["name"].data_type) == ("=Zoë;1,2", "s")
    assert cell["seconds"].value == float(rows[1]["seconds"])

    play(ana, SAME)
    ana.act("start")
    ana.act("end")
    assert [row["move"] for row in study.rows("moves")[-3:]] == ["end", "start", "give up"]
    assert [row["score"] for row in study.rows("results")] == ["1", "0"]
    (folder / "study.json").write_text(json.dumps(study.ask("/records.json")))
    assert evaluate_records("study.json", "random", workers=1)


@pytest.mark.slow
def test_a_file_is_read_as_people_save_it_and_its_english_is_confirmed(server):
    text = "title = “Röd”\r\n[[rounds]]\r\nrule = “goes red black red black”\r\n"
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        body = {"file": b64encode(text.encode(encoding)).decode(), "name": "mine.toml"}
        (note,) = server.send("lessons", body, server.key)[1]["notes"]
        assert note.startswith("Round 1 was read from English as")
    code = server.send("lessons", body | {"confirmed": True}, server.key)[1]["code"]
    assert server.send(f"lessons/{code.lower()}/welcome")[1]["title"] == "Röd"
    assert server.send("lessons", body)[0] == 401
    assert server.send("lessons", {"file": "?x"}, server.key)[0] == 400


@pytest.mark.slow
def test_a_lesson_survives_kill_9_with_nothing_lost(tmp_path):
    rounds = "".join(
        f"[[rounds]]\nkind = '{r['kind']}'\nrule = '''{r['rule']}'''\n" for r in ROUNDS
    )
    (file := tmp_path / "study.toml").write_text(f"order = 'balanced'\n{rounds}")
    server = Server(tmp_path / "data", "--lesson", file)
    try:
        code = re.search(r"The lesson is new.*lesson=(\w+)", server.said)[1]
        study = Study(server, code)
        people = [study.join(f"Pupil {n}") for n in range(5)]
        for person in people[1:]:
            solve(person)
            person.act("start")
            person.act("note", text="card is red")
            if person.listen()["round"]["kind"] == "solo":
                play(person, "card is odd")
            else:
                person.move({"move": "guess", "rule": "card is odd"})

        def everything():
            sheets = [study.rows(name) for name in ("moves", "results", "participants")]
            return [person.listen() for person in people], study.ask(""), sheets

        before = everything()
        server.kill()
        server.start()
        assert re.search(f"The lesson goes on.*lesson={code}", server.said)
        assert everything() == before
        study.join("Pupil 5")
        assert Counter(row["order"] for row in study.rows("participants")) == {"1 2": 3, "2 1": 3}
        people[1].act("end")
        assert people[1].listen()["lesson"]["completion"]

        study.ask("", method="DELETE")
        assert people[0].get("screen")[0] == server.send(f"lessons/{code}/welcome")[0] == 404
        assert not any(b"Pupil" in file.read_bytes() for file in server.folder.iterdir())
    finally:
        server.kill()
