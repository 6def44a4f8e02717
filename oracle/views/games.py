"""The view of each game."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from textwrap import shorten
from typing import Literal, TypeAlias

from ...grammar.cards import Card
from ...support.wording import plural
from ..moves import Tile
from . import CardView, Status, View, decisions
from .decisions import Decision, ToCall, ToGuess, ToPlace, ToPlay, ToPlayString, ToProphesy, ToTest

Stage: TypeAlias = Literal["play", "call", "pick", "prophesy", "over"]


@dataclass(frozen=True, kw_only=True)
class EleusisView(CardView):
    stage: Literal["hands", "piles", "over"]
    hand: tuple[Card, ...]
    hand_sizes: tuple[int, ...]
    piles: tuple[tuple[Card, ...], ...]  # the mistake piles lie face up

    def _card_decision(self) -> Decision:
        if self.stage == "piles" and self.seat is not None:
            return ToPlay(self.piles[self.seat], decisions.MISTAKE_PILE)
        return ToPlay(self.hand)

    def status(self, names: Sequence[str]) -> Status:
        rows = [*zip(names, self.hand_sizes, (pile or "none" for pile in self.piles), strict=True)]
        out = ", ".join(name for name, pile in zip(names, self.piles, strict=True) if not pile)
        if self.stage == "hands":
            lines = []
        elif self.stage == "piles":
            lines = ["The hands are empty, so everyone now plays from their own mistake pile."]
        elif out and not any(self.hand_sizes):
            lines = [f"The round is over: no mistakes are left for {out}."]
        else:
            lines = ["The round is over, and nobody went out: the table counts as blocked."]
        return Status(self.layout, ("", "in hand", "mistakes"), rows, lines)


@dataclass(frozen=True, kw_only=True)
class DelfyView(CardView):
    card: Card | None  # the card to call
    cards_left: int  # that card included
    tokens: tuple[int, ...]
    last_calls: tuple[bool | None, ...]  # on the card before; those on this card stay hidden
    ledger: bool

    def _card_decision(self) -> Decision:
        assert self.card and self.seat is not None
        later = self.cards_left - 1
        stake = decisions.Stake(self.tokens[self.seat], not self.ledger, later)
        return ToCall((self.card,), remark=f"({plural(later, 'more card')} after it)", stake=stake)

    def status(self, names: Sequence[str]) -> Status:
        calls = [{True: "main line", False: "side line", None: ""}[c] for c in self.last_calls]
        rows = [*zip_longest(names, self.tokens, calls, fillvalue="")]
        return Status(self.layout, ("", "tokens", "last call"), rows)


@dataclass(frozen=True, kw_only=True)
class SoloView(CardView):
    hand: tuple[Card, ...]  # all 52, where any card may be played
    turn: int  # the one to come, from 1
    turns: int
    penalty: int
    worth: int  # what a right guess would score now
    wrong_guesses: tuple[str, ...]

    def _decision(self) -> Decision:
        if self.turn > self.turns or not self.hand:
            return ToGuess()
        remark = f"Turn {self.turn} of {self.turns}. A right guess now scores {self.worth}."
        return ToTest(self.hand, self.worth, self.penalty, remark)

    def status(self, names: Sequence[str]) -> Status:
        return Status(self.layout, lines=_not_the_rule(self))


@dataclass(frozen=True, kw_only=True)
class ExpressView(CardView):
    hand: tuple[Card, ...]
    hand_sizes: tuple[int, ...]
    stock: int
    wrong_guesses: tuple[str, ...]  # everyone's

    def _decision(self) -> Decision:
        return ToGuess(closing=False) if self.may_guess else ToPlay(self.hand, may_show_hand=True)

    def status(self, names: Sequence[str]) -> Status:
        rows = [*zip(names, self.hand_sizes, strict=True), ("(stock)", self.stock)]
        return Status(self.layout, rows=rows, lines=_not_the_rule(self))


@dataclass(frozen=True, kw_only=True)
class NewEleusisView(CardView):
    """In the stages `call` and `pick`, the Prophet answers the cards that are `offered`."""

    stage: Stage
    hand: tuple[Card, ...]
    hand_sizes: tuple[int, ...]
    offered: tuple[Card, ...]
    no_play: bool  # the offered cards are a shown hand, not a string
    prophet: int | None
    expelled: tuple[int, ...]
    until_sudden_death: int  # cards; at 0, a wrong play expels

    def _card_decision(self) -> Decision:
        if self.stage == "call":
            return ToCall(self.offered, "As Prophet: is that right?", self.no_play)
        if self.stage == "pick":
            remark = "You called the no-play wrong, so pick a card that fits."
            return ToPlay(self.offered, decisions.SHOWN_HAND, remark=remark)
        if self.stage == "prophesy":
            out = (self.seat, *self.expelled)
            others = (size for seat, size in enumerate(self.hand_sizes) if seat not in out)
            return ToProphesy(len(self.hand), tuple(others))
        return ToPlayString(self.hand, sudden_death=not self.until_sudden_death)

    def status(self, names: Sequence[str]) -> Status:
        roles = dict.fromkeys(self.expelled, "expelled") | {self.prophet: "Prophet"}
        rows = [(name, self.hand_sizes[n], roles.get(n, "")) for n, name in enumerate(names)]
        cards = self.until_sudden_death
        when = f"in {plural(cards, 'card')}" if cards else "holds: a wrong play expels"
        lines = [] if self.stage == "over" else [f"Sudden death {when}."]
        return Status(self.layout, ("", "in hand", ""), rows, lines)


@dataclass(frozen=True, kw_only=True)
class DominoView(View):
    line: tuple[Tile, ...]  # from the left, each as it lies
    hand: tuple[Tile | None, ...]  # in Blind, the row from the left, with None for an unseen tile
    hand_sizes: tuple[int, ...]
    stock: int
    placed: int  # tiles, so far in this turn

    def _decision(self) -> Decision:
        return ToPlace(self.hand, self.line)

    def status(self, names: Sequence[str]) -> Status:
        rows = [*zip(names, self.hand_sizes, strict=True), ("(stock)", self.stock)]
        return Status(self.line, rows=rows)


def _not_the_rule(view: CardView) -> list[str]:
    guesses = view.wrong_guesses if view.to_move else ()
    return [f"Not the rule: {shorten(guess, 160, placeholder=' ...')}" for guess in guesses]
