"""A run's results as files for other programs."""

import json
from collections.abc import Iterable

from ...oracle.record_files import file_of
from ...support.errors import unknown
from ...support.spreadsheets import as_csv
from .formats import NONE, number, share, span
from .stored_run import COLUMNS, TIMES, StoredRun, round_ids, stored_rounds
from .summary import Row, grouped
from .turn_rows import TURN_COLUMNS

FORMATS = ("csv", "json", "latex", "records", "transcripts", "turns")
SPREADSHEETS = ("csv", "turns")
_LATEX = {letter: f"\\{letter}" for letter in "&%$#_{}"} | {NONE: "--", "\n": " "}
_LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}"}


def export(results: StoredRun, format: str, times: bool = False) -> str:
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    if format == "csv":
        return as_csv(results.rows(times), (*COLUMNS, *TIMES) if times else COLUMNS)
    if format == "turns":
        return as_csv(results.turns(), TURN_COLUMNS)
    if format == "latex":
        return "\n".join(map(_latex_table, grouped(results.ranking(), "game").values()))
    rounds = stored_rounds(results, round_ids(results))
    if format == "records":
        records = [{k: v for k, v in one["record"].items() if k != "lengths"} for one in rounds]
        return json.dumps(file_of(records)) + "\n"
    if format == "transcripts":
        keys = ("round", "learner", "seat", "transcript")
        seats = (seat for one in rounds for seat in one["seats"] if seat["transcript"])
        return "".join(json.dumps({key: seat[key] for key in keys}) + "\n" for seat in seats)
    return json.dumps(results.rows(times)) + "\n"


def _latex_table(ranked: list[Row]) -> str:
    def line(*cells: object) -> str:
        return " & ".join(str(cell).translate(str.maketrans(_LATEX)) for cell in cells) + r" \\"

    def figures(row: Row) -> Iterable[str]:
        yield from (number(row["score"]), span(row), share(row["found"]), share(row["accuracy"]))

    first = ranked[0]
    about = f"{first['game']}: {first['rounds']} rounds each; intervals over {first['over']}."
    return "\n".join(
        [
            f"% {' '.join(about.split())} Needs \\usepackage{{booktabs}}.",
            r"\begin{tabular}{lrrrrrr}",
            r"\toprule",
            line("Learner", "Score", "95% interval", "Found", "Accuracy", "Forfeits", "Unproved"),
            r"\midrule",
            *(
                line(row["learner"], *figures(row), row["forfeits"], row["unproved"])
                for row in ranked
            ),
            r"\bottomrule",
            "\\end{tabular}\n",
        ]
    )
