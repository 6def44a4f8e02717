"""In Chromium: a wrong guess teaches, a screen tells the truth, and the wall shows all of it."""

import re

import pytest
from browsing import (
    PHONE,
    at_both_widths,
    checked,
    is_on_screen,
    pick,
    press,
    sees,
    shot,
    state,
    stop_the_clock,
)
from classes import THIRTY, Class, play_one, tap
from serving import SAME, SECRET

from eleusis import Layout, parse_rule

pytestmark = pytest.mark.slow

GUESS = re.compile("^Guess")


def guess(rule):
    return {"move": "guess", "rule": rule}


def table_on(page):
    """The cards in the order in which they were played."""
    drawn = page.locator(".felt:not(.sample):visible .card").evaluate_all(
        "cards => cards.map((card) => [card.dataset.card, card.matches('.refused')])"
    )
    return Layout.parse(" ".join(f"[{card}]" if refused else card for card, refused in drawn))


def test_a_wrong_guess_at_a_puzzle_adds_its_counterexample(server, device):
    room = Class(server, device, "Ana", "Ben")
    ana, ben = room.pupils
    room.begin("puzzle")
    sees(ana, "explains every card")
    before = table_on(ana)
    near_miss = f"({SAME}) or position == {len(before.line) + 3}"
    state(ana, near_miss)
    sees(ana, "No card on the table contradicts this. It may still be wrong")
    press(ana, GUESS)
    sees(ana, "That card is now on your table")
    sees(ana, "contradicts this: it was refused")
    after = table_on(ana)
    assert after.events[: len(before)] == before.events and table_on(ben) == before
    assert parse_rule(near_miss).contradictions(after)
    assert not parse_rule(SECRET).contradictions(after)
    assert ana.get_by_role("button", name="Guessed already").is_disabled()
    shot(ana, "phone-counterexample")
    state(ana, SAME)
    press(ana, GUESS)
    sees(room.wall, "Found the rule: Ana")


@pytest.mark.parametrize("explain", ["", "1"])
def test_the_teacher_chooses_counterexamples_for_solo(server, device, explain):
    room = Class(server, device, "Ana")
    (ana,) = room.pupils
    room.start("Solo", **{"A wrong guess": explain})
    state(ana, f"({SAME}) or position == 5")
    press(ana, GUESS)
    play_one(ana)
    sees(ana, "Your guess was wrong")
    assert ana.locator(".answer .card.marked").count() == bool(explain)
    sees(ana, "of a counterexample contradicts this" if explain else "No card on the table")
    assert len(table_on(ana)) == 2
    shot(ana, f"phone-solo-wrong{explain}")


def test_eleusis_says_that_it_is_blocked_and_that_the_last_guess_was_wrong(server, device):
    room = Class(server, device, "Ana")
    (ana,), others = room.pupils, room.fill(["Ben", "Cleo"])
    room.begin("tables", game="eleusis", rule="position == 1")
    while (screen := room.client.listen())["table"]["decision"]["kind"] == "play":
        (mover,) = (one for one in screen["pupils"] if one["since"])
        room.client.act("skip", pupil=mover["pupil"], turn=mover["turn"])
    for page in (ana, room.wall, room.teacher):
        sees(page, "The table is blocked")
    for act, one in zip(others, screen["pupils"][1:], strict=True):
        act("move", turn=one["turn"], move={"move": "pass"})
    state(ana, "card is hearts")
    press(ana, "Add to notebook")
    sees(ana, "Your notebook")
    state(ana, "card.suit == last.suit")
    press(ana, GUESS)
    room.ended()
    sees(ana, "The table is blocked")
    sees(ana, "✗ Wrong: The card must be the same suit as the last card.")
    sees(ana, "The card must be a heart.")
    assert "last.suit" not in ana.locator("main").inner_text()
    shot(ana, "phone-ended")
    press(room.teacher, "Show the pupils' ideas")
    sees(room.teacher, "Guessed: The card must be the same suit")


def test_a_refuted_idea_does_not_hide_the_end_of_the_line(server, device):
    room = Class(server, device, "Ana")
    (ana,) = room.pupils
    room.begin("solo", rule="true")
    play_one(ana)
    state(ana, "position == 1")
    sees(ana, "contradicts this: it was accepted")
    for _ in range(9):
        play_one(ana)
    checked(ana)
    ana.evaluate("scrollTo(0, 0)")
    assert is_on_screen(ana.locator(".felt.steady:visible .card").last)


def test_words_in_the_box_survive_a_play(server, device):
    room = Class(server, device, "Ana")
    (ana,) = room.pupils
    room.begin("solo")
    press(ana, "In words")
    ana.get_by_label("own words").fill("they swap")
    checked(ana)
    play_one(ana)
    sees(ana, "Turn 2 of 30")
    assert ana.get_by_label("own words").input_value() == "they swap"


