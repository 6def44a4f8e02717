"""A row for each turn of each seat."""

from collections.abc import Iterator, Sequence

from ...grammar.cards import spell
from ...grammar.events import Accepted
from ...oracle.games import game_named
from ...oracle.moves import Play, PlayString
from ...oracle.record_files import read_round
from ...oracle.records import Record
from ..turns import Turn, information, turns_of
from .summary import Row

_OF_THE_ROUND = ("learner", "rule", "game", "repeat", "round", "seat", "opponent", "forfeit")
_OF_THE_GAME = ("turn", "layout", "hand", "move", "accepted", "guess", "guess_right")
_BELIEVED = ("tentative_rule", "confidence", "right", "refuted")
_COUNTED = ("prompt_tokens", "completion_tokens", "unreadable", "cut_off")
_SAID = ("finish_reason", "reasoning", "reply")
TURN_COLUMNS = (
    *_OF_THE_ROUND, *_OF_THE_GAME, "default_move", *_BELIEVED, "information", "best_information",
    "reward", *_COUNTED, *_SAID,
)  # fmt: skip


def turn_rows(stored: Row) -> list[Row]:
    """Those of one stored round."""
    seats, record = stored["seats"], read_round(stored["record"])
    notes, scores = [seat["turns"] for seat in seats], [seat["score"] for seat in seats]
    rows = []
    for row in played_turns(record, notes, scores):
        about = stored | seats[row["seat"]] | {"opponent": bool(seats[row["seat"]]["opponent"])}
        rows.append({key: about[key] for key in _OF_THE_ROUND} | row)
    return rows


def played_turns(
    record: Record, notes: Sequence[Sequence[Row]], scores: Sequence[int]
) -> Iterator[Row]:
    """`notes` has what each seat said and believed on its turns. Its last turn has its reward."""
    last = {seat: place for place, (seat, _) in enumerate(record.moves)}
    game = game_named(record.game)
    for place, turn in enumerate(turns_of(record)):
        own = notes[turn.seat]
        said = own[turn.number - 1] if turn.number <= len(own) else {}
        is_default = said.get("default_move", False)
        bits = None if is_default else information(turn)
        played, best = bits or (None, None)
        is_last = place == last[turn.seat]
        yield (
            _of_the_game(turn)
            | {"default_move": is_default}
            | {key: said.get(key) for key in _BELIEVED}
            | {"information": played, "best_information": best}
            | {"reward": game.reward(record.options, scores[turn.seat]) if is_last else 0.0}
            | {key: said.get(key, 0) for key in _COUNTED}
            | {key: said.get(key) for key in _SAID}
        )


def _of_the_game(turn: Turn) -> Row:
    # A Prophet's call may still be to come, and then this turn brings no verdict.
    is_play = isinstance(turn.move, Play | PlayString)
    added = turn.after.events[len(turn.before) :] if is_play else ()
    return {
        "seat": turn.seat,
        "turn": turn.number,
        "layout": str(turn.before),
        "hand": spell(getattr(turn.view, "hand", ())) if turn.before else "",
        "move": turn.move.without_guess().word,
        "accepted": isinstance(added[0], Accepted) if added else None,
        "guess": turn.move.guessed,
        "guess_right": turn.judgement and turn.judgement.right,
    }
