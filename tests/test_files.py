"""The library, users' files, and a stored sample of every format version."""

import json
from collections import Counter

import pytest
from conftest import ROOT

from eleusis import EleusisError, Layout, RuleError, compare, list_rules, load_rule, parse_rule
from eleusis.grammar.analysis.survey import survey
from eleusis.oracle import oracle
from eleusis.oracle.games import DOMINOES
from eleusis.oracle.record_files import read_records
from eleusis.oracle.records import totals
from eleusis.support.files import decode

SAMPLES = ROOT / "tests" / "samples"


def test_the_library_is_whole():
    folders = Counter(name.split("/")[0] for name in list_rules())
    assert folders == {"classic": 8, "benchmark": 26, "published": 107, "lab": 10}
    for name in list_rules():
        rule = load_rule(name)
        assert all(vars(rule.header).values()), name
        assert parse_rule(str(rule)) == rule and rule.playable(Layout()), name


@pytest.mark.parametrize("name", [n for n in list_rules() if n.startswith(("classic", "lab"))])
def test_the_classic_rules_and_our_own_are_fair(name):
    found = survey(load_rule(name))
    assert found.exact and found.fair


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("alternate_colors", "5H [6D] 6C [KS] AD"),
        ("suit_cycle", "5H [6D] 6S [KS] AC 2D 3H"),
        ("alternate_parity", "5H [KD] QC [2S] AD"),
        ("low_and_high", "7H [AD] 8C [KS] AD"),
        ("red_after_even", "4H [6C] 5D [KH] AS"),
        ("one_to_three_higher", "QH [QC 3C] 2C [AC 6C] 3D"),
        ("red_after_accepted", "5S 6D [7C 8H] 9S 2H"),
        ("remainder_names_suit", "4H [5D] 5C 6D 7H [8H] 8S"),
    ],
)
def test_the_classic_rules(name, layout):
    assert not load_rule(f"classic/{name}").contradictions(Layout.parse(layout))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_rule_file_as_people_save_it(tmp_path, encoding, newline):
    path = tmp_path / "règle à moi.txt"
    path.write_bytes(newline.join(["title: Café", "let n = 3", "card.rank > n"]).encode(encoding))
    rule = load_rule(path)
    assert (rule.header.title, str(rule)) == ("Café", "let n = 3; card.rank > n")


def test_a_missing_rule_gets_a_suggestion():
    with pytest.raises(RuleError, match="did you mean benchmark/only_aces"):
        load_rule("only_aces")


def test_rule_format_1():
    rule = load_rule(SAMPLES / "format_1.rule")
    assert (rule.header.title, rule.header.level) == ("Crowns", "medium")
    plain = "starter: card.rank < 11; card.rank < 11 and card.rank > 1 or card.suit == last.suit"
    assert compare(rule, parse_rule(plain)).verdict == "equal"


def test_record_format_1_replays_without_a_search(monkeypatch):
    monkeypatch.delattr(oracle, "compare")
    records = read_records((SAMPLES / "record_format_1.json").read_text(encoding="utf-8"))
    assert [record.game for record in records] == ["eleusis", "delfy"]
    assert totals(records) == {"dealer": 37, "enumerate": 36, "random": -26}
    assert [verdict.right for _, _, verdict in records[1].guesses] == [True]


@pytest.mark.parametrize(
    ("damage", "says"),
    [
        (lambda data: data.update(format=3), "newer format"),
        (lambda data: data.pop("kind"), "not a record"),
        (lambda data: data["rounds"][0].pop("deal"), "deal is missing"),
        (lambda data: data["rounds"][0].pop("rule"), "rule is missing"),
        (
            lambda data: data["rounds"][1]["moves"][2].pop("seat"),
            "round 2: move 3: seat is missing",
        ),
        (lambda data: data["rounds"][0].update(players="ab"), "players takes a list"),
        (lambda data: data["rounds"].append(7), "round 3: '7' is not a table"),
        (lambda data: data["rounds"][0].update(deal="AC AC"), "not the cards"),
        (lambda data: data["rounds"][0]["moves"].pop(0), "round 1: move 1: seat 1 is not to"),
        (lambda data: data["rounds"][0].update(players=["a", "a"]), "name of their own"),
        (lambda data: data["rounds"][0].update(judgements=[{"right": True}]), "do not match"),
        (lambda data: data["rounds"][1]["moves"].pop(), "not over"),
        (lambda data: data["rounds"][1].update(judgements=[]), "no verdict"),
        (lambda data: data["rounds"][1].update(rule="true"), "do not lead to its layout"),
        (lambda data: data["rounds"][0]["scores"].update(dealer=99), "do not lead to its scores"),
    ],
)
def test_damaged_records(damage, says):
    data = json.loads((SAMPLES / "record_format_1.json").read_text(encoding="utf-8"))
    damage(data)
    with pytest.raises(EleusisError, match=says):
        read_records(json.dumps(data))
    with pytest.raises(EleusisError, match=r"cut short|not a record"):
        read_records(json.dumps(data)[:500])


def test_record_format_1_of_the_other_games():
    records = read_records((SAMPLES / "record_format_1_games.json").read_text(encoding="utf-8"))
    assert [record.game for record in records] == ["solo", "express", "new-eleusis", *DOMINOES]


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        ("5♥ 6♣ [K♠] 9♦", ["utf-8", "utf-8-sig", "utf-16"]),
        ("card;verdict;who\n5♥;✓;Łukasz\n6♣;✗;李明", ["utf-8", "utf-8-sig", "utf-16"]),
        ("Fits?   card\n" + "✓       11-C\n✗       10-H\n" * 3, ["utf-8", "utf-8-sig"]),
        ("card;ok;who\n5H;yes;ÄÖÜ\n6C;no;Größe", ["utf-8", "cp1252"]),
        ("title: “Größe” – l’été\ncard.rank × 2 > 3", ["utf-8", "utf-16", "cp1252"]),
    ],
)
def test_text_in_the_encodings_that_editors_save(text, encodings):
    for encoding in encodings:
        assert decode(f"{text}\r\n\x1a".encode(encoding), "it") == f"{text}\n"


def test_what_cannot_be_read_as_text_is_refused():
    picture = (ROOT / "docs" / "calibration.png").read_bytes()
    for data in (picture, "card is red".encode("utf-16-be"), "5♥ 6♣ [K♠]".encode("utf-16-le")):
        with pytest.raises(EleusisError, match="save it as plain text in UTF-8"):
            decode(data, "it")
