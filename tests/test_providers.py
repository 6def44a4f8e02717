"""Language models in the arena, behind providers that behave as real ones do."""

import csv
import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from threading import Barrier

import pytest
from conftest import PATIENCE, ROOT, wait_for
from providers import KEY, completion, tool_call

from eleusis import EleusisError, Results, run_experiment

pytestmark = pytest.mark.usefixtures("folder")

WIN = "MOVE: CARD\nGUESS: card is red"


def model(provider, **options):
    return {"learner": "llm", "options": {"address": provider.address, "model": "m"} | options}


def run(learners, how={}, **settings):  # noqa: B006
    usual = {"rules": "card is red", "games": "solo(turns=3)", "repeats": 1, "learners": learners}
    return run_experiment(usual | settings, "run.db", workers=1, **how)


@pytest.mark.slow
def test_a_language_model(provider, folder):
    provider.script = [
        429,
        "I like cards.",
        "MOVE: CARD\nGUESS: card is blue",
        503,
        "**MOVE:** CARD\n**GUESS:** `card is odd`",
        "MOVE: CARD\nGUESS: card.colour != last.colour",
    ]
    (folder / "mine.txt").write_text("Costs $5. $layout; moves: $moves\n$format")
    entry = model(provider, prompt="mine.txt", temperature=0.5)
    results = run(entry, rules="classic/alternate_colors")
    (row,) = results.rows()
    counts = [row[key] for key in ("score", "unreadable", "wrong_guesses", "completion_tokens")]
    assert counts == [0, 2, 1, 28] and row["found"] and row["accuracy"] == 1
    first, second, third, *_ = provider.requests
    assert (first["key"], first["temperature"]) == (f"Bearer {KEY}", 0.5) and first == second
    assert first["messages"][0]["content"].startswith("Costs $5.") and "tools" not in first
    assert "no line that starts with MOVE" in third["messages"][-1]["content"]
    assert "I like cards." in results.export("transcripts")


ERROR = {"code": 502, "message": "upstream fell over"}
HALF = completion("MOVE: CARD\nGUESS: card is odd")
PASSING_FAULTS = {
    "at the top": {"error": ERROR},
    "beside a choice": HALF | {"error": "upstream fell over"},
    "in the choice": {"choices": [HALF["choices"][0] | {"error": ERROR}]},
    "as the finish reason": completion("MOVE: CARD\nGUESS: card is odd", "error"),
    "broken off": completion("MOVE: CARD\nGUESS: card is odd", "insufficient_system_resource"),
    "filtered": completion("", "content_filter"),
    "nothing at all": completion(None, None),
    "no choices": {"choices": []},
    "no object": ["Bad gateway"],
    "a gateway's 403": (403, {"error": {"message": "try later"}}),
    "too many": 429,
}


@pytest.mark.parametrize("fault", PASSING_FAULTS)
def test_a_fault_that_passes_costs_the_model_nothing(provider, fault):
    provider.script = [PASSING_FAULTS[fault], WIN]
    (row,) = run(model(provider)).rows()
    assert (row["score"], row["unreadable"], row["wrong_guesses"]) == (3, 0, 0)
    assert provider.requests[0] == provider.requests[1]


@pytest.mark.parametrize(
    ("fault", "tries", "reason"),
    [
        (401, 1, "refused the key"),
        ((403, {"error": {"message": "flagged by moderation"}}), 2, "403: flagged by moderation"),
        ((400, {"error": {"message": "context is too long"}}), 1, "400: context is too long"),
        (500, 3, "500"),
        (200, 3, "no chat completion: no, [key]"),
        ("stall", 3, "timed out"),
        ("drip", 3, "timed out"),
    ],
)
@pytest.mark.slow
def test_a_fault_that_lasts_leaves_the_round_pending(provider, folder, fault, tries, reason):
    provider.script = [fault]
    timeout = 1 if isinstance(fault, str) else 60
    results = run([model(provider, retries=2, timeout=timeout), "random"], seconds=0.9)
    assert [row["learner"] for row in results.rows()] == ["random"]
    wait_for(lambda: len(provider.requests) >= tries)
    assert reason in results.pending["m"] and len(provider.requests) == tries
    assert ("the key" in results.pending["m"]) == (fault == 401)
    assert KEY.encode() not in (folder / "run.db").read_bytes()
    # More patience is no change to the experiment.
    provider.script = [WIN]
    again = run([model(provider), "random"], seconds=0.9)
    assert again.rows()[0]["score"] == 3 and not again.pending


