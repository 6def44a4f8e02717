"""Each exercise, played to its end in Chromium. With SHOTS set to a folder, it keeps pictures."""

import re
from pathlib import Path

import pytest
from browsing import PHONE, at_both_widths, checked, forget_last_tap, pick, press, sees, shot, state
from classes import Class, play_one, tap
from serving import SAME

from eleusis import load_rule

pytestmark = pytest.mark.slow

NASTY = "<img src=x onerror=a()>"


def test_delfy(server, device):
    room = Class(server, device, "Sam", "Sam", NASTY)
    teacher, wall, (sam, other, nasty) = room.teacher, room.wall, room.pupils
    sees(other, "Sam 2")
    sees(wall, NASTY)
    shot(wall, "wall-lobby")
    pick(teacher, f"Actions for {NASTY}", "Rename")
    sees(nasty, "Dara")
    room.start("Delfy", Cards="10")
    pick(teacher, "Timer", "20 minutes")
    teacher.get_by_role("timer").wait_for()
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
            checked(other)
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
            forget_last_tap(nasty)
            twice = nasty.get_by_role("button", name="It does not", disabled=False)
            twice.evaluate("button => { button.click(); button.click(); }")
    sees(sam, "You may guess")
    sam.get_by_label("The card must be").select_option("card.color != last.color")
    sees(sam, "No card on the table contradicts")
    press(sam, re.compile("^Guess"))
    press(other, "In words")
    other.get_by_label("own words").fill("red, black, red, black")
    checked(other)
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


def test_delfy_from_the_projector_alone(server, device):
    room = Class(server, device)
    for name in ("Owls", "Foxes"):
        room.teacher.get_by_label("Team name").fill(name)
        press(room.teacher, "Add a team")
        sees(room.teacher, name)
        sees(room.wall, name)
    room.start("Delfy", Cards="10")
    for number in range(10):
        sees(room.wall, f"{10 - number} card")
        press(room.wall, "Owls: fits")
        press(room.wall, "Foxes: does not fit")
        sees(room.wall, "0 to call")
        press(room.wall, "Turn the card now")
    press(room.wall, "Foxes: has the rule")
    press(room.wall, "Owls: has the rule")
    press(room.wall, "Foxes: does not have")
    shot(room.wall, "wall-teams")
    press(room.wall, "End and score")
    room.ended()
    assert room.wall.locator(".finders").inner_text() == "✓ Found the rule: Owls"


def test_express_with_a_pupil_dealing(server, device):
    room = Class(server, device, "Ana", "Ben", "Cleo")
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
    sees(dealer, "Your secret")
    for _ in range(4):
        if not play_one(page := room.mover(), fitting=False):
            press(page, "No guess")
        page.get_by_text("is playing").wait_for()
    while not play_one(page := room.mover()):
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


def test_eleusis_with_a_rival_until_the_bell(server, device):
    room = Class(server, device, "Ana", "Ben")
    pick(room.teacher, "Seat a rival", "sparc")
    sees(room.wall, "sparc")
    room.start("Tables", Game="eleusis")
    for turn in range(4):
        play_one(page := room.mover(), fitting=turn % 2 == 0)
    shot(room.mover(), "phone-eleusis")
    press(room.teacher, "Pause")
    sees(page, "paused")
    press(room.teacher, "End and score")
    room.ended()
    assert room.wall.locator(".scores li").count() == 3


@pytest.mark.parametrize("kind", ["Solo", "Puzzle"])
def test_solo_and_puzzles_in_class(server, device, kind):
    room = Class(server, device, "Ana", "Ben")
    room.start(kind)
    for page, rule in zip(room.pupils * 2, [SAME, "card is red", None, SAME], strict=True):
        if rule:
            state(page, rule)
            press(page, re.compile("^Guess"))
            if kind == "Solo":
                play_one(page)
            if rule != SAME:
                sees(page, "Your guess was wrong")
                shot(page, f"phone-{kind.lower()}")
                shot(room.wall, f"wall-{kind.lower()}")
    room.ended()
    sees(room.pupils[1], f"Your score: {27 if kind == 'Solo' else 8}")


