"""`serve` and `sheets`."""

import os
import sys
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..grammar.library.banks import bank_rules, names_a_bank
from ..support.errors import located
from ..support.files import read_text
from .arguments import ReadingModel, Seed
from .entering import RuleReader, reading_model
from .output import say, say_rows, warn, working

if TYPE_CHECKING:
    from ..classroom.selfpaced.lesson import Dealt
    from ..classroom.web.school import School


def serve(
    lan: Annotated[bool, Option("--lan", help="Let phones on this network in.")] = False,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    data: Annotated[
        Path | None, Option(help="The folder for the classes; by default, your own data folder.")
    ] = None,
    public_url: Annotated[str, Option(help="The address of an HTTPS proxy in front of it.")] = "",
    browser: Annotated[bool, Option(help="Open the teacher's page.")] = True,
    reader: ReadingModel = None,
    lesson: Annotated[
        Path | None, Option(help="A TOML file of a self-paced lesson, to open and print a link to.")
    ] = None,
) -> None:
    """Run a class: phones, a projector and a teacher's page.

    Example: eleusis serve --lan
    """
    import webbrowser

    from platformdirs import user_data_path

    from ..classroom.web import lessons, server
    from ..classroom.web.network import Network

    network, model = Network(port, lan, public_url), reading_model(reader)
    dealt = _dealt_lesson(lesson) if lesson else None

    def ready(school: "School") -> None:
        link = f"{school.address if public_url else network.local}teacher#key={school.store.key}"
        if lan:
            say("Listening on every network of this computer. Anyone on them can reach it.")
        elif public_url:
            say(f"Listening on {network.local} only, for your proxy.")
        else:
            say("Listening on this computer only. To let phones in, add --lan.")
        print(f"Teacher's page (keep it private): {link}")
        for address, name in network.addresses().items():
            say(f"Pupils, and solo practice: {address} ({name})")
        if dealt:
            # The same file leads to the same lesson, so a restart keeps its link and its data.
            earlier = lessons.opened_from(school, dealt.plan)
            address = lessons.link_to(school, earlier or lessons.open_lesson(school, dealt))
            print(f"The lesson {'goes on' if earlier else 'is new'}. Hand out: {address}")
        say(f"Write and try out a rule: {school.address if public_url else network.local}author")
        if model:
            say(f"There {model.model} can be asked, in a browser that has opened your page.")
        say(f"Classes are kept in {school.store.path}. Ctrl-C stops the server.")
        sys.stdout.flush()
        # With no display, Linux would start a text browser over these lines.
        if browser and (sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ}):
            Thread(target=webbrowser.open, args=[link], daemon=True).start()

    server.serve(data or user_data_path("eleusis-lab", appauthor=False), network, ready, model)


def _dealt_lesson(file: Path) -> "Dealt":
    from ..classroom.selfpaced.lesson import deal_lesson
    from ..classroom.selfpaced.plan import read_plan

    plan = read_plan(read_text(file), str(file))
    with located(str(file)), working("Dealing the lesson"):
        dealt = deal_lesson(plan)
    for note in dealt.notes:
        warn(note)
    return dealt


def sheets(
    rules: Annotated[
        list[str] | None,
        Argument(metavar="[RULE]...", help="Your own rules; by default, the library's fair ones."),
    ] = None,
    out: Annotated[
        Path, Option(help="The folder to write into. Only its own unedited pages are replaced.")
    ] = Path("sheets"),
    seed: Seed = 0,
    reader: ReadingModel = None,
) -> None:
    """Make pages to print, and a referee that works offline in any browser.

    Example: eleusis sheets 'card.suit != last.suit' --out lesson
    """
    from ..classroom.paper.folder import save_sheets
    from ..classroom.paper.sheets import make_sheets

    read = RuleReader(reading_model(reader)).entered
    own = []
    for given in rules or []:
        is_bank = names_a_bank(given)
        own += bank_rules(given).values() if is_bank else [read(given, f"Rule {len(own) + 1}")]
    with working("Making the sheets"):
        made, notes = make_sheets(own, seed)
    notes += save_sheets(made, out)
    say_rows((out / sheet.file, sheet.title) for sheet in made)
    for note in notes:
        say(note)
    say("Open a page in a browser to print it.")
