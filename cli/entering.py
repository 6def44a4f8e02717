"""Wherever a rule is entered, its author sees how it was read, and what it may not mean."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from textwrap import indent
from typing import TYPE_CHECKING, TypeVar

from ..grammar.analysis.cautions import cautions, cautions_on_each
from ..grammar.errors import RuleError
from ..grammar.library import NoSuchRule, find_rule
from ..grammar.library.banks import names_a_bank
from ..grammar.library.headers import with_true_header
from ..grammar.readings import AmbiguousRule, numbered, reading_of
from ..grammar.rule import Rule
from ..grammar.translations import Translation, dialect_of, how_each_was_read, how_read
from ..support.errors import EleusisError, located
from ..support.files import read_text
from .asking import Left, ask, is_attended, yes
from .output import say, warn, working

if TYPE_CHECKING:
    from ..inducer.players.provider import Provider

_T = TypeVar("_T")


def reading_model(named: str | None) -> "Provider | None":
    """The model that `--reader` names, if it is given."""
    if named is None:
        return None
    from ..experiments.arena.naming import read_call
    from ..inducer.players.proposals import proposer

    with located("--reader"):
        kind, options, sweep = read_call(named)
        if kind.lower() != "llm" or sweep:
            raise EleusisError("name one model, as in llm(address='…', model='…')")
        return proposer(options)


@dataclass(frozen=True)
class RuleReader:
    """Takes rules from a person: as a command's arguments, or typed `at_prompt` in a game.

    About an argument it speaks on standard error, and asks only if someone is at the terminal.
    """

    model: "Provider | None" = None  # proposes a reading where the grammar has none
    at_prompt: bool = False

    def entered(self, given: str, what: str = "The rule") -> Rule:
        """The rule, once the person has seen its reading and any cautions."""
        rule, is_confirmed = self.chosen(given)
        if dialect_of(rule) and not is_confirmed:
            self._tell(how_read(rule, what))
            if self.at_prompt and dialect_of(rule) == "English":
                self._confirm()
        for caution in cautions(rule):
            warn(f"Caution: {caution}")
        return rule

    def chosen(self, given: str) -> tuple[Rule, bool]:
        """The rule, and whether the person had to settle which it is."""
        try:
            return find_rule(given), False
        except AmbiguousRule as error:
            if not self._can_ask():
                raise
            return self._choose(error.readings), True
        except RuleError as error:
            if not self.model or isinstance(error, NoSuchRule) or names_a_bank(given):
                raise
            text = read_text(error.file) if error.file else given
            return self._proposed(text, self.model, error), True

    def _choose(self, readings: Sequence[Rule]) -> Rule:
        choices = {str(number): rule for number, rule in enumerate(readings, 1)}

        def read(answer: str) -> Rule | None:
            if answer.lower() not in (*choices, "n", "no", "none"):
                raise EleusisError(f"type a number from 1 to {len(choices)}, or n for none")
            return choices.get(answer)

        self._tell(f"That can be read in {len(readings)} ways:\n{numbered(readings)}")
        return self._ask("Which do you mean? (its number, or n for none)", read)

    def _proposed(self, text: str, model: "Provider", failure: RuleError) -> Rule:
        from ..inducer.players.proposals import proposal

        try:
            with working(f"Asking {model.model}"):
                rule = with_true_header(proposal(text, model))
        except EleusisError as error:
            raise EleusisError(f"{failure}\nAlso, {error}.") from None
        reading = indent(f"{reading_of(rule)}\n{rule}", "  ")
        shown = f"The language model {model.model} proposes this, which may be wrong:\n{reading}"
        if not self._can_ask():
            raise EleusisError(f"{failure}\n{shown}\nIf you mean that, give it in either form.")
        self._tell(f"That was not understood: {failure.reason}.\n{shown}")
        self._confirm()
        return Translation(rule, "English")

    def _confirm(self) -> None:
        self._ask("Is that what you mean? (y or n)", yes)

    def _ask(self, question: str, read: Callable[[str], _T | None]) -> _T:
        """A no is an error, after which a game asks for the rule again."""
        if self.at_prompt:
            if answer := ask(question, read):
                return answer
            raise EleusisError("Then say it another way.")
        with suppress(Left):
            if answer := ask(question, read, aside=True):
                return answer
        raise EleusisError("no reading was confirmed; say the rule another way")

    def _can_ask(self) -> bool:
        return self.at_prompt or is_attended()

    def _tell(self, message: str) -> None:
        (say if self.at_prompt else warn)(message)


def say_notes(rules: Mapping[str, Rule]) -> None:
    for note in [*how_each_was_read(rules), *cautions_on_each(rules)]:
        warn(note)


def hint_at_notes(secrets: Mapping[str, Rule]) -> None:
    """Readings and cautions give a rule away, so one who is to find it only hears of them."""

    def called(name: str) -> str:
        return "the rule" if name == str(secrets[name]) else name

    if names := [called(name) for name, rule in secrets.items() if dialect_of(rule)]:
        warn(f"eleusis check shows how the English or Python of {', '.join(names)} was read.")
    if names := [called(name) for name, rule in secrets.items() if cautions(rule)]:
        warn(f"Caution: eleusis check doubts the wording of {', '.join(names)}.")


@contextmanager
def keeping_secrets() -> Iterator[None]:
    """An error quotes a file's rule, or lists its readings. That is not for its players' eyes."""
    try:
        yield
    except RuleError as error:
        if not error.file:
            raise
        fault = error.reason if isinstance(error, AmbiguousRule) else "this cannot be read"
        place = f"{error.file}, line {error.line}" if error.line else error.file
        advice = "eleusis check says more, but shows the secret."
        raise EleusisError(f"{place}: {fault}\n{advice}") from None
