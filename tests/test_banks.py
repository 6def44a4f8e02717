"""Banks of Python rules, wherever a set of rules or one rule is taken."""

import json
import warnings
from pathlib import Path
from random import Random

import pytest

from eleusis import (
    EleusisError,
    Results,
    compare,
    load_rule,
    make_solo_env,
    parse_rule,
    run_experiment,
)
from eleusis.grammar.library.banks import MOST_ROWS
from eleusis.grammar.library.sets import read_rules
from eleusis.support.errors import InputWarning

pytestmark = pytest.mark.filterwarnings("ignore:.* was read from Python")

CODE = {
    "reds": "return card.color == 'red'",
    "turns": "if not mainline:\n    return True\nreturn card.color != mainline[-1].color",
}
MEANT = {"reds": "card is red", "turns": "card.color != last.color"}
ROWS = [{"rule_id": name, "code": code} for name, code in CODE.items()]
NAMED = [{"name": name, "description": "Café ♥", "code": code} for name, code in CODE.items()]
LUCKY = {"rule_id": "lucky", "code": "x = 1\nreturn open('dice')"}


def by_lines(rows):
    return "".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows)


def bank(*rows, name="bank.jsonl"):
    Path(name).write_text(by_lines(rows), encoding="utf-8")
    return name


def same(rule, text):
    return compare(rule, parse_rule(text)).verdict == "equal"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["bank.json", "my [1] bank.JSONL"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"version": 2, "rules": NAMED}, indent=1, ensure_ascii=False),
        json.dumps(ROWS),
        by_lines([ROWS[0], "", ROWS[1]]).replace("\n", "\r\n"),
        "\n".join(json.dumps(row, indent=1) for row in ROWS),
    ],
    ids=["rules", "list", "lines", "stream"],
)
def test_every_form_gives_the_same_rules(folder, name, encoding, text):
    Path(name).write_bytes(text.encode(encoding))
    rules = read_rules([name])
    assert list(rules) == [f"{name}#reds", f"{name}#turns"]
    assert all(map(same, rules.values(), MEANT.values()))


def test_each_row_that_is_left_out_is_listed(folder):
    never = {"name": "never", "code": "return False"}
    rows = [*ROWS, LUCKY, {"name": "blank"}, {"code": 3}, '{"code": "ret', 7, never, ROWS[0]]
    with pytest.warns(InputWarning) as told:
        assert len(read_rules([bank(*rows)])) == 2
    heading, lucky, *rest = str(told[0].message).split("\n")
    assert heading == "bank.jsonl: left out 7 of 9 rows:"
    assert lucky.startswith("  row 3, lucky: line 2 of its code: ") and "open" in lucky
    assert rest == [
        "  row 4, blank: it has no code",
        "  row 5, row_5: its code is not text",
        "  row 6, row_6: line 6 of the file is not JSON: unterminated string",
        "  row 7, row_7: it is not a table of names and values",
        "  row 8, never: it allows no card as the starter",
        "  row 9, reds_2: it repeats row 1",
    ]


@pytest.mark.parametrize("code", ["card is hearts", "must be red", "card.rank > last.rank"])
def test_code_is_read_as_python_only(folder, code):
    with pytest.raises(EleusisError, match="no rule that can be used"):
        read_rules([bank({"code": code})])


def test_names_are_safe_and_distinct(folder):
    names = ["a", "a", "a_2", "../=b, c|d", 0, None, "?", "e\u0301" * 200, "लाल पत्ते"]
    rows = [{"name": name, "code": f"card.rank > {n}"} for n, name in enumerate(names)]
    with pytest.warns(InputWarning, match="row 2 has row 1's name, so it is a_3"):
        rules = read_rules([bank(*rows)])
    wanted = ["a", "a_3", "a_2", "b_c_d", "0", "row_6", "row_7", "é" * 80, "लाल_पत्ते"]
    assert list(rules) == [f"bank.jsonl#{name}" for name in wanted]
    for number, name in enumerate(rules):
        assert same(load_rule(name), f"card.rank > {number}")


def test_any_words_make_a_header_that_can_be_stored(folder):
    rng = Random(0)
    pieces = [
        "\n",
        "\r",
        "\u2028",
        "\0",
        "\ud800",
        " ",
        "#",
        "level: x",
        "card is red",
        "é",
        "\x85",
    ]
    words = ["".join(rng.choices(pieces, k=6)) for _ in range(60)]
    rows = [{"name": w, "description": w * 2000, "code": "card.rank > 3"} for w in words]
    with warnings.catch_warnings(action="ignore"):
        rules = read_rules([bank(*rows)])
    for rule in rules.values():
        stored = parse_rule(rule.file_text().encode().decode())
        assert (stored, stored.header) == (rule, rule.header)


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.jsonl", "\n", "holds no rules"),
        ("a.json", '{"rules": []}', "holds no rules"),
        ("a.json", '{"format": 1, "rounds": []}', "is not a bank"),
        ("a.json", '{"rules": [\n{"code": "True"},\n', "line 3 of the file is not JSON"),
        ("a.jsonl", "rule_id,code\n", "line 1 of the file is not JSON"),
        ("a.json", "[" * 100_000, "nests too deep"),
        ("a.json", '{"code": 1' + "0" * 5000 + "}", "number that is too long"),
        ("a.jsonl", by_lines([LUCKY]), "row 1, lucky"),
        ("a.jsonl", by_lines([ROWS[0]] * (MOST_ROWS + 1)), "at most 10,000"),
        ("b.jsonl", "", "cannot read a.jsonl"),
    ],
    ids=range(10),
)
def test_a_file_that_gives_no_rule(eleusis, name, text, reason):
    Path(name).write_text(text)
    ran = eleusis("rules", "--rules", "a" + name[1:])
    assert ran.code == 2 and reason in ran.err


