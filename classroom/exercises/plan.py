"""What the teacher chooses for a round. Each exercise reads the fields that concern it."""

from typing import Literal

from pydantic import BaseModel, Field

from ..pupils import TEACHER

SMALLEST_TABLE, LARGEST_TABLE = 3, 6
LONGEST_SECRET, MOST_TURNS = 2000, 100


class Plan(BaseModel):
    kind: Literal["delfy", "tables", "solo", "puzzle", "referee"] = "delfy"
    game: Literal["express", "eleusis", "new-eleusis", "solo"] = "express"
    level: Literal["easy", "medium", "hard"] = "easy"
    rule: str = Field(default="", max_length=LONGEST_SECRET)  # if empty, one of that level is drawn
    cards: int = Field(default=15, ge=1, le=51)
    turns: int = Field(default=30, ge=1, le=MOST_TURNS)  # of Solo
    counterexamples: bool | None = None  # to wrong guesses; by default, only in a puzzle
    ledger: bool = True
    top: int = Field(default=5, ge=0)  # scores on the projector; 0 for all
    size: int = Field(default=4, ge=SMALLEST_TABLE, le=LARGEST_TABLE)
    pupils_deal: bool = False
    referee: int = TEACHER
    dealer: str = ""
    players: list[str] = Field(default=[], max_length=20)
