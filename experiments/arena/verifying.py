"""The conformance check: will an entrant get through a run, and give the same result twice?"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...grammar.cards import DECK
from ...grammar.layout import Layout
from ...oracle.games import CARD_GAMES, game_named, has_secret
from ...support.errors import quoted
from ...support.workers import Workers
from .contestant import Limits
from .entrants import Entrant
from .naming import Variant, entrants_of, variants_of
from .protocol import Forfeit, Pending
from .referee import RoundResult, referee
from .remote import Remote
from .schedule import Fixture, Seat
from .trial import PRACTICE
from .warm import RunContext, contestant_for, dismiss, new_run

AWKWARD = {
    "a starter alone": "5H",
    "only accepted cards": "5H 6C 7D",
    "only refused cards": "5H [6C 7D]",
    "a refused string and a no-play": "5S 6H [2S (3H 4C) {9C KS}] 7D [8S] 9H",
    "a layout that no rule fits": "5H 6C [KD] KD [KD] 2S 5H [6C]",
}


class Check(NamedTuple):
    name: str
    passed: bool
    detail: str = ""
    log: str = ""


def verify(entrant: Entrant, limits: Limits, games: tuple[Variant, ...] = ()) -> Iterator[Check]:
    """A language model, whose answers cost money and may vary, plays only three turns of Solo."""
    context = new_run(limits)
    try:
        yield (loads := _check("loads", partial(contestant_for, entrant, context)))
        if not loads.passed:
            return
        if entrant.costs_money:
            (short,) = variants_of("solo(turns=3)")
            yield _check("plays solo", partial(_plays, entrant, short, context))
            return
        games = games or tuple(game for name in CARD_GAMES for game in variants_of(name))
        playable = []
        for game in games:
            yield (check := _check(f"plays {game.name}", partial(_plays, entrant, game, context)))
            if check.passed:
                playable.append(game)
        for name, text in AWKWARD.items():
            yield _check(f"answers on {name}", partial(_beliefs, entrant, context, text))
        if playable:
            yield _check("same seed, same result", partial(_repeats, entrant, playable[0], context))
        yield _check("answers depend on the layout alone", partial(_forgets, entrant, context))
    finally:
        dismiss(context.run)


def verify_each(
    entrants: Sequence[Entrant], limits: Limits, games: tuple[Variant, ...], workers: int | None
) -> Iterator[tuple[str, list[Check]]]:
    with Workers(workers) as processes:
        yield from processes.map(partial(_until_failed, limits, games), entrants)


def _until_failed(
    limits: Limits, games: tuple[Variant, ...], entrant: Entrant
) -> tuple[str, list[Check]]:
    """An entry that hangs would wait out the limit in every check."""
    checks = []
    for check in verify(entrant, limits, games):
        checks.append(check)
        if not check.passed:
            break
    return entrant.name, checks


class _Failed(Exception):
    pass


def _check(name: str, attempt: Callable[[], object]) -> Check:
    """An attempt passes unless it raises. If it gives text, that is shown."""
    try:
        note = attempt()
        return Check(name, True, note if isinstance(note, str) else "")
    except Forfeit as fault:
        return Check(name, False, str(fault), fault.log)
    except Pending as left:
        return Check(name, False, left.reason, left.log)
    except _Failed as failure:
        return Check(name, False, str(failure))


def _round(entrant: Entrant, game: Variant, context: RunContext) -> RoundResult:
    (opponent,) = entrants_of("random")
    others = [Seat(opponent, seat, True) for seat in range(1, game_named(game.game).usual_seats)]
    seats = (Seat(entrant, 1, False), *others)
    rule = PRACTICE[0] if has_secret(game.game) else ""
    played = referee(Fixture("", "", game, "practice", rule, 0, 1, seats), context)
    own = played.seats[0]
    if own.forfeit:
        raise Forfeit(own.forfeit, own.cause or "", own.log)
    return played


def _plays(entrant: Entrant, game: Variant, context: RunContext) -> str:
    own = _round(entrant, game, context).seats[0]
    note = f"{own.moves} moves, the slowest in {own.slowest * 1000:,.0f} ms"
    if own.cut_off:
        raise _Failed(f"{own.cut_off} of its replies were cut off (length); raise max_tokens")
    if own.turns and all(turn.get("default_move") for turn in own.turns):
        said = quoted(own.turns[-1].get("reply", ""))
        raise _Failed(f"none of its moves could be read; its last reply was {said}")
    return f"{note}; {own.unreadable} unreadable replies" if own.unreadable else note


def _beliefs(entrant: Entrant, context: RunContext, *texts: str) -> tuple[object, ...]:
    """Its answers on the last of these layouts, after those on the others."""
    contestant, answers = contestant_for(entrant, context), ()
    (game,) = variants_of("delfy")
    try:
        remote = Remote(contestant, 1, game)
        for layout in map(Layout.parse, texts):
            found = remote.hypotheses(layout, 5)
            beliefs = [hypothesis.probability for hypothesis in found]
            if sum(beliefs) > 1 + 1e-6:
                raise _Failed(f"the probabilities of its hypotheses add up to {sum(beliefs):.3g}")
            if beliefs != sorted(beliefs, reverse=True):
                raise _Failed("its hypotheses do not come best first")
            answers = (found, [round(chance, 6) for chance in remote.predict(layout, DECK)])
    except Forfeit as fault:
        raise Forfeit(fault.cause, fault.detail, contestant.take_log()) from None
    return answers


def _forgets(entrant: Entrant, context: RunContext) -> None:
    layout, other = "5H 6C [KS 2C] 9D [4H] 8S", "2C 3C [4D] 4C [9H] KC"
    if _beliefs(entrant, context, layout) != _beliefs(entrant, context, other, layout):
        raise _Failed(
            "it answered differently after seeing another layout; keep no state between calls, "
            "and draw from a generator made from the seed in each call"
        )


def _repeats(entrant: Entrant, game: Variant, context: RunContext) -> None:
    warm = _round(entrant, game, context)
    dismiss(context.run)
    fresh = _round(entrant, game, context)
    if (warm.record, warm.seats[0].curve) != (fresh.record, fresh.seats[0].curve):
        raise _Failed(
            "it played differently in a new process; take all chance from the seed, "
            "and keep nothing from one round to the next"
        )
