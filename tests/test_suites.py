"""Families, and the frozen suite: its data, its names and its benchmark."""

import json
from collections import Counter, defaultdict
from hashlib import sha256, shake_128
from itertools import combinations, product
from statistics import fmean

import pytest
from conftest import ROOT
from leaks import leaks

from eleusis import EleusisError, Layout, compare, list_rules, load_rule, parse_rule
from eleusis.experiments.benchmark import suite_rules
from eleusis.grammar.cards import DECK
from eleusis.grammar.language.header import LEVELS
from eleusis.grammar.library import families, suites
from eleusis.grammar.library.families import FAMILIES, families_of
from eleusis.grammar.library.sets import read_rules

TEXT = (ROOT / "grammar" / "library" / "lab-1.tsv").read_text(encoding="utf-8")
ROWS = suites.rows_in(TEXT)
FIRST_TEST = next(row for row in ROWS if row.split == "test")

# People compare scores on lab-1 across releases. If a test of these fails, undo the change;
# other rules are another suite.
DATA_DIGEST = "bbc2328bdd1f862525d7eaed70035147d62a06971ae097320e5bff852114eefe"
MEANING_DIGEST = "aad090c163e7debbdb7d563438f1269ee8035e814d48fb548d666f406c52140b"

KNOWER = """
from eleusis import Hypothesis, Learner, parse_rule

class Knower(Learner):
    def hypotheses(self, layout, count=5):
        return [Hypothesis(parse_rule({rule!r}), 1.0)]
"""


def verdicts(rule):
    """What it allows at each turn of some games, whose cards owe nothing to the rule's wording."""
    machine, states = rule.machine, []
    for game in range(3):
        layout = Layout()
        for byte in shake_128(bytes([game])).digest(30):
            states.append(machine.state(layout))
            choices = DECK if layout.line else rule.playable(layout)
            card = choices[byte % len(choices)]
            layout = layout.play(card, rule.accepts(card, layout))
    return tuple(map(machine.mask, states))


@pytest.fixture(scope="module")
def meanings():
    return {name: verdicts(rule) for name, rule in read_rules(["lab-1"]).items()}


def test_the_data_is_frozen():
    assert sha256(TEXT.encode()).hexdigest() == DATA_DIGEST
    assert suites.suite_text(ROWS) == TEXT


@pytest.mark.slow
def test_the_meaning_is_frozen(meanings):
    assert sha256(repr(meanings).encode()).hexdigest() == MEANING_DIGEST


@pytest.mark.slow
def test_no_rule_equals_another_or_one_of_the_library(meanings):
    alike = defaultdict(list)
    for name, meaning in meanings.items():
        alike[meaning].append(name)
    for name in list_rules():
        if (meaning := verdicts(load_rule(name))) in alike:
            alike[meaning].append(name)
    for names in alike.values():
        for a, b in combinations(names, 2):
            if a in meanings:
                assert compare(load_rule(a), load_rule(b)).verdict == "different", (a, b)


@pytest.mark.slow
def test_no_training_rule_is_a_right_guess_for_a_test_rule():
    assert not leaks(read_rules(["lab-1/train"]), read_rules(["lab-1/test"]))


@pytest.mark.parametrize(
    ("guess", "secret", "is_leak"),
    [
        ("card.suit == last.suit", "card is diamonds", True),
        ("card is diamonds", "card.suit == last.suit", True),
        ("if any(queen) then card is red else card is even", "card is red", True),
        ("card is red", "if any(queen) then card is red else card is even", True),
        ("line repeats [red, black] from starter", "card.color != last.color", True),
        ("card.color == last.color", "card.color != last.color", False),
        ("line repeats [red, red, black]", "line repeats [red, red, red, black]", False),
        ("card is red", "if previous is accepted then card is red else card is even", False),
    ],
)
def test_the_search_for_leaks(guess, secret, is_leak):
    assert bool(leaks({"guess": parse_rule(guess)}, {"secret": parse_rule(secret)})) == is_leak


