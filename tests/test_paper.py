"""The sheets: the cribs, what pupils may see, the folder, and the offline referee."""

import html
import json
import re
import subprocess
from functools import cache
from random import Random

import pytest
import reference
from browsing import PHONE, shot
from conftest import ROOT
from random_rules import random_rule, seeds

from eleusis import Layout, interpret, load_rule, parse_rule
from eleusis.classroom.paper.crib import crib, table_for
from eleusis.classroom.paper.questions import in_words, questions_for
from eleusis.classroom.paper.sheets import make_sheets
from eleusis.classroom.paper.situations import situations
from eleusis.classroom.paper.state_tables import state_table
from eleusis.classroom.reviews import fair_rules, stated
from eleusis.grammar.cards import DECK, mask_of
from eleusis.grammar.constraints import Trial
from eleusis.grammar.core.plays import BatchEvaluator
from eleusis.grammar.core.registers import readings_of

KIT = ROOT / "docs" / "kit"
PAGES = ["lesson", "games", "rule-cards", "cribs", "puzzles", "puzzle-key", "scores", "referee"]
WALL = {"width": 1280, "height": 720}
RED, ALTERNATE = "card is red", "card.color != last.color"
TOO_MANY_STATES = "card.suit != line[-6].suit"


def kit_page(name):
    return (KIT / f"{name}.html").read_text(encoding="utf-8")


# The cribs


def played_out(rule, rng, plays=40):
    """Each layout of a game, with the cards that the slow reference accepts after it."""
    layout = Layout()
    for _ in range(plays):
        fitting = [card for card in DECK if reference.accepts(rule, card, layout)]
        yield layout, fitting
        if not (layout or fitting):
            return
        card = rng.choice(fitting if fitting and (not layout or rng.random() < 0.6) else DECK)
        layout = layout.play(card, card in fitting)


@pytest.mark.parametrize(
    ("rule", "questions", "rows"),
    [
        (RED, [], [["red"]]),
        (
            "if last is even then card is red else card is black",
            ["The last accepted card"],
            [["odd", "black"], ["even", "red"]],
        ),
        (
            "if previous is accepted then card is red else card is black",
            ["The previous play is accepted"],
            [["no", "black"], ["yes", "red"]],
        ),
        (
            "if line[-3] is even then card is red else card is black",
            ["The card 3 back"],
            [["odd", "black"], ["even", "red"], ["not there yet", "any card"]],
        ),
        (
            "if majority(color in last 3) is red then card.rank > 7 else card.rank <= 7",
            ["The commonest colour among the last 3 cards is red"],
            [["no", "from ace to 7"], ["yes", "from 8 to king"], ["unknown", "any card"]],
        ),
        (
            "card.color == last.color or run(color) is odd",
            ["The length of the current run of one colour is odd", "The last accepted card"],
            [["no", "black", "black"], ["no", "red", "red"], ["yes", "any card", "any card"]],
        ),
    ],
)
def test_a_crib_has_a_row_for_each_situation(rule, questions, rows):
    table = table_for(parse_rule(rule))
    assert (table.questions, sorted(table.rows), table.complete) == (questions, sorted(rows), True)


def test_a_crib_says_when_a_situation_may_have_no_row():
    sheets, _ = make_sheets([parse_rule("if position is prime then card is face")])
    assert "If no row fits" in sheets[PAGES.index("cribs")].html


def test_a_pattern_gets_a_track():
    rule = parse_rule("line repeats [red, black, black]")
    track, row, accepted = crib(rule, state_table(rule), 0)["track"], 1, []
    for colour in ["red", "black", "black", "red", "black"]:
        moves = {cards: to for to, cards in track[row - 1].moves.items()}
        accepted.append(sorted(moves))
        row = moves[colour]
    assert accepted == [["black", "red"], ["black"], ["black"], ["red"], ["black"]]


def check_table(rule, rng):
    questions = questions_for(rule)
    found = situations(rule, questions)
    evaluator = BatchEvaluator([rule.compiled.verdict, *(t for q in questions for t in q.terms)])
    for layout, fitting in played_out(rule, rng):
        values = iter(readings_of(evaluator.values([Trial(layout, DECK[0])]))[1:])
        answers = [tuple(next(values) for _ in question.terms) for question in questions]
        rows = [
            cards
            for cells, cards in found.rows
            if all(answer in cell for answer, cell in zip(answers, cells, strict=True))
        ]
        assert not layout or rows == [mask_of(fitting)] or not (rows or found.complete)


