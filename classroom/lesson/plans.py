"""From what the teacher chose to the event that starts a round."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil
from random import Random
from typing import Literal

from pydantic import BaseModel, Field

from ...grammar.analysis.generate import fingerprint
from ...grammar.cards import Card, spell
from ...grammar.layout import Layout
from ...grammar.rule import Rule, parse_rule
from ...oracle.dealer import draw_secrets
from ...oracle.game import Options
from ...oracle.games import CARD_GAMES
from ...oracle.oracle import Oracle
from ...support.errors import EleusisError
from ...support.seeds import derived_seed
from ..puzzles import make_puzzle
from ..reviews import review_secret
from ..sentences import is_simple
from .names import clean_name
from .room import TEACHER, Pupil
from .tables import Json

SMALLEST_TABLE, LARGEST_TABLE = 3, 6
LONGEST_SECRET = 2000


class Plan(BaseModel):
    kind: Literal["delfy", "tables", "solo", "puzzle", "referee"] = "delfy"
    game: Literal["express", "eleusis", "new-eleusis", "solo"] = "express"
    level: Literal["easy", "medium", "hard"] = "easy"
    rule: str = Field(default="", max_length=LONGEST_SECRET)  # if empty, one of that level is drawn
    cards: int = Field(default=15, ge=1, le=51)
    ledger: bool = True
    top: int = Field(default=5, ge=0)  # scores on the projector; 0 for all
    size: int = Field(default=4, ge=SMALLEST_TABLE, le=LARGEST_TABLE)
    pupils_deal: bool = False
    referee: int = TEACHER
    dealer: str = ""
    players: list[str] = Field(default=[], max_length=20)


def start_event(plan: Plan, pupils: dict[int, Pupil], used: Sequence[Rule], seed: int) -> Json:
    """`used` are the secrets that this class has had."""
    text = plan.rule.strip() or _drawn(plan, used, seed).file_text()
    review = review_secret(text)
    if review["dead_end"] and plan.kind == "puzzle":
        raise EleusisError(f"a puzzle needs another rule. {review['warning']}")
    secret, (game, options) = parse_rule(review["rule"]), _game(plan)
    tables = list(_seating(plan, pupils, Random(derived_seed(seed, "seats"))))
    for number, table in enumerate(tables):
        own_seed = derived_seed(seed, "table", number)
        if plan.kind == "puzzle":
            table["layout"] = str(make_puzzle(secret, own_seed))
        elif plan.kind != "referee" and "dealer" not in table:
            table["deal"] = deal_text(game, options, secret, len(table["pupils"]), own_seed)
    about = {"kind": plan.kind, "game": game, "options": options, "top": plan.top}
    return {"do": "start", "rule": review["rule"], "tables": tables, **about}


def _drawn(plan: Plan, used: Sequence[Rule], seed: int) -> Rule:
    rules = draw_secrets(seed, level=plan.level, game=_game(plan)[0])
    sayable = filter(is_simple, rules) if plan.level == "easy" else rules
    had = [*map(fingerprint, used[-10:])]
    return min(islice(sayable, len(had) + 1), key=lambda rule: had.count(fingerprint(rule)))


def _game(plan: Plan) -> tuple[str, Options]:
    if plan.kind == "delfy":
        return "delfy", {
            "cards": plan.cards,
            "ledger": plan.ledger,
            "abstain": True,
            "guesses": True,
        }
    if plan.kind == "tables":
        return ("eleusis", {"guesses": True}) if plan.game == "eleusis" else ("express", {})
    if plan.kind == "referee":
        verdicts_only = {"hand": 0, "turns": 500, "guesses": False}
        return plan.game, verdicts_only if plan.game == "solo" else {}
    return plan.kind, {}


def _seating(plan: Plan, pupils: dict[int, Pupil], rng: Random) -> Iterator[Json]:
    if plan.kind == "referee":
        yield {
            "pupils": [plan.referee if plan.referee in pupils else TEACHER],
            "people": _people(plan),
        }
        return
    phones = [number for number, pupil in pupils.items() if pupil.token]
    rivals = [number for number, pupil in pupils.items() if pupil.learner]
    if not (pupils if plan.kind == "delfy" else phones):
        raise EleusisError("nobody has joined yet; without phones, add teams and play Delfy")
    if plan.kind in ("delfy", "puzzle"):
        yield {"pupils": list(pupils) if plan.kind == "delfy" else phones}
    elif plan.kind == "solo":
        yield from ({"pupils": [pupil]} for pupil in phones)
    else:
        here = [number for number in phones if not pupils[number].away]
        people = rng.sample(here, len(here)) + rivals
        if len(people) < SMALLEST_TABLE:
            raise EleusisError(f"a table takes at least {SMALLEST_TABLE}; seat a rival to fill it")
        wanted = min(round(len(people) / plan.size), len(people) // SMALLEST_TABLE)
        count = max(wanted, ceil(len(people) / LARGEST_TABLE))
        for first, *rest in (people[start::count] for start in range(count)):
            deals = plan.pupils_deal and first in phones
            yield {"pupils": rest, "dealer": first} if deals else {"pupils": [first, *rest]}


def _people(plan: Plan) -> list[str]:
    if plan.game == "solo":
        return ["", "The table"]
    names = [clean_name(name) for name in plan.players if name.strip()]
    dealer = clean_name(plan.dealer) if plan.dealer.strip() else ""
    CARD_GAMES[plan.game].pack(len(names))
    if len({dealer or "dealer", *names}) <= len(names):
        raise EleusisError("each person at the table needs a name of their own")
    return [dealer, *names]


def deal_text(
    game: str, options: Options, secret: Rule, seats: int, seed: int, starter: Card | None = None
) -> str:
    deal = CARD_GAMES[game].shuffled(Oracle(secret), seats, seed, options)
    if starter:
        if starter not in deal:
            raise EleusisError(f"take the {starter.label} out: {seats} players do not use it")
        if not secret.accepts(starter, Layout()):
            raise EleusisError(f"the {starter.label} cannot be the starter; turn up another card")
        deal.insert(0, deal.pop(deal.index(starter)))
    return spell(deal)
