"""The game as text: the prompts, the reading of replies, and the reward."""

import copy
import json
from random import Random

import pytest
from conftest import ROOT
from providers import completion, read_guess, read_move, tool_call

from eleusis import (
    Card,
    EleusisError,
    Layout,
    Play,
    Player,
    compare,
    interpret,
    list_rules,
    load_rule,
    make_text_env,
    parse_rule,
    run_experiment,
)
from eleusis.grammar.analysis.walks import random_turns
from eleusis.grammar.library.sets import read_rules
from eleusis.inducer.text.answers import confidence_in
from eleusis.inducer.text.prompts import EXAMPLES
from eleusis.oracle.games import CARD_GAMES
from eleusis.oracle.oracle import Oracle

COLOURS = "classic/alternate_colors"
GUESSES = [
    "card.color != last.color",
    "not mainline or card.color != mainline[-1].color",
    "if not mainline:\n    return True\n\nreturn card.color != mainline[-1].color",
    "the card must be a different color from the last card",
]


def fenced(rule):
    return f"```python\n{rule}\n```"


def as_json(card, rule):
    return json.dumps({"card": card, "tentative_rule": rule, "guess_rule": True})


FORMS = {
    "lines": lambda card, rule: f"MOVE: {card}\nGUESS: {fenced(rule)}",
    "led up to": lambda card, rule: f"**Move:** {card}\n**Guess:** as code:\n\n{fenced(rule)}\nOK?",
    "yes": lambda card, rule: f"HYPOTHESIS: {fenced(rule)}\nMOVE: {card}\nGUESS: yes",
    "headings": lambda card, rule: f"### Move\n{card}\n\n### Guess\n\n{fenced(rule)}\n\nDone.",
    "tags": lambda card, rule: f"<guess>{rule}</guess>\nAnd so:\n<move>{card}</move>",
    "dashes": lambda card, rule: f"MOVE: {card}\nGUESS - {rule}",
    "json": lambda card, rule: f"My move: hmm.\n<ACTION>\n{as_json(card, rule)}\n</ACTION>",
    "fenced json": lambda card, rule: f"```json\n{as_json(card, fenced(rule))}\n```",
    "written call": lambda card, rule: f"So:\nplay(rule={rule!r}, card={card!r})",
    "unparsed call": lambda card, rule: (
        f"<tool_call>{json.dumps(tool_call(card=card, rule=rule)['function'])}</tool_call>"
    ),
    "arguments": lambda card, rule: {"card": card, "rule": rule},
    "tool": lambda card, rule: {"content": None, "tool_calls": [tool_call(card=card, rule=rule)]},
    "guess key": lambda card, rule: {"tool_calls": [tool_call(card=card, guess=fenced(rule))]},
    "choice": lambda card, rule: completion(as_json(card, rule))["choices"][0],
    "parts": lambda card, rule: {
        "content": [
            {"type": "thinking", "thinking": [{"type": "text", "text": "GUESS: card is odd"}]},
            {"type": "text", "text": f"MOVE: {card[:1]}"},
            {"type": "text", "text": card[1:]},
            {"type": "text", "text": f"GUESS: {fenced(rule)}"},
        ]
    },
}


def started(rules=COLOURS, **settings):
    env = make_text_env(rules=rules, **settings)
    return env, *env.reset(seed=1)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("rule", GUESSES)
def test_a_right_guess_scores_the_same_however_it_is_put(form, rule):
    env, _, info = started()
    _, reward, over, _, info = env.step(FORMS[form](info["hand"][0], "card.rank == 7"))
    assert (reward, over) == (0, False)
    text, reward, over, cut, info = env.step(FORMS[form](info["hand"][1], rule))
    # On turn 2, after one wrong guess.
    assert (reward, over, cut, info["score"], info["unreadable"]) == (27 / 30, True, False, 27, 0)
    assert info["rule"] == COLOURS and "score is 27" in text
    with pytest.raises(EleusisError, match="call reset"):
        env.step("MOVE: 5H")