def test_cautions_and_a_secret_from_the_library(server, device):
    room = Class(server, device, "Ana")
    teacher, (pupil,) = room.teacher, room.pupils
    press(teacher, "Solo")
    teacher.get_by_label("Secret rule").select_option("own")
    state(teacher, "card is not 7s or 8s")
    sees(teacher, "8s is one card")
    shot(teacher, "teacher-caution")
    state(teacher, load_rule("classic/alternate_colors").file_text())
    press(teacher, "Start the round")
    state(pupil, "card is not Ks")
    sees(pupil, "Ks is one card")
    shot(pupil, "phone-caution")
    press(teacher, "End and score")
    room.ended()
    sees(room.wall, "Red and black cards must alternate.")
    sees(room.wall, "In short: Red and black take turns.")
    shot(room.wall, "wall-secret")


def test_english_counts_once_it_is_confirmed(server, device):
    room = Class(server, device, "Ana")
    teacher, (ana,) = room.teacher, room.pupils
    press(teacher, "Puzzle")
    teacher.get_by_label("Secret rule").select_option("own")
    state(teacher, "hint: Mind the suits.\nmust be a different suit from the last card")
    sees(teacher, "Fair: at least 39")
    assert teacher.get_by_role("button", name="Start the round").is_disabled()
    shot(teacher, "teacher-english")
    press(teacher, "Yes, that is what I mean")
    press(teacher, "Start the round")
    press(teacher, "Give the hint")
    sees(ana, "Mind the suits.")

    guess = ana.get_by_role("button", name="Guess", exact=True)
    state(ana, "it alternates")
    assert ana.locator(".verdict .error").is_visible() and guess.is_disabled()
    state(ana, "the card must be a different suit from the zqxv card")
    assert ana.locator(".error mark").inner_text() == "zqxv"
    shot(ana, "phone-not-understood")
    press(ana, "Keep it in my own words")
    assert ana.get_by_label("own words").input_value().endswith("the zqxv card")

    state(ana, "not red or even")
    sees(ana, "can be read in 2 ways")
    assert guess.is_disabled()
    shot(ana, "phone-readings")
    second = ana.locator(".reading p:not(.trial)").last.inner_text()
    press(ana, "I mean reading 2")
    sees(ana, "Choose another reading")
    press(ana, "Add to notebook")
    sees(ana, "You typed “not red or even”")
    guess.click()
    sees(ana, f"Your guess was wrong: {second}")
    shot(ana, "phone-chosen")
    press(teacher, "Show the rule")
    sees(teacher, "Typed as “not red or even”")
    shot(teacher, "teacher-notes")

    state(ana, "goes red black red black")
    press(ana, "Yes, that is what I mean")
    assert guess.is_enabled()
    state(ana, "must be a different suit from the last card")  # another text needs another yes
    assert guess.is_disabled()
    shot(ana, "phone-english")
    press(ana, "Yes, that is what I mean")
    press(ana, re.compile("^Guess"))
    sees(ana, "You found it. Your score: 8")


def test_the_front_page_by_keyboard(server, device):
    page = device(**PHONE)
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


def test_the_referee(server, device):
    room = Class(server, device, "Ana")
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


def test_the_referee_at_new_eleusis(server, device):
    room = Class(server, device)
    teacher = room.teacher
    room.start("Referee", Game="new-eleusis", Players="Ana, Ben, Cleo")
    tap(teacher, "AH", "2C", "3D")
    press(teacher, re.compile("^Play$"))
    sees(teacher, "Ana may become Prophet")
    at_both_widths(teacher, "teacher-prophet")
    press(teacher, "Becomes Prophet")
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
