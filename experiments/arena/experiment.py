"""An experiment: learners × rules × games × repeats."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...inducer.players.language_model import KEY_VARIABLE
from ...oracle.games import game_named, has_secret
from .contestant import Limits
from .entrants import Entrant

NO_RULE = "no rule"  # stands for the rule in a game that has none


class Variant(NamedTuple):
    """A game with its options, under the name that the results give it."""

    name: str
    game: str
    options: dict[str, int]

    @property
    def guesses_in_play(self) -> bool:
        """Whether a right guess ends the round."""
        return game_named(self.game).guesses_in_play(self.options)


@dataclass(frozen=True)
class Experiment:
    """`rules` has each rule's text by its name. With a `table` of 1, each learner plays alone."""

    learners: tuple[Entrant, ...]
    rules: Mapping[str, str]
    games: tuple[Variant, ...]
    repeats: int
    seed: int
    table: int
    opponents: tuple[Entrant, ...]
    fill: bool  # whether the opponents are repeated up to each game's usual number
    published_deals: bool
    limits: Limits

    def rules_at(self, game: Variant) -> Mapping[str, str]:
        return self.rules if has_secret(game.game) else {NO_RULE: ""}

    def shares_a_table(self, game: Variant) -> bool:
        return self.table > 1 and game_named(game.game).usual_seats > 1

    def opponents_at(self, game: Variant) -> tuple[Entrant, ...]:
        others = game_named(game.game).usual_seats - 1
        return self.opponents * (others if self.fill else min(others, 1))

    @property
    def key_variables(self) -> tuple[str, ...]:
        models = (e for e in (*self.learners, *self.opponents) if e.kind == "llm")
        return KEY_VARIABLE, *(e.options.get("key_variable", KEY_VARIABLE) for e in models)

    def to_json(self) -> dict[str, Any]:
        return {
            "learners": {entrant.name: entrant.to_json() for entrant in self.learners},
            "rules": {n: text for game in self.games for n, text in self.rules_at(game).items()},
            "games": {game.name: {"game": game.game, **game.options} for game in self.games},
            "opponents": {str(n): e.to_json() for n, e in enumerate(self.opponents, 1)},
            "repeats": self.repeats,
            "seed": self.seed,
            "table": self.table,
            "deals": "published" if self.published_deals else "seeded",
            **self.limits._asdict(),
        }