@pytest.mark.parametrize(
    "reply",
    [
        "HYPOTHESIS: RULE\nCONFIDENCE: 9\nMOVE: CARD\nGUESS: none",
        '{"card": "CARD", "tentative_rule": "RULE", "confidence_level": 9, "guess_rule": false}',
        '{"card": "CARD", "tentative_rule": "RULE"}',
        "tentative_rule: RULE\nconfidence_level: 9\nmove: CARD\nguess_rule: false",
        "## Hypothesis\nRULE\n\n## Move\nCARD\n\n## Guess\nNone yet.",
        '{"card": "CARD", "rule": "RULE", "guess": false}',
        '{"card": "CARD", "rule": "RULE", "guess": "False"}',
    ],
)
def test_a_tentative_rule_is_measured_and_is_no_guess(reply):
    env, _, info = started(turns=3)
    for _ in range(3):
        said = reply.replace("CARD", info["hand"][0]).replace("RULE", GUESSES[0])
        _, reward, over, _, info = env.step(said)
    beliefs = env.beliefs()
    assert over and reward == 0 and not info["record"].guesses
    assert [beliefs[k] for k in ("first_had_rule", "no_stakes_score", "turns_waited")] == [1, 3, 3]


@pytest.mark.parametrize(
    ("said", "chance"),
    [
        ("8", 0.8),
        ("10", 1),
        ("0", 0),
        ("8/10 or so", 0.8),
        ("3 out of 5", 0.6),
        ("85%", 0.85),
        ("1%", 0.01),
        ("0.25", 0.25),
        ("1.0", 1),
        ("1", 0.1),
        ("7,5", 0.75),
        ("-2", None),
        ("120", None),
        ("low", None),
    ],
)
def test_confidence(said, chance):
    assert confidence_in(said) == chance