def check_track(rule, track, rng):
    def row_after(layout):
        row, before = 1, Layout()
        for event in layout.events:
            stop, after = track[row - 1], before.add(event)
            if len(after.line) == len(before.line):
                row = stop.after_refusal
            else:
                (row,) = (to for to, words in stop.moves.items() if event.card in named(words))
            before = after
        return row

    for layout, fitting in played_out(rule, rng):
        moves = track[row_after(layout) - 1].moves
        assert sorted(card for words in moves.values() for card in named(words)) == sorted(fitting)


@cache
def named(words):
    """The cards that the English reader takes these words for."""
    if words in ("any card", "no card"):
        return list(DECK) if words == "any card" else []
    if words.startswith("neither "):
        others = named(words.removeprefix("neither ").replace(" nor ", " or "))
        return [card for card in DECK if card not in others]
    listed = re.sub(r"(?<=[♣♦♥♠]) |, ", " or ", words)
    (reading,) = interpret(f"The card must be {listed}.")
    return reading.playable(Layout())


@pytest.mark.slow
def test_each_fair_rule_has_a_crib_that_agrees_with_the_reference():
    only_worked = []
    for rule in fair_rules().values():
        made = crib(rule, state_table(rule), 0)
        if made["table"]:
            check_table(rule, Random(0))
        elif made["track"]:
            check_track(rule, made["track"], Random(0))
        else:
            only_worked.append(rule)
    assert only_worked == [load_rule("published/rarest_suit")]


@pytest.mark.slow
def test_the_words_of_a_table_by_the_last_card_read_back_as_the_rule():
    tables = {rule: table_for(rule) for rule in fair_rules().values()}
    by_last = {r: t for r, t in tables.items() if t and t.questions == ["The last accepted card"]}
    assert len(by_last) > 30
    for rule, table in by_last.items():
        for lasts, accepted in table.rows:
            for last in named(lasts):
                assert rule.playable(Layout().play(last, True)) == named(accepted)


@pytest.mark.parametrize("seed", seeds(40, quick=3))
def test_the_table_of_a_random_rule_agrees_with_the_reference(seed):
    rng = Random(seed)
    while questions_for(rule := random_rule(rng)) is None:
        pass
    check_table(rule, rng)


def test_a_rule_that_no_page_holds_gets_a_worked_game():
    rule = parse_rule("card.rank not in line or card is red")
    made = crib(rule, state_table(rule), 0)
    events, seen = Layout.parse(made["sample"]).events, set()
    for event, (_, verdict, accepted) in zip(events, made["worked"], strict=True):
        seen |= {event.card.rank} if verdict != "refused" else set()
        fitting = (card for card in DECK if card.rank not in seen or card.color == "red")
        assert accepted == in_words(mask_of(fitting))


# What pupils see


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lesson", "games", "scores", "puzzles"])
def test_no_page_for_pupils_states_a_rule(name):
    body = re.search(r"<main>(.*)</main>", kit_page(name), re.DOTALL)[1]
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", "", body)).lower().split())
    for rule in fair_rules().values():
        for words in filter(None, [str(rule), *stated(rule).values()]):
            assert words.lower().rstrip(".") not in text
    # Nor in other words: they speak of no quality of a card, but to say which twos to take out.
    text = text.replace("clubs first, then diamonds, hearts and spades", "")
    qualities = r"red|black|colours?|suits?|odd|even|prime|face cards?|(club|diamond|heart|spade)s?"
    assert not re.search(rf"\b({qualities}|alternate)\b", text)


@pytest.mark.slow
def test_the_example_layouts_follow_no_fair_rule():
    layouts = {*re.findall(r'data-layout="(.*?)"', kit_page("games"))}
    assert len(layouts) == 2
    for layout in map(Layout.parse, layouts):
        assert [n for n, rule in fair_rules().items() if not rule.contradictions(layout)] == []


def test_no_puzzle_of_the_kit_has_a_rule_of_the_cards():
    in_puzzles = re.findall(r"Puzzle \d \((.*?)\)", kit_page("puzzle-key"))
    on_cards = re.findall(r"Secret: (.*?)<", kit_page("rule-cards"))
    assert (len(in_puzzles), len(on_cards), len({*in_puzzles, *on_cards})) == (6, 24, 30)


@pytest.mark.slow
@pytest.mark.parametrize("name", PAGES)
def test_each_page_fits_a_phone_and_is_accessible(browser, name):
    page = browser(**PHONE)
    page.goto((KIT / f"{name}.html").as_uri())
    assert page.locator("h1, h2").count()
    shot(page, f"kit-{name}")


