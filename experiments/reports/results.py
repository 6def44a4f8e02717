"""The public `Results`: a stored run, and the ways to write it out."""

from .export import export
from .stored_run import StoredRun


class Results(StoredRun):
    """What a run's file holds. Each list of rows can be given to `pandas.DataFrame`.

    `finished` of its `planned` rounds are there. `pending` says, by learner, why others are not.
    """

    def html(self) -> str:
        """The report, as one page that needs no other file."""
        from .page import report_page  # matplotlib is slow to load

        return report_page(self)

    def export(self, format: str = "csv", times: bool = False) -> str:
        """`csv`, `json`, `latex`, `records`, `transcripts` or `turns`."""
        return export(self, format, times)

    def __repr__(self) -> str:
        return f"Results({str(self.path)!r})"
