"""Inspect and `verifiers` play the arena's rounds, for real, against a scripted model.

They cannot share an environment. `make frameworks` runs this file in one for each, and names it in
REQUIRE_FRAMEWORK, so that nothing is skipped.
"""

import asyncio
import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from conftest import PATIENCE
from scripted_model import Fails, Says, scripted_model, text_of

from eleusis import run_experiment

pytestmark = pytest.mark.slow

RULE, SEED = "benchmark/alternating_colors", 7
GUESSES = {  # a wrong one and the right one
    "python": ("card.color == 'red'", "not mainline or card.color != mainline[-1].color"),
    "english": ("only red cards", "must be a different colour from the last card"),
    "language": ("card is red", "card.color != last.color"),
}
SCORE = 30 - 3 - 2  # three turns go by, and one guess is wrong


def script_in(notation):
    wrong, right = GUESSES[notation]
    return [Says(), Says(wrong), Says(), Says(right)]


class Inspect:
    """`play` and `results` give each round's figures, or None for one that has no score."""

    module, command = "inspect_ai", "inspect"

    def play(self, address, settings, replies=None):
        from inspect_ai import eval

        eval(
            "eleusis/play",
            model="openai-api/mock/mock",
            model_base_url=address,
            task_args=settings,
            token_limit=replies and replies * 107,
            max_samples=1,
            display="none",
            ctl_server=False,
        )
        return self.results()

    def arguments(self, address, settings):
        model = ["--model", "openai-api/mock/mock", "--model-base-url", address]
        given = [word for name, value in settings.items() for word in ("-T", f"{name}={value}")]
        return ["eval", "eleusis/play", *model, *given, "--max-samples", "1", "--ctl-server=false"]

    def results(self):
        from inspect_ai.log import read_eval_log

        (log,) = map(read_eval_log, Path("logs").glob("*.eval"))
        values = [s.scores["outcome"].value if s.scores else None for s in log.samples]
        rounds = [value if isinstance(value, dict) else None for value in values]
        if all(rounds):
            mean = next(s for s in log.results.scores if s.name == "reward").metrics["mean"].value
            assert mean == pytest.approx(sum(r["reward"] for r in rounds) / len(rounds))
        return rounds


class Verifiers:
    module, command = "verifiers", "vf-eval"

    def play(self, address, settings, replies=None):
        from verifiers.v1.cli.eval.runner import run_eval
        from verifiers.v1.configs.cli.eval import EvalConfig

        taskset = {"id": "eleusis-verifiers", **settings}
        config = EvalConfig(
            env={"taskset": taskset, "agent": {"max_turns": replies}},
            client={"base_url": address, "api_key_var": "MOCK_API_KEY"},
            model="mock",
            max_concurrent=1,
            push=False,
            rich=None,
        )
        asyncio.run(run_eval(config))
        return self.results()

    def arguments(self, address, settings):
        client = ["--client.base-url", address, "--client.api-key-var", "MOCK_API_KEY"]
        given = [word for k, value in settings.items() for word in (f"--env.taskset.{k}", value)]
        return ["eleusis-verifiers", "-m", "mock", *client, *given, "-c", "1", "--no-push"]

    def results(self):
        (file,) = Path("outputs").glob("*/traces.jsonl")
        episodes = map(json.loads, file.read_text(encoding="utf-8").splitlines())
        return [self.figures(*episode["traces"]) if episode["ok"] else None for episode in episodes]

    def figures(self, trace):
        assert trace["agent"]["runtime"]["type"] == "subprocess"
        assert "first_had_rule" not in trace["metrics"]
        return trace["info"] | trace["metrics"] | {"reward": trace["rewards"]["reward"]["score"]}


FRAMEWORKS = {"inspect": Inspect(), "verifiers": Verifiers()}
REQUIRED = os.environ.get("REQUIRE_FRAMEWORK")


@pytest.fixture(params=[REQUIRED] if REQUIRED else list(FRAMEWORKS))
def framework(request, folder, monkeypatch):
    found = FRAMEWORKS[request.param]
    if not find_spec(found.module):
        refuse = pytest.fail if REQUIRED else pytest.skip
        refuse(f"{found.module} is not installed; `make frameworks` runs these tests")
    # Nobody's own log-in, hooks or providers: the mock is all that there is to talk to.
    for name in list(os.environ):
        if name.startswith(("INSPECT_", "PRIME_", "OPENAI_", "XDG_")):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("MOCK_API_KEY", "none")
    return found


def run_command(framework, address, settings):
    command = [Path(sys.executable).with_name(framework.command)]
    command += map(str, framework.arguments(address, settings))
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)


def in_the_arena(script, style=None, **settings):
    """Its scores, and the requests that the model got."""
    with scripted_model(script) as model:
        options = {"address": model.address, "model": "mock", **(style or {})}
        experiment = {"learners": [{"learner": "llm", "options": options}], "rules": RULE}
        experiment |= {"seed": SEED, "repeats": 1} | settings
        rows = run_experiment(experiment, "run.db", workers=1).rows()
    return [row["score"] for row in rows], model.requests


def in_a_framework(framework, script, replies=None, **settings):
    with scripted_model(script) as model:
        settings = {"rules": [RULE], "seed": SEED, "repeats": 1} | settings
        return framework.play(model.address, settings, replies), model.requests


