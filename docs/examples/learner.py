"""eleusis arena run --learners 'learner.py:Sifter(doubt=0.1|0.5)'"""

from eleusis import Hypothesis, Learner, parse_rule

FEATURES = ("color", "parity", "suit", "rank")
IDEAS = [parse_rule(f"card.{f} {sign} last.{f}") for f in FEATURES for sign in ("!=", "==")]
IDEAS += [parse_rule(f"card is {quality}") for quality in ("red", "black", "even", "odd", "face")]


class Sifter(Learner):
    """Believes equally in each of its ideas that the layout has not refuted."""

    def __init__(self, seed=0, doubt=0.1):
        super().__init__(seed)
        self.doubt = doubt

    def hypotheses(self, layout, count=5):
        alive = [rule for rule in IDEAS if not rule.contradictions(layout)]
        return [Hypothesis(rule, (1 - self.doubt) / len(alive)) for rule in alive][:count]
