"""What stands behind the authors' page."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random
from threading import Event

import pytest
import reference
from serving import PATIENCE, Server

from eleusis import Card, Layout, compare, interpret, parse_rule
from eleusis.classroom import drafts
from eleusis.classroom.examples import EXAMPLES
from eleusis.classroom.lesson.store import Store
from eleusis.classroom.web import authors
from eleusis.classroom.web.actions import Action, perform
from eleusis.classroom.web.guard import Refusal
from eleusis.classroom.web.network import Network
from eleusis.classroom.web.school import School
from eleusis.grammar.cards import DECK
from eleusis.grammar.interpreting import interpretation_of

TOKEN = "an author's token, long enough"


@pytest.mark.parametrize(
    ("group", "text"), [(group, text) for group in EXAMPLES for _, text in EXAMPLES[group]]
)
def test_every_example_is_read_in_one_way(group, text):
    (rule,), in_english = interpretation_of(text)
    assert in_english == (group == "English")
    review = drafts.review_draft(str(rule))
    assert [trial["fits"] for trial in review["example"]] == [True, False]
    assert not review["cautions"]


def test_the_picture():
    def shade(last, card):
        if last.rank == 13:
            return "3"
        return "0" if card.rank == 13 else "2" if card.color != last.color else "1"

    rule = "card is not king and (card.color != last.color or previous is refused)"
    expected = ["".join(shade(last, card) for card in DECK) for last in DECK]
    assert drafts.review_draft(rule)["follows"] == expected


@pytest.mark.parametrize("seed", range(5))
def test_the_pad_judges_as_the_slow_reference_does(seed):
    text = "starter: card is face; if previous is refused then card is red else card.rank > 4"
    rule, cards, layout = parse_rule(text), Random(seed).choices(DECK, k=20), Layout()
    for card in cards:
        if (fits := reference.accepts(rule, card, layout)) or layout:
            layout = layout.play(card, fits)
    found = drafts.try_cards(text, cards)
    assert (found["layout"], found["latest"]["fits"]) == (str(layout), fits)
    fitting = [card for card in DECK if reference.accepts(rule, card, layout)]
    assert list(map(Card.parse, found["playable"])) == fitting


def test_a_file_holds_the_rule_itself_and_can_be_saved_again():
    typed = "not mainline or (\n    card.color != mainline[-1].color\u2028)"
    header = {"title": "One\nhint: two", "hint": "", "level": "easy"}
    file = drafts.rule_file("hint: Mine.\ncard.color != last.color", header, typed)
    rule = parse_rule(file)
    assert rule == parse_rule("card.color != last.color")
    assert (rule.header.title, rule.header.hint) == ("One hint: two", "Mine.")
    assert "\n#     card.color != mainline[-1].color\n" in file
    assert drafts.rule_file(file, {}, file) == file


@pytest.mark.slow
def test_the_computer_finds_an_easy_rule_and_not_a_scrambled_one():
    def game(text):
        turns = [drafts.next_turn(text, 1, [])]
        while not turns[-1].told["over"]:
            turns.append(drafts.next_turn(text, 1, turns))
        layout = Layout.parse(turns[-1].told["layout"])
        assert len(layout) == len(turns) + 1 and not parse_rule(text).contradictions(layout)
        return turns, layout

    turns, layout = game(easy := "card.suit != last.suit")
    assert turns[-1].told["right"] and game(easy)[0] == turns
    assert compare(parse_rule(turns[-1].move.guessed), parse_rule(easy), layout).verdict == "equal"
    turns, _ = game("(card.rank * last.rank + position * 5) mod 11 < 5")
    assert len(turns) == 30 and not any(turn.told.get("right") for turn in turns)


@pytest.mark.slow
def test_the_routes(server):
    def send(path, **draft):
        return server.send(f"author/{path}", draft, TOKEN)

    assert f"{server.url}author\n" in server.said
    offered = send("review", text="not red or even")[1]["readings"]
    assert [parse_rule(one["rule"]) for one in offered] == interpret("not red or even")
    assert "has no 'suite'" in send("review", text="card.suite == hearts")[1]["error"]
    assert "starter" in send("find", text="false")[1]["error"]
    bad = [
        send("review", text="x" * 2001),
        send("try", text="true", cards=["5H"] * 61),
        send("try", text="true", cards=["5X"]),
        send("file", text="true", header={"level": "fiendish"}),
        send("file", text="goes red black red black"),  # not confirmed
        send("find", text="true", seed=-1),
    ]
    assert {status for status, _ in bad} == {400}
    for path in ("review", "try", "file", "find"):
        assert server.send(f"author/{path}", {"text": "true"})[0] == 401


@pytest.mark.slow
def test_a_flood_of_games_is_refused(tmp_path):
    frozen = "from eleusis.classroom.web import guard; guard.monotonic = lambda: 0.0"
    server = Server(tmp_path, setup=frozen)
    try:
        statuses = [server.send("author/find", {"text": "false"}, TOKEN)[0] for _ in range(31)]
        assert statuses[-2:] == [200, 429] and server.room().join("Ana")
    finally:
        server.kill()


@pytest.mark.slow
def test_authors_hold_up_neither_a_class_nor_practice(tmp_path, monkeypatch):
    monkeypatch.setattr(authors, "MOST_AT_ONCE", {"checks": 1, "games": 1})
    let_go, draft = Event(), authors.Draft(text="card is red")

    async def visit(school):
        for workers in school.authors.queues._workers.values():
            ThreadPoolExecutor.submit(workers, let_go.wait)
        review = asyncio.create_task(school.authors.review(draft))
        game = asyncio.ensure_future(anext(school.authors.game(draft)))
        for practice, who in ((False, "teacher"), (True, 1)):
            live = school.open_room(practice)
            live.join("Ana", token="hers")
            await perform(live, who, Action(do="start", plan={"kind": "solo"}))
            assert await perform(live, 1, Action(do="check", text="card is red"))
        assert not review.done() and not game.done()

        with pytest.raises(Refusal, match="busy"):
            await school.authors.try_cards(draft)
        assert "busy" in json.loads(await anext(school.authors.game(draft)))["error"]
        game.cancel()  # its page was closed, which frees its place
        await asyncio.wait([game])
        let_go.set()
        assert (await review)["fewest"] == 26
        assert "starter" in await anext(school.authors.game(authors.Draft(text="false")))

    with closing(Store(tmp_path)) as store, closing(School(store, Network(0))) as school:
        try:
            asyncio.run(asyncio.wait_for(visit(school), PATIENCE))
        finally:
            let_go.set()
