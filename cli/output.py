"""Printing that survives any terminal, and leaves users' text as text."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from functools import cache
from time import monotonic
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from rich.table import Table
from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PIPED_WIDTH = 100
_SECONDS_BETWEEN_LINES = 30
_BAR_WIDTH = 24

_T = TypeVar("_T")
_notices: list[Callable[[str], None]] = []  # for each running display, how to put a line in it
_own_display = ExitStack()


@cache
def console(errors: bool = False) -> Console:
    made = Console(stderr=errors, markup=False, highlight=False, emoji=False)
    if not made.is_terminal and made.width == 80:
        made.width = _PIPED_WIDTH
    return made


def text(content: object, style: str = "") -> Text:
    return content if isinstance(content, Text) else Text(_CONTROL.sub(" ", str(content)), style)


def say(content: object = "", style: str = "") -> None:
    """Wrapped between words on a terminal, and left whole in a pipe."""
    console().print(text(content, style), soft_wrap=not console().is_terminal)


def warn(content: object) -> None:
    console(errors=True).print(text(content), soft_wrap=True)


def heading(title: str) -> None:
    say()
    say(title, "bold underline")


def say_json(data: object) -> None:
    print(json.dumps(data))


def say_rows(
    rows: Iterable[Sequence[object]],
    titles: Sequence[str] = (),
    numbers: Sequence[int] = (),
    whole: bool = False,
) -> None:
    """Aligned columns, of which the last wraps first. `numbers` are the right-aligned ones.

    With `whole`, no line is wrapped in a pipe.
    """
    cells = [[text(cell) for cell in row] for row in rows]
    table = Table(box=None, show_header=bool(titles), pad_edge=False, header_style="bold")
    count = len(cells[0]) if cells else 0
    for number in range(count):
        title = titles[number] if titles else ""
        widest = max(len(title), *(len(row[number]) for row in cells))
        table.add_column(
            text(title),
            justify="right" if number in numbers else "left",
            width=min(widest, console().width // 3 + 8) if number < count - 1 else None,
            overflow="fold",
            no_wrap=number in numbers,
        )
    for row in cells:
        table.add_row(*row)
    options = console().options
    if whole and not console().is_terminal:
        options = options.update_width(sys.maxsize)
    for line in console().render_lines(table, options, pad=False):
        joined = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        joined.rstrip()
        say(joined)


@contextmanager
def working(doing: str) -> Iterator[None]:
    if not console(errors=True).is_terminal:
        yield
        return
    with console(errors=True).status(doing, spinner="line") as status:
        _notices.append(lambda notice: status.update(notice or doing))
        try:
            yield
        finally:
            _notices.pop()


def show_stage(doing: str, done: int, total: int) -> None:
    """A bar for work that the library reports. It takes the place of a display that is running."""
    if not console(errors=True).is_terminal:
        return
    if not _notices:
        _own_display.enter_context(working(doing))
    filled = _BAR_WIDTH * done // total
    bar = f"{doing} {'#' * filled}{'.' * (_BAR_WIDTH - filled)} {done / total:.0%}"
    _notices[-1](bar if done < total else "")
    if done == total:
        _own_display.close()


@contextmanager
def meter(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Shows the work done and the time left: as a bar, or in a log as a line now and then."""
    shown, began, first, told = console(errors=True), monotonic(), None, monotonic()
    columns = TextColumn(doing), BarColumn(), TextColumn("{task.description}")
    with Progress(*columns, console=shown, transient=True, disable=not shown.is_terminal) as bar:
        task = bar.add_task("", total=None)

        def show(done: int, total: int) -> None:
            nonlocal first, told
            first, now = done if first is None else first, monotonic()
            state = f"{done:,} of {total:,}"
            if done > first:
                left = round((now - began) * (total - done) / (done - first))
                state += f", about {timedelta(seconds=left)} left"
            bar.update(task, completed=done, total=total, description=state)
            if not shown.is_terminal and now - told > _SECONDS_BETWEEN_LINES:
                told = now
                warn(f"{doing}: {state}")

        _notices.append(lambda notice: bar.update(task, description=notice))
        try:
            yield show
        finally:
            _notices.pop()


def progress(items: Iterable[_T], doing: str, total: int) -> Iterator[_T]:
    with meter(doing) as show:
        show(0, total)
        for done, item in enumerate(items, 1):
            yield item
            show(done, total)
