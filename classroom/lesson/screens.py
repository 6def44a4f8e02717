"""All that is sent to each kind of screen. Until a round ends, only its dealer and the teacher
get the secret."""

from collections.abc import Container

from ...grammar.rule import Rule
from ...oracle.games import CARD_GAMES
from ...oracle.records import totals
from ..reviews import in_english, objection
from .exercise import Exercise
from .referee import RefereeTable
from .room import TEACHER, Room
from .tables import Json, Standing, Table

PUZZLE = "Find a rule that explains every card. Each wrong guess costs 2 of your 10 points."
REFUSALS_WHEN_STUCK, GUESSES_WHEN_STUCK = 4, 3


def _secret(rule: Rule | None) -> Json | None:
    return rule and {"english": in_english(rule), "text": str(rule), "title": rule.header.title}


def _round(room: Room) -> Json:
    screen: Json = {"code": room.code, "number": len(room.exercises), "round": None}
    if room.exercises:
        now, game = room.exercise, CARD_GAMES.get(room.exercise.game)
        screen["round"] = {
            "kind": now.kind,
            "game": now.game,
            "title": "Referee" if now.kind == "referee" else game.title if game else "Puzzle",
            "how": game.how(now.options) if game else PUZZLE,
            "over": now.over,
            "paused": now.paused,
            "bell": now.bell,
            "shown": now.shown,
            "tables": len(now.tables),
        }
    return screen


def _table(room: Room, table: Table, pupil: int | None) -> Json:
    now, names = room.exercise, room.shown_names
    knows = now.over or (pupil is not None and pupil == table.dealer)
    return table.seen_by(pupil, names) | {
        "number": now.tables.index(table),
        "finished": not table.waiting(),
        "hint": table.secret.header.hint if now.hinted and table.secret else "",
        "secret": _secret(table.secret) if knows else None,
    }


def _points(row: Standing) -> int | None:
    return row.score if row.tally is None else row.tally


def _ranked(rows: list[Standing], top: int = 0) -> list[Json]:
    rows = sorted(
        (row for row in rows if _points(row) is not None), key=lambda r: -(_points(r) or 0)
    )
    return [
        {
            "name": r.name,
            "points": _points(r),
            "working": r.working * (r.tally is None),
            "role": r.role,
        }
        for r in rows[: top or None]
    ]


def _standings(room: Room) -> list[Standing]:
    names, gone = room.shown_names, room.pupils.keys() - room.present.keys()
    rows = (row for table in room.exercise.tables for row in table.standings(names))
    return [row for row in rows if row.pupil not in gone]


def _scores(room: Room, table: Table | None) -> list[Json]:
    """The table's own, where pupils sit at tables; otherwise the best of the class."""
    now = room.exercise
    if now.kind == "referee":
        return _ranked(_standings(room)) if now.game != "solo" else []
    if table and now.kind == "tables":
        return _ranked(table.standings(room.shown_names))
    return _ranked(_standings(room), now.top)


def _match(room: Room) -> list[Json]:
    """Totals over the latest rounds with real cards, while the game and the people are the same."""
    records, now = [], room.exercise.tables[0]
    for table in (past.tables[0] for past in reversed(room.exercises)):
        if not (isinstance(table, RefereeTable) and table.same_match(now)):
            break
        records += filter(None, [table.record({})])
    scores = totals(records) if records else {}
    scores.pop("dealer", None)
    rows = [Standing(None, name, score, "") for name, score in scores.items()]
    return _ranked(rows) if records[1:] or (records and records[0].game == "new-eleusis") else []


def _seat(room: Room, table: Table, pupil: int) -> Json:
    now = room.exercise
    return {
        "turn": room.turn(pupil),
        "to_move": pupil in table.waiting(),
        "deals": pupil == table.dealer,
        "appealed": pupil in now.appeals,
        "guesses": [right for _, right in table.guesses[pupil]],
        "last_test": table.tests[pupil][-1] if table.tests[pupil] else None,
        "notes": [
            {"words": note.words, "rule": note.rule and str(note.rule)}
            | objection(note.against(table.layout))
            for note in now.notes[pupil]
        ],
    }


