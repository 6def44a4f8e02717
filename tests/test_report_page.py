"""The arena's pages in Chromium: the replay, the contents, and the feedback."""

import re

import pytest
from browsing import PHONE, shot

from eleusis import run_experiment
from eleusis.oracle.moves import Call, Place, ShowHand
from eleusis.oracle.records import replay
from eleusis.oracle.views.decisions import SHOWN_HAND, ToCall

pytestmark = pytest.mark.slow

GAMES = ["solo", "delfy(abstain=true)", "express", "new-eleusis", "eleusis", "dominoes"]
TRIES_ALL = """
from random import Random
from eleusis import Player

class TriesAll(Player):
    def move(self, view, legal):
        rng = Random(str(view))
        return legal[-1] if rng.random() < 0.3 else rng.choice(legal)
"""
CRASHES = """
from eleusis import Player

class Crash(Player):
    def move(self, view, legal):
        raise ValueError("x" * 200)
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The results, and the address of their page."""
    folder = tmp_path_factory.mktemp("report")
    # The second rule leaves few cards, so that some no-plays are true.
    rules = ["card.suit != last.suit", "card.rank == last.rank"]
    (folder / "tries_all.py").write_text(TRIES_ALL)
    player = {"learner": f"{folder / 'tries_all.py'}:TriesAll", "name": "tries all"}
    settings = {"learners": [player], "games": GAMES, "rules": rules, "repeats": 1}
    settings["opponents"] = [player["learner"]] * 3
    results = run_experiment(settings, folder / "run.db", workers=1)
    (folder / "run.html").write_text(results.html(), encoding="utf-8")
    return results, (folder / "run.html").as_uri()


@pytest.fixture
def page(run, browser):
    page = browser()
    page.goto(run[1])
    page.get_by_text("The deal.").wait_for()
    return page


def open_round(page, name):
    page.evaluate("name => choose({round: name})", name)


def stepped_through(page):
    """What the page shows at the deal and after each move."""
    return page.evaluate("""() => [0, ...round.steps.map(() => 1)].map((by) => {
        nudge(by);
        const cards = [...document.querySelectorAll("#on-show .card")];
        const said = part("move").textContent.replaceAll("\\ufe0e", "");
        return [said, cards.map((card) => card.dataset.card)];
    })""")


def test_a_replay_opens_at_the_deal(page):
    for _ in range(2):
        page.click('a[data-game^="delfy"]')
        page.wait_for_function("part('step').max > 100 && part('step').value == 0")
        assert page.inner_text("#move") == "The deal."
        assert page.locator("#table .card").count() == page.locator("#on-show .card").count() == 1
        page.click("#last")
        assert page.inner_text("#move").startswith("Move 208 of 208.")  # 52 for each of 4


def test_each_move_is_told_as_the_game_tells_it(run, page):
    results, met = run[0], set()
    for name in dict.fromkeys(row["round"] for row in results.rows()):
        record = results.record(name)
        open_round(page, name)
        moves = [None, *(move for _, move in record.moves)]
        for (said, on_show), move, played in zip(
            stepped_through(page), moves, replay(record), strict=True
        ):
            news = played.view(None).news
            told = {
                "The no-play is false": "fits, and goes on the main line" in news,
                "The no-play is true": "rightly declared no play" in news,
                "is accepted.": "accepted." in news,
                "is refused.": "refused." in news,
                "became Prophet": "became Prophet" in news,
                " picked ": " picked " in news,
                "drew a tile": "drew a tile" in news,
            }
            assert {words: words in said for words in told} == told, (said, news)
            met |= {words for words in told if told[words]}
            for card in re.findall(r"(\S+) (?:fits|was accepted|was refused)", news):
                assert card in said
            if right := re.search(r"Right: (\{.*)", news):
                assert f"Called it right: {right[1].format(*record.players)}" in said
            if isinstance(move, Call) and "fell as Prophet" in news:
                assert "Called it wrong" in said
            if isinstance(move, ShowHand | Place):
                assert ("declared no play" if move.laid else move.word.split()[0]) in said
            due = [played.view(seat).decision for seat in played.to_move()[:1]]
            if due and isinstance(due[0], ToCall):
                assert on_show == list(map(str, due[0].cards))
            elif not due or getattr(due[0], "source", "") != SHOWN_HAND:
                assert not on_show
    assert met == set(told)


def test_a_pass_a_guess_and_a_string_are_told(page):
    def said(layout, *steps):
        round_ = {"layout": layout, "steps": steps, "seats": [{"name": "Ann"}, {"name": "Bo"}]}
        moments = page.evaluate("round => momentsOf(round)", round_)
        return [moment["said"].replace("\ufe0e", "") for moment in moments[1:]]

    assert said(
        "5H [9S]",
        {"seat": 0, "move": "pass", "length": 1},
        {"seat": 1, "move": "call", "accepted": True, "length": 2},
        {"seat": 0, "move": "guess", "guess": "card is red", "judged": "right", "length": 2},
    ) == [
        "Ann made no call on 9♠.",
        "Bo called that 9♠ would be accepted. 9♠ is refused. Called it wrong: Bo.",
        "Ann guessed the rule. The guess is right: card is red",
    ]
    assert said(
        "5H [(2H 9S)]", {"seat": 0, "move": "play string", "cards": ["2H", "9S"], "length": 2}
    ) == ["Ann played 2♥ 9♠. The string 2♥ 9♠ is refused."]


@pytest.mark.parametrize("size", [PHONE, {"width": 1280, "height": 720}], ids=["phone", "desk"])
def test_the_contents_stay_at_hand_and_lead_to_every_heading(page, size):
    page.set_viewport_size(size)
    links = page.locator("nav li a")
    assert links.all_text_contents() == page.locator("main :is(h2, h3)").all_text_contents()
    for link in [links.last, links.first, links.nth(7), links.get_by_text("Replay")]:
        assert page.locator("nav summary").bounding_box()["y"] == 0
        page.click("nav summary")
        link.click()
        top = page.locator(link.get_attribute("href")).bounding_box()["y"]
        assert page.locator("nav").bounding_box()["height"] <= top < size["height"]
        assert not link.is_visible()
    page.select_option("#game", index=1)
    page.locator("#on-show .card").wait_for()
    page.click("nav summary")
    shot(page, f"report-{size['width']}")


def test_a_forfeit_in_the_report_and_in_the_feedback(eleusis, folder, browser):
    (folder / "entries" / "ann").mkdir(parents=True)
    (folder / "entries" / "ann" / "learner.py").write_text(CRASHES)
    flags = ["--rules", "card is red", "--repeats", 1, "--workers", 1]
    assert eleusis("arena", "grade", "entries", *flags).code == 0
    page = browser(**PHONE)
    page.goto((folder / "grades" / "feedback" / "ann.html").as_uri())
    assert "raised an error" in page.inner_text("main")
    shot(page, "feedback")

    assert eleusis("arena", "report", "grades/results.db", "--out", "run.html").code == 0
    page.goto((folder / "run.html").as_uri())
    page.get_by_text("The deal.").wait_for()
    page.click("#next")
    assert "a default move" in page.inner_text("#move")
    shot(page, "report-forfeit")