@pytest.mark.parametrize(
    ("reply", "guess"),
    [
        ("MOVE: 5H", None),
        ("move: 5 of hearts.\nguess: None.", None),
        ("<think>MOVE: 2C\nGUESS: false</think>\n- **MOVE**: 5♥", None),
        ("MOVE: 2C, GUESS: false</think>MOVE: 5H", None),
        ("MOVE: 2C? No.\nMOVE: 5H, GUESS: card.rank in {2, 3}", "card.rank in {2, 3}"),
        ("GUESS: `abs(card.rank) > 2`\r\nMOVE: `5H`\r\n", "abs(card.rank) > 2"),
        ("```\nMOVE: 5H\nGUESS: card is odd\n```", "card is odd"),
        ("MOVE: 5H\nGUESS: none\n```\ncard is odd\n```", None),
        ('I could send {"card": "2C"}, but:\nMOVE: 5H', None),
        ("GUESS: card is odd\nCONFIDENCE: 3\nMOVE: 5H", "card is odd"),
        ("My final move: 5H, guess: card is odd", "card is odd"),
        ("I will go with this move: 5H", None),
        ("Previous wrong guess: card is even\n\nMOVE: 5H", None),
        ("Guess: card is even\n\nNo, that fails.\n\nMOVE: 5H", None),
        ("GUESS: card is odd\n\nAnd to test it:\n\nMOVE: 5H", "card is odd"),
        ("MOVE: 5H\n\nIt must be parity.\n\nGUESS: card is odd", "card is odd"),
        ("MOVE: 5H\nGUESS: none\n\nIf refused, I will guess: card is black. Next move: 2C", None),
        ("MOVE: 2C\nGUESS: card is black\n\nWait, let me not guess.\n\nMOVE: 5H", None),
        ("MOVE: 5H\nGUESS: card is odd\n\nWhy this guess: it fits", "card is odd"),
        ('MOVE: 5H\nGUESS: card is odd\n\nHistory: {"card": "2C"}', "card is odd"),
        ("MOVE: 5H\nGUESS:\n```\n# guess: odd\nreturn card.rank >= 8\n```", "card.rank >= 8"),
        ("**MOVE:**\n\n5H\n\n**GUESS:**\n\n`card is odd`", "card is odd"),
        ("__MOVE:__ [5H]\nGUESS (Python): card.rank > 7", "card.rank > 7"),
        ("MOVE : play 5H (to test 2C's colour)\nGuess rule: card is odd", "card is odd"),
        ("| MOVE | 5H |\n| GUESS | card is odd |", "card is odd"),
        ("<answer>MOVE: 5H - a red one\nGUESS: none yet</answer>", None),
        ("MOVE: 5H\nGUESS: none (not sure)\n<reasoning>MOVE: 2C</reasoning>", None),
        ("MOVE: 5H\nGUESS: false", None),
        ("```\nMOVE: 5H\nGUESS：card is odd\n```\nThat is all", "card is odd"),
        ("| **MOVE:** | 5H |\nRULE: card is odd\nGUESS: yes", "card is odd"),
        ('{"card": "5H", "rule": "card is odd", "is_guess": false}', None),
        ("MOVE: 5H\nGUESS = card is odd", "card is odd"),
        ("**Move** → 5H\n**My final guess** → card is odd", "card is odd"),
        ("MOVE: 5H\n\n**Guess**\ncard is odd", "card is odd"),
        ("MOVE: 5H\nGUESS_RULE: card is odd", "card is odd"),
        ("Last wrong guess: card is even\n\nMOVE: 5H\n\n## Guess\ncard is odd", "card is odd"),
        ("MOVE: 5H\nGUESS: none\n\n## Move\n2C is next.\n\n## Guess\ncard is odd", None),
        ("## Guess\ncard is odd\n\nToo risky.\n\nMOVE: 5H", None),
        ('{"card": "5H"}\n\n## Move\n2C is next.', None),
        (
            "MOVE: 5H\nGUESS:\n```\nhypothesis = card.rank >= 8\nreturn hypothesis\n```",
            "card.rank >= 8",
        ),
        ('{"card": "5H", "rule_guess": "card is odd"}', "card is odd"),
        ("MOVE: 5H\nGUESS: no spades", "card is not spades"),
        ("HYPOTHESIS: card is odd\nMOVE: 5H\nGUESS: true", "card is odd"),
        ('{"or": [{"card": "2C", "rule": "true"}], "card": "5H", "rule": false}', None),
        ('{"card": "5H", "rule": "card is odd", "or": [{"card": "2C"}]}', "card is odd"),
        ("{'card': '5H', 'tentative_rule': 'card is odd', 'guess_rule': True,}", "card is odd"),
        ('play(card="2C", rule="true")\nplay(card="5H", rule="card is odd", guess=false)', None),
    ],
)
def test_replies_as_models_write_them(reply, guess):
    legal = [Play(Card.parse(card)) for card in ("2C", "5H")]
    assert (read_move(reply, legal), read_guess(reply)) == (legal[1], guess)


def test_a_function_outside_a_fence_goes_on_after_a_blank_line():
    code = (
        "def rule(card, mainline):\n    if card.rank < 8:\n        return False\n\n    return True"
    )
    guess = parse_rule(read_guess(f"MOVE: 5H\nGUESS: {code}\n\nIf not, too bad."))
    assert compare(guess, parse_rule("card.rank > 7")).verdict == "equal"


@pytest.mark.parametrize(
    "reply",
    [
        "MOVE: 5H\nGUESS: card is hearts\nunless it snows",
        "MOVE: 5H\nGUESS: card is hearts\n- or a lucky one",
        "MOVE: 5H\nGUESS: none, except the lucky ones",
        '{"card": "2C"}\n{"card": "5H", "rule": "card.color == "red""}',
        "MOVE: 5H, 2C",
    ],
)
def test_a_reply_is_not_taken_for_a_part_of_itself(reply):
    with pytest.raises(EleusisError):
        read_move(reply, [Play(Card.parse(card)) for card in ("2C", "5H")])
        read_guess(reply)


