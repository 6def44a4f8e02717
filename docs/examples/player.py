"""eleusis arena run --learners player.py:Follower --game delfy"""

from eleusis import Call, DelfyView, Player


class Follower(Player):
    """Calls each card as the last card of that colour went. A player may remember."""

    def __init__(self):
        self.verdicts, self.called = {}, None

    def move(self, view, legal):
        if not isinstance(view, DelfyView) or not view.card:
            return legal[0]
        if self.called:
            self.verdicts[self.called.color] = view.layout.line[-1] == self.called
        self.called = view.card
        return Call(self.verdicts.get(view.card.color, True))
