"""Each exercise, played to its end in Chromium. With SHOTS set to a folder, it keeps pictures."""

import json
import os
import re
from pathlib import Path

import pytest
from serving import SAME, SECRET

from eleusis import Layout, parse_rule

NASTY = "<img src=x onerror=a()>"
PHONE = {"width": 360, "height": 700}


def shot(page, name):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("SHOTS"):
        page.wait_for_timeout(200)
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)


def press(page, name):
    # The pages take a second tap within this time for a slip of the finger.
    page.wait_for_function("() => !(Date.now() - act.at < DOUBLE_TAP)")
    page.get_by_role("button", name=name).locator("visible=true").first.click()


def pick(page, menu, choice):
    page.get_by_label(menu).click()
    press(page, choice)


def sees(page, text):
    page.locator("main").get_by_text(text).locator("visible=true").first.wait_for()


def state(page, rule):
    press(page, "Type it")
    page.get_by_label("The rule", exact=True).locator("visible=true").fill(rule)


def cards(page):
    return page.locator(".felt:not(.sample) .card").locator("visible=true")


class Class:
    def __init__(self, server, browser, *names):
        self.code = server.send("rooms", "{}", server.key)[1]["code"]
        self.teacher = browser()
        self.teacher.on("dialog", lambda dialog: dialog.accept("Dara"))
        self.teacher.goto(f"{server.url}teacher?room={self.code}#key={server.key}")
        link = self.teacher.get_by_text("Open the projector").get_attribute("href")
        # Two windows of one browser would slow each other down.
        self.wall, self.pupils = browser(), []
        if not names:
            self.wall.add_init_script(f"localStorage.setItem('key', '\"{server.key}\"')")
        self.wall.goto(server.url + link)
        for name in names:
            self.pupils.append(page := browser(**PHONE))
            page.goto(f"{server.url}?room={self.code}")
            page.get_by_label("Your name").fill(name)
            page.keyboard.press("Enter")
            sees(page, "You are in")

    def start(self, kind, **choices):
        teacher = self.teacher
        press(teacher, kind)
        teacher.get_by_label("Secret rule").select_option("own")
        for label, value in choices.items():
            control = teacher.locator(".fields").get_by_label(re.compile(f"^{label}"))
            control.fill(value) if label == "Players" else control.select_option(value)
        state(teacher, SECRET)
        sees(teacher, "Fair: at least 26")
        shot(teacher, "teacher-plan")
        press(teacher, "Start the round")
        sees(teacher, "End and score")
        assert "77123" not in teacher.locator("body").inner_text() and "key" not in teacher.url

    def ended(self):
        for page in (self.teacher, self.wall, *self.pupils):
            sees(page, "The rule was")


def test_delfy(server, browser):
    room = Class(server, browser, "Sam", "Sam", NASTY)
    teacher, wall, (sam, other, nasty) = room.teacher, room.wall, room.pupils
    sees(other, "Sam 2")
    sees(wall, NASTY)
    shot(wall, "wall-lobby")
    pick(teacher, f"Actions for {NASTY}", "Rename")
    sees(nasty, "Dara")
    room.start("Delfy", Cards="10")
    pick(teacher, "Timer", "20 minutes")
    press(teacher, "Give the hint")
    for number in range(10):
        sees(sam, f"{10 - number} card")
        sees(other, f"{10 - number} card")
        card = sam.locator(".calling .card").get_attribute("data-card")
        last = sam.locator(".layout > li > .card").last.get_attribute("data-card")
        press(sam, "It fits" if (card[-1] in "DH") != (last[-1] in "DH") else "It does not")
        if number == 6:
            sam.reload()
            sees(sam, "You said it")
            other.get_by_label("The card must be").select_option("card is red")
            press(other, "Add to notebook")
            sees(other, "Your notebook")
            for page, name in ((other, "phone"), (wall, "wall"), (teacher, "teacher")):
                shot(page, f"{name}-delfy")
        press(other, "It fits")
        if number == 3:
            sees(other, "You said it")
            sees(sam, "You said it")
            press(teacher, "Turn the card now")
        else:
            sees(nasty, f"{10 - number} card")
            nasty.wait_for_function("() => !(Date.now() - act.at < DOUBLE_TAP)")
            twice = nasty.get_by_role("button", name="It does not", disabled=False)
            twice.evaluate("button => { button.click(); button.click(); }")
    sees(sam, "You may guess")
    sam.get_by_label("The card must be").select_option("card.color != last.color")
    sees(sam, "No card on the table contradicts")
    press(sam, re.compile("^Guess"))
    press(other, "In words")
    other.get_by_label("own words").fill("red, black, red, black")
    press(other, re.compile("^Guess"))
    press(nasty, "No guess")
    sees(teacher, "A guess in words waits")
    press(teacher, "Show the rule")
    shot(teacher, "teacher-appeal")
    press(teacher, "Accept")
    room.ended()
    sees(sam, "You found it. Your tokens: 10")
    shot(wall, "wall-scores")
    press(teacher, "Start the debrief")
    sees(teacher, "The starter")
    press(teacher, "Next →")
    sees(wall, "This play killed")
    shot(wall, "wall-debrief-delfy")
    with teacher.expect_download() as download:
        press(teacher, "Results (CSV)")
    assert "yes, in words" in Path(download.value.path()).read_text(encoding="utf-8")
    press(teacher, "Delete this class")
    for page in room.pupils:
        sees(page, "Join your class")
    sees(wall, "This room is closed")
    teacher.wait_for_url(lambda url: "room=" in url and room.code not in url)
    sees(teacher, "This class's data")


