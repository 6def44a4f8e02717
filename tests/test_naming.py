"""Players and sets of rules are named in one way, whatever the command."""

import json
import shlex
import shutil
import sys

import psutil
import pytest
from conftest import ROOT
from providers import KEY

from eleusis import Results, load_rule, parse_rule, play_round

SECRET = "classic/alternate_colors"
LAYOUT = "5H 6C [KS 2C] 9D [4H] 8S 2H [7D] JC"
PROGRAM = """
import json, os, sys
assert "ELEUSIS_API_KEY" not in os.environ
idea = {"rule": "card.color != last.color", "probability": 0.9}
for line in sys.stdin:
    request = json.loads(line)
    reply = {"hello": {"protocol": 1}, "hypotheses": {"hypotheses": [idea]}}.get(request["type"], {})
    print(json.dumps(reply | {"id": request["id"]}), flush=True)
"""  # noqa: E501


@pytest.fixture(params=["ours", "class", "program", "model"])
def player(request, folder, provider):
    """How it is typed, and what it is then called. Each soon has the rule."""
    shutil.copy(ROOT / "docs" / "examples" / "learner.py", folder)
    (folder / "p.py").write_text(PROGRAM)
    (folder / "secrets").mkdir()
    (folder / "secrets" / "mine.rule").write_text(load_rule(SECRET).file_text(), encoding="utf-8")
    provider.script = ["MOVE: CARD\nGUESS: card.color != last.color"]
    command = shlex.join([sys.executable, "p.py"])
    return {
        "ours": ("bayes(noise=0.02)",) * 2,
        "class": ("learner.py:Sifter(doubt=0.2)",) * 2,
        "program": (f"program:{command}", command),
        "model": (f"llm(address='{provider.address}', model='m')", "m"),
    }[request.param]


@pytest.mark.slow
def test_every_kind_of_player_works_in_every_command(eleusis, player):
    typed, name = player
    running = set(psutil.Process().children())
    dealing = ["--as", "dealer", "--rule", SECRET, "--turns", 12, "--seed", 1]
    assert f"Guess by {name} (right)" in eleusis("play", "solo", "--against", typed, *dealing).out

    flags = ["--players", f"{typed},random,random", "--rules", "secrets", "--seed", 1, "--json"]
    match = json.loads(eleusis("match", "express", *flags).out)
    assert match["people"] == [name, "random 1", "random 2"]
    assert {parse_rule(one["rule"]) for one in match["rounds"]} == {load_rule(SECRET)}
    assert sum(judged["right"] for one in match["rounds"] for judged in one["judgements"]) == 2

    found = json.loads(eleusis("induce", LAYOUT, "--learner", typed, "--json").out)
    assert found["hypotheses"][0]["rule"] == "card.color != last.color" and found["fits"]

    flags = ["--learner", typed, "--rules", "secrets", "--deals", 1, "--out", "run.db", "--json"]
    (deal,) = json.loads(eleusis("benchmark", *flags).out)["deals"]
    (row,) = Results("run.db").rows()
    assert (deal["rule"], row["learner"]) == ("secrets/mine.rule", name)
    assert deal["score"] == row["score"] > 15
    assert set(psutil.Process().children()) <= running


@pytest.mark.slow
def test_a_class_plays_the_same_by_name_as_in_this_process(folder, monkeypatch):
    shutil.copy(ROOT / "docs" / "examples" / "learner.py", folder / "sifting.py")
    monkeypatch.syspath_prepend(folder)
    from sifting import Sifter

    named, own = (
        play_round("eleusis", load_rule(SECRET), [who, "random"], seed=3)
        for who in ("sifting.py", Sifter())
    )
    assert named.moves == own.moves


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "play solo --as dealer --rule classic/suit_cycle --against",
        "induce '5H 6C' --learner",
        "benchmark --rules only_aces --deals 1 --json --learner",
    ],
)
def test_a_failure_is_named_and_never_passes_for_a_result(eleusis, folder, provider, command):
    shutil.copy(ROOT / "tests" / "misbehaving.py", folder)
    provider.script = [401]
    down = f"llm(address='{provider.address}', model='m')"
    ran = eleusis(*shlex.split(command), down)
    assert ran.code == 2 and "refused the key" in ran.err and KEY not in ran.err
    ran = eleusis(*shlex.split(command), "misbehaving.py:Faulty(fault=raises)")
    assert ran.code and "misbehaving.py:Faulty" in ran.err and "KeyError" in ran.err


def test_plain_names_may_be_in_any_case_and_apart_in_any_way(eleusis):
    flags = ["--players", "Random  RANDOM;sensible", "--seed", 1, "--json"]
    people = json.loads(eleusis("match", "dominoes", *flags).out)["people"]
    assert people == ["random 1", "random 2", "sensible"]


def test_a_sweep_is_refused_where_one_learner_is_wanted(eleusis):
    assert "name one learner" in eleusis("induce", LAYOUT, "--learner", "bayes(noise=0|0.1)").err


def test_files_that_happen_to_match_do_not_replace_the_library(eleusis, folder):
    (folder / "classic").mkdir()
    (folder / "classic" / "mine.rule").write_text("level: easy\ncard is red")

    def names(*flags):
        return [rule["name"] for rule in json.loads(eleusis("rules", *flags, "--json").out)]

    assert len(names("--rules", "classic")) == 8
    assert names("--rules", "./classic,lab/waltz") == ["classic/mine.rule", "lab/waltz"]
    assert "no hard rule matches" in eleusis("rules", "--rules", "./classic", "--level", "hard").err