def pupil_screen(room: Room, pupil: int) -> Json:
    own = room.pupils[pupil]
    screen = _round(room) | {"name": own.name, "away": own.away, "practice": room.practice}
    table = room.exercise.table_of(pupil) if room.exercises else None
    if not table:
        return screen | {"table": None}
    mine = [row for row in table.standings(room.shown_names) if row.pupil == pupil]
    return screen | {
        "table": _table(room, table, pupil),
        "me": _seat(room, table, pupil) | {"score": next(iter(_ranked(mine)), None)},
        "scores": _scores(room, table),
        "match": _match(room),
    }


def projector_screen(room: Room) -> Json:
    screen = _round(room) | {"names": [pupil.name for pupil in room.present.values()]}
    if not room.exercises:
        return screen
    now = room.exercise
    table = None if now.shown[0] is None else now.tables[now.shown[0]]
    waiting = {pupil for one in now.tables for pupil in one.waiting()}
    teams = [n for n, p in room.present.items() if not p.token and not p.learner]
    return screen | {
        "table": table and _table(room, table, None),
        "secret": _secret(now.secret) if now.over and not table else None,
        "scores": _scores(room, None),
        "match": _match(room),
        "waiting": len(waiting),
        "teams": [
            {"pupil": n, "name": room.pupils[n].name, "turn": room.turn(n), "to_move": n in waiting}
            for n in teams
            if now.kind == "delfy" and not now.over
        ],
    }


def teacher_screen(room: Room, online: Container[object]) -> Json:
    points: dict[int | None, int] = dict.fromkeys(room.present, 0)
    for row in (
        r for e in room.exercises if e.over for t in e.tables for r in t.standings(room.shown_names)
    ):
        points[row.pupil] = points.get(row.pupil, 0) + (_points(row) or 0)
    screen = projector_screen(room) | {"locked": room.locked}
    screen["pupils"] = [
        {"pupil": number, "name": pupil.name, "away": pupil.away, "total": points[number]}
        | {"device": "rival" if pupil.learner else "phone" if pupil.token else "team"}
        | {"online": number in online, "turn": room.turn(number)}
        | (_progress(room.exercise, number) if room.exercises else {})
        for number, pupil in room.present.items()
    ]
    if room.exercises:
        now, names = room.exercise, {TEACHER: "The referee", **room.shown_names}
        secrets = dict.fromkeys(table.secret for table in now.tables if table.secret)
        screen["hinted"] = now.hinted
        screen["secrets"] = [
            (_secret(rule) or {})
            | {"hint": rule.header.hint}
            | {"tables": [n + 1 for n, table in enumerate(now.tables) if table.secret == rule]}
            for rule in secrets
        ]
        screen["appeals"] = [
            {"pupil": pupil, "name": names[pupil], "turn": room.turn(pupil), "move": appeal["move"]}
            for pupil, appeal in now.appeals.items()
        ]
        if now.kind == "referee" and now.tables[0].seats(TEACHER):
            table = now.tables[0]
            screen |= {"table": _table(room, table, TEACHER), "me": _seat(room, table, TEACHER)}
    return screen


def _progress(now: Exercise, pupil: int) -> Json:
    table = now.table_of(pupil)
    if not table:
        return {}
    notes, tests, found = now.notes[pupil], table.tests[pupil], table.found(pupil)
    refusals = next((n for n, (_, fits) in enumerate(reversed(tests)) if fits), len(tests))
    signs = {
        f"{refusals} refusals in a row": refusals >= REFUSALS_WHEN_STUCK,
        f"{len(table.guesses[pupil])} wrong guesses": len(table.guesses[pupil])
        >= GUESSES_WHEN_STUCK,
        "every idea is refuted": len(notes) > 1 and all(n.against(table.layout) for n in notes),
    }
    return {
        "table": now.tables.index(table),
        "since": table.moved_at if pupil in table.waiting() else None,
        "found": found,
        "stuck": "" if found or now.over else ", ".join(sign for sign in signs if signs[sign]),
        "note": notes[-1].words if notes else "",
    }
