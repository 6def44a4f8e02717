"""`judge` and `induce`."""

from typing import Annotated, Any, NamedTuple

from typer import Exit, Option

from ..grammar.analysis.why import why
from ..grammar.cards import DECK, SUITS, Card, spell
from ..grammar.constraints import Constraint, Trial, constraints
from ..grammar.events import NoPlay
from ..grammar.language.english import listed
from ..grammar.layout import Layout
from ..grammar.rule import Rule, parse_rule
from ..inducer.bayes.nearest import is_worth_showing, what_matters
from ..inducer.registry import DEFAULT_LEARNER
from ..support.errors import EleusisError, located
from ..support.wording import plural
from .arguments import (
    Json,
    LayoutArgument,
    LearnerName,
    ReadingModel,
    RuleArgument,
    Seed,
    find_layout,
)
from .beliefs import is_readable, percent
from .entering import RuleReader, reading_model
from .output import say, say_json, say_rows, working
from .table import cards_text, draw_layout

MOST_SHOWN = 20
LONGEST_DRAWN = 300


class _Found(NamedTuple):
    rule: Rule
    belief: float | None
    faults: list[Constraint]


def judge(
    rule: RuleArgument,
    layout: LayoutArgument,
    playable: Annotated[bool, Option("--next", help="List the cards playable now.")] = False,
    card: Annotated[str | None, Option(help="Ask about this card, played next.")] = None,
    explain: Annotated[
        bool, Option("--why", help="Explain --card, or each contradiction, or the last play.")
    ] = False,
    reader: ReadingModel = None,
    as_json: Json = False,
) -> None:
    """Check a layout against a rule. Exits with 1 if the rule contradicts it.

    Example: eleusis judge 'card.color != last.color' '5H 6C [KS] 9D' --next --why
    """
    judged, evidence = RuleReader(reading_model(reader)).entered(rule), find_layout(layout)
    if layout and not (evidence or playable or card):
        raise EleusisError(f"the layout in {layout} holds no cards")
    asked = None if card is None else Trial(evidence, Card.parse(card))
    faults = judged.contradictions(evidence)
    about = faults[:MOST_SHOWN] or constraints(evidence)[-1:]
    trials = [asked] if asked else [_telling(judged, constraint) for constraint in about]
    if explain and not trials and evidence.line:
        trials = [Trial(Layout(), evidence.line[0])]
    explained = trials if explain else []
    if as_json:
        report: dict[str, Any] = {"layout": str(evidence), "contradictions": _faults_json(faults)}
        if playable:
            report["next"] = [str(fitting) for fitting in judged.playable(evidence)]
        if asked:
            report["accepted"] = judged.accepts(asked.card, evidence)
        if explain:
            report["why"] = [_why_json(judged, trial) for trial in explained]
        say_json(report)
    else:
        _draw(evidence)
        plays = plural(len(constraints(evidence)), "verdict")
        say(f"The rule contradicts {len(faults)} of {plays}:" if faults else f"It fits: {plays}.")
        _say_faults(faults)
        for trial in explained or ([asked] if asked else []):
            _say_verdict(judged, trial, explain)
        if playable:
            _say_playable(judged.playable(evidence))
    raise Exit(1 if faults else 0)


