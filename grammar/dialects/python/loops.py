"""A loop over the whole line, as tallies. Its body is translated once, for any card `it`."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from ....support.errors import quoted
from . import arithmetic as a
from .comparisons import truth
from .flows import Exit, Flow, Names, Unusable, going_on, outcome, resumed
from .functions import FUNCTIONS
from .limits import Untranslatable
from .logic import all_of, any_of, line_holds, negate
from .operators import operate
from .paths import Fault, Path, Raised
from .sequences import backwards, count, exists, for_card, leading, tally, total
from .terms import FALSE, TRUE, ZERO, Term, line_card, new_it
from .values import (
    Collection,
    Either,
    Item,
    Open,
    Span,
    Value,
    as_number,
    cases_of,
    collection,
    is_number,
    is_truth,
    kind_of,
    merge,
    settled,
)

CARRIED = "a loop over the line can only count, add up, collect or remember, each in a plain name"


@dataclass(frozen=True, eq=False)
class Carried(Open):
    """What a name held when this pass of the loop began, and what has been done to it since."""

    steps: tuple[tuple[str, Value], ...] = ()


def update(path: Path, old: Value, how: str, operand: Value) -> Value:
    """`old` after `+`, `max`, `min`, `or`, `and`, `^`, `append` or `add`."""

    def one_case(case: Value) -> Value:
        if isinstance(case, Carried):
            if how not in ("append", "add") and not _can_take(operand, how):
                raise Untranslatable(CARRIED)
            collection("set" if how == "add" else "list", [Item(TRUE, operand)])  # it may refuse
            return Carried((*case.steps, (how, operand)))
        if isinstance(case, Unusable):
            raise Untranslatable(
                case.refusal.reason if case.refusal else "this name has no value yet"
            )
        if how in ("append", "add"):
            return _extended(path, case, how, [Item(TRUE, operand)])
        if how in ("max", "min"):
            return FUNCTIONS[how](path, as_number(case), as_number(operand))
        if how != "+" and not (is_truth(case) and is_truth(operand)):
            raise Untranslatable(CARRIED)
        return operate(path, {"or": "|", "and": "&"}.get(how, how), case, operand)

    return path.spread(one_case, old)


def _can_take(value: Value, how: str) -> bool:
    """Whether Python does this to the value with no exception, and as a tally would."""
    if how in ("append", "add"):
        return kind_of(value) == ("list" if how == "append" else "set")
    return is_number(value) if how in ("+", "max", "min") else is_truth(value)


def _check_steps(name: str, old: Value, flow: Flow) -> None:
    """A step that may raise is refused at once, since it matters even if the name is never read."""
    held = [case for exit in flow if exit.ending != "return" for case in cases_of(exit.value[name])]
    hows = {how for case in held if isinstance(case, Carried) for how, _ in case.steps}
    for case in (*cases_of(old), *held):
        if not isinstance(case, Carried) and not all(_can_take(case, how) for how in hows):
            raise Untranslatable(f"cannot follow {quoted(name)} from card to card")


def _extended(path: Path, old: Value, how: str, items: list[Item]) -> Value:
    kind = "list" if how == "append" else "set"
    if isinstance(old, Carried):
        raise Untranslatable("a loop over the line cannot depend on another loop over the line")
    if kind_of(old) != kind:
        path.refuse(f"{how} to", old)
    return operate(path, "+" if kind == "list" else "|", old, collection(kind, items))


def over_the_line(
    path: Path,
    span: Span,
    names: Names,
    changed: Iterable[str],
    body: Callable[[Item, Names], Flow],
) -> Flow:
    """The flow of the whole loop. `body` gives that of one pass, which may change those names."""
    it, carried = new_it(), dict.fromkeys(changed, Carried())
    item = Item(*for_card((span.test, span.value), span.it, it))
    span = replace(span, test=TRUE, value=it, it=it)
    with path.assuming(line_holds(1)), path.catching() as faults:
        try:
            flow = resumed(body(item, names | carried), "continue")
        except Raised:
            flow = going_on(names | carried)
    for name in carried:
        _check_steps(name, names[name], flow)
    stops = [exit for exit in flow if exit.ending != "next"]
    stopping = replace(span, test=any_of(*(exit.test for exit in stops)))
    _raise_faults(path, stopping, faults)
    passed = flow[-1].value if flow[-1].ending == "next" else carried

    def at_the_end(name: str) -> Value:
        breaks = [exit.value[name] for exit in stops if exit.ending == "break"]
        if breaks and not any(map(_changes, breaks)) and not span.skip_first:
            with suppress(Untranslatable):  # a run's length needs no case for a loop with no break
                return _so_far(path, stopping, names[name], passed[name])
        return _gathered(path, span, names[name], passed[name])

    def at_a_break(held: Value, name: str) -> Value:
        def finished(case: Value) -> Value:
            if not isinstance(case, Carried):
                return case
            value = _so_far(path, stopping, names[name], passed[name])
            for how, operand in case.steps:
                value = update(path, value, how, operand)
            return value

        return path.spread(finished, _first(path, stopping, held[name]))

    ended = names | {name: _unless_refused(at_the_end, name) for name in carried}
    found = path.simplified(exists(path, [stopping]))
    exits: Flow = []
    for ending in ("return", "break"):
        if found is FALSE or all(exit.ending != ending for exit in stops):
            continue
        which = outcome([Exit(exit.test, "return", exit.ending == ending) for exit in stops])
        value = outcome([exit for exit in stops if exit.ending == ending])
        with path.assuming(found):
            test = all_of(found, truth(path, _first(path, stopping, which)))
            if ending == "return":
                value = _first(path, stopping, value)
            else:
                held = value
                value = names | {n: _unless_refused(partial(at_a_break, held), n) for n in carried}
        exits.append(Exit(test, ending, value))
    return exits + going_on(ended)


def _unless_refused(work: Callable[[str], Value], name: str) -> Value:
    """A name that cannot be followed does no harm until it is read."""
    try:
        return work(name)
    except Untranslatable as refusal:
        return Unusable(refusal)


def _first(path: Path, span: Span, value: Value) -> Value:
    """The value for the first card of the span that passes its test, if there is one."""
    items = leading(path, [replace(span, value=value)], 1)
    return outcome([Exit(item.test, "return", item.value) for item in items]) if items else None


def _raise_faults(path: Path, stopping: Span, faults: list[Fault]) -> None:
    if not faults:
        return
    if stopping.skip_first or stopping.skip_last:  # a tally would meet the skipped cards too
        raise Untranslatable("this loop may raise an exception for some of the cards")
    raises = any_of(*(fault.test for fault in faults))
    halting = replace(stopping, test=any_of(raises, stopping.test))
    first = TRUE if stopping.test is FALSE else truth(path, _first(path, halting, raises))
    errors = {fault.error for fault in faults}
    error = errors.pop() if len(errors) == 1 else Exception
    path.raise_if(all_of(exists(path, [halting]), first), error)


def _changes(new: Value, test: Term = TRUE) -> list[Item]:
    """The cases in which a pass changes the name, and what it then holds."""
    if isinstance(new, Either):
        yes, no = all_of(test, new.test), all_of(test, negate(new.test))
        return _changes(new.yes, yes) + _changes(new.no, no)
    return [] if isinstance(new, Carried) and not new.steps else [Item(test, new)]


def _gathered(path: Path, span: Span, old: Value, new: Value) -> Value:
    """What a name holds after every card, if one pass takes it from `Carried()` to `new`."""
    changes = _changes(new)
    stepped = [change for change in changes if isinstance(change.value, Carried)]
    if not changes:
        return old
    if not stepped:
        changing = replace(span, test=any_of(*(change.test for change in changes)))
        value = outcome([Exit(change.test, "return", change.value) for change in changes])
        (last_first,) = backwards([changing])
        assert isinstance(last_first, Span)
        return merge(exists(path, [changing]), _first(path, last_first, value), old)
    hows = {how for change in stepped for how, _ in change.value.steps}
    spans = [replace(span, test=c.test, value=v) for c in stepped for _, v in c.value.steps]
    if len(stepped) < len(changes):
        return _streak(span, old, new, spans, hows)
    if len(hows) > 1:
        raise Untranslatable(CARRIED)
    return _combined(path, old, hows.pop(), spans)


def _combined(path: Path, old: Value, how: str, spans: list[Span]) -> Value:
    if how in ("append", "add"):
        if how == "append" and len(spans) > 1:
            spans = [_as_one(path, spans)]
        return path.spread(lambda case: _extended(path, case, how, [*spans]), old)
    if how == "+":
        return update(path, old, "+", settled(total(path, spans)))
    if how in ("max", "min"):
        best = partial(FUNCTIONS[how], path, Collection("list", (*spans,)))
        return path.branch(exists(path, spans), lambda: update(path, old, how, best()), lambda: old)
    if not all(is_truth(span.value) for span in spans):
        raise Untranslatable(CARRIED)
    tests = [negate(truth(path, s.value)) if how == "and" else truth(path, s.value) for s in spans]
    spans = [replace(s, test=all_of(s.test, test)) for s, test in zip(spans, tests, strict=True)]
    if how == "^":
        return update(
            path, old, how, settled(truth(path, operate(path, "%", count(path, spans), 2)))
        )
    found = exists(path, spans)
    return update(path, old, how, settled(negate(found) if how == "and" else found))


def _as_one(path: Path, spans: list[Span]) -> Span:
    """Appends in different branches keep their order only as one span."""
    for n, span in enumerate(spans):
        if any(path.simplified(all_of(span.test, s.test)) is not FALSE for s in spans[:n]):
            raise Untranslatable("a loop over the line can append only once for each card")
    value = outcome([Exit(span.test, "return", span.value) for span in spans])
    return replace(spans[0], test=any_of(*(span.test for span in spans)), value=value)


def _is_one(value: Value) -> bool:
    return type(value) is int and value == 1


def _streak(span: Span, old: Value, new: Value, spans: list[Span], hows: set[str]) -> Value:
    """`streak = streak + 1`, or else `streak = 0`, for each card from the first to the last."""
    counts = hows == {"+"} and len(spans) == 1 and _is_one(spans[0].value)
    resets = [case for case in cases_of(new) if not isinstance(case, Carried)]
    every_pass = len(_changes(new)) == len(cases_of(new))
    forwards = not (span.backwards or span.window or span.skip_first or span.skip_last)
    if not (counts and every_pass and forwards and all(value == 0 for value in (old, *resets))):
        raise Untranslatable(CARRIED)
    return tally("run", span, spans[0].test)


def _so_far(path: Path, stopping: Span, old: Value, new: Value) -> Value:
    """What a name holds when the loop comes to the card at which it stops."""
    if not _changes(new) or stopping.test is TRUE:
        return old
    counts = isinstance(new, Carried) and len(new.steps) == 1 and new.steps[0][0] == "+"
    if not (counts and _is_one(new.steps[0][1]) and stopping.backwards) or stopping.window:
        raise Untranslatable("a loop that breaks can only count the cards at the end of the line")
    run = tally("run", stopping, negate(stopping.test))
    for back in range(1, stopping.skip_last + 1):
        if path.simplified(for_card(stopping.test, stopping.it, line_card(-back))) is not FALSE:
            raise Untranslatable("a run of cards is counted from the last card")
    if stopping.skip_last:
        run = a.extreme("max", a.shifted(run, -stopping.skip_last), ZERO)
    return update(path, old, "+", run)
