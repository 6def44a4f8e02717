"""`replay`."""

from itertools import islice
from typing import Annotated

from typer import Argument, Option

from ..experiments.rounds import Watcher
from ..oracle.records import Record, read_records, records_json, totals
from ..oracle.views import CardView
from .arguments import Json, read_input
from .output import heading, say, say_json
from .playing import commentary, say_totals
from .table import draw_table, say_ending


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
        say_json({"views": [_view_after(one, until, None).to_json() for one in records]})
        return
    if as_json:
        scores = totals(records)
        say_json({"totals": [*scores.values()], "people": [*scores], **records_json(records)})
        return
    for number, one in enumerate(records, 1):
        heading(f"{one.game.capitalize()}, round {number} of {len(records)}, dealt by {one.dealer}")
        view = _view_after(one, until, commentary(one.players) if moves else None)
        say()
        draw_table(view, one.players)
        if until is None:
            say_ending(one)
    if len(records) > 1 and until is None:
        say_totals(totals(records))


def _view_after(record: Record, until: int | None, tell: Watcher | None) -> CardView:
    view = None
    for played in islice(record.replay(), None if until is None else until + 1):
        view = played.view(None)
        if tell and played.moves:
            tell(*played.moves[-1], view)
    assert isinstance(view, CardView)
    return view
