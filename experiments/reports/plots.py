"""The report's plots. Lines differ in dashes and markers too, so that they read in grey."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from itertools import cycle
from math import ceil, floor, log10
from textwrap import shorten
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ...oracle.games import game_named
from .stored_run import StoredRun
from .summary import Row, grouped

MOST_LINES, MOST_POINTS = 8, 15
_COLOURS = ("#14532d", "#d55e00", "#0072b2", "#cc79a7", "#e69f00", "#56b4e9", "#000", "#888")
_CALIBRATED = {
    "cards": "Each unseen card",
    "rules": "The last hypothesis",
    "turns": "Each turn's tentative rule",
}
_STYLE: Any = {
    "text.parse_math": False,  # a $ in a name is text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "svg.hashsalt": "eleusis",
    "svg.fonttype": "none",
}


def plots(results: StoredRun, ranking: list[Row], kind: str) -> dict[str, bytes]:
    """By name: `calibration`, `time`, and by game `curves-1`, `boldness-1`, `experience-1`."""
    with _styled():
        return {name: _saved(figure, kind) for name, figure in _figures(results, ranking)}


def boldness_plot(game: str, beliefs: list[Row], kind: str) -> bytes:
    """From rows of beliefs, the best first."""
    rows = grouped(beliefs, "learner")
    with _styled():
        return _saved(_boldness(game, rows, list(rows)), kind)


@contextmanager
def _styled() -> Iterator[None]:
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a name in a script that the font lacks
        yield


def _figures(results: StoredRun, ranking: list[Row]) -> Iterator[tuple[str, Figure]]:
    learners = list(grouped(ranking, "learner"))
    curves, stages = grouped(results.curves(), "game"), grouped(results.experience(), "game")
    bold = grouped((row for row in results.beliefs() if row["rules_stated"]), "game")
    for number, game in enumerate(results.experiment["games"], 1):
        if game in curves:
            yield f"curves-{number}", _curves(game, grouped(curves[game], "learner"), learners)
        options = results.experiment["games"][game]
        if game in bold and game_named(options["game"]).guesses_in_play(options):
            yield f"boldness-{number}", _boldness(game, grouped(bold[game], "learner"), learners)
        if game in stages:
            own = grouped(stages[game], "learner")
            yield f"experience-{number}", _experience(game, own, learners)
    calibration = [row for row in results.calibration() if row["learner"] in learners]
    if calibration:
        yield "calibration", _calibration(grouped(calibration, "of"), learners)
    timed = grouped((row for row in results.rows(times=True) if row["moves"]), "learner")
    if timed:
        yield "time", _times({name: timed[name] for name in learners if name in timed})


def _lines(
    rows: dict[str, list[Row]], learners: Sequence[str], most: int = MOST_LINES
) -> Iterator[tuple[list[Row], Any]]:
    """The leaders, each in the same style in every plot."""
    styles = zip(learners[:most], cycle(_COLOURS), cycle(("-", "--", "-.", ":")), "os^Dv<>pPX*hd+x")
    for name, colour, dashes, marker in styles:
        if name in rows:
            style = {"color": colour, "linestyle": dashes, "marker": marker, "markersize": 4}
            yield rows[name], style | {"label": _label(name)}


def _label(name: str) -> str:
    short = name if len(name) <= 40 else f"{name[:19]}…{name[-20:]}"
    return f" {shorten(short, 50)}"  # a legend hides what starts with _


def _plot_of(game: str) -> tuple[Figure, Axes]:
    """An empty one, as each of a game's plots begins."""
    figure = Figure(figsize=(8, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.set_title(_label(game))
    axes.grid(alpha=0.25)
    return figure, axes


def _curves(game: str, rows: dict[str, list[Row]], learners: Sequence[str]) -> Figure:
    figure, axes = _plot_of(game)
    for own, style in _lines(rows, learners):
        plays, accuracy = ([row[key] for row in own] for key in ("plays", "accuracy"))
        axes.plot(plays, accuracy, markevery=max(1, len(own) // 10), **style)
    axes.set(xlabel="plays seen", ylabel="accuracy on unseen cards")
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _legend(figure, [axes])
    return figure


def _boldness(game: str, rows: dict[str, list[Row]], learners: Sequence[str]) -> Figure:
    figure, axes = _plot_of(game)
    axes.axvline(0, color="#bbb", linewidth=1)
    for (row,), style in _lines(rows, learners, MOST_POINTS):
        axes.plot(row["boldness"], row["score"], **style | {"linestyle": "", "markersize": 8})
        if row["no_stakes_score"] is not None:
            scores = row["score"], row["no_stakes_score"]
            axes.plot([row["boldness"]] * 2, scores, ":_", color=style["color"], markevery=[1])
    reach = 1.15 * max(1, *(abs(row["boldness"]) for (row,) in rows.values()))
    axes.set(xlim=(-reach, reach), ylabel="score")
    axes.set_xlabel("boldness: wrong guesses less turns waited, in a round")
    axes.margins(y=0.15)
    _legend(figure, [axes])
    return figure


def _experience(game: str, rows: dict[str, list[Row]], learners: Sequence[str]) -> Figure:
    figure, axes = _plot_of(game)
    for own, style in _lines(rows, learners):
        middles = [(row["first"] + row["last"]) / 2 for row in own]
        axes.plot(middles, [row["score"] for row in own], **style)
        low, high = ([r["score" if r[k] is None else k] for r in own] for k in ("low", "high"))
        axes.fill_between(middles, low, high, color=style["color"], alpha=0.12, linewidth=0)
    axes.set(xlabel="rules met before", ylabel="score")
    axes.set_xlim(left=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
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
