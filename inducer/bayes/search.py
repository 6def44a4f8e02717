"""Finds the rules that fit up to 64 plays, as a weighted sample of each form."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ...grammar.core.plays import Rows
from .catalogue import load_catalogue
from .choices import draw_choices
from .claims import TRUE
from .draws import Draws, clauses_of
from .evidence import Evidence
from .forms import SINGLE, TEST
from .free_sets import draw_free_sets, draw_two_classes
from .plays import Plays, tests_of
from .sampling import largest
from .screening import Effort, screen
from .shortlist import Shortlist
from .tables import draw_tables

QUICK = Effort(
    claims=4000, tiers=((150, 200), (1000, 32), (4000, 6)), shortlist=200, conditions=120
)
WIDE = Effort(
    claims=10**6,
    tiers=((48, 6000), (600, 500), (6000, 64), (40_000, 32), (10**6, 6)),
    shortlist=500,
    conditions=300,
    thorough=10,
    outers=64,
    inner_tiers=((120, 200), (1000, 40)),
)
# The wide search runs once the rules of the quick one that fit are this long, taken together.
# Sooner finds a rare rule's rivals earlier, and slows the games of common rules.
WIDEN_PAST_BITS = 20
# A claim this far down the list has variants, as with aces high, beyond its end. If the favourite
# has one, the quick search runs again on more claims. Sooner is slower, and less often too sure.
RARE_CLAIM, MORE_CLAIMS = 2000, 20_000
SINGLES, SINGLE_CLUES = 120, 24  # tests kept as whole rules: those that fit, and the best clues


def search(evidence: Evidence, verdicts: Sequence[int], odds: float, rng: Generator) -> Draws:
    """`odds` is the weight of a slip, against 1 for a verdict that is right."""
    found = _search(evidence, verdicts, odds, rng, QUICK)
    masses = found.shares * found.fits
    if masses.sum() <= 2**-WIDEN_PAST_BITS:
        return _search(evidence, verdicts, odds, rng, WIDE)
    favourite = found.only(largest(masses, 1))
    rarest_claim = favourite.clauses.max() >> 1
    if rarest_claim > RARE_CLAIM:
        return _search(evidence, verdicts, odds, rng, QUICK._replace(claims=MORE_CLAIMS))
    return found


def _search(
    evidence: Evidence, verdicts: Sequence[int], odds: float, rng: Generator, effort: Effort
) -> Draws:
    plays = Plays(evidence, verdicts, min(effort.claims, len(load_catalogue().claims)), odds)
    conditions, claims, clues = screen(plays, effort)
    shortlist = Shortlist(plays, claims)
    parts = [
        _single_tests(plays, clues),
        draw_choices(shortlist, conditions, rng),
        draw_tables(shortlist, rng),
    ]
    if effort is WIDE:
        parts += [draw_free_sets(shortlist, rng), draw_two_classes(plays, rng)]
    # Planning reads the common tests, whether or not a rule uses them.
    return replace(Draws.joined(parts), with_common_tests=True)


def _single_tests(plays: Plays, clues: Rows) -> Draws:
    """The likeliest tests that fit by themselves, and clues for "some other rule" to go by."""
    catalogue, fits = load_catalogue(), plays.fit(plays.wrong)
    priors = catalogue.forms[SINGLE].probability * catalogue.pool(TEST)[: len(fits)]
    tests = np.union1d(largest(priors * fits, SINGLES), tests_of(clues[:SINGLE_CLUES]))
    priors, fits = priors[tests].astype(float), fits[tests].astype(float)
    clauses, lengths = clauses_of((tests ^ 1, TRUE, TRUE)), np.ones(len(tests), np.intp)
    return Draws(clauses, lengths, priors, priors, fits, lambda n: catalogue.tree(tests[n]))
