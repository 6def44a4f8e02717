"""Fuzzes one of our parsers with atheris: `make fuzz`. Only our own errors may escape."""

import json
import re
import sys
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["eleusis"]):
    from eleusis import EleusisError, Layout, interpret, list_rules, parse_rule, play_round
    from eleusis.benchmarks.reading import PYTHON, phrasings
    from eleusis.experiments.arena.naming import Variant
    from eleusis.experiments.arena.protocol import read_reply
    from eleusis.experiments.arena.remote import Remote
    from eleusis.grammar.dialects.english.loading import grammar
    from eleusis.grammar.language.english import english as in_english
    from eleusis.grammar.library.contents import library_text
    from eleusis.grammar.readers.files import read_layout
    from eleusis.inducer.text import replies
    from eleusis.inducer.text.conversation import Conversation
    from eleusis.inducer.text.style import Style
    from eleusis.oracle.games import GAMES, deal_round, has_secret
    from eleusis.oracle.record_files import layouts_in, read_records, records_json

RED, LAYOUT = parse_rule("card is red"), Layout.parse("5H [6C (2S 3S) {4C}] 9D")
ODD = [
    None,
    True,
    0,
    -1,
    1,
    2,
    7,
    10**30,
    0.5,
    float("nan"),
    "",
    "5H",
    "x",
    [],
    {},
    [1],
    [[]],
    ["5H"],
]


def rules(data):
    rule = parse_rule(data.decode(errors="replace"))
    assert parse_rule(rule.file_text()) == rule and in_english(rule.tree)
    rule.contradictions(LAYOUT)


def english(data):
    """Changed bytes seldom stay words, so a byte above 127 and the next one choose a word."""
    words = sorted(grammar().words)
    text = re.sub(rb"[\x80-\xff].", lambda pair: _word(words, pair[0]), data, flags=re.DOTALL)
    for rule in interpret(text.decode(errors="replace")):
        assert parse_rule(rule.file_text()) == rule and in_english(rule.tree)


def _word(words, pair):
    return f" {words[int.from_bytes(pair) % len(words)]} ".encode()


def python(data):
    rules(data)


def layouts(data):
    layout = read_layout(data, "it", None, layouts_in)
    assert Layout.parse(str(layout)) == layout


def _record(game):
    players, secret = ["random"] * GAMES[game].usual_seats, RED if has_secret(game) else None
    options = {"solo": {"turns": 3}, "delfy": {"cards": 3}}.get(game, {})
    return json.dumps(records_json([play_round(game, secret, players, options=options)]))


def _places(value):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], list | dict):
            yield from _places(value[key])


def records(data):
    """Changed bytes seldom stay JSON, so a short input instead says which values to swap."""
    if len(data) > 12 or not data:
        read_records(data.decode(errors="replace"))
        return
    record = json.loads(SEEDS["records"][data[0] % len(GAMES)])
    places = list(_places(record))
    for high, low, choice in zip(data[1::3], data[2::3], data[3::3], strict=False):
        (holder, key), (other, its) = (
            places[(high * 256 + low) % len(places)],
            places[choice % len(places)],
        )
        holder[key] = json.loads(json.dumps(ODD[choice] if choice < len(ODD) else other[its]))
    read_records(json.dumps(record))


def protocol(data):
    class Echo:
        def ask(self, kind, **_):
            return read_reply(data, 1)

    played = deal_round("new-eleusis", RED, 3, 0, {})
    (seat,) = played.to_move()
    remote, text = Remote(Echo(), 0, Variant("solo", "solo", {})), data.decode(errors="replace")
    for attempt in (
        lambda: remote.chances(LAYOUT),
        lambda: remote.hypotheses(LAYOUT),
        lambda: played.apply(seat, remote.move(played.view(seat), played.legal(seat))),
    ):
        with suppress(EleusisError):
            attempt()
    # Whatever a model sends, the round goes on.
    message = {"content": text}
    with suppress(ValueError, TypeError, RecursionError):
        message = {"tool_calls": [{"function": {"arguments": text}}], **json.loads(text)}
    for game in (played, deal_round("solo", RED, 1, 0, {})):
        conversation, (seat,) = Conversation(Style(conversation="ongoing"), ""), game.to_move()
        conversation.ask(game.view(seat), game.legal(seat))
        conversation.hear(replies.read_reply(text))
        conversation.hear(replies.read_reply(message))


REPLIES = [
    {"move": "play", "card": "5H", "guess": "card is red", "prompt_tokens": 3, "transcript": []},
    {"move": "play string", "cards": ["5H", "6H"]},
    {"move": "place", "tile": [1, 2], "end": "left"},
    {"chances": [0.5] * 52, "note": "MOVE: 5H 6C GUESS: card is red"},
    {"hypotheses": [{"rule": "card is red", "probability": 0.5}]},
]
SEEDS = {
    "rules": [*map(library_text, list_rules()), "if(odd(previous), equal(color(current), R),)"],
    "english": [text for text, _ in phrasings()[::10]],
    "python": PYTHON,
    "layouts": [
        str(LAYOUT),
        "[('10S', []), ('3H', ['KS'])]",
        "queen of spades; ♥10, 9 ♦",
        'Title\n\nturn;Card;accepted?\n1;5H;\n2;"6 of clubs";✓\n3;KS;no\n',
        "rank\tsuit\trefused\n5\thearts\t0\n",
    ],
    "records": list(map(_record, GAMES)),
    "protocol": [json.dumps({"id": 1} | reply) for reply in REPLIES],
}

if __name__ == "__main__":
    target, folder = sys.argv[1], Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    seeds = [seed.encode() for seed in SEEDS[target]]
    for number, seed in enumerate(seeds + [bytes([n, 0, 9, 1]) for n in range(len(GAMES))]):
        (folder / f"seed-{number}").write_bytes(seed)

    def attempt(data):
        with suppress(EleusisError):
            globals()[target](data)

    atheris.Setup([sys.argv[0], f"-artifact_prefix={folder}/", *sys.argv[2:]], attempt)
    atheris.Fuzz()
