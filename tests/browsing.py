"""Steps that the tests of the classroom's pages share. SHOTS names a folder for pictures."""

import os
from pathlib import Path

PHONE = {"width": 360, "height": 700}
AXE = Path(__file__).parent.parent / ".venv" / "node_modules" / "axe-core" / "axe.min.js"


def accessible(page):
    """axe-core finds no serious violation."""
    if not AXE.exists():
        assert not os.environ.get("REQUIRE_BROWSER"), "axe-core is missing; make test installs it"
        return
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    found = page.evaluate("async () => (await axe.run({resultTypes: ['violations']})).violations")
    serious = [
        (violation["id"], [node["html"][:200] for node in violation["nodes"][:3]])
        for violation in found
        if violation["impact"] in ("serious", "critical")
    ]
    assert not serious, serious


def shot(page, name):
    """A screen that must fit the width and be accessible."""
    if folder := os.environ.get("SHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True, animations="disabled")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    accessible(page)


def at_both_widths(page, name):
    shot(page, name)
    own = page.viewport_size
    page.set_viewport_size(PHONE)
    shot(page, f"{name}-360")
    page.set_viewport_size(own)


def forget_last_tap(page):
    """Or the page would take a tap that comes so soon for a slip of the finger."""
    page.evaluate("act.at = 0")


def stop_the_clock(page, later=0):
    """So many milliseconds on, so that what the page does is the same on a slow machine."""
    page.evaluate("later => { const now = Date.now() + later; Date.now = () => now; }", later)


def press(page, name):
    forget_last_tap(page)
    page.get_by_role("button", name=name).locator("visible=true").first.click()


def pick(page, menu, choice):
    page.get_by_label(menu).click()
    press(page, choice)


def sees(page, text):
    page.locator("main").get_by_text(text).locator("visible=true").first.wait_for()


def state(page, rule):
    press(page, "Type it")
    page.get_by_label("The rule", exact=True).locator("visible=true").fill(rule)
    checked(page)


def checked(page):
    """The answer to a check moves the buttons below it, and a click under way would miss."""
    page.locator(".verdict[aria-busy=true]").first.wait_for(state="detached")


def places(page, selector):
    """Where each is on the page, however far that is scrolled. All are measured at one moment."""
    found = page.evaluate(
        """selector => [...document.querySelectorAll(selector)].map((element) => {
            const { left, top, width, height } = element.getBoundingClientRect();
            return width ? [left + scrollX, top + scrollY, width, height].map(Math.round) : null;
        })""",
        selector,
    )
    assert any(found)
    return found


def is_on_screen(locator):
    """All of it, and not clipped by any box that it is in."""
    return locator.evaluate("""element => new Promise((done) => new IntersectionObserver(
        ([seen]) => done(seen.intersectionRatio > 0.98)).observe(element))""")
