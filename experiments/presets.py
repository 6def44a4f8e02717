"""The protocols of the two public benchmarks. The wording of the prompts is ours."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..support.errors import unknown
from .deals import Deals

RULES = "benchmark/*"  # what an experiment with any preset deals, unless it names others


class Preset(NamedTuple):
    """Defaults: for Solo's options, for the style of a model's prompts, and for the deals."""

    solo: Mapping[str, int]
    style: Mapping[str, Any]
    deals: Deals = "seeded"

    def options_of(self, game: str) -> Mapping[str, int]:
        return self.solo if game == "solo" else {}


NO_PRESET = Preset({}, {})
PRESETS = {
    "huggingface": Preset(
        {"hand": 12, "turns": 30, "penalty": 2},
        {"answer": "json", "conversation": "new", "beliefs": True},
        deals="published",
    ),
    "prime-intellect": Preset(
        {"turns": 100, "penalty": 0},
        {"answer": "tool", "conversation": "ongoing", "notation": "python", "beliefs": False},
    ),
}


def preset_named(name: str | None) -> Preset:
    if not name:
        return NO_PRESET
    if name not in PRESETS:
        raise unknown("preset", str(name), PRESETS)
    return PRESETS[name]
