"""One seat of any card game, as text in and text out."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, TypeAlias, get_args
from warnings import warn

from ...grammar.library.sets import rules_to_deal
from ...grammar.translations import how_each_was_read
from ...inducer.learner import Learner
from ...inducer.players.learner_player import as_player
from ...inducer.players.player import Player, with_confirmed_guess
from ...inducer.text import prompts
from ...inducer.text.conversation import Conversation, is_forced
from ...inducer.text.replies import read_reply
from ...inducer.text.style import Style
from ...oracle.games import deal_round, game_named, has_secret
from ...oracle.records import Record, record_of
from ...support.errors import EleusisError, quoted, unknown
from ...support.files import read_text
from ...support.validation import validated
from ..arena.entrants import Entrant
from ..arena.naming import one_entrant, variants_of
from ..arena.settings import listed
from ..beliefs import judge_beliefs
from ..deals import Deals, seeds_of
from ..presets import preset_named
from ..published import DEALS
from ..rounds import distinct

Info: TypeAlias = dict[str, Any]
Opponent: TypeAlias = str | Player | Learner

_COUNTS = ("unreadable", "cut_off")


class TextEnv:
    """See docs/reference/text-game.md. A copy shares only the rules, once it has been reset.

    >>> env = make_text_env(rules="card is red", turns=10)
    >>> prompt, info = env.reset(seed=1)
    >>> env.step(f"MOVE: {info['hand'][0]}\\nGUESS: card.color == 'black'")[1:3]
    (0.0, False)
    >>> env.step({"card": info["hand"][1], "rule": "only red cards"})[1:3]
    (0.7, True)
    """

    def __init__(
        self,
        game: str = "solo",
        rules: object = "benchmark/*",
        preset: str | None = None,
        deals: Deals | None = None,
        opponents: Opponent | Sequence[Opponent] = (),
        **settings: Any,
    ) -> None:
        """The `settings` are the style of the prompts, and the game's options."""
        defaults = preset_named(preset)
        style = {name: settings.pop(name) for name in Style.model_fields if name in settings}
        if style.get("prompt"):
            style["prompt"] = read_text(Path(style["prompt"]).expanduser())
        self._style = validated(Style, {**defaults.style, **style})
        self._variant, *others = variants_of({"game": game, "options": settings}, defaults)
        if others or not has_secret(self._variant.game):
            raise EleusisError("the text game plays one card game, such as solo or delfy")
        self._game = game_named(self._variant.game)
        self._deals: Deals = deals or defaults.deals
        if self._deals not in get_args(Deals):
            raise unknown("value of deals", str(deals), get_args(Deals))
        others = listed(opponents) or ["random"] * (self._game.usual_seats - 1)
        self._opponents = list(map(_opponent, others))
        self._game.pack(len(others) + 1)  # it refuses too few players, or too many
        self._secrets = rules_to_deal(listed(rules), Path(), skip="nothing")
        for reading in how_each_was_read(self._secrets):
            warn(reading, stacklevel=3)
        self.rules, self.tools = list(self._secrets), prompts.tools(self._style)
        self._next_seed = Random().getrandbits(63)
        self._record: Record | None = None
        self._awaits_reply = False

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[str, Info]:
        """With the `rule` and `repeat` in `options`, it is the arena's round for that seed."""
        seed = self._next_seed if seed is None else int(seed)
        rng, wanted = Random(seed), dict(options or {})
        self._next_seed = rng.getrandbits(63)
        rule = wanted.pop("rule", rng.choice(self.rules))
        repeat = wanted.pop("repeat", rng.randrange(DEALS))
        if wanted:
            raise unknown("option of reset", str(next(iter(wanted))), ["rule", "repeat"])
        if rule not in self._secrets:
            raise EleusisError(f"{quoted(str(rule))} is not among the names in env.rules")
        self._deal(seed, rule, int(repeat))
        self._go_on()
        self._awaits_reply = True
        return self._conversation.text, self._info()

    def _deal(self, seed: int, rule: str, repeat: int) -> None:
        (_, game, options), seats = self._variant, len(self._opponents) + 1
        seeds = seeds_of(seed, self._deals, game, rule, repeat, seats)
        self._rule, self._seat, self._record = rule, repeat % seats, None
        self._round = deal_round(game, self._secrets[rule], seats, seeds.deal, options)
        others = [seat for seat in range(seats) if seat != self._seat]
        self._players = {
            seat: _player(who, seeds.seats[seat])
            for seat, who in zip(others, self._opponents, strict=True)
        }
        self._conversation = Conversation(self._style, self._game.how(options))
        self._notes: list[dict[str, Any]] = []  # for each of the seat's turns

    def step(self, reply: object) -> tuple[str, float, bool, bool, Info]:
        """A reply is text, a chat message or the arguments of `play`. Nothing truncates a round."""
        if not self._awaits_reply:
            raise EleusisError("no round is being played; call reset")
        # An opponent may have ended the round before the seat's first turn.
        if not self._record and (move := self._conversation.hear(read_reply(reply))):
            self._round.apply(self._seat, move)
            self._notes.append(vars(self._conversation.notes))
            self._go_on()
        if not self._record:
            return self._conversation.text, 0.0, False, False, self._info()
        self._awaits_reply, score = False, self._record.scores.players[self._seat]
        outcome = {"score": score, "rule": self._rule, "record": self._record}
        outcome |= {name: sum(notes.get(name, 0) for notes in self._notes) for name in _COUNTS}
        reward = self._game.reward(self._variant.options, score)
        return self._conversation.text, reward, True, False, self._info() | outcome

    def beliefs(self) -> dict[str, int | None]:
        """The figures on what the model believed, in the round that has just ended."""
        if not self._record:
            raise EleusisError("beliefs are judged once a round is over")
        return judge_beliefs(self._record, self._seat, self._notes).figures._asdict()

    def _go_on(self) -> None:
        """Until the model has something to decide, or the round is over."""
        played = self._round
        while waiting := played.to_move():
            seat = waiting[0]
            self._view, legal = played.view(seat), played.legal(seat)
            if player := self._players.get(seat):
                move = player.move(self._view, legal)
                played.apply(seat, with_confirmed_guess(player, self._view, move))
            elif is_forced(self._view, legal):
                played.apply(seat, legal[0])
                self._notes.append({})
            else:
                self._legal = legal
                self._conversation.ask(self._view, legal)
                return
        self._view, self._legal = played.view(self._seat), []
        names = ["opponent" if seat in self._players else "model" for seat in range(played.seats)]
        self._record = record_of(played, self._secrets[self._rule], "dealer", distinct(names))
        self._conversation.close(self._view, self._record.scores.players[self._seat])

    def _info(self) -> Info:
        return {
            "hand": [str(card) for card in getattr(self._view, "hand", ())],
            "moves": [move.word for move in self._legal],
            "may_guess": self._view.may_guess,
            "messages": self._conversation.messages,
        }

    def close(self) -> None:
        """There is nothing to free. Loops that are written for Gymnasium call it."""


def _opponent(given: object) -> Entrant | Player | Learner:
    if isinstance(given, Player | Learner):
        return given
    if not (entrant := one_entrant(given)).is_ours:
        raise EleusisError(f"{entrant.name} is not one of our players, so give an instance of it")
    return entrant


def _player(who: Entrant | Player | Learner, seed: int) -> Player:
    return as_player(who.load()(seed, "") if isinstance(who, Entrant) else who, seed)