def test_votes_stay_with_their_own_card(server, device):
    room = Class(server, device)
    (ana,) = room.fill(["Ana"])
    room.begin("delfy")
    ana("call", step=1)
    sees(room.teacher, "The card before")
    assert room.teacher.locator(".earlier .votes").count() == 1
    assert not room.teacher.locator(".calling .votes").count()


def test_the_referees_box_is_about_this_table_and_this_round(server, device):
    room = Class(server, device)
    teacher = room.teacher
    plan = {"game": "express", "players": ["Ana", "Ben"], "counterexamples": True}
    room.begin("referee", **plan)
    tap(teacher, "5H", "6C")
    state(teacher, "card is black")
    sees(teacher, "No card on the table contradicts")
    tap(teacher, "7D")
    sees(teacher, "The 7♦ contradicts this")
    press(teacher, "Judge this guess")
    sees(teacher, "Ben's guess was wrong")
    at_both_widths(teacher, "teacher-referee-wrong")
    tap(teacher, "8C")
    state(teacher, SAME)
    room.end()
    room.begin("referee", **plan)
    tap(teacher, "5H", "6C")
    sees(teacher, "Ana may guess")
    assert not teacher.locator(".checked").count()
    assert teacher.get_by_role("button", name="Judge this guess").is_disabled()


def test_the_teacher_gets_the_pad_while_the_referee_is_away(server, device):
    room = Class(server, device, "Ana")
    teacher, (ana,) = room.teacher, room.pupils
    room.begin("referee", game="solo", referee=1)
    tap(ana, "5H")
    pick(teacher, "Actions for Ana", "Is away")
    sees(teacher, "Tap each card")
    tap(teacher, "6C")
    sees(ana, "6♣: accepted")
    press(ana, "I am back")
    teacher.locator(".pad").wait_for(state="hidden")
    tap(ana, "7C")
    sees(teacher, "7♣: refused")


def test_a_new_name_gets_a_new_seat_and_an_old_one_its_own(server, device):
    room = Class(server, device, "Ana")
    (page,) = room.pupils
    room.fill(["Cleo"])
    room.begin("delfy")
    press(page, "It fits")
    sees(page, "You said it fits")
    for name, expected in [("Ben", "Will it fit?"), ("ana", "You said it fits")]:
        press(page, "Leave")
        page.get_by_label("Room code").fill(room.code.lower())
        page.get_by_label("Your name").fill(name)
        page.keyboard.press("Enter")
        sees(page, expected)
        assert name.capitalize() in page.inner_text("#bar")
    assert room.client.listen()["names"] == ["Ana", "Cleo", "Ben"]


def test_a_new_round_comes_into_the_teachers_sight(server, device):
    room = Class(server, device)
    room.fill(THIRTY)
    room.start("Delfy")
    assert is_on_screen(room.teacher.get_by_role("button", name="Turn the card now"))


def test_play_again_after_a_puzzle_is_a_puzzle(server, device):
    page = device(**PHONE)
    page.goto(server.url)
    press(page, "A puzzle")
    press(page, "Give up")
    press(page, "Play again")
    sees(page, "explains every card")


def test_the_teachers_buttons_work_with_many_tabs_open(server, chromium):
    teacher = server.room()
    teacher.act("add_team", text="Owls")
    teacher.start("delfy")
    with chromium.new_context() as one_browser:
        tabs = [one_browser.new_page() for _ in range(7)]
        for tab in tabs:
            tab.goto(f"{server.url}teacher?room={teacher.code}#key={server.key}")
            sees(tab, "End and score")
        press(tabs[0], "Pause")
        for tab in tabs:
            sees(tab, "Go on")


def test_a_move_made_offline_waits_and_says_so(server, device):
    room = Class(server, device, "Ana")
    (ana,), wall = room.pupils, room.wall
    room.add_teams("Owls")
    wall.evaluate("key => memory.set('key', key)", server.key)
    wall.reload()
    room.begin("delfy")
    for page, name in [(ana, "It fits"), (wall, "Owls: fits")]:
        page.get_by_role("button", name=name).wait_for()
        page.context.set_offline(True)
        press(page, name)
        page.get_by_text("Waiting for an answer").wait_for()
        if page is ana:
            shot(ana, "phone-offline")
        page.context.set_offline(False)
        page.get_by_role("button", name=name, pressed=True).wait_for()
        page.get_by_text("Waiting for an answer").wait_for(state="detached")


def all_in_sight(wall, selector, count):
    wall.locator(selector).nth(count - 1).wait_for()
    found = wall.locator(selector).all()
    return len(found) == count and all(map(is_on_screen, found))