# The folder


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def test_sheets_replaces_its_own_pages(eleusis, folder):
    assert eleusis("sheets", RED).code == 0
    cribs = folder / "sheets" / "cribs.html"
    cribs.write_bytes(cribs.read_bytes().replace(b"\n", b"\r\n"))
    (folder / "sheets" / "notes.txt").write_text("mine")
    assert eleusis("sheets", ALTERNATE).code == 0
    assert b"must alternate" in cribs.read_bytes() and len(contents(folder / "sheets")) == 9


@pytest.mark.parametrize(
    "change",
    [
        lambda path: path.write_text("my own scores"),
        lambda path: path.write_bytes(b"\xff\xfe\0"),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes().replace(b"Team:", b"Group:")),
        lambda path: path.write_bytes(path.read_bytes() + b"<p>More"),
        lambda path: (path.unlink(), path.mkdir()),
    ],
)
def test_sheets_writes_nothing_if_a_file_is_the_users(eleusis, folder, change):
    eleusis("sheets", RED)
    change(folder / "sheets" / "scores.html")
    before = contents(folder / "sheets")
    ran = eleusis("sheets", ALTERNATE)
    assert ran.code == 2 and "holds scores.html," in ran.err and "Traceback" not in ran.err
    assert contents(folder / "sheets") == before


@pytest.fixture
def unstamped(folder):
    """The kit of the last release whose pages had no stamp."""
    (old := folder / "sheets").mkdir()
    for name in PAGES:
        command = ["git", "-C", ROOT, "show", f"3ea939b:docs/kit/{name}.html"]
        shown = subprocess.run(command, capture_output=True, check=False)
        if shown.returncode:
            pytest.skip("this checkout lacks its history")
        (old / f"{name}.html").write_bytes(shown.stdout)
    return old


def test_unstamped_pages_are_replaced_and_the_doubtful_ones_kept(eleusis, unstamped):
    cribs = unstamped / "cribs.html"
    cribs.write_bytes(edited := cribs.read_bytes().replace(b"Easy 1<", b"Monday<"))
    (unstamped / "cribs.old.html").write_text("mine")
    ran = eleusis("sheets", RED)
    assert ran.code == 0 and "cribs.old1.html" in ran.out and b"Rule 1" in cribs.read_bytes()
    kept = contents(unstamped)
    assert (kept["cribs.old.html"], kept["cribs.old1.html"]) == (b"mine", edited)
    assert "lesson.old.html" not in kept
    assert eleusis("sheets", RED).code == 0 and contents(unstamped) == kept


def test_an_unstamped_page_that_was_plainly_edited_is_refused(eleusis, unstamped):
    lesson = unstamped / "lesson.html"
    lesson.write_bytes(lesson.read_bytes().replace(b"45 minutes,", b"50 minutes,"))
    before = contents(unstamped)
    assert "holds lesson.html," in eleusis("sheets", RED).err and contents(unstamped) == before


# The offline referee


@pytest.fixture
def referee(eleusis, folder, browser):
    def open_page(*rules, size=WALL, script=""):
        assert eleusis("sheets", *(rules or [RED, ALTERNATE])).code == 0
        page = browser(**size)
        page.add_init_script(script)
        page.goto((folder / "sheets" / "referee.html").as_uri())
        return page

    return open_page


def click(page, *targets, count=1):
    """Each as a press of its own, however soon it comes."""
    for target in targets:
        page.evaluate("lastClick = null")
        page.click(
            target if target[0] == "#" else f"#pad [data-card='{target}']", click_count=count
        )


def cards(page, place):
    return page.locator(f"{place} .card").evaluate_all("all => all.map(one => one.dataset.card)")


def seen(page):
    return cards(page, "#felt"), cards(page, "#shown")


@pytest.mark.slow
def test_the_offline_referee_agrees_with_the_oracle(referee):
    rule = "if previous is refused then card is red else card.rank > line[-2].rank"
    page = referee(rule, TOO_MANY_STATES)
    for key in ["PageDown"] * 61 + ["PageUp"]:
        page.keyboard.press(key)
    shot(page, "offline")
    layout = Layout.parse(page.evaluate("writeLayout(table().plays)"))
    assert len(layout) == 30 and not parse_rule(rule).contradictions(layout)
    assert len(json.loads(page.text_content("#rules"))) == 1
    assert re.search(r"Left out.*Rule 2\.\s+Judge from the crib", page.inner_text("#left-out"))


@pytest.mark.slow
def test_the_card_being_called_is_never_lost(referee):
    page = referee()
    click(page, "5H", "9S", "#turn")
    table, (card,) = seen(page)
    click(page, "#hint", "#reveal", "#confirm")
    assert "must be red" in page.inner_text("#said") and seen(page) == (table, [card])
    click(page, "#undo")
    assert seen(page) == (table, [])
    click(page, "#turn", "#turn")
    assert seen(page) == ([*table, card], [])
    click(page, "#undo")
    assert seen(page) == (table, [card])
    click(page, "5H")
    assert seen(page) == ([*table, "5H"], [card])


