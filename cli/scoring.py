"""`score`, for rounds played with real cards."""

import re
from typing import Annotated

from typer import Argument, Option, Typer

from ..oracle import scoring
from ..oracle.game import Scores
from ..oracle.games import game_named, has_secret
from ..oracle.games.domino_round import MATCH_POINTS
from ..support.errors import EleusisError, quoted
from .arguments import GameArgument, Json, Ledger, numbers
from .output import say_json, warn
from .table import say_scores, say_totals

app = Typer(
    no_args_is_help=True,
    help="Score a round played with real cards.\n\nExample: eleusis score delfy --tokens 18,15,2",
)

Hands = Annotated[str, Option(help="The cards in each player's hand at the end.")]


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
    scores = scoring.eleusis_scores(piles, rest)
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
    _report(
        scoring.delfy_scores(numbers(tokens, "--tokens"), ledger), "oracle", "follower", as_json
    )


@app.command()
def express(
    hands: Hands,
    guesser: Annotated[int | None, Option(help="Who guessed right, counting from 1.")] = None,
    as_json: Json = False,
) -> None:
    """Score a round of Eleusis Express.

    Example: eleusis score express --hands 7,9,12 --guesser 2
    """
    held = numbers(hands, "--hands")
    seat = None if guesser is None else _seat(guesser, held, "--guesser")
    _report(scoring.express_scores(held, seat), "dealer", "player", as_json)


@app.command()
def new_eleusis(
    hands: Hands,
    prophet: Annotated[int | None, Option(help="A Prophet still standing, from 1.")] = None,
    before: Annotated[int | None, Option(help="Cards on the table when they began.")] = None,
    right: Annotated[int | None, Option(help="Cards on the main line since then.")] = None,
    wrong: Annotated[int | None, Option(help="Cards on the side lines since then.")] = None,
    as_json: Json = False,
) -> None:
    """Score a round of New Eleusis. Each card of a string counts; a shown hand does not.

    Example: eleusis score new-eleusis --hands 17,14,0,9 --prophet 4 --before 19 --right 12 --wrong 11
    """  # noqa: E501
    held = numbers(hands, "--hands")
    given = [number for number in (prophet, before, right, wrong) if number is not None]
    if len(given) not in (0, 4):
        raise EleusisError("a Prophet takes all of --prophet, --before, --right and --wrong")
    standing = scoring.Prophecy(_seat(given[0], held, "--prophet"), *given[1:]) if given else None
    if held.count(0) > 1:
        warn("Check these hands: a round ends as soon as one player has no cards.")
    _report(scoring.new_eleusis_scores(held, standing), "dealer", "player", as_json)


@app.command()
def match(
    game: GameArgument,
    rounds: Annotated[list[str], Argument(help="Each round's names and scores, the dealer first.")],
    as_json: Json = False,
) -> None:
    """Add up a match. In New Eleusis, those who never dealt add 10.

    Example: eleusis score match new-eleusis 'Ann 12, Bo 0, Cy 5, Di 12' 'Bo 9, Cy 9, Di 0, Ann 4'
    """
    scored = [[_named_score(entry) for entry in re.split("[,;]", r.strip(" ,;"))] for r in rounds]
    people = [sorted(name for name, _ in scores) for scores in scored]
    if any(names != sorted({*people[0]}) for names in people):
        raise EleusisError(f"each round must name these once: {', '.join(sorted({*people[0]}))}")
    totals = scoring.match_totals(scored, game_named(game).never_dealt)
    if as_json:
        say_json({"totals": list(totals.values()), "people": list(totals)})
    else:
        say_totals(totals, has_secret(game) or max(totals.values()) >= MATCH_POINTS)


def _named_score(entry: str) -> tuple[str, int]:
    found = re.fullmatch(r"\s*(\S.*?)[\s=:]+([-−+]?\d{1,9})\s*", entry)
    if not found:
        raise EleusisError(f"{quoted(entry.strip())} is not a name and a score, as in 'Ann 12'")
    return found[1], numbers(found[2], "a round")[0]


def _seat(number: int, hands: list[int], option: str) -> int:
    if not 1 <= number <= len(hands):
        raise EleusisError(f"{option} is a player's place among the hands, from 1 to {len(hands)}")
    return number - 1


def _report(scores: Scores, dealer: str, player: str, as_json: bool) -> None:
    if as_json:
        say_json({"dealer": scores.dealer, "players": scores.players})
    else:
        say_scores(scores, dealer, [f"{player} {n + 1}" for n in range(len(scores.players))])
