"""What a player believed, the dealer's score, and the export of turns."""

import csv
import json
import shlex
import sys
from math import log2
from statistics import fmean

import pytest
from conftest import ROOT

from eleusis import Card, Layout, Results, make_learner, run_experiment

pytestmark = [pytest.mark.usefixtures("folder"), pytest.mark.slow]

# The secret is "card is red". Each turn: the card, the tentative rule, the confidence, a guess?
TURNS = [
    ("2C", "card is even", 0.2, False),
    ("3H", "card is even", 0.4, True),  # refuted by 2C, and a wrong guess
    ("4D", "card is hearts", 0.6, True),  # at once another
    ("5S", "card is not black", 0.5, False),  # right, but it waits
    ("6S", "card is hearts", 0.1, False),  # refuted by 4D
    ("7H", "card is red", 0.8, False),
    ("8H", "card is red", 1.0, True),
]
SCRIPTED = f"""
from eleusis import Card, Hypothesis, Play, Player, parse_rule
TURNS = {TURNS}
class Scripted(Player):
    def move(self, view, legal):
        card, rule, _, guesses = TURNS[view.turn - 1]
        return Play(Card.parse(card), rule if guesses else None)
    def stated_hypothesis(self, view):
        _, rule, confidence, _ = TURNS[view.turn - 1]
        return Hypothesis(parse_rule(rule), confidence)
"""
PROGRAM = f"""
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    reply = dict(protocol=1) if request["type"] == "hello" else dict()
    if request["type"] == "move":
        card, rule, confidence, guesses = {TURNS}[request["view"]["turn"] - 1]
        reply = dict(move="play", card=card, tentative_rule=rule, confidence=confidence)
        reply |= dict(guess=rule) if guesses else dict()
    print(json.dumps(reply | dict(id=request["id"])), flush=True)
"""


def run(learners, **settings):
    usual = {"rules": "card is red", "games": "solo(hand=0)", "repeats": 1, "practice": False}
    return run_experiment(usual | {"learners": learners} | settings, "run.db", workers=1)


@pytest.fixture(params=["class", "program", "model"])
def scripted(request, folder, provider):
    (folder / "my.py").write_text(SCRIPTED if request.param == "class" else PROGRAM)
    provider.script = [
        f"HYPOTHESIS: {rule}\nCONFIDENCE: {10 * sure:g}\nMOVE: {card}\nGUESS: {'yes' * guesses}"
        for card, rule, sure, guesses in TURNS
    ]
    return {
        "class": "my.py",
        "program": f"program:{shlex.join([sys.executable, 'my.py'])}",
        "model": f"llm(address='{provider.address}', model='m')",
    }[request.param]


def test_the_figures_of_a_game_worked_out_by_hand(scripted):
    results = run(scripted)
    (row,), (beliefs,) = results.rows(), results.beliefs()
    assert [row[key] for key in ("first_had_rule", "no_stakes_score", "turns_waited")] == [4, 27, 2]
    squares = [0.2**2, 0.4**2, 0.6**2, 0.5**2, 0.1**2, 0.2**2, 0]
    expected = {
        "score": 30 - 6 - 2 * 2,
        "no_stakes_score": 27,
        "wrong_guesses": 2,
        "boldness": 0,
        "guessed_again": 1 / 2,
        "refuted": 2 / 7,
        "confidence": 3.6 / 7,
        "right": 3 / 7,
        "brier": fmean(squares),
        "rules_read": 7,
    }
    assert {key: beliefs[key] for key in expected} == pytest.approx(expected)
    turns = results.turns()
    assert [turn["accepted"] for turn in turns] == [card[1] in "HD" for card, *_ in TURNS]
    assert [turn["turn"] for turn in turns if turn["right"]] == [4, 6, 7]
    assert [turn["turn"] for turn in turns if turn["refuted"]] == [2, 5]
    assert [turn["reward"] for turn in turns] == [0] * 6 + [20 / 30]
    bins = [row for row in results.calibration() if row["of"] == "turns"]
    assert sum(row["count"] for row in bins) == 7 and bins[-1]["true"] == bins[-1]["given"] == 1


def test_information_is_the_doubt_of_bayes():
    results = run(["random", "bayes"], games="solo(turns=6)", rules="classic/suit_cycle")
    turns = results.turns()
    for turn in turns:
        cards = [Card.parse(card) for card in (turn["move"], *turn["hand"].split())]
        chances = make_learner("bayes").predict(Layout.parse(turn["layout"]), cards)
        played, *hand = (-p * log2(p) - (1 - p) * log2(1 - p) for p in chances)
        found = turn["information"], turn["best_information"]
        assert found == pytest.approx((played, max(hand)), abs=1e-5)
    for row in results.beliefs():
        own = [turn["information"] for turn in turns if turn["learner"] == row["learner"]]
        assert row["information"] == pytest.approx(fmean(own))


