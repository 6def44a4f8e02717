"""A rule as a table of states, which a page can follow without knowing the language."""

from ...grammar.analysis.explore import BUDGET, Budget, Exploration
from ...grammar.cards import DECK, Mask, cards_in
from ...grammar.core.machine import Machine
from ...grammar.layout import Layout
from ...grammar.rule import Rule

MOST_STATES = 3000
REFUSED = -1
_REGROUPING = 14  # the work of putting one state in its group


def state_table(rule: Rule) -> list[list[int]] | None:
    """For each state: where each of the 52 cards leads, or REFUSED; then where a refusal leads.

    State 0 is the empty table. It is None if the rule has too many states.
    """
    budget = Budget(BUDGET // 3)
    search = Exploration(Machine(rule.compiled.verdict), Layout(), budget)
    for _ in search:
        if len(search.states) > 4 * MOST_STATES:
            return None
    if not search.complete:
        return None
    rows = [[REFUSED] * len(DECK) + [state] for state in range(len(search.states))]
    columns = {cards: _columns(cards) for cards in set(search.cards)}
    for origin, target, cards in zip(search.origins, search.targets, search.cards, strict=True):
        for column in columns[cards]:
            rows[origin][column] = target
    rows = _smallest(rows, budget)
    return rows if len(rows) <= MOST_STATES else None


def _columns(cards: Mask) -> list[int]:
    """Those that a move fills. A refusal's cards are negated."""
    return [card.index for card in cards_in(cards)] if cards > 0 else [len(DECK)]


def _smallest(rows: list[list[int]], budget: Budget) -> list[list[int]]:
    """Moore's method: states stay together until some card tells them apart.

    That can take a round for each state. If the budget runs out, the table stays as it is.
    """
    groups = [0] * len(rows)
    while budget.spend(_REGROUPING * len(rows)):
        before = groups
        renamed = [*before, REFUSED]
        kinds: dict[tuple[int, ...], int] = {}
        groups = [kinds.setdefault(tuple([renamed[to] for to in row]), len(kinds)) for row in rows]
        if groups == before:
            return [list(row) for row in kinds]
    return rows


def packed(rows: list[list[int]]) -> list[str]:
    """Each number as one letter, counted from `0` for REFUSED."""
    return ["".join(chr(ord("0") + 1 + number) for number in row) for row in rows]
