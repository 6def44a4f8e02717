"""Showing how a text was read, and English and Python in commands and files."""

import json
import pickle
import re
from itertools import combinations
from pathlib import Path
from random import Random

import pytest
import reference

from eleusis import (
    Layout,
    Results,
    RuleError,
    compare,
    interpret,
    list_rules,
    load_rule,
    parse_rule,
    run_experiment,
)
from eleusis.cli import entering
from eleusis.cli.arguments import rule_entries
from eleusis.grammar.cards import DECK
from eleusis.grammar.language.english import english
from eleusis.grammar.readings import AmbiguousRule, differences, example_of, only_reading

SUITS, SUITS_RULE = "must be a different suit from the last card", "card.suit != last.suit"
PYTHON = "not mainline or card.suit != mainline[-1].suit"
TWO_WAYS, UNCLEAR = "not red or even", "close to the last number"
EXAMPLE = re.compile(r"[Aa]fter (.+), (\w+) fits and (\w+) does not\.")


def means(text, meant):
    return compare(parse_rule(text), parse_rule(meant)).verdict == "equal"


def shows_reading(output, text):
    """Our English, and an example that is true of the rule."""
    (rule,) = interpret(text)
    after, *cards = EXAMPLE.search(output).groups()
    fitting = {str(card) for card in rule.playable(Layout.parse(after))}
    return english(rule.tree) in output and [card in fitting for card in cards] == [True, False]


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(entering, "is_attended", lambda: True)


def test_the_example_of_each_library_rule_is_true_and_can_arise():
    for name in list_rules():
        rule = load_rule(name)
        layout, fits, refused = example_of(rule)
        assert reference.accepts(rule, fits, layout) if fits else rule.is_dead_end(layout), name
        assert refused and not reference.accepts(rule, refused, layout), name
        assert not rule.contradictions(layout)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("true", r"After \w+, every card fits\."),
        ("false", r"As the starter, no card fits\."),
        ("position == 1", r"After \w+, no card fits\."),
        ("starter: card is ace; true", r"As the starter, A. fits and [^A]+ does not\."),
        ("if count(king) > 3 and last is ace then card is red", EXAMPLE.pattern),
        ("if last is QS and line[-2] is 3H then card is red", EXAMPLE.pattern),
    ],
)
def test_the_example_of_an_odd_rule(text, said):
    assert re.fullmatch(said, str(example_of(parse_rule(text))))


@pytest.mark.parametrize("seed", range(10))
def test_the_differences_tell_any_two_readings_apart(seed):
    names = [name for name in list_rules() if name.startswith("benchmark/")]
    rules = list(map(load_rule, Random(seed).sample(names, 4)))
    found = differences(rules)
    for rule in rules:
        for layout, card, accepted in found[rule]:
            assert reference.accepts(rule, card, layout) == accepted
    assert all(found[a] != found[b] for a, b in combinations(rules, 2))


def test_several_readings_are_an_error_that_survives_a_worker():
    rules = [parse_rule("card is red"), parse_rule("card is hearts")]
    assert only_reading(rules[:1]) is rules[0]
    with pytest.raises(AmbiguousRule) as raised:
        only_reading(rules)
    raised.value.file = "my.rule"
    copy = pickle.loads(pickle.dumps(raised.value))
    assert copy.readings == tuple(rules) and str(copy) == str(raised.value)
    assert re.search(r"(?s)my.rule: .*2 ways.*1\. .*D fits.*2\. .*D does not fit", str(copy))


@pytest.mark.parametrize("text", [SUITS, PYTHON])
def test_check_opens_with_the_reading(eleusis, text):
    ran = eleusis("check", text)
    assert means(ran.out.splitlines()[0], SUITS_RULE)
    assert shows_reading(ran.out.partition("Depends on")[0], text)


@pytest.mark.parametrize("text", [SUITS, PYTHON])
@pytest.mark.parametrize(
    "command",
    [
        "check RULE",
        "compare RULE true",
        "compare true my.rule",
        "judge RULE 5H",
        "rules show RULE",
        "rules --rules RULE",
        "rules --rules .",
    ],
)
def test_the_reading_stays_out_of_the_data(eleusis, command, text):
    Path("my.rule").write_text(f"title: Mine\n\n{text}\n")
    ran = eleusis(*(text if word == "RULE" else word for word in command.split()), "--json")
    assert ran.code == 0 and json.loads(ran.out) and shows_reading(ran.err, text)


@pytest.mark.parametrize(
    "text", [SUITS_RULE, "\ufefftitle: Mine\r\ncard is red # so\u2028or black", "even(current)"]
)
def test_the_rule_language_and_umbc_have_no_reading_to_show(eleusis, text):
    assert "was read" not in eleusis("judge", text, "5H").err


@pytest.mark.parametrize("text", ["card.is_face", "low: int = 7\nreturn card.rank < low"])
def test_python_that_looks_like_ours_or_like_a_header(eleusis, text):
    assert "was read from Python" in eleusis("judge", text, "5H").err


