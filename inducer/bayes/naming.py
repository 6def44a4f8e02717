"""From a model's draws to hypotheses: one for each behaviour, in its best wording."""

from functools import lru_cache
from random import Random

import numpy as np

from ...grammar.analysis.explore import Budget
from ...grammar.analysis.prune import cuts, rewrite
from ...grammar.analysis.walks import random_line
from ...grammar.analysis.wording import worded
from ...grammar.cards import DECK
from ...grammar.language import syntax as s
from ...grammar.language.syntax import Node
from ...grammar.layout import Layout
from ...grammar.rule import Rule
from .catalogue import load_catalogue
from .claims import Flags
from .forms import TEST
from .plays import Plays
from .posterior import Model

# Rules are one hypothesis if they agree on so many random lines of this length. More tell rarer
# differences apart, and take longer.
PROBE_LINES, PROBE_LENGTH = 6, 12
_PRUNING_BUDGET = 40_000
_OPENING_CLAIMS = 2000  # the common ones
_EVERY_CARD = np.arange(len(DECK))[None]


def rule_of(model: Model, draw: int) -> Rule:
    tree = model.draws.tree(draw)
    return worded(_with_opening(model, draw, tree) if model.excused[draw].any() else tree)


def _with_opening(model: Model, draw: int, tree: Node) -> Node:
    """The opening went otherwise than the rule says, so give it the simplest test that fits."""
    evidence, catalogue = model.evidence, load_catalogue()
    last = evidence.verdicts[np.flatnonzero(model.excused[draw])[-1]]
    length = len(last.trials[0].layout.line)
    early = np.flatnonzero(evidence.in_opening).tolist()
    early = [n for n in early if len(evidence.verdicts[n].trials[0].layout.line) <= length]
    plays = Plays(evidence, evidence.one_word(early), _OPENING_CLAIMS, 0)
    fitting = catalogue.pool(TEST)[: len(plays.holds)] * (plays.holds == plays.accepted)
    if evidence.accepted[early].all():
        test = s.TRUE
    elif fitting.any():
        test = catalogue.tree(int(fitting.argmax()))
    else:  # nothing explains it, so the rule only records it
        opening = s.List(tuple(map(s.CardName, evidence.layout.line[: length + 1])))
        test = s.Binary("is", s.Word("card"), s.Index(opening, s.Word("position")))
    return s.If(s.Binary("<=", s.Word("position"), s.Number(length + 1)), test, tree)


@lru_cache(maxsize=1024)
def pruned(rule: Rule) -> Rule:
    """Without the parts that never matter."""
    return rewrite(rule, cuts, Budget(_PRUNING_BUDGET)).rule


@lru_cache(maxsize=16)
def alike(model: Model, rule: Rule, since: Layout) -> Flags:
    """The draws with this rule's verdicts now, and on some lines that it allows from `since`."""
    evidence, evaluator = model.evidence, load_catalogue().evaluator
    same = (model.accepts == _accepts(rule, [evidence.layout])).all(axis=1)
    same &= model.posterior[0] > 0
    if same.any():
        probes, draws = _probes(rule, since), model.draws.only(np.flatnonzero(same))
        states = evaluator.states(probes, {id(evidence.layout): evidence.state})
        refusals = draws.refusals(draws.values(evaluator.readings(states), _EVERY_CARD))
        same[same] = (refusals != _accepts(rule, probes)).all(axis=1)
    return same


def _accepts(rule: Rule, layouts: list[Layout]) -> Flags:
    """A flag for each card after each layout, end to end."""
    masks = np.array([rule.mask(layout) for layout in layouts])
    return (masks[:, None] >> _EVERY_CARD & 1).astype(bool).ravel()


def _probes(rule: Rule, since: Layout) -> list[Layout]:
    rng, since = Random(0), rule.judged_from(since)
    found = [since]
    for _ in range(PROBE_LINES):
        line = list(random_line(rule, rng, PROBE_LENGTH, since))
        found += line
        for layout in line[-1:]:
            refused = [card for card in DECK if not rule.accepts(card, layout)]
            found += [layout.play(card, False) for card in refused[:1]]
    return found
