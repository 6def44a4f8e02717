"""A person at the terminal, as player or as dealer."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import TypeVar

from rich.text import Text
from typer import Exit

from ..grammar.cards import DECK, Card, spell
from ..grammar.library import find_rule
from ..grammar.rule import Rule
from ..inducer.players.player import Player
from ..oracle.dealer import warning_for
from ..oracle.moves import (
    LONGEST_STRING,
    Call,
    Guess,
    Move,
    Pass,
    Play,
    Prophesy,
    ShowHand,
    Tuck,
    play_of,
    read_tile,
    tile_text,
)
from ..oracle.views import (
    CardView,
    DelfyView,
    DominoView,
    EleusisView,
    ExpressView,
    NewEleusisView,
    SoloView,
    View,
)
from ..support.errors import EleusisError
from .arguments import words
from .output import console, plural, say
from .table import card_text, cards_text, draw_table, tiles_text

_CALLS: dict[str, bool] = dict.fromkeys(("m", "main", "main line", "y", "yes", "right"), True)
_CALLS |= dict.fromkeys(("s", "side", "side line", "n", "no", "wrong"), False)

_T = TypeVar("_T")


class Left(Exit):
    """The person has left the table."""

    def __init__(self) -> None:
        super().__init__(1)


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


def ask_for_secret(game: str) -> Rule:
    def read(answer: str) -> Rule:
        secret = find_rule(answer)
        if warning := warning_for(secret, game):
            say(warning)
        return secret

    say("You deal. Give your secret: a library name, a file, or e.g. card.color != last.color")
    return ask("Rule", read)


class Person(Player):
    def __init__(self, names: Sequence[str]) -> None:
        self.names = names

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        if isinstance(view, DominoView) and len(legal) == 1 and not isinstance(legal[0], Tuck):
            return legal[0]
        if isinstance(view, NewEleusisView) and view.stage == "prophesy":
            prophesies = ask("Become Prophet? (y, or Enter for no)", lambda a: _yes(a or "no"))
            return Prophesy() if prophesies else Pass()
        say()
        draw_table(view, self.names)
        say()
        if isinstance(view, DominoView):
            return _ask_for_tile(view, legal)
        assert isinstance(view, CardView)
        if view.hint:
            say(f"Hint: {view.hint}")
        if isinstance(view, SoloView) and isinstance(legal[0], Play):
            say(f"Turn {view.turn} of {view.turns}. A right guess now scores {view.worth}.")
            card = _ask_for_card(view.hand, "your hand")
            guess = ask("Your guess, as in card.rank > last.rank, or Enter for none", _guess)
            return Play(card, guess.guessed)
        if view.may_guess:
            say("Can you name the rule? Write it like: card.rank > last.rank")
            with suppress(Left):  # so that a round that is played is still scored and saved
                return ask("Your guess, or Enter for none", _guess)
            if isinstance(view, ExpressView):
                raise Left
            return Pass()
        if isinstance(view, DelfyView) and view.card:
            left = plural(view.cards_left - 1, "more card")
            say(Text.assemble("To call: ", card_text(view.card), f"  ({left} after it)"))
            return Call(ask("Will it be accepted? (y, n or quit)", _yes))
        if isinstance(view, NewEleusisView) and view.offered:
            return _ask_the_prophet(view)
        if isinstance(view, NewEleusisView | ExpressView):
            return _ask_for_play(view.hand, 1 if isinstance(view, ExpressView) else LONGEST_STRING)
        assert isinstance(view, EleusisView) and view.seat is not None
        if view.stage == "hands":
            return Play(_ask_for_card(view.hand, "your hand"))
        return Play(_ask_for_card(view.piles[view.seat], "your mistake pile"))


def _ask_for_play(hand: Sequence[Card], longest: int) -> Move:
    def read(answer: str) -> Move:
        if answer.lower().replace("-", " ") in ("n", "no play", "noplay"):
            return ShowHand(tuple(hand))
        cards = [Card.parse(word) for word in words(re.sub(r"(?i) of ", "of", answer))]
        if not 1 <= len(cards) <= longest:
            raise EleusisError(f"play {what}, or type n for no play")
        for card in Counter(cards) - Counter(hand):
            raise EleusisError(f"{card} is not in your hand{' that often' * (card in hand)}")
        return play_of(cards)

    what = "a card" if longest == 1 else f"1 to {longest} cards"
    say(Text.assemble("Your hand: ", cards_text(hand)))
    return ask(
        f"Play {what}, such as {spell(hand[: min(longest, 2)])}; n for no play; or quit", read
    )


def _ask_the_prophet(view: NewEleusisView) -> Move:
    if view.stage == "pick":
        say("You called the no-play wrong, so pick a card that fits.")
        return Play(_ask_for_card(view.offered, "the shown hand"))
    say(Text.assemble("No play, with " if view.no_play else "To call: ", cards_text(view.offered)))
    return Call(ask("As Prophet: is that right? (y, n or quit)", _yes))


def _ask_for_tile(view: DominoView, legal: Sequence[Move]) -> Move:
    def read(answer: str) -> Move:
        typed = re.sub(r"^\W*(\d)\W*(\d)\W*", _as_held, answer.lower())
        named = [m for n, m in enumerate(legal, 1) if _names(typed, n, m)]
        if len(named) > 1 and typed and view.line[0][0] != view.line[-1][1]:
            raise EleusisError("that tile fits both ends: add left or right")
        if not named or not typed:
            raise EleusisError("type a move from the list, or its number")
        return named[0]

    say(Text.assemble("Your tiles: ", tiles_text(view.hand)))
    say("   ".join(f"({number}) {move.word}" for number, move in enumerate(legal, 1)))
    return ask("Your move, or quit", read)


def _names(typed: str, number: int, move: Move) -> bool:
    return typed == str(number) if typed.isdigit() else move.word.startswith(typed)


def _as_held(tile: re.Match[str]) -> str:
    return f"{tile_text(read_tile(tile[1] + tile[2]))} "


def _ask_for_card(cards: Sequence[Card], source: str) -> Card:
    def read(answer: str) -> Card:
        if (card := Card.parse(answer)) not in cards:
            raise EleusisError(f"{card} is not in {source}")
        return card

    if len(set(cards)) < len(DECK):
        say(Text.assemble(f"{source.capitalize()}: ", cards_text(cards)))
    return ask(f"Play a card, such as {cards[0]}, or quit", read)


def _yes(answer: str) -> bool:
    if answer.lower() not in _CALLS:
        raise EleusisError("type y for yes, n for no, or quit")
    return _CALLS[answer.lower()]


def _guess(answer: str) -> Move:
    return (
        Pass()
        if answer.lower() in ("", "n", "no", "none", "pass")
        else Guess(str(find_rule(answer)))
    )
