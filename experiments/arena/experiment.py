"""An experiment: learners × rules × games × repeats."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from ...grammar.analysis.cautions import cautions_on_each
from ...grammar.library.families import families_of
from ...grammar.library.sets import rules_to_deal
from ...grammar.translations import how_each_was_read
from ...oracle.games import game_named, has_secret
from ...support.errors import EleusisError, quoted
from ...support.programs import split_command
from ...support.validation import validated
from .. import presets
from .contestant import Limits
from .entrants import Entrant
from .measures import NO_RULE
from .naming import Variant, entrants_of, variants_of
from .settings import Settings
from .sources import patterns_to_watch


@dataclass(frozen=True)
class Experiment:
    """The settings, with all that they name looked up. `rules` has each rule's text by its name.

    >>> experiment = make_experiment({"learners": "random", "rules": "card is red", "repeats": 2})
    >>> experiment.learners[0].name, experiment.games[0].name, list(experiment.rules)
    ('random', 'solo', ['card is red'])
    """

    settings: Settings
    learners: tuple[Entrant, ...]
    opponents: tuple[Entrant, ...]
    games: tuple[Variant, ...]
    rules: Mapping[str, str]
    cautions: Sequence[str] = ()  # on the wording of the rules, as they were given
    readings: Sequence[str] = ()  # of those that were given in English or Python
    families: Mapping[str, str] = field(default_factory=dict)  # by the rule's name

    @property
    def entrants(self) -> tuple[Entrant, ...]:
        return *self.learners, *self.opponents

    @property
    def table(self) -> int:
        """How many learners sit together. At 1, each plays alone against the opponents."""
        return self.settings.table or len(self.learners)

    @property
    def limits(self) -> Limits:
        return Limits(self.settings.seconds, self.settings.memory)

    def rules_at(self, game: Variant) -> Mapping[str, str]:
        return self.rules if has_secret(game.game) else {NO_RULE: ""}

    def shares_a_table(self, game: Variant) -> bool:
        return self.table > 1 and game_named(game.game).usual_seats > 1

    def opponents_at(self, game: Variant) -> tuple[Entrant, ...]:
        """Those that the settings name, or else a `random` in each of the game's other seats."""
        others = game_named(game.game).usual_seats - 1
        if others and self.settings.opponents:
            return self.opponents
        return self.opponents * others

    def to_json(self) -> dict[str, Any]:
        # Only in a series does the order of the rules matter.
        order = sha256(repr(list(self.rules)).encode()).hexdigest()[:8]
        series = {"series": f"the order of rules {order}"} if self.settings.series else {}
        return series | {
            "learners": {entrant.name: entrant.to_json() for entrant in self.learners},
            "rules": {n: text for game in self.games for n, text in self.rules_at(game).items()},
            "games": {g.name: {"game": g.game, **g.options, **g.edition} for g in self.games},
            "opponents": {str(n): e.to_json() for n, e in enumerate(self.opponents, 1)},
            "repeats": self.settings.repeats,
            "seed": self.settings.seed,
            "table": self.table,
            "deals": self.settings.deals,
            "seconds": self.settings.seconds,
            "memory": self.settings.memory,
        }


def checked_settings(given: Mapping[str, Any]) -> Settings:
    if flags := [key for key in given if key in ("workers", "at_once", "out", "cluster", "wait")]:
        flag = flags[0].replace("_", "-")
        raise EleusisError(f"{flags[0]} changes no result, so it is a flag: --{flag}")
    settings = validated(Settings, dict(given), "setting")
    if not settings.preset:
        return settings
    defaults = {"rules": presets.RULES, "deals": presets.preset_named(settings.preset).deals}
    return validated(Settings, {**defaults, **given}, "setting")


def make_experiment(
    given: Mapping[str, Any],
    folder: Path = Path(),
    flagged: Collection[str] = (),
    submissions: Collection[Entrant] = (),
) -> Experiment:
    """Paths start from `folder`; in settings that were `flagged`, from the working folder."""
    settings = checked_settings(given)
    preset = presets.preset_named(settings.preset)
    home = {key: Path() if key in flagged else folder for key in Settings.model_fields}
    container = tuple(split_command(settings.prefix)), settings.python
    watch = patterns_to_watch(settings.watch, home["watch"])

    def named(entries: list[Any], folder: Path) -> list[Entrant]:
        found = (one for entry in entries for one in entrants_of(entry, folder, *container))
        return [entrant.with_style(preset.style) for entrant in found]

    learners = _digested([*named(settings.learners, home["learners"]), *submissions], watch)
    opponents = _digested(named(settings.opponents or ["random"], home["opponents"]), watch)
    games = tuple(game for entry in settings.games for game in variants_of(entry, preset))
    _check_names("learner", [learner.name for learner in learners])
    _check_names("game", [game.name for game in games])
    rules = rules_to_deal(settings.rules, home["rules"], settings.skip)
    texts = {name: rule.file_text() for name, rule in rules.items()}
    notes = cautions_on_each(rules), how_each_was_read(rules)
    experiment = Experiment(settings, learners, opponents, games, texts, *notes, families_of(rules))
    _check_tables(experiment)
    return experiment


def _digested(entrants: Iterable[Entrant], watch: tuple[str, ...]) -> tuple[Entrant, ...]:
    """What the whole experiment watches concerns only those who could read it."""
    return tuple(
        replace(one, watch=one.watch + watch if one.is_users_code else one.watch).with_digest()
        for one in entrants
    )


def _check_names(what: str, names: list[str]) -> None:
    if not names:
        raise EleusisError(f"name at least one {what}, in the experiment file or with --{what}s")
    for name, count in Counter(names).items():
        if count > 1:
            raise EleusisError(f"two {what}s are called {quoted(name)}; give each its own name")


def _check_tables(experiment: Experiment) -> None:
    if experiment.table > len(experiment.learners):
        raise EleusisError(f"a table of {experiment.table} needs that many learners")
    for game in experiment.games:
        alone = len(experiment.opponents_at(game)) + 1
        # Making the pack refuses too few players, or too many.
        game_named(game.game).pack(experiment.table if experiment.shares_a_table(game) else alone)
