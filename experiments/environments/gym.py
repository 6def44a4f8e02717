"""Solo as a Gymnasium environment. `registration.py` gives it its name."""

import string
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar
from warnings import warn

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import RecordConstructorArgs

from ...grammar.cards import DECK, spell
from ...grammar.errors import RuleError
from ...grammar.events import Accepted
from ...grammar.library import find_rule
from ...grammar.library.banks import bank_rules, names_a_bank
from ...grammar.library.sets import rules_to_deal
from ...grammar.rule import Rule
from ...grammar.translations import how_each_was_read, how_read, readings_of, stored_form
from ...oracle.games import deal_round
from ...oracle.games.solo import Solo
from ...oracle.moves import Play
from ...oracle.views.games import SoloView
from ...support.errors import EleusisError
from ..arena.settings import listed

_LETTERS = string.ascii_letters + string.digits + string.punctuation + " "
_LONGEST_GUESS = 1000


def _candidates(given: str) -> list[Rule]:
    return [*bank_rules(given).values()] if names_a_bank(given) else [find_rule(given)]


class SoloEnv(gymnasium.Env[dict[str, Any], Any]):
    """The reward is Solo's score, on the turn of a right guess. See docs/reference/gymnasium.md."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 1}  # pyright: ignore[reportIncompatibleVariableOverride]

    def __init__(
        self,
        rules: object = "benchmark/*",
        candidates: Sequence[str | Rule] = (),
        render_mode: str | None = None,
        **options: int,
    ) -> None:
        self.render_mode, self._options = render_mode, Solo.checked_options(options)
        if not self._options["guesses"]:
            raise EleusisError("the environment needs guesses, as they bring its only reward")
        secrets = rules_to_deal(listed(rules), Path(), skip="nothing")
        offered = (rule for given in candidates for rule in _candidates(str(given)))
        guesses = {f"Candidate {n}": rule for n, rule in enumerate(offered, 1)}
        for reading in how_each_was_read(secrets | guesses):
            warn(reading, stacklevel=2)
        self._secrets, self._candidates = [*secrets.values()], ["", *map(str, guesses.values())]
        turns = self._options["turns"]
        self.observation_space = spaces.Dict(
            hand=spaces.Box(0, len(DECK), (len(DECK),), np.int64),
            cards=spaces.Box(-1, len(DECK) - 1, (turns + 1,), np.int64),
            verdicts=spaces.Box(-1, 1, (turns + 1,), np.int64),
            wrong_guesses=spaces.Discrete(turns + 1),
        )
        guess = spaces.Text(_LONGEST_GUESS, min_length=0, charset=_LETTERS)
        self.action_space = (
            spaces.MultiDiscrete([len(DECK), len(self._candidates)])
            if candidates
            else spaces.Dict(card=spaces.Discrete(len(DECK)), guess=guess)
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        super().reset(seed=seed)
        secret = self._secrets[self.np_random.integers(len(self._secrets))]
        deal = int(self.np_random.integers(2**63))
        self._round = deal_round("solo", secret, 1, deal, self._options)
        return self._observation(), self._info()

    def step(self, action: Any) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        if not self._round.to_move():
            raise EleusisError("the round is over; call reset")
        if isinstance(action, dict):
            number, guess = action["card"], str(action.get("guess") or "").strip()
        else:
            number, guess = action[0], self._candidates[action[1]]
        in_hand = 0 <= number < len(DECK) and DECK[number] in self._view.hand
        card = DECK[number] if in_hand else self._view.hand[0]
        notes = {"in_hand": bool(in_hand), "unreadable": "", "reading": ""}
        try:
            self._round.apply(0, Play(card, guess or None))
            if guess and stored_form(guess) != guess:
                notes["reading"] = how_read(readings_of(guess)[0], "Your guess")
        except RuleError as error:
            notes["unreadable"] = str(error)
            self._round.apply(0, Play(card))
        over = not self._round.to_move()
        reward = float(self._round.scores().players[0]) if over else 0.0
        return self._observation(), reward, over, False, self._info() | notes

    def action_masks(self) -> np.ndarray:
        """For each card, whether it is in hand; then, with candidates, true for each guess.

        It is one flat array, as sb3-contrib's MaskablePPO wants for a `MultiDiscrete` space.
        """
        if not hasattr(self, "_round"):
            raise ResetNeeded("Cannot call env.action_masks() before calling env.reset()")
        guesses = len(self._candidates) if len(self._candidates) > 1 else 0
        return np.append(self._info()["action_mask"], np.ones(guesses)).astype(bool)

    def render(self) -> Any:
        text = f"{self._view.layout}\nhand: {spell(self._view.hand)}"
        return text if self.render_mode == "ansi" else None

    @property
    def _view(self) -> SoloView:
        view = self._round.view(0)
        assert isinstance(view, SoloView)
        return view

    def _observation(self) -> dict[str, Any]:
        view = self._view
        cards, verdicts = np.full(view.turns + 1, -1, np.int64), np.zeros(view.turns + 1, np.int64)
        for place, event in enumerate(view.layout.events):
            accepted = isinstance(event, Accepted)
            cards[place] = (event.card if accepted else event.cards[0]).index
            verdicts[place] = 1 if accepted else -1
        return {
            "hand": np.bincount([card.index for card in view.hand], minlength=len(DECK)),
            "cards": cards,
            "verdicts": verdicts,
            "wrong_guesses": np.int64(len(view.wrong_guesses)),
        }

    def _info(self) -> dict[str, Any]:
        view = self._view
        mask = np.array([card in view.hand for card in DECK], np.int8)
        return {"action_mask": mask, "layout": str(view.layout)}


class WithActionMasks(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Goes round the wrappers that `gymnasium.make` adds, which pass on no method of ours."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        RecordConstructorArgs.__init__(self)  # so that `gymnasium.make(env.spec)` can rebuild it
        gymnasium.Wrapper.__init__(self, env)

    def action_masks(self) -> np.ndarray:
        return self.env.get_wrapper_attr("action_masks")()