def test_some_rows_and_several_banks(folder):
    bank(*ROWS, LUCKY, name="one.jsonl")
    bank(*ROWS, name="two.jsonl")
    assert list(read_rules(["*.jsonl#tu*"])) == ["one.jsonl#turns", "two.jsonl#turns"]
    with pytest.raises(EleusisError, match="did you mean turns"):
        read_rules(["one.jsonl#turn"])


def test_where_one_rule_is_wanted(eleusis):
    ran = eleusis("check", bank(*ROWS, LUCKY))
    assert ran.code == 2 and "bank of 3 rules" in ran.err and "bank.jsonl#reds" in ran.err
    assert eleusis("compare", "bank.jsonl#reds", "card is red").out.startswith("equal")
    assert "bank.jsonl#lucky, line 2" in eleusis("check", "bank.jsonl#lucky").err
    assert same(load_rule(Path(bank(ROWS[0]))), "card is red")
    assert eleusis("check", "card is red # as in bank.jsonl").code == 0


@pytest.mark.parametrize(
    "command",
    [
        "rules --rules",
        "play solo --rules",
        *(
            pytest.param(command, marks=pytest.mark.slow)
            for command in (
                "match delfy --players random,random,random --rules",
                "benchmark --learner random --deals 1 --workers 1 --rules",
                "arena run --learners random --repeats 1 --workers 1 --out run.db --rules",
                "sheets",
            )
        ),
    ],
)
def test_a_command_lists_what_it_left_out_once(eleusis, command):
    ran = eleusis(*command.split(), bank(*ROWS, LUCKY), typed="quit\n")
    assert "Error" not in ran.err and ran.err.count("row 3, lucky") == 1


def test_the_environment_takes_banks(folder):
    with pytest.warns(InputWarning, match="row 3, lucky"):
        env = make_solo_env(rules=bank(*ROWS, LUCKY), candidates=["bank.jsonl", "card is odd"])
    assert list(env.action_space.nvec) == [52, 4]


@pytest.mark.slow
def test_a_run_resumes_and_outlives_its_bank(eleusis, folder):
    (folder / "study").mkdir()
    toml = folder / "study" / "run.toml"
    toml.write_text('learners = "random"\nrules = "bank.jsonl"\nrepeats = 1\n')
    bank(ROWS[0], name="study/bank.jsonl")
    (first,) = run_experiment(toml, "run.db", workers=1).rows()

    bank(*reversed(ROWS), name="study/bank.jsonl")
    rows = run_experiment(toml, "run.db", workers=1).rows()
    assert {row["rule"] for row in rows} == {"bank.jsonl#reds", "bank.jsonl#turns"}
    assert first in rows

    bank({"rule_id": "reds", "code": "card.rank > 3"}, ROWS[1], name="study/bank.jsonl")
    with pytest.raises(EleusisError, match="--update"):
        run_experiment(toml, "run.db", workers=1)

    Path("study/bank.jsonl").unlink()
    assert eleusis("arena", "report", "run.db").code == 0
    assert same(parse_rule(str(Results("run.db").record(first["round"]).rule)), "card is red")


@pytest.mark.parametrize(("name", "key"), [("out.json", "name"), ("out.jsonl", "rule_id")])
def test_a_set_is_written_as_a_bank(eleusis, name, key):
    ran = eleusis("rules", "--rules", "classic", "--bank", name)
    assert ran.code == 0 and "Left out classic/red_after_accepted" in ran.err
    text = Path(name).read_text()
    rows = json.loads(text)["rules"] if key == "name" else list(map(json.loads, text.splitlines()))
    assert len(rows) == 7 and rows[0][key] == "classic_alternate_colors"
    for given, rule in read_rules([name]).items():
        original = load_rule(given.replace(f"{name}#classic_", "classic/"))
        assert compare(rule, original).verdict == "equal"

    assert eleusis("rules", "--rules", "lab", "--bank", name).code == 2
    assert Path(name).read_text() == text


@pytest.mark.parametrize(("rules", "name"), [("lab/say_sorry", "out.json"), ("lab", "out.csv")])
def test_no_bank_is_written_with_an_error(eleusis, rules, name):
    assert eleusis("rules", "--rules", rules, "--bank", name).code == 2
    assert not Path(name).exists()


def test_a_name_that_is_not_found_may_stand_on_a_broken_line(folder):
    bank(ROWS[0], '{"rule_id": "up", "code": "card.rank > 7",}')
    with pytest.raises(EleusisError, match=r"called 'up' \(line 2 of the file is not JSON"):
        load_rule("bank.jsonl#up")
