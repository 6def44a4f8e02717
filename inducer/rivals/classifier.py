"""Any scikit-learn classifier as a learner. Its features are the grammar's likeliest tests."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ...grammar.cards import DECK, Card
from ...grammar.constraints import Trial, single_plays
from ...grammar.layout import Layout
from ...support.errors import EleusisError
from ..bayes.forms import CONDITION, TEST
from ..learner import Learner
from .features import Features, features

FEATURES = 320
# Until it has this many of each verdict, a classifier may refuse the sample as too small.
ENOUGH_OF_EACH = 10


class Fitted(NamedTuple):
    model: Any
    columns: list[int]


class Classifier(Learner):
    """It is fitted anew to each layout, and names no rule. Refused strings are left out."""

    def __init__(self, model: Any, seed: int = 0) -> None:
        super().__init__(seed)
        self.model = model

    def grow(self, rows: np.ndarray, verdicts: list[bool], columns: list[int]) -> Fitted:
        from sklearn.base import clone

        model: Any = clone(self.model, safe=False)
        settings = model.get_params() if hasattr(model, "get_params") else {}
        for name, value in settings.items():
            if name.endswith("random_state") and value is None:
                model.set_params(**{name: self.seed % 2**32})
        model.fit(rows[:, columns], np.array(verdicts, int))
        return Fitted(model, columns)

    def check_fit(self) -> None:
        """`predict` forgives errors on a small sample, so it would hide one that never goes."""
        layout = _ample_layout()
        try:
            self.predict(layout, DECK)
        except ValueError as error:
            sample = f"{ENOUGH_OF_EACH} accepted and {ENOUGH_OF_EACH} refused plays"
            raise EleusisError(f"it cannot be fitted to {sample}: {error}") from None

    def predict(self, layout: Layout, cards: Sequence[Card]) -> list[float]:
        try:
            if cards and (fitted := fit(self, layout)):
                return _chances(fitted, _rows([Trial(layout, card) for card in cards]))
        except ValueError as error:
            verdicts = single_plays(layout)[1]
            is_enough = min(verdicts.count(False), verdicts.count(True)) >= ENOUGH_OF_EACH
            # scikit-learn's error for a bad setting is a TypeError too.
            if is_enough or isinstance(error, TypeError):
                raise
        return super().predict(layout, cards)


def _ample_layout() -> Layout:
    """The fewest plays that every classifier must take: red cards accepted, black ones refused."""
    rng, layout = Random(0), Layout.parse("5H")
    red, black = ([card for card in DECK if card.color == color] for color in ("red", "black"))
    cards = rng.sample(red, ENOUGH_OF_EACH) + rng.sample(black, ENOUGH_OF_EACH)
    for card in rng.sample(cards, len(cards)):
        layout = layout.play(card, card in red)
    return layout


def _chances(fitted: Fitted, rows: np.ndarray) -> list[float]:
    model, rows = fitted.model, rows[:, fitted.columns]
    if hasattr(model, "predict_proba"):
        chances = np.asarray(model.predict_proba(rows))[:, 1]
    elif hasattr(model, "decision_function"):
        chances = (1 + np.tanh(model.decision_function(rows) / 2)) / 2  # the logistic function
    else:
        chances = model.predict(rows)
    if not np.isfinite(chances).all():
        raise ValueError("the classifier gave no probabilities")
    return np.asarray(chances, float).tolist()


def card_features() -> Features:
    return features(FEATURES, TEST, CONDITION)


def _rows(trials: Sequence[Trial]) -> np.ndarray:
    return card_features().rows(trials).astype(np.float32)


@lru_cache(maxsize=8)
def fit(learner: Classifier, layout: Layout) -> Fitted | None:
    """Nothing, until the layout shows both verdicts."""
    trials, verdicts = single_plays(layout)
    if len(set(verdicts)) < 2:
        return None
    rows = _rows(trials)
    # Of features that split the plays alike, keep the simplest.
    splits: dict[bytes, int] = {}
    for number, column in enumerate((rows != rows[0]).T):
        splits.setdefault(column.tobytes(), number)
    return learner.grow(rows, verdicts, list(splits.values()))
