"""A lesson that has been dealt, and how its participants are shared among conditions and orders."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random, SystemRandom
from typing import NamedTuple

from ...grammar.analysis.cautions import cautions
from ...grammar.analysis.compare import compare
from ...grammar.analysis.survey import QUICK_BUDGET
from ...grammar.library import entered_readings, list_rules, load_rule
from ...grammar.readings import only_reading
from ...grammar.rule import Rule, parse_rule
from ...grammar.translations import dialect_of, how_read
from ...oracle.dealer import warning_for
from ...support.errors import EleusisError, did_you_mean, located, quoted
from ...support.seeds import derived_seed
from ..exercises.plan import Plan
from ..exercises.table import Json
from ..lesson.screens import secret_json
from ..lesson.start import start_event
from ..pupils import Pupil
from .plan import Condition, LessonPlan

PARTICIPANT = 1  # their number in their own room


class Group(NamedTuple):
    """What a participant is assigned. Both count from 0."""

    condition: int
    rounds: tuple[int, ...]  # in the order of play

    @staticmethod
    def from_json(stored: Json) -> "Group":
        return Group(stored["condition"], tuple(stored["rounds"]))

    def to_json(self) -> Json:
        return {"condition": self.condition, "rounds": self.rounds}


@dataclass
class Lesson:
    code: str
    plan: LessonPlan
    seed: int
    starts: list[Json]  # the event that starts each round, with the deal that everyone meets
    closed: bool = False

    @staticmethod
    def from_json(code: str, stored: Json, closed: bool) -> "Lesson":
        plan = LessonPlan.model_validate(stored["plan"])
        return Lesson(code, plan, stored["seed"], stored["starts"], closed)

    @cached_property
    def rounds_with_secrets(self) -> list[Json]:
        """For the teacher's page, which asks every few seconds."""
        return [
            {"kind": start["kind"], "secret": secret_json(parse_rule(start["rule"]))}
            for start in self.starts
        ]

    def groups(self) -> list[Group]:
        found = []
        for number, condition in enumerate(self.plan.all_conditions):
            rounds = _rounds_of(condition, self.plan)
            orders = balanced_orders(rounds) if self.plan.order == "balanced" else [rounds]
            found += [Group(number, order) for order in orders]
        return found

    def next_group(self, taken: Sequence[Group]) -> Group:
        """The emptiest condition, and in it the emptiest order. Ties go by lot."""
        in_group, in_condition = Counter(taken), Counter(group.condition for group in taken)
        groups = self.groups()
        Random(derived_seed(self.seed, "group", len(taken))).shuffle(groups)
        return min(groups, key=lambda group: (in_condition[group.condition], in_group[group]))


def _rounds_of(condition: Condition, plan: LessonPlan) -> tuple[int, ...]:
    return tuple(number - 1 for number in condition.rounds) or tuple(range(len(plan.rounds)))


def balanced_orders(rounds: Sequence[int]) -> list[tuple[int, ...]]:
    """Williams's design: each round is equally often in each place, and after each other round.

    >>> balanced_orders([0, 1, 2, 3])
    [(0, 1, 3, 2), (1, 2, 0, 3), (2, 3, 1, 0), (3, 0, 2, 1)]
    """
    count = len(rounds)
    zigzag = [(place + 1) // 2 if place % 2 else -place // 2 for place in range(count)]
    orders = [tuple(rounds[(step + shift) % count] for step in zigzag) for shift in range(count)]
    if count % 2:
        orders += [order[::-1] for order in orders]
    return list(dict.fromkeys(orders))


class Dealt(NamedTuple):
    plan: LessonPlan
    seed: int
    starts: list[Json]
    notes: list[str]  # for the teacher to see before the link goes out; they give rules away

    def to_json(self) -> Json:
        """As `Lesson.from_json` reads it."""
        return {"plan": self.plan.model_dump(), "seed": self.seed, "starts": self.starts}


def deal_lesson(plan: LessonPlan) -> Dealt:
    seed = SystemRandom().getrandbits(32) if plan.seed is None else plan.seed
    secrets: dict[int, Rule] = {}
    starts: dict[int, Json] = {}
    notes: list[str] = []
    # The rules that are given come first, so that those drawn can differ from them.
    for number, wanted in sorted(enumerate(plan.rounds), key=lambda pair: not pair[1].rule.strip()):
        with located(f"round {number + 1}"):
            chosen = Plan(**wanted.model_dump(exclude={"rule", "hint"}))
            if wanted.rule.strip():
                rule = _rule_named(wanted.rule)
                chosen.rule = rule.file_text()
                notes += _notes_on(rule, f"Round {number + 1}")
            alone, own_seed = {PARTICIPANT: Pupil("", "token")}, derived_seed(seed, number)
            starts[number] = start_event(chosen, alone, list(secrets.values()), own_seed)
            secrets[number] = parse_rule(starts[number]["rule"])
    for condition in plan.all_conditions:
        _check_distinct({number: secrets[number] for number in _rounds_of(condition, plan)})
    return Dealt(plan, seed, [starts[number] for number in sorted(starts)], notes)


def _rule_named(given: str) -> Rule:
    """A library rule's name, or a rule's text. Never a file: the plan may come from elsewhere."""
    name, library = given.strip(), list_rules()
    if name in library:
        return load_rule(name)
    if name.partition("/")[0] in {known.partition("/")[0] for known in library}:
        advice = did_you_mean(name, library) or "eleusis rules lists them"
        raise EleusisError(f"there is no library rule called {quoted(name)}; {advice}")
    return only_reading(entered_readings(given))


def _notes_on(rule: Rule, what: str) -> list[str]:
    doubts = filter(None, [warning_for(rule), *cautions(rule)])
    reading = [how_read(rule, what)] if dialect_of(rule) else []
    return [*reading, *(f"{what}: {doubt}" for doubt in doubts)]


def _check_distinct(secrets: dict[int, Rule]) -> None:
    """Among the rounds that one participant plays."""
    for later, rule in secrets.items():
        for earlier in (number for number in secrets if number < later):
            if compare(secrets[earlier], rule, budget=QUICK_BUDGET).verdict != "different":
                raise EleusisError(
                    f"rounds {earlier + 1} and {later + 1} have the same rule, "
                    "so one would give the other away"
                )
