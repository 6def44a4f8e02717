"""From what the teacher chose to the event that starts a round."""

from collections.abc import Sequence
from itertools import islice

from ...grammar.analysis.generate import fingerprint
from ...grammar.rule import Rule
from ...oracle.dealer import draw_secrets
from ...support.seeds import derived_seed
from ..exercises import EXERCISES
from ..exercises.plan import Plan
from ..exercises.table import Json
from ..pupils import Pupils
from ..reviews import review_secret
from ..sentences import is_simple


def start_event(plan: Plan, pupils: Pupils, used: Sequence[Rule], seed: int) -> Json:
    """A rule that is drawn is none of those `used`, if the level has another."""
    game, options = EXERCISES[plan.kind].game_for(plan)
    rule = review_secret(plan.rule if plan.rule.strip() else _drawn(plan, game, used, seed))["rule"]
    start: Json = {"kind": plan.kind, "game": game, "options": options, "top": plan.top}
    exercise = EXERCISES[plan.kind](start | {"rule": rule, "tables": []})
    chosen = plan.counterexamples
    start["counterexamples"] = exercise.usually_explains if chosen is None else chosen
    tables = exercise.seating(plan, pupils, derived_seed(seed, "seats"))
    for number, entry in enumerate(tables):
        entry |= exercise.cards_for(entry, derived_seed(seed, "table", number))
    return {"do": "start", "rule": rule, "tables": tables, **start}


def _drawn(plan: Plan, game: str, used: Sequence[Rule], seed: int) -> str:
    # A fixed layout is no game, so any rule that suits plain Eleusis will do.
    to_suit = "eleusis" if EXERCISES[plan.kind].fixed_layout else game
    rules = draw_secrets(seed, level=plan.level, game=to_suit)
    sayable = filter(is_simple, rules) if plan.level == "easy" else rules
    had = [fingerprint(rule) for rule in used]
    candidates = islice(sayable, len(had) + 1)
    return min(candidates, key=lambda rule: had.count(fingerprint(rule))).file_text()
