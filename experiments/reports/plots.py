"""The report's plots. Lines differ in dashes and markers too, so that they read in grey."""

import warnings
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import cycle
from math import ceil, floor, log10
from textwrap import shorten
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from .stored_run import StoredRun
from .summary import Row, grouped

MOST_LINES = 8
_COLOURS = ("#14532d", "#d55e00", "#0072b2", "#cc79a7", "#e69f00", "#56b4e9", "#000", "#888")
_CALIBRATED = {"cards": "Each unseen card", "rules": "The last hypothesis"}
_STYLE: Any = {
    "text.parse_math": False,  # a $ in a name is text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "svg.hashsalt": "eleusis",
    "svg.fonttype": "none",
}


def plots(results: StoredRun, ranking: list[Row], kind: str) -> dict[str, bytes]:
    """By name: `curves-1` and so on for the games, `calibration` and `time`."""
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a name in a script that the font lacks
        return {name: _saved(figure, kind) for name, figure in _figures(results, ranking)}


def _figures(results: StoredRun, ranking: list[Row]) -> Iterator[tuple[str, Figure]]:
    learners = list(grouped(ranking, "learner"))
    curves = grouped(results.curves(), "game")
    for number, game in enumerate(results.experiment["games"], 1):
        if game in curves:
            yield f"curves-{number}", _curves(game, grouped(curves[game], "learner"), learners)
    calibration = [row for row in results.calibration() if row["learner"] in learners]
    if calibration:
        yield "calibration", _calibration(grouped(calibration, "of"), learners)
    timed = grouped((row for row in results.rows(times=True) if row["moves"]), "learner")
    if timed:
        yield "time", _times({name: timed[name] for name in learners if name in timed})


def _lines(rows: dict[str, list[Row]], learners: Sequence[str]) -> Iterator[tuple[list[Row], Any]]:
    """The leaders, each in the same style in every plot."""
    styles = zip(learners[:MOST_LINES], _COLOURS, cycle(("-", "--", "-.", ":")), "os^Dv<>p")
    for name, colour, dashes, marker in styles:
        if name in rows:
            style = {"color": colour, "linestyle": dashes, "marker": marker, "markersize": 4}
            yield rows[name], style | {"label": _label(name)}


def _label(name: str) -> str:
    short = name if len(name) <= 40 else f"{name[:19]}…{name[-20:]}"
    return f" {shorten(short, 50)}"  # a legend hides what starts with _


def _curves(game: str, rows: dict[str, list[Row]], learners: Sequence[str]) -> Figure:
    figure = Figure(figsize=(8, 3.8), layout="constrained")
    axes = figure.subplots()
    for own, style in _lines(rows, learners):
        plays, accuracy = ([row[key] for row in own] for key in ("plays", "accuracy"))
        axes.plot(plays, accuracy, markevery=max(1, len(own) // 10), **style)
    axes.set(title=_label(game), xlabel="plays seen", ylabel="accuracy on unseen cards")
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.25)
    _legend(figure, [axes])
    return figure


def _calibration(kinds: dict[str, list[Row]], learners: Sequence[str]) -> Figure:
    figure = Figure(figsize=(2 + 3.6 * len(kinds), 3.9), layout="constrained")
    panels = list(figure.subplots(1, len(kinds), squeeze=False)[0])
    for axes, (kind, rows) in zip(panels, kinds.items(), strict=True):
        axes.plot([0, 1], [0, 1], color="#bbb", linewidth=1)
        for own, style in _lines(grouped(rows, "learner"), learners):
            given, true = ([row[key] for row in own] for key in ("given", "true"))
            axes.plot(given, true, **style)
        axes.set(title=_CALIBRATED[kind], xlabel="probability given", ylabel="share that came true")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(PercentFormatter(1, 0))
    _legend(figure, panels)
    return figure


def _times(learners: dict[str, list[Row]]) -> Figure:
    figure = Figure(figsize=(8, 1 + 0.32 * len(learners)), layout="constrained")
    axes = figure.subplots()
    for place, own in enumerate(learners.values()):
        times = sorted(1000 * row["seconds"] / row["moves"] for row in own)
        axes.plot([times[0], times[-1]], [place] * 2, color="#8fc7a6", linewidth=4)
        axes.plot(times[len(times) // 2], place, "o", color=_COLOURS[0])
    axes.set_yticks(range(len(learners)), list(map(_label, learners)))
    axes.set(xscale="log", ylim=(len(learners) - 0.5, -0.5))
    least, most = axes.get_xlim()
    axes.set_xlim(10 ** floor(log10(least)), 10 ** ceil(log10(most)))
    axes.set_xlabel("milliseconds a move: the median round, and the range")
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.xaxis.set_minor_formatter("")
    axes.grid(axis="x", alpha=0.25)
    return figure


def _legend(figure: Figure, panels: list[Axes]) -> None:
    pairs = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in panels)
    lines = {label: line for some in pairs for line, label in some}
    if lines:
        figure.legend(lines.values(), lines, loc="outside right upper", frameon=False)


def _saved(figure: Figure, kind: str) -> bytes:
    picture = BytesIO()
    figure.savefig(picture, format=kind, dpi=130, metadata={"Date": None} if kind == "svg" else {})
    return picture.getvalue()