def test_a_second_try_may_mend_only_the_guess():
    env, _, info = started()
    env.step(f"MOVE: {info['hand'][-1]}\nGUESS: something lucky")
    *_, last = env.step(f"GUESS: {GUESSES[0]}")
    assert last["score"] == 30 and last["record"].moves[0][1].word == info["hand"][-1]


RIGHT = f"MOVE: CARD\nGUESS: {GUESSES[0]}"


@pytest.mark.parametrize(
    ("reply", "counted"),
    [
        ({"content": f"<think>Perhaps {RIGHT}"}, "unreadable"),
        ({"content": f"{RIGHT}\n\n<think>Or rather"}, "unreadable"),
        ({"content": f"<think>{RIGHT}", "finish_reason": "length"}, "cut_off"),
        ({"content": RIGHT, "finish_reason": "length"}, "cut_off"),
        ({"content": RIGHT, "finish_reason": "content_filter"}, "cut_off"),
        ({"content": [{"text": RIGHT, "thought": True}]}, "unreadable"),
        ({"content": "<think>Or", "tool_calls": [tool_call(card="CARD")]}, "unreadable"),
        ({"content": None, "reasoning_content": RIGHT}, "unreadable"),
        (
            {"tool_calls": [{"function": {"name": "play", "arguments": '{"card": "C'}}]},
            "unreadable",
        ),
        ({"tool_calls": [{"function": {"name": "look", "arguments": "{}"}}]}, "unreadable"),
        ({"content": '{"card": "CARD", "guess_rule": true}'}, "unreadable"),
    ],
)
def test_what_is_not_played_is_asked_for_again_and_counted(reply, counted):
    env, prompt, info = started(turns=1)
    first, reply = info["hand"][0], json.loads(json.dumps(reply).replace("CARD", info["hand"][-1]))
    text, _, over, _, info = env.step(reply)
    assert not over and text.startswith(prompt) and len(info["messages"]) == 3
    said = info["messages"][1]  # what a provider would refuse is not sent back
    assert said["content"] or json.loads(said["tool_calls"][0]["function"]["arguments"]) == {}
    _, reward, over, _, info = env.step(reply)
    assert over and reward == 0 and info["record"].moves == ((0, Play(Card.parse(first))),)
    assert info[counted] == 2 == info["unreadable"] + info["cut_off"]


SCRAPS = [
    "MOVE:", "GUESS:", "guess:", "HYPOTHESIS:", "CONFIDENCE:", "```", "{", "}", "[", "]", ",", "|",
    "**", "play(", ")", "card=", "true", '"card":', '"rule":', '"arguments":', '"CARD"', "CARD",
    "## Guess", "<move>", "MOVE - ",
    "yes", "none", "<think>", "</think>", "7/0", "\ud83d", "\n", "\n\n", "card is red",
]  # fmt: skip
KEYS = ["content", "tool_calls", "function", "name", "arguments", "text", "card", "rule", "message"]


@pytest.mark.parametrize("game", CARD_GAMES)
def test_whatever_a_model_sends_the_round_goes_on(game):
    rng = Random(0)

    def anything(depth=0):
        text = " ".join(rng.choices(SCRAPS, k=8)).replace("CARD", rng.choice(info["moves"]))
        if depth < 3 and rng.random() < 0.4:
            return {key: anything(depth + 1) for key in rng.sample(KEYS, 3)}
        return rng.choice([text, text, None, True, 3, [anything(3)]]) if 0 < depth < 3 else text

    env = make_text_env(game, COLOURS, conversation="ongoing")
    for seed in range(3):
        _, info = env.reset(seed)
        while "record" not in info:
            *_, info = env.step(anything())
        assert json.dumps(info["messages"], ensure_ascii=False).encode()
        assert env.beliefs()["rules_read"] <= env.beliefs()["rules_stated"]