def induce(
    layout: LayoutArgument,
    learner: LearnerName = DEFAULT_LEARNER,
    noise: Annotated[
        float | None, Option(help="bayes: the chance of a slip in each verdict, such as 0.02.")
    ] = None,
    top: Annotated[int, Option(min=1, help="How many hypotheses to show.")] = 5,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Find the rule behind a layout.

    Example: eleusis induce '5H 6C [KS 2C] 9D [4H] 8S 2H [7D] JC'
    """
    from ..experiments.arena.naming import one_entrant, variants_of
    from ..experiments.seating import ask_for_guess, beliefs_of, seated

    evidence = find_layout(layout)
    options = {} if noise is None else {"noise": noise}
    entrant = one_entrant({"learner": learner, "options": options})
    if not constraints(evidence):
        raise EleusisError("the layout needs at least one play after the starter")
    (game,) = variants_of("solo(guesses=false)")
    alone = seated({learner: entrant}, game, seed, shared=True)
    with working("Searching"), alone as players, located(learner):
        beliefs = beliefs_of(players[learner], evidence)
        guess = None if beliefs else ask_for_guess(players[learner], evidence)
        best = beliefs.hypotheses(evidence, top) if beliefs else []
        chances = beliefs.predict(evidence, DECK) if beliefs and not best else []
        # A player that holds no beliefs can only guess, and gives no probability.
        rules = [(parse_rule(guess), None)] if guess else [(h.rule, h.probability) for h in best]
    found = [_Found(rule, belief, rule.contradictions(evidence)) for rule, belief in rules]
    if as_json:
        rows = [
            {"rule": str(rule), "probability": belief, "contradictions": _faults_json(faults)}
            for rule, belief, faults in found
        ]
        say_json({"hypotheses": rows, "fits": any(not one.faults for one in found)})
        return
    _draw(evidence)
    if not found:
        _say_predictions(learner, chances)
    elif guess:
        _say_one_rule(f"The guess of {entrant.name} is:", found[0])
    elif believed := [one for one in found if _is_believed(one)]:
        _say_hypotheses(believed)
    else:
        _say_nothing_fits(learner, found[0], evidence)
        if "noise" not in entrant.options:
            say("If the dealer may have slipped, try --learner bayes --noise 0.02")


def _is_believed(found: _Found) -> bool:
    return bool(found.belief or not found.faults) and is_readable(found.rule, found.belief or 0)


def _say_nothing_fits(learner: str, nearest: _Found, layout: Layout) -> None:
    opening = f"No rule that {learner} finds plausible fits this layout."
    if is_worth_showing(nearest.rule, layout):
        _say_one_rule(f"{opening} The nearest is:", nearest)
        return
    with working("Looking for what matters"):
        known = what_matters(layout)
    say(f"{opening} Nor has it a short rule that comes near.")
    say(known, "bold")


def _draw(layout: Layout) -> None:
    if 0 < len(layout) <= LONGEST_DRAWN:
        draw_layout(layout)
        say()


def _telling(rule: Rule, constraint: Constraint) -> Trial:
    """Of a string, the card that fails, or else the last."""
    refused = (trial for trial in constraint.trials if not rule.accepts(trial.card, trial.layout))
    return next(refused, constraint.trials[-1])


def _faults_json(faults: list[Constraint]) -> list[dict[str, Any]]:
    return [
        {"play": f.number, "card": spell(t.card for t in f.trials), "accepted": f.accepted}
        for f in faults
    ]


def _why_json(rule: Rule, trial: Trial) -> dict[str, Any]:
    return {
        "play": len(trial.layout) + 1,
        "card": str(trial.card),
        "accepts": rule.accepts(trial.card, trial.layout),
        "parts": [part._asdict() for part in why(rule, trial)],
    }


def _after(layout: Layout) -> str:
    return f"after {layout.line[-1]}" if layout.line else "as the starter"


def _say_faults(faults: list[Constraint]) -> None:
    for fault in faults[:MOST_SHOWN]:
        cards = spell(trial.card for trial in fault.trials)
        what = f"the string {cards}" if len(fault.trials) > 1 else cards
        was, would = ("accepted", "refuses") if fault.accepted else ("refused", "accepts")
        was = "in a no-play" if isinstance(fault.event, NoPlay) else was
        after = _after(fault.trials[0].layout)
        say(f"  play {fault.number}: {what} {after} was {was}, but the rule {would} it")
    if len(faults) > MOST_SHOWN:
        say(f"  and {len(faults) - MOST_SHOWN} more, which --json lists")


def _say_verdict(rule: Rule, trial: Trial, explain: bool) -> None:
    verdict = "accepts" if rule.accepts(trial.card, trial.layout) else "refuses"
    say()
    say(f"The rule {verdict} {trial.card} {_after(trial.layout)}{':' if explain else '.'}", "bold")
    parts = why(rule, trial) if explain else []
    say_rows((f"  {part.value}", "  " * part.depth + part.text) for part in parts)
    if verdict == "accepts" and any(p.value == "unknown" for p in parts if not p.depth):
        say("What comes out unknown, as when it asks about a missing card, refuses nothing.")


def _say_playable(cards: list[Card]) -> None:
    say()
    say(f"Playable now: {len(cards)} of {len(DECK)}")
    _say_by_suit(cards)


def _say_by_suit(cards: list[Card]) -> None:
    for suit in SUITS:
        if in_suit := [card for card in cards if card.suit == suit]:
            say(cards_text(in_suit))


def _say_hypotheses(believed: list[_Found]) -> None:
    other = max(0.0, 1 - sum(one.belief or 0 for one in believed))
    rows = []
    for rule, belief, faults in believed:
        slips = [f"{fault.event} (play {fault.number})" for fault in faults]
        suspect = f"\n  if the dealer slipped on {listed(slips)}" if slips else ""
        rows.append((percent(belief or 0), f"{rule}{suspect}"))
    say_rows([*rows, (percent(other or 1e-9), "(some other rule)")], ("belief", "rule"), [0])
    if (believed[0].belief or 0) < 0.05:
        say("None stands out: more plays are needed, or the rule is beyond this learner.")


def _say_one_rule(opening: str, found: _Found) -> None:
    say(opening)
    say(f"  {found.rule}", "bold")
    plays = plural(len(found.faults), "play")
    say(f"It is contradicted by {plays}:" if found.faults else "It fits the layout.")
    _say_faults(found.faults)


def _say_predictions(name: str, chances: list[float]) -> None:
    say(f"The learner {name} names no rule for this layout.")
    if likely := [card for card, chance in zip(DECK, chances, strict=False) if chance > 0.5]:
        say("It expects these cards to be accepted next:")
        _say_by_suit(likely)
