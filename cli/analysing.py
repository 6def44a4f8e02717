"""`check` and `compare`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..experiments.difficulty import GAMES, Difficulty, difficulty
from ..grammar.analysis import check as checking
from ..grammar.analysis import compare as comparing
from ..grammar.analysis.card_sets import quality_of
from ..grammar.analysis.cases import OpenCase
from ..grammar.analysis.explore import BUDGET
from ..grammar.analysis.survey import FAIR, Survey
from ..grammar.cards import ALL, DECK, Mask, cards_in
from ..grammar.errors import RuleError
from ..grammar.language.english import listed, quality
from ..grammar.layout import Layout
from ..grammar.python_writer.body import as_python
from ..grammar.readings import example_of
from ..grammar.rule import Rule
from ..grammar.translations import dialect_of, how_read
from ..support.errors import EleusisError
from ..support.files import write_file
from ..support.wording import plural
from .arguments import (
    Json,
    ReadingModel,
    RuleArgument,
    Seed,
    Work,
    check_folder_of,
    find_layout,
    plot_format,
)
from .entering import RuleReader, reading_model
from .output import say, say_json, say_rows, warn, working
from .table import draw_layout

_MOST_NAMED = 3  # more cards than this are described


def check(
    rule: RuleArgument,
    plot: Annotated[
        Path | None, Option(help="Draw which card may follow which, as .png, .svg or .pdf.")
    ] = None,
    rate: Annotated[
        bool, Option("--difficulty", help="Estimate how hard it is, from simulated play.")
    ] = False,
    seed: Seed = 0,
    budget: Work = BUDGET,
    reader: ReadingModel = None,
    python: Annotated[
        bool, Option("--python", help="Only print it as Python, over card and mainline.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Say what a rule means, and whether it is fair and sound.

    \b
    Examples:
      eleusis check 'must be a different suit from the last card'
      eleusis check 'if last is red then card.rank > last.rank' --plot rule.png
    """
    if python:
        if plot or rate or as_json:
            raise EleusisError(
                "--python prints only code: leave out --plot, --difficulty and --json"
            )
        print(as_python(RuleReader(reading_model(reader)).entered(rule)))
        return
    checked, _ = RuleReader(reading_model(reader)).chosen(rule)
    if as_json and dialect_of(checked):  # otherwise the report begins with it
        warn(how_read(checked, "The rule"))
    if plot:
        _plot(checked, plot)
    with working("Exploring the rule"):
        report = checking.check(checked, seed, budget)
    with working("Playing it"):
        estimate = difficulty(checked, seed) if rate and report.survey.starters else None
    if as_json:
        rated = {"difficulty": estimate._asdict()} if estimate else {}
        say_json(_report_json(checked, report) | rated)
        return
    say(checked, "bold")
    say()
    rows = [
        ("In English", report.english),
        ("For example", str(example_of(checked)) if dialect_of(checked) else ""),
        *_report_rows(report),
        ("Difficulty", _difficulty(estimate) if estimate else ""),
    ]
    # A rule may be pasted back from here, and a line break can end one of its statements.
    say_rows((row for row in rows if row[1]), whole=True)
    if report.sample:
        say()
        say("A sample layout:")
        draw_layout(report.sample)
    if plot:
        say()
        say(f"The plot is in {plot}.")


def _plot(rule: Rule, path: Path) -> None:
    from ..grammar.analysis.plot import plot  # it is slow to load

    file_format = plot_format(path)
    check_folder_of(path)
    with working("Drawing"):
        write_file(path, plot(rule, file_format))


def _which(cards: Mask) -> str:
    is_plain = cards.bit_count() <= _MOST_NAMED or cards == ALL
    return _kind(cards) if is_plain else f"any card that is {_kind(cards)}"


def _kind(cards: Mask) -> str:
    if cards.bit_count() <= _MOST_NAMED:
        return listed(_names(cards), "or")
    return "any card" if cards == ALL else quality(quality_of(cards))


def _report_rows(report: checking.Report) -> list[tuple[str, str]]:
    found = report.survey
    if not found.starters:
        starter = ("Starter", "none: the rule cannot be dealt")
        return [starter, ("Caution", "\n".join(report.cautions))]
    none = "none" if report.exact else "none found"
    return [
        ("Shorter", str(report.shorter or "")),
        ("Depends on", "; ".join(report.depends_on) or "nothing"),
        ("Starter", _which(found.starters)),
        ("Playable", f"fewest {found.fewest}, mean {found.mean:.1f}, most {found.most}, of 52"),
        ("Fair", _fairness(found)),
        ("Dead ends", _dead_end(found)),
        ("Never playable", _never(found)),
        ("Left open", "\n".join(map(_open_case, report.open_cases))),
        ("Caution", "\n".join(report.cautions)),
        ("Never matters", "\n".join(report.idle) or none),
        ("Exact", _exactness(report)),
    ]


