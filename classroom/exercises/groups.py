"""Tables: groups of three to six, seated by lot, play Express or Eleusis."""

from math import ceil
from random import Random

from ...support.errors import EleusisError
from ..pupils import Pupils
from .exercise import Exercise
from .plan import LARGEST_TABLE, SMALLEST_TABLE, Plan
from .table import Json


class Groups(Exercise):
    in_groups = True

    @staticmethod
    def game_for(plan: Plan) -> tuple[str, Json]:
        return ("eleusis", {"guesses": True}) if plan.game == "eleusis" else ("express", {})

    def seating(self, plan: Plan, pupils: Pupils, seed: int) -> list[Json]:
        here = [number for number in self.eligible(pupils) if not pupils[number].away]
        rivals = [number for number, pupil in pupils.items() if pupil.learner]
        people = Random(seed).sample(here, len(here)) + rivals
        if len(people) < SMALLEST_TABLE:
            raise EleusisError(f"a table takes at least {SMALLEST_TABLE}; seat a rival to fill it")
        wanted = min(round(len(people) / plan.size), len(people) // SMALLEST_TABLE)
        count = max(wanted, ceil(len(people) / LARGEST_TABLE))
        dealers = here if plan.pupils_deal else []
        return [
            {"pupils": rest, "dealer": first} if first in dealers else {"pupils": [first, *rest]}
            for first, *rest in (people[start::count] for start in range(count))
        ]