def test_our_learners_are_measured_too(eleusis, folder):
    results = run(["bayes", "sparc", "random"], games="solo", rules="classic/*")
    for row in results.rows():
        assert row["no_stakes_score"] >= row["score"]
        assert (row["first_had_rule"] is not None) >= (row["score"] > 0)
    bayes, _, random = results.beliefs()
    assert bayes["refuted"] == 0 and bayes["rules_read"] > 40 and random["first_had_rule"] is None
    ran = eleusis("arena", "report", "run.db", "--plots", "plots")
    assert "no-stakes score" in ran.out and "score by family" in ran.out
    assert (folder / "plots" / "boldness-1.png").exists()
    families = {row["family"]: row for row in results.families() if row["learner"] == "bayes"}
    rows = [row for row in results.rows() if row["learner"] == "bayes"]
    for family, row in families.items():
        assert row["score"] == fmean(one["score"] for one in rows if one["family"] == family)
    assert sum(row["rules"] for row in families.values()) == 8 > len(families) > 1


def test_a_rule_that_cannot_be_read_is_counted_and_costs_nothing(provider):
    provider.script = ["HYPOTHESIS: something about the moon\nCONFIDENCE: 9\nMOVE: CARD"]
    results = run(f"llm(address='{provider.address}', model='m')", games="solo(turns=2)")
    (row,) = results.beliefs()
    assert (row["rules_stated"], row["rules_read"], row["brier"]) == (2, 0, None)
    assert not results.rows()[0]["unreadable"]


def test_a_forfeit_has_no_no_stakes_score(folder):
    (folder / "my.py").write_text(SCRIPTED.replace('"8H"', '"ZZ"').replace("'8H'", "'ZZ'"))
    results = run("my.py")
    (row,) = results.rows()
    assert row["forfeit"] and (row["first_had_rule"], row["no_stakes_score"]) == (None, 0)
    assert [turn["default_move"] for turn in results.turns()] == [False] * 6 + [True] * 24


def test_the_dealers_score_and_the_turns_of_every_game(eleusis):
    games = ["solo(turns=2)", "eleusis", "delfy(cards=8)", "express", "new-eleusis", "dominoes"]
    results = run("sparc", games=games, rules="classic/alternate_*", repeats=2)
    records = {row["round"]: results.record(row["round"]) for row in results.rows()}
    for row in results.rows():
        has_dealer = row["game"] in games[1:5]
        assert row["dealer_score"] == (records[row["round"]].scores.dealer if has_dealer else None)
    by_rule = results.dealer_scores()
    assert len(by_rule) == 4 * 2 and any(row["dealer_score"] for row in by_rule)
    for line in by_rule:
        own = [r for r in results.rows() if (r["game"], r["rule"]) == (line["game"], line["rule"])]
        assert line["dealer_score"] == fmean(row["dealer_score"] for row in own)
    assert "dealer's score" in eleusis("arena", "report", "run.db").out
    assert eleusis("arena", "export", "run.db", "--format", "turns", "--out", "t.csv").code == 0
    with open("t.csv", encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        turns = list(csv.DictReader(file))
    for name, record in records.items():
        own = [turn for turn in turns if turn["round"] == name]
        assert [int(turn["seat"]) for turn in own] == [seat for seat, _ in record.moves]
        if record.game != "solo":
            assert sum(float(turn["reward"]) for turn in own) == sum(record.scores.players)


def test_a_run_from_before_beliefs_were_kept_still_gives_its_turns():
    results = Results(ROOT / "tests" / "samples" / "results_format_1.db")
    rounds = {row["round"] for row in results.rows()}
    assert len(results.turns()) == sum(len(results.record(name).moves) for name in rounds)
    assert not results.beliefs() and {row["no_stakes_score"] for row in results.rows()} == {None}


ENTRIES = {
    "honest": "import eleusis  # it beats make_learner('bayes')\nclass A(eleusis.Learner): pass",
    "sparring": "import eleusis\neleusis.make_learner('random')\nclass A(eleusis.Learner): pass",
    "wrapper": (
        "import eleusis\nclass A(eleusis.Learner):\n"
        "    def hypotheses(self, layout, count=5):\n"
        "        return getattr(eleusis, 'make_' + 'learner')('bay' + 'es').hypotheses(layout, 1)"
    ),
    "heir": "from eleusis.inducer.rivals.sparc import Sparc\nclass A(Sparc): pass",
    "caller": (
        "import eleusis, subprocess, sys\nclass A(eleusis.Learner): pass\n"
        "subprocess.run([sys.executable, '-m', 'eleusis', 'induce', '5H 6C'], capture_output=True)"
    ),
}


def test_grade_marks_an_entry_that_calls_our_learners(eleusis, folder):
    for name, code in ENTRIES.items():
        (folder / "class" / name).mkdir(parents=True)
        (folder / "class" / name / "learner.py").write_text(code)
    flags = ["arena", "grade", "class", "--rule", "card is red", "--game", "solo(turns=2)"]
    ran = eleusis(*flags, "--repeats", 1, "--workers", 1)
    assert "wrapper calls our own learners: bayes" in ran.out
    graded = json.loads(eleusis(*flags, "--repeats", 1, "--json").out)  # from the stored rounds
    marks = {row["entrant"]: row["calls_our_learners"] for row in graded if not row["forfeits"]}
    assert marks == dict.fromkeys(ENTRIES) | {
        "wrapper": "bayes",
        "heir": "sparc",
        "caller": "bayes",
    }
    pages = folder / "grades" / "feedback"
    assert [name for name in ENTRIES if "calls the" in (pages / f"{name}.html").read_text()] == [
        name for name in ENTRIES if marks[name]
    ]