@pytest.mark.slow
def test_a_double_click_counts_once(referee):
    page = referee()
    click(page, "5H", "#turn", count=2)
    table, (card,) = seen(page)
    assert table == ["5H"]
    click(page, "#turn", count=2)
    assert seen(page) == (["5H", card], [])
    click(page, "#undo", count=2)
    assert seen(page) == (["5H"], [card])
    # Two taps of a finger need not be reported as a double click.
    page.evaluate("""() => {
        lastClick = null;
        const tap = () => new MouseEvent("click", {bubbles: true, detail: 1});
        for (const one of [tap(), tap()]) document.querySelector("#pad button").dispatchEvent(one);
    }""")
    assert cards(page, "#felt") == ["5H", "AC"]


NO_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw Error('refused') }})"


@pytest.mark.slow
@pytest.mark.parametrize("script", ["", NO_STORAGE], ids=["storage", "no storage"])
def test_a_reload_keeps_the_game_but_not_for_other_rules(referee, eleusis, script):
    page = referee(script=script)
    page.select_option("#rule", label="Rule 2")
    click(page, "5S", "9S", "2H", "#turn")
    before = seen(page)
    page.reload()
    assert seen(page) == before and before[0] == ["5S", "9S", "2H"] and before[1]
    assert page.input_value("#rule") == "1" and cards(page, "#felt .side") == ["9S"]
    eleusis("sheets", RED, "card is odd")
    page.reload()
    assert seen(page) == ([], []) and page.input_value("#rule") == "0"


@pytest.mark.slow
def test_a_closed_tab_keeps_the_game(referee):
    page = referee()
    click(page, "5H")
    other = page.context.new_page()
    other.goto(page.url)
    assert seen(other) == (["5H"], [])


@pytest.mark.slow
def test_what_cannot_be_undone_asks_first(referee):
    page = referee()
    click(page, "5H", "#clear", "#cancel", "#reveal", "#cancel")
    page.select_option("#rule", label="Rule 2")
    shot(page, "offline-asks")
    page.keyboard.press("PageDown")
    page.keyboard.press("Escape")
    assert seen(page) == (["5H"], []) and page.input_value("#rule") == "0"
    assert "red" not in page.inner_text("main")
    page.select_option("#rule", label="Rule 2")
    click(page, "#confirm")
    assert seen(page) == ([], []) and page.input_value("#rule") == "1"
    click(page, "5S", "#clear", "#confirm")
    assert seen(page) == ([], []) and page.input_value("#rule") == "1"


@pytest.mark.slow
def test_a_clicker_goes_forward_and_back_through_the_same_cards(referee):
    page = referee()
    page.focus("#rule")
    forward = [seen(page)]
    for key in ["PageDown", "ArrowRight"] * 3:
        page.keyboard.press(key)
        forward.append(seen(page))
    assert [(len(table), len(shown)) for table, shown in forward[1:4]] == [(1, 0), (1, 1), (2, 0)]
    for key, earlier in zip(["PageUp", "ArrowLeft"] * 3, forward[-2::-1], strict=True):
        page.keyboard.press(key)
        assert seen(page) == earlier
    for later in forward[1:]:
        page.keyboard.press("PageDown")
        assert seen(page) == later
    assert page.input_value("#rule") == "0"


@pytest.mark.slow
@pytest.mark.parametrize("size", [PHONE, WALL], ids=["phone", "wall"])
def test_nothing_moves_under_a_finger(browser, size):
    page = browser(**size)
    page.goto((KIT / "referee.html").as_uri())

    def places():
        controls = page.locator("main button, select")
        return controls.evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")

    first = places()
    assert all(box["bottom"] <= size["height"] for box in first)
    page.select_option("#rule", label="Hard 16")
    for _ in range(41):
        page.keyboard.press("PageDown")
    for target in ["#turn", "#hint", "#undo", "#turn", "#reveal", "#confirm"]:
        click(page, target)
        assert places() == first
        if target in ("#turn", "#confirm"):
            shot(page, f"offline-{target[1:]}-{size['width']}")


@pytest.mark.slow
def test_with_every_rule_left_out_the_page_says_what_to_do(referee):
    page = referee(TOO_MANY_STATES, size=PHONE)
    said = page.inner_text("main")
    assert all(words in said for words in ("Rule 1", "cribs.html", "eleusis serve"))
    assert not page.locator("button, select, script").count()
    shot(page, "offline-none")
