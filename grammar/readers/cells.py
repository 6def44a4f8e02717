"""What a cell holds: a card, a verdict or nothing."""

import re
from functools import lru_cache
from unicodedata import normalize

from ..cards import INVISIBLE, WRITTEN_CARD, Card, card_written
from .notation import QUOTES


def meanings(yes: str, no: str) -> dict[str, bool]:
    return dict.fromkeys(yes.split(","), True) | dict.fromkeys(no.split(","), False)


CROSSES = "x,×,✗,✘,✕,✖,❌"
# These answer a question, so their meaning turns on the heading. Verdicts say it outright.
# A spreadsheet saves TRUE and FALSE in its own language.
ANSWERS = meanings(
    "yes,y,true,t,1,✓,✔,✅,☑,wahr,vrai,verdadero,vero,waar",
    f"no,n,false,f,0,{CROSSES},falsch,faux,falso,onwaar",
)
VERDICTS = meanings(
    "right,correct,accepted,accept,ok,legal,valid,fits,main,main line,mainline,starter,start",
    "wrong,incorrect,refused,rejected,reject,mistake,illegal,invalid,side,side line,sideline",
)
_BLANKS = ("", "-", "–", "—", ".", "…", "...", "n/a", "na", "nan", "none", "null")
_NUMBER = re.compile(r"[0-9]{1,9}([.,][0-9]+)?(e\+?0?[0-9])?")
CARD = re.compile(rf"(?<!\w){WRITTEN_CARD}(?!\w)")


def bare(cell: str) -> str:
    """Without the quotes, the Markdown and the full stop around it."""
    if cell.isascii() and cell.isalnum():
        return cell
    text = " ".join(normalize("NFKC", INVISIBLE.sub("", cell)).split())
    text = re.sub(r"^(\*\*|`)(.*)\1$", r"\2", text)
    return text.strip(QUOTES).rstrip(".:")


@lru_cache(maxsize=4096)
def plain(cell: str) -> str:
    """In lower case, with 5.0 as 5, and empty if it only stands for nothing."""
    word = bare(cell).lower()
    if _NUMBER.fullmatch(word):
        return f"{float(word.replace(',', '.')):.12g}"
    return "" if word in _BLANKS else word


def is_verdict(cell: str) -> bool:
    return (word := plain(cell)) in ANSWERS or word in VERDICTS


@lru_cache(maxsize=4096)
def is_card(cell: str) -> bool:
    return card_written(plain(cell)) is not None


def cards_mentioned(text: str) -> list[Card]:
    """Anywhere in it. Among other words, "as" and "2 hearts" are likelier to be words too."""
    text = bare(text)
    found = [match[0] for match in CARD.finditer(text)]
    if found and re.search(r"[^\W\d]", CARD.sub("", text)):
        found = [card for card in found if not re.fullmatch(r"[A-Za-z][a-z]+|\w+ \w+", card)]
    return [Card.parse(card) for card in found]
