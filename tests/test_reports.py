"""Statistics against known values, and reading a stored run."""

import csv
import io
import json
import re
import shutil
import sqlite3
from contextlib import closing
from math import log2

import numpy as np
import pandas
import pytest
from conftest import ROOT
from scipy import stats

from eleusis import (
    Layout,
    Results,
    evaluate_records,
    load_rule,
    parse_rule,
    play_round,
)
from eleusis.experiments.arena.measures import accuracy, forecasts, log_loss
from eleusis.experiments.arena.store import pack, unpack
from eleusis.experiments.reports import summary
from eleusis.experiments.reports.statistics import holm, interval, p_value
from eleusis.oracle.record_files import read_records, write_records

HOSTILE = "=1+1 </script><b>_a_ & $x$"


@pytest.fixture
def results(folder):
    shutil.copy(ROOT / "tests" / "samples" / "results_format_1.db", "run.db")
    return Results("run.db")


def test_statistics_agree_with_scipy():
    values = np.random.default_rng(1).normal(1, 3, 26)
    theirs = stats.bootstrap([values], np.mean, method="percentile").confidence_interval
    assert interval(values) == pytest.approx(tuple(theirs), abs=0.1)
    assert p_value(values) == pytest.approx(stats.ttest_1samp(values, 0).pvalue)
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert [p_value([0, 0]), p_value([2]), p_value([2] * 3)] == [1, 1, 0.25]


def test_accuracy_is_on_cards_not_yet_tried():
    made = forecasts([0.75] * 52, parse_rule("card is red"), Layout.parse("5H [2C] 6H [3C 4C]"))
    assert len(made) == 50 and accuracy(made) == 26 / 50
    assert log_loss(made) == pytest.approx((26 * -log2(0.75) + 24 * 2) / 50)


def test_a_ranking_uses_only_the_deals_that_all_have_finished(results):
    blank = results.rows(times=True)[0]
    scores = [("a", "x", 1), ("a", "y", 3), ("a", "z", 90), ("b", "x", 2), ("b", "y", 6)]
    rows = [blank | {"learner": name, "rule": rule, "score": s} for name, rule, s in scores]
    assert [(row["learner"], row["score"]) for row in summary.ranking(rows)] == [("b", 4), ("a", 2)]
    (pair,) = summary.differences(rows)
    assert [pair[key] for key in ("difference", "low", "high", "significant")] == [2, 1, 3, False]


def test_a_curve_counts_on_after_a_round_has_ended():
    seats = [{"curve": {"0": 0.5, "1": 1}}, {"curve": {"0": 0.3, "2": 0.6}}]
    found = summary.curves(seat | {"game": "g", "learner": "l"} for seat in seats)
    assert [row["accuracy"] for row in found] == [0.4, 0.65, 0.8]


def test_a_forfeited_round_pulls_a_curve_down():
    seats = [{"curve": {"0": 0.5, "1": 1}}, {"curve": {"0": 1}, "forfeit": "error"}]
    found = summary.curves(seat | {"game": "g", "learner": "l"} for seat in seats)
    assert [(row["accuracy"], row["rounds"]) for row in found] == [(0.25, 2), (0.5, 2)]


def test_keeping_silent_until_it_is_sure_does_not_lift_a_curve():
    seats = [{"curve": {"1": 1}}, {"curve": {"2": 1}}, {"curve": {}}, {"curve": {}}]
    found = summary.curves(seat | {"game": "g", "learner": "l"} for seat in seats)
    points = [(row["plays"], row["accuracy"], row["rounds"]) for row in found]
    assert points == [(1, 0.625, 4), (2, 0.75, 4)]
    assert summary.curves([{"curve": {}, "game": "g", "learner": "never guesses"}]) == []


SURE, SILENT = {"accuracy": 1.0, "log_loss": 0.0}, {"accuracy": None, "log_loss": None}
CRASHED, WORST = SILENT | {"forfeit": "error"}, -log2(1e-4)


@pytest.mark.parametrize(
    ("rounds", "expected"),
    [
        ([SURE, CRASHED, CRASHED], (1 / 3, 2 * WORST / 3)),
        ([CRASHED], (0, WORST)),
        ([SURE, SILENT], (0.75, 0.5)),
        ([SILENT, CRASHED], (None, None)),
        ([CRASHED | {"rule": "no rule"}], (None, None)),
    ],
)
def test_neither_a_crash_nor_silence_improves_a_measure(results, rounds, expected):
    blank = results.rows(times=True)[0] | {"forfeit": None}
    (ranked,) = summary.ranking([blank | one | {"repeat": n} for n, one in enumerate(rounds)])
    assert (ranked["accuracy"], ranked["log_loss"]) == pytest.approx(expected)