def test_a_conversation_that_goes_on_answers_every_tool_call():
    env, prompt, info = started(answer="tool", conversation="ongoing")
    calls = [tool_call(card=card) | {"id": card} for card in dict.fromkeys(info["hand"])][:2]
    before = info["messages"]
    text, *_, info = env.step({"tool_calls": calls, "reasoning_content": "Hm."})
    first, said, played, passed_over = info["messages"]
    assert [first] == before == [{"role": "user", "content": prompt}]
    assert said["tool_calls"] == calls and said["reasoning_content"] == "Hm."
    assert played == {"role": "tool", "tool_call_id": calls[0]["id"], "content": text}
    assert "not played" in passed_over["content"] and "turn: 2" in text and "secret" not in text
    *_, info = env.step(f"MOVE: {info['hand'][0]}")
    assert [message["role"] for message in info["messages"][4:]] == ["assistant", "user"]


def test_a_new_conversation_is_whole_in_itself():
    env, prompt, info = started()
    text, *_, info = env.step(f"HYPOTHESIS: primes, maybe\nMOVE: {info['hand'][0]}")
    assert info["messages"] == [{"role": "user", "content": text}]
    assert text[:500] == prompt[:500] and "last hypothesis was: primes, maybe" in text


def test_the_presets():
    env, prompt, info = started("benchmark/only_red_cards", preset="prime-intellect")
    (tool,) = env.tools
    assert list(tool["function"]["parameters"]["properties"]) == ["rule", "card"]
    assert "mainline" in prompt and "rule language" not in prompt
    for rule in ("card.rank == 2", "card.rank == 3", "card.color == 'red'"):
        _, reward, _, _, info = env.step({"card": info["hand"][0], "rule": rule})
    assert reward == 0.98 and len(info["messages"]) == 7

    env = make_text_env(preset="huggingface", turns=20)
    prompt, info = env.reset(options={"rule": "benchmark/only_red_cards", "repeat": 0})
    # The benchmark's own way from its seed for that round to a hand.
    pack = [f"{rank}{suit}" for suit in "HDCS" for rank in ["A", *range(2, 11), *"JQK"]] * 2
    Random(2113998243).shuffle(pack)
    assert sorted(info["hand"]) == sorted(pack[:12]) and not env.tools
    assert all(word in prompt for word in ("tentative_rule", "confidence_level", "turns: 20"))


class First(Player):
    def move(self, view, legal):
        return legal[0]


@pytest.mark.parametrize("game", CARD_GAMES)
@pytest.mark.slow
def test_every_card_game_is_the_arenas_round(provider, folder, game):
    """The same prompts, the same opponents and the same record, in the second seat too."""
    provider.script = ["MOVE: CARD\nGUESS: card is odd"]
    model = f"llm(address='{provider.address}', model='m')"
    settings = {"learners": model, "rules": COLOURS, "games": game, "seed": 5, "repeats": 2}
    results = run_experiment(settings, "run.db", at_once=1)
    env, sent = make_text_env(game, COLOURS), []
    for row in results.rows():
        _, info = env.reset(seed=5, options={"repeat": row["repeat"]})
        over = False
        while not over:
            sent.append(info["messages"])
            reply = f"MOVE: {info['moves'][0].split()[0]}\nGUESS: card is odd"
            _, reward, over, _, info = env.step(reply)
        assert info["record"].moves == results.record(row["round"]).moves
        assert reward == row["score"] / (30 if game == "solo" else 1)
    assert sent == [request["messages"] for request in provider.requests]


def test_opponents_by_name_or_as_instances():
    env, _, info = started(game="delfy(cards=2)", opponents=[First(), "random", "random"])
    while "record" not in info:
        *_, info = env.step("MOVE: yes")
    assert len(info["record"].players) == 4


