"""All that is sent to each kind of screen. Until a round ends, only its dealer and the teacher
get the secret."""

from collections import Counter
from collections.abc import Container, Iterable
from functools import lru_cache

from ...grammar.language.english import english
from ...grammar.language.parser import parse
from ...grammar.rule import Rule
from ...oracle.views import decisions
from ..exercises.exercise import Exercise
from ..exercises.table import IN_WORDS, Json, Standing, Table
from ..pupils import TEACHER
from ..reviews import objection, stated
from .room import Room

REFUSALS_WHEN_STUCK, GUESSES_WHEN_STUCK = 4, 3

# The pages switch on the names in these two tables, so they must never change.
DECISIONS: dict[type, str] = {
    decisions.ToPlay: "play",
    decisions.ToPlayString: "play string",
    decisions.ToTest: "test",
    decisions.ToCall: "call",
    decisions.ToGuess: "guess",
    decisions.ToProphesy: "prophesy",
}
# The places, other than a hand, from which a card may be played. All lie face up.
FACE_UP = {decisions.MISTAKE_PILE: "mistake pile", decisions.SHOWN_HAND: "shown hand"}


def _secret(rule: Rule | None) -> Json | None:
    return rule and stated(rule) | {"text": str(rule), "title": rule.header.title}


def _round(room: Room) -> Json:
    screen: Json = {"code": room.code, "number": len(room.exercises), "round": None}
    if room.exercises:
        now = room.exercise
        screen["round"] = (
            {"kind": now.kind, "game": now.game, "title": now.title(), "how": now.how()}
            | {"over": now.over, "paused": now.paused, "bell": now.bell, "shown": now.shown}
            | {"tables": len(now.tables), "scores_title": now.scores_title}
            | {"deals_cards": now.deals_cards, "real_cards": now.real_cards}
            | {"own_pace": now.own_pace, "simultaneous": now.simultaneous}
            | {"in_groups": now.in_groups, "table_each": now.table_each}
            | {"fixed_layout": now.fixed_layout, "has_stand_ins": now.has_stand_ins()}
            | {"closing_guesses": bool(now.options.get("guesses"))}
        )
    return screen


def _decision(table: Table) -> Json | None:
    """What the table's game is waiting for. Everyone is sent it, so it holds no hand."""
    if not (table.played and (seats := table.played.to_move())):
        return None
    decision = table.played.view(seats[0]).decision
    sent: Json = {"kind": DECISIONS[type(decision)]}
    match decision:
        case decisions.ToGuess(closing=closing):
            sent["closing"] = closing
        case decisions.ToPlay(source=source, cards=cards) if source in FACE_UP:
            sent |= {"source": FACE_UP[source], "cards": [str(card) for card in cards]}
        case decisions.ToPlay(may_show_hand=True) | decisions.ToPlayString():
            sent["may_show_hand"] = True
    return sent


@lru_cache(maxsize=4096)
def _in_english(guess: str) -> str:
    return guess.removeprefix(IN_WORDS) if guess.startswith(IN_WORDS) else english(parse(guess))


def _table(room: Room, table: Table, pupil: int | None) -> Json:
    now = room.exercise
    knows = now.over or (pupil is not None and pupil == table.dealer)
    seen = table.seen_by(pupil, room.shown_names)
    return seen | {
        "wrong_guesses": list(map(_in_english, (seen["view"] or {}).get("wrong_guesses", ()))),
        "decision": _decision(table),
        "number": now.tables.index(table),
        "finished": not table.waiting(),
        "hint": table.secret.header.hint if now.hinted and table.secret else "",
        "secret": _secret(table.secret) if knows else None,
    }


def _ranked(rows: Iterable[Standing]) -> list[Standing]:
    scored = (row for row in rows if row.points is not None)
    return sorted(scored, key=lambda row: row.points or 0, reverse=True)


def _score(row: Standing) -> Json:
    working = row.working if row.tokens is None else ""
    return {"name": row.name, "points": row.points, "working": working, "role": row.role}


def _scores(room: Room, table: Table | None) -> Json:
    """Those of one's own group, if there are groups, or else of the class; and of the match."""
    now, names = room.exercise, room.shown_names
    if table and now.in_groups:
        shown = _ranked(table.standings(names))
    else:
        gone = room.pupils.keys() - room.present.keys()
        rows = (row for one in now.tables for row in one.standings(names) if row.pupil not in gone)
        shown = now.scores_shown(_ranked(rows))
    match = _ranked(now.match(room.exercises))
    return {"scores": list(map(_score, shown)), "match": list(map(_score, match))}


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
            {"words": note.words, "rule": note.rule and str(note.rule), "typed": note.typed}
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
    mine = _ranked(row for row in table.standings(room.shown_names) if row.pupil == pupil)
    me = _seat(room, table, pupil) | {"score": _score(mine[0]) if mine else None}
    return screen | {"table": _table(room, table, pupil), "me": me} | _scores(room, table)


def projector_screen(room: Room) -> Json:
    screen = _round(room) | {"names": [pupil.name for pupil in room.present.values()]}
    if not room.exercises:
        return screen
    now = room.exercise
    table = None if now.shown[0] is None else now.tables[now.shown[0]]
    waiting = set(now.waiting())
    teams = [
        {"pupil": number, "name": p.name, "turn": room.turn(number), "to_move": number in waiting}
        for number, p in room.present.items()
        if now.seats_teams and not (now.over or p.token or p.learner)
    ]
    screen["table"] = table and _table(room, table, None)
    screen["secret"] = _secret(now.secret) if now.over and not table else None
    return screen | _scores(room, None) | {"waiting": len(waiting), "teams": teams}


def teacher_screen(room: Room, online: Container[object]) -> Json:
    points: Counter[int | None] = Counter()
    for table in (table for past in room.exercises if past.over for table in past.tables):
        for row in table.standings(room.shown_names):
            points[row.pupil] += row.points or 0
    screen = projector_screen(room) | {"locked": room.locked}
    screen["pupils"] = [
        {"pupil": number, "name": pupil.name, "away": pupil.away, "total": points[number]}
        | {"device": "rival" if pupil.learner else "phone" if pupil.token else "team"}
        | {"online": number in online, "turn": room.turn(number)}
        | (_progress(room.exercise, number) if room.exercises else {})
        for number, pupil in room.present.items()
    ]
    if room.exercises:
        now = room.exercise
        names = {TEACHER: "The referee", **room.shown_names}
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
        if (table := now.tables[0]).seats(TEACHER):  # as the referee
            screen |= {"table": _table(room, table, TEACHER), "me": _seat(room, table, TEACHER)}
    return screen


def _progress(now: Exercise, pupil: int) -> Json:
    table = now.table_of(pupil)
    if not table:
        return {}
    notes, tests, guesses = now.notes[pupil], table.tests[pupil], len(table.guesses[pupil])
    found = table.found(pupil)
    refusals = next((n for n, (_, fits) in enumerate(reversed(tests)) if fits), len(tests))
    signs = {
        f"{refusals} refusals in a row": refusals >= REFUSALS_WHEN_STUCK,
        f"{guesses} wrong guesses": guesses >= GUESSES_WHEN_STUCK,
        "every idea is refuted": len(notes) > 1 and all(n.against(table.layout) for n in notes),
    }
    return {
        "table": now.tables.index(table),
        "since": table.moved_at if pupil in table.waiting() else None,
        "found": found,
        "stuck": "" if found or now.over else ", ".join(sign for sign in signs if signs[sign]),
        "note": notes[-1].words if notes else "",
        "typed": notes[-1].typed if notes else "",
    }
