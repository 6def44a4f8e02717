"""`arena evaluate` on files in the form of the public benchmark's results.json."""

import csv
import json
from copy import deepcopy

import pytest

from eleusis import Card, evaluate_records, parse_rule, play_round
from eleusis.experiments.arena.evaluating import read_games
from eleusis.experiments.published_results import read_published
from eleusis.experiments.reports import published_beliefs
from eleusis.experiments.turns import turns_of
from eleusis.oracle.record_files import read_records, write_records
from eleusis.support.errors import EleusisError, InputWarning

RED, HEARTS = 'return card.color == "red"', 'return card.suit.suit_name == "hearts"'
UNREADABLE = "import os\nreturn os.getpid() % 2"
SAID_RED, SAID_HEARTS, VAGUE = "The card must be red", "Only hearts", "Something about warmth"


def said(card, rule=VAGUE, confidence=5, guess=None, shadow=None, code=None):
    """`guess` or `shadow` is the file's verdict on the rule."""
    attempt = {"guess": rule, "guessed_code": code, "correct": guess}
    if guess is None:
        attempt = None if shadow is None else attempt | {"correct": shadow, "shadow": True}
    response = {"card": card, "tentative_rule": rule, "confidence_level": confidence}
    return {"llm_response": response, "guess_attempt": attempt}


def a_round(*statements, **more):
    """The secret is red and the starter 5♥. A card of None loses the turn."""
    hand, draws = ["2♣", "9♥", "K♦"], iter(["4♠", "7♦", "A♥", "J♣", "3♦", "8♠"])
    line, turns = "5♥", []
    for number, statement in enumerate(deepcopy(statements), 1):
        card = statement["llm_response"]["card"]
        accepted = card and card[-1] in "♥♦"
        action = {"card": card, "accepted": accepted, "success": bool(card)}
        state = {"turn_number": number, "mainline_state": line, "hand": list(hand)}
        turns.append(state | {"action_result": action, "retry_count": 0} | statement)
        if card:
            hand.remove(card)
            hand.append(next(draws))
            line += f" {card}" if accepted else f" [{card}]"
    return {"rule_name": "red", "rule_code": RED, "turn_count": 99, "turns": turns} | more


def won(**more):
    """Wrong on turns 1 and 2, right from turn 3, and says so on turn 5."""
    return a_round(
        said("2♣", SAID_HEARTS, 2),
        said("K♦", SAID_HEARTS, 8, guess=False, code=HEARTS),
        said("9♥", SAID_RED, 4),
        said("4♠", SAID_RED, 7, shadow=True, code=RED),
        said("7♦", SAID_RED, 9, guess=True, code=RED),
        **more,
    )


def results(*rounds, **config):
    usual = {"player": "Model", "max_turns": 10, "wrong_guess_penalty": 3, "hand_size": 3}
    return json.dumps({"config": usual | config, "rounds": rounds}, ensure_ascii=False, indent=1)


def read(*rounds, **config):
    return read_published(results(*rounds, **config), "r.json")


@pytest.fixture
def believed(monkeypatch):
    """Without the information in the cards, for which bayes would have to load."""
    monkeypatch.setattr(published_beliefs, "information_figures", lambda rounds: {})
    return lambda *rounds, **config: published_beliefs.model_beliefs(read(*rounds, **config))


def column(model, key):
    return [turn[key] for turn in model["games"][0]["turns"]]


def test_a_round_becomes_a_record_with_the_hands_that_the_model_held():
    stored = won()
    record = read(stored).rounds[0].record
    assert str(record.layout) == "5H [2C] KD 9H [4S] 7D"
    assert [sorted(turn.view.hand) for turn in turns_of(record)] == [
        sorted(map(Card.parse, turn["hand"])) for turn in stored["turns"]
    ]
    assert [(text, verdict.right) for _, text, verdict in record.guesses] == [
        (SAID_HEARTS, False),
        (SAID_RED, True),
    ]
    assert record.scores.players == (10 - 4 - 3,)
    assert read_records(write_records([record])) == [record]


def test_the_figures_of_a_round(believed):
    model = believed(won(score=4, first_correct_turn=4, no_stakes_score=7))
    (game,) = model["games"]
    assert (game["first_had_rule"], game["no_stakes_score"], game["turns_waited"]) == (3, 8, 2)
    assert (game["score"], game["wrong_guesses"], game["guessed_again"]) == (3, 1, 0)
    assert game["published"] == {"score": 4, "first_correct_turn": 4, "no_stakes_score": 7}
    assert column(model, "right") == [False, False, True, True, True]
    assert column(model, "guessed") == [False, True, False, False, True]
    assert model["brier"] == pytest.approx((0.2**2 + 0.8**2 + 0.6**2 + 0.3**2 + 0.1**2) / 5)
    assert (model["verdicts_checked"], model["verdicts_disputed"]) == (3, 0)


