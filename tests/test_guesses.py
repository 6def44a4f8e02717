"""Guesses in English and Python, by every kind of player, and what is kept of them."""

import json
import sys
from pathlib import Path

import pytest
from providers import read_guess, read_move
from test_readings import PYTHON, SUITS, SUITS_RULE, TWO_WAYS, UNCLEAR, means, shows_reading

from eleusis import (
    Card,
    Guess,
    Layout,
    Play,
    Player,
    RuleError,
    interpret,
    make_solo_env,
    parse_rule,
    play_round,
    run_experiment,
)
from eleusis.grammar import translations
from eleusis.oracle.games import deal_round
from eleusis.oracle.oracle import Oracle
from eleusis.oracle.record_files import read_records, write_records

SECRET = parse_rule(SUITS_RULE)
COLOURS = "goes red black red black"


class Guesser(Player):
    """Makes its guesses in turn. With a `second_thought`, that is its answer to any reading."""

    def __init__(self, *guesses, second_thought=...):
        self.guesses, self.second_thought, self.told = list(guesses), second_thought, []

    def move(self, view, legal):
        guesses = view.may_guess and self.guesses
        return legal[0].with_guess(self.guesses.pop(0)) if guesses else legal[0]

    def confirm_guess(self, guess, readings, message):
        self.told.append((guess, list(readings), message))
        return guess if self.second_thought is ... else self.second_thought


def solo(learner, turns=4):
    settings = {"learners": learner, "rules": SUITS_RULE, "games": f"solo(turns={turns})"}
    return run_experiment(settings | {"repeats": 1, "practice": False}, "run.db", workers=1)


def test_the_oracle_judges_a_reading_and_never_one_of_several():
    oracle, layout = Oracle(SECRET), Layout.parse("5H")
    verdicts = [oracle.judge(guess, layout).right for guess in (SUITS, PYTHON, COLOURS)]
    assert verdicts == [True, True, False]
    for reading in interpret(TWO_WAYS):
        with pytest.raises(RuleError, match="2 ways"):
            Oracle(reading).judge(TWO_WAYS, layout)


@pytest.mark.parametrize("guess", [TWO_WAYS, UNCLEAR])
def test_a_guess_in_doubt_leaves_the_round_as_it_was(guess):
    played = deal_round("solo", SECRET, 1, 0, {})
    before = played.view(0)
    with pytest.raises(RuleError):
        played.apply(0, Play(before.hand[0], guess))
    assert played.view(0) == before and not played.moves and not played.judgements
    played.apply(0, Play(before.hand[0], COLOURS))
    assert played.view(0).wrong_guesses == (str(*interpret(COLOURS)),)


@pytest.mark.parametrize("text", [SUITS, PYTHON])
@pytest.mark.parametrize("game", ["solo", "express", "delfy"])
def test_a_record_holds_the_rule_and_replays_without_a_reader(monkeypatch, game, text):
    player = Guesser(text)
    table, options = [player, "random"][: 1 + (game != "solo")], {"guesses": True}
    record = play_round(game, SECRET, table, options={} if game == "express" else options)
    ((guess, readings, message),) = player.told
    assert guess == text and readings == interpret(text) and shows_reading(message, text)
    assert (0, str(readings[0]), (True, None)) in record.guesses
    translations.stored_form.cache_clear()
    monkeypatch.delattr(translations, "interpretation_of")
    assert read_records(write_records([record])) == [record]


def test_an_old_records_guess_in_words_keeps_its_verdict():
    record = play_round("solo", SECRET, [Guesser("card is red")], options={"turns": 1})
    for words in (SUITS, TWO_WAYS, UNCLEAR):
        (old,) = read_records(write_records([record]).replace("card is red", words))
        assert old.guesses == [(0, words, (False, None))] and old.scores == record.scores


def test_a_guess_in_the_rule_language_is_kept_as_written_and_not_asked_about():
    player = Guesser("CARD.suit ≠ last.suit")
    assert play_round("solo", SECRET, [player]).guesses[0][1] == "CARD.suit ≠ last.suit"
    assert not player.told


@pytest.mark.parametrize(("text", "count"), [(TWO_WAYS, 2), (UNCLEAR, 0), (COLOURS, 1)])
def test_a_player_may_withdraw_a_guess_or_change_it(text, count):
    assert not play_round("solo", SECRET, [Guesser(text, second_thought=None)]).guesses
    player = Guesser(text, second_thought=SECRET)
    assert play_round("solo", SECRET, [player]).scores.players == (30,)
    assert len(player.told[0][1]) == count
    with pytest.raises(RuleError, match="2 ways"):
        play_round("solo", SECRET, [Guesser(text, second_thought=TWO_WAYS)])


def test_a_person_confirms_english_before_it_counts(eleusis):
    typed = ["2C", COLOURS, "n", UNCLEAR, TWO_WAYS, "n", TWO_WAYS, "2", "3C", SUITS, "", "y"]
    game = "play", "solo", "--rule", SUITS_RULE, "--hand", "any", "--save", "r.json"
    ran = eleusis(*game, typed="\n".join(typed) + "\n")
    assert ran.code == 0 and shows_reading(ran.out.partition("another way")[0], COLOURS)
    (record,) = read_records(Path("r.json").read_text())
    meant = [(str(interpret(TWO_WAYS)[1]), False), (str(*interpret(SUITS)), True)]
    assert [(text, verdict.right) for _, text, verdict in record.guesses] == meant


def test_a_person_sees_the_reading_of_python(eleusis):
    ran = eleusis("play", "solo", "--rule", SUITS_RULE, "--hand", "any", typed=f"2C\n{PYTHON}\n")
    assert shows_reading(ran.out, PYTHON) and "Guess by you (right)" in ran.out


