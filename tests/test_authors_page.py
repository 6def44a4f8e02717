"""The authors' page, in Chromium."""

from pathlib import Path

import pytest
from browsing import PHONE, checked, press, sees, shot, state
from playwright.sync_api import expect
from serving import PATIENCE, Server

from eleusis import compare, load_rule, parse_rule
from eleusis.classroom.sentences import CONDITIONS, JOINTS, TESTS, depending, joined, sentence

pytestmark = pytest.mark.slow

SUITS = "must be a different suit from the last card"
NASTY = "<img src=x onerror=a()>"


@pytest.fixture
def author(server, browser):
    """Comes from the front page."""

    def arrive(**size):
        page = browser(**size)
        page.set_default_timeout(1000 * PATIENCE)
        page.goto(server.url)
        page.get_by_role("link", name="Write a rule").press("Enter")
        sees(page, "Write a rule first")
        return page

    return arrive


def editor(page):
    return page.get_by_label("The rule", exact=True)


def try_cards(page, *cards):
    for card in cards:
        page.locator(f".pad [data-card='{card}']").click()


def laid(page, kind=""):
    found = page.locator(f".trying .felt .card{kind}")
    return found.evaluate_all("cards => cards.map(card => card.dataset.card)")


@pytest.mark.parametrize("size", [PHONE, {}], ids=["phone", "desktop"])
def test_from_a_sentence_to_a_file(author, eleusis, folder, size):
    page, device = author(**size), "phone" if size else "desktop"
    shot(page, f"author-{device}-empty")
    state(page, SUITS)
    sees(page, "Fair: at least 39")
    try_cards(page, "5H", "6C", "KC")
    sees(page, "K♣︎ after 6♣︎ is ✗ refused. 39 of the 52")
    assert laid(page, ".refused") == ["KC"] and page.locator(".pad .unfit").count() == 13
    assert "clubs" in page.locator(".parts").inner_text()

    save = page.get_by_role("button", name="Save as")
    assert save.is_disabled()
    press(page, "Yes, that is what I mean")
    page.get_by_label("Title").fill(f"Änder {NASTY}")
    page.get_by_label("Hint").fill("Look back.")
    page.reload()
    sees(page, "✓ Confirmed")
    sees(page, "✗ refused")
    assert editor(page).input_value() == SUITS and laid(page) == ["5H", "6C", "KC"]

    press(page, "Let the computer try")
    sees(page, "It found the rule on turn")
    shot(page, f"author-{device}")
    with page.expect_download() as download:
        page.get_by_label("Title").press("Enter")
    assert download.value.suggested_filename.endswith("nder_img_src_x_onerror_a.rule")
    download.value.save_as(folder / "mine.rule")
    rule = load_rule("mine.rule")
    assert compare(rule, parse_rule("card.suit != last.suit")).verdict == "equal"
    assert (rule.header.title, rule.header.hint) == (f"Änder {NASTY}", "Look back.")
    assert eleusis("check", "mine.rule").code == 0

    state(page, "card is red")
    assert not page.get_by_text("It found the rule").count()
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        press(page, "Start again")
    sees(page, "Write a rule first")
    assert "red" not in page.evaluate("localStorage.draft") and not laid(page)
    page.locator("input[type=file]").set_input_files(folder / "mine.rule")
    sees(page, "Fair: at least 39")
    assert editor(page).input_value() == Path("mine.rule").read_text(encoding="utf-8")


def test_the_panels_say_what_is_wanted_first(author):
    page = author()
    steps = {"hug it": "Reword the rule", "not red or even": "Choose a reading", "": "Write a rule"}
    for text, step in steps.items():
        state(page, text)
        expect(page.get_by_text(f"{step} first.").locator("visible=true")).to_have_count(3)


