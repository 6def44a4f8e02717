"""A sheet as a file for the teacher."""

from typing import Literal, TypeAlias

from fastapi.responses import Response

from ..lesson.exports import Sheet
from .school import School

Suffix: TypeAlias = Literal["csv", "xlsx"]

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


async def download(school: School, sheet: Sheet, suffix: Suffix) -> Response:
    if suffix == "csv":
        return Response(await school.queues.run("exports", sheet.as_csv), media_type="text/csv")
    return Response(await school.queues.run("exports", sheet.as_xlsx), media_type=_XLSX)
