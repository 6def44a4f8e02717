"""All that an author wants to know about a rule."""

from dataclasses import dataclass
from random import Random

from ..cards import DECK
from ..language.english import english
from ..language.printer import show
from ..layout import Layout
from ..rule import Rule
from .cases import OpenCase, open_cases
from .cautions import cautions
from .explore import BUDGET, Budget
from .prune import cuts, rewrite
from .reads import depends_on
from .simplify import simplify
from .survey import Survey, survey

SAMPLE_PLAYS = 16


@dataclass(frozen=True)
class Report:
    english: str
    survey: Survey
    open_cases: list[OpenCase]
    cautions: list[str]
    idle: list[str]  # parts that can all be left out together
    depends_on: list[str]
    shorter: Rule | None
    sample: Layout
    exact: bool  # whether the survey, the open cases and the idle parts are all proved


def check(rule: Rule, seed: int = 0, budget: int = BUDGET) -> Report:
    """The survey may take the whole budget. The rest shares what it leaves, and a little more."""
    found = survey(rule, budget)
    work = Budget(max(budget - found.work, 0) + budget // 6)
    with work.share(work.left // 3) as part:
        cases, cases_are_exact = open_cases(rule, part)
    with work.share(work.left * 3 // 4) as part:
        pruned = rewrite(rule, cuts, part)
    shorter = simplify(pruned.rule, budget=work.left)
    return Report(
        english=english(rule.tree),
        survey=found,
        open_cases=cases,
        cautions=cautions(rule),
        idle=[show(part) for edit in pruned.edits for part in edit.dropped],
        depends_on=depends_on(shorter),
        shorter=shorter if len(str(shorter)) < len(str(rule)) else None,
        sample=sample_layout(rule, Random(seed)),
        exact=found.exact and cases_are_exact and pruned.exact,
    )


def sample_layout(rule: Rule, rng: Random) -> Layout:
    """Plays of which about two in three fit, however tight or loose the rule is."""
    layout = Layout()
    while len(layout) < SAMPLE_PLAYS and not rule.is_dead_end(layout):
        fitting = rule.playable(layout)
        others = [card for card in DECK if card not in fitting] if layout else []
        accepted = not others or (bool(fitting) and rng.random() < 2 / 3)
        layout = layout.play(rng.choice(fitting if accepted else others), accepted)
    return layout