def test_a_client_that_cannot_be_made_leaves_the_round_pending(provider, monkeypatch):
    monkeypatch.setenv("ELEUSIS_API_KEY", "a key that no client has been made for")
    monkeypatch.setenv("all_proxy", "nonsense://127.0.0.1:1")
    monkeypatch.setenv("no_proxy", "")
    results = run(model(provider))
    assert "proxies" in results.pending["m"] and not results.rows() and not provider.requests


@pytest.mark.slow
def test_a_reply_that_is_cut_off_is_counted_apart_and_shown(eleusis, provider, folder):
    cut = completion("<think>MOVE: CARD\nGUESS: card is odd", "length")
    provider.script = [cut, completion(WIN, reasoning_content="=All red so far.")]
    results = run(model(provider))
    (row,) = results.rows()
    assert (row["score"], row["cut_off"], row["unreadable"], row["wrong_guesses"]) == (3, 1, 0, 0)
    assert "=All red so far." in results.export("transcripts")
    assert "1 reply was cut off" in eleusis("arena", "report", "run.db").out
    assert "1 of its replies cut off" in (folder / "run.html").read_text()
    (turn,) = csv.DictReader(
        eleusis("arena", "export", "run.db", "--format", "turns").out.splitlines(True)
    )
    assert turn["finish_reason"] == "length stop" and turn["reasoning"].endswith("All red so far.")
    assert (turn["completion_tokens"], turn["reward"], turn["guess_right"]) == ("14", "1.0", "True")


@pytest.mark.parametrize(
    ("answer", "told"),
    [(completion(WIN, "length"), "cut off"), ("GUESS: lucky ones", "unreadable")],
)
@pytest.mark.slow
def test_every_command_tells_of_replies_that_did_not_count(eleusis, provider, answer, told):
    provider.script, name = [answer], f"llm(address='{provider.address}', model='m')"
    assert eleusis("arena", "verify", name).code == 1
    ran = eleusis(
        "benchmark", "--learner", name, "--rules", "only_aces", "--turns", 1, "--out", "b"
    )
    assert ("6 replies were cut off" if told == "cut off" else "unreadable replies 6") in ran.out
    assert f"2 {told}" in eleusis("induce", "5H 6C", "--learner", name).err
    # The cards that were played for it are not its own.
    assert all(t["default_move"] and t["information"] is None for t in Results("b").turns())
    assert Results("b").beliefs()[0]["information"] is None


def test_half_a_character_stops_nothing(provider, eleusis):
    provider.script = ["HYPOTHESIS: \ud83d\nMOVE: CARD"]
    assert run(model(provider, conversation="ongoing", retries=0)).finished == 1
    assert eleusis("arena", "export", "run.db", "--format", "turns", "--out", "t.csv").code == 0


ALONE = """
import os, time
from eleusis import Player

class Alone(Player):
    def move(self, view, legal):
        os.mkdir("thinking")  # it fails if another is at it
        time.sleep(0.2)
        os.rmdir("thinking")
        return legal[0]
"""


@pytest.mark.slow
def test_those_at_a_models_table_think_on_no_more_cores_than_there_are_workers(provider, folder):
    (folder / "alone.py").write_text(ALONE)
    provider.script = ["MOVE: CARD"]
    settings = {"games": ["delfy(cards=1)", "solo(turns=1)"], "repeats": 4, "practice": False}
    results = run("alone.py", opponents=[model(provider)], **settings)
    assert results.finished == 8 and not any(row["forfeit"] for row in results.rows())


def test_the_preset_of_an_experiment(provider):
    wrong, right = (tool_call(card="CARD", rule=f"card.color == '{c}'") for c in ("black", "red"))
    provider.script = [completion(tool_calls=[call]) for call in (wrong, right)]
    (row,) = run(model(provider), preset="prime-intellect", games="solo").rows()
    last = provider.requests[-1]
    assert row["score"] == 99 and last["tools"][0]["function"]["name"] == "play"
    assert [message["role"] for message in last["messages"]] == ["user", "assistant", "tool"]
    with pytest.raises(EleusisError, match="--preset"):
        run(model(provider, preset="huggingface"))


