"""Draws which card may follow which."""

from io import BytesIO
from textwrap import fill, shorten

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from ..cards import DECK, RANKS, SUITS, SYMBOLS
from ..compiled_rule import CompiledRule
from .explore import BUDGET
from .survey import survey

# They differ in lightness, so that the picture reads in grey too.
_SHADES = {"never": "#ffffff", "sometimes": "#8fc7a6", "always": "#14532d", "never last": "#dcdcdc"}


def plot(rule: CompiledRule, file_format: str) -> bytes:
    found = survey(rule, BUDGET)
    grid = np.array(found.follows)
    figure = Figure(figsize=(7.4, 8), layout="constrained")
    axes = figure.subplots()
    axes.imshow(grid, cmap=ListedColormap(list(_SHADES.values())), vmin=0, vmax=3)
    for axis, label in ((axes.xaxis, "next card"), (axes.yaxis, "last card")):
        axis.set_ticks(range(len(DECK)), RANKS * len(SUITS), fontsize=6)
        axis.set_ticks(np.arange(len(DECK) + 1) - 0.5, minor=True)
        axis.set_label_text(label)
    axes.tick_params(which="both", length=0)
    axes.grid(which="minor", color="#bbbbbb", linewidth=0.3)
    axes.xaxis.labelpad = axes.yaxis.labelpad = 20
    # Each suit's block of 13 has a line before it and its symbol in the margins.
    for number, suit in enumerate(SUITS):
        ink = "#c1121f" if DECK[number * 13].color == "red" else "black"
        for place in ((number * 13 + 6, 54.2), (-3.2, number * 13 + 6)):
            axes.text(*place, SYMBOLS[suit], color=ink, size=15, ha="center", va="center")
        axes.axhline(number * 13 - 0.5, color="black", linewidth=0.8)
        axes.axvline(number * 13 - 0.5, color="black", linewidth=0.8)
    title = fill(shorten(str(rule), 230, placeholder=" …"), 80)
    note = "" if found.exact else "\n(from the layouts explored, which are not all)"
    axes.set_title(title + note, fontsize=10, parse_math=False)
    keys = [
        Patch(facecolor=shade, edgecolor="black", label=name)
        for number, (name, shade) in enumerate(_SHADES.items())
        if number in grid
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
    picture = BytesIO()
    figure.savefig(picture, format=file_format, dpi=110)
    return picture.getvalue()
