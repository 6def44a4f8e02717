"""A log: a table with a card and its verdict in each row."""

import re
from collections.abc import Callable, Iterator

from ...support.errors import quoted
from ..cards import Card
from ..errors import LayoutError
from ..events import Accepted, Event, Refused
from .blocks import Game, blocks_of
from .cells import ANSWERS, CROSSES, VERDICTS, bare, cards_mentioned, is_card, is_verdict, plain
from .headings import (
    Role,
    is_aside,
    is_prediction,
    is_vague,
    labels_main_line,
    names_verdicts,
    yes_means,
)
from .tables import Column, Table

_ON_THE_TABLE = (Role.LAST, Role.PREVIOUS, Role.STARTER, Role.EARLIER)
_RANK_WORDS = ("value", "card", "face", "number")  # beside a suit, these may head the ranks


def read_log(table: Table) -> Iterator[Game]:
    if not any(any(column.cells) for column in table.columns):
        raise LayoutError("the log has a header but no plays")
    _join_ranks_and_suits(table.columns)
    cards = _card_column(table.columns)
    verdicts = _verdict_column(table, cards)
    others = [c for c in table.columns if c not in (cards, verdicts) and not _repeats(c, cards)]
    seen = [c for c in others if c.role in _ON_THE_TABLE or labels_main_line(c.title) is not None]
    has_yes = any(ANSWERS.get(plain(cell)) for cell in verdicts.cells)
    for name, rows in blocks_of(table, [cards], verdicts):
        plays: list[tuple[Card, bool]] = []
        for row in rows:
            with table.at(row):
                card, verdict = Card.parse(bare(cards.cells[row])), verdicts.cells[row]
                plays = plays or _starter_before(card, verdict, seen, row)
                is_starter = not plays and not plain(verdict)
                plays.append((card, is_starter or _read_verdict(verdict, verdicts.name, has_yes)))
                for column in seen:
                    _check_seen(column, row, plays)
        table.check_no_plays((column for column in others if column not in seen), rows)
        for column in (column for column in others if column.role is Role.HAND):
            _check_hand(table, column, cards, rows)
        events: list[Event] = [Accepted(card) if ok else Refused((card,)) for card, ok in plays]
        yield Game(name, events)


def _join_ranks_and_suits(columns: list[Column]) -> None:
    """`rank` and `suit` become `card`, as `last rank` and `last suit` become `last card`."""

    def beside(column: Column, word: str) -> set[str] | None:
        words = {*column.name.split()}
        return words - {word, "card", "of", "played"} if word in words else None

    for suit in list(columns):
        if (whose := beside(suit, "suit")) is None:
            continue
        whole = any(c.has_cards and beside(c, "card") == whose for c in columns)
        ranks = [c for c in columns if beside(c, "rank") == whose]
        if not (ranks or whole):
            headed = (c for c in columns if any(beside(c, word) == whose for word in _RANK_WORDS))
            ranks = list(filter(_may_be_ranks, headed))
        for rank in ranks:
            pairs = zip(map(plain, rank.cells), map(plain, suit.cells), strict=True)
            cells = [" of ".join(filter(None, pair)) for pair in pairs]
            columns[:] = [column for column in columns if column not in (rank, suit)]
            columns.append(Column(" ".join([*whose, "card"]), cells))


def _may_be_ranks(column: Column) -> bool:
    """`number` may also count the plays, and `face` say yes or no."""
    words = list(filter(None, map(plain, column.cells)))
    counts = len(words) > 1 and words == [str(number) for number in range(1, len(words) + 1)]
    return not counts and not {"yes", "no", "true", "false"} & {*words}


def _card_column(columns: list[Column]) -> Column:
    unexplained = (Role.TURN, Role.UNKNOWN)
    choices: tuple[Callable[[Column], bool], ...] = (
        lambda c: c.role is Role.CARD and c.has_cards,
        lambda c: c.name in ("card", "card played"),
        lambda c: c.role in unexplained and c.has_cards,
        lambda c: c.role is Role.NOTE and c.has_cards,  # "guess"
        lambda c: c.role is Role.CARD or c.name in ("play", "move"),
        lambda c: c.has_cards,
    )
    found = next(filter(None, ([*filter(choice, columns)] for choice in choices)), [])
    cards = _only("card", [c for c in found if c is found[0] or not _repeats(c, found[0])])
    if not any(map(plain, cards.cells)):
        raise LayoutError("the log's column of cards is empty")
    return cards


def _repeats(column: Column, cards: Column) -> bool:
    """Whether it only gives the played cards again, perhaps in another spelling."""
    pairs = zip(column.cells, cards.cells, strict=True)
    same = (cards_mentioned(cell) in ([], cards_mentioned(card)) for cell, card in pairs)
    return column.has_cards and all(same)


