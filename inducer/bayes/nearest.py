"""What can be said of a layout that no rule fits: a rule that nearly does, or what matters."""

from collections import defaultdict

import numpy as np

from ...grammar.analysis.reads import features_read, spelled
from ...grammar.analysis.wording import worded
from ...grammar.constraints import constraints
from ...grammar.core.operators import Array
from ...grammar.language.english import listed
from ...grammar.language.syntax import FALSE, TRUE, Node, size
from ...grammar.layout import Layout
from ...grammar.rule import Rule
from ..coins import coin_bits
from ..learner import OTHER_RULE
from .fitting import fitted_model
from .naming import pruned
from .posterior import Model
from .sampling import distinct, largest

# The slips that the search allows for. Higher finds rules that are farther off, and blurs the rest.
NOISE = 0.2
LONGEST = 110  # characters in a rule that is taken in at a glance
MOST_WRONG = 0.2  # of the verdicts, for a rule that still explains most of the table
BITS_IN_A_WORD = 1.2  # a rule must save more than its length: higher shows fewer chance patterns
CONVINCING = 0.9  # the belief at which a feature is said to matter: lower says more, less safely
_LOOKED_AT = 24  # rules


def near_rules(layout: Layout) -> list[tuple[Node, float]]:
    """Short rules with their lengths in bits: first the one that tells the layout most briefly."""
    model = fitted_model(layout, 0, NOISE)
    wrong = (model.slips | model.excused).sum(axis=1)
    right, bits = len(model.evidence.accepted) - wrong, -np.log2(model.draws.priors + 1e-300)
    costs = np.where(right > wrong, bits + coin_bits(right, wrong), np.inf)
    best = _best(model, 1 / costs)
    rules = [(model.draws.tree(n), float(bits[n])) for n in best]
    usual = TRUE if model.evidence.accepted.mean() >= 0.5 else FALSE
    return [(tree, bits) for tree, bits in rules if is_short(worded(tree))] or [(usual, 0)]


def nearest(layout: Layout) -> Rule:
    return pruned(worded(near_rules(layout)[0][0]))


def is_short(rule: Rule) -> bool:
    return len(str(rule)) <= LONGEST


def is_worth_showing(rule: Rule, layout: Layout) -> bool:
    """Whether a rule that does not fit is short, explains most verdicts, and does not by chance."""
    verdicts = [constraint.accepted for constraint in constraints(layout)]
    wrong = len(rule.contradictions(layout))
    listing = coin_bits(verdicts.count(True), verdicts.count(False))
    saved = listing - coin_bits(len(verdicts) - wrong, wrong)
    explains = wrong <= MOST_WRONG * len(verdicts) and saved >= BITS_IN_A_WORD * size(rule.tree)
    return is_short(rule) and bool(explains)


def what_matters(layout: Layout) -> str:
    """What the rules that the secret may resemble have in common, as a sentence."""
    model = fitted_model(layout, 0, NOISE)
    is_secret, resembles, neither = model.posterior
    beliefs = is_secret + resembles
    # No rule fits, so pure chance starts level with all the rules together.
    beliefs /= beliefs.sum() + neither / OTHER_RULE
    found: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    totals = np.bincount(model.draws.identities, beliefs).astype(float)[model.draws.identities]
    best = _best(model, totals)
    for draw in best:
        belief = totals[draw] / totals[best].sum() * beliefs.sum()
        for subject, features in features_read(pruned(worded(model.draws.tree(draw)))):
            for feature in _with_coarser(features):
                found[subject][feature] += belief
    sure = {s: [f for f, p in some.items() if p >= CONVINCING] for s, some in found.items()}
    matters = [spelled(subject, _finest(some)) for subject, some in sure.items() if some]
    if not matters:
        return "Nothing about the cards is seen to matter: the verdicts could be chance."
    doubted = {f for some in found.values() for f, p in some.items() if p > 1 - CONVINCING}
    unseen = [f"{feature}s" for feature in ("suit", "rank") if feature not in doubted]
    rest = f" There is no sign that {listed(unseen, 'or')} do." if unseen else ""
    return f"What matters: {listed(matters)}.{rest}"


_COARSER = {"suit": "color", "rank": "parity"}


def _with_coarser(features: tuple[str, ...]) -> set[str]:
    """A rule that tells the suits apart and one that tells the colours agree on the colour."""
    return {*features, *(_COARSER[f] for f in features if f in _COARSER)} or {""}


def _finest(features: list[str]) -> tuple[str, ...]:
    implied = {_COARSER.get(feature) for feature in features}
    return tuple(sorted(set(features) - implied - {""}))


def _best(model: Model, merits: Array) -> list[int]:
    order = largest(merits, len(merits))
    return order[distinct(model.draws.identities[order])[:_LOOKED_AT]].tolist()
