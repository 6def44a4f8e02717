"""Self-paced lessons in Chromium, from the teacher's form or file to the last debrief."""

import re
import secrets

import pytest
from browsing import PHONE, at_both_widths, pick, press, sees, shot, state
from classes import THIRTY, play_one
from conftest import ROOT
from serving import SAME

pytestmark = pytest.mark.slow


def lessons_page(server, device):
    page = device()
    page.goto(f"{server.url}lessons#key={server.key}")
    sees(page, "Line up a lesson")
    return page


def link_on(teacher):
    sees(teacher, "Hand out this link")
    return teacher.inner_text("code.address")


def test_homework_from_the_form_to_the_debrief(server, device):
    teacher = lessons_page(server, device)
    teacher.get_by_label("Title").fill("Week <b>3</b>")
    for name in ("Add a round", "Add a round", "Remove this round"):
        press(teacher, name)
    assert teacher.asked == ["Remove this round?"]
    rounds = {"solo": "goes red black red black", "puzzle": "card.suit != last.suit"}
    for row, (kind, rule) in zip(teacher.locator(".rounds li").all(), rounds.items(), strict=True):
        row.get_by_label("Exercise").select_option(kind)
        row.get_by_label("Secret rule").select_option("own")
        row.get_by_label("The rule, in").fill(rule)
    teacher.get_by_label("Hints").select_option("1")
    press(teacher, "Open the lesson")
    sees(teacher, "Round 1 was read from English as")
    at_both_widths(teacher, "lessons-form")
    press(teacher, "Yes, open the lesson")
    link = link_on(teacher)

    phone = device(**PHONE)
    phone.goto(link)
    sees(phone, "Week <b>3</b>")
    phone.get_by_label("Your name").fill("Ana")
    shot(phone, "lesson-front")
    press(phone, "Begin")
    sees(phone, "There are 2 rounds")
    shot(phone, "lesson-ready")
    press(phone, "Start round 1 of 2: Solo")
    sees(phone, "Turn 1 of 30")
    play_one(phone)
    press(phone, "Give me a hint")
    sees(teacher, "in round 1 of 2")

    # The browser is closed and opened again. Whoever opens the link is not put in Ana's seat.
    phone.goto("about:blank")
    phone.goto(link)
    sees(phone, "Or begin as someone else")
    shot(phone, "lesson-again")
    press(phone, "Go on as Ana")
    sees(phone, "Turn 2 of 30")
    phone.reload()
    state(phone, "card is red")
    press(phone, "Add to notebook")
    press(phone, "Give up")
    sees(phone, "The rule was")
    sees(phone, "Its cards")
    sees(phone, "rival rules are alive")
    shot(phone, "lesson-debrief")

    # She goes on from another device.
    phone.get_by_text("Another device, or a shared one?").click()
    other = device(**PHONE)
    other.goto(phone.inner_text("code.address"))
    sees(other, "Look back at a round")
    assert not other.locator(".secret").count()
    press(other, "Start round 2 of 2: Puzzle")
    assert "seat" not in other.url
    state(other, "card.suit != last.suit")
    press(other, re.compile("^Guess"))
    sees(phone, "You have finished the lesson")
    sees(phone, "Its guesses")
    shot(phone, "lesson-finished")
    press(phone, "1. Solo: 0 points")
    sees(phone, "The card must be red.")

    other.get_by_text("Another device, or a shared one?").click()
    press(other, "Forget me")
    sees(other, "Your name")
    assert "Ana" not in other.inner_text("body")

    code = link.rpartition("=")[2]
    for name in THIRTY[1:]:
        server.send(f"lessons/{code}/join", {"text": name}, secrets.token_hex(16))
    sees(teacher, "30 joined, 1 finished")
    assert "different suit" not in teacher.inner_text("main")
    press(teacher, "Show the rules")
    sees(teacher, "different suit")
    at_both_widths(teacher, "lessons-overview")
    with teacher.expect_download() as download:
        press(teacher, "Moves (Excel)")
    assert download.value.path().read_bytes().startswith(b"PK")
    press(teacher, "Delete this lesson")
    sees(teacher, "Line up a lesson")
    sees(phone, "there is no lesson with that code")


def test_a_study_from_its_file_to_the_completion_code(server, device):
    teacher = lessons_page(server, device)
    upload = teacher.locator("input[type=file]").set_input_files
    upload({"name": "bad.toml", "mimeType": "text/plain", "buffer": b"rounds = [{kind = 'sol'}]"})
    sees(teacher, "ad.toml: round 1: there is no value of kind called 'sol'; did you mean solo?")
    upload(ROOT / "docs" / "examples" / "study.toml")
    link = link_on(teacher)

    phone = device(**PHONE)
    phone.goto(link)
    sees(phone, "This link lacks your participant's id")
    phone.goto(f"{link}p+7")
    press(phone, "Begin")
    assert phone.get_by_role("checkbox").evaluate("box => box.validity.valueMissing")
    sees(teacher, "Nobody has joined yet")
    shot(phone, "lesson-consent")
    phone.get_by_role("checkbox").check()
    press(phone, "Begin")
    for number in (1, 2):
        press(phone, f"Start round {number} of 3")
        press(phone, "Give up")
        sees(phone, "You will see the rules after your last round")
        assert not phone.locator(".secret").count()
    shot(phone, "lesson-between")

    # The same id in another browser has to be let in by the researcher.
    other = device(**PHONE)
    other.goto(f"{link}p+7")
    other.get_by_role("checkbox").check()
    press(other, "Begin")
    sees(other, "This id has begun the lesson in another browser")
    pick(teacher, "Actions for p+7", "Move to another device")
    sees(phone, "Your id: p+7")
    press(other, "Begin")
    press(other, "Start round 3 of 3")
    state(other, SAME)
    press(other, "Give up")
    other.goto("about:blank")
    other.goto(f"{link}p+7")
    sees(other, "Your completion code: CARDS-7Q")
    assert other.get_by_text("Go back to the study").get_attribute("href").endswith("p%2B7")
    press(other, "3. ")
    sees(other, "The rule was")
    shot(other, "lesson-code")
    sees(teacher, "✓ finished")
    at_both_widths(teacher, "lessons-study")
