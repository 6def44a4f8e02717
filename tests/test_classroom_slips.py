"""In Chromium: nothing moves under a finger, and a slip can be taken back."""

import pytest
from browsing import (
    PHONE,
    forget_last_tap,
    is_on_screen,
    pick,
    places,
    press,
    sees,
    shot,
    stop_the_clock,
)
from classes import THIRTY, Class, play_one, tap

from eleusis import Layout, parse_rule

pytestmark = pytest.mark.slow


def named(page, name):
    return page.get_by_role("button", name=name).locator("visible=true").first


def layout_of(room):
    return room.client.listen()["table"]["view"]["layout"]


@pytest.mark.parametrize("where", ["teacher", "wall"])
def test_teams_calls_keep_their_places_and_can_be_changed(server, device, where):
    room = Class(server, device)
    room.add_teams("Owls", "Foxes", "Bats")
    room.begin("delfy", rule="true")
    page = getattr(room, where)
    sees(page, "3 to call")
    before = places(page, ".teams button")
    for entry, left in [("Owls: fits", 2), ("Foxes: does not fit", 1), ("Bats: does not fit", 0)]:
        press(page, entry)
        sees(page, f"{left} to call")
        assert places(page, ".teams button") == before
    press(page, "Bats: fits")  # even the last entry can be put right
    page.get_by_role("button", name="Bats: fits", pressed=True).wait_for()
    shot(page, f"{where}-teams-entered")
    press(page, "Turn the card now")
    sees(page, "was accepted")
    assert places(page, ".teams button") == before and not page.asked
    scores = {row["name"]: row["points"] for row in room.client.listen()["scores"]}
    assert scores == {"Owls": 1, "Foxes": -1, "Bats": 1}


def test_a_teams_entry_can_be_cleared_and_the_last_card_moves_no_button(server, device):
    room = Class(server, device)
    teacher = room.teacher
    room.add_teams("Owls", "Foxes")
    room.begin("delfy", cards=1)
    for name, left in [("Owls: fits", 1), ("Foxes: fits", 0), ("Foxes: fits", 1)]:
        press(teacher, name)
        sees(teacher, f"{left} to call")
    before = places(teacher, "main button:not(.drop *)")
    press(teacher, "All entered")
    sees(teacher, "Name the rule!")
    assert teacher.asked == ["1 team has no call yet. Turn it anyway?"]
    assert places(teacher, "main button:not(.drop *)") == before


def test_a_judged_guess_leaves_the_next_where_it_is(server, device):
    room = Class(server, device)
    pupils = room.fill(["Ana", "Ben", "Cleo"])
    room.begin("puzzle")
    for act in pupils[:2]:
        act("move", turn="1.0", move={"move": "guess", "rule": "they swap"}, words=True)
    sees(room.teacher, "2 guesses in words wait")
    press(room.teacher, "Show the rule")
    sees(room.teacher, "Ben: ")
    before = places(room.teacher, ".warning button")
    press(room.teacher, "Accept")
    room.teacher.get_by_role("button", name="Accept", disabled=True).wait_for()
    assert places(room.teacher, ".warning button") == before


def test_the_last_call_has_its_verdict_and_no_guess_asks_first(server, device):
    room = Class(server, device, "Ana")
    (ana,) = room.pupils
    room.begin("delfy", cards=1, rule="true")
    press(ana, "It fits")
    sees(ana, "You have 1 token")
    sees(ana, "You were right")
    shot(ana, "phone-last-call")
    ana.agrees = False
    press(ana, "No guess")
    assert ana.asked and room.client.listen()["waiting"] == 1


def test_a_phone_shows_the_referees_taps_and_their_verdict_together(server, device):
    room = Class(server, device, "Ana")
    (ana,) = room.pupils
    room.begin("referee", game="new-eleusis", players=["Ben", "Cleo", "Dara"], referee=1)
    tap(ana, "AH", "2C")
    sees(ana, "Picked:")
    play = ana.get_by_role("button", name="Play", exact=True)
    assert is_on_screen(play) and is_on_screen(ana.locator(".prompt"))
    shot(ana, "phone-picked")
    play.click()
    sees(ana, "2♣: accepted")
    assert is_on_screen(ana.locator(".news"))


def test_a_pupil_changes_a_call_until_the_card_turns(server, device):
    room = Class(server, device, "Ana")
    (ana,), (ben,) = room.pupils, room.fill(["Ben"])
    room.begin("delfy", rule="true")
    sees(ana, "Will it fit?")
    before = places(ana, ".pair .yes, .pair .no")
    press(ana, "It does not")
    sees(ana, "You said it does not fit")
    assert places(ana, ".pair .yes, .pair .no") == before
    shot(ana, "phone-called")
    press(ana, "It fits")
    sees(ana, "You said it fits")
    ben("call", step=1, on=False)
    sees(ana, "You were right")
    assert places(ana, ".pair .yes, .pair .no") == before


def practise(server, device, kind="Solo practice"):
    page = device(**PHONE)
    page.goto(server.url)
    press(page, kind)
    sees(page, "Give up")
    return page


def test_the_hint_comes_into_sight_and_moves_no_button(server, device):
    page = practise(server, device)
    before = places(page, "main button")
    press(page, "Give me a hint")
    sees(page, "Hint:")
    assert places(page, "main button") == before
    assert is_on_screen(page.locator(".hint p")) and named(page, "Give me a hint").is_disabled()
    page.evaluate("scrollTo(0, 0)")
    assert is_on_screen(page.locator(".hint p"))
    shot(page, "phone-hint")


