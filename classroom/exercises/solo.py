"""Solo: each pupil experiments alone, on a deal of their own."""

from ..pupils import Pupils
from .exercise import Exercise
from .plan import Plan
from .table import Json


class Solo(Exercise):
    own_pace = table_each = True

    @staticmethod
    def game_for(plan: Plan) -> tuple[str, Json]:
        return "solo", {"turns": plan.turns}

    def seating(self, plan: Plan, pupils: Pupils, seed: int) -> list[Json]:
        return [{"pupils": [number]} for number in self.eligible(pupils)]

    def admit(self, number: int, join: Json) -> None:
        if join.get("deal"):
            self.add_table({"pupils": [number], "deal": join["deal"]}, join["at"])