def test_delfy_from_the_projector_alone(server, browser):
    room = Class(server, browser)
    for name in ("Owls", "Foxes"):
        room.teacher.get_by_label("Team name").fill(name)
        press(room.teacher, "Add a team")
        sees(room.wall, name)
    room.start("Delfy", Cards="10")
    for number in range(10):
        sees(room.wall, f"{10 - number} card")
        room.wall.get_by_label("Owls: fits").click()
        room.wall.get_by_label("Foxes: does not fit").click()
    shot(room.wall, "wall-teams")
    room.wall.get_by_label("Owls: has the rule").click()
    room.wall.get_by_label("Foxes: does not have").click()
    room.ended()


def mover(pupils):
    for _ in range(600):
        for page in pupils:
            if page.locator("main").get_by_text("Your turn").count():
                return page
        page.wait_for_timeout(50)
    pytest.fail("it is nobody's turn")


def play_one(page, fitting=True):
    """Whether there was such a card in hand."""
    before = cards(page).count()
    red = page.locator(".layout > li > .card").last.get_attribute("data-card")[-1] in "DH"
    wanted = page.locator(f".hand .card.{'black' if red == fitting else 'red'}")
    found = wanted.count() > 0
    (wanted if found else page.locator(".hand .card")).first.click()
    press(page, "I expect it fits")
    cards(page).nth(before).or_(page.get_by_text("The rule was")).first.wait_for()
    return found


def test_express_with_a_pupil_dealing(server, browser):
    room = Class(server, browser, "Ana", "Ben", "Cleo")
    room.start("Tables", Dealer="1")
    for page in room.pupils:
        sees(page, re.compile("writing the rule|You deal"))
    (dealer,) = (page for page in room.pupils if page.get_by_text("You deal").count())
    state(dealer, "card is ace")
    sees(dealer, "unfair")
    state(dealer, SAME)
    sees(dealer, "✓ Fair:")
    shot(dealer, "phone-dealer")
    press(dealer, "Deal this rule")
    for _ in range(4):
        if not play_one(page := mover(room.pupils), fitting=False):
            press(page, "No guess")
        page.get_by_text("is playing").wait_for()
    while not play_one(page := mover(room.pupils)):
        page.get_by_text("is playing").wait_for()
    shot(room.wall, "wall-express")
    state(page, "card is ace and card is even")
    sees(page, "contradicts this")
    state(page, "card.colour ≠ last.colour")
    press(page, re.compile("^Guess"))
    room.ended()
    press(room.teacher, "Start the debrief")
    sees(room.teacher, "The starter")
    press(room.teacher, "Next →")
    sees(room.wall, "100% of the")
    shot(room.wall, "wall-debrief")
    shot(room.teacher, "teacher-debrief")
    press(page, "Next →")
    shot(page, "phone-debrief")


