"""The conformance check: will an entrant get through a run, and give the same result twice?"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple
from uuid import uuid4

from ...grammar.cards import DECK
from ...grammar.layout import Layout
from ...oracle.games import CARD_GAMES, GAMES, has_secret
from ...support.workers import Workers, cores
from .contestant import Limits
from .entrants import Entrant
from .experiment import Variant
from .protocol import Forfeit, Pending
from .referee import Played, referee
from .remote import Remote
from .schedule import Entry, Fixture
from .settings import entrants_of, variants_of
from .stable import Terms, contestant_for, dismiss

# A rule for practice, so that what an entrant prints here can be shown to anyone.
PRACTICE = "if last is face then card is black else card.parity != last.parity"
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
    terms = Terms(uuid4().hex, limits)
    try:
        yield (loads := _check("loads", lambda: contestant_for(entrant, terms) and ""))
        if not loads.passed:
            return
        if entrant.kind == "llm":
            (short,) = variants_of("solo(turns=3)")
            yield _check("plays solo", partial(_plays, entrant, short, terms))
            return
        games = games or tuple(game for name in CARD_GAMES for game in variants_of(name))
        playable = []
        for game in games:
            yield (check := _check(f"plays {game.name}", partial(_plays, entrant, game, terms)))
            playable += [game] * check.passed
        for name, text in AWKWARD.items():
            yield _check(f"answers on {name}", partial(_answers, entrant, text, terms))
        for game in playable[:1]:
            yield _check("same seed, same result", partial(_repeats, entrant, game, terms))
        yield _check("answers depend on the layout alone", partial(_forgets, entrant, terms))
    finally:
        dismiss(terms.run)


def verify_each(
    entrants: Sequence[Entrant], limits: Limits, games: tuple[Variant, ...], workers: int | None
) -> Iterator[tuple[str, list[Check]]]:
    with Workers(workers or cores()) as pool:
        yield from pool.map(partial(_until_failed, limits, games), entrants)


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


def _check(name: str, attempt: Callable[[], str]) -> Check:
    try:
        return Check(name, True, attempt())
    except Forfeit as fault:
        return Check(name, False, str(fault), fault.log)
    except Pending as left:
        return Check(name, False, left.reason)
    except _Failed as failure:
        return Check(name, False, str(failure))


def _round(entrant: Entrant, game: Variant, terms: Terms) -> Played:
    (opponent,) = entrants_of("random", entrant.path)
    others = [Entry(opponent, seat, True) for seat in range(1, GAMES[game.game].usual_seats)]
    places = (Entry(entrant, 1, False), *others)
    rule = PRACTICE * has_secret(game.game)
    played = referee(Fixture("", "", game, "practice", rule, 0, 1, places), terms)
    own = played.showings[0]
    if own.forfeit:
        raise Forfeit(own.forfeit, own.cause or "", own.log)
    return played


def _plays(entrant: Entrant, game: Variant, terms: Terms) -> str:
    own = _round(entrant, game, terms).showings[0]
    notes = [f"{own.moves} moves, the slowest in {own.slowest * 1000:,.0f} ms"]
    notes += [f"{own.unreadable} unreadable replies"] * bool(own.unreadable)
    return "; ".join(notes)


def _beliefs(entrant: Entrant, terms: Terms, *texts: str) -> tuple[object, ...]:
    """Its answers on the last of these layouts, after those on the others."""
    contestant, answers = contestant_for(entrant, terms), ()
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


def _answers(entrant: Entrant, text: str, terms: Terms) -> str:
    _beliefs(entrant, terms, text)
    return ""


def _forgets(entrant: Entrant, terms: Terms) -> str:
    layout, other = "5H 6C [KS 2C] 9D [4H] 8S", "2C 3C [4D] 4C [9H] KC"
    if _beliefs(entrant, terms, layout) != _beliefs(entrant, terms, other, layout):
        raise _Failed(
            "it answered differently after seeing another layout; keep no state between calls, "
            "and draw from a generator made from the seed in each call"
        )
    return ""


def _repeats(entrant: Entrant, game: Variant, terms: Terms) -> str:
    warm = _round(entrant, game, terms)
    dismiss(terms.run)
    fresh = _round(entrant, game, terms)
    if (warm.record, warm.showings[0].curve) != (fresh.record, fresh.showings[0].curve):
        raise _Failed(
            "it played differently in a new process; take all chance from the seed, "
            "and keep nothing from one round to the next"
        )
    return ""