def _fairness(found: Survey) -> str:
    if found.fewest == len(DECK):
        return "yes, but no card was refused, so there is nothing to discover"
    if found.fair:
        return f"yes{'' if found.exact else ', as far as explored'}: always {FAIR} or more playable"
    return f"no: {found.fewest} playable after {found.tightest}, and {FAIR} are needed"


def _dead_end(found: Survey) -> str:
    if found.dead_end is None:
        return "none" if found.exact else "none found"
    note = "" if found.dead_end_is_shortest else " (there may be a shorter line)"
    return f"nothing can follow {found.dead_end}{note}"


def _never(found: Survey) -> str:
    if not found.never:
        return "none"
    return _which(found.never) + ("" if found.exact else ", as far as explored")


def _open_case(case: OpenCase) -> str:
    if case.last_cards:
        when = f"when the last card is {_kind(case.last_cards)}"
    elif case.cards:
        when = f"when the card played is {_kind(case.cards)}"
    else:
        when = f"when {case.card} is played after {case.layout}, for example"
    if case.lookup:
        return f"{when}, '{case.lookup}' has no entry, so it refuses nothing"
    return f"{when}, none of the rule's conditions is met, so they refuse nothing"


def _difficulty(estimate: Difficulty) -> str:
    typical = f", typically on turn {estimate.turns}" if estimate.turns else ""
    return (
        f"{estimate.level}, by a machine's estimate: bayes named it in {estimate.solved} of "
        f"{GAMES} games of Solo{typical}. People may find it otherwise"
    )


def _exactness(report: checking.Report) -> str:
    found = report.survey
    if report.exact:
        return f"yes: every state was explored ({found.states:,})"
    if found.exact:
        return (
            "partly: the counts and dead ends are proved, but the budget ran out in the search "
            "for cases left open and parts that never matter"
        )
    return (
        f"no: the budget covered every layout of up to {plural(found.depth, 'play')}, "
        "and some longer ones at random"
    )


def _names(cards: Mask) -> list[str]:
    return [str(card) for card in cards_in(cards)]


def _report_json(rule: Rule, report: checking.Report) -> dict[str, Any]:
    found = report.survey
    return {
        "rule": str(rule),
        "english": report.english,
        "shorter": report.shorter and str(report.shorter),
        "depends_on": report.depends_on,
        "starters": _names(found.starters),
        "fewest": found.fewest,
        "mean": round(found.mean, 4),
        "most": found.most,
        "fair": found.fair,
        "tightest": str(found.tightest),
        "dead_end": found.dead_end and str(found.dead_end),
        "never_playable": _names(found.never),
        "left_open": [
            {"layout": str(case.layout), "card": str(case.card), "lookup": case.lookup or None}
            for case in report.open_cases
        ],
        "cautions": report.cautions,
        "never_matters": report.idle,
        "sample": str(report.sample),
        "exact": report.exact,
        "states": found.states,
        "depth": None if found.exact else found.depth,
    }


def compare(
    first: RuleArgument,
    second: Annotated[str, Argument(metavar="RULE", help="The rule to compare it with.")],
    after: Annotated[str | None, Option(help="Compare only what can follow this layout.")] = None,
    budget: Work = BUDGET,
    reader: ReadingModel = None,
    as_json: Json = False,
) -> None:
    """Prove two rules equal, or show where they first differ.

    Example: eleusis compare classic/alternate_colors 'card is red xor last is red'
    """
    rules = RuleReader(reading_model(reader))
    a, b = (
        _named_rule(rules, first, "the first rule"),
        _named_rule(rules, second, "the second rule"),
    )
    start = None if after is None else find_layout(after)
    with working("Comparing"):
        result = comparing.compare(a, b, start, budget=budget)
    layout, card = result.layout or Layout(), result.card
    scope = "every continuation of that layout" if start else "every layout that can arise"
    if as_json:
        case = {"layout": str(layout) if card else None, "card": card and str(card)}
        say_json({"verdict": result.verdict, **case, "depth": result.depth})
    elif card:
        verdicts = ["accepts" if rule.accepts(card, layout) else "refuses" for rule in (a, b)]
        where = f"After {layout}," if layout else "As the starter,"
        say("different", "bold")
        say(f"{where} the first rule {verdicts[0]} {card} and the second {verdicts[1]} it.")
        if result.depth is not None:
            say(f"A shorter case may exist, though not within {plural(result.depth, 'play')}.")
    elif result.verdict == "equal":
        explored = f"every state was explored ({result.states:,})"
        proof = explored if result.states else "they match whatever they read"
        say("equal", "bold")
        say(f"They agree on {scope}: {proof}.")
    else:
        say("undecided", "bold")
        plays = plural(result.depth or 0, "more play" if start else "play")
        say(f"They agree for up to {plays}; then the budget ran out. --budget allows more work.")


def _named_rule(reader: RuleReader, given: str, name: str) -> Rule:
    try:
        return reader.entered(given, name.capitalize())
    except RuleError as error:
        error.file = error.file or name
        raise