def shown(requests):
    """Who speaks in each request, what the game says, and the tools. Each client has its own way
    to send the model's own words back."""
    return [
        (
            [
                (m["role"], m.get("tool_call_id"), m["role"] != "assistant" and text_of(m))
                for m in request["messages"]
            ],
            [
                (tool["name"], tool["parameters"]["properties"], tool["parameters"]["required"])
                for tool in (tool["function"] for tool in request.get("tools", []))
            ],
        )
        for request in requests
    ]


def played_as_in_the_arena(framework, script, score, style=None, **settings):
    scores, expected = in_the_arena(script, style, **settings)
    (figures,), requests = in_a_framework(framework, script, **(style or {}), **settings)
    assert scores == [figures["score"]] == [score]
    assert len(requests) == len(script)
    assert shown(requests) == shown(expected)
    return figures, requests


@pytest.mark.parametrize("answer", ["text", "tool"])
@pytest.mark.parametrize("notation", GUESSES)
def test_the_same_score_in_every_notation_by_text_and_by_tool(framework, notation, answer):
    style = {"answer": answer, "notation": notation}
    figures, requests = played_as_in_the_arena(framework, script_in(notation), SCORE, style)
    assert figures["reward"] == pytest.approx(SCORE / 30)
    assert figures["unreadable"] == figures["cut_off"] == 0
    assert figures["first_had_rule"] == 4
    assert all(bool(request.get("tools")) == (answer == "tool") for request in requests)
    assert len(requests[-1]["messages"]) == 1
    sent = json.dumps(requests).lower()
    assert not any(secret in sent for secret in ("alternating", "card.color != last.color"))


@pytest.mark.parametrize("answer", ["text", "tool"])
def test_a_conversation_that_goes_on(framework, answer):
    style = {"answer": answer, "conversation": "ongoing"}
    _, requests = played_as_in_the_arena(framework, script_in("english"), SCORE, style)
    assert [len(request["messages"]) for request in requests] == [1, 3, 5, 7]
    assert "only red cards" in json.dumps(requests[-1]["messages"][3])


@pytest.mark.parametrize(
    ("preset", "score", "turns"), [("huggingface", SCORE, 30), ("prime-intellect", 100 - 3, 100)]
)
def test_a_preset(framework, preset, score, turns):
    figures, _ = played_as_in_the_arena(framework, script_in("python"), score, preset=preset)
    assert figures["reward"] == pytest.approx(score / turns)


@pytest.mark.parametrize("answer", ["text", "tool"])
def test_a_reply_that_was_cut_off_is_not_played(framework, answer):
    script = [Says("card.color != last.color", "length"), *script_in("language")]
    figures, _ = played_as_in_the_arena(framework, script, SCORE, {"answer": answer})
    assert figures["cut_off"] == 1


def test_a_malformed_call_is_for_the_game_to_answer(framework):
    script = [Says(arguments='{"card": '), *script_in("python")]
    (figures,), _ = in_a_framework(framework, script, answer="tool", conversation="ongoing")
    assert (figures["score"], figures["unreadable"]) == (SCORE, 1)


def test_reasoning_is_no_answer(framework):
    script = [Says(reasoning="GUESS: card.color != last.color"), *script_in("language")[1:]]
    played_as_in_the_arena(framework, script, SCORE, {"conversation": "ongoing"})


def test_a_game_with_opponents(framework):
    script, opponents = [Says(), Says("card is red")], ["random", "random"]
    scores, expected = in_the_arena(script, games="express", opponents=opponents)
    (figures,), requests = in_a_framework(framework, script, game="express", opponents=opponents)
    assert [figures["score"]] == scores
    assert len(requests) > 2 and shown(requests) == shown(expected)


@pytest.mark.parametrize(
    "failure",
    [Fails(401), Fails(400, "context_length_exceeded"), Says(finish_reason="error")],
    ids=["key", "context", "gateway"],
)
def test_a_providers_failure_is_no_score(framework, failure):
    rounds, requests = in_a_framework(framework, [Says(), *[failure] * 99])
    assert rounds == [None]
    assert len(requests) > 1


def test_a_round_that_the_framework_stops_has_no_score(framework):
    rounds, requests = in_a_framework(framework, script_in("python"), replies=2)
    assert rounds == [None]
    assert 2 <= len(requests) < 4


def test_a_model_that_never_guesses_scores_0(framework):
    (figures,), requests = in_a_framework(framework, [Says()], turns=3)
    assert (figures["reward"], figures["score"], len(requests)) == (0, 0, 3)


def test_the_command_line(framework):
    # The arena plays the two rounds at once, so the script must not depend on their order.
    script, style = [Says(GUESSES["english"][1])], {"answer": "tool", "beliefs": False}
    scores, expected = in_the_arena(script, style, games="solo(turns=10, penalty=1)", repeats=2)
    with scripted_model(script) as model:
        settings = {"rules": RULE, "seed": SEED, "repeats": 2, "turns": 10, "penalty": 1, **style}
        ran = run_command(framework, model.address, settings)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert [figures["score"] for figures in framework.results()] == scores == [10, 10]
    first, second = shown(expected)
    assert first != second and shown(model.requests) in ([first, second], [second, first])


def test_a_bad_setting_gets_one_message(framework):
    with scripted_model([Says()]) as model:
        ran = run_command(framework, model.address, {"preset": "hugingface"})
    said = " ".join((ran.stdout + ran.stderr).replace("│", " ").split())
    assert ran.returncode and "did you mean huggingface?" in said
    assert "Traceback" not in said and not model.requests