@pytest.mark.parametrize(("split", "size"), [("train", 2000), ("test", 500)])
def test_every_prefix_is_balanced(split, size):
    rows = [row for row in ROWS if row.split == split]
    cells = Counter(dict.fromkeys(product(LEVELS, FAMILIES), 0))
    for number, row in enumerate(rows, 1):
        assert row.name == f"lab-1/{split}/{number:04}_{row.level}_{row.family}"
        cells[row.level, row.family] += 1
        assert max(cells.values()) - min(cells.values()) <= 1
    assert Counter(row.family for row in rows) == dict.fromkeys(FAMILIES, size // len(FAMILIES))


def test_a_newer_format_is_refused():
    with pytest.raises(EleusisError, match="format: 1, not format: 2"):
        suites.rows_in(TEXT.replace("format: 1", "format: 2"))


@pytest.mark.parametrize(
    ("text", "family"),
    [
        ("anything", "card"),
        ("if card is red then card is even else card is odd", "card"),
        ("starter: card is red\ncard is even", "card"),
        ("card.rank > last.rank unless card is face", "last"),
        ("not mainline or card.color != mainline[-1].color", "last"),
        ("if last is red then card.rank > last.rank", "condition"),
        ("last is red or card is even", "condition"),
        ("{clubs: card is red, else: card is even}[last]", "condition"),
        ("line repeats [red, red, black]", "position"),
        ("if position is even then card.suit == last.suit", "position"),
        ("card.suit != line[-2].suit", "history"),
        ("card.suit != starter.suit", "history"),
        ("if position is even then count(red) is odd", "history"),
        ("if previous is accepted then card is red", "history"),
    ],
)
def test_families(text, family):
    assert families_of({"mine": parse_rule(text)}) == {"mine": family}


def test_a_suite_keeps_its_families_and_hints_whatever_the_code_says(monkeypatch):
    monkeypatch.setattr(families, "family_of", lambda _: "other")
    rule = load_rule(FIRST_TEST.name)
    found = families_of({FIRST_TEST.name: rule, "copy": rule})
    assert found == {FIRST_TEST.name: FIRST_TEST.family, "copy": "other"}
    assert suites.suite_rule(FIRST_TEST._replace(hint="As stored.")).header.hint == "As stored."


def test_a_bank_keeps_its_families(folder):
    rows = [{"rule_id": "a", "family": "static"}, {"rule_id": "b"}, {"rule_id": "c", "family": []}]
    lines = [json.dumps(row | {"code": "card.color == 'red'"}) for row in rows]
    (folder / "bank.jsonl").write_text("\n".join(lines))
    assert list(families_of(read_rules(["bank.jsonl"])).values()) == ["static", "card", "card"]


@pytest.mark.parametrize(
    ("pattern", "wanted"),
    [
        ("lab-1", {}),
        ("lab-1/train", {"split": "train"}),
        ("lab-1/test/", {"split": "test"}),
        ("lab-1/test/*", {"split": "test"}),
        ("lab-1/test/*_hard_*", {"split": "test", "level": "hard"}),
        ("lab-1/*_position", {"family": "position"}),
        ("lab-1/train/*_easy_last", {"split": "train", "level": "easy", "family": "last"}),
    ],
)
def test_patterns(pattern, wanted):
    names = [row.name for row in ROWS if wanted.items() <= row._asdict().items()]
    assert suites.suite_names(pattern) == names


def test_only_what_is_asked_for_is_parsed(monkeypatch):
    parsed = []
    monkeypatch.setattr(suites, "parse_rule", lambda text: parsed.append(text) or parse_rule(text))
    monkeypatch.setattr("eleusis.grammar.library.suite_rule", suites.suite_rule.__wrapped__)
    assert not any(name.startswith("lab-1") for name in [*list_rules(), *read_rules(["*", "lab*"])])
    assert len(read_rules(["lab-1/test/000?_*"])) == len(parsed) == 9


def test_one_rule_by_its_name(eleusis):
    assert load_rule(FIRST_TEST.name) == parse_rule(FIRST_TEST.text)
    assert eleusis("check", FIRST_TEST.name).code == 0
    shown = parse_rule(eleusis("rules", "show", FIRST_TEST.name).out)
    assert shown.header.level == FIRST_TEST.level
    assert shown.header.hint == FIRST_TEST.hint


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ("lab1", "did you mean lab-1?"),
        ("Lab_1/test", "did you mean lab-1/test?"),
        ("lab-1/training", "did you mean lab-1/train?"),
        ("lab-1/test/easy", "did you mean lab-1/test/*_easy_*?"),
        ("lab-1/history", "did you mean lab-1/*_history?"),
        ("lab-1/test/1", f"did you mean {FIRST_TEST.name}?"),
        ("lab-1/test/501", f"names such as {FIRST_TEST.name}"),
        ("lab-1/valid", "lab-1 has lab-1/train and lab-1/test"),
        ("lab-2/test", "the frozen suites are: lab-1"),
    ],
)
def test_near_misses(eleusis, given, advice):
    for ran in eleusis("rules", "--rules", given), eleusis("check", given):
        assert ran.code == 2
        assert advice in " ".join(ran.err.split())


def test_a_set_where_one_rule_is_wanted(eleusis):
    ran = eleusis("check", "lab-1/test")
    assert ran.code == 2
    assert "500 rules" in ran.err
    assert FIRST_TEST.name in ran.err


@pytest.mark.slow
def test_the_benchmark_takes_the_test_rules():
    assert list(suite_rules("lab-1", 0, "*")) == [row.name for row in ROWS if row.split == "test"]
    assert len(suite_rules("lab-1", 0, "*_card")) == 100
    assert suite_rules("lab-1", 0, "hard") == read_rules(["lab-1/test"], level="hard")
    assert not suite_rules("lab-1", 0, "lab-1/train/0001_*")


@pytest.mark.slow
def test_the_benchmark_breaks_its_score_down(eleusis, folder):
    known = suites.suite_row(suites.suite_names("lab-1/test/0002_*")[0]).text
    (folder / "knower.py").write_text(KNOWER.format(rule=known))
    options = ["--learner", "knower.py:Knower", "--deals", 1, "--turns", 3, "--workers", 1]
    command = ["benchmark", "--suite", "lab-1", "--rules", "000[1-4]_*", *options, "--out", "a.db"]
    result = json.loads(eleusis(*command, "--json").out)
    assert {deal["score"] > 0 for deal in result["deals"]} == {True, False}
    printed = eleusis(*command).out
    for key in "family", "level":
        scores = defaultdict(list)
        for deal in result["deals"]:
            scores[getattr(suites.suite_row(deal["rule"]), key)].append(deal["score"])
        means = {group: fmean(some) for group, some in scores.items()}
        assert {group[key]: group["mean_score"] for group in result[f"by_{key}"]} == means
        for group, mean in means.items():
            shown = [group, str(len(scores[group])), f"{mean:.2f}"]
            assert shown in [line.split()[:3] for line in printed.splitlines()]
    assert "our learners' own grammar" in result["caveat"]
    assert result["caveat"] in printed
