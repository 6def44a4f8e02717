"""The pages of `eleusis sheets`. Each is one HTML file that needs no other."""

import json
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from ...grammar import art
from ...grammar.analysis.survey import QUICK_BUDGET, survey
from ...grammar.language.header import LEVELS
from ...grammar.layout import Layout
from ...grammar.rule import Rule
from ...oracle.dealer import warning_for
from ...oracle.games.eleusis import CARDS_USED
from ...support.pages.templates import templates
from ...support.seeds import derived_seed
from ..puzzles import make_puzzle
from ..reviews import fair_rules, stated, with_hint
from .crib import crib
from .questions import in_words
from .stamps import digest, stamped
from .state_tables import packed, state_table

CARDS_FOR_A_LEVEL, PUZZLES_FOR_A_LEVEL = 8, 2


class Sheet(NamedTuple):
    file: str
    title: str
    html: str


def make_sheets(own: Sequence[Rule], seed: int = 0) -> tuple[list[Sheet], list[str]]:
    """The sheets, and what their maker should know. With no rules of one's own, the library's."""
    rules = {f"Rule {n}": rule for n, rule in enumerate(own, 1)} or fair_rules()
    notes = [f"{label}: {w}" for label, rule in rules.items() if own and (w := warning_for(rule))]
    tables = {label: state_table(rule) for label, rule in rules.items()}
    left_out = ", ".join(label for label, table in tables.items() if not table)
    if left_out:
        advice = "Judge from the crib, or use eleusis serve." if own else "Use eleusis serve."
        notes += [f"The offline referee leaves out what has too many states: {left_out}. {advice}"]
    usable = [label for label in rules if own or tables[label]]
    on_cards, in_puzzles = (usable, usable) if own else _chosen(usable, rules, Random(seed))
    in_puzzles = [label for label in in_puzzles if not survey(rules[label], QUICK_BUDGET).dead_end]

    def about(label: str) -> dict[str, Any]:
        rule = with_hint(rules[label])
        words = stated(rule) | {"label": label, "hint": rule.header.hint}
        return words | {"starters": in_words(rule.mask(Layout()))}

    def puzzle(label: str) -> dict[str, Any]:
        return about(label) | {"layout": str(make_puzzle(rules[label], derived_seed(seed, label)))}

    puzzles = list(map(puzzle, in_puzzles))
    cribs = [about(label) | crib(rules[label], tables[label], seed) for label in on_cards]
    offline = [about(label) | {"states": packed(table)} for label, table in tables.items() if table]
    referee = {"rules": offline, "left_out": left_out, "own": bool(own)}
    referee["edition"] = digest(json.dumps(offline))  # a table is restored only for the same rules
    pages: dict[str, tuple[str, Any]] = {
        "lesson": ("A lesson of 45 minutes", None),
        "games": ("The rules of each game", CARDS_USED),
        "rule-cards": ("Secret-rule cards", list(map(about, on_cards))),
        "cribs": ("Dealers' cribs", cribs),
        "puzzles": ("Puzzle worksheets", puzzles),
        "puzzle-key": ("The key to the puzzles", {"puzzles": puzzles, "own": bool(own)}),
        "scores": ("Score sheets", None),
        "referee": ("The offline referee", referee),
    }
    template = templates(str(__package__), art.__name__).get_template
    sheets = []
    for name, (title, data) in pages.items():
        html = template(f"{name}.html").render(title=title, data=data)
        sheets.append(Sheet(f"{name}.html", title, stamped(html)))
    return sheets, notes


def _chosen(labels: list[str], rules: dict[str, Rule], rng: Random) -> tuple[list[str], list[str]]:
    """Rules for the cards, and others for the puzzles, so that neither gives the other away."""
    on_cards, in_puzzles = [], []
    for level in LEVELS:
        own = [label for label in labels if rules[label].header.level == level]
        on_cards += own[:CARDS_FOR_A_LEVEL]
        rest = own[CARDS_FOR_A_LEVEL:]
        in_puzzles += rng.sample(rest, min(len(rest), PUZZLES_FOR_A_LEVEL))
    return on_cards, in_puzzles
