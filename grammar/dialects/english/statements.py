"""How statements add up to one test: demands, cases, permissions and "otherwise".

A statement is a call that the lexicon builds:

    must(test)         "it has to be red"
    forbid(test)       "spades are banned"
    ban(test)          the same, as a bare "no spades"
    case(if, then)     "after a king play a red card"
    may(test)          "kings are fine"
    defines(test)      "a card is accepted if it is red"
    wild(test)         "aces are always allowed"
    also(test)         the same, as "aces too"
    may_if(kind, test) "diamonds are fine if they are odd"
    follows(test)      "red can go on black"
    rest(test)         the demand where none of the cases before it applies
    after_but(…)       a statement that may be an exception to those before it
    stop               the end of a sentence
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from ...language import syntax as s
from ...language.syntax import FALSE, TRUE, Binary, Call, If, Node, Unary, Word
from .errors import MOST_MEANINGS, TooIntricate
from .holes import (
    CARD,
    LAST,
    mentions,
)
from .meaning import Judge
from .phrases import features, is_call, missing

STOP = Word("stop")
# Demands that point to the statement before: "the rest do", "… do not", "so do kings", "kings too".
_SO, _NOT_SO, _LIKEWISE, _TOO = map(Word, ("so", "not_so", "likewise", "too"))
PERMISSIONS = ("may", "defines", "wild", "follows")


@dataclass(frozen=True)
class Statement:
    """Where the condition holds, so must `then`. A plain demand has no condition."""

    kind: str
    condition: Node | None
    then: Node
    sentence: int = 0
    after_but: bool = False
    frees: Node | None = None  # the feature that "any suit" sets free

    @property
    def test(self) -> Node:
        if self.condition is None:
            return self.then
        if self.kind in PERMISSIONS:
            return self.condition
        return (
            Unary("not", self.condition) if self.kind == "forbid" else If(self.condition, self.then)
        )


def combined(said: Sequence[Node], judge: Judge) -> Iterator[Node]:
    """Each test that the statements may add up to."""
    statements = list(_statements(said))
    for closed in product(*_with_cases_closed(statements, judge.literal)):
        yield from _with_permissions([each for group in closed for each in group], judge)


def _statements(said: Sequence[Node]) -> Iterator[Statement]:
    sentence = 0
    before = Statement("must", None, TRUE)
    for node in said:
        sentence += node == STOP
        if isinstance(node, Call):
            before = replace(_filled_in(_statement(node), before), sentence=sentence)
            yield before


def _filled_in(statement: Statement, before: Statement) -> Statement:
    """In "reds are even and blacks are not", the statement before says what they are not."""
    if statement.then not in (_SO, _NOT_SO, _LIKEWISE, _TOO):
        return statement
    if statement.then in (_LIKEWISE, _TOO) and before.kind != "case":
        if before.kind == "forbid" or isinstance(before.then, Unary):
            return replace(statement, then=FALSE, kind="forbid")
        if before.kind == "must" and statement.then == _LIKEWISE:  # "and so do" what?
            return Statement("must", None, missing("cards"))
        return replace(statement, then=TRUE, kind="wild")
    if before.kind == "case":
        then = before.then if statement.then != _NOT_SO else Unary("not", before.then)
        return replace(statement, then=then, kind="rest" if statement.kind == "rest" else "case")
    if statement.then == _SO:
        return replace(statement, then=TRUE, kind="rest" if statement.kind == "rest" else "may")
    return replace(statement, then=FALSE, kind="rest" if statement.kind == "rest" else "forbid")


def _statement(node: Node) -> Statement:
    assert isinstance(node, Call)
    first, *rest = node.arguments
    if node.name == "after_but":
        return replace(_statement(first), after_but=True)
    if node.name == "case":
        then, frees = rest[0], None
        if is_call(then, "allowed") and _is_free(then.arguments[0]):
            then = then.arguments[0]
        if isinstance(then, Call) and then.name == "any_value":
            then, frees = TRUE, then.arguments[0]
        if is_call(then, "allowed"):  # "after a king you can go down"
            return Statement("may_if", first, then.arguments[0])
        kind = "anything" if then == TRUE else "case"
        return Statement(kind, first, then, frees=frees)
    if node.name == "may_if":
        return Statement("may_if", first, rest[0])
    if node.name in ("must", "rest"):
        return Statement(node.name, None, first)
    kind = {"ban": "forbid", "also": "wild"}.get(node.name, node.name)
    if kind == "may" and mentions(first, LAST):
        kind = "follows"
    return Statement(kind, first, FALSE if kind == "forbid" else TRUE)


def _is_free(test: Node) -> bool:
    return test == TRUE or is_call(test, "any_value")


def _with_cases_closed(
    statements: Sequence[Statement], literal: bool
) -> list[list[list[Statement]]]:
    """Makes a demand of each run of cases and its "otherwise". Gives the choices at each place."""
    places: list[list[list[Statement]]] = []
    waiting: list[Statement] = []
    rest = list(statements)
    while rest:
        statement = rest.pop(0)
        if statement.kind != "rest":
            waiting.append(statement)
            continue
        chain = [statement.then]
        while rest and rest[0].kind == "rest":
            chain.append(rest.pop(0).then)
        run = _run_of_cases(waiting, statement.sentence)
        if run and {each.kind for each in run} == {"wild"} and chain[0] not in (TRUE, FALSE):
            # "Kings are wild, otherwise…" frees the kings from all that follows.
            waiting.append(Statement("must", None, _chained(chain)))
            continue
        if run or not waiting:
            demands = _closed(run, _chained(chain))
            # "Otherwise it is rejected" may instead close a statement before the cases.
            follows_more = run and run[0].kind == "case" and len(run) < len(waiting)
            if chain == [FALSE] and follows_more and not literal:
                demands += _closed(run, TRUE)
        else:  # "the same suit, otherwise higher"; "no spades, everything else is fine"
            run = waiting[-1:]
            is_idle = chain in ([TRUE], [FALSE])
            demands = [run[0].then if is_idle else Binary("or", run[0].then, _chained(chain))]
        places.append([waiting[: len(waiting) - len(run)]])
        places.append([[_demand(test, run)] for test in demands])
        waiting = []
    return [*places, [waiting]]


def _demand(test: Node, run: Sequence[Statement]) -> Statement:
    only_permits = run and all(case.kind in PERMISSIONS for case in run)
    if only_permits and test == s.joined("or", (case.test for case in run)):
        return replace(run[0], kind="defines", condition=test)
    return Statement("must", None, test)


def _run_of_cases(waiting: Sequence[Statement], sentence: int) -> list[Statement]:
    """The cases just before an "otherwise": those of its own sentence, if that has any."""
    run: list[Statement] = []
    for statement in reversed(waiting):
        if statement.condition is None:
            break
        run.insert(0, statement)
    return [case for case in run if case.sentence == sentence] or run


def _chained(chain: Sequence[Node]) -> Node:
    """ "Otherwise, if A, B; otherwise C"."""
    first, *rest = chain
    if not rest:
        return first
    if isinstance(first, If) and first.otherwise is None:
        return replace(first, otherwise=_chained(rest))
    return first if set(rest) <= {TRUE, FALSE} else missing("others")


def _closed(run: Sequence[Statement], otherwise: Node) -> list[Node]:
    """Where cases overlap, the first that fits may decide, or all that fit."""
    if not run:
        return [missing("cards")]
    conditions = [case.condition or TRUE for case in run]
    some_case = s.joined("or", conditions)
    if all(case.then == TRUE for case in run) and run[0].kind in PERMISSIONS:
        return [some_case if otherwise == FALSE else Binary("or", some_case, otherwise)]
    if all(case.kind == "forbid" for case in run):
        return [Binary("and", Unary("not", some_case), otherwise)]
    first_fit = otherwise
    for condition, case in reversed(list(zip(conditions, run, strict=True))):
        first_fit = If(condition, case.then, first_fit)
    if len(run) == 1:
        return [first_fit]
    cases = [If(condition, case.then) for condition, case in zip(conditions, run, strict=True)]
    return [first_fit, s.joined("and", [*cases, If(some_case, TRUE, otherwise)])]


def _with_permissions(statements: Sequence[Statement], judge: Judge) -> Iterator[Node]:
    is_one_list = not any(each.after_but or isinstance(each.then, Unary) for each in statements)
    if is_one_list and {each.kind for each in statements} == {"case", "may_if"}:
        statements = [replace(each, kind="case") for each in statements]
    if {each.kind for each in statements} == {"may_if"}:
        # "Face cards are fine if they are red": the other cards may be fine too.
        yield s.joined("and", (If(each.condition or TRUE, each.then) for each in statements))
    statements = _with_cases_permitted([*map(_as_permission, statements)], judge)
    permits = [each for each in statements if each.kind in (*PERMISSIONS, "anything")]
    # "Anything goes, but…"
    permits = [each for each in permits if each.condition != TRUE or len(statements) == 1]
    demands = [each for each in statements if each.kind in ("must", "forbid", "case")]
    if not judge.literal and any(judge.is_impossible(each.condition or TRUE) for each in permits):
        return
    if not demands:
        yield _only_permitted(permits, judge)
        return
    for demanded in _demanded(demands, judge):
        first = statements.index(demands[0])
        roles = [_roles(each, statements.index(each) < first, demands) for each in permits]
        if any(each.frees and features(demanded) > features(each.frees) for each in permits):
            continue  # "any suit" would lift the demand on ranks as well
        # Permissions that may have either role have the same one.
        for chosen in dict.fromkeys(tuple(role[end] for role in roles) for end in (0, -1)):
            cast = [*zip(permits, chosen, strict=True)]
            needed = [permit.condition or TRUE for permit, role in cast if role == "and"]
            enough = [permit.condition or TRUE for permit, role in cast if role == "or"]
            test = Binary("and", s.joined("or", needed), demanded) if needed else demanded
            yield s.joined("or", [test, *enough])


def _as_permission(statement: Statement) -> Statement:
    """With no "otherwise" after it, "diamonds are fine if they are odd" permits odd diamonds."""
    if statement.kind != "may_if" or statement.condition is None:
        return statement
    both = Binary("and", statement.condition, statement.then)
    return replace(statement, kind="follows", condition=both, then=TRUE)


def _with_cases_permitted(statements: Sequence[Statement], judge: Judge) -> list[Statement]:
    """After "accepted if it is red", a case on spades can only be about which spades are too."""
    if not statements or statements[0].kind != "defines":
        return list(statements)

    def is_apart(case: Statement) -> bool:
        return judge.excludes(case.condition or TRUE, statements[0].test)

    return [
        Statement("defines", Binary("and", each.condition, each.then), TRUE)
        if each.kind == "case" and each.condition and is_apart(each)
        else each
        for each in statements
    ]


def _only_permitted(permits: Sequence[Statement], judge: Judge) -> Node:
    """With nothing demanded, the permissions are all that may be played."""
    if not permits:
        return missing("cards")
    test = s.joined("or", (each.condition or TRUE for each in permits))
    kinds = {each.kind for each in permits}
    says_too_little = kinds == {"wild"} or (kinds == {"anything"} and not mentions(test, CARD))
    if says_too_little and test != TRUE:
        return missing("others")
    return missing("others") if "follows" in kinds and judge.has_dead_end(test) else test


def _roles(permit: Statement, comes_first: bool, demands: Sequence[Statement]) -> tuple[str, ...]:
    """Whether a permission is needed beside the demands ("and"), or enough without them ("or")."""
    if permit.kind in ("wild", "anything") or permit.after_but:
        return ("or",)
    only_bans = all(each.kind == "forbid" or isinstance(each.then, Unary) for each in demands)
    if permit.kind == "defines":
        return ("and",) if comes_first or only_bans else ("and", "or")
    return ("and", "or") if comes_first or only_bans else ("or",)


def _demanded(demands: Sequence[Statement], judge: Judge) -> list[Node]:
    """All the demands together. A case may instead be an exception to the demands before it."""
    tests = [demands[0].test]
    general = demands[0].kind != "case"
    for demand in demands[1:]:
        together: list[Node] = [Binary("and", test, demand.test) for test in tests]
        may_override = demand.after_but or (general and not judge.literal)
        if may_override and demand.kind == "case" and demand.condition and demand.then != FALSE:
            instead: list[Node] = [If(demand.condition, demand.then, test) for test in tests]
            if judge.excludes(demand.condition, together[0]):
                together = instead
            elif demand.after_but:
                together += instead
        if len(together) > MOST_MEANINGS:
            raise TooIntricate
        tests = together
        general |= demand.kind != "case"
    return tests