def test_the_hand_stays_as_the_side_line_grows(server, device):
    room = Class(server, device, "Ana")
    (ana,) = room.pupils
    room.begin("solo", rule="position == 1")
    sees(ana, "Your turn")
    before = places(ana, ".hand, .pair .yes")
    for _ in range(6):
        play_one(ana)
        assert places(ana, ".hand, .pair .yes") == before
    ana.locator(".hand .card").first.click()
    assert places(ana, ".hand, .pair .yes") == before


@pytest.mark.parametrize("referee", [0, 1], ids=["teacher", "pupil"])
def test_the_referees_pad_stays_where_it_is(server, device, referee):
    room = Class(server, device, "Ana")
    room.begin("referee", game="express", players=THIRTY[-2:], referee=referee)
    page = room.pupils[0] if referee else room.teacher
    sees(page, "Turn up a card")
    pad_and_undo = ".pad, .taps > :first-child"
    before = places(page, pad_and_undo)
    for played, card in enumerate(["5H", "6H", "7H", "8H", "9H", "10H", "JH", "2C"]):
        tap(page, card)
        page.locator(".felt.steady .card").nth(played).wait_for()
        assert places(page, pad_and_undo) == before


def test_whatever_ends_a_round_asks_first(server, device):
    room = Class(server, device)
    teacher = room.teacher
    room.add_teams("Owls", "Foxes")
    room.begin("delfy")
    teacher.agrees = False
    before = places(teacher, ".controls > *")
    for name in ("End and score", "Go to the last guesses", "Pause", "Go on", "Give the hint"):
        press(teacher, name)
    pick(teacher, "Actions for Owls", "Is away")
    teacher.locator(".roll").get_by_text("away", exact=True).wait_for()
    assert len(teacher.asked) == 2 and places(teacher, ".controls > *") == before
    pick(teacher, "Actions for Foxes", "Is away")
    pick(teacher, "Actions for Foxes", "Remove")
    assert all("Nobody else is left" in question for question in teacher.asked[2:4])
    screen = room.client.listen()
    assert screen["table"]["view"]["cards_left"] == 15 and not screen["pupils"][1]["away"]
    teacher.agrees = True
    pick(teacher, "Actions for Foxes", "Is away")
    sees(teacher, "The rule was")


def test_leaving_practice_and_giving_up_ask_first(server, device):
    page = practise(server, device)
    page.agrees = False
    press(page, "Leave")
    press(page, "Give up")
    page.reload()
    sees(page, "Turn 1 of 30")
    assert len(page.asked) == 2


def test_turning_a_card_that_has_just_come_up_asks_first(server, device):
    room = Class(server, device)
    ana, ben = room.fill(["Ana", "Ben"])
    room.begin("delfy")
    room.teacher.agrees = False
    ana("call", step=1)
    ben("call", step=1)  # the last call, just before the teacher's click
    sees(room.teacher, "The card before")
    press(room.teacher, "Turn the card now")
    assert room.teacher.asked == ["Nobody has called this card yet. Turn it anyway?"]
    # A quick pupil may have called the new card already.
    stop_the_clock(room.teacher)
    ana("call", step=2)
    ben("call", step=2)
    ana("call", step=3)
    room.teacher.locator(".felt.steady .card").nth(2).wait_for()
    sees(room.teacher, "1 to call")
    press(room.teacher, "Turn the card now")
    assert room.teacher.asked[1:] == ["This card has only just come up. Turn it anyway?"]
    assert room.client.listen()["table"]["view"]["cards_left"] == 13


def test_undo_takes_back_a_picked_card_before_any_play(server, device):
    room = Class(server, device)
    teacher = room.teacher
    room.begin("referee", game="new-eleusis", players=["Ana", "Ben", "Cleo"])
    tap(teacher, "AH", "2H")
    teacher.get_by_role("button", name="Play", exact=True).click()
    sees(teacher, "2♥: refused")
    tap(teacher, "3C", "4D")
    press(teacher, "Undo")
    teacher.locator("fieldset .chip").nth(1).wait_for(state="detached")
    forget_last_tap(teacher)
    named(teacher, "Undo").evaluate("button => { button.click(); button.click(); }")
    teacher.locator("fieldset .chip").wait_for(state="detached")
    assert layout_of(room) == "AH [2H]"
    press(teacher, "Undo")
    room.client.sees(lambda screen: screen["table"]["view"]["layout"] == "AH")


def test_a_match_keeps_its_names_and_the_deal_moves_on(server, device):
    room = Class(server, device)
    teacher = room.teacher
    room.begin("referee", game="express", dealer="Ana", players=["Ben", "Cleo"])
    tap(teacher, "5H", "6C")
    sees(teacher, "Ben may guess")
    room.end()
    teacher.reload()
    press(teacher, "Move the deal on")
    players, dealer = teacher.get_by_label("Players, in order"), teacher.get_by_label("Dealer")
    assert (dealer.input_value(), players.input_value()) == ("Ben", "Cleo, Ana")
    players.fill("Cleo, Anna")
    sees(teacher, "this starts a new match")
    players.fill("cleo, ANA")
    sees(teacher, "The match goes on")
    shot(teacher, "teacher-next-deal")
    press(teacher, "Start the round")
    sees(teacher, "Turn up a card")
    room.client.act("deal", turn="2.0", text=first_starter(room))
    room.end()
    # Express scores 12 less the cards held, and the dealer as the best player. Ben played one.
    match = {row["name"]: row["points"] for row in room.client.listen()["match"]}
    assert match == {"Ben": 1, "ANA": 1, "cleo": 0}


def first_starter(room):
    secret = parse_rule(room.client.listen()["secrets"][0]["text"])
    return str(secret.playable(Layout())[0])