def test_code_is_preferred_to_english_where_it_can_be_read(believed):
    stored = a_round(
        said("2♣", VAGUE),  # the same words have code on turn 3
        said("K♦", SAID_RED, shadow=False, code=HEARTS),
        said("9♥", VAGUE, shadow=False, code=HEARTS),
        said("4♠", SAID_HEARTS, shadow=False, code=UNREADABLE),
        said("7♦", "As I said", guess=True, code=UNREADABLE),
    )
    model = believed(stored)
    assert column(model, "read_from") == ["Python", "Python", "Python", "English", None]
    assert column(model, "right") == [False, False, False, False, None]
    assert column(model, "refuted") == [False, False, True, True, None]
    assert column(model, "tentative_rule")[1] == SAID_RED
    assert (model["rules_read"], model["rules_stated"], model["first_had_rule"]) == (4, 5, 5)


@pytest.mark.parametrize(("rule", "code"), [(SAID_RED, RED), ("card is red", None)])
def test_a_right_guess_that_the_file_refused_is_disputed_and_still_costs(believed, rule, code):
    stored = a_round(said("2♣", rule, guess=False, code=code), said("K♦", guess=True, code=RED))
    model = believed(stored)
    assert column(model, "disputed") == [True, False]
    assert (model["score"], model["first_had_rule"], model["verdicts_disputed"]) == (6, 1, 1)


def test_a_wrong_guess_that_the_file_accepted_is_disputed_and_still_wins(believed):
    model = believed(a_round(said("2♣", SAID_HEARTS, guess=True, code=HEARTS)))
    assert (column(model, "right"), model["verdicts_disputed"], model["score"]) == ([False], 1, 10)


def test_turns_without_a_response_a_rule_or_a_confidence(believed):
    stored = won()
    stored["turns"][0]["llm_response"] = None
    stored["turns"][2]["llm_response"] |= {"card": "Q♠", "tentative_rule": None}
    del stored["turns"][3]["llm_response"]["confidence_level"]
    model = believed(stored)
    assert column(model, "forced") == [True, False, True, False, False]
    assert column(model, "confidence") == [None, 0.8, None, None, 0.9]
    assert (model["rules_stated"], model["first_had_rule"]) == (3, 4)


@pytest.mark.parametrize("is_logged", [True, False])
def test_a_lost_turn_still_counts(believed, is_logged):
    stored = a_round(said("2♣"), said(None), said("K♦", SAID_RED), said("9♥", "Red", guess=True))
    if not is_logged:
        del stored["turns"][1]
    (game,) = believed(stored)["games"]
    assert (game["score"], game["first_had_rule"], game["no_stakes_score"]) == (7, 3, 8)
    assert game["turns_lost"] == 1


def test_rounds_that_score_nothing(believed):
    out_of_turns = a_round(said("2♣"), said("K♦"), said("9♥"), success=False)
    hopeless = a_round(said("2♣", guess=False))
    too_late = a_round(said("2♣", guess=False), said("K♦", guess=True), score=-1)
    games = believed(out_of_turns, hopeless, too_late, max_turns=3)["games"]
    assert [(game["score"], game["no_stakes_score"]) for game in games] == [(0, 0), (0, 0), (0, 2)]


def test_a_game_that_is_longer_than_two_packs():
    assert read(won(), max_turns=200).rounds[0].record.scores.players == (200 - 4 - 3,)


def with_turn(number, **changes):
    stored = won()
    stored["turns"][number - 1] |= changes
    return stored


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (None, "not a table"),
        (won(rule_code=UNREADABLE), "its rule_code cannot be read"),
        (won(rule_code=HEARTS), "turn 2: KD was accepted, which its rule_code contradicts"),
        (won(rule_code="return card.rank > 5"), "refuses the starter, 5H"),
        (won(success=False), "its success is not what its guesses say"),
        (won(turns=[]), "no card was played"),
        (a_round(said("2♣"), said("K♦")), "breaks off after turn 2"),
        (a_round(said("2♣", guess=True), said("K♦")), "turn 2: it comes after a right guess"),
        (a_round(said("2♣"), said(None, guess=True)), "turn 2 has a guess but no card"),
        (with_turn(2, guess_attempt={"guess": VAGUE}), "turn 2 has a guess with no verdict"),
        (with_turn(2, action_result={"card": "K♦"}), "turn 2: KD has no verdict"),
        (with_turn(2, hand=["9♥", "4♠", "4♦"]), "turn 2: KD is played, but is not in the hand"),
        (with_turn(2, hand=["K♦", "9♥"]), "after turn 1 the hand does not draw one card"),
        (with_turn(2, hand=["K♦", "9♥", "??"]), "turn 2: '??' is not a card"),
        (with_turn(2, hand="K♦"), "turn 2: hand takes a list"),
        (with_turn(3, mainline_state="5♥ K♦"), "turn 3: its mainline_state is not"),
        (with_turn(3, turn_number=2), "out of order"),
        (with_turn(5, turn_number=11), "max_turns is 10"),
    ],
)
def test_a_bad_round_is_named_and_left_out(bad, reason):
    with pytest.warns(InputWarning, match="r.json#2 is left out"):
        run = read(won(round_number=7), bad, won(round_number=9))
    assert [one.name for one in run.rounds] == ["r.json#7", "r.json#9"]
    assert reason in run.left_out["r.json#2"]