def test_the_seed_decides_all_and_a_copy_goes_its_own_way():
    env = make_text_env()
    first = [env.reset(seed=3)[0], env.reset()[0], env.reset()[0]]
    assert first == [env.reset(seed=3)[0], env.reset()[0], env.reset()[0]]
    assert len(set(first)) == 3
    (_, info), other = env.reset(seed=3), copy.copy(env)
    other.reset(seed=4)
    other.step(f"MOVE: {other.reset(seed=4)[1]['hand'][0]}")
    assert "turn: 2" in env.step(f"MOVE: {info['hand'][0]}")[0]


def test_nothing_tells_of_the_secret_until_the_end():
    env = make_text_env(rules="benchmark/only_aces", turns=2)
    prompt, info = env.reset(seed=0)
    assert "aces" not in f"{prompt} {info} {env.step('MOVE: ' + info['hand'][0])}".lower()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"game": "dominoes"}, "one card game"),
        ({"game": "solo(turns=1|2)"}, "one card game"),
        ({"preset": "hugging face"}, "did you mean huggingface"),
        ({"answer": "tools"}, "did you mean tool"),
        ({"turn": 3}, "did you mean turns"),
        ({"deals": "fair"}, "no value of deals"),
        ({"opponents": "random"}, "one player, not 2"),
        ({"prompt": "gone.txt"}, "gone.txt"),
    ],
)
def test_a_slip_is_named(settings, message):
    with pytest.raises(EleusisError, match=message):
        make_text_env(**settings)


def test_a_slip_in_play_is_named():
    env = make_text_env()
    for attempt, message in [
        (lambda: env.step("MOVE: 5H"), "call reset"),
        (lambda: env.reset(options={"rule": "mine"}), "env.rules"),
        (lambda: env.reset(options={"repeats": 1}), "did you mean repeat"),
        (lambda: env.reset() and env.step(5), "text or a chat message"),
        (env.beliefs, "once a round is over"),
    ]:
        with pytest.raises(EleusisError, match=message):
            attempt()


def every_prompt():
    yield (ROOT / "inducer" / "players" / "proposal.txt").read_text()
    styles = [{"answer": a, "beliefs": b} for a in ("text", "json", "tool") for b in (True, False)]
    for settings in [*styles, *({"game": game} for game in CARD_GAMES)]:
        env, prompt, _ = started(conversation="ongoing", **settings)
        yield from (prompt, json.dumps(env.tools), env.step("?")[0], env.step("?")[0])


def rules_in(prompt):
    """Each line that reads as a rule, whole or after a label."""
    for line in prompt.splitlines():
        for text in (line, line.partition(": ")[2]):
            try:
                yield from interpret(text) if " " in text.strip() else ()
            except EleusisError:
                continue


@pytest.mark.slow
def test_no_example_in_any_prompt_answers_a_rule_of_ours():
    examples = {rule for prompt in set(every_prompt()) for rule in rules_in(prompt)}
    listed = [text for texts in EXAMPLES.values() for text in texts]
    assert all(len(interpret(text)) == 1 and interpret(text)[0] in examples for text in listed)
    assert len(examples) >= len(listed) + 14
    assert Oracle(load_rule(COLOURS)).judge(GUESSES[0], Layout.parse("5H")).right
    for name in list_rules():
        secret = load_rule(name)
        for example in examples:
            assert compare(secret, example).verdict == "different", (name, example)
            # A guess is judged from the layout on, so try it late in a game too.
            for layout in list(random_turns(secret, Random(0), 30))[1::14]:
                assert not Oracle(secret).judge(str(example), layout).right, (name, example)
    for name, secret in read_rules(["lab-1"]).items():
        starter = Layout().play(secret.playable(Layout())[0], True)
        for example in examples:
            assert compare(secret, example, starter).verdict == "different", (name, example)


def test_the_test_of_examples_would_catch_one():
    assert parse_rule(GUESSES[0]) in list(rules_in(f"For instance:\n\nGUESS: {GUESSES[0]}"))
