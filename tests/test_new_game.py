"""A game from one file, docs/examples/duel.py, of which the product knows nothing."""

import json
import os
import shutil
from importlib.metadata import EntryPoints

import pytest
from conftest import ROOT

from eleusis import EleusisError, Results, load_layout, parse_rule, play_round
from eleusis.grammar.cards import DECK
from eleusis.oracle.games import GAMES
from eleusis.oracle.records import played_by

RED = "card is red"


@pytest.fixture
def duel(tmp_path_factory, monkeypatch):
    """Registers it by leaving what `pip install` would: the module, and its entry point."""
    site = tmp_path_factory.mktemp("site")
    shutil.copy(ROOT / "docs" / "examples" / "duel.py", site)
    (about := site / "duel-1.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: duel\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[eleusis.games]\nduel = duel:Duel\n")
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    yield
    GAMES.pop("duel", None)


def test_it_is_unknown_until_it_is_registered():
    with pytest.raises(EleusisError, match="no game called 'duel'"):
        play_round("duel", parse_rule(RED), ["random"] * 2)


def test_bayes_learns_to_call_it(duel):
    record = play_round("duel", parse_rule(RED), ["bayes", "random"], options={"guesses": True})
    calls = [move.accepted for seat, move in record.moves[3:32:4] if seat == 0]
    offers = [move.card.color == "red" for _, move in record.moves[2:32:4]]
    assert len(calls) == 8 and calls[-4:] == offers[-4:]
    assert sum(record.scores.players) == 16 and record.guesses[0][2].right
    assert played_by(record) == [None, *[0, 1] * 8]


def test_at_the_terminal_and_from_its_record(duel, eleusis):
    # Each prompt passes over the answers that it cannot use.
    typed = "\n".join([*map(str, DECK), "y"] * 8 + [RED]) + "\n"
    flags = ["--against", "random", "--rule", RED, "--seed", 1, "--save", "duel.json"]
    played = eleusis("play", "duel", *flags, typed=typed)
    assert played.code == 0 and "Guess by you (right)" in played.out
    for shown in ("Your hand:", "To call:", "points", "A right call wins the point."):
        assert shown in played.out

    replayed = eleusis("replay", "duel.json", "--moves").out
    assert "Duel, round 1 of 1" in replayed and replayed.count("you played") == 8
    assert replayed.partition("The secret was")[2] in played.out
    assert len(load_layout("duel.json")) == 17


@pytest.mark.slow
def test_in_the_arena_and_its_report(duel, eleusis, folder, browser):
    flags = ["--learners", "bayes,random", "--rules", RED, "--repeats", 2, "--workers", 1]
    ran = eleusis("arena", "run", "--game", "duel", *flags, "--json")
    bayes, random = json.loads(ran.out)["ranking"]
    assert (bayes["learner"], bayes["found"]) == ("bayes", 1)
    assert bayes["forfeits"] == random["forfeits"] == 0

    (folder / "run.html").write_text(Results("run.db").html(), encoding="utf-8")
    page = browser()
    page.goto((folder / "run.html").as_uri())
    page.get_by_text("The secret:").wait_for()
    page.click("#next")
    assert page.locator("#on-show .card").count() == 1
    page.click("#last")
    assert page.locator("#table .card").count() == 17


def test_its_results_are_read_where_it_is_not_installed(duel, eleusis, monkeypatch):
    flags = ["--learners", "random", "--rules", RED, "--repeats", 1, "--workers", 1]
    assert eleusis("arena", "run", "--game", "duel", *flags).code == 0
    installed = Results("run.db").rows()
    assert installed[0]["dealer_score"] is not None

    del GAMES["duel"]
    monkeypatch.setattr("eleusis.oracle.games.entry_points", lambda group: EntryPoints())
    assert Results("run.db").rows() == [row | {"dealer_score": None} for row in installed]
    assert eleusis("arena", "export", "run.db", "--format", "csv").code == 0
    for command in (["report", "run.db"], ["export", "run.db", "--format", "turns"]):
        ran = eleusis("arena", *command)
        assert ran.code and "no game called 'duel'" in ran.err