@pytest.mark.parametrize("conversation", ["new", "ongoing"])
def test_a_pending_round_goes_on_from_its_last_paid_reply(provider, conversation):
    entry = model(provider, retries=0, conversation=conversation)
    provider.script = ["Hm.", "MOVE: CARD\nGUESS: card is odd", "MOVE: CARD", 500]
    assert run(entry, games="solo").pending and len(provider.requests) == 4
    provider.script = [WIN]
    (row,) = run(entry, games="solo").rows()
    assert provider.requests[4:] == [provider.requests[3]]
    assert (row["score"], row["unreadable"], row["completion_tokens"]) == (30 - 2 - 2, 1, 4 * 7)


def test_a_paid_reply_counts_for_the_time_that_it_first_took(provider):
    provider.script = ["MOVE: CARD", "MOVE: CARD", 500]
    run(model(provider, retries=0))
    with closing(sqlite3.connect("run.db")) as file, file:
        assert file.execute("SELECT count(*) FROM replies WHERE seconds > 0").fetchone() == (2,)
        file.execute("UPDATE replies SET seconds = 3600")
    provider.script = [WIN]
    (row,) = run(model(provider, retries=0)).rows(times=True)
    assert (row["seconds"] // 3600, row["slowest"] // 3600) == (2, 1)


def test_a_paid_reply_answers_no_other_request(provider):
    provider.script = ["MOVE: CARD", 500]
    run(model(provider, retries=0))
    provider.script = [WIN]
    assert run(model(provider, temperature=0)).rows()[0]["score"] == 3


@pytest.mark.parametrize("stop", [signal.SIGINT, getattr(signal, "SIGKILL", signal.SIGTERM)])
@pytest.mark.slow
def test_paid_replies_outlive_a_run_that_is_stopped(eleusis, provider, stop):
    provider.script = ["MOVE: CARD", "MOVE: CARD", "stall"]
    learner = f"llm(address='{provider.address}', model='m')"
    flags = ["arena", "run", "--learner", learner, "--rule", "card is red", "--repeats", "1"]
    with subprocess.Popen([sys.executable, "-m", "eleusis", *flags]) as process:
        wait_for(lambda: len(provider.requests) == 3)
        process.send_signal(stop)
        process.wait(PATIENCE)
    provider.script = [WIN]
    assert eleusis(*flags).code == 0 and len(provider.requests) == 4
    assert Results("run.db").rows()[0]["score"] == 28


@pytest.mark.parametrize("game", ["solo(turns=1)", "delfy(cards=1, guesses=false)"])
@pytest.mark.slow
def test_rounds_wait_side_by_side_on_one_worker(provider, game):
    """The mock answers nobody until all 32 have asked."""
    everyone = Barrier(32, timeout=PATIENCE)
    provider.script = [lambda request: (everyone.wait(), WIN)[1]]
    results = run(model(provider, retries=0), repeats=32, games=game)
    assert results.finished == 32 and not everyone.broken


@pytest.mark.slow
def test_the_number_at_once_changes_no_result(provider, folder):
    provider.script = ["HYPOTHESIS: alternating colours\nCONFIDENCE: 6\nMOVE: CARD"]
    settings = {"rules": "classic/alternate_*", "games": "delfy(cards=6)", "opponents": ["bayes"]}
    exports = []
    for at_once in (1, 32):
        results = run(model(provider), {"at_once": at_once}, repeats=3, **settings)
        exports.append([results.export(format) for format in ("csv", "turns", "records")])
        (folder / "run.db").unlink()
    assert exports[0] == exports[1]


def test_a_model_in_a_series_is_told_the_earlier_secrets_and_pays_once(provider):
    rules = ["card is red", "card is odd", "card is face"]
    entry, settings = model(provider, retries=0), {"series": True, "games": "solo(turns=1)"}
    provider.script = ["MOVE: CARD", "MOVE: CARD", 500]
    assert run(entry, rules=rules, **settings).finished == 2
    provider.script = ["MOVE: CARD"]
    assert run(entry, rules=rules, **settings).finished == 3
    told = [[rule in json.dumps(request) for rule in rules] for request in provider.requests]
    assert list(map(sum, told)) == [0, 1, 2, 2] and provider.requests[2] == provider.requests[3]


@pytest.mark.slow
def test_the_example_of_a_model(provider, folder):
    provider.script = [WIN]
    text = (ROOT / "docs" / "examples" / "llm.toml").read_text()
    (folder / "llm.toml").write_text(text.replace("http://127.0.0.1:8080/v1", provider.address))
    assert [row["score"] for row in run_experiment("llm.toml", "run.db").rows()] == [5, 0]
    assert provider.requests[0]["max_tokens"] >= 4000
