"""A person at the terminal, as player or as dealer."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import TypeVar

from rich.text import Text

from ..grammar.cards import DECK, Card
from ..grammar.errors import EleusisError
from ..grammar.library import find_rule
from ..grammar.rule import Rule
from ..inducer.players import Player
from ..oracle.dealer import warning_for
from ..oracle.moves import Call, Guess, Move, Pass, Play
from ..oracle.views import CardView, DelfyView, EleusisView, SoloView, View
from .output import console, plural, say
from .table import card_text, cards_text, draw_table

_CALLS: dict[str, bool] = dict.fromkeys(("m", "main", "main line", "y", "yes"), True)
_CALLS |= dict.fromkeys(("s", "side", "side line", "n", "no"), False)

_T = TypeVar("_T")


class Left(Exception):
    """The person has left the table."""


def ask(prompt: str, read: Callable[[str], _T]) -> _T:
    """Ask until the answer can be read."""
    with suppress(ImportError):
        import_module("readline")  # lets the arrow keys edit an answer, where it exists
    while True:
        try:
            answer = input(f"{prompt} > ").strip()
        except EOFError:
            raise Left from None
        if not console().is_terminal:
            say()
        if answer.lower() in ("quit", "exit"):
            raise Left
        try:
            return read(answer)
        except (EleusisError, UnicodeError) as error:
            say(error)


def ask_for_secret() -> Rule:
    def read(answer: str) -> Rule:
        secret = find_rule(answer)
        if warning := warning_for(secret):
            say(warning)
        return secret

    say("You deal. Give your secret: a library name, a file, or e.g. card.color != last.color")
    return ask("Rule", read)


class Person(Player):
    def __init__(self, names: Sequence[str]) -> None:
        self.names = names

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        assert isinstance(view, CardView)
        say()
        draw_table(view, self.names)
        say()
        if view.hint:
            say(f"Hint: {view.hint}")
        if isinstance(view, SoloView):
            say(f"Turn {view.turn} of {view.turns}. A right guess now scores {view.worth}.")
            card = _ask_for_card(view.hand, "hand")
            guess = ask("Your guess, as in card.rank > last.rank, or Enter for none", _guess)
            return Play(card, guess.guessed)
        if view.may_guess:
            say("Can you name the rule? Write it like: card.rank > last.rank")
            with suppress(Left):  # the round is played, so it is still scored and saved
                return ask("Your guess, or Enter for none", _guess)
            return Pass()
        if isinstance(view, DelfyView) and view.card:
            left = plural(view.cards_left - 1, "more card")
            say(Text.assemble("To call: ", card_text(view.card), f"  ({left} after it)"))
            return ask("Main line or side line? (m, s or quit)", _call)
        assert isinstance(view, EleusisView) and view.seat is not None
        if view.stage == "hands":
            return Play(_ask_for_card(view.hand, "hand"))
        return Play(_ask_for_card(view.piles[view.seat], "mistake pile"))


def _ask_for_card(cards: Sequence[Card], source: str) -> Card:
    def read(answer: str) -> Card:
        if (card := Card.parse(answer)) not in cards:
            raise EleusisError(f"{card} is not in your {source}")
        return card

    if len(set(cards)) < len(DECK):
        say(Text.assemble(f"Your {source}: ", cards_text(cards)))
    return ask(f"Play a card, such as {cards[0]}, or quit", read)


def _call(answer: str) -> Move:
    if answer.lower() not in _CALLS:
        raise EleusisError("type m for the main line, s for the side line, or quit")
    return Call(_CALLS[answer.lower()])


def _guess(answer: str) -> Move:
    return Pass() if answer.lower() in ("", "no", "none", "pass") else Guess(str(find_rule(answer)))
