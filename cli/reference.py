"""Prints docs/reference/commands.md, from the commands' own help."""

from collections.abc import Iterator
from inspect import cleandoc
from typing import Any

from typer.main import get_command

from .app import make_app

_OPENING = """# Commands

`make docs` writes this page from the commands' `--help`.

- A `RULE` is a library name, a file or the rule's text, which may be
  [English or Python](readings.md).
- A `LAYOUT` is our notation, `-` for standard input, or
  [any file that holds one](input.md#layouts).
- [Players and sets of rules](naming.md) are named in the same way in every command.
- Bad input gets one message and the exit code 2, and Ctrl-C gives 130.
- Setting `NO_COLOR` turns colour off.
"""


def _sections(name: str, command: Any) -> Iterator[str]:
    if command.callback and name != "eleusis":
        about, _, examples = cleandoc(command.help).replace("\b\n", "").partition("Example")
        lines = [line.strip() for line in examples.partition(":")[2].strip().splitlines()]
        yield f"## {name}\n\n{about.strip()}\n\n```\n" + "\n".join(lines) + "\n```\n"
        if command.params:
            yield "\n".join(["| | |", "| --- | --- |", *map(_row, command.params), ""])
    for own, inner in getattr(command, "commands", {}).items():
        if not inner.hidden:
            yield from _sections(f"{name} {own}", inner)


def _row(given: Any) -> str:
    if given.param_type_name == "option":
        name = ", ".join([*given.opts, *given.secondary_opts])
    else:
        name = given.metavar or given.name.upper()
    about = given.help or ""
    if given.default not in (None, "") and not isinstance(given.default, bool):
        about += f" Default: `{given.default}`."
    escaped = about.replace("|", "\\|").replace("*", "\\*").replace("`\\*", "`*")
    return f"| `{name}` | {escaped} |"


def reference() -> str:
    return "\n".join([_OPENING, *_sections("eleusis", get_command(make_app()))])


if __name__ == "__main__":
    print(reference(), end="")
