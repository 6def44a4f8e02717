"""`replay`."""

from itertools import islice
from typing import Annotated

from typer import Argument, Option

from ..oracle.records import Record, read_records, totals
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
    if as_json:
        scores = totals(records)
        rounds = [one.to_json() for one in records]
        say_json({"totals": list(scores.values()), "people": list(scores), "rounds": rounds})
        return
    for number, one in enumerate(records, 1):
        heading(f"{one.game.capitalize()}, round {number} of {len(records)}, dealt by {one.dealer}")
        _show(one, moves, until)
    if len(records) > 1 and until is None:
        say_totals(totals(records))


def _show(record: Record, moves: bool, until: int | None) -> None:
    tell, view = commentary(record.players), None
    for played in islice(record.replay(), None if until is None else until + 1):
        view = played.view(None)
        if moves and played.moves:
            tell(*played.moves[-1], view)
    assert isinstance(view, CardView)
    if moves:
        say()
    draw_table(view, record.players)
    if until is None:
        say_ending(record)
