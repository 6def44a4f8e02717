"""An experiment's settings, as a TOML file, flags or a dictionary give them."""

import os
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, field_validator

from ...support.files import parse_toml, read_text
from ..deals import Deals
from .contestant import Limits


def listed(value: object) -> list[Any]:
    """One entry will do for a list of one."""
    return list(value) if isinstance(value, list | tuple) else [value]


Entries = Annotated[list[Any], BeforeValidator(listed)]
Names = Annotated[list[str], BeforeValidator(listed)]


class Settings(BaseModel, extra="forbid"):
    """docs/reference/arena.md says what each means."""

    learners: Entries = []
    opponents: Entries = []
    rules: Entries = ["classic/*"]
    games: Entries = ["solo"]
    skip: Literal["nothing", "dead ends", "unfair"] = "nothing"
    preset: str = ""
    deals: Deals = "seeded"
    repeats: int = Field(default=3, ge=1)
    seed: int = 0
    table: int | None = Field(default=1, ge=1)  # None seats all the learners together
    seconds: float = Field(default=float(Limits().seconds), gt=0, lt=1e9)
    memory: int = Field(default=Limits().memory, ge=1)
    prefix: str = ""
    python: str = ""
    watch: Names = []
    practice: bool = True
    series: bool = False

    @field_validator("table", mode="before")
    @staticmethod
    def _as_number(table: object) -> object:
        return None if table is True else table or 1


def read_settings(path: str | os.PathLike[str]) -> dict[str, Any]:
    return parse_toml(read_text(path), str(path))
