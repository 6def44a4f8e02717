"""All that is sent to each kind of screen. Until a round ends, only its dealer and the teacher
get the secret."""

from collections.abc import Container

from ...grammar.rule import Rule
from ...oracle.views import decisions
from ..exercises.exercise import Exercise
from ..exercises.table import Json, Table
from ..guesses import in_english
from ..pupils import TEACHER
from ..reviews import stated
from .room import Room
from .standings import ranked, score_json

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


def secret_json(rule: Rule | None) -> Json | None:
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
            | {"counterexamples": now.counterexamples}
        )
    return screen


def _decision(table: Table) -> Json | None:
    """What the table's game is waiting for. Everyone is sent it, so it holds no hand."""
    if (decision := table.decision()) is None:
        return None
    sent: Json = {"kind": DECISIONS[type(decision)]}
    match decision:
        case decisions.ToGuess(closing=closing):
            sent["closing"] = closing
        case decisions.ToPlay(source=source, cards=cards) if source in FACE_UP:
            sent |= {"source": FACE_UP[source], "cards": [str(card) for card in cards]}
        case decisions.ToPlay(may_show_hand=True) | decisions.ToPlayString():
            sent["may_show_hand"] = True
    return sent


def _table(room: Room, table: Table, pupil: int | None, reveal: bool = True) -> Json:
    now = room.exercise
    knows = (now.over and reveal) or (pupil is not None and pupil == table.dealer)
    seen = table.seen_by(pupil, room.standings.names)
    return seen | {
        "wrong_guesses": list(map(in_english, (seen["view"] or {}).get("wrong_guesses", ()))),
        "decision": _decision(table),
        "number": now.tables.index(table),
        "finished": table.is_finished(),
        "why_ended": table.played.why_ended() if table.played else "",
        "hint": table.secret.header.hint if now.hinted and table.secret else "",
        "secret": secret_json(table.secret) if knows else None,
    }


def _seat(room: Room, table: Table, pupil: int) -> Json:
    now, evidence = room.exercise, table.evidence(pupil)
    return {
        "turn": room.turn(pupil),
        "to_move": table.waits_for(pupil),
        "deals": pupil == table.dealer,
        "appealed": pupil in now.appeals,
        "guesses": [guess.right for guess in table.guesses[pupil]],
        "judged": [guess.to_json() for guess in table.guesses_shown_to(pupil)],
        "last_test": table.tests[pupil][-1] if table.tests[pupil] else None,
        "notes": [
            {"words": note.words, "rule": note.rule and str(note.rule), "typed": note.typed}
            | note.objection(evidence)
            for note in now.notes[pupil]
        ],
    }


def pupil_screen(room: Room, pupil: int, reveal: bool = True) -> Json:
    """Without `reveal`, the rule stays secret even after the round."""
    own, standings = room.pupils[pupil], room.standings
    screen = _round(room) | {"name": own.name, "away": own.away, "practice": room.practice}
    table = room.exercise.table_of(pupil) if room.exercises else None
    if not table:
        return screen | {"table": None}
    me = _seat(room, table, pupil) | {"score": standings.of_pupil.get(pupil)}
    screen |= {"table": _table(room, table, pupil, reveal), "me": me} | standings.board
    if room.exercise.in_groups:  # each sees the scores of their own group
        scores = ranked(table.standings(standings.names))
        screen |= {"scores": list(map(score_json, scores)), "tied": None}
    return screen


def projector_screen(room: Room) -> Json:
    screen = _round(room) | {"names": [pupil.name for pupil in room.present.values()]}
    if not room.exercises:
        return screen
    now, first = room.exercise, room.exercise.tables[0]
    table = None if now.shown[0] is None else now.tables[now.shown[0]]
    waiting = set(now.waiting())
    screen["teams"] = [
        {"pupil": number, "name": p.name, "turn": room.turn(number), "to_move": number in waiting}
        | {"mark": first.marks.get(number), "away": p.away}
        for number, p in room.present.items()
        if now.seats_teams and not (now.over or p.token or p.learner)
    ]
    screen["table"] = table and _table(room, table, None)
    screen["secret"] = secret_json(now.secret) if now.over and not table else None
    screen["found"] = [name for one in now.tables for name in one.finders(room.standings.names)]
    screen["waiting"] = len(waiting - first.marks.keys())
    # For the page to ask, before it turns a card that nobody has had time to call.
    people = (n for n, p in room.present.items() if not (p.learner or p.away))
    screen["called"] = any(n in first.marks or n not in waiting for n in people)
    return screen | room.standings.board


def teacher_screen(room: Room, online: Container[object]) -> Json:
    totals = room.standings.totals
    screen = projector_screen(room) | {"locked": room.locked}
    screen["pupils"] = [
        {"pupil": number, "name": pupil.name, "away": pupil.away, "total": totals[number]}
        | {"device": "rival" if pupil.learner else "phone" if pupil.token else "team"}
        | {"online": number in online, "turn": room.turn(number)}
        | (progress(room.exercise, number) if room.exercises else {})
        for number, pupil in room.present.items()
    ]
    if room.exercises:
        now = room.exercise
        names = {TEACHER: "The referee", **room.standings.names}
        secrets = dict.fromkeys(table.secret for table in now.tables if table.secret)
        screen["hinted"] = now.hinted
        screen["secrets"] = [
            (secret_json(rule) or {})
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


def progress(now: Exercise, pupil: int) -> Json:
    """What the teacher sees of one pupil in a round."""
    table = now.table_of(pupil)
    if not table:
        return {}
    notes, tests, guesses = now.notes[pupil], table.tests[pupil], table.guesses[pupil]
    found = table.found(pupil)
    refusals = next((n for n, (_, fits) in enumerate(reversed(tests)) if fits), len(tests))
    refuted = (note.objection(table.evidence(pupil))["objection"] for note in notes)
    signs = {
        f"{refusals} refusals in a row": refusals >= REFUSALS_WHEN_STUCK,
        f"{len(guesses)} wrong guesses": len(guesses) >= GUESSES_WHEN_STUCK,
        "every idea is refuted": len(notes) > 1 and all(refuted),
    }
    return {
        "table": now.tables.index(table),
        "since": table.moved_at if table.waits_for(pupil) else None,
        "found": found,
        "stuck": "" if found or now.over else ", ".join(sign for sign in signs if signs[sign]),
        "note": notes[-1].words if notes else "",
        "typed": notes[-1].typed if notes else "",
        "guess": in_english(guesses[-1].text) if guesses else "",
    }
