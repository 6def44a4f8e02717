"""Tallies and patterns: what looks at the whole line."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from ..language.kinds import NAMES, Kind
from ..language.syntax import Window
from ..language.tallies import OPERATOR_OF
from .code import (
    COMPARISON,
    FALSE,
    OR,
    TRUE,
    Code,
    between,
    both,
    calculate,
    choose,
    compare,
    either,
    listed,
    literal,
    negated,
    plus,
)
from .numbers import at_place, place_of
from .scope import Scope
from .unknowns import Maybe, constant, joined, maybe, only_if, truth, unknown

OfCard: TypeAlias = Callable[[Maybe], Maybe]

_LENGTH = Code("len(mainline)")


def over_values(scope: Scope, name: str, values: Sequence[Maybe]) -> Maybe:
    if name in ("any", "all"):
        return joined(either if name == "any" else both, values)
    known = both(*(value.known for value in values))
    if name == "majority":
        return _majority(scope, values, f"[{listed(v.code for v in values)}]", known)
    if OPERATOR_OF[name] == "+":
        return maybe(Kind.NUMBER, Code(f"sum([{listed(v.code for v in values)}])"), known)
    places = listed(place_of(scope, value).code for value in values)
    extreme = maybe(Kind.NUMBER, Code(f"{OPERATOR_OF[name]}({places})"), known)
    return at_place(scope, values[0].kind, extreme)


def over_line(scope: Scope, name: str, each: Maybe, window: Window | None) -> Maybe:
    """`each` speaks of the card of the loop."""
    cards = "mainline"
    if window:
        cards += f"[:{window.size}]" if window.end == "first" else f"[-{window.size}:]"
    is_short = window is not None and not window.or_fewer and not scope.has(window.size)
    if name in ("any", "all"):
        found = truth(
            *(_whether(scope, name, test, cards) for test in (each.surely, each.possibly))
        )
        return over_values(scope, name, [found, unknown(Kind.TRUTH)]) if is_short else found
    known = FALSE if is_short else _whether(scope, "all", each.known, cards)
    if name == "majority":
        return _majority(scope, [each], f"[{each.code} for c in {cards}]", known)
    if name == "count":
        return maybe(Kind.NUMBER, Code(f"sum(1 for c in {cards} if {each.code.at(OR)})"), known)
    if name == "sum":
        return maybe(Kind.NUMBER, Code(f"sum({each.code} for c in {cards})"), known)
    extreme = Code(f"{OPERATOR_OF[name]}({place_of(scope, each).code} for c in {cards})")
    return at_place(scope, each.kind, maybe(Kind.NUMBER, extreme, known if scope.has(1) else FALSE))


def _whether(scope: Scope, name: str, test: Code, cards: str) -> Code:
    """Whether "any" or "all" of the cards pass. There is one at least, unless the line is empty."""
    if_empty = literal(name == "all")
    if test in (TRUE, FALSE):
        return test if test == if_empty or scope.has(1) else if_empty
    return Code(f"{name}({test} for c in {cards})")


def _majority(scope: Scope, values: Sequence[Maybe], votes: str, known: Code) -> Maybe:
    kind, assign = values[0].kind, scope.variables.assign
    if known == FALSE:
        return unknown(kind)
    if kind in NAMES:
        options = f"[{listed(constant(kind, n).code for n in range(len(NAMES[kind])))}]"
    else:  # two at least, so that no votes are a tie
        low, high = min(v.bounds[0] for v in values), max(v.bounds[1] for v in values)
        options = f"range({low}, {max(high, low + 1) + 1})"
    cast = assign("votes", choose(known, Code(votes), Code("[]")))
    counts = assign("counts", Code(f"[{cast}.count(v) for v in {options}]"))
    is_alone = compare(Code(f"{counts}.count(max({counts}))"), "==", literal(1))
    return maybe(kind, Code(f"{options}[{counts}.index(max({counts}))]"), is_alone)


def run(scope: Scope, each: Maybe) -> Maybe:
    loop = f"for c in reversed(mainline):\n    if {negated(each.possibly)}:\n        break"
    length = scope.variables.define("run", f"$ = 0\n{loop}\n    $ += 1")
    if each.known == FALSE:  # no card ends the run, and every one spoils it
        return maybe(Kind.NUMBER, literal(0), literal(not scope.has(1)))
    cards = f"mainline[len(mainline) - {length}:]"
    return maybe(Kind.NUMBER, length, _whether(scope, "all", each.known, cards))


def latest(scope: Scope, test: OfCard) -> Maybe:
    each = test(scope.each)
    passed = Code(f"[c for c in mainline if {each.possibly.at(OR)}]")
    passed = scope.variables.assign("passed", passed)
    card = scope.card(Code(f"{passed}[-1]"))
    exists = Code(f"len({passed}) > 0", COMPARISON, opposite=negated(passed))
    return only_if(both(exists, test(card).known), card)


def card_at(scope: Scope, place: Maybe) -> Maybe:
    """`line[place]`, where the place varies."""
    if place.known == FALSE:
        return unknown(Kind.CARD)
    at = place.code
    from_start = TRUE if place.bounds[0] >= 0 else compare(at, ">", literal(0))
    index = choose(FALSE if place.bounds[1] <= 0 else from_start, plus(at, -1), at)
    is_there = between(literal(1), Code(f"abs({at})"), _LENGTH)
    return only_if(both(place.known, is_there), scope.card(Code(f"mainline[{index}]")))


def from_starter(scope: Scope, steps: Sequence[OfCard]) -> Maybe:
    tests = [step(scope.in_play) for step in steps]
    if scope.length is not None:
        return tests[scope.length % len(tests)]
    due = calculate(_LENGTH, "%", literal(len(tests)))

    def picked(codes: list[Code]) -> Code:
        return codes[0] if len(set(codes)) == 1 else Code(f"[{listed(codes)}][{due}]")

    return truth(picked([test.surely for test in tests]), picked([t.possibly for t in tests]))


def from_anywhere(scope: Scope, steps: Sequence[OfCard], fitting: Sequence[int]) -> Maybe:
    """`fitting` has, for each of the 52 cards, the number of steps that it fits."""

    def fits(card: Maybe) -> list[Code]:
        return [step(card).possibly for step in steps]

    now = fits(scope.in_play)
    if max(fitting) <= 1:  # then the last card tells the step
        if not scope.has(1):
            return maybe(Kind.TRUTH, either(*now))
        cases = list(zip(fits(scope.card_at(-1)), [*now[1:], now[0]], strict=True))
        verdict = cases.pop()[1] if min(fitting) == 1 else either(*now)
        for condition, then in reversed(cases):
            verdict = choose(condition, then, verdict)
        return maybe(Kind.TRUTH, verdict)
    every = f"range({len(steps)})"
    loop = (
        f"$ = {every}  # the steps of the pattern that may come next",
        "for c in mainline:",
        f"    fits = [{listed(fits(scope.each))}]",
        f"    $ = [n for n in $ if fits[n]] or [n for n in {every} if fits[n]] or {every}",
        f"    $ = [(n + 1) % {len(steps)} for n in $]",
    )
    due = scope.variables.define("steps", "\n".join(loop))
    return maybe(Kind.TRUTH, Code(f"any([{listed(now)}][n] for n in {due})"))