def test_a_file_in_english_keeps_its_header_and_shows_as_a_rule(eleusis):
    Path("my.rule").write_text(f"title: Mine\nhint: Suits.\n\n{SUITS}\n")
    with pytest.warns(UserWarning, match="my.rule was read from English") as caught:
        rule = load_rule("my.rule")
    assert shows_reading(str(caught[0].message), SUITS) and caught[0].filename == __file__
    shown = parse_rule(eleusis("rules", "show", "my.rule").out)
    assert shown == rule and (shown.header.title, shown.header.hint) == ("Mine", "Suits.")
    with pytest.raises(RuleError):
        parse_rule(SUITS)


@pytest.mark.parametrize(
    "command", ["check", "rules --rules", "arena run --learners random --rules"]
)
@pytest.mark.parametrize("given", [TWO_WAYS, "my.rule"])
def test_with_nobody_to_ask_several_readings_are_an_error(eleusis, command, given):
    Path("my.rule").write_text(TWO_WAYS)
    ran = eleusis(*command.split(), given, typed="1\n")
    assert ran.code == 2 and not ran.out and "fits" in ran.err and "does not fit" in ran.err
    assert all(english(r.tree) in ran.err and str(r) in ran.err for r in interpret(TWO_WAYS))


def test_a_person_at_a_terminal_chooses(eleusis, terminal):
    ran = eleusis("check", TWO_WAYS, "--json", typed="3\n\n2\n")
    assert json.loads(ran.out)["rule"] == str(interpret(TWO_WAYS)[1])
    assert ran.err.count("type a number") == 2
    for typed in ("n\n", "quit\n", ""):
        ran = eleusis("judge", TWO_WAYS, "5H", typed=typed)
        assert ran.code == 2 and not ran.out and "no reading was confirmed" in ran.err


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ("alternate_colors", "did you mean classic/alternate_colors?"),
        ("clasic/alternate_colors", "did you mean classic/alternate_colors?"),
        ("classic/alternate colors", "did you mean classic/alternate_colors?"),
        ("suit-cycle", "did you mean classic/suit_cycle?"),
        ("zigzag", "did you mean published/zigzag?"),
        ("primes", "did you mean primes.rule?"),
        ("red cards.rule", ""),
        ("./red cards", ""),
        ("red/black", ""),
        ("harts", "use more words"),
        ("primes.rul", "did you mean primes.rule?"),
    ],
)
def test_a_mistyped_name_is_not_english(eleusis, given, advice):
    Path("primes.rule").write_text("card is not prime")
    ran = eleusis("check", given)
    assert ran.code == 2 and "there is no rule file or library rule" in ran.err
    assert advice in ran.err


@pytest.mark.parametrize(
    ("given", "count"),
    [
        ("if the last card is red, play a black card", 1),
        ("goes red, black, red, black", 1),
        ("card.rank in [1, 2] or card.color == 'red'", 1),
        ("card is 2, 4 or jack", 1),
        ("card is red,card is odd", 2),
        ("clasic, benchmrk", 2),
        (f"classic, {SUITS}", 2),
        (f"{SUITS}, missing.rule, lab/*", 3),
    ],
)
def test_a_list_of_rules_leaves_english_its_commas(folder, given, count):
    assert len(rule_entries([given])) == count


@pytest.mark.slow
def test_the_arena_shows_the_reading_and_stores_the_rule(eleusis):
    flags = "--learners", "random", "--game", "solo(turns=2)", "--repeats", 1, "--workers", 1
    ran = eleusis("arena", "run", "--rules", SUITS, *flags)
    assert ran.code == 0 and shows_reading(ran.err, SUITS)
    (stored,) = Results("run.db").experiment["rules"].values()
    assert means(stored, SUITS_RULE) and SUITS.encode() not in Path("run.db").read_bytes()
    settings = {"learners": "random", "rules": SUITS, "games": "solo(turns=2)", "repeats": 1}
    with pytest.warns(UserWarning, match="was read from English"):
        run_experiment(settings, "run.db", workers=1)


@pytest.mark.parametrize("flags", [("--rule", "s/my.rule"), ("--rules", "s")])
@pytest.mark.parametrize("text", [SUITS, PYTHON, TWO_WAYS, UNCLEAR, "card is 7s or blue"])
def test_a_player_sees_nothing_of_a_secret_in_a_file(eleusis, terminal, flags, text):
    Path("s").mkdir()
    Path("s/my.rule").write_text(text)
    ran = eleusis("play", "solo", *flags, typed="quit\n")
    assert "my.rule" in ran.err and "eleusis check" in ran.err
    assert ran.code == (1 if text in (SUITS, PYTHON) else 2)
    assert not re.search(r"suit|\bred|even|close|blue|fits", ran.out + ran.err)


@pytest.mark.parametrize("flag", ["--rule", "--rules"])
def test_nor_the_reading_of_one_that_is_given_as_text(eleusis, flag):
    ran = eleusis("play", "solo", flag, SUITS, typed="quit\n")
    assert "eleusis check" in ran.err and "suit" not in ran.out + ran.err


