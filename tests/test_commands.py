import json
import os
import re
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from eleusis import Layout, load_rule, parse_rule
from eleusis.grammar.cards import DECK

COMMANDS = ["demo", "check", "compare", "judge", "induce", "play", "match", "replay", "rules"]
COMMANDS += ["benchmark", "rules show", "rules generate", "score", "score eleusis", "score delfy"]
EVERY_CARD = "\n".join(map(str, DECK)) + "\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(eleusis, command):
    ran = eleusis(*command.split(), "--help")
    assert ran.code == 0 and re.search(rf"Examples?:\s+eleusis {command}", ran.out)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (
            "eleusis --mistakes 7,4,3,8,2,10 --left 3,0,1,4,2,6",
            {"dealer": 22, "players": [0, 22, 0, 0, 0, 0]},
        ),
        ("delfy --tokens 18,15,2", {"dealer": 32, "players": [19, 7, -58]}),
        ("delfy --tokens 27,17,9 --ledger", {"dealer": 36, "players": [28, -2, -26]}),
    ],
)
def test_score(eleusis, command, expected):
    assert json.loads(eleusis("score", *command.split(), "--json").out) == expected


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["judge", "card is", "5H"], "missing"),
        (["judge", "true", "5H 6X"], "'6X' is not a card"),
        (["judge", "true", "-"], "is empty"),
        (["rules", "show", "nope"], "no rule file or library rule"),
        (["score", "delfy", "--tokens", "1,,2"], "whole numbers"),
        (["judge", "true", "gone.txt"], "cannot read gone.txt"),
        (["check", "classic/suit_cycel"], "did you mean classic/suit_cycle?"),
        (["check", "true", "--plot", "a.bmp"], ".png, .svg or .pdf"),
        (["compare", "true", "card.rnak > 3"], "the second rule"),
        (["induce", "5H"], "at least one play"),
        (["induce", "5H 6C", "--learner", "tre"], "did you mean tree?"),
        (["induce", "5H 6C", "--noise", "2"], "under 0.5"),
        (["induce", "5H 6C", "--noise", "0.1", "--learner", "tree"], "no option noise"),
        (["benchmark", "--suite", "publish"], "did you mean published?"),
        (["benchmark", "--turns", "0"], "turns is from 1"),
        (["play", "delfy", "--hand", "5"], "solo only"),
        (["match", "solo"], "no matches"),
        (["play", "poker"], "no game called"),
        (["play", "eleusis", "--ledger"], "delfy only"),
        (["play", "delfy", "--rule", "false"], "no card as the starter"),
        (["match", "eleusis", "--players", "random,random"], "2 to 8 players"),
        (["match", "delfy", "--save", "no/such.json"], "no folder"),
        (["replay", "-"], "not a record"),
        (["rules", "--rules", ""], "name at least one rule"),
        (["rules", "--level", "tough"], "no level called"),
        (["score", "delfy", "--tokens", "1,x"], "whole numbers"),
        (["score", "eleusis", "--mistakes", "1,2", "--left", "3,0"], "cannot have 3 cards left"),
    ],
)
def test_bad_input(eleusis, arguments, says):
    ran = eleusis(*arguments)
    assert ran.code == 2 and says in ran.err and not ran.out


def test_judge(eleusis):
    Path("mine.rule").write_text("card is hearts or king", encoding="utf-8")
    ran = eleusis("judge", "mine.rule", "-", "--json", "--next", typed="5h 6c [KD 2S]")
    report = json.loads(ran.out)
    assert (ran.code, report["layout"], len(report["next"])) == (1, "5H 6C [KD 2S]", 16)
    assert report["contradictions"] == [
        {"play": 2, "card": "6C", "accepted": True},
        {"play": 3, "card": "KD", "accepted": False},
    ]
    assert eleusis("judge", "equal(color(current), R)", "[('5H', ['2S']), ('6D', [])]").code == 0


def test_why_gives_the_value_of_each_part(eleusis):
    rule = "let gap = card.rank - line[-2].rank; gap > 2"
    (why,) = json.loads(eleusis("judge", rule, "5H 9C 6D", "--why", "--json").out)["why"]
    values = {part["text"]: part["value"] for part in why["parts"]}
    assert (why["card"], why["accepts"]) == ("6D", False)
    assert (values["gap > 2"], values["gap"], values["line[-2]"]) == ("false", "1", "5H")