def test_eleusis_with_a_rival_until_the_bell(server, browser):
    room = Class(server, browser, "Ana", "Ben")
    pick(room.teacher, "Seat a rival", "sparc")
    sees(room.wall, "sparc")
    room.start("Tables", Game="eleusis")
    for turn in range(4):
        play_one(page := mover(room.pupils), fitting=turn % 2 == 0)
    shot(mover(room.pupils), "phone-eleusis")
    press(room.teacher, "Pause")
    sees(page, "paused")
    press(room.teacher, "End and score")
    room.ended()
    assert room.wall.locator(".scores li").count() == 3


@pytest.mark.parametrize("kind", ["Solo", "Puzzle"])
def test_solo_and_puzzles_in_class(server, browser, kind):
    room = Class(server, browser, "Ana", "Ben")
    room.start(kind)
    for page, rule in zip(room.pupils * 2, [SAME, "card is red", None, SAME], strict=True):
        if rule:
            state(page, rule)
            press(page, re.compile("^Guess"))
            if kind == "Solo":
                play_one(page)
            if rule != SAME:
                sees(page, "Wrong guesses")
                shot(page, f"phone-{kind.lower()}")
                shot(room.wall, f"wall-{kind.lower()}")
    room.ended()
    sees(room.pupils[1], f"Your score: {27 if kind == 'Solo' else 8}")


def test_the_front_page_by_keyboard(server, browser):
    page = browser(**PHONE)
    page.goto(server.url)
    shot(page, "phone-front")
    page.get_by_role("button", name="Solo practice").press("Enter")
    page.locator(".hand .card").first.press("Space")
    for _ in range(12):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    sees(page, "Turn 2 of 30")
    assert re.search(r"You played \w+ of \w+: (accepted|refused)", page.inner_text("#said"))
    press(page, "Give up")
    sees(page, "rival rules are alive")
    press(page, "A puzzle")
    sees(page, "explains every card")


def tap(page, *keys):
    for key in keys:
        page.locator(f".pad [data-card='{key}']").click()


def test_the_referee(server, browser):
    room = Class(server, browser, "Ana")
    (ana,), wall = room.pupils, room.wall
    room.start("Referee", Game="express", Who="1", Players="Ben, Cleo")
    tap(ana, "5H", "6C", "KS")
    sees(wall, "Cleo played K♠: refused")
    press(ana, "Undo")
    sees(ana, "Ben may guess")
    tap(ana, "KD")
    sees(ana, "Cleo may guess")
    shot(ana, "phone-referee")
    state(ana, SAME)
    press(ana, "Judge this guess")
    sees(ana, "played out")
    press(room.teacher, "End and score")
    room.ended()
    assert wall.locator(".scores li").all_inner_texts() == ["Cleo\n7", "Ben\n1"]


def test_the_referee_at_new_eleusis(server, browser):
    room = Class(server, browser)
    teacher = room.teacher
    room.start("Referee", Game="new-eleusis", Players="Ana, Ben, Cleo")
    tap(teacher, "AH", "2C", "3D")
    press(teacher, re.compile("^Play$"))
    press(teacher, "Ana becomes Prophet")
    sees(teacher, "Ben plays")
    press(teacher, "No play")
    tap(teacher, *[f"{rank}D" for rank in "A23456789JQK"], "4H", "9S")
    press(teacher, "Show these 14")
    press(teacher, "Wrong")
    sees(teacher, "Tap the card that Ana picks")
    shot(teacher, "teacher-referee")
    shot(room.wall, "wall-referee")
    tap(teacher, "9S")
    sees(room.wall, "Ben drew 5")
    press(teacher, "End and score")
    room.ended()
    scores = ["Ana\n7", "Cleo\n4", "Ben\n0", "Ana\n17", "Cleo\n14", "Ben\n10"]
    assert room.wall.locator(".scores li").all_inner_texts() == scores


def test_the_offline_referee_agrees_with_the_oracle(eleusis, folder, browser):
    rule = "if previous is refused then card is red else card.rank > line[-2].rank"
    assert eleusis("sheets", rule, "position is prime or card is red").code == 0
    page = browser()
    page.goto((folder / "sheets" / "referee.html").as_uri())
    page.evaluate("for (let n = 0; n < 60; n++) part('turn').click()")
    page.click("#turn")
    page.click("#undo")
    shot(page, "offline")
    layout = Layout.parse(page.evaluate("writeLayout(plays)"))
    assert len(layout) == 30 and not parse_rule(rule).contradictions(layout)
    assert len(json.loads(page.text_content("#rules"))) == 1
