"""The `eleusis` command, and what happens when it fails."""

import sys

from typer import Typer

from ..grammar.errors import EleusisError
from . import (
    analysing,
    arena,
    benchmarking,
    judging,
    library,
    playing,
    replaying,
    scoring,
    teaching,
)
from .output import spell_out_symbols, warn
from .person import Left

app = Typer(
    help="Rule induction with cards: write rules, prove what they mean, play and learn them.\n\n"
    "Example: eleusis demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # a layout's [KD] is no markup
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
)
for command in (
    playing.demo,
    analysing.check,
    analysing.compare,
    judging.judge,
    judging.induce,
    playing.play,
    playing.match,
    replaying.replay,
    benchmarking.benchmark,
    teaching.serve,
    teaching.sheets,
):
    app.command()(command)
app.add_typer(arena.app, name="arena")
app.add_typer(library.app, name="rules")
app.add_typer(scoring.app, name="score")


def main() -> None:
    spell_out_symbols()
    try:
        # On Windows the parser would expand the * of a pattern or a rule into file names.
        app(args=sys.argv[1:], prog_name="eleusis")
    except EleusisError as error:
        warn(f"Error: {error}")
        sys.exit(2)
    except Left:
        warn("\nYou left the table before the round ended.")
        sys.exit(1)
