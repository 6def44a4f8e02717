"""A row for each move of a room, read off its events. A round need not have ended."""

from collections.abc import Sequence

from ...grammar.cards import Card, spell
from ...grammar.constraints import demands
from ...grammar.events import NoPlay, Refused
from ...oracle.moves import Call, Move, ShowHand
from ...oracle.views.decisions import ToCall
from ..exercises.exercise import Exercise
from ..exercises.table import Json, Table
from ..guesses import IN_WORDS, Ruling, in_english
from ..pupils import TEACHER, Names
from .exports import clock_time
from .room import Room

COLUMNS: tuple[str, ...] = (
    "round", "exercise", "name", "time", "seconds", "move", "card", "expectation", "verdict",
    "stated_rule", "stated_in_english", "typed", "guess", "counterexample", "stand_in",
    "layout_before", "rule",
)  # fmt: skip

_VERDICTS = {True: "accepted", False: "refused", None: ""}
_GUESSES = {True: "right", False: "wrong"}


def move_rows(events: Sequence[Json]) -> list[Json]:
    """This runs in a worker, as it plays the room again."""
    room, names, started, rows = Room("", practice=False), _latest_names(events), 0.0, []
    for event in events:
        cells = _cells(room, event)
        room.apply(event)
        if cells is None:
            continue
        if event["do"] == "start":
            started = event["at"]
        now = room.exercise
        one_rule = all(table.secret == now.secret for table in now.tables)
        rows.append(
            dict.fromkeys(COLUMNS, "")
            | {"round": len(room.exercises), "exercise": now.kind, "name": _name(now, event, names)}
            | {"time": clock_time(event["at"]), "seconds": round(event["at"] - started, 3)}
            | {"rule": str(now.secret) if one_rule else ""}
            | cells
        )
    return rows


def _latest_names(events: Sequence[Json]) -> Names:
    """A pupil who was renamed has one name in all rows, and the same as in the results."""
    room = Room("", practice=False)
    for event in events:
        if event["do"] in ("join", "change"):
            room.apply(event)
    return room.names


def _name(now: Exercise, event: Json, names: Names) -> str:
    """Who made the move that has just been applied. At a referee's table it is not the referee."""
    table = now.table_of(event["pupil"]) if event["do"] == "move" else None
    if table and table.played:
        return table.people(names)[1][table.played.moves[-1][0]]
    return names.get(event.get("pupil", TEACHER), "")


def _cells(room: Room, event: Json) -> Json | None:
    """From the room as it was before the event. None if the event is no move."""
    match event:
        case {"do": "start" | "hint" | "undo" as name}:
            return {"move": name}
        case {"do": "stop", "for_good": True}:
            return {"move": "give up" if event.get("pupil") else "end"}
        case {"do": "move" | "appeal" | "change call" | "mark" | "note", "pupil": pupil}:
            if table := room.exercise.table_of(pupil):
                at_table = {"layout_before": str(table.layout_for(pupil))}
                return at_table | {"rule": str(table.secret or "")} | _at_table(table, event)
    return None


def _at_table(table: Table, event: Json) -> Json:
    match event["do"]:
        case "note":
            stated = {"stated_rule": event["rule"] or "", "stated_in_english": event["words"]}
            return {"move": "note", "typed": event.get("typed", "")} | stated
        case "change call":
            return _move(table, Call(event["on"]), event) | {"move": "changed call"}
        case "mark":
            return _mark(table, event)
        case "appeal":  # it makes a second row when the teacher has judged it
            guess = str(Move.from_json(event["move"]).guessed)
            return {"move": "guess in words", "stated_in_english": in_english(guess)}
        case _:
            return _move(table, Move.from_json(event["move"]), event)


def _mark(table: Table, event: Json) -> Json:
    """What the teacher entered for a team."""
    yes, kind = event["on"], "call" if isinstance(table.decision(), ToCall) else "guess"
    if yes is None:
        return {"move": f"withdrawn {kind}"}
    cells = _move(table, Call(yes), event) if kind == "call" else {"guess": _GUESSES[yes]}
    return cells | {"move": f"changed {kind}" if event["pupil"] in table.marks else kind}


def _move(table: Table, move: Move, event: Json) -> Json:
    cards, no_play, expects = move.laid, isinstance(move, ShowHand), event.get("expects")
    if isinstance(move, Call) and isinstance(due := table.decision(), ToCall):
        cards, no_play, expects = due.cards, due.no_play, move.accepted
    cells = {"move": move.to_json()["move"], "card": spell(cards), "typed": event.get("typed", "")}
    if event.get("absent"):
        cells["stand_in"] = "yes"
    if cards:
        cells |= {"expectation": _VERDICTS[expects], "verdict": _verdict(table, cards, no_play)}
    if move.guessed is not None and (ruling := Ruling.of_event(event)):
        cells |= {
            "stated_rule": "" if move.guessed.startswith(IN_WORDS) else move.guessed,
            "stated_in_english": in_english(move.guessed),
            "guess": _GUESSES[ruling.judgement.right],
            "counterexample": str(ruling.counterexample or ""),
        }
    return cells


def _verdict(table: Table, cards: tuple[Card, ...], no_play: bool) -> str:
    assert table.secret
    refusal = NoPlay(cards) if no_play else Refused(cards)
    refused = all(map(table.secret.meets, demands(table.layout, refusal, True)))
    if no_play:
        return "true no-play" if refused else "false no-play"
    return _VERDICTS[not refused]
