"""A person at the terminal, as player or as dealer."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from rich.text import Text

from ..grammar.analysis.cautions import cautions
from ..grammar.cards import DECK, Card, spell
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
from ..oracle.views import CardView, View, decisions
from ..support.errors import EleusisError
from .arguments import words
from .asking import Left, ask, yes
from .entering import RuleReader
from .output import console, say
from .table import cards_text, draw_table, tiles_text


def ask_for_secret(game: str, reader: RuleReader) -> Rule:
    def read(answer: str) -> Rule:
        secret = reader.entered(answer, "Your secret")
        if warning := warning_for(secret, game):
            say(warning)
        return secret

    say("You deal. Give your secret in English, in Python or like card.color != last.color,")
    say("or name a library rule or a file.")
    return ask("Rule", read)


class Person(Player):
    """Asks for each kind of decision in its own way, whatever the game."""

    def __init__(self, names: Sequence[str], reader: RuleReader) -> None:
        self.names, self._reader = names, reader

    def move(self, view: View, legal: Sequence[Move]) -> Move:
        match view.decision:
            case decisions.ToPlace() if len(legal) == 1 and legal[0] != Tuck():
                return legal[0]
            case decisions.ToProphesy():
                prophesies = ask("Become Prophet? (y, or Enter for no)", lambda a: yes(a or "no"))
                return Prophesy() if prophesies else Pass()
            case due:
                say()
                draw_table(view, self.names)
                say()
                if isinstance(view, CardView) and view.hint:
                    say(f"Hint: {view.hint}")
                return _ask_for_move(due, legal, self._reader)


def _ask_for_move(
    due: decisions.Decision | None, legal: Sequence[Move], reader: RuleReader
) -> Move:
    read_guess = partial(_guess, reader)
    if isinstance(due, decisions.ToPlay | decisions.ToTest) and due.remark:
        say(due.remark)
    match due:
        case decisions.ToPlay(cards, may_show_hand=True):
            return _ask_for_play(cards, longest=1)
        case decisions.ToPlay(cards, source):
            return Play(_ask_for_card(cards, source))
        case decisions.ToPlayString(cards):
            return _ask_for_play(cards, LONGEST_STRING)
        case decisions.ToTest(cards):
            card = _ask_for_card(cards, decisions.HAND)
            guess = ask(
                "Your guess, as in higher than the last card, or Enter for none", read_guess
            )
            return Play(card, guess.guessed)
        case decisions.ToCall(cards, question, no_play, remark):
            opening = "No play, with " if no_play else "To call: "
            say(Text.assemble(opening, cards_text(cards), f"  {remark}" if remark else ""))
            return Call(ask(f"{question} (y, n or quit)", yes))
        case decisions.ToGuess(closing):
            say("Can you name the rule? Say it in English, in Python or like card.rank > last.rank")
            try:
                return ask("Your guess, or Enter for none", read_guess)
            except Left:
                if not closing:
                    raise
                return Pass()  # so that a round that is played out is still scored and saved
        case decisions.ToPlace():
            return _ask_for_tile(due, legal)
        case _:
            return legal[0]


def _ask_for_play(hand: Sequence[Card], longest: int) -> Move:
    def read(answer: str) -> Move:
        if answer.lower().replace("-", " ") in ("n", "no play", "noplay"):
            return ShowHand(tuple(hand))
        cards = [Card.parse(word) for word in words(re.sub(r"(?i) of ", "of", answer))]
        if not 1 <= len(cards) <= longest:
            raise EleusisError(f"play {what}, or type n for no play")
        if missing := next(iter(Counter(cards) - Counter(hand)), None):
            often = " that often" if missing in hand else ""
            raise EleusisError(f"{missing} is not in your hand{often}")
        return play_of(cards)

    what = "a card" if longest == 1 else f"1 to {longest} cards"
    example = spell(hand[: min(longest, 2)])
    say(Text.assemble("Your hand: ", cards_text(hand)))
    return ask(f"Play {what}, such as {example}; n for no play; or quit", read)


def _ask_for_tile(due: decisions.ToPlace, legal: Sequence[Move]) -> Move:
    def read(answer: str) -> Move:
        typed = re.sub(r"^\W*(\d)\W*(\d)\W*", _as_held, answer.lower())
        named = [move for number, move in enumerate(legal, 1) if _names(typed, number, move)]
        if not named or not typed:
            raise EleusisError("type a move from the list, or its number")
        if len(named) > 1 and due.line[0][0] != due.line[-1][1]:
            raise EleusisError("that tile fits both ends: add left or right")
        return named[0]

    say(Text.assemble("Your tiles: ", tiles_text(due.tiles)))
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


def _guess(reader: RuleReader, answer: str) -> Move:
    if answer.lower() in ("", "n", "no", "none", "pass"):
        return Pass()
    if answer.upper() in map(str, DECK):  # as English, it would be the rule "only that card"
        raise EleusisError("that is a card; now guess the rule, or press Enter for no guess")
    guess = reader.entered(answer, "Your guess")
    # A wrong guess may cost points, so the caution must come in time to heed it.
    if (
        cautions(guess)
        and console().is_terminal
        and not ask("Guess it as it stands? (y or n)", yes)
    ):
        raise EleusisError("Then write it anew.")
    return Guess(str(guess))
