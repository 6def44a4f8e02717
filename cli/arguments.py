"""Arguments that several commands take, and reading them."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..grammar.layout import Layout
from ..grammar.library.sets import library_names
from ..grammar.readers.files import STANDARD_INPUT, read_layout
from ..grammar.readers.texts import only_game
from ..grammar.rule import parse_rule
from ..inducer.registry import LEARNERS
from ..oracle.games import GAMES
from ..oracle.record_files import layouts_in
from ..support.errors import EleusisError, quoted
from ..support.files import decode, is_file, read_bytes, read_stream

OTHER_PLAYERS = "'bayes(noise=0.02)', my.py:Mine, module:Class, program:COMMAND or 'llm(...)'"

RuleArgument = Annotated[
    str,
    Argument(metavar="RULE", help="A library name, a rule file, or text; English and Python too."),
]
LayoutArgument = Annotated[
    str, Argument(metavar="LAYOUT", help="A file, - for standard input, or e.g. '5H 6C [KD] 9S'.")
]
GameArgument = Annotated[str, Argument(metavar="GAME", help=f"One of {', '.join(GAMES)}.")]
ReadingModel = Annotated[
    str | None,
    Option(
        "--reader",
        metavar="MODEL",
        help="Send a rule that is not understood to llm(address='…', model='…') for a proposal.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Level = Annotated[str | None, Option(help="Only easy, medium or hard rules.")]
Ledger = Annotated[bool, Option("--ledger", help="Delfy: a wrong call costs one token, not all.")]
Short = Annotated[bool, Option("--short", help="New Eleusis: sudden death comes 10 cards sooner.")]
Work = Annotated[int, Option("--budget", min=1, help="The work allowed; 3 million is about 1 s.")]
LearnerName = Annotated[str, Option(help=f"One of {', '.join(LEARNERS)}; or {OTHER_PLAYERS}.")]
Workers = Annotated[int | None, Option(min=1, help="By default, one for each core.")]
AtOnce = Annotated[
    int, Option(min=1, help="How many rounds may wait on language models at a time.")
]
Hand = Annotated[str | None, Option(help="Solo: the hand's size (12), or any for any card.")]
Turns = Annotated[int | None, Option(help="Solo: the most turns, and the top score (30).")]
Penalty = Annotated[int | None, Option(help="Solo: the cost of a wrong guess (2).")]


def solo_options(hand: str | None, turns: int | None, penalty: int | None) -> dict[str, int]:
    if hand is not None and not re.fullmatch(r"any|[1-9]|[1-4][0-9]|5[012]", hand.lower()):
        raise EleusisError("--hand takes a number from 1 to 52, or any")
    size = None if hand is None else 0 if hand.lower() == "any" else int(hand)
    given = {"hand": size, "turns": turns, "penalty": penalty}
    return {name: value for name, value in given.items() if value is not None}


def _read(given: str) -> tuple[bytes, str]:
    if given == "-":
        return read_stream(sys.stdin.buffer, STANDARD_INPUT), STANDARD_INPUT
    return read_bytes(given), given


def read_input(given: str) -> str:
    return decode(*_read(given))


def find_layout(given: str) -> Layout:
    """A layout from its notation, standard input, a file, or one game of a file: log.csv#2."""
    file, _, number = given.rpartition("#")
    if re.fullmatch(r"\d{1,9}", number) and not is_file(given) and _names_file(file):
        return read_layout(*_read(file), int(number), layouts_in)
    if _names_file(given):
        return read_layout(*_read(given), None, layouts_in)
    return Layout.of(only_game(given))


def _names_file(given: str) -> bool:
    looks_so = re.search(r"[/\\]|\.\w+$", given) and not re.search(r"[#\n]", given)
    return given == "-" or bool(looks_so) or is_file(given)


def words(given: str) -> list[str]:
    return re.findall(r"[^\s,;]+", given)


def entries(given: Iterable[str]) -> list[str]:
    """Split at commas, but not inside brackets or quotes."""
    pattern = r"""(?:\((?:'[^']*'|"[^"]*"|\([^)]*\)|[^)])*+\)|[^,])+"""
    parts = (part.strip() for text in given for part in re.findall(pattern, text))
    return list(filter(None, parts))


def rule_entries(given: Iterable[str]) -> list[str]:
    """As `entries`, but a rule keeps its own commas. So a list with English needs a name in it.

    >>> rule_entries(["classic, card is red", "after a heart, play a club"])
    ['classic', 'card is red', 'after a heart, play a club']
    """
    found = []
    for text in given:
        parts = entries([text])
        is_list = (
            " " not in "".join(parts) or any(map(_is_name, parts)) or all(map(_is_rule, parts))
        )
        found += parts if is_list and not _is_rule(text) else [text]
    return found


def _is_rule(text: str) -> bool:
    try:
        parse_rule(text)
    except EleusisError:
        return False
    return True


def _is_name(text: str) -> bool:
    """Of library rules, files or a folder."""
    looks_so = re.fullmatch(r"\S*[/\\*]\S*|.*\.(rule|txt|jsonl?(#.*)?)", text)
    return bool(looks_so or library_names(text)) or os.path.lexists(text)


def players_in(given: Iterable[str]) -> list[str]:
    """As `entries`. Plain names may also have spaces or semicolons between them."""
    plain = re.compile(r"[\w\s;]+")
    return [name for e in entries(given) for name in (words(e) if plain.fullmatch(e) else [e])]


def numbers(given: str, option: str) -> list[int]:
    found = re.split(r"\s*[,;]\s*|\s+", given.replace("−", "-").strip(" ,;"))
    for word in found:
        if not re.fullmatch(r"[-+]?\d{1,9}", word):
            raise EleusisError(f"{option} takes whole numbers, as in 7,4,3, not {quoted(word)}")
    return [int(word) for word in found]


def plot_format(path: Path) -> str:
    file_format = path.suffix.lower().removeprefix(".")
    if file_format not in ("png", "svg", "pdf"):
        raise EleusisError("--plot takes a file name that ends in .png, .svg or .pdf")
    return file_format


def check_folder_of(path: Path) -> None:
    """Fail before the work, not after it."""
    if not path.expanduser().parent.is_dir():
        raise EleusisError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path.expanduser().parent, os.W_OK):
        raise EleusisError(f"cannot write {path}: its folder is read-only")
    if path.expanduser().is_dir():
        raise EleusisError(f"cannot write {path}: it is a folder")
