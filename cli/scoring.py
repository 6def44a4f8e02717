"""`score`, for rounds played with real cards."""

from typing import Annotated

from typer import Option, Typer

from ..oracle.game import Scores
from ..oracle.scoring import delfy_scores, eleusis_scores
from .arguments import Json, Ledger, numbers
from .output import say_json, warn
from .table import say_scores

app = Typer(
    no_args_is_help=True,
    help="Score a round played with real cards.\n\nExample: eleusis score delfy --tokens 18,15,2",
)


@app.command()
def eleusis(
    mistakes: Annotated[str, Option(help="Each player's mistake pile when the hands ran out.")],
    left: Annotated[str, Option(help="Each player's pile when the round ended.")],
    as_json: Json = False,
) -> None:
    """Score a round of Eleusis.

    Example: eleusis score eleusis --mistakes 7,4,3,8,2,10 --left 3,0,1,4,2,6
    """
    piles, rest = numbers(mistakes, "--mistakes"), numbers(left, "--left")
    scores = eleusis_scores(piles, rest)
    if piles != rest and (0 in piles or rest.count(0) > 1):
        warn("Check these piles: a round ends as soon as one player has no mistakes left.")
    _report(scores, "dealer", "player", as_json)


@app.command("delphi", hidden=True)
@app.command()
def delfy(
    tokens: Annotated[str, Option(help="Each follower's tokens at the end.")],
    ledger: Ledger = False,
    as_json: Json = False,
) -> None:
    """Score a round of Delfy.

    Example: eleusis score delfy --tokens 18,15,2
    """
    _report(delfy_scores(numbers(tokens, "--tokens"), ledger), "oracle", "follower", as_json)


def _report(scores: Scores, dealer: str, player: str, as_json: bool) -> None:
    if as_json:
        say_json({"dealer": scores.dealer, "players": scores.players})
    else:
        say_scores(scores, dealer, [f"{player} {n + 1}" for n in range(len(scores.players))])