def test_unproved_guesses_are_counted_from_the_records(eleusis, results):
    assert not any(row["unproved"] for row in results.rows())
    row = next(row for row in results.rows() if row["learner"] == "sparc" and row["found"])
    with closing(sqlite3.connect("run.db")) as file, file:
        which = "WHERE round = ?"
        record = unpack(
            *file.execute(f"SELECT record FROM rounds {which}", [row["round"]]).fetchone()
        )
        # A wrong guess may have a depth too, and is not counted.
        record["judgements"] = [one | {"depth": 0} for one in record["judgements"]]
        file.execute(f"UPDATE rounds SET record = ? {which}", [pack(record), row["round"]])
    edited = Results("run.db")
    assert [one for one in edited.rows() if one["unproved"]] == [row | {"unproved": 1}]
    assert [one["learner"] for one in edited.ranking() if one["unproved"]] == ["sparc"]
    assert sum(int(one["unproved"]) for one in csv.DictReader(io.StringIO(edited.export()))) == 1
    assert re.search(r"^sparc .* & 0 & 1 \\\\$", edited.export("latex"), re.MULTILINE)


def test_results_of_format_1(results):
    rows = pandas.DataFrame(results.rows())
    assert len(rows) == results.finished == results.planned == 12
    for row in results.rows():
        record = results.record(row["round"])
        assert row["forfeit"] or record.scores.players[row["seat"]] == row["score"]
    means = rows.groupby(["game", "learner"]).score.mean()
    assert all(means[row["game"], row["learner"]] == row["score"] for row in results.ranking())
    assert {row["given"] for row in results.calibration() if row["learner"] == "random"} == {0.5}
    assert len(read_records(results.export("records"))) == 12


def test_exports_keep_names_as_text(eleusis, results):
    rows = json.loads(eleusis("arena", "export", "run.db", "--format", "json").out)
    assert rows == results.rows() and HOSTILE in [row["learner"] for row in rows]
    sheet = list(csv.DictReader(io.StringIO(eleusis("arena", "export", "run.db").out)))
    assert [int(row["score"]) for row in sheet] == [row["score"] for row in rows]
    assert f"'{HOSTILE}" in [row["learner"] for row in sheet]
    assert r"\_a\_ \& \$x\$" in results.export("latex")
    assert eleusis("arena", "export", "run.db", "--out", "run.db").code == 2


@pytest.mark.slow
def test_the_page_is_self_contained(eleusis, folder, results):
    ran = eleusis("arena", "report", "run.db", "--plots", "plots")
    assert ran.code == 0 and "raised an error in 4 rounds" in ran.out
    assert f"{HOSTILE} forfeited every round" in ran.out
    page = (folder / "run.html").read_text(encoding="utf-8")
    assert "</script><b>" not in page and page.count("<img") == 4
    assert all(
        link.startswith(("#", "data:")) for link in re.findall(r'(?:src|href)="(.*?)"', page)
    )
    assert (folder / "plots" / "calibration.pdf").exists()


@pytest.mark.slow
def test_any_round_replays_in_a_browser(folder, results, browser):
    (folder / "run.html").write_text(results.html(), encoding="utf-8")
    page = browser()
    page.goto((folder / "run.html").as_uri())
    row = next(row for row in results.rows() if row["learner"] == "sparc")
    page.click(f'a[data-game="{row["game"]}"][data-rule="{row["rule"]}"][data-learner="sparc"]')
    page.get_by_text(row["round"]).wait_for()
    layout = results.record(row["round"]).layout
    page.click("#last")
    assert page.locator("#table .card").count() == len(layout)
    page.click("#back")
    assert page.locator("#table .card").count() == len(layout) - 1


@pytest.mark.slow
def test_evaluate(eleusis, folder):
    record = play_round("solo", load_rule("classic/alternate_colors"), ["random"], seed=2)
    (folder / "game.json").write_text(write_records([record]))
    rows = pandas.DataFrame(evaluate_records("game.json", ["random", "sparc"]))
    coin, sparc = (rows[rows.learner == name] for name in ("random", "sparc"))
    assert list(coin.cards) == list(sparc.cards) == [move.word for _, move in record.moves]
    assert {*coin.log_loss, *coin.information} == {1} and not coin.has_rule.any()
    assert sparc.log_loss.tail(10).mean() < 0.2 and sparc.has_rule.tail(10).all()
    ran = eleusis("arena", "evaluate", "game.json", "--learners", "sparc", "--plays")
    assert f"after play {sparc[sparc.has_rule].play.min()}" in ran.out