def test_thirty_pupils_on_the_wall_and_no_tie_is_cut(server, device):
    room = Class(server, device)
    wall, pupils = room.wall, room.fill(THIRTY)
    assert all_in_sight(wall, ".names li", 30)
    shot(wall, "wall-30-lobby")
    room.begin("delfy", rule="true")
    # After the first card 7 share the lead. After the second, 2 lead and 28 tie behind them.
    for number, act in enumerate(pupils):
        act("call", step=1, on=number >= 23)
    sees(wall, "was accepted")
    assert wall.locator(".scores li span").all_inner_texts() == THIRTY[23:]
    for number, act in enumerate(pupils):
        act("call", step=2, on=number not in range(23, 28))
    sees(wall, "28 tied")
    assert wall.locator(".scores li span").all_inner_texts() == THIRTY[28:]
    shot(wall, "wall-30-delfy")
    at_both_widths(room.teacher, "teacher-30-delfy")
    room.end()

    room.begin("puzzle", top=0)
    for act in pupils[:29]:
        act("move", turn="2.0", move=guess(SAME))
    sees(wall, "1 still searching")
    assert all_in_sight(wall, ".scores li", 29)
    shot(wall, "wall-30-puzzle")
    room.end()
    assert all_in_sight(wall, ".scores li", 30) and is_on_screen(wall.locator(".finders"))
    shot(wall, "wall-30-ended")
    at_both_widths(room.teacher, "teacher-30-ended")

    for kind in ("solo", "tables"):
        room.begin(kind, top=0, size=6)
        sees(wall, "30 still searching" if kind == "solo" else "12 in hand")
        shot(wall, f"wall-30-{kind}")
        at_both_widths(room.teacher, f"teacher-30-{kind}")
        room.end()
        assert all_in_sight(wall, ".scores li", 30)


def test_ten_teams_and_a_match_of_seven_fit_the_wall(server, device):
    room = Class(server, device)
    room.add_teams(*THIRTY[-10:])
    room.begin("delfy")
    assert all_in_sight(room.wall, ".teams button", 20)
    shot(room.wall, "wall-10-teams")
    at_both_widths(room.teacher, "teacher-10-teams")
    room.end()
    for number in (2, 3):
        room.begin("referee", game="express", dealer=THIRTY[0], players=THIRTY[-6:])
        room.client.act("deal", turn=f"{number}.0", text="5H")
        room.end()
    assert all_in_sight(room.wall, ".scores li", 14)
    shot(room.wall, "wall-match")


def test_a_clicker_turns_cards_and_steps_through_the_debrief(server, device):
    room = Class(server, device)
    wall, (ana, _) = room.wall, room.fill(["Ana", "Ben"])

    def click(key):
        wall.evaluate("act.at = 0")
        wall.keyboard.press(key)

    stop_the_clock(wall)
    room.begin("delfy")
    sees(wall, "15 cards to go")
    click("PageDown")
    wall.get_by_text("Nobody has called this card yet. Press again").wait_for()
    assert room.client.listen()["table"]["view"]["cards_left"] == 15
    click("PageDown")
    sees(wall, "14 cards to go")
    ana("call", step=2)
    sees(wall, "1 to call")
    stop_the_clock(wall, later=3000)
    click("ArrowRight")
    sees(wall, "13 cards to go")
    room.end()
    for key, expected in [
        ("PageDown", "The starter"),
        ("PageDown", "To this card"),
        ("PageUp", "The starter"),
        ("PageUp", "The rule was"),
    ]:
        click(key)
        sees(wall, expected)
    click("b")
    assert not wall.locator(".secret").is_visible()


def test_the_debriefs_votes_add_up_and_its_advice_is_better(server, device):
    room = Class(server, device)
    (ana,) = room.fill(["Ana"])
    room.begin("delfy", cards=8)
    for step in range(1, 9):
        ana("call", step=step)
    room.end()
    for step in range(1, 9):
        room.client.act("show", table=0, step=step)
        room.wall.locator(".debrief .card").nth(step).wait_for()
        story = room.wall.inner_text(".story")
        alive = int(re.search(r"(\d+) →", story)[1])
        splits = [(int(y), int(n)) for y, n in re.findall(r"(\d+) said yes and (\d+) said", story)]
        assert all(sum(split) == alive for split in splits) and bool(splits) == bool(alive)
        if advised := re.search(r"The (\w+)(.)\W* would have told more", story):
            assert min(splits[1]) > min(splits[0]) or min(splits[1]) == 0
            earlier = room.wall.locator(".debrief .card .index").all_inner_texts()
            assert not any(card.startswith(advised[1] + advised[2]) for card in earlier)
        if step == 2:
            shot(room.wall, "wall-debrief-advice")
