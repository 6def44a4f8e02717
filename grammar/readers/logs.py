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
    may_be_a_prediction,
    names_verdicts,
    yes_means,
)
from .tables import Column, Table

_JUST_BEFORE = (Role.LAST, Role.PREVIOUS)
_ON_THE_TABLE = (*_JUST_BEFORE, Role.STARTER, Role.EARLIER)
_MARKS = {"right", "wrong", "correct", "incorrect"}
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
        with table.at(rows[0]):
            _check_first_verdict(verdicts, rows[0])
            played = _starter_before(cards, verdicts, seen, rows[0])
        line = played.copy()
        events: list[Event] = [Accepted(card) for card in played]
        for row in rows:
            with table.at(row):
                card, verdict = _card_at(cards, row), verdicts.cells[row]
                for column in seen:
                    _check_seen(column, row, card, played, line)
                is_starter = not played and not plain(verdict)
                accepted = is_starter or _read_verdict(verdict, verdicts.name, has_yes)
            played.append(card)
            if accepted:
                line.append(card)
            events.append(Accepted(card) if accepted else Refused((card,)))
        table.check_no_plays((column for column in others if column not in seen), rows)
        for column in (column for column in others if column.role is Role.HAND):
            _check_hand(table, column, cards, rows)
        yield Game(name, events)


def _card_at(cards: Column, row: int) -> Card:
    return Card.parse(bare(cards.cells[row]))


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
        lambda c: c.role in unexplained and c.has_cards and not c.has_codes,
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
    fitting = [c for c in fitting if c in headed or not _is_number(c, words[c])]
    predictions = [c for c in table.columns if is_prediction(c.name) and words[c]]
    predictions += [c for c in fitting if may_be_a_prediction(c.name)]
    # Beside a prediction, "right" and "wrong" may judge that and not the card.
    marks = [c for c in fitting if predictions and {*words[c]} <= _MARKS and c not in predictions]
    if marks and len(headed) == 1:
        return _only("verdict", marks + predictions)
    if sure := [column for column in fitting if column in headed and not is_vague(column.name)]:
        # Verdicts past the last heading show that a stray comma has shifted the cells.
        shifted = [c for c in fitting if not c.title and not words[c][0].isdigit()]
        return _only("verdict", sure + shifted)
    # A column of nothing but 1 is likelier to number a table than to give verdicts.
    varied = [column for column in fitting if {*words[column]} != {"1"} or column in headed]
    found = _only("verdict", [*dict.fromkeys([*(varied or headed or fitting), *predictions])])
    return _only("verdict", [] if is_aside(found.name) else [found])


def _is_number(column: Column, words: list[str]) -> bool:
    """Whether its 0 and 1 count something, and are no verdicts."""
    numbers = {word for word in words if word.isdigit()}
    counting = column.role in (Role.TURN, Role.TIME, Role.GAME, Role.ROUND, Role.NAME)
    return bool(numbers if counting else numbers - {"0", "1"})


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


def _check_first_verdict(verdicts: Column, row: int) -> None:
    """A starter is hardly ever refused, so a column that opens with no may mark the mistakes."""
    if not verdicts.name and ANSWERS.get(plain(verdicts.cells[row])) is False:
        raise LayoutError(
            f"does {quoted(verdicts.cells[row])} mean that the starter was refused? "
            "Head the columns 'card' and 'accepted', or 'card' and 'refused'"
        )


def _starter_before(cards: Column, verdicts: Column, seen: list[Column], row: int) -> list[Card]:
    """The starter, if it has no row but the first play names it, as under `last card`."""
    if re.match(r"start|$", plain(verdicts.cells[row])):
        return []
    for column in (column for column in seen if labels_main_line(column.title) is not False):
        named = cards_mentioned(column.cells[row])
        if named and (named != [_card_at(cards, row)] or column.role in _JUST_BEFORE):
            return named[:1]
    return []


def _check_seen(column: Column, row: int, card: Card, played: list[Card], line: list[Card]) -> None:
    """What a row says of the table must agree with the plays before it."""
    named = cards_mentioned(column.cells[row])
    if column.role in _JUST_BEFORE and len(named) == 1 and line:
        if named != line[-1:] and not (column.role is Role.PREVIOUS and named == played[-1:]):
            raise LayoutError(
                f"{column} is {named[0]}, but the last accepted card is {line[-1]}; "
                "a play is missing, or this is another game"
            )
    elif strange := [other for other in named if other != card and other not in played]:
        raise LayoutError(f"{strange[0]} under {column} has not been played; give it its own row")


def _check_hand(table: Table, hand: Column, cards: Column, rows: list[int]) -> None:
    """A hand may be noted before the play or after it, but if before, it holds the card."""
    hands = {row: held for row in rows if (held := cards_mentioned(hand.cells[row]))}
    lacking = [row for row in hands if _card_at(cards, row) not in hands[row]]
    lacking = [row for row in lacking if row != rows[0]]  # the starter comes from no hand
    if lacking and 2 * len(lacking) < len(hands) - 1:
        with table.at(lacking[0]):
            raise LayoutError(f"{cards.cells[lacking[0]]} was played, but is not under {hand}")
