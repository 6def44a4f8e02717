"""What the Inspect task and the `verifiers` environment have in common."""

from pydantic import BaseModel

from ...support.validation import validated
from ..arena.settings import Settings
from .text import Info, TextEnv

# Both want a prompt before the deal. The game writes its own, so no model is sent this one.
PROMPT = "Find the dealer's secret rule."


class Deal(BaseModel, frozen=True):
    """One of the arena's rounds. A rule's name gives it away, so none of this is for the model."""

    rule: str
    repeat: int
    seed: int

    @property
    def name(self) -> str:
        return f"{self.rule}#{self.repeat}"

    def start(self, env: TextEnv) -> Info:
        return env.reset(self.seed, {"rule": self.rule, "repeat": self.repeat})[1]


def deals_of(env: TextEnv, repeats: int, seed: int) -> list[Deal]:
    """Every rule comes once before any comes again, as a run may take only the first few."""
    given = validated(Settings, {"repeats": repeats, "seed": seed})
    return [
        Deal(rule=rule, repeat=repeat, seed=given.seed)
        for repeat in range(given.repeats)
        for rule in env.rules
    ]


def metrics_of(env: TextEnv, info: Info) -> dict[str, float | None]:
    """Of a round that is over. None is for what does not apply to it."""
    counts = {name: info[name] for name in ("score", "unreadable", "cut_off")}
    return {**counts, **env.beliefs()}