def _verdict_column(table: Table, cards: Column) -> Column:
    rows = [row for row in table.rows if is_card(cards.cells[row])] or table.rows
    words = {c: [word for row in rows if (word := plain(c.cells[row]))] for c in table.columns}
    headed = [c for c in table.columns if names_verdicts(c.name) and c is not cards]
    fitting = [c for c in table.columns if 2 * sum(map(is_verdict, words[c])) > len(words[c])]
    counting = (Role.TURN, Role.TIME, Role.GAME, Role.ROUND, Role.NAME)
    fitting = [c for c in fitting if c in headed or c.role not in counting or _says(words[c])]
    if sure := [column for column in fitting if column in headed and not is_vague(column.name)]:
        # Verdicts past the last heading show that a stray comma has shifted the cells.
        return _only("verdict", sure + [c for c in fitting if not c.title and _says(words[c])])
    # A column of nothing but 1 is likelier to number a table than to give verdicts.
    varied = [column for column in fitting if {*words[column]} != {"1"} or column in headed]
    predictions = [c for c in table.columns if is_prediction(c.name) and c not in varied]
    found = _only("verdict", (varied or headed or fitting) + [c for c in predictions if words[c]])
    return _only("verdict", [] if is_aside(found.name) else [found])


def _says(words: list[str]) -> bool:
    return not any(map(str.isdigit, words))


def _only(what: str, found: list[Column]) -> Column:
    found = [column for column in found if column.name == what] or found
    if len(found) == 1:
        return found[0]
    which = " and ".join(map(str, found)) if any(c.name for c in found) else "several columns"
    problem = f"{which} could each be the {what}" if found else f"no column holds the {what}s"
    raise LayoutError(f"in the log, {problem}; head the right one {what!r}")


def _read_verdict(cell: str, name: str, has_yes: bool) -> bool:
    """`has_yes`: whether the column ever says yes. If not, a cross may well be a tick."""
    word = plain(cell)
    if word in VERDICTS:
        return VERDICTS[word]
    if word not in ANSWERS:
        raise LayoutError(f"{quoted(cell)} is not a verdict; write yes or no")
    if (yes := yes_means(name)) is None:
        raise LayoutError(
            f"does {quoted(word)} under {quoted(name)} mean accepted? "
            "Head the column 'accepted' or 'refused'"
        )
    if word in CROSSES.split(",") and not (yes and (has_yes or word != "x")):
        raise LayoutError(f"{quoted(word)} could be a tick or a cross here; write yes or no")
    return ANSWERS[word] == yes


def _starter_before(
    card: Card, verdict: str, seen: list[Column], row: int
) -> list[tuple[Card, bool]]:
    """The starter, if it has no row but the first play names it, as under `last card`."""
    if re.match(r"start|$", plain(verdict)):
        return []
    for column in (column for column in seen if labels_main_line(column.title) is not False):
        cards = cards_mentioned(column.cells[row])
        if cards and (cards != [card] or column.role in (Role.LAST, Role.PREVIOUS)):
            return [(cards[0], True)]
    return []


def _check_seen(column: Column, row: int, plays: list[tuple[Card, bool]]) -> None:
    """What a row says of the table must agree with the plays up to its own."""
    if not (cards := cards_mentioned(column.cells[row])):
        return
    if column.role in (Role.LAST, Role.PREVIOUS) and len(cards) == 1 and len(plays) > 1:
        last = next((plays[n][0] for n in reversed(range(len(plays) - 1)) if plays[n][1]), None)
        if cards[0] == last or (column.role is Role.PREVIOUS and cards[0] == plays[-2][0]):
            return
        raise LayoutError(
            f"{column} is {cards[0]}, but the last accepted card is {last or 'none'}; "
            "a play is missing, or this is another game"
        )
    for card in cards:
        if not any(card == played for played, _ in plays):
            raise LayoutError(f"{card} under {column} has not been played; give it its own row")


def _check_hand(table: Table, hand: Column, cards: Column, rows: list[int]) -> None:
    """A hand may be noted before the play or after it, but if before, it holds the card."""
    hands = {row: held for row in rows if (held := cards_mentioned(hand.cells[row]))}
    lacking = [row for row in hands if Card.parse(bare(cards.cells[row])) not in hands[row]]
    lacking = [row for row in lacking if row != rows[0]]  # the starter comes from no hand
    if lacking and 2 * len(lacking) < len(hands) - 1:
        with table.at(lacking[0]):
            raise LayoutError(f"{cards.cells[lacking[0]]} was played, but is not under {hand}")