def test_an_unfinished_run_and_a_missing_setting_are_told():
    with pytest.warns(InputWarning, match="it has 1 of 6 rounds"):
        read(won(), num_rules=2, num_rounds_per_rule=3)
    with pytest.warns(InputWarning, match="does not state its max_turns"):
        run = read_published(results(won()).replace("max_turns", "other"), "r.json")
    assert run.rounds[0].record.scores.players == (30 - 4 - 3,)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (results(), "holds no round"),
        (results(won())[:-40], "is not JSON"),
        (results(won()) * 2, "more than one run"),
        (results(won(), max_turns="10"), "max_turns takes a whole number"),
    ],
    ids=["empty", "cut short", "doubled", "setting"],
)
def test_a_file_that_cannot_be_used(folder, text, message):
    (folder / "r.json").write_text(text, encoding="utf-8")
    with pytest.raises(EleusisError, match=message):
        read_games(["r.json"])


def test_a_folder_may_hold_both_kinds_and_the_same_model_twice(folder):
    own = play_round("solo", parse_rule("card is red"), ["random"], options={"turns": 2})
    (folder / "a.json").write_text(write_records([own]), encoding="utf-8")
    (folder / "b.json").write_text(results(won()), encoding="utf-16", newline="\r\n")
    (folder / "c.json").write_text(results(won()), encoding="utf-8-sig")
    players = [record.players[0] for _, record in read_games(["."]).named]
    assert players == ["random", "Model", "Model (c.json)"]


@pytest.mark.slow
def test_learners_are_replayed_as_on_our_own_records(folder):
    (folder / "r.json").write_text(results(won()), encoding="utf-8")
    rows = evaluate_records("r.json", "random", workers=1)
    assert [(row["by"], row["cards"], row["accepted"]) for row in rows[:2]] == [
        ("Model", "2C", False),
        ("Model", "KD", True),
    ]


@pytest.mark.slow
def test_json_has_the_learners_games_and_the_models(eleusis, folder):
    stored = won()
    stored["turns"][0]["llm_response"] = None
    (folder / "r.json").write_text(results(stored, None), encoding="utf-8")
    ran = eleusis("arena", "evaluate", "r.json", "--learners", "random", "--workers", 1, "--json")
    found = json.loads(ran.out)
    (game,), (model,) = found["games"], found["models"]
    assert (game["learner"], game["first_had_rule"], len(game["plays"])) == ("random", None, 5)
    assert model["games"][0]["first_had_rule"] == 3
    assert list(model["left_out"]) == ["r.json#2"] and "r.json#2 is left out" in ran.err
    chosen = column(model, "information")[1:]
    assert model["information"] == pytest.approx(sum(chosen) / 4)


@pytest.mark.slow
def test_models_side_by_side(eleusis, folder):
    lucky = a_round(said("2♣", "Half a character: HALF", guess=True, code=HEARTS))
    lucky_text = results(lucky, lucky, player="Lucky").replace("HALF", "\\ud83d")
    (folder / "a.json").write_text(results(won(score=4)), encoding="utf-8")
    (folder / "b.json").write_text(lucky_text, encoding="utf-8")
    ran = eleusis("arena", "evaluate", ".", "--only-beliefs", "--turns", "t.csv", "--plot", "b.svg")
    lines = [line.split() for line in ran.out.splitlines()]
    assert ["what", "they", "believed", "Lucky", "Model"] in lines
    assert ["no-stakes", "score", "10.00", "8.00"] in lines
    assert "we dispute 2, in #1 turn 1 (the guess is wrong), #2 turn 1" in ran.out
    assert "#1 (3 against its 4)" in ran.out and "differ in their rounds" in ran.out
    with (folder / "t.csv").open(encoding="utf-8-sig") as file:
        moves = [row["move"] for row in csv.DictReader(file)]
    assert moves == ["2C", "KD", "9H", "4S", "7D", "2C", "2C"]
    assert "Lucky" in (folder / "b.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("own.json --turns t.csv", "need a benchmark's results.json"),
        ("r.json --only-beliefs --csv t.csv", "leave out --learners and --csv"),
        (". --turns r.json", "would write over r.json"),
        ("r.json --turns t.csv --csv t.csv", "would write over t.csv"),
        ("r.json --plot b.txt", "ends in .png"),
    ],
)
def test_options_that_make_no_sense(eleusis, folder, arguments, message):
    (folder / "r.json").write_text(results(won()), encoding="utf-8")
    (folder / "own.json").write_text(write_records([read(won()).rounds[0].record]))
    ran = eleusis("arena", "evaluate", *arguments.split())
    assert ran.code == 2 and message in ran.err
