"""The computer as dealer."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from random import Random

from ..grammar.analysis.survey import FAIR, QUICK_BUDGET, survey
from ..grammar.language.header import LEVELS
from ..grammar.layout import Layout
from ..grammar.library import list_rules, load_rule
from ..grammar.rule import Rule
from ..support.errors import EleusisError, did_you_mean, quoted, unknown
from ..support.seeds import derived_seed
from .games import game_named
from .games.card_round import CardRound


def library_names(pattern: str = "*", level: str | None = None) -> list[str]:
    """The library's rules that match a pattern such as `classic/*`, or lie in such a folder."""
    if level not in (*LEVELS, None):
        raise unknown("level", str(level), LEVELS)
    names = [n for n in list_rules() if fnmatchcase(n, pattern) or n.startswith(f"{pattern}/")]
    names = [name for name in names if not level or load_rule(name).header.level == level]
    if not names:
        advice = "" if level else did_you_mean(pattern, list_rules())
        message = f"no {level or 'library'} rule matches {quoted(pattern)}"
        raise EleusisError(f"{message}; {advice}" if advice else message)
    return names


def draw_secrets(
    seed: int,
    pattern: str = "*",
    level: str | None = None,
    unfair: bool = False,
    game: str = "eleusis",
) -> Iterator[Rule]:
    """Library rules in random order, none twice until all are used; fair ones by default."""
    names, rng = library_names(pattern, level), Random(derived_seed(seed, "secrets"))
    while True:
        dealt = False
        for rule in map(load_rule, rng.sample(names, len(names))):
            if unfair or (survey(rule, QUICK_BUDGET).fair and not _objection(rule, game)):
                dealt = True
                yield rule
        if not dealt:
            raise EleusisError(f"no rule that matches {quoted(pattern)} is fair; see --unfair")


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