def test_induce(eleusis):
    layout = "KC [JD] 4D [5S 9H] QH 3S [10C] JS [QS] 9D KH [KD] 2C [6H] QD 7S"
    first = json.loads(eleusis("induce", layout, "--json").out)["hypotheses"][0]
    assert first["rule"] == "card is face xor last is face" and first["probability"] > 0.5
    assert "names no rule" in eleusis("induce", layout, "--learner", "forest").out


@pytest.mark.slow
def test_induce_shows_no_table_for_lawless_verdicts(eleusis):
    rng, layout = Random(0), Layout.parse("5H")
    for _ in range(80):
        layout = layout.play(rng.choice(DECK), rng.random() < 0.5)
    out = eleusis("induce", layout).out
    assert "Nothing about the cards is seen to matter" in out and "The nearest is" not in out


@pytest.mark.slow
def test_the_first_use_has_a_progress_bar_on_a_terminal(folder):
    settings = {"ELEUSIS_CACHE": str(folder), "TTY_COMPATIBLE": "1", "TERM": "xterm"}
    command = [sys.executable, "-m", "eleusis", "induce", "5H 6C [KS]"]
    first, second = (
        subprocess.run(command, env=os.environ | settings, capture_output=True, check=True).stderr
        for _ in range(2)
    )
    assert re.search(rb"Compiling the grammar, this once #+\.+ \d+%", first)
    assert b"Compiling" not in second


@pytest.mark.slow
def test_check_reports_and_plots(eleusis):
    report = json.loads(eleusis("check", "card.rank > last.rank", "--json", "--plot", "a.svg").out)
    assert (report["fewest"], report["most"], report["fair"]) == (0, 48, False)
    assert (report["dead_end"], report["exact"]) == ("KC", True)
    assert "<svg" in Path("a.svg").read_text(encoding="utf-8")


def test_rules_marks_what_is_unfair_and_shows_a_file(eleusis):
    listed = json.loads(eleusis("rules", "--rules", "benchmark/only_*", "--json").out)
    assert [(rule["name"], rule["warning"]) for rule in listed] == [
        ("benchmark/only_aces", "unfair"),
        ("benchmark/only_red_cards", ""),
    ]
    shown = eleusis("rules", "show", "published/zigzag").out
    assert parse_rule(shown) == load_rule("published/zigzag") and "dead ends" in shown


@pytest.mark.slow
def test_generate_overwrites_nothing(eleusis):
    command = "rules generate --count 2 --out new"
    assert eleusis(*command.split()).code == eleusis(*command.split()).code == 0
    first, second = sorted(Path("new").iterdir())
    assert load_rule(first) != load_rule(second)
    second.write_text("card is red", encoding="utf-8")
    assert eleusis(*command.split()).code == 2 and str(load_rule(second)) == "card is red"


@pytest.mark.parametrize("game", ["eleusis", "delfy"])
def test_a_match_repeats_and_replays(eleusis, game):
    command = f"match {game} --players random,random,random --seed 4 --json --save m.json".split()
    out = eleusis(*command).out
    assert out == eleusis(*command[:-2]).out
    assert eleusis("replay", "-", typed=out).code == 0
    played = json.loads(out)
    assert sorted(entry["dealer"] for entry in played["rounds"]) == played["people"]
    replayed = json.loads(eleusis("replay", "m.json", "--json").out)
    assert replayed["rounds"] == played["rounds"]
    assert sorted(replayed["totals"]) == sorted(played["totals"])
    assert "The secret was" in eleusis("replay", "m.json", "--moves").out
    assert "The secret was" not in eleusis("replay", "m.json", "--until", 9).out
    assert "rule" not in eleusis("replay", "m.json", "--until", 9, "--json").out


def test_a_person_plays_delfy_and_sees_no_secret_until_the_end(eleusis):
    secret, typed = "classic/suit_cycle", "maybe\n" + "m\n" * 51 + "card is\ncard is red\n"
    ran = eleusis("play", "delfy", "--against", "random", "--rules", secret, typed=typed)
    during, after = ran.out.split("The secret was")
    assert ran.code == 0 and "type y for yes" in during
    seed = re.search(r"The seed was (\d+)", after)[1]
    rule = load_rule(secret)
    for hidden in (str(rule), rule.header.title, rule.header.hint, "suit_cycle", seed):
        assert hidden not in during
    assert "Guess by you (wrong): card is red" in after


