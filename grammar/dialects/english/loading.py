"""Loads `sentences.lark` and the lexicon as one set of Lark rules, each with its meanings.

docs/how-to/phrasings.md describes the lexicon's notation.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import product
from typing import NamedTuple

from lark import Lark
from lark.grammar import NonTerminal, Rule, Symbol, Terminal

from .words import OPEN_CLASSES

_FOLDER = files(__name__.rpartition(".")[0])
_PIECE = re.compile(r'"[^"]+"|[][()|]|[^][()|\s]+')
_LISTS = ("inseparable", "after a count", "before a rank", "no slips")
_CLOSERS = {"(": ")", "[": "]"}


class Sense(NamedTuple):
    template: str  # in the rule language, with holes; empty if the words add nothing
    cost: int = 0  # of two ways to read a text, the cheaper is taken


class _Unique:
    """There is one of each, so Lark may compare by identity. That halves the time of a parse."""

    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__


class _Category(_Unique, NonTerminal): ...


class _Word(_Unique, Terminal): ...


class Phrasing(_Unique, Rule):
    """A rule of the grammar, with what it may mean."""

    def __init__(self, category: NonTerminal, expansion: Sequence[Symbol]) -> None:
        super().__init__(category, list(expansion))
        self.senses: list[Sense] = []


class Grammar:
    def __init__(self) -> None:
        self.phrasings: dict[tuple[Symbol, ...], Phrasing] = {}
        self.words: set[str] = {"."}
        self.spellings: dict[str, list[list[str]]] = {}  # "dont" for "do not"; "lol" for nothing
        self.initials: dict[str, str] = {}
        self.lists: dict[str, set[str]] = {name: set() for name in _LISTS}
        self.groups: dict[tuple[tuple[Symbol, ...], ...], str] = {}
        self.symbols: dict[str, Symbol] = {}

    def category(self, name: str) -> NonTerminal:
        symbol = self.symbols.setdefault(f"<{name}>", _Category(name))
        assert isinstance(symbol, NonTerminal)
        return symbol

    def word(self, text: str) -> Symbol:
        self.words.add(text)
        return self.terminal(text)

    def terminal(self, text: str) -> Symbol:
        return self.symbols.setdefault(f'"{text}"', _Word(text))

    def add(self, name: str, expansion: Sequence[Symbol], senses: Sequence[Sense]) -> None:
        key = (self.category(name), *expansion)
        if key not in self.phrasings:
            self.phrasings[key] = Phrasing(self.category(name), expansion)
        self.phrasings[key].senses += senses


@cache
def grammar() -> Grammar:
    loaded = Grammar()
    _add_sentences(loaded)
    for name in OPEN_CLASSES:
        loaded.add(name, [loaded.word(f"<{name}>")], [Sense("")])
    for section, line in _entries():
        phrasing, _, meaning = line.partition("=>")
        if section == "spellings":
            meant = [option.split() for option in meaning.split("|")]
            loaded.spellings |= dict.fromkeys(phrasing.split(), meant)
        elif section == "initials":
            loaded.initials[phrasing.strip()] = meaning.strip()
        elif section in _LISTS:
            loaded.lists[section].update(item.strip() for item in line.split(","))
        else:
            senses = [_sense(text) for text in meaning.split("|")]
            for expansion in _expansions(loaded, iter(_PIECE.findall(phrasing))):
                loaded.add(section, expansion, senses)
    return loaded


def examples() -> dict[str, str]:
    """Phrases to show beside a text that is not understood, with other words that suggest each."""
    lines = (line.partition("#") for line in _text("examples.txt").splitlines())
    return {phrase.strip(): cues for phrase, _, cues in lines if phrase}


def _text(name: str) -> str:
    return _FOLDER.joinpath(name).read_text(encoding="utf-8")


def _entries() -> Iterator[tuple[str, str]]:
    """Each entry, with its section. An indented line continues the entry above it."""
    section = ""
    names = sorted(file.name for file in _FOLDER.joinpath("lexicon").iterdir())
    text = "".join(_text(f"lexicon/{name}") for name in names if name.endswith(".txt"))
    for line in re.sub(r"\n +", " ", re.sub("(?m)^#.*", "", text)).splitlines():
        if line.endswith(":") and line[:-1].replace("_", "").replace(" ", "").isalpha():
            section = line[:-1]
        elif line:
            yield section, line


def _sense(text: str) -> Sense:
    return Sense(text.replace("?", "").strip(), cost=text.count("?"))


def _add_sentences(loaded: Grammar) -> None:
    """Lark's own terminals are words. One that is only declared is a section of the lexicon."""
    text = _text("sentences.lark")
    lark = Lark(text, parser=None, lexer="basic", start=re.findall(r"(?m)^\w+", text))
    words = {terminal.name: terminal.pattern.value for terminal in lark.terminals}

    def ours(symbol: Symbol) -> Symbol:
        if symbol.name in words:
            return loaded.word(words[symbol.name])
        # A section whose words mean nothing of their own is `MUST` there and `_MUST` here.
        plain = symbol.is_term and symbol.name.startswith("_")
        return loaded.category(symbol.name[1:] if plain else symbol.name.lower())

    for rule in lark.rules:
        sense = Sense(f"{rule.alias}(...)" if rule.alias else "", -(rule.options.priority or 0))
        loaded.add(str(rule.origin.name), [*map(ours, rule.expansion)], [sense])


def _expansions(loaded: Grammar, pieces: Iterator[str], closer: str = "") -> list[list[Symbol]]:
    """The sequences that a phrasing stands for, read up to the closing bracket."""
    alternatives: list[list[list[Symbol | None]]] = [[]]
    for piece in pieces:
        if piece == closer:
            break
        if piece == "|":
            alternatives.append([])
        elif piece in _CLOSERS:
            group = _group(loaded, _expansions(loaded, pieces, _CLOSERS[piece]))
            alternatives[-1].append([group, None] if piece == "[" else [group])
        else:
            alternatives[-1].append([_group(loaded, [[s] for s in _symbols(loaded, piece)])])
    sequences = (choice for places in alternatives for choice in product(*places))
    return [kept for sequence in sequences if (kept := [symbol for symbol in sequence if symbol])]


def _symbols(loaded: Grammar, piece: str) -> Iterator[Symbol]:
    if piece.startswith('"'):
        yield loaded.word(piece[1:-1])
        return
    for option in piece.split("/"):
        if option.startswith("<") or option.isupper():
            yield loaded.category(option.strip("<>"))
        else:
            stem, *endings = option.split("~")
            yield from (loaded.word(stem + ending) for ending in ("", *endings))


def _group(loaded: Grammar, expansions: list[list[Symbol]]) -> Symbol:
    """One symbol for any of the sequences. Groups that are worded alike share it."""
    if len(expansions) == len(expansions[0]) == 1:
        return expansions[0][0]
    key = tuple(map(tuple, expansions))
    if key not in loaded.groups:
        loaded.groups[key] = f"group {len(loaded.groups)}"
        for expansion in expansions:
            loaded.add(loaded.groups[key], expansion, [Sense("")])
    return loaded.category(loaded.groups[key])