PROGRAM = """
import json, sys
guesses, answers = json.load(open("script.json"))
for line in sys.stdin:
    asked = json.loads(line)
    reply = {"protocol": 1} if asked["type"] == "hello" else {}
    if asked["type"] == "move":
        reply = asked["legal"][0] | {"guess": guesses.pop(0)}
    if asked["type"] == "confirm guess":
        print(line, end="", file=open("told.jsonl", "a"), flush=True)
        reply = answers.pop(0)
    print(json.dumps(reply | {"id": asked["id"]}), flush=True)
"""


def program(guesses, answers):
    Path("mine.py").write_text(PROGRAM)
    Path("script.json").write_text(json.dumps([guesses, answers]))
    return f'program:"{sys.executable}" mine.py'


@pytest.mark.slow
def test_a_program_is_told_and_may_answer(folder):
    answers = [{"guess": None}, {"guess": "card is red"}, {}]
    results = solo(program([UNCLEAR, TWO_WAYS, COLOURS, SUITS], answers))
    (row,) = results.rows()
    assert (row["wrong_guesses"], row["forfeit"]) == (2, None) and row["found"]
    assert (
        means(row["hypothesis"], SUITS_RULE) and SUITS.encode() not in Path("run.db").read_bytes()
    )
    told = list(map(json.loads, Path("told.jsonl").read_text().splitlines()))
    assert [len(one["readings"]) for one in told] == [0, 2, 1]
    assert shows_reading(told[2]["message"], COLOURS)


@pytest.mark.slow
@pytest.mark.parametrize(("answer", "fault"), [({}, "illegal"), ({"guess": 1}, "protocol")])
def test_a_program_that_stands_by_a_guess_in_doubt_forfeits(folder, answer, fault):
    results = solo(program([TWO_WAYS], [answer]))
    (row,) = results.rows()
    assert row["forfeit"] == fault and not results.record(row["round"]).guesses


@pytest.mark.slow
def test_a_class_in_the_arena_chooses_a_reading(folder):
    Path("my.py").write_text(
        "from eleusis import Play, Player\n"
        "class Mine(Player):\n"
        f"    def move(self, view, legal): return Play(view.hand[0], {TWO_WAYS!r})\n"
        "    def confirm_guess(self, guess, readings, message): return readings[1]\n"
    )
    assert solo("my.py", turns=1).rows()[0]["hypothesis"] == str(interpret(TWO_WAYS)[1])


@pytest.mark.slow
def test_a_language_model_is_told_how_it_was_read(provider, folder):
    guesses = [TWO_WAYS, UNCLEAR, COLOURS, "none", f"\n```python\n{PYTHON}\n```"]
    provider.script = [f"MOVE: CARD\nGUESS: {guess}" for guess in guesses]
    (row,) = solo(f"llm(address='{provider.address}', model='m')").rows()
    assert (row["unreadable"], row["wrong_guesses"]) == (2, 1) and row["found"]
    said = [request["messages"][-1]["content"] for request in provider.requests]
    assert "in Python or in plain English" in said[0] and "2 ways" in said[1]
    assert "did not count" in said[2] and shows_reading(said[3], COLOURS)
    assert "Your last guess" not in said[4]


@pytest.mark.parametrize(
    ("guess", "meant"),
    [
        ('card.color == "red"', "card is red"),
        ("`'red' == card.color or card.suit == 'clubs'`.", "card is not spades"),
        (f'"{SUITS}."', SUITS_RULE),
        ("card is red\nGood luck!", "card is red"),
        ("card is red\nor card is clubs\n\nGood luck!", "card is not spades"),
        ("if not mainline: return True\nreturn card.suit != mainline[-1].suit", SUITS_RULE),
        ("```py\nif card.rank > 10:\n    return True\n\nreturn False\n```\nSo.", "card is face"),
        ("```card is red```", "card is red"),
    ],
)
def test_guesses_as_models_write_them(guess, meant):
    legal = [Play(Card.parse(card)) for card in ("2C", "5H")]
    for reply in (f"MOVE: 5H\nGUESS: {guess}", f"1. **GUESS:** {guess}\n2. **MOVE:** 5H\nBye"):
        assert read_move(reply, legal) == legal[1] and means(read_guess(reply), meant)


@pytest.mark.parametrize("guess", [f"{SUITS}\nunless it snows", f"{PYTHON}\nand snows(card)"])
def test_half_of_a_models_guess_is_not_taken_for_all(guess):
    with pytest.raises(RuleError):
        read_guess(f"GUESS: {guess}")


def test_induce_takes_a_players_english(eleusis):
    Path("my.py").write_text(
        "from eleusis import Guess, Player\n"
        "class Mine(Player):\n"
        f"    def move(self, view, legal): return {Guess(SUITS)!r}\n"
    )
    ran = eleusis("induce", "5H 6C [7C]", "--learner", "my.py", "--json")
    assert means(json.loads(ran.out)["hypotheses"][0]["rule"], SUITS_RULE)


def test_gymnasium():
    with pytest.warns(UserWarning, match="was read from English"):
        env = make_solo_env(rules=SUITS)
    env.reset(seed=1)

    def step(guess):
        seen, reward, *_, told = env.step({"card": 0, "guess": guess})
        return seen["wrong_guesses"], reward, told["unreadable"], told["reading"]

    wrong, _, unreadable, reading = step(TWO_WAYS)
    assert not wrong and "2 ways" in unreadable and not reading
    wrong, _, unreadable, reading = step(COLOURS)
    assert wrong == 1 and not unreadable and shows_reading(reading, COLOURS)
    assert step(PYTHON)[:2] == (1, 26)
