"""The `eleusis` command, and what happens when it fails. Only the command in use is loaded."""

import os
import sys
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from typer import Typer

from ..support.errors import EleusisError, InputWarning
from ..support.progress import listening
from .streams import keep_every_letter

# Each command's module, and its line in the list. A module with an `app` holds a group.
COMMANDS = {
    "demo": ("playing", "Watch learners play a round of Eleusis and one of Delfy."),
    "rules": ("library", "List, show and generate rules."),
    "check": ("analysing", "Say what a rule means, and whether it is fair and sound."),
    "compare": ("analysing", "Prove two rules equal, or show where they first differ."),
    "judge": ("judging", "Test a rule against a layout."),
    "induce": ("judging", "Find the rule behind a layout."),
    "play": ("playing", "Play a round against the computer, or deal it."),
    "match": ("playing", "Play a full match."),
    "replay": ("replaying", "Play a saved game again."),
    "score": ("scoring", "Score a round played with real cards."),
    "benchmark": ("benchmarking", "Score a learner against the published language models."),
    "arena": ("arena", "Compare learners, your own too, on the same deals."),
    "serve": ("teaching", "Run a class: phones, a projector and a teacher's page."),
    "sheets": ("teaching", "Make pages to print, and a referee that works offline."),
}


def make_app(loaded: Collection[str] = COMMANDS) -> Typer:
    app = Typer(
        help="Rule induction with cards: write rules, prove what they mean, play and learn them."
        "\n\nExample: eleusis demo",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # a layout's [KD] is no markup
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    )
    for name, (home, summary) in COMMANDS.items():
        module = import_module(f".{home}", __package__) if name in loaded else None
        if module and hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name, short_help=summary)(getattr(module, name, lambda: None))
    return app


def _show_stage(doing: str, done: int, total: int) -> None:
    from .output import show_stage  # rich is slow to load

    show_stage(doing, done, total)


@contextmanager
def _showing_warnings() -> Iterator[None]:
    """An `InputWarning` is printed as plain words, and once, though its file be read again."""
    shown, usual = set[str](), warnings.showwarning

    def show(message: Warning | str, *details: Any) -> None:
        from .output import warn

        if not isinstance(message, InputWarning):
            usual(message, *details)
        elif str(message) not in shown:
            shown.add(str(message))
            warn(message)

    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = show
        yield


def main() -> None:
    keep_every_letter()
    try:
        try:
            app = make_app(loaded=[word for word in sys.argv[1:] if word in COMMANDS][:1])
            # Unless it is given the arguments, on Windows it expands the * of a pattern or a rule.
            with listening(_show_stage), _showing_warnings():
                app(sys.argv[1:], "eleusis")
        finally:
            sys.stdout.flush()
    except EleusisError as error:
        from .output import warn

        warn(f"Error: {error}")
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or leaving fails again
        if not isinstance(error, BrokenPipeError):
            about = f": {error.filename}" if error.filename else ""
            print(f"Error: {error.strerror or error}{about}", file=sys.stderr)
        sys.exit(2)
