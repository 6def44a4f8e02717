"""`replay`."""

from typing import Annotated

from typer import Argument, Option

from ..oracle.games import game_named
from ..oracle.record_files import read_records, records_json
from ..oracle.records import totals
from .arguments import Json, read_input
from .output import heading, say, say_json
from .table import draw_table, say_ending, say_totals, view_after


def replay(
    record: Annotated[str, Argument(help="A file written by --save, or - for standard input.")],
    moves: Annotated[bool, Option("--moves", help="List every play.")] = False,
    until: Annotated[
        int | None, Option(min=0, help="Stop after this many moves, with the secret still hidden.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Play a saved game again, confirming its verdicts and scores.

    Example: eleusis replay match.json --moves
    """
    records = read_records(read_input(record))
    if as_json and until is not None:
        say_json({"views": [view_after(one, until).to_json() for one in records]})
        return
    if as_json:
        scores = totals(records)
        say_json({"totals": [*scores.values()], "people": [*scores], **records_json(records)})
        return
    for number, one in enumerate(records, 1):
        title = f"{game_named(one.game).title}, round {number} of {len(records)}"
        heading(f"{title}, dealt by {one.dealer}" if one.dealer else title)
        view = view_after(one, until, moves)
        say()
        draw_table(view, one.players)
        if until is None:
            say_ending(one)
    if len(records) > 1 and until is None:
        say_totals(totals(records))
