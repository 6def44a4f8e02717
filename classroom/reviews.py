"""What the classroom says of a rule that someone has written. This runs in a worker."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any

from ..grammar.analysis.cautions import cautions
from ..grammar.analysis.check import sample_layout
from ..grammar.analysis.generate import fingerprint
from ..grammar.analysis.reads import hint_for
from ..grammar.analysis.survey import QUICK_BUDGET, survey
from ..grammar.cards import DECK, Card, labels
from ..grammar.core.meters import metered
from ..grammar.events import NoPlay
from ..grammar.interpreting import interpretation_of
from ..grammar.language.english import english
from ..grammar.language.header import LEVELS
from ..grammar.layout import Layout
from ..grammar.library import list_rules, load_rule
from ..grammar.library.headers import library_description, with_true_header
from ..grammar.readings import differences, example_of
from ..grammar.rule import Rule, parse_rule
from ..oracle.dealer import warning_for
from ..support.errors import EleusisError

# The server itself applies secrets and notes to every card, so they have to be quick.
MOST_PARTS, MOST_STEPS = 600, 3000
_TOO_LARGE = "this rule has too many parts for a class; write a simpler one"


def stated(secret: Rule) -> dict[str, str]:
    """A secret in words. They are made from the rule, since a header may be out of date."""
    return {"english": english(secret.tree), "in_short": library_description(secret)}


def with_hint(rule: Rule) -> Rule:
    return rule if rule.header.hint else Rule(rule.tree, replace(rule.header, hint=hint_for(rule)))


def exact_rule(text: str) -> Rule:
    """Never from English, which has to be confirmed: see `review_english`."""
    with metered(MOST_STEPS, _TOO_LARGE):
        rule = parse_rule(text)
    if rule.machine.size > MOST_PARTS:
        raise EleusisError(_TOO_LARGE)
    return rule


def review_english(review: Callable[[str], dict[str, Any]], text: str) -> dict[str, Any]:
    """The `readings` for the writer to confirm or pick from and, if there is one, its review."""
    readings, in_english = interpretation_of(text)
    if not in_english:
        return review(text)
    offered: list[dict[str, Any]] = [
        {"rule": _with_any_header(rule), "english": english(rule.tree)}
        | {"trials": [_trial(*trial) for trial in trials]}
        for rule, trials in differences(readings).items()
    ]
    return {"readings": offered} | (review(offered[0]["rule"]) if len(offered) == 1 else {})


def as_proposed(rule: Rule, model: str) -> dict[str, Any]:
    """A language model's reading, to be confirmed like those of `review_english`."""
    text = _with_any_header(rule)
    return {"rule": text, "english": english(rule.tree), "trials": [], "model": model}


def _with_any_header(rule: Rule) -> str:
    return rule.file_text() if any(vars(rule.header).values()) else str(rule)


def _trial(layout: Layout, card: Card, fits: bool) -> dict[str, Any]:
    return {"layout": str(layout), "card": str(card), "fits": fits}


def _reading(rule: Rule) -> dict[str, Any]:
    """How a text was read. It is made from that rule alone, so it can tell nothing of a secret."""
    layout, fits, refused = example_of(rule)
    example = [_trial(layout, card, card == fits) for card in (fits, refused) if card]
    return {"english": english(rule.tree), "example": example, "cautions": cautions(rule)}


def review_secret(text: str) -> dict[str, Any]:
    return _with_its_file(with_true_header(exact_rule(text)))


def preview_secret(text: str) -> dict[str, Any]:
    """Leaves the header alone: whether a library's hint is kept would tell a pupil the secret."""
    return _with_its_file(exact_rule(text))


def _with_its_file(secret: Rule) -> dict[str, Any]:
    return {"rule": with_hint(secret).file_text()} | as_a_secret(secret)


def as_a_secret(secret: Rule) -> dict[str, Any]:
    """Its reading, and how it would play."""
    warning = warning_for(secret)
    found = survey(secret, QUICK_BUDGET)
    if found.fewest == len(DECK):
        warning = "This rule refuses no card, so there is nothing to discover."
    return _reading(secret) | {
        "text": str(secret),
        "warning": warning,
        "dead_end": bool(found.dead_end),
        "fewest": found.fewest,
        "sample": str(sample_layout(secret, Random(0))),
    }


def review_idea(text: str, evidence: Sequence[Layout]) -> dict[str, Any]:
    idea = exact_rule(text)
    said = {"rule": str(idea)} | _reading(idea)
    return said | objection_to(idea, evidence) | {"size": idea.machine.size + idea.compiled.steps}


def objection_to(idea: Rule | None, evidence: Sequence[Layout]) -> dict[str, Any]:
    """The first card that contradicts an idea: in words and, if it is on the table, its `event`.

    The evidence is the table's layout, and then any counterexamples that lie beside it.
    """
    for layout in evidence:
        if against := next(iter(idea.contradictions(layout) if idea else ()), None):
            cards = labels(trial.card for trial in against.trials)
            verdict = "did not fit" if isinstance(against.event, NoPlay) else "was refused"
            verdict = "was accepted" if against.accepted else verdict
            if layout is evidence[0]:
                words = f"The {cards} contradicts this: it {verdict}."
                return {"objection": words, "event": against.number - 1}
            words = f"The {cards} of a counterexample contradicts this: it {verdict}."
            return {"objection": words, "event": None}
    return {"objection": None, "event": None}


@cache
def fair_rules() -> dict[str, Rule]:
    """The library's fair rules, under labels such as `Easy 7` that give nothing away."""
    names = sorted(list_rules(), key=lambda name: not name.startswith("classic/"))
    rules = [rule for rule in map(load_rule, names) if survey(rule, QUICK_BUDGET).fair]
    firsts = {fingerprint(rule): rule for rule in reversed(rules)}
    distinct = [rule for rule in dict.fromkeys(rules) if rule in firsts.values()]
    return {
        f"{level.capitalize()} {number}": rule
        for level in LEVELS
        for number, rule in enumerate((r for r in distinct if r.header.level == level), 1)
    }


def library() -> list[dict[str, str]]:
    return [
        {"level": r.header.level, "title": f"{label}: {r.header.title}", "text": r.file_text()}
        for label, r in fair_rules().items()
    ]