def test_a_dealer_sees_the_reading_and_confirms_what_they_type(eleusis):
    dealing = "play", "solo", "--as", "dealer", "--against", "random", "--turns", 1
    assert shows_reading(eleusis(*dealing, "--rule", SUITS).err, SUITS)
    typed = f"goes red black red black\nn\n{SUITS}\ny\n"
    ran = eleusis(*dealing, "--save", "r.json", typed=typed)
    assert shows_reading(ran.out.partition("another way")[2], SUITS)
    assert means(json.loads(Path("r.json").read_text())["rounds"][0]["rule"], SUITS_RULE)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("if last is red then card is odd", "when the last card is black, none of the rule's cond"),
        ("if card is red then last is odd", "when the card played is black, none"),
        ("if line[-2].color == last.color then card is red", "when AC is played after AC AD, for"),
        ("card.rank > {red: 3, clubs: 4}[last]", "is a spade, '{red: 3, clubs: 4}[last]' has no"),
    ],
)
def test_open_cases_in_plain_words(eleusis, text, said):
    assert said in eleusis("check", text).out


@pytest.mark.parametrize("columns", [40, 100])
@pytest.mark.parametrize("on_a_terminal", [False, True])
def test_what_check_says_can_be_pasted_back(eleusis, monkeypatch, columns, on_a_terminal):
    text = "if last is face then card.suit == last.suit and card is odd else card.rank > last.rank"
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("TTY_COMPATIBLE", str(int(on_a_terminal)))
    said = re.search(r"(?s)In English +(.*?)\nDepends", eleusis("check", text).out)[1]
    assert ("\n" in said) == on_a_terminal
    assert eleusis("compare", text, said).out.count("equal") == 1


def reader(provider, options=""):
    return "--reader", f"llm(address='{provider.address}', model='m'{options})"


@pytest.mark.slow
def test_a_models_proposal_counts_only_once_it_is_confirmed(eleusis, provider, terminal):
    near = "abs(card.rank - last.rank) <= 2"
    provider.script = ["RULE: card is near", f"I think so.\n**RULE:** `{near}`"]
    Path("my.rule").write_text(f"title: Private\n\n{UNCLEAR}")
    ran = eleusis("rules", "show", "my.rule", *reader(provider), typed="y\n")
    assert "model m proposes" in ran.err and shows_reading(ran.err, near)
    assert parse_rule(ran.out) == parse_rule(near) and "title: Private" in ran.out
    first, second = (request["messages"][-1]["content"] for request in provider.requests)
    assert first.endswith(UNCLEAR) and "Private" not in first and "cannot be read" in second
    ran = eleusis("check", UNCLEAR, *reader(provider), typed="n\n")
    assert ran.code == 2 and not ran.out


@pytest.mark.slow
@pytest.mark.parametrize("text", [UNCLEAR, "card is somewhat warm", "Rule: keep warm"])
def test_with_nobody_to_ask_a_proposal_is_only_shown(eleusis, provider, text):
    provider.script = ["RULE: card is red"]
    ran = eleusis("check", text, *reader(provider), typed="y\n")
    assert ran.code == 2 and not ran.out and "model m proposes" in ran.err


@pytest.mark.slow
def test_a_proposal_for_a_guess(eleusis, provider):
    provider.script = ["RULE: card is odd", "RULE: card is red"]
    game = "play", "solo", "--rule", "card is red", "--hand", "any", *reader(provider)
    ran = eleusis(*game, typed=f"{DECK[0]}\n{UNCLEAR}\nn\n{UNCLEAR}\ny\n")
    assert re.findall("Guess by .*", ran.out) == ["Guess by you (right): card is red"]


def test_only_what_is_not_understood_is_sent(eleusis, provider):
    Path("my.rule").write_text(UNCLEAR)
    Path("header.rule").write_text(f"titel: Private\n{UNCLEAR}")
    for given in (SUITS, SUITS_RULE, TWO_WAYS, "alternate_colors", "no.rule", "header.rule", ""):
        assert "proposes" not in eleusis("judge", given, "5H", *reader(provider)).err
    assert eleusis("play", "solo", "--rule", "my.rule", *reader(provider)).code == 2
    assert eleusis("check", UNCLEAR).code == 2 and not provider.requests


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "said"),
    [(401, "refused the key"), ("RULE: none", "no rule"), ("Hello", "nothing that can be read")],
)
def test_a_model_that_fails_leaves_the_first_message(eleusis, provider, terminal, answer, said):
    provider.script = [answer]
    ran = eleusis("check", UNCLEAR, *reader(provider))
    assert ran.code == 2 and said in ran.err and ran.err.startswith(eleusis("check", UNCLEAR).err)


@pytest.mark.parametrize(
    ("named", "said"),
    [("llm", "needs an address"), ("bayes", "name one model"), ("llm(prompt='a')", "prompt")],
)
def test_a_reader_that_is_wrongly_named(eleusis, named, said):
    ran = eleusis("check", "true", "--reader", named)
    assert ran.code == 2 and "--reader" in ran.err and said in ran.err
