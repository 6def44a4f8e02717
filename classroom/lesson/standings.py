"""The class's scores. They are worked out once for each change, and shared by all its screens."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from ..exercises.exercise import Exercise
from ..exercises.table import Json, Standing
from ..pupils import Names, Pupils

LONGEST_LIST = 100


class Standings:
    def __init__(self, rounds: Sequence[Exercise], pupils: Pupils) -> None:
        self._rounds, self._pupils = rounds, pupils

    @cached_property
    def names(self) -> Names:
        """As screens show them. A name may be why its pupil was removed."""
        return {n: f"(removed {n})" if p.removed else p.name for n, p in self._pupils.items()}

    @cached_property
    def _ranking(self) -> list[Standing]:
        gone = {number for number, pupil in self._pupils.items() if pupil.removed}
        rows = (row for table in self._rounds[-1].tables for row in table.standings(self.names))
        return ranked(row for row in rows if row.pupil not in gone)

    @cached_property
    def of_pupil(self) -> dict[int | None, Json]:
        """The score in the latest round, for those who have one."""
        return {row.pupil: score_json(row) for row in self._ranking}

    @cached_property
    def board(self) -> Json:
        """The best `scores` of the latest round, those `tied` at the cut, and the `match`."""
        now = self._rounds[-1]
        shown, tied = top_of(self._ranking if now.is_scored() else [], now.top_shown())
        return {
            "scores": list(map(score_json, shown)),
            "tied": {"count": len(tied), "points": tied[0].points} if tied else None,
            "match": list(map(score_json, ranked(now.match(self._rounds)))),
        }

    @cached_property
    def totals(self) -> Counter[int | None]:
        """Each pupil's points in the rounds that have ended."""
        points: Counter[int | None] = Counter()
        for table in (table for past in self._rounds if past.over for table in past.tables):
            for row in table.standings(self.names):
                points[row.pupil] += row.points or 0
        return points


def ranked(rows: Iterable[Standing]) -> list[Standing]:
    scored = (row for row in rows if row.points is not None)
    return sorted(scored, key=lambda row: row.points or 0, reverse=True)


def top_of(ranking: list[Standing], top: int) -> tuple[list[Standing], list[Standing]]:
    """Those to name, and those only to count. A tie is never cut. `top` is 0 for everyone.

    All who tie for the last place are named, unless that would more than double the list.

    >>> rows = [Standing(n, "Ana", score, "") for n, score in enumerate([9, 7, 7, 7, 7, 2])]
    >>> [[len(part) for part in top_of(rows, top)] for top in (1, 2, 3)]
    [[1, 0], [1, 4], [5, 0]]
    """
    top = min(top or LONGEST_LIST, LONGEST_LIST)
    if len(ranking) <= top:
        return ranking, []
    tied = [row for row in ranking if row.points == ranking[top - 1].points]
    above = ranking[: ranking.index(tied[0])]
    fits = len(above) + len(tied) <= min(2 * top, LONGEST_LIST)
    return (above + tied, []) if fits else (above, tied)


def score_json(row: Standing) -> Json:
    working = row.working if row.tokens is None else ""
    return {"name": row.name, "points": row.points, "working": working, "role": row.role}
