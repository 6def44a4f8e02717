"""The computer as dealer."""

from collections.abc import Iterator, Sequence
from random import Random

from ..grammar.analysis.survey import FAIR, QUICK_BUDGET, survey
from ..grammar.layout import Layout
from ..grammar.library.sets import read_rules
from ..grammar.rule import Rule
from ..support.errors import EleusisError, quoted
from ..support.seeds import derived_seed
from .games import game_named
from .games.card_round import CardRound


def draw_secrets(
    seed: int,
    rules: Sequence[str] = ("*",),
    level: str | None = None,
    unfair: bool = False,
    game: str = "eleusis",
) -> Iterator[Rule]:
    """A set of rules in random order, none twice until all are used; fair ones by default."""
    found = list(read_rules(rules, level=level, library_first=True).values())
    rng = Random(derived_seed(seed, "secrets"))
    while True:
        dealt = False
        for rule in rng.sample(found, len(found)):
            if unfair or (survey(rule, QUICK_BUDGET).fair and not _objection(rule, game)):
                dealt = True
                yield rule
        if not dealt:
            named = quoted(", ".join(rules))
            raise EleusisError(f"no rule that matches {named} is fair; see --unfair")


def _objection(secret: Rule, game: str) -> str:
    found = game_named(game)
    return found.objection_to(secret) if issubclass(found, CardRound) else ""


def warning_for(secret: Rule, game: str = "eleusis") -> str:
    """What a person who deals this rule should be told. It is not for the players' eyes."""
    if not secret.mask(Layout()):
        raise EleusisError("the rule allows no card as the starter")
    found = survey(secret, QUICK_BUDGET)
    if found.dead_end:
        return f"This rule has dead ends: nothing can follow {found.dead_end}."
    if not found.fair:
        return f"This rule is unfair: at times only {found.fewest} of the 52 cards fit, not {FAIR}."
    return _objection(secret, game)