def test_a_person_plays_eleusis(eleusis):
    arguments = [
        "play",
        "eleusis",
        "--against",
        "random",
        "--seed",
        "1",
        "--save",
        "r.json",
        "--rule",
    ]
    ran = eleusis(*arguments, "card is not king", typed=EVERY_CARD * 2 + "card.rank < 13\n")
    assert ran.code == 0 and "is not in your hand" in ran.out
    assert "Guess by you (right)" in ran.out
    (saved,) = json.loads(Path("r.json").read_text(encoding="utf-8"))["rounds"]
    assert len(Layout.parse(saved["layout"]).line) == 47


def test_a_person_plays_solo(eleusis):
    arguments = [
        "play",
        "solo",
        "--hand",
        "any",
        "--save",
        "r.json",
        "--rule",
        "classic/alternate_colors",
    ]
    ran = eleusis(*arguments, typed="5H\n\n6C\ncard is red\n7D\ncard is red xor last is red\n")
    assert "Not the rule: card is red" in ran.out
    assert "26  30 − earlier turns 2 − 2 × wrong guesses 1" in ran.out
    assert json.loads(eleusis("replay", "r.json", "--json").out)["totals"] == [0, 26]


@pytest.mark.slow
def test_benchmark_is_the_same_on_any_number_of_workers(eleusis):
    command = ["benchmark", "--rules", "alternating_c*", "--json", "--workers"]
    report = json.loads(eleusis(*command, 1).out)
    assert report == json.loads(eleusis(*command, 2).out)
    assert report["solved"] == 3 and [deal["deal"] for deal in report["deals"]] == [0, 1, 2]
    for deal in report["deals"]:
        *earlier, last = deal["turns"]
        wrong = sum(turn["correct"] is False for turn in earlier)
        assert last["correct"] and deal["score"] == 30 - len(earlier) - 2 * wrong


@pytest.mark.slow
def test_benchmark_shows_the_published_results_only_beside_the_same_game(eleusis):
    command = ["benchmark", "--learner", "random", "--workers", "1"]
    assert "16.97" in eleusis(*command).out
    assert "16.97" not in eleusis(*command, "--turns", 5).out


@pytest.mark.slow
def test_difficulty(eleusis, monkeypatch):
    monkeypatch.setattr("eleusis.experiments.difficulty.GAMES", 1)

    def rated(rule):
        return json.loads(eleusis("check", rule, "--difficulty", "--json").out)["difficulty"]

    easy, harder = rated("card is red"), rated("classic/remainder_names_suit")
    assert easy["level"] == "easy" != harder["level"]
    assert "machine's estimate" in eleusis("check", "card is red", "--difficulty").out


def test_a_person_deals(eleusis):
    arguments = ["play", "delfy", "--as", "dealer", "--against", "random,random"]
    ran = eleusis(*arguments, typed="card.rnak > 3\ncard is ace\n")
    assert "did you mean rank?" in ran.out and "unfair" in ran.out and "you (dealer)" in ran.out


def test_leaving_a_match_keeps_its_finished_rounds(eleusis):
    arguments = [
        "match",
        "delfy",
        "--players",
        "me,random,random",
        "--save",
        "m.json",
        "--seed",
        "1",
    ]
    ran = eleusis(*arguments, typed="card is red\n" + "m\n" * 51 + "\nquit\n")
    assert ran.code == 1 and "You left" in ran.err
    assert json.loads(eleusis("replay", "m.json", "--json").out)["rounds"]


def test_leaving_at_the_guess_keeps_the_round(eleusis):
    ran = eleusis("play", "delfy", "--against", "random", "--save", "r.json", typed="s\n" * 51)
    assert ran.code == 0 and "The secret was" in ran.out and eleusis("replay", "r.json").code == 0


def test_saving_overwrites_nothing(eleusis):
    Path("mine.rule").write_text("card is red", encoding="utf-8")
    assert eleusis("match", "delfy", "--save", "mine.rule").code == 2
    assert str(load_rule("mine.rule")) == "card is red"


@pytest.mark.slow
def test_the_demo_shows_both_games(eleusis):
    out = eleusis("demo").out
    assert out.count("The secret was") == out.count("best hypothesis of bayes") == 2
    assert out.count("Guess by bayes (right)") == out.count("arithmetic") == 2


@pytest.mark.slow
def test_output_survives_a_windows_pipe(tmp_path):
    command = [sys.executable, "-m", "eleusis", "judge", "card is red", "5H [6C]"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "NO_COLOR": "1"}
    ran = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, check=True)
    assert ran.stdout.decode("cp1252").split()[:4] == ["main", "5H", "side", "6C"]