def test_the_pad_and_the_picture_by_keyboard(author):
    page = author()
    state(page, "card is red")
    sees(page, "Tap a starter")
    page.locator(".pad [data-card='KS']").press("Enter")
    sees(page, "as the starter is ✗ refused")
    for card in ("2H", "3S"):
        page.locator(f".pad [data-card='{card}']").press("Space")
    sees(page, "3♠︎ after 2♥︎ is ✗ refused")
    state(page, "card.rank > last.rank or card is 2")  # the same cards, judged anew
    sees(page, "3♠︎ after 2♥︎ is ✓ accepted")
    page.get_by_role("button", name="Undo").press("Enter")
    sees(page, "2♥︎ after K♠︎ is ✓ accepted")

    picture = page.get_by_role("img", name="Which card may follow which")
    picture.press("ArrowDown")
    sees(page, "After A♣︎, A♣︎ never fits")
    picture.press("ArrowRight")
    sees(page, "After A♣︎, 2♣︎ always fits")


def test_an_example_does_not_cost_the_draft(author):
    page = author(**PHONE)
    state(page, f"card is {NASTY}")
    sees(page, NASTY)
    page.locator("summary", has_text="The rule language").click()
    page.locator("summary", has_text="Python").click()
    press(page, "gcd(")
    sees(page, "Read as")
    press(page, "a function's body")
    sees(page, "Fair: at least 12")
    shot(page, "author-phone-examples")
    page.reload()
    press(page, "Bring back my rule")
    sees(page, NASTY)
    assert editor(page).input_value() == f"card is {NASTY}"
    state(page, "card is red" + " " * 2000 + "or card is ace")
    sees(page, "too long")


def test_the_menus_show_the_sentences_that_are_read_back(author):
    page = author(**PHONE)
    first, second = (tests[-1] for tests in TESTS.values())
    press(page, "Menus")
    page.get_by_label("The card must be").select_option(first.text)
    wanted = {joint.text: joined(first, joint, second) for joint in JOINTS}
    for joint, phrase in (wanted | {"if": depending(first, CONDITIONS[0], second)}).items():
        page.get_by_label("Add a part").select_option(joint)
        page.get_by_label("The second part").select_option(second.text)
        checked(page)
        page.reload()
        sees(page, "Read as")
        parts = page.locator(".sentence > :visible")
        shown = parts.evaluate_all("all => all.map(e => (e.selectedOptions?.[0] || e).textContent)")
        assert " ".join(shown) + "." == sentence(phrase).replace(",", "")
        press(page, "Type it")
        assert editor(page).input_value() == phrase.text
        editor(page).fill("")
        press(page, "Menus")
    checked(page)
    shot(page, "author-phone-menus")


def test_only_the_teacher_asks_a_model_and_confirms_its_proposal(provider, browser, tmp_path):
    unclear, provider.script = "close to the last number", ["RULE: none", "RULE: card is red"]
    server = Server(tmp_path, "--reader", f"llm(address='{provider.address}', model='m')")
    try:
        assert server.send("author/propose", {"text": unclear}, "x" * 30)[0] == 401
        pupil, page = browser(), browser()
        page.goto(f"{server.url}teacher#key={server.key}")
        for each in (pupil, page):
            each.set_default_timeout(1000 * PATIENCE)
            each.goto(f"{server.url}author")
            editor(each).fill(unclear)
            each.locator(".verdict .error").wait_for()
        assert not pupil.get_by_role("button", name="Ask the").count() and not provider.requests

        press(page, "Ask the language model m")
        page.get_by_text("found no rule").wait_for()
        press(page, "Ask the language model m")
        sees(page, "The language model m proposes this")
        shot(page, "author-proposal")
        assert page.get_by_role("button", name="Save as").is_disabled()
        press(page, "Yes, that is what I mean")
        with page.expect_download() as saved:
            press(page, "Save as")
        assert load_rule(saved.value.path()) == parse_rule("card is red")
        assert len(provider.requests) == 2
    finally:
        server.kill()
