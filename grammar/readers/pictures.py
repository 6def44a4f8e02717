"""The picture that the commands draw, pasted back with whatever they printed around it.

main   5♥   6♣   …    9♦
side        K♠ ( 3♥
            2♣  10♥)
"""

import re
from collections.abc import Iterator
from itertools import groupby

from ..errors import LayoutError
from .blocks import Game
from .boards import read_stacks
from .cells import cards_mentioned
from .rows import Rows, transposed

_WIDTH = 5  # of the label, and of each stack
_NARROWEST = 5  # stacks; no terminal wraps a picture sooner
_CARD = r"(?:10| [2-9AJQK])[♣♦♥♠CDHS]"
_MAIN = re.compile(rf"main (?: {_CARD} |  …  | {{5}})*")
_SIDE = re.compile(rf"(?:side | {{5}})(?:[ ({{]{_CARD}[ )}}]| {{5}})*")
# From one of these to the end of its paragraph, a command names cards that are no further plays.
_OUTPUT = re.compile(
    r"\beleusis(\.exe)? [a-z]+ |^\s*(The rule (contradicts|accepts|refuses)|Playable now|Your hand"
    r"|It is contradicted|It expects|belief +rule|The guess of|No rule that"
    r"|The secret was|.* in hand\b|Play a card|#)"
)


def read_pictures(text: str) -> list[Game]:
    """No games, if the text holds no picture just as we draw it."""
    # A Windows pipe has no … and writes three dots. Mail puts > before each line.
    lines = [re.sub(r"^(> ?)+", "", line) for line in text.replace("...", "…").split("\n")]
    bands = dict(_bands(lines))
    if not bands or not all(bands.values()):
        return []
    _check_around(lines, {number for band in bands for number in band})
    pictures: list[tuple[int, list[Rows]]] = []
    end = 0
    for band, stacks in bands.items():
        parted = band.start == end or any(map(str.strip, lines[end : band.start]))
        if pictures and not parted and _wraps(pictures[-1][1], stacks):
            pictures[-1][1].append(stacks)
        elif stacks[0][0] == "…":
            raise LayoutError(f"line {band.start + 1}: the start of this picture is missing")
        else:
            pictures.append((band.start + 1, [stacks]))
        end = band.stop
    return [
        Game(f"from line {line}", read_stacks([stack for part in parts for stack in part]))
        for line, parts in pictures
    ]


def _bands(lines: list[str]) -> Iterator[tuple[range, Rows]]:
    """Each `main` line with those under it, and their stacks; none if they are not our drawing."""
    for first, line in enumerate(lines):
        if not (label := re.match(r" *(?=main\b[^a-z]*$)", line)):
            continue
        indent, end = label.end(), first + 1
        while end < len(lines) and _is_under(lines[end], indent):
            end += 1
        main, *sides = rows = [_padded(row.removeprefix(" " * indent)) for row in lines[first:end]]
        ours = _MAIN.fullmatch(main) and all(map(_SIDE.fullmatch, sides))
        cells = [[cell.strip() for cell in re.findall("." * _WIDTH, row)[1:]] for row in rows]
        stacks = transposed(cells)
        yield range(first, end), stacks if ours and all(top for top, *_ in stacks[1:]) else []


def _is_under(line: str, indent: int) -> bool:
    if not line.strip() or re.match(r" *main\b", line) or _OUTPUT.search(line):
        return False
    return line[indent:].startswith(("side", " ")) or bool(cards_mentioned(line))


def _padded(line: str) -> str:
    line = line.rstrip()
    return line + " " * (-len(line) % _WIDTH)


def _wraps(bands: list[Rows], stacks: Rows) -> bool:
    """A picture goes on below only when it has filled the terminal's width."""
    return len(bands[0]) == len(bands[-1]) >= max(len(stacks), _NARROWEST) and bool(stacks[0][0])


def _check_around(lines: list[str], drawn: set[int]) -> None:
    # Above its sample, `check` speaks only of the rule.
    sample = next((n for n, line in enumerate(lines) if "A sample layout:" in line), 0)
    numbered = enumerate(lines[sample:], sample)
    for _, paragraph in groupby(numbered, lambda pair: pair[0] in drawn or not pair[1].strip()):
        for number, line in paragraph:
            if number in drawn or _OUTPUT.search(line):
                break
            if cards := cards_mentioned(line):
                raise LayoutError(
                    f"line {number + 1}: {cards[0]} is outside the picture; "
                    "draw it in, or keep the picture alone"
                )
