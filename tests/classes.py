"""A class in Chromium: the teacher's page, the projector and phones."""

import re
import secrets

import pytest
from browsing import PHONE, press, sees, shot, state
from serving import PATIENCE, SECRET, Client

# Thirty pupils, some with names as long as a name may be.
THIRTY = [f"{name} {n}" for n in range(1, 7) for name in ("Ana", "Bartholomew", "Li", "Oluwaseun")]
THIRTY += [f"Maximiliana Wolkenberg {n}" for n in range(1, 7)]


@pytest.fixture(scope="module")
def spare_pages():
    """A new device starts a process, which takes about a second, so the tests hand theirs on."""
    return []


@pytest.fixture
def device(chromium, server, spare_pages):
    """Gives a page on a device of its own. An error in any page's script fails the test."""
    used, errors = [], []

    def note(error):
        errors.append(error)

    def answer(page, dialog):
        page.asked.append(dialog.message)
        dialog.accept("Dara") if page.agrees else dialog.dismiss()

    def new_page():
        page = chromium.new_context().new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.on("dialog", lambda dialog: answer(page, dialog))
        # Finding the library's fair rules would keep a core busy for seconds.
        page.route("**/api/library", lambda route: route.fulfill(json=[]))
        return page

    def open_page(width=1280, height=720):
        page = spare_pages.pop(0) if spare_pages else new_page()
        page.set_viewport_size({"width": width, "height": height})
        page.on("pageerror", note)
        page.asked, page.agrees = [], True  # the questions that it put, and the answer to give
        used.append(page)
        return page

    yield open_page
    for page in used:
        page.remove_listener("pageerror", note)
        page.context.set_offline(False)
        page.goto(f"{server.url}static/class.css")  # the same origin, with no script running
        page.evaluate("localStorage.clear()")
    spare_pages[:0] = used
    assert not errors


def cards(page):
    return page.locator(".felt:not(.sample) .card").locator("visible=true")


class Class:
    def __init__(self, server, device, *names):
        self.server = server
        self.code = server.send("rooms", "{}", server.key)[1]["code"]
        self.client = Client(server, self.code, server.key)
        self.teacher = device()
        self.teacher.goto(f"{server.url}teacher?room={self.code}#key={server.key}")
        link = self.teacher.get_by_text("Open the projector").get_attribute("href")
        # Two windows of one browser would slow each other down.
        self.wall, self.pupils = device(), []
        if not names:  # the projector is then on the teacher's computer
            self.wall.goto(server.url)
            self.wall.evaluate("key => memory.set('key', key)", server.key)
        self.wall.goto(server.url + link)
        for name in names:
            self.pupils.append(page := device(**PHONE))
            page.goto(f"{server.url}?room={self.code}")
            page.get_by_label("Your name").fill(name)
            page.keyboard.press("Enter")
            sees(page, "You are in")
            sees(self.teacher, f"{len(self.pupils)} in the room")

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

    def begin(self, kind, **plan):
        """As `start`, but without the teacher's clicks."""
        self.client.start(kind, **plan)
        sees(self.teacher, "End and score")

    def end(self):
        self.client.act("end")
        self.ended()

    def fill(self, names):
        """Pupils with no page. Each is returned as a function that acts for them."""

        def join(name):
            token = secrets.token_hex(16)
            assert self.server.send(f"rooms/{self.code}/join", {"text": name}, token)[0] == 200

            def act(do, **fields):
                status, answer = self.server.send(
                    f"rooms/{self.code}/act", {"do": do, **fields}, token
                )
                assert status == 200, answer

            return act

        return list(map(join, names))

    def add_teams(self, *names):
        for name in names:
            self.client.act("add_team", text=name)

    def mover(self):
        """The page of the next pupil to have a turn, once it shows that."""

        def to_move(screen):
            return [p["pupil"] for p in screen["pupils"] if p["since"] and p["device"] == "phone"]

        self.client.listen()
        (number,) = to_move(self.client.sees(to_move))
        sees(self.pupils[number - 1], "Your turn")
        return self.pupils[number - 1]

    def ended(self):
        for page in (self.teacher, self.wall, *self.pupils):
            sees(page, "The rule was")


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


def tap(page, *keys):
    for key in keys:
        page.locator(f".pad [data-card='{key}']").click()
