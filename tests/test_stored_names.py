"""Names that users' files and programs hold. Each stands here as it was released."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from conftest import ROOT

from eleusis import EleusisError, Move, Results, parse_rule, run_experiment
from eleusis.experiments.arena import entrants
from eleusis.experiments.arena.experiment import make_experiment
from eleusis.experiments.arena.host import Host
from eleusis.experiments.arena.naming import one_entrant, variants_of
from eleusis.experiments.arena.remote import Remote
from eleusis.experiments.arena.schedule import schedule
from eleusis.experiments.arena.store import unpack, writing
from eleusis.inducer.bayes import cache
from eleusis.inducer.text.replies import read_reply
from eleusis.oracle.games import deal_round, game_named, has_secret

SAMPLES = ROOT / "tests" / "samples"
MOVES = [
    {"move": "play", "card": "5H"},
    {"move": "play", "card": "5H", "guess": "card is red"},
    {"move": "call", "accepted": False},
    {"move": "guess", "rule": "card is red"},
    {"move": "pass"},
    {"move": "play string", "cards": ["5H", "2C"]},
    {"move": "show hand", "cards": ["2C", "5H"]},
    {"move": "prophesy"},
    {"move": "place", "tile": [6, 4], "end": "left"},
    {"move": "draw"},
    {"move": "tuck"},
]
REQUESTS = [json.loads(line) for line in (SAMPLES / "protocol_1.jsonl").read_bytes().splitlines()]


def test_moves():
    moves = list(map(Move.from_json, MOVES))
    assert [move.to_json() for move in moves] == MOVES
    assert {type(move) for move in moves} == set(Move.__subclasses__())


def test_the_arena_sends_the_requests_of_protocol_1():
    sent = []

    class Listener:
        def ask(self, kind, **fields):
            sent.append(json.loads(json.dumps({"type": kind, **fields})))
            return fields["legal"][0] if kind == "move" else {}

    for name in [request["game"] for request in REQUESTS if request["type"] == "start"]:
        (game,), seats = variants_of(name), game_named(name).usual_seats
        secret = parse_rule("card is red") if has_secret(name) else None
        played = deal_round(name, secret, seats, 1, game.options)
        for _ in range(5):
            played.apply(played.to_move()[0], played.default_move(played.to_move()[0]))
        seat = played.to_move()[0]
        remote = Remote(Listener(), 7, game, seat, seats)
        remote.move(played.view(seat), played.legal(seat))
        if name == "solo":
            remote.chances(played.layout)
    assert sent == REQUESTS


def test_our_host_answers_them_and_passes_over_a_type_that_it_does_not_know():
    host = Host()
    assert host.answer({"type": "hello", "learner": "random", "options": {}}) == {"protocol": 1}
    for request in REQUESTS:
        reply = host.answer(request)
        assert request["type"] != "move" or reply in request["legal"]
        assert request["type"] != "predict" or reply == {"chances": [0.5] * 52}
    assert host.answer({"type": "answer"}) == {}


def test_a_released_run_of_unchanged_code_still_resumes(folder):
    (folder / "mine.py").write_bytes(b"pass\n")
    settings = {"learners": "mine.py:Mine(depth=2)", "rules": "card is red", "repeats": 1}
    (fixture,) = schedule(make_experiment(settings | {"seconds": 5}))
    assert (fixture.id, fixture.stamp) == ("ra1307f341588a2", "7a259ab874ca9d")


@pytest.mark.slow
def test_a_new_run_has_the_names_of_results_format_2(folder):
    def names(path):
        with closing(sqlite3.connect(path)) as file:

            def first(query):
                return file.execute(query).fetchone()[0]

            return [
                file.execute("SELECT name, sql FROM sqlite_master").fetchall(),
                sorted(file.execute("SELECT key FROM run")),
                list(json.loads(first("SELECT value FROM run WHERE key = 'experiment'"))),
                list(unpack(first("SELECT record FROM rounds"))),
                list(details := unpack(first("SELECT details FROM seats"))),
                list(details["beliefs"]),
            ]

    settings = {"learners": "random", "rules": "card is red", "repeats": 1, "series": True}
    run_experiment(settings, "run.db")
    assert names("run.db") == names(shutil.copy(SAMPLES / "results_format_2.db", folder))


def test_results_of_format_2_open_whole(folder):
    results = Results(shutil.copy(SAMPLES / "results_format_2.db", folder))
    (row,), (first, second) = results.rows(), results.turns()
    figures = "score", "cut_off", "family", "experience", "first_had_rule", "turns_waited"
    assert [row[key] for key in figures] == [29, 1, "card", 0, 1, 1]
    assert (first["tentative_rule"], first["confidence"], first["right"]) == (
        "only reds",
        0.4,
        True,
    )
    assert (first["finish_reason"], second["reasoning"]) == ("length stop", "All red.")
    with closing(sqlite3.connect(results.path)) as file:
        (paid,) = file.execute("SELECT message FROM replies").fetchone()
    assert read_reply(unpack(paid)).answer.startswith("MOVE") and results.pending


@pytest.mark.slow
def test_results_of_format_1_are_upgraded_only_by_a_run_that_goes_on(folder):
    old = shutil.copy(SAMPLES / "results_format_1.db", folder)
    rows, settings = Results(old).rows(), {"learners": "random", "rules": "card is red"}
    with pytest.raises(EleusisError, match="has changed"):
        run_experiment(settings, old)
    assert Path(old).read_bytes() == (SAMPLES / "results_format_1.db").read_bytes()
    with writing(old) as store:
        store.upgrade()
        assert store.connection.execute("PRAGMA user_version").fetchone()[0] == 2
    assert rows and Results(old).rows() == rows
    shutil.copy(SAMPLES / "results_format_1.db", folder)
    assert run_experiment(settings, old, update=True).finished == 3


@pytest.mark.parametrize(
    ("file", "in_the_cache"),
    [
        ("grammar/space.txt", True),
        ("grammar/language/rule.lark", True),
        ("grammar/a/new/folder.py", True),
        ("inducer/bayes/catalogue.py", True),
        ("inducer/players/odds.py", False),
        ("oracle/games/solo.py", False),
        ("support/seeds.py", False),
    ],
)
def test_a_changed_file_counts_wherever_it_lies(tmp_path, monkeypatch, file, in_the_cache):
    monkeypatch.setattr(entrants, "_PACKAGE", tmp_path)
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "inducer" / "bayes" / "cache.py"))
    (tmp_path / file).parent.mkdir(parents=True)
    digests, keys = set(), set()
    for content in ("one", "two"):
        (tmp_path / file).write_text(content)
        digests.add(one_entrant("bayes").with_digest().digest)
        keys.add(cache._source())
    assert len(digests) == 2 and (len(keys) == 2) == in_the_cache
