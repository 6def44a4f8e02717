"""A lesson as the teacher lines it up. docs/reference/lessons.md says what each key means."""

import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, StringConstraints, model_validator

from ...support.errors import EleusisError, located, quoted
from ...support.files import parse_toml
from ...support.validation import validated
from ..exercises.plan import LONGEST_SECRET, MOST_TURNS

FORMAT = 1
MOST_ROUNDS, MOST_CONDITIONS = 30, 12

Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=20_000)]


class RoundPlan(BaseModel, extra="forbid"):
    kind: Literal["solo", "puzzle"] = "solo"
    rule: str = Field(default="", max_length=LONGEST_SECRET)
    level: Literal["easy", "medium", "hard"] = "easy"  # of the rule to draw, if none is given
    turns: int = Field(default=30, ge=1, le=MOST_TURNS)
    hint: bool = False
    counterexamples: bool | None = None


class Condition(BaseModel, extra="forbid"):
    """What it leaves unsaid is as the lesson and each round have it."""

    name: Line = ""
    rounds: list[int] = Field(default=[], max_length=MOST_ROUNDS)  # their numbers, from 1
    instructions: Text = ""
    hint: bool | None = None
    counterexamples: bool | None = None


class LessonPlan(BaseModel, extra="forbid"):
    format: int = FORMAT
    title: Line = Field(default="A lesson", min_length=1)
    instructions: Text = ""
    rounds: list[RoundPlan] = Field(min_length=1, max_length=MOST_ROUNDS)
    seed: int | None = None
    debrief: Literal["after each round", "at the end", "when closed"] = "after each round"
    consent: Text = ""
    id_parameter: Line = ""
    order: Literal["as listed", "balanced"] = "as listed"
    conditions: list[Condition] = Field(default=[], max_length=MOST_CONDITIONS)
    completion_code: Line = ""
    completion_address: Text = ""

    @property
    def all_conditions(self) -> list[Condition]:
        """A lesson that names none has one, which changes nothing."""
        return self.conditions or [Condition()]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.id_parameter in ("lesson", "room") or re.search(r"[^\w-]", self.id_parameter):
            raise EleusisError("id_parameter takes a word such as id, other than lesson and room")
        address = urlsplit(self.completion_address)
        if self.completion_address and not (address.scheme in ("https", "http") and address.netloc):
            raise EleusisError("completion_address takes an address that begins with https://")
        for number, condition in enumerate(self.conditions, 1):
            with located(f"condition {number}"):
                self._check_condition(condition)
        return self

    def _check_condition(self, condition: Condition) -> None:
        if not condition.name:
            raise EleusisError("name is missing")
        if [other.name for other in self.conditions].count(condition.name) > 1:
            raise EleusisError(f"another condition is also called {quoted(condition.name)}")
        for number in condition.rounds:
            if number not in range(1, len(self.rounds) + 1):
                raise EleusisError(f"there is no round {number}")
            if condition.rounds.count(number) > 1:
                raise EleusisError(f"it lists round {number} twice")


def plan_of(given: dict[str, object]) -> LessonPlan:
    if isinstance(found := given.get("format"), int) and found != FORMAT:
        raise EleusisError(f"this version reads lessons of format {FORMAT}, not {found}")
    return validated(LessonPlan, given)


def read_plan(text: str, name: str) -> LessonPlan:
    """From the text of the file with that name."""
    given = parse_toml(text, name)
    with located(name):
        return plan_of(given)
