"""How a run of statements may end: by a return, a break or a continue, or by going on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from .limits import Untranslatable, spend
from .logic import all_of, negate
from .paths import Path, Raised
from .terms import TRUE, Term
from .values import Open, Value, merge

Names: TypeAlias = dict[str, Value]  # all the local names of a function; never changed in place
Ending: TypeAlias = Literal["return", "break", "continue", "left the loop", "next"]


@dataclass(frozen=True, eq=False)
class Unusable(Open):
    """What a name holds when reading it is an error: Python's own, or else ours with its reason."""

    refusal: Untranslatable | None = None


UNBOUND = Unusable()


class Exit(NamedTuple):
    test: Term
    ending: Ending
    value: Value  # what is returned; for any other ending, the names


# The first exit whose test holds is taken. The last has the test TRUE, and only it may be "next".
Flow: TypeAlias = list[Exit]


def going_on(names: Names) -> Flow:
    return [Exit(TRUE, "next", names)]


def _merged(ending: Ending, test: Term, yes: Value, no: Value) -> Value:
    if ending == "return":
        return merge(test, yes, no)
    spend(len(yes) // 4)
    return {name: merge(test, value, no[name]) for name, value in yes.items()}


def outcome(exits: Sequence[Exit]) -> Value:
    """The value of exits of one kind, given that one of them is taken."""
    value = exits[-1].value
    for test, ending, own in reversed(exits[:-1]):
        value = _merged(ending, test, own, value)
    return value


def _only_if(test: Term, exits: Sequence[Exit]) -> Flow:
    if len(exits) > 1 and exits[-1].test is TRUE and len({exit.ending for exit in exits}) == 1:
        exits = [Exit(TRUE, exits[0].ending, outcome(exits))]
    return [exit._replace(test=all_of(test, exit.test)) for exit in exits]


def join(test: Term, yes: Flow, no: Flow) -> Flow:
    if yes[-1].ending != "next":
        return _only_if(test, yes) + no
    if no[-1].ending != "next":
        return _only_if(negate(test), no) + yes
    names = _merged("next", test, yes[-1].value, no[-1].value)
    return _only_if(test, yes[:-1]) + _only_if(negate(test), no[:-1]) + going_on(names)


def in_turn(path: Path, steps: Iterable[Callable[[Names], Flow]], names: Names) -> Flow:
    """Each step is taken if those before it went on."""
    exits: Flow = []
    with path.assuming():
        try:
            for step in steps:
                *early, last = step(names)
                if last.ending != "next":
                    return [*exits, *early, last]
                exits, names = exits + early, last.value
                for exit in early:
                    path.assume(negate(exit.test))
        except Raised:
            if not exits:
                raise
            return [*exits[:-1], exits[-1]._replace(test=TRUE)]  # the rest has no value
    return exits + going_on(names)


def resumed(flow: Flow, ending: Ending) -> Flow:
    """The flow, with the exits of this kind going on."""
    others: Flow = []
    resuming: Flow = []
    for exit in flow:
        if exit.ending in (ending, "next"):
            resuming.append(exit)
        else:
            others += _only_if(all_of(*(negate(earlier.test) for earlier in resuming)), [exit])
    return others + going_on(outcome(resuming)) if resuming else others
