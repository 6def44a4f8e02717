"""How a game is put to a language model. None of it changes what replies are understood."""

from string import Template
from typing import Literal

from pydantic import BaseModel, field_validator

from ...support.errors import unknown

PLACEHOLDERS = ("how", "layout", "view", "notation", "moves", "format")


class Style(BaseModel, extra="forbid", frozen=True):
    """docs/reference/text-game.md says what each means."""

    answer: Literal["text", "json", "tool"] = "text"
    conversation: Literal["new", "ongoing"] = "new"
    notation: Literal["any", "language", "python", "english"] = "any"
    beliefs: bool = True  # whether it is asked for a tentative rule and a confidence
    prompt: str = ""  # the template's text

    @field_validator("prompt")
    @staticmethod
    def _check(prompt: str) -> str:
        for name in Template(prompt).get_identifiers():
            if name not in PLACEHOLDERS:
                raise unknown("placeholder of the prompt", name, PLACEHOLDERS)
        return prompt
